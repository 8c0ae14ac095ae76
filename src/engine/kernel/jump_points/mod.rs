//! Routes on even ground by jump point search (Harabor and Grastien).
//!
//! Of all the equally cheap orders of the same moves, it follows only the one that takes its diagonals first.
//! Such a way turns otherwise only at the end of a wall, at a *jump point*, and A* runs on those alone. A *ray*
//! steps diagonally, scans straight ahead both ways from each of its cells, and opens only what the scans
//! find. With four-way moves the vertical step plays the diagonal's part.
//!
//! Invariants: a node lies some steps of a ray, and then one straight jump, from its parent. The estimate is
//! consistent, so a closed node is final. Pausing a ray or a jump at a node of its own loses nothing.

mod scan;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;

use self::scan::{Surroundings, scan};
use super::Outcome;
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
            _ => return None,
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

/// The cells of a cheapest route. `bound` is a consistent estimate in true costs, if there is a good one.
pub(in crate::engine) fn route(
    memory: &mut JumpMemory,
    tiles: impl TileSource,
    rule: JumpRule,
    trip: Trip<'_>,
    bound: impl Fn(Pos) -> u64,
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
        reach: gap + 16,
        patience: (gap / 4).clamp(4, 32),
        parent: 0,
        allowance,
        refused: None,
    };
    search.run()
}

struct JumpSearch<'a, S, B> {
    memory: &'a mut JumpMemory,
    tiles: S,
    rule: JumpRule,
    corners: Corners,
    trip: Trip<'a>,
    bound: B,
    /// How far a jump goes, and a ray that leads away from the goal, before it pauses. Without these a short
    /// trip on open ground would scan the whole grid.
    reach: usize,
    patience: usize,
    /// The node that is being expanded.
    parent: u32,
    allowance: Allowance,
    refused: Option<Refused>,
}

impl<S: TileSource, B: Fn(Pos) -> u64> JumpSearch<'_, S, B> {
    fn run(&mut self) -> Result<Outcome, Refused> {
        for &(start, paid) in self.trip.starts {
            self.open(start, paid * self.rule.scale, ANY_HEADING);
        }
        while let Some(number) = self.memory.open.pop() {
            let node = self.memory.nodes[number as usize];
            if node.is_closed {
                continue;
            }
            if self
                .trip
                .limit
                .is_some_and(|limit| (node.cost + self.estimate(node.pos)) / self.rule.scale > limit)
            {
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
        let octile = self.trip.goals.iter().map(|&goal| self.rule.between(pos, goal)).min();
        octile.unwrap_or(0).max((self.bound)(pos) * self.rule.scale)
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

    fn expand(&mut self, node: JumpNode) {
        let JumpNode { pos, cost, .. } = node;
        let heading @ (down, right) = (isize::from(node.heading.0), isize::from(node.heading.1));
        let around = Surroundings::of(&mut self.tiles, pos);
        let is_four_way = self.rule.connectivity == Connectivity::Four;
        let cuts_corners = self.corners.allows(true, false);
        if heading == ANY_HEADING {
            for side in [-1, 1] {
                self.jump(pos, cost, (0, side));
                if is_four_way {
                    self.ray(pos, cost, (side, 0));
                } else {
                    self.jump(pos, cost, (side, 0));
                    self.ray(pos, cost, (side, -1));
                    self.ray(pos, cost, (side, 1));
                }
            }
        } else if down != 0 && (right != 0 || is_four_way) {
            for scan in self.scans_of(heading) {
                self.jump(pos, cost, scan);
            }
            self.ray(pos, cost, heading);
            if cuts_corners && !around.is_open((-down, 0)) {
                self.ray(pos, cost, (-down, right));
            }
            if cuts_corners && !around.is_open((0, -right)) {
                self.ray(pos, cost, (down, -right));
            }
        } else {
            self.jump(pos, cost, heading);
            for side in [(right, down), (-right, -down)] {
                let onward = (side.0 + down, side.1 + right);
                if cuts_corners {
                    if !around.is_open(side) {
                        self.ray(pos, cost, onward);
                    }
                } else if around.is_open(side) && !around.is_open((side.0 - down, side.1 - right)) {
                    if is_four_way {
                        self.ray(pos, cost, side);
                    } else {
                        self.jump(pos, cost, side);
                        self.ray(pos, cost, onward);
                    }
                }
            }
        }
    }

    /// The two ways in which a ray scans.
    #[inline]
    fn scans_of(&self, (down, right): Heading) -> [Heading; 2] {
        debug_assert_eq!(right == 0, self.rule.connectivity == Connectivity::Four);
        if right == 0 { [(0, -1), (0, 1)] } else { [(down, 0), (0, right)] }
    }

    #[inline(never)]
    fn jump(&mut self, from: Pos, cost: u64, heading: Heading) {
        match heading {
            (-1, _) => self.jump_inline(from, cost, (-1, 0)),
            (1, _) => self.jump_inline(from, cost, (1, 0)),
            (_, -1) => self.jump_inline(from, cost, (0, -1)),
            _ => self.jump_inline(from, cost, (0, 1)),
        }
    }

    /// Opens the first jump point or goal straight ahead.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the heading is then a constant")]
    fn jump_inline(&mut self, from: Pos, cost: u64, heading @ (down, right): Heading) {
        let mut jump = scan(&mut self.tiles, from, heading, self.corners.allows(true, false), self.reach);
        for goal in self.trip.goals {
            let is_in_line = if down == 0 { goal.row == from.row } else { goal.col == from.col };
            if is_in_line {
                let rows = goal.row.cast_signed() - from.row.cast_signed();
                let cols = goal.col.cast_signed() - from.col.cast_signed();
                let steps = (rows * down + cols * right).cast_unsigned();
                if (1..=jump.steps).contains(&steps) {
                    jump.steps = steps;
                    jump.is_blocked = false;
                }
            }
        }
        if !jump.is_blocked {
            let steps = jump.steps.cast_signed();
            let cost = cost + jump.steps as u64 * self.rule.straight;
            self.open(from.shifted((down * steps, right * steps)), cost, heading);
        }
    }

    #[inline(never)]
    fn ray(&mut self, from: Pos, cost: u64, heading: Heading) {
        match heading {
            (-1, -1) => self.ray_inline(from, cost, (-1, -1)),
            (-1, 0) => self.ray_inline(from, cost, (-1, 0)),
            (-1, _) => self.ray_inline(from, cost, (-1, 1)),
            (_, -1) => self.ray_inline(from, cost, (1, -1)),
            (_, 0) => self.ray_inline(from, cost, (1, 0)),
            _ => self.ray_inline(from, cost, (1, 1)),
        }
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the heading is then a constant")]
    fn ray_inline(&mut self, mut at: Pos, mut cost: u64, heading @ (down, right): Heading) {
        let price = if right == 0 { self.rule.straight } else { self.rule.diagonal };
        let mut patience = self.patience;
        let mut around = Surroundings::of(&mut self.tiles, at);
        while around.is_open(heading)
            && (right == 0 || self.corners.allows(around.is_open((down, 0)), around.is_open((0, right))))
        {
            at = at.shifted(heading);
            cost += price;
            around = Surroundings::of(&mut self.tiles, at);
            let is_forced = self.corners.allows(true, false)
                && (!around.is_open((-down, 0)) && around.is_open((-down, right))
                    || !around.is_open((0, -right)) && around.is_open((down, -right)));
            let mut is_goal = false;
            let mut nears_a_goal = false;
            for goal in self.trip.goals {
                is_goal |= *goal == at;
                nears_a_goal |= (goal.row.cast_signed() - at.row.cast_signed()) * down >= 0
                    && (goal.col.cast_signed() - at.col.cast_signed()) * right >= 0;
            }
            patience -= usize::from(!nears_a_goal);
            if is_goal || is_forced || patience == 0 {
                return self.open(at, cost, heading);
            }
            let [one, other] = self.scans_of(heading);
            self.jump_inline(at, cost, one);
            self.jump_inline(at, cost, other);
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
                let down = to.row.cmp(&at.row) as isize;
                let right = if is_four_way && down != 0 { 0 } else { to.col.cmp(&at.col) as isize };
                at = at.shifted((down, right));
            }
            end = first;
        }
        cells
    }
}
