//! The options that routers over several kinds of rule share.
//!
//! Each is one method, so that a path such as `Router::min_cost` is not ambiguous. Users can neither name nor
//! implement the traits.

use alloc::borrow::Cow;

use super::builder::Router;
use crate::engine::rule::{EntryCost, MovePolicy, OnStep, StateRule};
use crate::grid::Neighbourhood;

#[diagnostic::on_unimplemented(
    note = "give the option to a `StepCost` itself; `with_moves` lists its own moves"
)]
pub trait TakesMoves<'a> {
    fn with_moves(self, moves: Cow<'a, Neighbourhood>) -> Self;
}

#[diagnostic::on_unimplemented(
    note = "give the option to a `StepCost` itself; `with_moves` takes an `estimate`"
)]
pub trait TakesMinCost {
    fn with_min_cost(self, cost: u64) -> Self;
}

impl<'a, T, F> TakesMoves<'a> for EntryCost<'a, T, F> {
    fn with_moves(self, moves: Cow<'a, Neighbourhood>) -> Self {
        self.neighbourhood(moves)
    }
}

impl<'a, T, S, J> TakesMoves<'a> for StateRule<'a, T, S, J> {
    fn with_moves(mut self, moves: Cow<'a, Neighbourhood>) -> Self {
        self.gait.set_moves(moves);
        self
    }
}

impl<T, F> TakesMinCost for EntryCost<'_, T, F> {
    fn with_min_cost(self, cost: u64) -> Self {
        self.min_cost(cost)
    }
}

impl<T, S, F> TakesMinCost for StateRule<'_, T, S, OnStep<F>> {
    fn with_min_cost(mut self, cost: u64) -> Self {
        self.gait.least = cost;
        self
    }
}

impl<'a, T, P: MovePolicy<T>> Router<'a, T, P> {
    /// Sets the moves, by value or by reference, of a router from [`over`](Self::over), [`with_state`](Self::with_state)
    /// or [`with_steps`](Self::with_steps). The default is [`Neighbourhood::FOUR`].
    ///
    /// To the corner rules, a side is free if the rule allows the move into it, in the state before the diagonal.
    /// With state, a move that wraps round to its own cell is a move like any other.
    #[doc(alias = "neighborhood")]
    pub fn neighbourhood(self, neighbourhood: impl Into<Cow<'a, Neighbourhood>>) -> Self
    where
        P: TakesMoves<'a>,
    {
        Self { policy: self.policy.with_moves(neighbourhood.into()), ..self }
    }

    /// Promises that no cell costs less, to a router from [`over`](Self::over): see [`EntryCost::min_cost`]. To one from
    /// [`with_steps`](Self::with_steps) it promises that no step to another cell does, which gives it an estimate.
    ///
    /// If the promise is false, routes may not be the cheapest.
    pub fn min_cost(self, cost: u64) -> Self
    where
        P: TakesMinCost,
    {
        Self { policy: self.policy.with_min_cost(cost), ..self }
    }
}
