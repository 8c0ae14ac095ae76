//! The cascade for ways in which every move is one step.

#[cfg(test)]
mod tests;

use alloc::vec::Vec;

use super::probe::Kernel;
use super::scratch::{Memory, Scratch};
use super::workspace::Workspace;
use crate::bitmap::passability::Passability;
use crate::engine::error::SearchError;
use crate::engine::ground::Trip;
use crate::engine::kernel::cell_bfs::CellBfs;
use crate::engine::kernel::hadlock::{self, Patience};
use crate::engine::kernel::{Attempt, GaveUp, Outcome, block_bfs, corridors, greedy, intervals, tiny_bfs};
use crate::engine::tuning::MOST_PAIRS;
use crate::grid::{Connectivity, Pos};

type Answer = Result<Option<Vec<Pos>>, SearchError>;

/// A shortest path from the nearest start to the nearest goal.
pub(crate) fn path(map: &dyn Passability, trip: Trip<'_>, workspace: &mut Workspace<'_>) -> Answer {
    match on_bits(map, trip, workspace) {
        Ok(Outcome::Found(cells)) => Ok(Some(cells)),
        Ok(Outcome::Unreachable) => Ok(None),
        // Only the queue can tell whether the starts reach anything beyond the limit.
        Ok(Outcome::OverLimit) | Err(GaveUp) => {
            path_until(map, trip, workspace, &mut CellBfs::goal_in_frontier)
        }
    }
}

/// The path to the first cell that `find_goal` picks from a frontier.
pub(crate) fn path_until(
    map: &dyn Passability,
    trip: Trip<'_>,
    workspace: &mut Workspace<'_>,
    find_goal: &mut dyn FnMut(&CellBfs) -> Option<Pos>,
) -> Answer {
    by_cells(map, trip, workspace, |bfs| {
        let goal = bfs.find(map, trip.moves, |bfs| find_goal(bfs));
        match trip.limit {
            Some(limit) if bfs.is_cut_off() => Err(SearchError::LimitReached { limit }),
            _ => Ok(goal.map(|goal| bfs.trace(trip.moves, goal, bfs.distance()))),
        }
    })
}

/// The cell that is closest to a goal so far.
#[derive(Clone, Copy)]
struct Closest {
    pos: Pos,
    gap: usize,
    distance: u32,
}

/// The path to the lone goal, or else to the cell closest to it.
pub(crate) fn path_towards(map: &dyn Passability, trip: Trip<'_>, workspace: &mut Workspace<'_>) -> Answer {
    if let Ok(Outcome::Found(cells)) = on_bits(map, trip, workspace) {
        return Ok(Some(cells));
    }
    let gap_between = trip.moves.metric(trip.shape);
    let mut closest: Option<Closest> = None;
    by_cells(map, trip, workspace, |bfs| {
        bfs.find(map, trip.moves, |bfs| {
            for pos in bfs.frontier().iter().map(|&cell| bfs.pos(cell)) {
                let gap = gap_between(pos, trip.goals[0]);
                if closest.is_none_or(|closest| gap < closest.gap) {
                    closest = Some(Closest { pos, gap, distance: bfs.distance() });
                }
            }
            closest.filter(|closest| closest.gap == 0)
        });
        Ok(closest.map(|closest| bfs.trace(trip.moves, closest.pos, closest.distance)))
    })
}

/// The queue, with the starts as its first frontier, for a caller who advances it.
pub(crate) fn paused<'a>(
    map: &dyn Passability,
    trip: Trip<'_>,
    scratch: Option<&'a mut Scratch>,
) -> Memory<'a, CellBfs> {
    let mut memory = Memory::of(scratch, |scratch| &mut scratch.cell_bfs);
    memory.get().begin(map, trip);
    memory
}

/// Gives `search` the queue, with the starts as its first frontier.
#[inline]
pub(super) fn by_cells<A, E>(
    map: &dyn Passability,
    trip: Trip<'_>,
    workspace: &mut Workspace<'_>,
    search: impl FnOnce(&mut CellBfs) -> Result<A, E>,
) -> Result<A, E> {
    workspace.run(
        Kernel::CellBfs,
        |scratch| &mut scratch.cell_bfs,
        |bfs, budget| {
            bfs.begin(map, trip);
            let answer = search(bfs);
            budget.work += bfs.work();
            answer
        },
    )
}

/// The kernels that move many cells at once, each in turn.
pub(super) fn on_bits(map: &dyn Passability, trip: Trip<'_>, workspace: &mut Workspace<'_>) -> Attempt {
    let connectivity @ Connectivity::Eight(_) = trip.moves.connectivity().ok_or(GaveUp)? else {
        return four_way(map, trip, workspace);
    };
    has_few_ends(trip)?;
    straight_at_the_goal(map, trip, connectivity, workspace)
        .map(Outcome::Found)
        .or_else(|GaveUp| by_blocks(map, trip, workspace))
}

/// Those of them for four-way moves.
pub(super) fn four_way(map: &dyn Passability, trip: Trip<'_>, workspace: &mut Workspace<'_>) -> Attempt {
    has_few_ends(trip)?;
    if let Ok(cells) = straight_at_the_goal(map, trip, Connectivity::Four, workspace) {
        return Ok(Outcome::Found(cells));
    }
    if tiny_bfs::fits(trip.shape) && workspace.allows(Kernel::TinyBfs) {
        return workspace.glance(Kernel::TinyBfs, trip.shape.len(), || Some(tiny_bfs::path(map, trip)));
    }
    if trip.starts.len() > 1 && trip.goals.len() > 1 {
        return Err(GaveUp);
    }
    let patience =
        if workspace.allows(Kernel::Intervals) { Patience::UnlessSmooth } else { Patience::Endless };
    by_corridors(map, trip, workspace)
        .or_else(|GaveUp| by_levels(map, trip, patience, workspace))
        .or_else(|GaveUp| by_intervals(map, trip, workspace))
        .or_else(|GaveUp| by_levels(map, trip, Patience::Endless, workspace))
}

/// It gives up too if a start is a goal.
#[inline]
fn has_few_ends(Trip { starts, goals, .. }: Trip<'_>) -> Result<(), GaveUp> {
    let are_few = (1..=MOST_PAIRS).contains(&starts.len().saturating_mul(goals.len()));
    if are_few && !starts.iter().any(|start| goals.contains(start)) { Ok(()) } else { Err(GaveUp) }
}

/// Tries the way between the start and the goal that would be nearest on open ground.
#[inline]
pub(super) fn straight_at_the_goal(
    map: &dyn Passability,
    trip: Trip<'_>,
    connectivity: Connectivity,
    workspace: &mut Workspace<'_>,
) -> Result<Vec<Pos>, GaveUp> {
    let is_four_way = connectivity == Connectivity::Four;
    let pairs = trip.starts.iter().flat_map(|&start| trip.goals.iter().map(move |&goal| (start, goal)));
    let length = |&(start, goal): &(Pos, Pos)| {
        (if is_four_way { 0 } else { start.chebyshev(goal) }, start.manhattan(goal))
    };
    let (start, goal) = pairs.min_by_key(length).ok_or(GaveUp)?;
    workspace.glance(Kernel::Greedy, start.manhattan(goal), || {
        if is_four_way {
            greedy::path(map, start, goal, trip.most_steps())
        } else {
            greedy::line(map, trip.moves.corners(), start, goal, trip.most_steps())
        }
    })
}

fn by_blocks(map: &dyn Passability, trip: Trip<'_>, workspace: &mut Workspace<'_>) -> Attempt {
    workspace.attempt(
        Kernel::BlockBfs,
        |scratch| &mut scratch.block_bfs,
        |memory, budget| block_bfs::path(memory, map, trip, budget),
    )
}

pub(super) fn by_corridors(map: &dyn Passability, trip: Trip<'_>, workspace: &mut Workspace<'_>) -> Attempt {
    if !corridors::suits(map, trip.shape, [trip.starts[0], trip.goals[0]]) {
        return Err(GaveUp);
    }
    workspace.attempt(
        Kernel::Corridors,
        |scratch| &mut scratch.corridors,
        |memory, budget| {
            turned_if(trip.starts.len() > 1, trip, |trip| corridors::path(memory, map, trip, budget))
        },
    )
}

fn by_levels(
    map: &dyn Passability,
    trip: Trip<'_>,
    patience: Patience,
    workspace: &mut Workspace<'_>,
) -> Attempt {
    workspace.attempt(
        Kernel::Hadlock,
        |scratch| &mut scratch.hadlock,
        |memory, budget| {
            turned_if(trip.goals.len() > 1, trip, |trip| hadlock::path(memory, map, trip, patience, budget))
        },
    )
}

fn by_intervals(map: &dyn Passability, trip: Trip<'_>, workspace: &mut Workspace<'_>) -> Attempt {
    workspace.attempt(
        Kernel::Intervals,
        |scratch| &mut scratch.intervals,
        |memory, budget| {
            turned_if(trip.starts.len() > 1, trip, |trip| intervals::path(memory, map, trip, budget))
        },
    )
}

/// Runs a kernel from the goals to the starts, if it needs its lone end at the other side.
#[inline]
fn turned_if(is_backwards: bool, trip: Trip<'_>, kernel: impl FnOnce(Trip<'_>) -> Attempt) -> Attempt {
    let mut outcome = kernel(if is_backwards { trip.backwards() } else { trip })?;
    if is_backwards && let Outcome::Found(cells) = &mut outcome {
        cells.reverse();
    }
    Ok(outcome)
}
