//! The level boiled down to its points of interest, and the direct ways between them.
//!
//! An *item* is something to hold: a key, a document, or having been at a goal. A *site* is a cell where a
//! walker begins, gains an item or needs one. Sites are joined by ways that pass no other site.

use alloc::collections::{BTreeMap, BinaryHeap};
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use smallvec::SmallVec;

use crate::engine::{Scratch, Search, SearchError};
use crate::grid::{Grid, Neighbourhood, Pos};
use crate::policy::{Haul, Key, KeySet, Tile};

/// The site that is all of the outside.
pub(super) const OUTSIDE: usize = 0;
/// Farther than any way, and still safe to add up.
pub(super) const FAR: u64 = 1 << 50;

#[derive(Clone, Copy)]
pub(super) enum Objective<'a> {
    AnyOf(&'a [Pos]),
    Keys,
    Documents,
}

#[derive(Default)]
pub(super) struct Site {
    pub(super) pos: Pos,
    pub(super) gives: Option<usize>,
    pub(super) needs: Option<usize>,
    ways: Vec<(usize, u64)>,
}

pub(super) struct Graph {
    pub(super) sites: Vec<Site>,
    /// The site of each walker. One that can never move has none.
    pub(super) origins: Vec<(usize, usize)>,
    pub(super) items: usize,
    /// The walk ends when it holds the first `wanted` items.
    pub(super) wanted: usize,
}

/// Memory for `Graph::explore`.
#[derive(Default)]
pub(super) struct Explorer {
    steps: Vec<u64>,
    visited: Vec<usize>,
    /// The ways followed in all its searches.
    pub(super) work: usize,
    heap: BinaryHeap<Reverse<(u64, usize)>>,
}

impl Graph {
    pub(super) fn new(
        grid: Grid<Tile, &[Tile]>,
        origins: &[Option<Pos>],
        in_hand: &KeySet,
        haul: &Haul,
        objective: Objective<'_>,
        budget: usize,
    ) -> Result<Self, SearchError> {
        let mut sites: BTreeMap<Pos, Site> = BTreeMap::new();
        let mut items = 0;
        match objective {
            Objective::AnyOf(goals) => {
                sites.extend(goals.iter().map(|&pos| (pos, Site { gives: Some(0), ..Site::default() })));
                items = 1;
            }
            Objective::Documents => {
                for &pos in haul.documents() {
                    sites.entry(pos).or_default().gives = Some(items);
                    items += 1;
                }
            }
            Objective::Keys => {}
        }
        let before_keys = items;

        // A key that is not wished for matters only if it opens something.
        let opens: KeySet = haul.opened_doors().iter().map(|&(_, key)| key).collect();
        let matters = |key: Key| {
            !in_hand.contains(key) && (matches!(objective, Objective::Keys) || opens.contains(key))
        };
        let mut key_items = BTreeMap::new();
        for pos in haul.region().find_all(&grid, |tile| matches!(tile, Tile::Key(_) | Tile::Door(_))) {
            if let Tile::Key(key) | Tile::Door(key) = grid[pos]
                && matters(key)
            {
                let next = before_keys + key_items.len();
                let (item, site) = (*key_items.entry(key).or_insert(next), sites.entry(pos).or_default());
                // A key that lies on a goal is never needed: the walk ends there.
                if grid[pos] == Tile::Door(key) { &mut site.needs } else { &mut site.gives }
                    .get_or_insert(item);
            }
        }
        items += key_items.len();

        let can_move = |origin: &Option<Pos>| origin.is_none_or(|pos| haul.region().contains(pos));
        for &pos in origins.iter().filter(|origin| can_move(origin)).flatten() {
            sites.entry(pos).or_default();
        }
        // The ways can number the square of the sites. Where that is far more than the cells, every cell is a site.
        if sites.len().saturating_mul(sites.len()) / 16 > haul.region().len() {
            if haul.region().len() > budget {
                return Err(SearchError::BudgetExceeded { budget });
            }
            for pos in haul.region() {
                sites.entry(pos).or_default();
            }
        }
        let sites: Vec<Site> = [Site::default()]
            .into_iter()
            .chain(sites.into_iter().map(|(pos, site)| Site { pos, ..site }))
            .collect();
        let site_at = |pos: Pos| 1 + sites[1..].partition_point(|site| site.pos < pos);
        let walkers = origins.iter().enumerate().filter(|(_, origin)| can_move(origin));
        let origins: Vec<_> =
            walkers.map(|(walker, origin)| (walker, origin.map_or(OUTSIDE, site_at))).collect();
        let wanted = if matches!(objective, Objective::Keys) { items } else { before_keys };
        let mut graph = Self { sites, origins, items, wanted };
        graph.join_sites(grid, haul)?;
        Ok(graph)
    }

    /// Searches from each site across the plain floor round it.
    fn join_sites(&mut self, grid: Grid<Tile, &[Tile]>, haul: &Haul) -> Result<(), SearchError> {
        const FLOOR: u8 = 1;
        const BY_A_SITE: u8 = 2;
        let mut plan = grid.map(|_| 0);
        haul.region().iter().for_each(|pos| plan[pos] = FLOOR);
        // For each cell, the sites that are a given number of steps from it.
        let mut near: BTreeMap<Pos, SmallVec<[(usize, u64); 2]>> = BTreeMap::new();
        for (number, site) in self.sites.iter().enumerate().skip(1) {
            plan[site.pos] = 0;
            for pos in grid.neighbours(site.pos, &Neighbourhood::FOUR) {
                near.entry(pos).or_default().push((number, 1));
            }
        }
        if self.origins.iter().any(|&(_, site)| site == OUTSIDE) {
            grid.rim(&Neighbourhood::FOUR).for_each(|pos| near.entry(pos).or_default().push((OUTSIDE, 0)));
        }
        for pos in near.keys() {
            plan[pos] |= BY_A_SITE;
        }

        let mut scratch = Scratch::new();
        let mut last_met_from = vec![OUTSIDE; self.sites.len()];
        for from in 1..self.sites.len() {
            let start = self.sites[from].pos;
            last_met_from[from] = from;
            plan[start] ^= FLOOR;
            let search = Search::over(&plan, |_, cell| cell & FLOOR != 0).scratch(&mut scratch).start(start);
            for (pos, distance) in search.breadth_first()?.filter(|(pos, _)| plan[pos] & BY_A_SITE != 0) {
                for &(to, last_step) in &near[&pos] {
                    if core::mem::replace(&mut last_met_from[to], from) != from {
                        let steps = u64::from(distance) + last_step;
                        self.sites[from].ways.push((to, steps));
                        if to == OUTSIDE {
                            self.sites[OUTSIDE].ways.push((from, steps));
                        }
                    }
                }
            }
            plan[start] ^= FLOOR;
        }
        Ok(())
    }

    /// Visits sites nearest first, and goes on from those where `pass` says so.
    pub(super) fn explore(
        &self,
        explorer: &mut Explorer,
        starts: impl IntoIterator<Item = usize>,
        mut pass: impl FnMut(usize, u64) -> bool,
    ) {
        let Explorer { steps: least, visited, work, heap } = explorer;
        visited.drain(..).for_each(|site| least[site] = FAR);
        least.resize(self.sites.len(), FAR);
        for start in starts {
            least[start] = 0;
            heap.push(Reverse((0, start)));
        }
        while let Some(Reverse((steps, site))) = heap.pop() {
            visited.push(site);
            if steps == least[site] && pass(site, steps) {
                *work = work.saturating_add(self.sites[site].ways.len());
                for &(to, further) in &self.sites[site].ways {
                    if steps + further < least[to] {
                        least[to] = steps + further;
                        heap.push(Reverse((steps + further, to)));
                    }
                }
            }
        }
    }

    /// The steps from the nearest of `starts` to each site, as if every door were open.
    pub(super) fn steps_from(&self, starts: impl IntoIterator<Item = usize>) -> Vec<u64> {
        let mut explorer = Explorer::default();
        self.explore(&mut explorer, starts, |_, _| true);
        explorer.steps
    }

    pub(super) fn copies(&self, item: usize) -> impl Iterator<Item = usize> {
        (0..self.sites.len()).filter(move |&site| self.sites[site].gives == Some(item))
    }

    /// Which items the walkers could still get if `missing` were nowhere to be had.
    pub(super) fn items_without(&self, missing: usize) -> Vec<bool> {
        let (mut held, mut seen) = (vec![false; self.items], vec![false; self.sites.len()]);
        let (mut open, mut waiting): (Vec<usize>, _) =
            (self.origins.iter().map(|origin| origin.1).collect(), Vec::new());
        while let Some(number) = open.pop() {
            let site = &self.sites[number];
            if site.needs.is_some_and(|key| !held[key]) {
                waiting.push(number);
                continue;
            }
            if let Some(item) = site.gives.filter(|&item| item != missing && !held[item]) {
                held[item] = true;
                open.extend(waiting.extract_if(.., |door| self.sites[*door].needs == Some(item)));
            }
            open.extend(
                site.ways.iter().map(|way| way.0).filter(|&to| !core::mem::replace(&mut seen[to], true)),
            );
        }
        held
    }
}
