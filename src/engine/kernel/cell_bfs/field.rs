//! The search filling a distance field. The field is its own marks, which halves the cache lines that a
//! frontier touches.

use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use super::CellBfs;
use super::mark::Mark;
use super::visited::VisitedMap;
use crate::bitmap::bits::WORD;
use crate::bitmap::blocks::PaddedLayout;
use crate::bitmap::passability::Passability;
use crate::engine::field::{Ranks, Seed};
use crate::grid::{Connectivity, Neighbourhood, Pos, Shape};

/// One more than the distance, so that zeroed memory is walls.
pub(in crate::engine) type Rank = u32;

const WALL: Rank = 0;
const UNREACHED: Rank = Rank::MAX;

/// A wall for a byte of 0, and a free cell for one of all ones.
#[inline]
fn widen(open: u8) -> Rank {
    i32::from(open.cast_signed()).cast_unsigned()
}

impl Mark for Rank {
    fn load(map: &dyn Passability, first: Pos, marks: &mut [Self]) {
        let mut open = [0; WORD];
        for (marks, col) in marks.chunks_mut(WORD).zip((first.col..).step_by(WORD)) {
            map.open_run(Pos::new(first.row, col), !0, &mut open[..marks.len()]);
            marks.iter_mut().zip(open).for_each(|(mark, open)| *mark = widen(open));
        }
    }

    #[inline]
    fn is_open(self) -> bool {
        self != WALL
    }

    #[inline]
    fn is_free(self, rank: Rank) -> bool {
        self > rank
    }

    #[inline]
    fn take(self, wanted: bool, rank: Rank) -> Self {
        self.min(if wanted { rank } else { UNREACHED })
    }

    #[inline]
    fn release(&mut self) {
        *self = UNREACHED;
    }
}

/// The marks of a whole grid. For a query that pays for all of it anyway, rows are cheaper than chunks.
fn load_all(map: &dyn Passability, layout: PaddedLayout) -> Vec<Rank> {
    let mut marks = Vec::with_capacity(layout.len());
    if layout.len() > 0 {
        let mut open = vec![0; layout.stride()];
        marks.resize(layout.stride(), WALL);
        for row in 0..layout.shape.rows {
            map.open_run(Pos::new(row, 0), !0, &mut open[1..]);
            marks.extend(open.iter().copied().map(widen));
        }
        marks.resize(layout.len(), WALL);
    }
    marks
}

impl CellBfs<Rank> {
    /// With `whole`, it loads the grid at once.
    pub(in crate::engine) fn begin_field(
        &mut self,
        shape: Shape,
        moves: &Neighbourhood,
        limit: Option<u32>,
        whole: Option<&dyn Passability>,
    ) {
        // The marks become the answer, so they must not hold what a query that panicked left there.
        self.visited = VisitedMap::default();
        let layout = PaddedLayout { shape };
        if let Some(map) = whole {
            self.visited = VisitedMap::loaded(layout, load_all(map, layout));
        } else {
            self.visited.begin(layout);
        }
        self.begin_queue(moves, limit);
    }

    #[inline]
    pub(in crate::engine) fn has_taken(&self, pos: Pos) -> bool {
        !matches!(self.visited.peek(pos), WALL | UNREACHED)
    }

    /// The rank of each index of the grid's `PaddedLayout`. It uses up the search.
    pub(in crate::engine) fn take_ranks(&mut self) -> Vec<Rank> {
        mem::take(&mut self.visited).marks
    }
}

impl CellBfs<Rank> {
    /// Spreads steps over `ranks`, in which nothing is reached, and tells whether the limit left cells out.
    pub(in crate::engine) fn fill(
        &mut self,
        ranks: &mut Ranks,
        map: &dyn Passability,
        connectivity: Connectivity,
        seeds: &[Seed],
        limit: Option<u32>,
    ) -> bool {
        let moves = match connectivity {
            Connectivity::Four => Neighbourhood::FOUR,
            Connectivity::Eight(corners) => Neighbourhood::eight(corners),
        };
        self.visited = VisitedMap::loaded(ranks.layout, mem::take(&mut ranks.cells));
        self.begin_queue(&moves, limit);
        for seed in seeds {
            self.add_start(map, ranks.layout.pos(seed.cell));
        }
        self.find(map, &moves, |bfs| {
            bfs.forget();
            None::<()>
        });
        ranks.cells = mem::take(&mut self.visited).marks;
        self.is_cut_off()
    }
}
