//! The moves of a rule with state: all of it but its closure.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use crate::engine::ground::Expander;
use crate::grid::{Connectivity, Neighbourhood, Pos, Shape};

pub(crate) struct Gait<'a> {
    pub(crate) expander: Expander<'a>,
    pub(crate) may_wait: bool,
    /// If so, the offsets with `(0, 0)` after them.
    with_waiting: Vec<(isize, isize)>,
    /// No move costs less.
    pub(crate) least: u64,
}

impl<'a> Gait<'a> {
    pub(crate) fn new(shape: Shape, least: u64) -> Self {
        Self { expander: Expander::new(shape), may_wait: false, with_waiting: Vec::new(), least }
    }

    pub(crate) fn set_moves(&mut self, moves: Cow<'a, Neighbourhood>) {
        self.expander.moves = moves;
        self.expander.refresh();
        if self.may_wait {
            self.allow_waiting();
        }
    }

    pub(crate) fn allow_waiting(&mut self) {
        self.may_wait = true;
        self.with_waiting = [self.expander.moves.offsets(), &[(0, 0)]].concat();
    }

    /// Those of all the moves.
    #[inline]
    pub(crate) fn offsets(&self) -> &[(isize, isize)] {
        if self.may_wait { &self.with_waiting } else { self.expander.moves.offsets() }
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
