//! The successors of a node: which jumps and rays leave it, and where they end.
#![expect(clippy::inline_always, reason = "a heading is then a constant")]

use super::scan::{Ahead, Jump, Surroundings};
use super::{ANY_HEADING, Heading, JumpNode, JumpRule, JumpSearch, UnevenGround};

use crate::budget::WORK_PER_NODE;
use crate::engine::ground::Weights;
use crate::grid::{Connectivity, Corners, Neighbourhood, Pos};

impl<const CUTS_CORNERS: bool> JumpSearch<'_, CUTS_CORNERS> {
    /// A start may be a wall, which has no cost of its own to jump at. So it counts as a stop.
    #[inline(never)]
    pub(super) fn expand_among(&mut self, uneven: UnevenGround<'_>, node: JumpNode) {
        match (uneven.cost)(node.pos()) {
            Some(own) if !uneven.stops.contains(node.pos()) => {
                self.rule = self.rule.at(uneven.expander.weights.times(own));
                self.expand(node);
            }
            own => self.expand_stop(uneven, node, own),
        }
    }

    /// Takes each link, and each step but those that the cell before could have made for less.
    fn expand_stop(
        &mut self,
        UnevenGround { expander, cost, .. }: UnevenGround<'_>,
        node: JumpNode,
        own: Option<u64>,
    ) {
        let pos = node.pos();
        self.memory.nodes[self.parent as usize].is_stop = true;
        for exit in expander.links.exits(pos).iter().filter(|exit| own.and(cost(exit.to)).is_some()) {
            let paid = node.cost.saturating_add(self.rule.scaled(exit.cost, false));
            self.open(exit.to, paid.min(JumpRule::MOST + 1), ANY_HEADING);
        }
        let Weights { straight, diagonal } = expander.weights;
        let around = Surroundings::of(&mut self.tiles, pos);
        let is_eight_way = self.rule.connectivity != Connectivity::Four;
        let heading @ (down, right): Heading = (node.heading.0.into(), node.heading.1.into());
        // What the step to here cost, if there was one and it was not free.
        let entered = own.filter(|&own| own > 0 && heading != ANY_HEADING);
        for &offset in
            if is_eight_way { Neighbourhood::EIGHT.offsets() } else { Neighbourhood::FOUR.offsets() }
        {
            let is_diagonal = offset.0 != 0 && offset.1 != 0;
            let bypass = [(down + offset.0).abs(), (right + offset.1).abs()];
            if !around.is_open(offset)
                || is_diagonal
                    && !self.corners.allows(around.is_open((offset.0, 0)), around.is_open((0, offset.1)))
                || entered.is_some() && bypass[0] + bypass[1] <= 1
            {
                continue;
            }
            let next = pos.shifted(offset);
            let Some(cost) = cost(next) else { continue };
            if bypass == [1, 1]
                && is_eight_way
                && entered.is_some_and(|own| diagonal * cost < straight * (own + cost))
                && self.corners.allows(true, around.is_open((offset.0 - down, offset.1 - right)))
            {
                continue;
            }
            let price = self.rule.scaled(cost * if is_diagonal { diagonal } else { straight }, is_diagonal);
            self.open(next, node.cost + price, offset);
        }
    }

    #[inline(never)]
    pub(super) fn expand(&mut self, node @ JumpNode { cost, heading, .. }: JumpNode) {
        let pos = node.pos();
        let around = &Surroundings::of(&mut self.tiles, pos);
        let is_four_way = self.rule.connectivity == Connectivity::Four;
        match heading {
            (0, -1) => self.expand_straight(pos, cost, around, (0, -1)),
            (0, 1) => self.expand_straight(pos, cost, around, (0, 1)),
            (-1, 0) if !is_four_way => self.expand_straight(pos, cost, around, (-1, 0)),
            (1, 0) if !is_four_way => self.expand_straight(pos, cost, around, (1, 0)),
            (0, _) => self.expand_start(pos, cost, around),
            (down, right) => self.expand_ray(pos, cost, around, (down.into(), right.into())),
        }
    }

    fn expand_start(&mut self, pos: Pos, cost: u64, around: &Surroundings) {
        for side in [-1, 1] {
            self.jump_any_way(pos, cost, around, (0, side));
            if self.rule.connectivity == Connectivity::Four {
                self.ray(pos, cost, (side, 0));
            } else {
                self.jump_any_way(pos, cost, around, (side, 0));
                self.ray(pos, cost, (side, -1));
                self.ray(pos, cost, (side, 1));
            }
        }
    }

    /// Takes up a ray where it paused, and turns where it has just cut a corner.
    fn expand_ray(&mut self, pos: Pos, cost: u64, around: &Surroundings, heading @ (down, right): Heading) {
        for scan in scans_of(heading) {
            self.jump_any_way(pos, cost, around, scan);
        }
        self.ray(pos, cost, heading);
        if CUTS_CORNERS && !around.is_open((-down, 0)) {
            self.ray(pos, cost, (-down, right));
        }
        if CUTS_CORNERS && !around.is_open((0, -right)) {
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
        if CUTS_CORNERS {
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

    /// `jump`, where the heading is no constant.
    #[inline(never)]
    fn jump_any_way(&mut self, from: Pos, cost: u64, around: &Surroundings, heading: Heading) {
        self.jump(from, cost, around, heading);
    }

    /// Opens the first jump point, goal or stop straight ahead. Most jumps plainly end at a wall.
    #[inline(always)]
    fn jump(&mut self, from: Pos, cost: u64, around: &Surroundings, heading @ (down, right): Heading) {
        let ahead = around.ahead(heading, CUTS_CORNERS);
        if !ahead.is_blocked(down + right > 0) || self.is_watched(from, heading) {
            match heading {
                (-1, _) => self.land::<-1, 0>(from, cost, ahead),
                (1, _) => self.land::<1, 0>(from, cost, ahead),
                (_, -1) => self.land::<0, -1>(from, cost, ahead),
                _ => self.land::<0, 1>(from, cost, ahead),
            }
        }
    }

    /// Whether the line of a jump may have a goal or a stop.
    #[inline(always)]
    fn is_watched(&self, from: Pos, (down, _): Heading) -> bool {
        let lines = if down == 0 {
            self.watched_rows >> (from.row % 64)
        } else {
            self.watched_cols >> (from.col % 64)
        };
        lines & 1 == 1
    }

    #[inline(never)]
    fn land<const DOWN: isize, const RIGHT: isize>(&mut self, from: Pos, cost: u64, mut ahead: Ahead) {
        let heading = (DOWN, RIGHT);
        let is_forward = DOWN + RIGHT > 0;
        let passed = ahead.follow(&mut self.tiles, from, heading, CUTS_CORNERS, self.reach);
        self.work += passed / 32;
        let is_watched = self.is_watched(from, heading);
        if !is_watched && ahead.is_blocked(is_forward) {
            return;
        }
        let mut jump = ahead.jump(passed, is_forward);
        if is_watched {
            jump = end_early(self.trip.goals, self.uneven.as_ref(), from, heading, jump);
        }
        if !jump.is_blocked {
            let steps = jump.steps.cast_signed();
            let cost = cost + jump.steps as u64 * self.rule.straight;
            self.open(from.shifted((DOWN * steps, RIGHT * steps)), cost, heading);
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
        let corners = if CUTS_CORNERS { self.corners } else { Corners::BothSidesFree };
        while around.is_open(heading)
            & (RIGHT == 0 || corners.allows(around.is_open((DOWN, 0)), around.is_open((0, RIGHT))))
        {
            at = at.shifted(heading);
            cost += price;
            left -= 1;
            self.work += WORK_PER_NODE;
            around = around.shifted(&mut self.tiles, heading, at);
            let is_forced = CUTS_CORNERS
                && (!around.is_open((-DOWN, 0)) && around.is_open((-DOWN, RIGHT))
                    || !around.is_open((0, -RIGHT)) && around.is_open((DOWN, -RIGHT)));
            if is_forced || left == 0 || self.uneven.as_ref().is_some_and(|it| it.stops.contains(at)) {
                return self.open(at, cost, heading);
            }
            let [one, other] = scans_of(heading);
            self.jump(at, cost, &around, one);
            self.jump(at, cost, &around, other);
        }
    }
}

/// The jump, cut short at the first goal or stop that it passes.
#[inline(never)]
fn end_early(
    goals: &[Pos],
    uneven: Option<&UnevenGround<'_>>,
    from: Pos,
    heading @ (down, right): Heading,
    mut jump: Jump,
) -> Jump {
    for goal in goals {
        let rows = goal.row.cast_signed() - from.row.cast_signed();
        let cols = goal.col.cast_signed() - from.col.cast_signed();
        let steps = rows * down + cols * right;
        if (rows, cols) == (steps * down, steps * right) && (1..=jump.steps).contains(&steps.cast_unsigned())
        {
            jump = Jump { steps: steps.cast_unsigned(), is_blocked: false };
        }
    }
    let stop = uneven.and_then(|uneven| uneven.stops.first_along(from, heading, jump.steps));
    stop.map_or(jump, |steps| Jump { steps, is_blocked: false })
}

/// The two ways in which a ray scans.
#[inline(always)]
fn scans_of((down, right): Heading) -> [Heading; 2] {
    if right == 0 { [(0, -1), (0, 1)] } else { [(down, 0), (0, right)] }
}
