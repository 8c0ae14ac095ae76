//! A lower bound for one walker on a tree: how often each edge must still be crossed.
//!
//! An edge splits the items in two. Keys on one side that unlock items on the other force the walker back
//! and forth across it.

use smallvec::SmallVec;

use super::tree::{Tree, members};

/// The least that a walker at `site` needs to fetch `left`, which are on the tree.
pub(super) fn half_steps(tree: &Tree, site: usize, left: u64, unlocks: &[u64]) -> u64 {
    let keys = members(left).filter(|&key| unlocks[key] & left != 0).fold(0, |keys, key| keys | 1 << key);
    let locked_by = |items: u64| members(items & keys).fold(0, |locked, key| locked | unlocks[key]);
    let at = tree.vertex_of_site[site];
    // The total if the walk ends at the root, and how it differs for each other end.
    let (mut total, mut shifts) = (0, SmallVec::<[i64; 64]>::from_elem(0, tree.vertices.len()));
    let mut least_shift = i64::MAX;
    for (number, vertex) in tree.vertices.iter().enumerate() {
        let (mut is_beyond, mut to_fetch) = ((number..vertex.end).contains(&at), left);
        loop {
            let across = to_fetch & if is_beyond { !vertex.items_beyond } else { vertex.items_beyond };
            if across == 0 {
                break;
            }
            // This side is cleared of all that does not wait for a key from the other.
            to_fetch &= across | locked_by(across);
            (is_beyond, total) = (!is_beyond, total + vertex.half_steps);
        }
        // To end on the other side takes one crossing more.
        let length = vertex.half_steps.cast_signed();
        total += if is_beyond { vertex.half_steps } else { 0 };
        shifts[number] = shifts[vertex.parent] + if is_beyond { -length } else { length };
        if vertex.items_here & left & !keys != 0 {
            least_shift = least_shift.min(shifts[number]);
        }
    }
    total.saturating_add_signed(least_shift)
}
