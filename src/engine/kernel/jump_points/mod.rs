//! Routes on even ground by jump point search (Harabor and Grastien).
//!
//! Of all the equally cheap orders of the same moves, it follows only the one that takes its diagonals first.
//! Such a way turns otherwise only at the end of a wall, at a *jump point*, and A* runs on those alone. A *ray*
//! steps diagonally, scans straight ahead both ways from each of its cells, and opens only what the scans
//! find. With four-way moves the vertical step plays the diagonal's part.
//!
//! Invariants: a node lies some steps of a ray, and then one straight jump, from its parent. The estimate is
//! consistent, so a closed node is final. Pausing a ray or a jump at a node of its own loses nothing.
#![expect(clippy::inline_always, reason = "a heading is then a constant")]

mod scan;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;

use self::scan::{Jump, Surroundings, scan};
use super::Outcome;
use crate::bitmap::passability::Passability;
use crate::bitmap::tiles::TileSource;
use crate::collections::allowance::{Allowance, Refused};
use crate::collections::radix_heap::RadixHeap;
use crate::grid::{Connectivity, Corners, Pos, Shape, narrow};

type Heading = (isize, isize);

/// The heading of a start, from which every way is followed.
const ANY_HEADING: Heading = (0, 0);

/// The prices of the steps in a form that jumping allows: a diagonal is dearer than one straight step, and
/// cheaper than two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine) struct JumpRule {
    connectivity: Connectivity,
    straight: u64,
    diagonal: u64,
    /// What true costs are multiplied by. It is above 1 where the prices have a tie to break.
    scale: u64,
}

impl JumpRule {
    /// `None` if these prices allow no jumps, or a route from a start that has `paid` could overflow.
    pub(in crate::engine) fn new(
        connectivity: Connectivity,
        [straight, diagonal]: [u64; 2],
        shape: Shape,
        paid: u64,
    ) -> Option<Self> {
        let double = straight.checked_mul(2).filter(|&double| double > 0)?;
        // More than any route has steps, so a tie is broken for the straighter and nothing else changes.
        let many = (shape.len() as u64 + 1).next_power_of_two();
        let scaled = |price: u64, extra: u64| price.checked_mul(many)?.checked_add(extra);
        let (straight, diagonal, scale) = match connectivity {
            Connectivity::Four => (straight, double, 1),
            _ if diagonal == straight => (scaled(straight, 0)?, scaled(diagonal, 1)?, many),
            _ if diagonal == double => (scaled(straight, 1)?, scaled(diagonal, 1)?, many),
            _ if straight < diagonal && diagonal < double => (straight, diagonal, 1),
            Connectivity::Eight(_) => return None,
        };
        diagonal.checked_mul(many)?.checked_add(paid.checked_mul(scale)?)?.checked_mul(4)?;
        Some(Self { connectivity, straight, diagonal, scale })
    }

    /// The octile distance.
    #[inline]
    fn between(self, one: Pos, other: Pos) -> u64 {
        let rows = one.row.abs_diff(other.row) as u64;
        let cols = one.col.abs_diff(other.col) as u64;
        rows.max(cols) * self.straight + rows.min(cols) * (self.diagonal - self.straight)
    }
}

/// What is asked. The goals are open cells; a start may be a wall.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Trip<'a> {
    pub(in crate::engine) shape: Shape,
    /// Each with what it has paid.
    pub(in crate::engine) starts: &'a [(Pos, u64)],
    pub(in crate::engine) goals: &'a [Pos],
    pub(in crate::engine) limit: Option<u64>,
}

#[derive(Clone, Copy)]
struct JumpNode {
    pos: Pos,
    cost: u64,
    /// A start is its own.
    parent: u32,
    heading: (i8, i8),
    is_closed: bool,
}

#[derive(Default)]
pub(in crate::engine) struct JumpMemory {
    nodes: Vec<JumpNode>,
    /// For each cell, the number of its node. It is never cleared: a number counts only if that node agrees.
    node_at: Vec<u32>,
    open: RadixHeap<u32>,
}

/// The cells of an eight-way route that turns at most once, if nothing is in its way.
/// It is worth trying first, since it needs no tiles.
pub(in crate::engine) fn direct_route(
    map: &dyn Passability,
    rule: JumpRule,
    trip: Trip<'_>,
) -> Option<Vec<Pos>> {
    let (&[(start, paid)], &[goal], Connectivity::Eight(corners)) =
        (trip.starts, trip.goals, rule.connectivity)
    else {
        return None;
    };
    if trip.limit.is_some_and(|limit| paid + rule.between(start, goal) / rule.scale > limit) {
        return None;
    }
    let is_clear = |from: Pos, to: Pos| {
        let mut at = from;
        while at != to {
            let next = toward(at, to);
            let is_straight = next.row == at.row || next.col == at.col;
            let is_free = |row: usize, col: usize| map.is_open(Pos { row, col });
            if !map.is_open(next)
                || !(is_straight || corners.allows(is_free(at.row, next.col), is_free(next.row, at.col)))
            {
                return false;
            }
            at = next;
        }
        true
    };
    let line = |from: Pos, to: Pos| -> Vec<Pos> {
        let mut at = from;
        let steps = from.row.abs_diff(to.row).max(from.col.abs_diff(to.col));
        (0..=steps)
            .map(|_| {
                let next = toward(at, to);
                core::mem::replace(&mut at, next)
            })
            .collect()
    };
    if is_clear(start, goal) {
        return Some(line(start, goal));
    }
    // The same way with its diagonals last.
    let mut cells = is_clear(goal, start).then(|| line(goal, start))?;
    cells.reverse();
    Some(cells)
}

/// One step nearer, diagonally where that gains on both axes.
#[inline]
fn toward(from: Pos, to: Pos) -> Pos {
    from.shifted((to.row.cmp(&from.row) as isize, to.col.cmp(&from.col) as isize))
}

/// The cells of a cheapest route. `bound` is a consistent estimate in true costs, if there is a good one.
pub(in crate::engine) fn route(
    memory: &mut JumpMemory,
    tiles: impl TileSource,
    rule: JumpRule,
    trip: Trip<'_>,
    bound: Option<&dyn Fn(Pos) -> u64>,
) -> Result<Outcome, Refused> {
    let mut allowance = Allowance::new(None);
    if memory.node_at.len() < trip.shape.len() {
        memory.node_at = Vec::new();
        memory.node_at = allowance.zeroed(trip.shape.len())?;
    }
    memory.nodes.clear();
    memory.open.begin();
    let gaps =
        trip.starts.iter().flat_map(|&(start, _)| trip.goals.iter().map(move |&goal| start.manhattan(goal)));
    let gap = gaps.min().unwrap_or(0);
    let corners = match rule.connectivity {
        Connectivity::Four => Corners::BothSidesFree,
        Connectivity::Eight(corners) => corners,
    };
    let mut search = JumpSearch {
        memory,
        tiles,
        rule,
        corners,
        trip,
        bound,
        goal_rows: trip.goals.iter().fold(0, |rows, goal| rows | 1 << (goal.row % 64)),
        goal_cols: trip.goals.iter().fold(0, |cols, goal| cols | 1 << (goal.col % 64)),
        cuts_corners: corners.allows(true, false),
        reach: gap + 16,
        patience: (gap / 4).clamp(4, 16),
        parent: 0,
        allowance,
        refused: None,
    };
    search.run()
}

struct JumpSearch<'a, S> {
    memory: &'a mut JumpMemory,
    tiles: S,
    rule: JumpRule,
    corners: Corners,
    cuts_corners: bool,
    trip: Trip<'a>,
    bound: Option<&'a dyn Fn(Pos) -> u64>,
    /// A bit for the row, and for the column, of each goal, modulo 64. Few jumps need to look for a goal.
    goal_rows: u64,
    goal_cols: u64,
    /// How far a jump goes, and a ray that leads away from the goal, before it pauses. Without these a short
    /// trip on open ground would scan the whole grid.
    reach: usize,
    patience: usize,
    /// The node that is being expanded.
    parent: u32,
    allowance: Allowance,
    refused: Option<Refused>,
}

impl<S: TileSource> JumpSearch<'_, S> {
    fn run(&mut self) -> Result<Outcome, Refused> {
        for &(start, paid) in self.trip.starts {
            self.open(start, paid * self.rule.scale, ANY_HEADING);
        }
        while let Some((total, number)) = self.memory.open.pop() {
            let node = self.memory.nodes[number as usize];
            if node.is_closed {
                continue;
            }
            if self.trip.limit.is_some_and(|limit| total / self.rule.scale > limit) {
                return Ok(Outcome::TooLong);
            }
            if self.trip.goals.contains(&node.pos) {
                return self.refused.map_or_else(|| Ok(Outcome::Found(self.trace(number))), Err);
            }
            self.memory.nodes[number as usize].is_closed = true;
            self.parent = number;
            self.expand(node);
        }
        self.refused.map_or(Ok(Outcome::NoPath), Err)
    }

    #[inline]
    fn estimate(&self, pos: Pos) -> u64 {
        let mut octile = u64::MAX;
        for &goal in self.trip.goals {
            octile = octile.min(self.rule.between(pos, goal));
        }
        octile.max(self.bound.map_or(0, |bound| bound(pos) * self.rule.scale))
    }

    #[inline(never)]
    #[expect(clippy::cast_possible_truncation, reason = "a heading is -1, 0 or 1")]
    fn open(&mut self, pos: Pos, cost: u64, heading: Heading) {
        let JumpMemory { nodes, node_at, .. } = &mut *self.memory;
        let number = &mut node_at[self.trip.shape.index(pos)];
        let mut node = JumpNode {
            pos,
            cost,
            parent: self.parent,
            heading: (heading.0 as i8, heading.1 as i8),
            is_closed: false,
        };
        let known = nodes.get(*number as usize).filter(|known| known.pos == pos);
        if known.is_some_and(|known| known.cost <= cost) {
            return;
        }
        debug_assert!(known.is_none_or(|known| !known.is_closed), "the estimate is consistent");
        if known.is_none() {
            *number = narrow(nodes.len());
            if let Err(refused) = self.allowance.push(nodes, node) {
                self.refused = Some(refused);
                return;
            }
        }
        let number = *number;
        if heading == ANY_HEADING {
            node.parent = number;
        }
        nodes[number as usize] = node;
        let key = cost + self.estimate(pos);
        if let Err(refused) = self.memory.open.push(key, number, &mut self.allowance) {
            self.refused = Some(refused);
        }
    }

    #[inline]
    fn expand(&mut self, JumpNode { pos, cost, heading, .. }: JumpNode) {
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

    /// Every cell from a start to the node.
    fn trace(&self, number: u32) -> Vec<Pos> {
        let nodes = &self.memory.nodes;
        let legs = core::iter::successors(Some(number), |&number| Some(nodes[number as usize].parent))
            .map(|number| (nodes[nodes[number as usize].parent as usize].pos, nodes[number as usize].pos))
            .take_while(|(from, to)| from != to);
        let is_four_way = self.rule.connectivity == Connectivity::Four;
        let steps_of = |(from, to): (Pos, Pos)| {
            if is_four_way {
                from.manhattan(to)
            } else {
                from.row.abs_diff(to.row).max(from.col.abs_diff(to.col))
            }
        };
        let mut end = legs.clone().map(steps_of).sum();
        let mut cells = alloc::vec![nodes[number as usize].pos; end + 1];
        for (from, to) in legs {
            let first = end - steps_of((from, to));
            let mut at = from;
            for cell in &mut cells[first..end] {
                *cell = at;
                at = toward(at, if is_four_way && at.row != to.row { Pos::new(to.row, at.col) } else { to });
            }
            end = first;
        }
        cells
    }
}

/// The two ways in which a ray scans.
#[inline(always)]
fn scans_of((down, right): Heading) -> [Heading; 2] {
    if right == 0 { [(0, -1), (0, 1)] } else { [(down, 0), (0, right)] }
}
