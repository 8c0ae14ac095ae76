//! The cascade for routes under a rule with state.
//!
//! The layers of blocks come first, where they fit. Then the general kernel starts, since its memory follows what is
//! touched, and hands over to a dense table once the search is large enough to fill a fair part of one.

use core::cell::Cell;
use core::hash::Hash;

use super::end::End;
use super::probe::Kernel;
use super::workspace::Workspace;
use crate::budget::{Budget, Limits, WORK_PER_NODE};
use crate::collections::bucket_ring::MOST_BUCKETS;
use crate::engine::answer::Route;
use crate::engine::error::SearchError;
use crate::engine::frontier::{Expand, Frontier, Place, most_nodes};
use crate::engine::ground::{Bearing, EntryRule, Trip};
use crate::engine::kernel::best_first::Origins;
use crate::engine::kernel::hadlock::layers::{self, LayerMemory, Walker};
use crate::engine::kernel::state_dial::{self, Course, FindEnd};
use crate::engine::kernel::{Attempt, GaveUp, Outcome};
use crate::engine::rule::Stateful;
use crate::engine::tuning::MOST_GUIDING_GOALS;
use crate::engine::tuning::state_dial::{MARKS_PER_PATIENT_NODE, NODES_PER_LINE, marks_earned_by};
use crate::grid::{Pos, narrow};

type Answer<S> = Result<Option<Route<S>>, SearchError>;
type General<'a, S> = &'a dyn Fn(&dyn Expand<S>, End<'_, S>, &mut Workspace<'_>) -> Answer<S>;

#[inline]
pub(super) fn route<S: Clone + Eq + Hash>(
    rule: &Stateful<'_, S>,
    trip: Trip<'_>,
    origins: &Origins<'_, S>,
    mut end: End<'_, S>,
    workspace: &mut Workspace<'_>,
    general: General<'_, S>,
) -> Answer<S> {
    if !origins.overflowing.is_empty() || !workspace.affords_tables(trip.shape) {
        return general(rule.singly, end, workspace);
    }
    let is_blind = !(1..=MOST_GUIDING_GOALS).contains(&trip.goals.len()) || rule.gait.least == 0;
    let mut attempt = on_layers(rule, trip, origins.states, &mut end, workspace);
    if attempt.is_err() && workspace.allows(Kernel::StateDial) {
        let bytes = workspace.budget.bytes;
        // An estimate that the table cannot take over is worth staying with for longer, unless long moves weaken it.
        let is_patient = !is_blind && bearing(rule, trip.goals).is_none() && trip.moves.reach() == 1;
        let scout = Scout { rule: rule.singly, is_patient, handover: Cell::new(None) };
        let answer = general(&scout, end.reborrow(), workspace);
        let Some(handover) = scout.handover.get() else { return answer };
        workspace.take_back_frontier(bytes);
        attempt = on_a_table(rule, trip, origins.states, handover, &mut end, workspace);
    }
    let budget = most_nodes(trip.shape, &workspace.budget);
    match (attempt, trip.limit) {
        (Ok(Outcome::Found(route)), _) => Ok(Some(route)),
        _ if matches!(end, End::Closest) => general(rule.singly, end, workspace),
        (Ok(Outcome::Unreachable), _) => Ok(None),
        // With an estimate, the general kernel may stay within the budget, or find nothing beyond the limit.
        (Ok(Outcome::OverLimit), Some(limit)) if is_blind => Err(SearchError::LimitReached { limit }),
        (Err(GaveUp), _) if is_blind && workspace.budget.nodes > budget => {
            Err(SearchError::BudgetExceeded { budget })
        }
        _ => general(rule.singly, end, workspace),
    }
}

#[inline]
fn on_layers<S: Clone + Eq + Hash>(
    rule: &Stateful<'_, S>,
    trip: Trip<'_>,
    states: &[S],
    end: &mut End<'_, S>,
    workspace: &mut Workspace<'_>,
) -> Attempt<Route<S>> {
    let fits = rule.gait.is_four_way() && trip.goals.len() == 1 && !trip.starts.is_empty();
    let walker =
        Walker { rule: rule.entries.filter(|_| fits).ok_or(GaveUp)?, may_wait: rule.gait.may_wait, states };
    let accepts = &mut |state: &S, cost| match end {
        End::Accepted(accepts) => accepts(trip.goals[0], state, cost),
        End::AnyGoal | End::Closest => true,
    };
    workspace.attempt(
        Kernel::Layers,
        |scratch| &mut scratch.layers,
        |memory, budget| layers::route(memory, &walker, trip, accepts, budget),
    )
}

/// For a caller who has another way to go, if no route comes of this one.
pub(crate) fn only_on_layers<S: Clone + Eq + Hash>(
    rule: &dyn EntryRule<S>,
    trip: Trip<'_>,
    states: &[S],
    limits: Limits,
) -> Option<Route<S>> {
    let walker = Walker { rule, may_wait: false, states };
    let budget = &mut Budget::new(limits, WORK_PER_NODE);
    match layers::route(&mut LayerMemory::default(), &walker, trip, &mut |_, _| true, budget) {
        Ok(Outcome::Found(route)) => Some(route),
        _ => None,
    }
}

/// The estimate that a dense table can have. A rule on entry is faster with none, since each entry is then final.
fn bearing<S>(rule: &Stateful<'_, S>, goals: &[Pos]) -> Option<Bearing> {
    let &[goal] = goals else { return None };
    (rule.gait.is_four_way() && rule.entries.is_none())
        .then(|| Bearing { goal, least: rule.gait.least.min(MOST_BUCKETS) })
}

/// How far the general kernel had come.
#[derive(Clone, Copy)]
struct Handover {
    states: usize,
    nodes: usize,
}

/// A rule that stops the general kernel once a dense table is earned.
struct Scout<'a, S> {
    rule: &'a dyn Expand<S>,
    is_patient: bool,
    handover: Cell<Option<Handover>>,
}

impl<S: Clone + Eq + Hash> Expand<S> for Scout<'_, S> {
    fn expand(&self, from: Pos, frontier: &mut Frontier<'_, S>) {
        let shape = frontier.shape;
        let nodes = frontier.closed().len();
        let states = frontier.states.len();
        let earned = if self.is_patient {
            nodes.saturating_mul(MARKS_PER_PATIENT_NODE)
        } else {
            marks_earned_by(nodes)
        };
        if nodes / NODES_PER_LINE < shape.rows + shape.cols || earned < states.saturating_mul(shape.len()) {
            return self.rule.expand(from, frontier);
        }
        self.handover.set(Some(Handover { states, nodes }));
        frontier.fail(SearchError::BudgetExceeded { budget: nodes });
    }
}

fn on_a_table<S: Clone + Eq + Hash>(
    rule: &Stateful<'_, S>,
    trip: Trip<'_>,
    first_states: &[S],
    handover: Handover,
    end: &mut End<'_, S>,
    workspace: &mut Workspace<'_>,
) -> Attempt<Route<S>> {
    let Trip { shape, goals, .. } = trip;
    let course = Course {
        rule: rule.batches,
        offsets: rule.gait.offsets(),
        bearing: bearing(rule, goals).unwrap_or_default(),
        is_on_entry: rule.entries.is_some(),
        first_states,
        known_states: handover.states,
        known_nodes: handover.nodes,
    };
    let pos = |place: Place| shape.pos(place.cell as usize);
    let find_end: FindEnd<'_, S> = &mut |nodes, fresh| {
        let mut nodes = nodes.iter().copied();
        match (&mut *end, goals) {
            (End::Accepted(accepts), _) => {
                nodes.find(|&node| fresh(node).is_some_and(|(state, cost)| accepts(pos(node), state, cost)))
            }
            (_, &[goal]) => nodes.find(|node| node.cell == narrow(shape.index(goal))),
            _ => nodes.find(|&node| goals.binary_search(&pos(node)).is_ok()),
        }
    };
    workspace.attempt(
        Kernel::StateDial,
        |scratch| &mut scratch.state_dial,
        |ring, budget| state_dial::route(ring, &course, trip, find_end, budget),
    )
}
