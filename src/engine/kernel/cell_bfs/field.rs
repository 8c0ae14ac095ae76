//! The search filling a distance field. The field is its own marks, which halves the cache lines that a
//! frontier touches.

use core::mem;

use super::CellBfs;
use super::mark::Mark;
use super::visited::VisitedMap;
use crate::bitmap::passability::Passability;
use crate::budget::{Budget, Refused, WORK_PER_NODE};
use crate::engine::ground::{Rank, Ranks, Seed};
use crate::grid::{Neighbourhood, Pos};

impl Mark for Rank {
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
        self.visited = VisitedMap::loaded(ranks.layout, mem::take(&mut ranks.cells));
        self.begin_queue(moves, limit);
        for seed in seeds {
            self.add_start(map, ranks.layout.pos(seed.cell));
        }
        let refused = self.find(map, moves, |bfs| {
            bfs.forget();
            budget.spend_on(bfs.frontier().len(), WORK_PER_NODE).err()
        });
        ranks.cells = mem::take(&mut self.visited).marks;
        refused.map_or(Ok(self.is_cut_off()), Err)
    }
}
