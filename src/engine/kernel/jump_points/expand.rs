//! The successors of a node: which jumps and rays leave it, and where they end.
#![expect(clippy::inline_always, reason = "a heading is then a constant")]

use super::scan::{Jump, Surroundings, scan};
use super::{Heading, JumpNode, JumpSearch};
use crate::bitmap::tiles::TileSource;
use crate::grid::{Connectivity, Pos};

impl<S: TileSource> JumpSearch<'_, S> {
    #[inline]
    pub(super) fn expand(&mut self, JumpNode { pos, cost, heading, .. }: JumpNode) {
        let around = &Surroundings::of(&mut self.tiles, pos);
        let is_four_way = self.rule.connectivity == Connectivity::Four;
        match heading {
            (0, -1) => self.expand_straight(pos, cost, around, (0, -1)),
            (0, 1) => self.expand_straight(pos, cost, around, (0, 1)),
            (-1, 0) if !is_four_way => self.expand_straight(pos, cost, around, (-1, 0)),
            (1, 0) if !is_four_way => self.expand_straight(pos, cost, around, (1, 0)),
            (0, _) => self.expand_start(pos, cost),
            (down, right) => self.expand_ray(pos, cost, around, (down.into(), right.into())),
        }
    }

    fn expand_start(&mut self, pos: Pos, cost: u64) {
        for side in [-1, 1] {
            self.jump_far(pos, cost, (0, side));
            if self.rule.connectivity == Connectivity::Four {
                self.ray(pos, cost, (side, 0));
            } else {
                self.jump_far(pos, cost, (side, 0));
                self.ray(pos, cost, (side, -1));
                self.ray(pos, cost, (side, 1));
            }
        }
    }

    /// Takes up a ray where it paused, and turns where it has just cut a corner.
    fn expand_ray(&mut self, pos: Pos, cost: u64, around: &Surroundings, heading @ (down, right): Heading) {
        for scan in scans_of(heading) {
            self.jump_far(pos, cost, scan);
        }
        self.ray(pos, cost, heading);
        if self.cuts_corners && !around.is_open((-down, 0)) {
            self.ray(pos, cost, (-down, right));
        }
        if self.cuts_corners && !around.is_open((0, -right)) {
            self.ray(pos, cost, (down, -right));
        }
    }

    /// Goes on ahead, and turns toward each forced neighbour.
    #[inline(always)]
    fn expand_straight(
        &mut self,
        pos: Pos,
        cost: u64,
        around: &Surroundings,
        heading @ (down, right): Heading,
    ) {
        self.jump(pos, cost, around, heading);
        self.turn(pos, cost, around, heading, (right, down));
        self.turn(pos, cost, around, heading, (-right, -down));
    }

    #[inline(always)]
    fn turn(&mut self, pos: Pos, cost: u64, around: &Surroundings, heading: Heading, side: Heading) {
        let onward = (side.0 + heading.0, side.1 + heading.1);
        if self.cuts_corners {
            if !around.is_open(side) && around.is_open(onward) {
                self.ray(pos, cost, onward);
            }
        } else if around.is_open(side) && !around.is_open((side.0 - heading.0, side.1 - heading.1)) {
            if self.rule.connectivity == Connectivity::Four {
                return self.ray(pos, cost, side);
            }
            self.jump(pos, cost, around, side);
            if around.is_open(onward) && around.is_open(heading) {
                self.ray(pos, cost, onward);
            }
        }
    }

    /// Opens the first jump point or goal straight ahead.
    #[inline(always)]
    fn jump(&mut self, from: Pos, cost: u64, around: &Surroundings, heading: Heading) {
        let lines = if heading.0 == 0 {
            self.goal_rows >> (from.row % 64)
        } else {
            self.goal_cols >> (from.col % 64)
        };
        match around.scan(heading, self.cuts_corners).filter(|_| lines & 1 == 0) {
            Some(jump) => self.land(from, cost, heading, jump),
            None => self.jump_far(from, cost, heading),
        }
    }

    /// A jump that may leave its tile, or pass a goal.
    #[inline(never)]
    fn jump_far(&mut self, from: Pos, cost: u64, heading @ (down, right): Heading) {
        let Self { tiles, cuts_corners, reach, .. } = self;
        let mut jump = match heading {
            (-1, _) => scan(tiles, from, (-1, 0), *cuts_corners, *reach),
            (1, _) => scan(tiles, from, (1, 0), *cuts_corners, *reach),
            (_, -1) => scan(tiles, from, (0, -1), *cuts_corners, *reach),
            _ => scan(tiles, from, (0, 1), *cuts_corners, *reach),
        };
        for goal in self.trip.goals {
            if if down == 0 { goal.row == from.row } else { goal.col == from.col } {
                let rows = goal.row.cast_signed() - from.row.cast_signed();
                let cols = goal.col.cast_signed() - from.col.cast_signed();
                let steps = (rows * down + cols * right).cast_unsigned();
                if (1..=jump.steps).contains(&steps) {
                    jump = Jump { steps, is_blocked: false };
                }
            }
        }
        self.land(from, cost, heading, jump);
    }

    #[inline(always)]
    fn land(&mut self, from: Pos, cost: u64, heading @ (down, right): Heading, jump: Jump) {
        if !jump.is_blocked {
            let steps = jump.steps.cast_signed();
            let cost = cost + jump.steps as u64 * self.rule.straight;
            self.open(from.shifted((down * steps, right * steps)), cost, heading);
        }
    }

    #[inline(always)]
    fn ray(&mut self, from: Pos, cost: u64, heading: Heading) {
        match heading {
            (-1, -1) => self.cast::<-1, -1>(from, cost),
            (-1, 0) => self.cast::<-1, 0>(from, cost),
            (-1, _) => self.cast::<-1, 1>(from, cost),
            (_, -1) => self.cast::<1, -1>(from, cost),
            (_, 0) => self.cast::<1, 0>(from, cost),
            _ => self.cast::<1, 1>(from, cost),
        }
    }

    /// Follows a ray until it is blocked, or must pause.
    #[inline(never)]
    fn cast<const DOWN: isize, const RIGHT: isize>(&mut self, mut at: Pos, mut cost: u64) {
        let heading = (DOWN, RIGHT);
        let price = if RIGHT == 0 { self.rule.straight } else { self.rule.diagonal };
        // It pauses when it has gone some way past the goals, and on a goal.
        let mut approach = 0;
        let mut to_goal = usize::MAX;
        for goal in self.trip.goals {
            let rows = (goal.row.cast_signed() - at.row.cast_signed()) * DOWN;
            let cols = goal.col.cast_signed() - at.col.cast_signed();
            approach = approach.max(if RIGHT == 0 { rows } else { rows.min(cols * RIGHT) });
            if rows > 0 && cols == rows * RIGHT {
                to_goal = to_goal.min(rows.cast_unsigned());
            }
        }
        let mut left = to_goal.min(approach.cast_unsigned() + self.patience);
        let mut around = Surroundings::of(&mut self.tiles, at);
        while around.is_open(heading)
            && (RIGHT == 0 || self.corners.allows(around.is_open((DOWN, 0)), around.is_open((0, RIGHT))))
        {
            at = at.shifted(heading);
            cost += price;
            left -= 1;
            around = Surroundings::of(&mut self.tiles, at);
            let is_forced = self.cuts_corners
                && (!around.is_open((-DOWN, 0)) && around.is_open((-DOWN, RIGHT))
                    || !around.is_open((0, -RIGHT)) && around.is_open((DOWN, -RIGHT)));
            if is_forced || left == 0 {
                return self.open(at, cost, heading);
            }
            let [one, other] = scans_of(heading);
            self.jump(at, cost, &around, one);
            self.jump(at, cost, &around, other);
        }
    }
}

/// The two ways in which a ray scans.
#[inline(always)]
fn scans_of((down, right): Heading) -> [Heading; 2] {
    if right == 0 { [(0, -1), (0, 1)] } else { [(down, 0), (0, right)] }
}
