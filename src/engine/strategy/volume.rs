//! The cascades for ways through a volume: from both ends if moves go between floors, and then as on a plane.
//!
//! All of it, with its kernel, is `#[inline]` or generic, so only a program that has a volume compiles it.

use alloc::vec::Vec;

use super::general::{self, End};
use super::probe::Kernel;
use super::workspace::Workspace;
use super::{priced, steps};
use crate::bitmap::passability::Passability;
use crate::engine::answer::Route;
use crate::engine::error::SearchError;
use crate::engine::ground::{Aim, Code, CostMap, Expander, LeastCost, Terrain, Trip};
use crate::engine::kernel::bidirectional::{self, Ground, LONGEST_READ};
use crate::engine::kernel::{Attempt, GaveUp, Outcome};
use crate::engine::tuning::MOST_GUIDING_GOALS;
use crate::engine::tuning::bidirectional::{CELLS_PER_NODE, NODES_OF_GRACE};
use crate::grid::Pos;

/// As `steps::path`.
#[inline]
pub(crate) fn path(
    map: &dyn Passability,
    trip: Trip<'_>,
    workspace: &mut Workspace<'_>,
) -> Result<Option<Vec<Pos>>, SearchError> {
    match by_steps(map, trip, workspace) {
        Ok(Outcome::Found(route)) => Ok(Some(route.cells)),
        Ok(Outcome::Unreachable) => Ok(None),
        Ok(Outcome::OverLimit) | Err(GaveUp) => steps::path(map, trip, workspace),
    }
}

/// As `steps::path_towards`.
#[inline]
pub(crate) fn path_towards(
    map: &dyn Passability,
    trip: Trip<'_>,
    workspace: &mut Workspace<'_>,
) -> Result<Option<Vec<Pos>>, SearchError> {
    match by_steps(map, trip, workspace) {
        Ok(Outcome::Found(route)) => Ok(Some(route.cells)),
        _ => steps::path_towards(map, trip, workspace),
    }
}

/// As `general::over_terrain`.
#[inline]
pub(crate) fn route(
    terrain: Terrain<'_>,
    trip: Trip<'_>,
    end: End<'_, ()>,
    workspace: &mut Workspace<'_>,
) -> Result<Option<Route>, SearchError> {
    if !matches!(end, End::Accepted(_)) {
        match by_costs(terrain, trip, workspace) {
            Ok(Outcome::Found(route)) => return Ok(Some(route)),
            Ok(Outcome::Unreachable) if matches!(end, End::AnyGoal) => return Ok(None),
            // With a limit, only the general kernel can tell whether the starts reach anything beyond it.
            _ => {}
        }
    }
    general::over_terrain(terrain, trip, end, workspace)
}

/// Whether some moves go between floors, and an estimate can lead to the ends of either side.
#[inline]
fn suits(trip: Trip<'_>) -> bool {
    trip.moves.solid_axes() > 0
        && [trip.starts, trip.goals].iter().all(|ends| (1..=MOST_GUIDING_GOALS).contains(&ends.len()))
}

#[inline]
fn by_steps(map: &dyn Passability, trip: Trip<'_>, workspace: &mut Workspace<'_>) -> Attempt<Route> {
    if !suits(trip) || trip.starts.iter().any(|start| trip.goals.contains(start)) {
        return Err(GaveUp);
    }
    let read = &|first: Pos, codes: &mut [Code]| {
        let open = &mut [0; LONGEST_READ][..codes.len()];
        map.open_run(first, 1, open);
        for (code, &open) in codes.iter_mut().zip(&*open) {
            *code = if open == 0 { CostMap::WALL } else { 1 };
        }
    };
    let expander = &Expander::of_steps(trip);
    let aims = [trip.goals, trip.starts].map(|ends| Aim::of_steps(expander, ends));
    let most_nodes = trip.shape.len() / CELLS_PER_NODE + NODES_OF_GRACE;
    from_both_ends(&Ground { expander, read, aims }, trip, most_nodes, workspace)
}

#[inline]
fn by_costs(terrain: Terrain<'_>, trip: Trip<'_>, workspace: &mut Workspace<'_>) -> Attempt<Route> {
    let costs = terrain.entry_costs().ok_or(GaveUp)?;
    if !suits(trip) || !trip.starts.iter().all(|&start| costs.is_open(start)) {
        return Err(GaveUp);
    }
    if priced::cost_of_goal(terrain, trip, workspace)?.is_none() {
        return Ok(Outcome::Unreachable);
    }
    let read = &|first, codes: &mut [_]| costs.read_codes(first, codes);
    let mut least_cost = LeastCost::new(terrain, trip, 0);
    // It goes round again only if cheaper ground turns up than the estimates allowed for.
    loop {
        let turned = Trip { paid: &[], ..trip }.backwards();
        let aims = [trip, turned].map(|trip| Aim::new(terrain, trip, least_cost.least()));
        let ground = &Ground { expander: terrain.expander, read, aims };
        match from_both_ends(ground, trip, usize::MAX, workspace)? {
            Outcome::Found(route) if !least_cost.holds_for(route.cost) => {}
            outcome => return Ok(outcome),
        }
    }
}

#[inline]
fn from_both_ends(
    ground: &Ground<'_>,
    trip: Trip<'_>,
    most_nodes: usize,
    workspace: &mut Workspace<'_>,
) -> Attempt<Route> {
    workspace.attempt(
        Kernel::Bidirectional,
        |scratch| &mut scratch.bidirectional,
        |memory, budget| bidirectional::route(memory, ground, trip, most_nodes, budget),
    )
}
