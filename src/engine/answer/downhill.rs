//! The moves from a cell of a field to those of lower value.

use alloc::vec::Vec;

use super::field::Field;
use crate::budget::{Budget, Refused};
use crate::collections::sort;
use crate::engine::ground::{Edges, Slope};
use crate::grid::{Pos, narrow};

/// The fields are in the order of their importance.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Descent {
    /// What the whole way costs, by this move.
    total: u64,
    is_not_next: bool,
    value: u64,
    to: Pos,
}

impl Field {
    /// By the steps of its own footing.
    #[inline]
    pub(super) fn next_steps(&self, pos: Pos) -> Vec<Pos> {
        let Some(slope) = self.on_footing() else { return Vec::new() };
        self.downhill(pos, &|pos, take| slope.edges_back(pos, take))
    }

    /// The best comes first.
    #[inline]
    fn downhill(&self, pos: Pos, edges: Edges<'_>) -> Vec<Pos> {
        let Some(own) = self.get(pos) else { return Vec::new() };
        let next = self.next_step(pos);
        let mut descents = Vec::new();
        edges(pos, &mut |edge| {
            if let Some(value) = self.get(edge.pos).filter(|&value| value < own) {
                let total = edge.price.map_or(u64::MAX, |price| price.saturating_add(value));
                descents.push(Descent { total, is_not_next: Some(edge.pos) != next, value, to: edge.pos });
            }
        });
        sort(&mut descents);
        let mut cells = Vec::with_capacity(descents.len());
        for Descent { to, .. } in descents {
            // A link, or a joined edge, may lead where another move does.
            if !cells.contains(&to) {
                cells.push(to);
            }
        }
        cells
    }
}

/// Those of every node of a tree, for a field that keeps no costs to work them out from.
#[derive(Clone)]
pub(crate) struct Downhill {
    /// Where the moves of each node begin, and where the last one's end.
    firsts: Vec<usize>,
    /// Where each move lands, by its index in the grid.
    landings: Vec<u32>,
}

impl Downhill {
    #[inline]
    pub(crate) fn of(field: &Field, edges: Edges<'_>, budget: &mut Budget) -> Result<Self, Refused> {
        let shape = field.shape();
        let tree = field.tree.as_deref().unwrap_or_default();
        let mut firsts = budget.with_capacity(tree.len() + 1)?;
        let mut landings = Vec::new();
        for node in tree {
            firsts.push(landings.len());
            for to in field.downhill(shape.pos(node.cell as usize), edges) {
                budget.push(&mut landings, narrow(shape.index(to)))?;
            }
        }
        firsts.push(landings.len());
        Ok(Self { firsts, landings })
    }

    #[inline]
    pub(super) fn from(&self, field: &Field, pos: Pos) -> Vec<Pos> {
        let Some(node) = field.cells.get(pos) else { return Vec::new() };
        let landings = &self.landings[self.firsts[node as usize]..self.firsts[node as usize + 1]];
        landings.iter().map(|&cell| field.shape().pos(cell as usize)).collect()
    }
}
