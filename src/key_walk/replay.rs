//! Walkers on the real grid: moves them cell by cell, and records what they pick up.

use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;

use super::Walk;
use crate::engine::{Path, Scratch, Search};
use crate::grid::{Grid, Pos};
use crate::policy::{KeySet, Tile};

pub(super) struct Replay<'a> {
    inventory: Inventory<'a>,
    origins: &'a [Option<Pos>],
    places: Vec<Option<Pos>>,
    walk: Walk,
    scratch: Scratch,
}

/// What has been taken from the grid so far.
struct Inventory<'a> {
    grid: Grid<Tile, &'a [Tile]>,
    keys: KeySet,
    documents: BTreeSet<Pos>,
}

impl Inventory<'_> {
    fn can_enter(&self, tile: Tile) -> bool {
        match tile {
            Tile::Door(key) => self.keys.contains(key),
            _ => tile != Tile::Wall,
        }
    }

    fn lacks(&self, pos: Pos) -> bool {
        match self.grid[pos] {
            Tile::Key(key) => !self.keys.contains(key),
            Tile::Document => !self.documents.contains(&pos),
            _ => false,
        }
    }

    fn take(&mut self, pos: Pos) -> bool {
        match self.grid[pos] {
            Tile::Key(key) => self.keys.insert(key),
            Tile::Document => self.documents.insert(pos),
            _ => false,
        }
    }

    /// The shortest path from a cell or from outside that is shorter than `rival` steps.
    fn path(
        &self,
        scratch: &mut Scratch,
        from: Option<Pos>,
        rival: usize,
        is_goal: &dyn Fn(Pos) -> bool,
    ) -> Option<Path> {
        let limit = u32::try_from(rival.checked_sub(1)?).unwrap_or(u32::MAX);
        let search =
            Search::over(&self.grid, |_, &tile| self.can_enter(tile)).scratch(scratch).step_limit(limit);
        let search = match from {
            Some(pos) => search.start(pos),
            None => search.start_outside(),
        };
        // The starts are checked, so the only error left is the limit.
        search.path_until(|pos, _| is_goal(pos)).ok()?
    }

    /// One path, or for a walker who may `leave`, one path out and one back in if that is shorter.
    fn way(
        &self,
        scratch: &mut Scratch,
        (from, leave): (Option<Pos>, bool),
        is_goal: &dyn Fn(Pos) -> bool,
    ) -> Option<Vec<Path>> {
        let direct = self.path(scratch, from, usize::MAX, is_goal);
        let rival = direct.as_ref().map_or(usize::MAX, Path::steps);
        let on_rim = |pos: Pos| {
            [0, self.grid.rows() - 1].contains(&pos.row) || [0, self.grid.cols() - 1].contains(&pos.col)
        };
        if leave
            && from.is_some()
            && let Some(out) = self.path(scratch, from, rival, &on_rim)
            && let Some(back) = self.path(scratch, None, rival - out.steps(), is_goal)
        {
            return Some(vec![out, back]);
        }
        direct.map(|path| vec![path])
    }
}

impl<'a> Replay<'a> {
    pub(super) fn new(grid: Grid<Tile, &'a [Tile]>, origins: &'a [Option<Pos>], keys: &KeySet) -> Self {
        Self {
            inventory: Inventory { grid, keys: keys.clone(), documents: BTreeSet::new() },
            origins,
            places: origins.to_vec(),
            walk: Walk { cells: Vec::new(), legs: Vec::new(), pickups: Vec::new() },
            scratch: Scratch::new(),
        }
    }

    pub(super) fn documents_taken(&self) -> usize {
        self.inventory.documents.len()
    }

    /// Takes a walker by a shortest way to `stop`, which it can reach.
    pub(super) fn send(&mut self, walker: usize, stop: Pos) {
        let from = self.standing(walker);
        let way = self.inventory.way(&mut self.scratch, from, &|pos| pos == stop);
        self.follow(walker, &way.expect("the plan holds only stops in reach"));
    }

    /// Sends whichever walker is nearest to a document or a new key. `false` if none is in reach.
    pub(super) fn fetch_nearest(&mut self) -> bool {
        let ways = (0..self.places.len()).filter_map(|walker| {
            let from = self.standing(walker);
            Some((walker, self.inventory.way(&mut self.scratch, from, &|pos| self.inventory.lacks(pos))?))
        });
        let nearest = ways.min_by_key(|(_, way)| way.iter().map(Path::steps).sum::<usize>());
        nearest.map(|(walker, way)| self.follow(walker, &way)).is_some()
    }

    pub(super) fn into_walk(mut self) -> Walk {
        // With nothing to do, a walk is still its start, as a path is.
        let can_stand = |origin: &Option<Pos>| {
            origin.is_some_and(|pos| self.inventory.can_enter(self.inventory.grid[pos]))
        };
        if self.walk.legs.is_empty()
            && let Some(walker) = self.origins.iter().position(can_stand)
            && let Some(start) = self.origins[walker]
        {
            self.send(walker, start);
        }
        self.walk
    }

    /// Where a walker is, and whether it may leave the grid.
    fn standing(&self, walker: usize) -> (Option<Pos>, bool) {
        (self.places[walker], self.origins[walker].is_none())
    }

    fn follow(&mut self, walker: usize, way: &[Path]) {
        let walk = &mut self.walk;
        for path in way {
            let goes_on = walk.legs.last().is_some_and(|leg| leg.0 == walker)
                && walk.cells.last() == Some(&path.start());
            if !goes_on {
                walk.legs.push((walker, walk.cells.len()));
            }
            walk.cells.extend(&path.cells()[usize::from(goes_on)..]);
            walk.pickups.extend(path.cells().iter().filter(|&&pos| self.inventory.take(pos)));
            self.places[walker] = Some(path.end());
        }
    }
}
