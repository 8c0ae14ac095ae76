//! The moves of a rule with state: all of it but its closure.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use crate::engine::ground::Expander;
use crate::grid::{Connectivity, Neighbourhood, Pos, Shape};

pub(crate) struct Gait<'a> {
    pub(crate) expander: Expander<'a>,
    pub(crate) may_wait: bool,
    /// The offsets, where they are not just the neighbourhood's.
    own_offsets: Vec<(isize, isize)>,
    /// No move costs less.
    pub(crate) least: u64,
}

impl<'a> Gait<'a> {
    pub(crate) fn new(shape: Shape, least: u64) -> Self {
        Self { expander: Expander::new(shape), may_wait: false, own_offsets: Vec::new(), least }
    }

    pub(crate) fn set_moves(&mut self, moves: Cow<'a, Neighbourhood>) {
        self.expander.moves = moves;
        self.expander.refresh();
        self.list_offsets();
    }

    pub(crate) fn allow_waiting(&mut self) {
        self.may_wait = true;
        self.list_offsets();
    }

    fn list_offsets(&mut self) {
        let offsets = self.expander.moves.offsets();
        self.own_offsets.clear();
        if self.expander.is_eight_way() {
            // Of equally good nodes the newest is expanded first, so the moves that straighten a route come last.
            for is_straight in [false, true] {
                self.own_offsets.extend(
                    offsets.iter().filter(|&&(down, right)| (down == 0 || right == 0) == is_straight),
                );
            }
        } else if self.may_wait {
            self.own_offsets.extend_from_slice(offsets);
        }
        self.own_offsets.extend(self.may_wait.then_some((0, 0)));
    }

    /// Those of all the moves.
    #[inline]
    pub(crate) fn offsets(&self) -> &[(isize, isize)] {
        if self.own_offsets.is_empty() { self.expander.moves.offsets() } else { &self.own_offsets }
    }

    #[inline]
    pub(crate) fn is_four_way(&self) -> bool {
        self.expander.connectivity == Some(Connectivity::Four)
    }

    /// Never more than the cost to the nearest of the goals.
    #[inline]
    pub(crate) fn estimate(&self, from: Pos, goals: &[Pos]) -> u64 {
        let to = |&goal: &Pos| self.expander.heuristic.cost(from, goal, self.least);
        match goals {
            [goal] => to(goal),
            _ => goals.iter().map(to).fold(u64::MAX, u64::min),
        }
    }
}
