//! The queries of a `Router`, from the fast kernels for terrain down to the general one.

use alloc::vec::Vec;
use core::hash::Hash;

pub(crate) use super::end::End;
use super::probe::Kernel;
use super::workspace::Workspace;
use super::{fields, priced, stateful};
use crate::engine::answer::{Field, Route, StateGraph};
use crate::engine::error::SearchError;
use crate::engine::frontier::{Closed, Estimate, Expand, Frontier, Place};
use crate::engine::ground::{Aim, LeastCost, Reversed, Searched, Slope, Terrain, Trip, Way};
use crate::engine::kernel::Outcome;
use crate::engine::kernel::best_first;
pub(crate) use crate::engine::kernel::best_first::Origins;
use crate::engine::rule::{Listing, Stateful};
use crate::engine::tuning::MOST_GUIDING_GOALS;
use crate::grid::{Pos, narrow};

type Answer<S> = Result<Option<Route<S>>, SearchError>;

/// A router's rule, with its types erased but for the state.
pub(crate) enum Rule<'a, S> {
    /// Its state is `()`, though the compiler cannot know that.
    Terrain(Terrain<'a>),
    Listed(&'a dyn Listing<S>),
    Stateful(Stateful<'a, S>),
}

/// The goals are sorted.
#[inline(always)]
#[expect(clippy::inline_always, reason = "a program then holds only the kernels for its own kind of rule")]
pub(crate) fn route<S: Clone + Eq + Hash>(
    rule: &Rule<'_, S>,
    trip: Trip<'_>,
    origins: &Origins<'_, S>,
    end: End<'_, S>,
    workspace: &mut Workspace<'_>,
) -> Answer<S> {
    let terrain = match *rule {
        Rule::Terrain(terrain) => terrain,
        Rule::Listed(listing) => {
            let to_nearest = |pos: Pos, state: &S| listing.estimate(pos, state, trip.goals);
            return by_best_first(listing, &Guide::Fixed(&to_nearest), trip, origins, end, workspace);
        }
        Rule::Stateful(ref rule) => {
            let to_nearest = |pos: Pos, _: &S| rule.gait.estimate(pos, trip.goals);
            return stateful::route(rule, trip, origins, end, workspace, &|rule, end, workspace| {
                by_best_first(rule, &Guide::Fixed(&to_nearest), trip, origins, end, workspace)
            });
        }
    };
    let Some(state) = origins.states.first() else { return Ok(None) };
    let route = match end {
        End::AnyGoal => over_terrain(terrain, trip, End::AnyGoal, workspace),
        End::Closest => over_terrain(terrain, trip, End::Closest, workspace),
        End::Accepted(accepts) => over_terrain(
            terrain,
            trip,
            End::Accepted(&mut |pos, (), cost| accepts(pos, state, cost)),
            workspace,
        ),
    };
    Ok(route?.map(|route| route.in_state(state)))
}

pub(crate) fn over_terrain(
    terrain: Terrain<'_>,
    trip: Trip<'_>,
    end: End<'_, ()>,
    workspace: &mut Workspace<'_>,
) -> Answer<()> {
    if !matches!(end, End::Accepted(_)) {
        match priced::route(terrain, trip, workspace) {
            Ok(Outcome::Found(route)) => return Ok(Some(route)),
            Ok(Outcome::Unreachable) if matches!(end, End::AnyGoal) => return Ok(None),
            _ => {}
        }
    }
    by_best_first(&terrain, &Guide::Terrain(terrain), trip, &Origins::stateless(trip), end, workspace)
}

/// Where the estimate comes from.
enum Guide<'a, S> {
    /// From the least cost, which is looked for as the search goes.
    Terrain(Terrain<'a>),
    Fixed(Estimate<'a, S>),
}

/// The closed node that is closest to a goal. The fields are in the order of their importance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Closest {
    gap: usize,
    cost: u64,
    node: u32,
}

fn by_best_first<S: Clone + Eq + Hash>(
    rule: &dyn Expand<S>,
    guide: &Guide<'_, S>,
    trip: Trip<'_>,
    origins: &Origins<'_, S>,
    mut end: End<'_, S>,
    workspace: &mut Workspace<'_>,
) -> Answer<S> {
    let is_guided = (1..=MOST_GUIDING_GOALS).contains(&trip.goals.len());
    let terrain = if let Guide::Terrain(terrain) = *guide { Some(terrain) } else { None };
    let mut least_cost = terrain.filter(|_| is_guided).map(|terrain| LeastCost::new(terrain, trip, 0));
    let settles = matches!(end, End::Closest);
    let metric = trip.moves.metric(trip.shape);
    // It goes round again only if cheaper ground turns up than the estimate allowed for.
    loop {
        let aim = terrain.zip(least_cost.as_ref()).map(|(terrain, it)| Aim::new(terrain, trip, it.least()));
        let by_aim = |pos: Pos, _: &S| aim.as_ref().map_or(0, |aim| aim.cost_from_anywhere(pos));
        let estimate = if let Guide::Fixed(estimate) = *guide { estimate } else { &by_aim };
        let mut is_stale = false;
        let answer = on_frontier(trip, is_guided.then_some(estimate), workspace, |frontier| {
            let mut closest: Option<Closest> = None;

            best_first::set_out(frontier, trip, origins);
            let ended = best_first::run(
                frontier,
                rule,
                #[inline(always)]
                |node, frontier| {
                    let Closed { pos, paid: cost, .. } = node;
                    let state = || frontier.states.value(node.place.state);
                    if let Some(least_cost) = least_cost.as_mut().filter(|least_cost| !least_cost.is_final())
                    {
                        let total = cost.saturating_add(estimate(pos, state()));
                        is_stale =
                            !least_cost.holds_on_the_way(cost, total.min(trip.limit.unwrap_or(u64::MAX)));
                    }
                    is_stale
                        || match &mut end {
                            End::AnyGoal => trip.goals.binary_search(&pos).is_ok(),
                            End::Accepted(accepts) => accepts(pos, state(), cost),
                            End::Closest => {
                                let this =
                                    Closest { gap: metric(pos, trip.goals[0]), cost, node: node.number };
                                closest = Some(closest.map_or(this, |closest| closest.min(this)));
                                this.gap == 0
                            }
                        }
                },
            );
            let (node, cost) = match (ended, closest) {
                _ if is_stale => return Ok(None),
                (Ok(Some(last)), _) => (last.number, last.paid),
                (
                    Ok(None) | Err(SearchError::LimitReached { .. } | SearchError::BudgetExceeded { .. }),
                    Some(closest),
                ) => (closest.node, closest.cost),
                (Err(SearchError::LimitReached { .. }), None) if settles => return Ok(None),
                (Ok(None), None) => return Ok(None),
                (Err(error), _) => return Err(error),
            };
            let route = best_first::trace(frontier, node as usize, cost)?;
            Ok(Some(match terrain {
                Some(terrain) => straightened(route, terrain, trip, frontier)?,
                None => route,
            }))
        });
        if !is_stale {
            return answer;
        }
    }
}

/// Of the routes that are as cheap, a straight one.
fn straightened<S: Clone + Eq + Hash>(
    route: Route<S>,
    terrain: Terrain<'_>,
    trip: Trip<'_>,
    frontier: &mut Frontier<'_, S>,
) -> Result<Route<S>, SearchError> {
    let mut budget = frontier.budget.clone();
    let known = &|pos| frontier.least(Place { cell: narrow(trip.shape.index(pos)), state: 0 });
    let has_free_step = || route.cells.windows(2).any(|step| known(step[0]) == known(step[1]));
    if !(terrain.expander.has_ties() || terrain.expander.is_eight_way() && has_free_step()) {
        return Ok(route);
    }
    let slope = Searched { terrain, back: Way::Into, known };
    let cells = slope.retrace(route.end(), route.cost, &mut trip.each_start(), &mut budget)?;
    *frontier.budget = budget;
    Ok(cells.map(|cells| Route::new(route.cost, cells).in_state(&route.states[0])).unwrap_or(route))
}

fn on_frontier<S: Clone + Eq + Hash, A>(
    trip: Trip<'_>,
    estimate: Option<Estimate<'_, S>>,
    workspace: &mut Workspace<'_>,
    search: impl FnOnce(&mut Frontier<'_, S>) -> Result<A, SearchError>,
) -> Result<A, SearchError> {
    let answer = workspace.run(
        Kernel::BestFirst,
        |scratch| &mut scratch.frontier,
        |memory, budget| {
            let mut frontier = Frontier::new(memory, budget, trip.shape, trip.limit);
            frontier.estimate = estimate;
            search(&mut frontier)
        },
    );
    if matches!(answer, Err(SearchError::OutOfMemory)) {
        workspace.free_frontier();
    }
    answer
}

/// The least cost of reaching each cell from the starts.
pub(crate) fn costs<S: Clone + Eq + Hash>(
    rule: &Rule<'_, S>,
    trip: Trip<'_>,
    origins: &Origins<'_, S>,
    workspace: &mut Workspace<'_>,
) -> Result<Field, SearchError> {
    match *rule {
        Rule::Terrain(terrain) => terrain_field(terrain, trip, Way::Into, workspace),
        Rule::Listed(listing) => field_by_best_first(listing, trip, origins, workspace),
        Rule::Stateful(ref rule) => field_by_best_first(rule.singly, trip, origins, workspace),
    }
}

/// The least cost of reaching the starts from each cell. Nothing reaches one that is on a wall.
pub(super) fn flow_field(
    terrain: Terrain<'_>,
    trip: Trip<'_>,
    workspace: &mut Workspace<'_>,
) -> Result<Field, SearchError> {
    let is_open = |pos: Pos| terrain.entry_costs().is_none_or(|costs| costs.is_open(pos));
    if trip.starts.iter().all(|&start| is_open(start)) {
        return terrain_field(terrain, trip, Way::OutOf, workspace);
    }
    let (starts, paid): (Vec<Pos>, Vec<u64>) = trip.each_start().filter(|&(start, _)| is_open(start)).unzip();
    terrain_field(terrain, Trip { starts: &starts, paid: &paid, ..trip }, Way::OutOf, workspace)
}

/// `back` says which of the terrain's steps lead from a cell back toward the starts.
fn terrain_field(
    terrain: Terrain<'_>,
    trip: Trip<'_>,
    back: Way,
    workspace: &mut Workspace<'_>,
) -> Result<Field, SearchError> {
    let reversed = Reversed(terrain);
    let rule: &dyn Expand<()> = if back == Way::Into { &terrain } else { &reversed };
    let general = &mut |most_nodes: usize, workspace: &mut Workspace<'_>| {
        let limits = workspace.budget.limits;
        workspace.budget.limits.nodes = limits.nodes.min(most_nodes);
        let field = field_by_best_first(rule, trip, &Origins::stateless(trip), workspace);
        workspace.budget.limits = limits;
        let mut field = field?;
        field.straighten(terrain, back, &mut workspace.budget)?;
        Ok(field)
    };
    let whole = &|workspace: &mut Workspace<'_>| fields::whole_costs(terrain, trip, back, workspace);
    let fits = terrain.entry_costs().is_some() && terrain.expander.fills_whole_fields();
    fields::cascade(trip, fits.then_some(whole), general, workspace)
}

fn field_by_best_first<S: Clone + Eq + Hash>(
    rule: &dyn Expand<S>,
    trip: Trip<'_>,
    origins: &Origins<'_, S>,
    workspace: &mut Workspace<'_>,
) -> Result<Field, SearchError> {
    on_frontier(trip, None, workspace, |frontier| {
        best_first::set_out(frontier, trip, origins);
        best_first::field(frontier, rule)
    })
}

pub(crate) fn state_graph<S: Clone + Eq + Hash>(
    rule: &Rule<'_, S>,
    trip: Trip<'_>,
    origins: &Origins<'_, S>,
    workspace: &mut Workspace<'_>,
) -> Result<StateGraph<S>, SearchError> {
    match *rule {
        Rule::Terrain(terrain) => {
            let mut graph = graph_by_best_first(&terrain, trip, &Origins::stateless(trip), workspace)?;
            graph.straighten(terrain, &mut workspace.budget)?;
            Ok(graph.in_state(origins.states.first(), &mut workspace.budget)?)
        }
        Rule::Listed(listing) => graph_by_best_first(listing, trip, origins, workspace),
        Rule::Stateful(ref rule) => graph_by_best_first(rule.singly, trip, origins, workspace),
    }
}

fn graph_by_best_first<S: Clone + Eq + Hash>(
    rule: &dyn Expand<S>,
    trip: Trip<'_>,
    origins: &Origins<'_, S>,
    workspace: &mut Workspace<'_>,
) -> Result<StateGraph<S>, SearchError> {
    on_frontier(trip, None, workspace, |frontier| {
        frontier.kept = Some(Vec::new());
        best_first::set_out(frontier, trip, origins);
        best_first::state_graph(frontier, rule)
    })
}
