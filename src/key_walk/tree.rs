//! Gromov's tree of a part of the level: no two sites are farther apart on it than on the map.
//!
//! So the shortest walk on the tree is a lower bound. In a maze with no loops the tree is the map itself.

use alloc::vec;
use alloc::vec::Vec;

use super::graph::{FAR, Graph};

/// The numbers of the set bits.
pub(super) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

#[derive(Clone, Copy, Default)]
pub(super) struct Vertex {
    pub(super) parent: usize,
    /// The length of the edge to the parent. Forks may fall between cells.
    pub(super) half_steps: u64,
    /// The vertices beyond that edge are this one and those after it, up to `end`.
    pub(super) end: usize,
    pub(super) items_here: u64,
    pub(super) items_beyond: u64,
}

pub(super) struct Tree {
    /// The walkers who begin in this part.
    pub(super) walkers: Vec<usize>,
    pub(super) items: u64,
    /// Parents first, from the root at 0.
    pub(super) vertices: Vec<Vertex>,
    pub(super) vertex_of_site: Vec<usize>,
}

impl Tree {
    /// A tree for each part of the level that has walkers, with those of `items` that lie in it.
    pub(super) fn plant_all(graph: &Graph, items: u64) -> Vec<Self> {
        let mut trees: Vec<Self> = Vec::new();
        for (walker, &(_, root)) in graph.origins.iter().enumerate() {
            if !trees.iter().any(|tree| tree.walkers.contains(&walker)) {
                trees.push(Self::plant(graph, root, items));
            }
        }
        trees
    }

    fn plant(graph: &Graph, root: usize, items: u64) -> Self {
        let depth = graph.steps_from([root]);
        let walkers: Vec<usize> =
            (0..graph.origins.len()).filter(|&it| depth[graph.origins[it].1] < FAR).collect();
        let order = order(graph, root, &depth);
        let (mut vertices, mut vertex_of_site) = (vec![Vertex::default()], vec![0; graph.sites.len()]);
        // A run of the order is a branch if its sites share more with each other than with those round it.
        let mut open_branches = vec![(0, order.len())];
        for (first, &(shared_before, site)) in order.iter().enumerate() {
            open_branches.retain(|&(_, end)| end > first);
            let (mut shared_within, mut branches) = (2 * depth[site], Vec::new());
            for end in first + 1..=order.len() {
                let shared_after = order.get(end).map_or(0, |next| next.0);
                branches.push((end, shared_within.saturating_sub(shared_before.max(shared_after))));
                shared_within = shared_within.min(shared_after);
            }
            for (end, half_steps) in branches.into_iter().rev().filter(|branch| branch.1 > 0) {
                let parent = open_branches[open_branches.len() - 1].0;
                open_branches.push((vertices.len(), end));
                vertices.push(Vertex { parent, half_steps, ..Vertex::default() });
            }
            vertex_of_site[site] = open_branches[open_branches.len() - 1].0;
            let item = graph.sites[site].gives.filter(|&item| item < 64);
            vertices[vertex_of_site[site]].items_here |= item.map_or(0, |item| 1 << item) & items;
        }
        for number in (0..vertices.len()).rev() {
            let vertex = &mut vertices[number];
            vertex.items_beyond |= vertex.items_here;
            vertex.end = vertex.end.max(number + 1);
            let Vertex { parent, end, items_beyond, .. } = *vertex;
            vertices[parent].items_beyond |= items_beyond;
            vertices[parent].end = vertices[parent].end.max(end);
        }
        Self { walkers, items: vertices[0].items_beyond, vertices, vertex_of_site }
    }
}

/// The sites where a walker can stop, in Prim's order by the half steps that their ways from the root share.
fn order(graph: &Graph, root: usize, depth: &[u64]) -> Vec<(u64, usize)> {
    let is_stop = |site: usize| {
        graph.sites[site].gives.is_some() || graph.origins.iter().any(|origin| origin.1 == site)
    };
    let stops = (0..graph.sites.len()).filter(|&site| site != root && depth[site] < FAR && is_stop(site));
    let (mut unplaced, mut order): (Vec<_>, _) = (stops.map(|site| (0, site)).collect(), vec![(0, root)]);
    while let Some(best) = (0..unplaced.len()).max_by_key(|&candidate| unplaced[candidate]) {
        let placed = unplaced.swap_remove(best);
        let apart = graph.steps_from([placed.1]);
        for (shared, site) in &mut unplaced {
            *shared = (depth[placed.1] + depth[*site] - apart[*site]).max(*shared);
        }
        order.push(placed);
    }
    order
}
