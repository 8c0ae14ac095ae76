//! Which kernel fills a field over a whole grid. Steps, costs and landmarks all choose here.

#[cfg(test)]
mod tests;

use super::probe::{Kernel, Probe};
use crate::bitmap::rows::BitRows;
use crate::budget::{Budget, WORK_PER_NODE};
use crate::engine::ground::{CostMap, Rank, Ranks, Seeds, Surface};
use crate::engine::kernel::GaveUp;
use crate::engine::kernel::cell_bfs::CellBfs;
use crate::engine::kernel::dial::{self, DialMemory};
use crate::engine::kernel::sweep::{self, SweepMemory};
use crate::engine::tuning::sweep::{WORK_OF_GRACE, WORK_PER_EIGHT_WAY_CELL, WORK_PER_RUN};
use crate::grid::{Connectivity, Neighbourhood};

/// For a field over a whole grid.
#[derive(Default)]
pub(super) struct FieldMemory {
    pub(super) cost_map: CostMap,
    pub(super) open: BitRows,
    pub(super) fill: FillMemory,
}

#[derive(Default)]
pub(crate) struct FillMemory {
    sweep: SweepMemory,
    dial: DialMemory,
    cell_bfs: CellBfs<Rank>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Plan {
    /// Past `most_work` it hands over to the buckets, so that no map is worse than linear.
    Sweep {
        most_work: usize,
    },
    Dial,
    /// Every step costs 1, and every seed 0, so a plain queue is in order.
    CellBfs,
}

/// Lowers `ranks` outward from `seeds`, to values of at most `limit`, and tells whether that left nothing out.
///
/// It gives up if the dearest step is too many times the cheapest, or some cost does not fit a rank.
pub(crate) fn fill(
    memory: &mut FillMemory,
    ranks: &mut Ranks,
    surface: Surface<'_>,
    seeds: Seeds,
    limit: Option<u64>,
    probe: &mut Probe,
    budget: &mut Budget,
) -> Result<bool, GaveUp> {
    let plan = Plan::choose(surface, &seeds, *probe, budget).ok_or(GaveUp)?;
    let (kernel, is_complete) = plan.run(memory, ranks, surface, seeds, limit, budget)?;
    probe.last = Some(kernel);
    Ok(is_complete)
}

impl Plan {
    fn choose(surface: Surface<'_>, seeds: &Seeds, probe: Probe, budget: &Budget) -> Option<Self> {
        let prices = surface.prices;
        dial::fits(prices).then_some(())?;
        let is_plain = surface.expander.is_none();
        let work_per_cell =
            if prices.connectivity == Connectivity::Four { WORK_PER_NODE } else { WORK_PER_EIGHT_WAY_CELL };
        if is_plain && sweep::fits(surface) && probe.allows(Kernel::Sweep) {
            let sample = surface.open.sample();
            let most_work = sample.open_cells.saturating_mul(work_per_cell);
            // A run is mostly swept twice.
            if sample.overlaps.saturating_add(seeds.list.len()).saturating_mul(2 * WORK_PER_RUN) < most_work {
                let most_work = most_work.saturating_add(most_work / 2).saturating_add(WORK_OF_GRACE);
                return Some(Self::Sweep { most_work: most_work.min(budget.work_left()) });
            }
        }
        let is_six_way = surface.expander.is_some_and(|it| it.moves.solid_axes() == 1 && it.links.is_empty());
        let counts_steps = (is_plain || is_six_way) && prices.cheapest() == 1 && prices.dearest() == 1;
        if counts_steps && !seeds.resume && seeds.list.iter().all(|seed| seed.rank == 1) {
            return Some(Self::CellBfs);
        }
        probe.allows(Kernel::Dial).then_some(Self::Dial)
    }

    /// It also tells which kernel finished the field.
    fn run(
        self,
        memory: &mut FillMemory,
        ranks: &mut Ranks,
        surface: Surface<'_>,
        mut seeds: Seeds,
        limit: Option<u64>,
        budget: &mut Budget,
    ) -> Result<(Kernel, bool), GaveUp> {
        let Surface { open, prices, expander, .. } = surface;
        if self == Self::CellBfs {
            let plain = &match prices.connectivity {
                Connectivity::Four => Neighbourhood::FOUR,
                Connectivity::Eight(corners) => Neighbourhood::eight(corners),
            };
            let moves = expander.map_or(plain, |expander| &expander.moves);
            let is_cut_off = memory.cell_bfs.fill(ranks, open, moves, &seeds.list, limit, budget)?;
            return Ok((Kernel::CellBfs, !is_cut_off));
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
            sweep::spread(&mut memory.sweep, ranks, surface, &mut seeds.list, most_work, budget)?;
            seeds.resume = true;
        }
        let kernel = if seeds.list.is_empty() { Kernel::Sweep } else { Kernel::Dial };
        dial::spread(&mut memory.dial, ranks, surface, seeds, last, budget)?;
        // No way enters a cell twice, which mostly spares the pass over the field.
        let highest = u64::from(highest_seed) + ranks.cells.len() as u64 * u64::from(prices.dearest());
        match asked {
            _ if highest <= last.into() && expander.is_none_or(|it| it.links.is_empty())
                || !ranks.cut_above(last) =>
            {
                Ok((kernel, true))
            }
            Some(_) => Ok((kernel, false)),
            None => Err(GaveUp),
        }
    }
}
