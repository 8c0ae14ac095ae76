//! An estimate from landmarks (Goldberg and Harrelson): whole fields, each spread from the cell that is farthest
//! from the earlier ones. By the triangle inequality, no way between two cells costs less than their values differ.
//!
//! A step is priced by the cheaper of its two cells, so that one field limits both directions.
//!
//! Invariant: in each field, the ends of a step differ by no more than it costs. They need not be exact. So a new
//! wall or a dearer cell needs no repair, and a cheaper one needs only its gains spread.

use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;

use super::costs::CellCosts;
use super::labels::Labels;
use crate::allowance::{Allowance, Refused};
use crate::bitmap::rows::for_each_run;
use crate::engine::field::{CostMap, Payer, Prices, Rank, Ranks, Seed, Seeds, Surface, Weights};
use crate::engine::fill::{FieldKernel, FillMemory, Filled};
use crate::grid::{Connectivity, Pos, narrow};

/// A search of a smaller component is quick without an estimate.
const SMALLEST_GUIDED: usize = 32;
/// Dearer cells count as this many times the least cost, which keeps the fields within the buckets' range.
const MOST_CONTRAST: u16 = 256;
/// Differences of values up to this fit an `i32`.
const MOST_VALUE: u64 = 1 << 30;
/// A gain that spreads to more than one cell of this many is left to the field kernels.
const CELLS_PER_LOCAL_REPAIR: usize = 256;

#[derive(Clone, Default)]
pub(super) struct Landmarks {
    count: usize,
    /// For each index of the padded layout, its rank in each field. A wall's mean nothing.
    ranks: Vec<Rank>,
}

/// `None` where the field kernels cannot hold these costs.
pub(super) fn prices(costs: &CellCosts, connectivity: Connectivity, weights: Weights) -> Option<Prices> {
    let CostMap { least, most, .. } = costs.map;
    let most = most.min(least.max(1).saturating_mul(MOST_CONTRAST)).min(CostMap::LARGE - 1);
    Prices::new(connectivity, weights, Payer::Cheaper, least.min(most)..=most)
}

impl Landmarks {
    /// `sizes` goes by the labels. It has no landmarks if the kernels refuse.
    pub(super) fn build(
        count: usize,
        costs: &CellCosts,
        prices: Prices,
        labels: &Labels,
        sizes: &[usize],
        allowance: &mut Allowance,
    ) -> Result<Self, Refused> {
        let mut field = Ranks::unreached(&costs.open, allowance)?;
        let layout = field.layout;
        let mut this = Self { count, ranks: allowance.zeroed(layout.len().saturating_mul(count))? };
        let surface = Surface { open: &costs.open, prices, codes: &costs.map.codes };
        let memory = &mut FillMemory::default();
        // For each cell, its rank from the nearest landmark so far.
        let mut nearest = allowance.with_capacity(layout.len())?;
        nearest.extend_from_slice(&field.cells);
        let mut runs = Vec::new();
        each_run(costs, |run| {
            let label = labels.get(layout.pos(narrow(run.start))).expect("the run is open") as usize;
            runs.push((narrow(run.start)..narrow(run.end), narrow(label)));
        });
        for landmark in 0..count {
            // Every component has landmarks of its own. The first is its first cell, which is on its edge.
            let mut farthest = vec![Seed { rank: 0, cell: 0 }; sizes.len()];
            for (run, label) in &runs {
                let ranks = &nearest[run.start as usize..run.end as usize];
                let best = &mut farthest[*label as usize];
                let most = ranks.iter().copied().fold(0, Rank::max);
                if most > best.rank {
                    let along = ranks.iter().position(|&rank| rank == most).unwrap_or(0);
                    *best = Seed { rank: most, cell: run.start + narrow(along) };
                }
            }
            let guided = farthest.iter().zip(sizes).filter(|&(_, &size)| size >= SMALLEST_GUIDED);
            let seeds = guided.map(|(seed, _)| Seed { rank: 1, ..*seed }).collect();
            if !fill(memory, &mut field, surface, Seeds { list: seeds, resume: false }, allowance)? {
                return Ok(Self::default());
            }
            for (run, _) in &runs {
                let run = run.start as usize..run.end as usize;
                let ranks = &mut field.cells[run.clone()];
                for (nearest, &rank) in nearest[run.clone()].iter_mut().zip(&*ranks) {
                    *nearest = rank.min(*nearest);
                }
                for (kept, &rank) in this.ranks[run.start * count..].chunks_exact_mut(count).zip(&*ranks) {
                    kept[landmark] = rank;
                }
                ranks.fill(Ranks::UNREACHED);
            }
        }
        Ok(this)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The estimate from any open cell to `goal`, by their padded indices. The two are in one component.
    #[inline]
    pub(super) fn bound_to(&self, goal: usize) -> impl Fn(usize) -> u64 + Copy {
        let of = move |cell: usize| &self.ranks[cell * self.count..][..self.count];
        let there = of(goal);
        // The usual number, for which the loop is unrolled.
        let eight = <[Rank; 8]>::try_from(there).ok();
        let gap = |(here, there): (&Rank, &Rank)| here.wrapping_sub(*there).cast_signed().wrapping_abs();
        #[inline(always)]
        move |cell| {
            let widest = match &eight {
                Some(there) => {
                    self.ranks.as_chunks::<8>().0[cell].iter().zip(there).map(gap).fold(0, i32::max)
                }
                None => of(cell).iter().zip(there).map(gap).fold(0, i32::max),
            };
            widest.unsigned_abs().into()
        }
    }

    /// Gives a cell that has just opened no value, until `repair` does.
    pub(super) fn forget(&mut self, cell: usize) {
        self.ranks[cell * self.count..][..self.count].fill(Ranks::UNREACHED);
    }

    /// Restores the invariant after some cells have opened or got cheaper. If it fails, they must be dropped.
    pub(super) fn repair(
        &mut self,
        costs: &CellCosts,
        prices: Prices,
        cheaper: &[Pos],
    ) -> Result<bool, Refused> {
        let layout = costs.map.layout;
        let mut waiting = VecDeque::new();
        let mut unfinished = Vec::new();
        for landmark in 0..self.count {
            // A new cell also frees the diagonals between its neighbours.
            for pos in cheaper {
                let row_starts =
                    [0, 1, 2].map(|row| layout.index(*pos) + row * layout.stride() - layout.stride() - 1);
                let square = row_starts.into_iter().flat_map(|first| first..first + 3);
                waiting.extend(square.filter(|&cell| costs.map.codes[cell] != CostMap::WALL));
            }
            self.spread_nearby(landmark, costs, prices, &mut waiting);
            let seed =
                |cell: usize| Seed { rank: self.ranks[cell * self.count + landmark], cell: narrow(cell) };
            let seeds: Vec<Seed> =
                waiting.drain(..).map(seed).filter(|seed| seed.rank != Ranks::UNREACHED).collect();
            if !seeds.is_empty() {
                unfinished.push((landmark, seeds));
            }
        }
        if unfinished.is_empty() { Ok(true) } else { self.spread_far(costs, prices, unfinished) }
    }

    /// Relaxes from the waiting cells in turn, in place, and leaves those that it does not come to or cannot hold.
    fn spread_nearby(
        &mut self,
        landmark: usize,
        costs: &CellCosts,
        prices: Prices,
        waiting: &mut VecDeque<usize>,
    ) {
        let CostMap { layout, codes, .. } = &costs.map;
        for _ in 0..waiting.len() + layout.len() / CELLS_PER_LOCAL_REPAIR {
            let Some(cell) = waiting.pop_front() else { return };
            let rank = self.ranks[cell * self.count + landmark];
            if Ranks::value(rank).is_some_and(|value| u64::from(value) > MOST_VALUE) {
                return waiting.push_back(cell);
            }
            prices.find_step(
                cell,
                layout.stride(),
                codes,
                |cell| codes[cell] != CostMap::WALL,
                |other, price| {
                    let known = &mut self.ranks[other * self.count + landmark];
                    if rank.saturating_add(price) < *known {
                        *known = rank + price;
                        waiting.push_back(other);
                    }
                    None::<()>
                },
            );
        }
    }

    /// Hands each unfinished field to the kernels. One pass puts a field back and takes the next out.
    fn spread_far(
        &mut self,
        costs: &CellCosts,
        prices: Prices,
        unfinished: Vec<(usize, Vec<Seed>)>,
    ) -> Result<bool, Refused> {
        let allowance = &mut Allowance::new(None);
        let layout = costs.map.layout;
        let mut field = Ranks { layout, cells: allowance.zeroed(layout.len())? };
        let surface = Surface { open: &costs.open, prices, codes: &costs.map.codes };
        let memory = &mut FillMemory::default();
        let mut out = None;
        for (landmark, seeds) in unfinished {
            self.exchange(costs, &mut field, out.replace(landmark), landmark);
            if !fill(memory, &mut field, surface, Seeds { list: seeds, resume: true }, allowance)? {
                return Ok(false);
            }
        }
        self.exchange(costs, &mut field, out, 0);
        Ok(true)
    }

    fn exchange(&mut self, costs: &CellCosts, field: &mut Ranks, put_back: Option<usize>, take_out: usize) {
        each_run(costs, |run| {
            let all = self.ranks[run.start * self.count..].chunks_exact_mut(self.count);
            for (kept, rank) in all.zip(&mut field.cells[run]) {
                if let Some(landmark) = put_back {
                    kept[landmark] = *rank;
                }
                *rank = kept[take_out];
            }
        });
    }
}

/// Calls `visit` with each run of open cells along a row, as indices of the padded layout.
fn each_run(costs: &CellCosts, mut visit: impl FnMut(core::ops::Range<usize>)) {
    let layout = costs.map.layout;
    for row in 1..=layout.shape.rows {
        let first = row * layout.stride();
        for_each_run(costs.open.row(row).iter().copied(), |run| visit(first + run.start..first + run.end));
    }
}

/// Whether the kernels could fill the field.
fn fill(
    memory: &mut FillMemory,
    field: &mut Ranks,
    surface: Surface<'_>,
    seeds: Seeds,
    allowance: &mut Allowance,
) -> Result<bool, Refused> {
    let Some(kernel) = FieldKernel::choose(surface, &seeds) else {
        return Ok(false);
    };
    Ok(kernel.fill(memory, field, surface, seeds, Some(MOST_VALUE), allowance)? == Filled::Whole)
}
