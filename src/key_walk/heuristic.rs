//! A lower bound on the steps that a walk still needs, which lets A* skip most orders of pick-up.
//!
//! It looks at the first 64 items only, so that a set of them is one word. Fewer items give a lower bound too.

use alloc::vec::Vec;

use super::graph::{FAR, Graph};
use super::tree::{Tree, members};
use super::{multi_walker, single_walker};

/// Past this many sites, the trees would take longer to build than they save.
const MOST_SITES_FOR_TREES: usize = 512;

pub(super) struct Heuristic {
    /// The wanted items, and the keys without which one of them cannot be had.
    needed: u64,
    /// For each item, those that cannot be had without it.
    unlocks: Vec<u64>,
    /// For each item, the steps between its nearest copy and each site.
    to_site: Vec<Vec<u64>>,
    /// For each item, the steps between its nearest copy and that of each other.
    to_item: Vec<Vec<u64>>,
    trees: Vec<Tree>,
}

impl Heuristic {
    /// Trees hold only the sites of items and origins, so they serve only if walkers `stop_at_items`.
    pub(super) fn new(graph: &Graph, stop_at_items: bool) -> Self {
        let items = 0..graph.items.min(64);
        let set = |is_member: &dyn Fn(usize) -> bool| {
            items.clone().fold(0, |set, item| set | u64::from(is_member(item)) << item)
        };
        let unlocks: Vec<u64> = (items.clone())
            .map(|key| {
                let held = graph.items_without(key);
                set(&|item| item != key && !held[item])
            })
            .collect();
        let wanted = set(&|item| item < graph.wanted);
        let needed = wanted | set(&|key| unlocks[key] & wanted != 0);

        let copies: Vec<Vec<usize>> = items.clone().map(|item| graph.copies(item).collect()).collect();
        let to_site: Vec<_> = copies.iter().map(|sites| graph.steps_from(sites.iter().copied())).collect();
        let to_nearest =
            |steps: &[u64], sites: &[usize]| sites.iter().map(|&site| steps[site]).min().unwrap_or(FAR);
        let to_item = to_site
            .iter()
            .map(|steps| copies.iter().map(|sites| to_nearest(steps, sites)).collect())
            .collect();

        let one_of_a_kind = needed & set(&|item| copies[item].len() == 1);
        let trees = if stop_at_items && graph.sites.len() <= MOST_SITES_FOR_TREES {
            Tree::plant_all(graph, one_of_a_kind)
        } else {
            Vec::new()
        };
        Self { needed, unlocks, to_site, to_item, trees }
    }

    pub(super) fn steps_left(&self, walkers: &[usize], held: u64) -> u64 {
        let left = self.needed & !held;
        let half_steps = |tree: &Tree| match tree.walkers[..] {
            _ if left & tree.items == 0 => 0,
            [walker] => single_walker::half_steps(tree, walkers[walker], left & tree.items, &self.unlocks),
            _ => multi_walker::half_steps(tree, walkers, left),
        };
        let by_trees = self.trees.iter().map(|tree| half_steps(tree).div_ceil(2)).sum();
        self.spanning_forest(walkers, left).max(by_trees)
    }

    /// The walks join every item to some walker, so they are no shorter than the least forest that does (Prim).
    fn spanning_forest(&self, walkers: &[usize], mut left: u64) -> u64 {
        let (mut link, mut total) = ([FAR; 64], 0);
        for item in members(left) {
            link[item] = walkers.iter().map(|&site| self.to_site[item][site]).min().unwrap_or(FAR);
        }
        // A lone walker sets out only once, so after its first link the others must come from items.
        let mut drop_walker = walkers.len() == 1;
        while let Some(nearest) = members(left).min_by_key(|&item| link[item]) {
            total += link[nearest];
            left ^= 1 << nearest;
            let steps = &self.to_item[nearest];
            for item in members(left) {
                link[item] = if drop_walker { steps[item] } else { link[item].min(steps[item]) };
            }
            drop_walker = false;
        }
        total
    }
}
