//! A lower bound for several walkers on one tree: the best way to share out the items if all doors were open.
//!
//! An edge costs its length for each walker who crosses it for good, twice its length for a trip there and
//! back, or nothing. Branches are summed up from the leaves in.

use smallvec::SmallVec;

use super::graph::FAR;
use super::tree::Tree;

const MOST_WALKERS: usize = 7;

/// The least cost of fetching the items of a branch.
#[derive(Clone, Copy)]
struct Branch {
    walkers: usize,
    /// Given that someone comes to its top: by how many walkers, its own or not, may stay in it.
    visited: [u64; MOST_WALKERS + 1],
    /// With its own walkers only, one of whom must come to its top.
    reaching_top: u64,
    /// With its own walkers only.
    alone: u64,
}

impl Branch {
    fn hang(mut self, length: u64, team: usize) -> Self {
        let mut least = FAR;
        for staying in 0..=team {
            let cost = match staying.abs_diff(self.walkers) {
                0 => self.alone.min(self.visited[staying] + 2 * length),
                crossing => self.visited[staying] + crossing as u64 * length,
            };
            least = least.min(cost);
            self.visited[staying] = least;
        }
        let one_leaves = self.walkers.checked_sub(1).map_or(FAR, |staying| self.visited[staying]);
        Self { reaching_top: one_leaves.min(self.reaching_top + 2 * length), ..self }
    }

    fn join(&self, other: &Self, team: usize) -> Self {
        let (walkers, mut visited) = (self.walkers + other.walkers, [FAR; MOST_WALKERS + 1]);
        let mut reaching_top = (self.reaching_top + other.visited[other.walkers])
            .min(other.reaching_top + self.visited[self.walkers]);
        for here in 0..=team {
            for there in 0..=team - here {
                let cost = self.visited[here] + other.visited[there];
                visited[here + there] = visited[here + there].min(cost);
                // A walker who changes sides passes the top.
                if here + there == walkers && here != self.walkers {
                    reaching_top = reaching_top.min(cost);
                }
            }
        }
        Self { walkers, visited, reaching_top, alone: reaching_top.min(self.alone + other.alone) }
    }
}

/// The least that the tree's walkers need to fetch its items among `left`. `sites` has every walker's site.
pub(super) fn half_steps(tree: &Tree, sites: &[usize], left: u64) -> u64 {
    let team = tree.walkers.len();
    if team > MOST_WALKERS {
        return 0;
    }
    let bare = Branch { walkers: 0, visited: [0; MOST_WALKERS + 1], reaching_top: FAR, alone: 0 };
    let mut branches = SmallVec::<[Branch; 64]>::from_elem(bare, tree.vertices.len());
    for &walker in &tree.walkers {
        let branch = &mut branches[tree.vertex_of_site[sites[walker]]];
        (branch.walkers, branch.reaching_top) = (branch.walkers + 1, 0);
    }
    for (number, vertex) in tree.vertices.iter().enumerate().rev() {
        let mut branch = branches[number];
        if vertex.items_here & left != 0 {
            branch.alone = branch.reaching_top;
        }
        if number == 0 {
            return branch.alone;
        }
        if branch.walkers > 0 || vertex.items_beyond & left != 0 {
            branches[vertex.parent] =
                branches[vertex.parent].join(&branch.hang(vertex.half_steps, team), team);
        }
    }
    0
}
