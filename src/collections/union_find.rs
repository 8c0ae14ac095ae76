//! Disjoint sets of numbers.

use super::narrow;

/// Rem's union: climbs from whichever run has the later parent, and splices as it goes.
#[inline]
pub(crate) fn join(parents: &mut [u32], mut one: usize, mut other: usize) {
    loop {
        let (ones, others) = (parents[one] as usize, parents[other] as usize);
        if ones == others {
            return;
        }
        let (climber, parent, earlier) =
            if ones > others { (one, ones, others) } else { (other, others, ones) };
        parents[climber] = narrow(earlier);
        if climber == parent {
            return;
        }
        (one, other) = (parent, earlier);
    }
}
