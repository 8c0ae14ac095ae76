//! Disjoint sets of numbers, as a forest in which no parent is greater than its child.

use super::narrow;

/// Merges the sets of two members, by Rem's algorithm: it climbs from whichever has the greater parent, and
/// splices that one into the other tree as it goes.
#[inline]
pub(crate) fn join(parents: &mut [u32], mut one: usize, mut other: usize) {
    loop {
        let ones_parent = parents[one] as usize;
        let others_parent = parents[other] as usize;
        debug_assert!(ones_parent <= one && others_parent <= other);
        if ones_parent == others_parent {
            return;
        }
        let climber = if ones_parent > others_parent { one } else { other };
        let greater = ones_parent.max(others_parent);
        let lesser = ones_parent.min(others_parent);
        parents[climber] = narrow(lesser);
        if climber == greater {
            return;
        }
        one = greater;
        other = lesser;
    }
}

/// Replaces each parent by the number of its set, in the order of their least members, and counts the sets.
pub(crate) fn number_sets(parents: &mut [u32]) -> usize {
    let mut count = 0;
    for member in 0..parents.len() {
        // A root reads back the new number. Any other member's parent has been numbered already.
        let parent = parents[member] as usize;
        parents[member] = count;
        parents[member] = parents[parent];
        count += u32::from(parent == member);
    }
    count as usize
}
