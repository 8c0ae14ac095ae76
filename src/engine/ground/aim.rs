//! The estimate for terrain: the straight line, the landmarks, and what links can save.
//!
//! A link that costs less than the straight line between its ends is a *shortcut*. A way either takes none, and
//! costs at least the straight line, or goes to the *gate* of one and on from there.

use alloc::vec::Vec;

use super::expander::Expander;
use super::heuristic::Heuristic;
use super::links::{Exit, Links};
use super::prepared::{Landmarks, Prepared};
use super::terrain::Terrain;
use super::trip::Trip;
use crate::bitmap::padded::PaddedLayout;
use crate::bitmap::passability::Passability;
use crate::engine::tuning::links::{MOST_GATES, MOST_WEIGHED};
use crate::grid::{Floors, Pos, Pos3};

/// A consistent estimate of the cost to the nearest goal, for every kernel that searches terrain.
pub(crate) struct Aim<'a> {
    heuristic: Heuristic,
    goals: &'a [Pos],
    /// The goal, if there is one, in a volume, and the straight line to it is the whole estimate.
    lone_goal: Option<Pos3>,
    least: u64,
    /// If its landmarks lead to a goal.
    prepared: Option<&'a Prepared>,
    gates: Vec<Gate>,
    /// Where there are too many gates to list: the least that any way by one costs.
    cap: u64,
}

struct Gate {
    pos: Pos,
    exit: Exit,
    /// The estimate for a way that begins with this link.
    onward: u64,
}

impl<'a> Aim<'a> {
    /// No move that matters has a cost below `least`.
    pub(crate) fn new(terrain: Terrain<'a>, trip: Trip<'a>, least: u64) -> Self {
        let has_a_way =
            |prepared: &Prepared| trip.goals.iter().any(|&goal| prepared.labels.may_lead(trip.starts, goal));
        let prepared =
            terrain.prepared.filter(|prepared| prepared.landmarks.count > 0 && has_a_way(prepared));
        let mut aim = Self { least, prepared, ..Self::of_steps(terrain.expander, trip.goals) };
        match terrain.expander.links.len() {
            0 => {}
            // Landmarks allow for links by themselves.
            count if count > MOST_WEIGHED && aim.has_landmarks() => aim.cap = 0,
            _ => aim.allow_for(&terrain.expander.links),
        }
        aim.lone_goal.take_if(|_| prepared.is_some() || !terrain.expander.links.is_empty());
        aim
    }

    /// Where there are no links, and every cell costs 1.
    #[inline]
    pub(crate) fn of_steps(expander: &Expander<'_>, goals: &'a [Pos]) -> Self {
        let floors = expander.moves.floors().filter(|_| expander.is_solid() && goals.len() == 1);
        let lone_goal = floors.map(|floors| floors.unstack(goals[0]));
        Self {
            heuristic: expander.heuristic,
            goals,
            lone_goal,
            least: 1,
            prepared: None,
            gates: Vec::new(),
            cap: u64::MAX,
        }
    }

    fn allow_for(&mut self, links: &Links) {
        let climbs = links.iter().filter_map(|(from, exit)| {
            exit.cost
                .checked_sub(self.straight(from, exit.to))?
                .checked_div(self.heuristic.floors_apart(from, exit.to))
        });
        self.heuristic.per_floor = climbs.min().unwrap_or(0);
        let mut cap = u64::MAX;
        for (pos, exit) in links.iter() {
            if exit.cost < self.straight(pos, exit.to) {
                let onward =
                    self.goals.iter().map(|&goal| self.straight(exit.to, goal)).fold(u64::MAX, u64::min);
                let onward = onward.saturating_add(exit.cost);
                cap = cap.min(onward);
                self.gates.extend((self.gates.len() <= MOST_GATES).then_some(Gate { pos, exit, onward }));
            }
        }
        if self.gates.len() > MOST_GATES {
            self.gates.clear();
            self.cap = cap;
        }
        // Bellman and Ford's algorithm, for the ways that take several shortcuts.
        let mut has_changed = true;
        while core::mem::take(&mut has_changed) {
            for number in 0..self.gates.len() {
                let Gate { exit, onward, .. } = self.gates[number];
                self.gates[number].onward = self.by_shortcut(exit.to).saturating_add(exit.cost).min(onward);
                has_changed |= self.gates[number].onward < onward;
            }
        }
    }

    /// All that it adds to the straight line, if that is the landmarks of a lone goal.
    pub(crate) fn by_landmarks(&self) -> Option<LandmarkAim<'a>> {
        let Prepared { map, landmarks, expander, .. } = self.prepared?;
        let &[goal] = self.goals else { return None };
        expander.links.is_empty().then(|| LandmarkAim {
            landmarks,
            layout: map.layout,
            goal: map.layout.index(goal),
        })
    }

    pub(crate) fn has_landmarks(&self) -> bool {
        self.prepared.is_some()
    }

    #[inline]
    fn straight(&self, from: Pos, to: Pos) -> u64 {
        self.heuristic.cost(from, to, self.least)
    }

    #[inline(never)]
    fn by_shortcut(&self, from: Pos) -> u64 {
        let ways = self.gates.iter().map(|gate| self.straight(from, gate.pos).saturating_add(gate.onward));
        ways.fold(u64::MAX, u64::min)
    }

    /// From an open cell.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it runs for every node")]
    pub(crate) fn cost(&self, from: Pos) -> u64 {
        let by_shortcut = if self.gates.is_empty() { self.cap } else { self.by_shortcut(from) };
        let mut nearest = u64::MAX;
        for &goal in self.goals {
            let mut cost = self.straight(from, goal).min(by_shortcut);
            if let Some(Prepared { map, landmarks, .. }) = self.prepared {
                cost = cost.max(landmarks.between(map.layout.index(from), map.layout.index(goal)));
            }
            nearest = nearest.min(cost);
        }
        nearest
    }

    /// The same, where moves go between floors. With a lone goal and only straight lines, it need not divide.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it runs for every node")]
    pub(crate) fn cost_in_volume(&self, from: Pos3, floors: Floors) -> u64 {
        match self.lone_goal {
            Some(goal) => self.heuristic.through_volume(from.gaps(goal)).saturating_mul(self.least),
            None => self.cost_from_anywhere(floors.stack(from)),
        }
    }

    /// From a wall too, of which the landmarks know nothing.
    #[inline]
    pub(crate) fn cost_from_anywhere(&self, from: Pos) -> u64 {
        if self.prepared.is_some_and(|prepared| !prepared.is_open(from)) { 0 } else { self.cost(from) }
    }
}

/// The landmarks' estimate to one goal, with all that it needs at hand.
pub(crate) struct LandmarkAim<'a> {
    landmarks: &'a Landmarks,
    layout: PaddedLayout,
    goal: usize,
}

impl LandmarkAim<'_> {
    /// From an open cell.
    #[inline]
    pub(crate) fn cost(&self, from: Pos) -> u64 {
        self.landmarks.between(self.layout.index(from), self.goal)
    }
}
