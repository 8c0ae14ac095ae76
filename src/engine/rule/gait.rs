//! The moves of a rule with state: all of it but its closure.

use alloc::borrow::Cow;

use crate::engine::ground::Expander;
use crate::grid::{Connectivity, Neighbourhood, Pos, Shape};

pub(crate) struct Gait<'a> {
    pub(crate) expander: Expander<'a>,
    pub(crate) may_wait: bool,
    /// No move costs less.
    pub(crate) least: u64,
}

impl<'a> Gait<'a> {
    pub(crate) fn new(shape: Shape, least: u64) -> Self {
        Self { expander: Expander::new(shape), may_wait: false, least }
    }

    pub(crate) fn set_moves(&mut self, moves: Cow<'a, Neighbourhood>) {
        self.expander.moves = moves;
        self.expander.refresh();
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
