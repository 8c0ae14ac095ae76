use super::heuristic::Heuristic;
use super::prepared::Prepared;
use super::terrain::Terrain;
use super::trip::Trip;
use crate::bitmap::passability::Passability;
use crate::grid::Pos;

/// A consistent estimate of the cost to the nearest goal, for every kernel that searches terrain.
pub(crate) struct Aim<'a> {
    heuristic: Heuristic,
    goals: &'a [Pos],
    least: u64,
    /// If its landmarks lead to a goal.
    prepared: Option<&'a Prepared>,
}

impl<'a> Aim<'a> {
    /// No move that matters has a cost below `least`.
    pub(crate) fn new(terrain: Terrain<'a>, trip: Trip<'a>, least: u64) -> Self {
        let has_a_way =
            |prepared: &Prepared| trip.goals.iter().any(|&goal| prepared.labels.may_lead(trip.starts, goal));
        let prepared =
            terrain.prepared.filter(|prepared| prepared.landmarks.count > 0 && has_a_way(prepared));
        Self { heuristic: terrain.expander.heuristic, goals: trip.goals, least, prepared }
    }

    pub(crate) fn has_landmarks(&self) -> bool {
        self.prepared.is_some()
    }

    /// From an open cell.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it runs for every node")]
    pub(crate) fn cost(&self, from: Pos) -> u64 {
        let mut nearest = u64::MAX;
        for &goal in self.goals {
            let mut cost = self.heuristic.cost(from, goal, self.least);
            if let Some(Prepared { map, landmarks, .. }) = self.prepared {
                cost = cost.max(landmarks.between(map.layout.index(from), map.layout.index(goal)));
            }
            nearest = nearest.min(cost);
        }
        nearest
    }

    /// From a wall too, of which the landmarks know nothing.
    #[inline]
    pub(crate) fn cost_from_anywhere(&self, from: Pos) -> u64 {
        if self.prepared.is_some_and(|prepared| !prepared.is_open(from)) { 0 } else { self.cost(from) }
    }
}
