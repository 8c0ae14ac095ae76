//! Which kernel fills a field over a whole grid. Steps, costs and landmarks all choose here.

#[cfg(test)]
mod tests;

use super::field::{Rank, Ranks, Seeds, Surface};
use super::kernel::cell_bfs::CellBfs;
use super::kernel::dial::{self, DialMemory};
use super::kernel::sweep::{self, SweepMemory, WORK_PER_RUN};
use crate::allowance::{Allowance, Refused};
use crate::grid::Connectivity;

#[derive(Default)]
pub(super) struct FillMemory {
    sweep: SweepMemory,
    dial: DialMemory,
    cell_bfs: CellBfs<Rank>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FieldKernel {
    /// Past `most_work` it hands over to the buckets, so that no map is worse than linear.
    Sweep {
        most_work: usize,
    },
    Dial,
    /// Every step costs 1, and every seed 0, so a plain queue is in order.
    CellBfs,
}

/// How a field ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Filled {
    Whole,
    /// The limit left out cells that are in reach.
    CutOff,
    /// Some cost does not fit a rank, so the field is of no use.
    Overflowed,
}

impl FieldKernel {
    /// `None` if the dearest step is too many times the cheapest.
    pub(super) fn choose(surface: Surface<'_>, seeds: &Seeds) -> Option<Self> {
        if !dial::fits(surface.prices) {
            return None;
        }
        // What a queue takes for a cell, in the sweep's units of work.
        let work_per_cell = if surface.prices.connectivity == Connectivity::Four { 8 } else { 20 };
        if sweep::fits(surface) {
            let sample = surface.open.sample();
            let most_work = sample.open_cells.saturating_mul(work_per_cell);
            // A run is mostly swept twice.
            if sample.overlaps.saturating_add(seeds.list.len()).saturating_mul(2 * WORK_PER_RUN) < most_work {
                return Some(Self::Sweep {
                    most_work: most_work.saturating_add(most_work / 2).saturating_add(1 << 12),
                });
            }
        }
        let counts_steps = surface.prices.cheapest() == 1 && surface.prices.dearest() == 1;
        Some(if counts_steps && !seeds.resume && seeds.list.iter().all(|seed| seed.rank == 1) {
            Self::CellBfs
        } else {
            Self::Dial
        })
    }

    /// Lowers `ranks` outward from `seeds`, to values of at most `limit`.
    pub(super) fn fill(
        self,
        memory: &mut FillMemory,
        ranks: &mut Ranks,
        surface: Surface<'_>,
        mut seeds: Seeds,
        limit: Option<u64>,
        allowance: &mut Allowance,
    ) -> Result<Filled, Refused> {
        let Surface { open, prices, .. } = surface;
        if self == Self::CellBfs {
            let limit = limit.map(|limit| limit.try_into().unwrap_or(u32::MAX));
            let is_cut_off = memory.cell_bfs.fill(ranks, open, prices.connectivity, &seeds.list, limit);
            return Ok(if is_cut_off { Filled::CutOff } else { Filled::Whole });
        }
        let mut highest_seed = 0;
        for seed in &seeds.list {
            let rank = &mut ranks.cells[seed.cell as usize];
            debug_assert!(*rank != Ranks::WALL && seed.rank != Ranks::UNREACHED);
            *rank = seed.rank.min(*rank);
            highest_seed = highest_seed.max(seed.rank);
        }
        let asked = limit.and_then(|limit| Rank::try_from(limit).ok()?.checked_add(1));
        let asked = asked.filter(|&last| last <= prices.safe_rank());
        let last = asked.unwrap_or(prices.safe_rank());
        if let Self::Sweep { most_work } = self {
            sweep::spread(&mut memory.sweep, ranks, surface, &mut seeds.list, most_work, allowance)?;
            seeds.resume = true;
        }
        if !seeds.list.is_empty() {
            dial::spread(&mut memory.dial, ranks, surface, seeds, last);
        }
        // No way enters a cell twice, which mostly spares the pass over the field.
        let highest = u64::from(highest_seed) + ranks.cells.len() as u64 * u64::from(prices.dearest());
        Ok(match asked {
            _ if highest <= last.into() || !ranks.cut_above(last) => Filled::Whole,
            Some(_) => Filled::CutOff,
            None => Filled::Overflowed,
        })
    }
}
