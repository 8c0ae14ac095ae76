//! The search filling a distance field. The field is its own marks, which halves the cache lines that a
//! frontier touches. In a volume a frontier is too large for the cache, and it is faster to keep bytes beside the field.

use core::mem;

use super::CellBfs;
use super::mark::{FREE, Flags, Mark, OPEN};
use super::visited::VisitedMap;
use crate::bitmap::passability::Passability;
use crate::budget::{Budget, Refused, WORK_PER_NODE};
use crate::engine::ground::{Rank, Ranks, Seed};
use crate::grid::{Neighbourhood, Pos};

impl Mark for Rank {
    const SERVES_VOLUMES: bool = false;

    /// A cell at a time, since `fill` comes with all of them loaded.
    fn load(map: &dyn Passability, first: Pos, marks: &mut [Self]) {
        for (col, mark) in (first.col..).zip(marks) {
            *mark = if map.is_open(Pos { col, ..first }) { Ranks::UNREACHED } else { Ranks::WALL };
        }
    }

    #[inline]
    fn is_open(self) -> bool {
        self != Ranks::WALL
    }

    #[inline]
    fn is_free(self, rank: Rank) -> bool {
        self > rank
    }

    #[inline]
    fn take(self, rank: Rank) -> Self {
        self.min(rank)
    }

    #[inline]
    fn release(&mut self) {
        *self = Ranks::UNREACHED;
    }
}

impl CellBfs<Rank> {
    /// Spreads steps over `ranks`, in which nothing is reached, and tells whether the limit left cells out.
    pub(crate) fn fill(
        &mut self,
        ranks: &mut Ranks,
        map: &dyn Passability,
        moves: &Neighbourhood,
        seeds: &[Seed],
        limit: Option<u64>,
        budget: &mut Budget,
    ) -> Result<bool, Refused> {
        if moves.solid_axes() > 0 {
            let mut marks = budget.with_capacity(ranks.cells.len())?;
            marks.extend(ranks.cells.iter().map(|&rank| if rank == Ranks::WALL { 0 } else { OPEN | FREE }));
            let mut bfs =
                CellBfs::<Flags> { visited: VisitedMap::loaded(ranks.layout, marks), ..CellBfs::default() };
            return bfs.spread(map, moves, seeds, limit, budget, |bfs| {
                bfs.frontier().iter().for_each(|&cell| ranks.cells[cell as usize] = bfs.distance + 1);
            });
        }
        self.visited = VisitedMap::loaded(ranks.layout, mem::take(&mut ranks.cells));
        let is_cut_off = self.spread(map, moves, seeds, limit, budget, |_| {});
        ranks.cells = mem::take(&mut self.visited).marks;
        is_cut_off
    }
}

impl<M: Mark> CellBfs<M> {
    /// Shows `note` each frontier. The marks are loaded.
    #[inline]
    fn spread(
        &mut self,
        map: &dyn Passability,
        moves: &Neighbourhood,
        seeds: &[Seed],
        limit: Option<u64>,
        budget: &mut Budget,
        mut note: impl FnMut(&Self),
    ) -> Result<bool, Refused> {
        self.begin_queue(moves, limit);
        for seed in seeds {
            self.add_start(map, self.pos(seed.cell));
        }
        let refused = self.find(map, moves, |bfs| {
            bfs.forget();
            note(bfs);
            budget.spend_on(bfs.frontier().len(), WORK_PER_NODE).err()
        });
        refused.map_or(Ok(self.is_cut_off()), Err)
    }
}
