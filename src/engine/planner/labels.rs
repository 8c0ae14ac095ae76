//! Connected components that follow edits, with a label in each cell so that a question is two reads.
//!
//! An edit floods outward from the cell's neighbours in turn (Even and Shiloach). Floods that meet are one
//! part. As soon as only one part still grows, the others are known whole, and they alone get new labels. So
//! an edit costs what the smaller side holds, and past a bound all the labels are made afresh.

use alloc::vec::Vec;

use crate::allowance::{Allowance, Refused};
use crate::bitmap::passability::Passability;
use crate::bitmap::rows::{BitRows, for_each_run};
use crate::collections::union_find;
use crate::engine::search::Search;
use crate::grid::{Grid, Neighbourhood, Pos, Shape, narrow};

const WALL: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(super) struct Labels {
    shape: Shape,
    /// The moves, both ways, and without the diagonals that two straight moves can replace.
    links: Neighbourhood,
    cells: Vec<u32>,
    /// No cell has this label or a higher one.
    unused: u32,
}

/// The cells that a flood has claimed, of which the first few have spread.
struct Flood {
    cells: Vec<Pos>,
    spread: usize,
    old_label: u32,
}

impl Labels {
    /// Labels that have yet to be `rebuilt`.
    pub(super) fn new(
        shape: Shape,
        moves: &Neighbourhood,
        allowance: &mut Allowance,
    ) -> Result<Self, Refused> {
        let moves = moves.for_reach();
        // An offset with no opposite stays off the grid, or is as good as one a lap shorter.
        let tamed = moves.offsets().iter().map(|&offset| Neighbourhood::undo(shape, offset));
        let both_ways = tamed.flat_map(|(down, right)| [(down, right), (-down, -right)]);
        let links = Neighbourhood::from_offsets(both_ways).wrapping(moves.wrap());
        let mut cells = allowance.with_capacity(shape.len())?;
        cells.resize(shape.len(), WALL);
        Ok(Self { shape, links, cells, unused: 0 })
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.cells[..])
    }

    #[inline]
    pub(super) fn get(&self, pos: Pos) -> Option<u32> {
        Some(self.cells[self.shape.checked_index(pos)?]).filter(|&label| label != WALL)
    }

    /// Labels every cell, from 0, and returns the size of each component.
    pub(super) fn rebuild(&mut self, open: &BitRows) -> Vec<usize> {
        let Shape { rows, cols } = self.shape;
        for (row, labels) in self.cells.chunks_exact_mut(cols).enumerate() {
            labels.fill(WALL);
            for_each_run(open.row(row + 1).iter().copied(), |run| labels[run.start - 1..run.end - 1].fill(0));
        }
        let grid = Grid::from_slice(rows, cols, &self.cells).expect("a label for each cell");
        let components =
            Search::over(&grid, |_, &label| label != WALL).neighbourhood(&self.links).components();
        let components = components.expect("the links go both ways, and there are no starts");
        let piece = if self.links.offsets().contains(&(0, 1)) { cols } else { 1 };
        for (row, labels) in self.cells.chunks_exact_mut(cols).enumerate() {
            for_each_run(open.row(row + 1).iter().copied(), |run| {
                let pieces = labels[run.start - 1..run.end - 1].chunks_mut(piece);
                for (labels, col) in pieces.zip(run.start - 1..) {
                    labels.fill(components.get((row, col)).map_or(WALL, narrow));
                }
            });
        }
        self.unused = narrow(components.count());
        components.sizes().to_vec()
    }

    /// The open cells that one move joins to `pos`, either way.
    pub(super) fn beside(&self, pos: Pos) -> impl Iterator<Item = (Pos, u32)> {
        let cells = self
            .links
            .offsets()
            .iter()
            .filter_map(move |&offset| self.shape.step(pos, offset, self.links.wrap()));
        cells.filter_map(|next| Some((next, self.get(next)?)))
    }

    /// Follows a wall going up or down at `pos`. `None` if it would take more than the `work` that is left, and
    /// the labels are then of no use until they are rebuilt.
    pub(super) fn toggle(&mut self, pos: Pos, open: &BitRows, work: &mut usize) -> Option<()> {
        let index = self.shape.index(pos);
        let opens = open.is_open(pos);
        self.cells[index] = WALL;
        let mut seeds: Vec<(Pos, u32)> = self.beside(pos).collect();
        // To join components, one flood in each will do. A wall may part any two neighbours.
        seeds.sort_unstable_by_key(|&(pos, label)| (label, pos));
        seeds.dedup_by(|one, other| if opens { one.1 == other.1 } else { one == other });
        let first = self.unused;
        self.unused = first.checked_add(narrow(seeds.len()) + 1)?;
        let mut floods: Vec<Flood> = seeds
            .iter()
            .map(|&(pos, old_label)| Flood { cells: alloc::vec![pos], spread: 0, old_label })
            .collect();
        let (parts, largest) = self.race(&mut floods, first, work)?;
        let kept = largest.map_or(self.unused - 1, |part| floods[part as usize].old_label);
        for (flood, part) in floods.iter().zip(parts) {
            let label = if opens || Some(part) == largest { kept } else { first + part };
            for &pos in &flood.cells {
                self.cells[self.shape.index(pos)] = label;
            }
        }
        if opens {
            self.cells[index] = kept;
        }
        Some(())
    }

    /// Grows the floods, each under a label of its own from `first` on, until at most one part can grow. It
    /// returns the part of each flood, which is numbered as its first flood is, and the part that could grow.
    fn race(
        &mut self,
        floods: &mut [Flood],
        first: u32,
        work: &mut usize,
    ) -> Option<(Vec<u32>, Option<u32>)> {
        let mut parts: Vec<u32> = (0..narrow(floods.len())).collect();
        for (flood, label) in floods.iter().zip(first..) {
            self.cells[self.shape.index(flood.cells[0])] = label;
        }
        loop {
            // A parent is never a later flood, so this leaves each with its root.
            for number in 0..parts.len() {
                parts[number] = parts[parts[number] as usize];
            }
            let mut growing = floods.iter().zip(&parts).filter(|(flood, _)| flood.spread < flood.cells.len());
            let largest = growing.next().map(|(_, &part)| part);
            if growing.all(|(_, &part)| Some(part) == largest) {
                return Some((parts, largest));
            }
            for (number, flood) in floods.iter_mut().enumerate() {
                // In growing turns, so that looking at all the floods is a small part of the work.
                let turn = flood.spread..flood.cells.len().min(flood.spread + 1 + flood.spread / 4);
                *work = work.checked_sub(turn.len() * self.links.offsets().len())?;
                flood.spread = turn.end;
                for slot in turn {
                    for &offset in self.links.offsets() {
                        let Some(next) = self.shape.step(flood.cells[slot], offset, self.links.wrap()) else {
                            continue;
                        };
                        match &mut self.cells[self.shape.index(next)] {
                            &mut WALL => {}
                            label if *label < first => {
                                *label = first + narrow(number);
                                flood.cells.push(next);
                            }
                            label => union_find::join(&mut parts, number, (*label - first) as usize),
                        }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Labels that were made afresh would be as right, only later.
    #[test]
    fn an_edit_costs_what_the_smaller_side_holds() {
        let allowance = &mut Allowance::new(None);
        let grid = Grid::filled(100, 100, true).unwrap();
        let open = &mut BitRows::default();
        open.load_from(&grid, grid.shape(), allowance).unwrap();
        let mut labels = Labels::new(grid.shape(), &Neighbourhood::FOUR, allowance).unwrap();
        labels.rebuild(open);
        // A pillar, a wall that cuts off a corner of three cells, and a gap in it.
        for (pos, is_open, is_joined) in [
            ((50, 50), false, true),
            ((0, 2), false, true),
            ((1, 1), false, true),
            ((2, 0), false, false),
            ((1, 1), true, true),
        ] {
            open.set(pos.into(), is_open);
            assert_eq!(labels.toggle(pos.into(), open, &mut 200), Some(()));
            assert_eq!(labels.get(Pos::new(0, 0)) == labels.get(Pos::new(99, 99)), is_joined);
        }
    }
}
