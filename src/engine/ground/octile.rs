use super::weights::Weights;
use crate::grid::{Connectivity, Pos};

/// The price of the way between two cells on empty ground: the octile distance, or with no diagonals the
/// Manhattan. Whoever makes one sees to it that no way on the grid overflows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Octile {
    /// The price of each step along the longer axis, which is the least of any step.
    pub(crate) per_long: u64,
    /// What each step along the shorter axis adds.
    pub(crate) per_short: u64,
}

impl Octile {
    #[inline]
    pub(crate) fn new(connectivity: Connectivity, Weights { straight, diagonal }: Weights) -> Self {
        let diagonal = if connectivity == Connectivity::Four { u64::MAX } else { diagonal };
        let per_long = straight.min(diagonal);
        Self { per_long, per_short: diagonal.min(straight.saturating_mul(2)) - per_long }
    }

    #[inline]
    pub(crate) fn across(self, rows: u64, cols: u64) -> u64 {
        // A user may ask for an estimate between any positions at all, and that must not panic.
        rows.max(cols).wrapping_mul(self.per_long).wrapping_add(rows.min(cols).wrapping_mul(self.per_short))
    }

    /// `u64::MAX` if there is no goal.
    #[inline]
    pub(crate) fn to_nearest(self, from: Pos, goals: &[Pos]) -> u64 {
        let to =
            |goal: &Pos| self.across(from.row.abs_diff(goal.row) as u64, from.col.abs_diff(goal.col) as u64);
        match goals {
            [goal] => to(goal),
            _ => goals.iter().map(to).fold(u64::MAX, u64::min),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Corners;

    /// A weaker estimate would give the same routes, only later.
    #[test]
    fn it_is_exact_on_empty_ground() {
        let goals = [Pos::new(40, 1), Pos::new(4, 8)];
        let price = |connectivity, weights: [u64; 2]| {
            Octile::new(connectivity, weights.into()).to_nearest(Pos::new(7, 1), &goals)
        };
        let eight = Connectivity::Eight(Corners::Always);
        assert_eq!(price(eight, [10, 14]), 3 * 14 + 4 * 10);
        assert_eq!(price(eight, [10, 25]), (3 + 7) * 10);
        assert_eq!(price(eight, [10, 6]), 7 * 6);
        assert_eq!(price(Connectivity::Four, [10, 14]), (3 + 7) * 10);
    }
}
