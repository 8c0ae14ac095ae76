//! Terrain: a rule with no state whose moves are a neighbourhood's. The engine can see through one, and so can give
//! it fast kernels, an estimate and straight routes, and can run it backwards.

use super::edge::{Edge, Way};
use super::entry_costs::{Cheapest, EntryCosts};
use super::expander::Expander;
use super::prepared::Prepared;
use crate::engine::frontier::{Expand, Frontier};
use crate::grid::Pos;

/// A terrain policy, with its cell type and its closure erased.
#[derive(Clone, Copy)]
pub(crate) struct Terrain<'a> {
    pub(crate) expander: &'a Expander<'a>,
    pub(crate) pricing: Pricing<'a>,
    /// What a planner knows of it.
    pub(crate) prepared: Option<&'a Prepared>,
}

#[derive(Clone, Copy)]
pub(crate) enum Pricing<'a> {
    /// A cost depends only on the cell that is entered.
    Entry(&'a dyn EntryCosts),
    Step(&'a dyn StepCosts),
}

pub(crate) trait StepCosts: Expand<()> + Cheapest {
    /// Passes on each legal step out of a cell, or into it.
    fn edges(&self, pos: Pos, way: Way, take: &mut dyn FnMut(Edge));
}

impl<'a> Terrain<'a> {
    pub(crate) fn of(prepared: &'a Prepared) -> Self {
        Self { expander: &prepared.expander, pricing: Pricing::Entry(prepared), prepared: Some(prepared) }
    }

    #[inline]
    pub(crate) fn entry_costs(self) -> Option<&'a dyn EntryCosts> {
        if let Pricing::Entry(costs) = self.pricing { Some(costs) } else { None }
    }

    pub(crate) fn cheapest(self) -> &'a dyn Cheapest {
        match self.pricing {
            Pricing::Entry(costs) => costs,
            Pricing::Step(costs) => costs,
        }
    }

    /// Passes on each legal step out of a cell, or into it.
    pub(crate) fn edges(self, pos: Pos, way: Way, take: &mut dyn FnMut(Edge)) {
        match self.pricing {
            Pricing::Entry(costs) => self.expander.shared_edges(pos, way, &|pos| costs.cost(pos), take),
            Pricing::Step(costs) => costs.edges(pos, way, take),
        }
    }
}

impl Expand<()> for Terrain<'_> {
    fn expand(&self, from: Pos, frontier: &mut Frontier<'_, ()>) {
        match self.pricing {
            Pricing::Entry(costs) => {
                let offer = |edge: Edge| frontier.offer(edge.pos, (), edge.price);
                self.expander.entry_edges(from, Way::OutOf, |pos| costs.cost(pos), offer);
            }
            Pricing::Step(costs) => costs.expand(from, frontier),
        }
    }
}

/// Terrain with every step taken backwards, at the price of the step forwards. No way leads out of a wall.
pub(crate) struct Reversed<'a>(pub(crate) Terrain<'a>);

impl Expand<()> for Reversed<'_> {
    fn expand(&self, to: Pos, frontier: &mut Frontier<'_, ()>) {
        self.0.edges(to, Way::Into, &mut |edge| {
            if !edge.leaves_a_wall {
                frontier.offer(edge.pos, (), edge.price);
            }
        });
    }
}
