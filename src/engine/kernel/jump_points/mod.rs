//! Routes on even ground by jump point search (Harabor and Grastien).
//!
//! Of all the equally cheap orders of the same moves, it follows only the one that takes its diagonals first.
//! Such a way turns otherwise only at the end of a wall, at a *jump point*, and A* runs on those alone. A *ray*
//! steps diagonally, scans straight ahead both ways from each of its cells, and opens only what the scans
//! find. With four-way moves the vertical step plays the diagonal's part.
//!
//! Invariants: a node lies some steps of a ray, and then one straight jump, from its parent. The estimate is
//! consistent, so a closed node is final. Pausing a ray or a jump at a node of its own loses nothing.

mod expand;
mod rule;
mod scan;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;

pub(in crate::engine) use self::rule::JumpRule;
use super::Outcome;
use super::trip::Trip;
use crate::allowance::{Allowance, Refused};
use crate::bitmap::tiles::TileSource;
use crate::collections::radix_heap::RadixHeap;
use crate::grid::{Connectivity, Corners, Pos, narrow};

type Heading = (isize, isize);

/// The heading of a start, from which every way is followed.
const ANY_HEADING: Heading = (0, 0);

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

/// The cells of a cheapest route. The goals are open; a start may be a wall.
///
/// `bound` is a consistent estimate in true costs, if there is a good one.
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

/// One step nearer, diagonally where that gains on both axes.
#[inline]
fn toward(from: Pos, to: Pos) -> Pos {
    from.shifted((to.row.cmp(&from.row) as isize, to.col.cmp(&from.col) as isize))
}
