//! What a router was asked, without its grid or its policy.

use alloc::boxed::Box;
use alloc::vec::Vec;

use smallvec::SmallVec;

use crate::budget::Limits;
use crate::engine::error::{SearchError, inside};
use crate::engine::ground::{Expander, Trip};
use crate::engine::rule::Move;
use crate::engine::strategy::general::Origins;
use crate::engine::strategy::{Scratch, Workspace};
use crate::grid::{Neighbourhood, Pos, Shape};

pub(crate) struct Request<'a, S> {
    pub(crate) starts: SmallVec<[Pos; 2]>,
    /// The cost and the state of each start.
    pub(crate) paid: SmallVec<[u64; 2]>,
    pub(crate) states: Vec<S>,
    /// Further starts, whose own cost does not fit a `u64`.
    pub(super) overflowing: Vec<(Pos, S)>,
    /// The state of each start beyond the edges. Its ways in wait for the query, since options may follow.
    pub(crate) outside: Vec<S>,
    /// The first fault in an option, which the query reports.
    fault: Option<Box<SearchError>>,
    pub(crate) cost_limit: Option<u64>,
    pub(crate) limits: Limits,
    pub(crate) landmarks: Option<usize>,
    pub(crate) scratch: Option<&'a mut Scratch>,
}

impl<S> Default for Request<'_, S> {
    fn default() -> Self {
        Self {
            starts: SmallVec::new(),
            paid: SmallVec::new(),
            states: Vec::new(),
            overflowing: Vec::new(),
            outside: Vec::new(),
            fault: None,
            cost_limit: None,
            limits: Limits::NONE,
            landmarks: None,
            scratch: None,
        }
    }
}

impl<S> Request<'_, S> {
    pub(crate) fn add_start(&mut self, pos: Pos, state: S, paid: u64) {
        self.starts.push(pos);
        self.paid.push(paid);
        self.states.push(state);
    }

    pub(super) fn add_ways_in(&mut self, ways: Vec<Move<S>>) {
        for Move { pos, state, price } in ways {
            match price {
                Some(paid) => self.add_start(pos, state, paid),
                None => self.overflowing.push((pos, state)),
            }
        }
    }

    pub(super) fn fail(&mut self, error: SearchError) {
        self.fault.get_or_insert_with(|| Box::new(error));
    }

    pub(super) fn add_link(
        &mut self,
        expander: &mut Expander<'_>,
        ends: [Result<Pos, SearchError>; 2],
        cost: u64,
    ) {
        let [one, other] = ends;
        let added = one.and_then(|one| Ok(expander.links.to_mut().add(one, other?, cost)?));
        added.unwrap_or_else(|error| self.fail(error));
    }

    pub(crate) fn set_node_budget(&mut self, nodes: usize) {
        // The greatest number stands for the default.
        self.limits.nodes = nodes.min(usize::MAX - 1);
    }

    pub(super) fn check_starts(&self, shape: Shape) -> Result<(), SearchError> {
        if let Some(fault) = &self.fault {
            return Err(SearchError::clone(fault));
        }
        let mut starts = self.starts.iter().chain(self.overflowing.iter().map(|(pos, _)| pos));
        starts.try_for_each(|&start| inside(shape, start).map(drop))
    }

    /// The request as `strategy` takes it.
    pub(crate) fn split<'s>(
        &'s mut self,
        shape: Shape,
        moves: &'s Neighbourhood,
        goals: &'s [Pos],
    ) -> (Trip<'s>, Origins<'s, S>, Workspace<'s>) {
        (
            Trip { shape, moves, starts: &self.starts, paid: &self.paid, goals, limit: self.cost_limit },
            Origins { states: &self.states, overflowing: &self.overflowing },
            Workspace::new(self.scratch.as_deref_mut(), self.limits),
        )
    }
}
