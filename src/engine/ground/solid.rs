//! Moves of which some go between floors. Those from a cell are worked out together, from the cube round it.

use super::cost_map::{Code, CostMap};
use super::edge::{Edge, Way};
use super::ranks::Ranks;
use super::weights::Weights;
use crate::grid::{Corners, Cube, Floors, Pos};

#[derive(Clone, Copy)]
pub(crate) struct Solid {
    pub(crate) floors: Floors,
    /// The most that a move goes along.
    pub(super) axes: usize,
    pub(crate) corners: Corners,
    /// Those of moves along one axis, two and three.
    pub(super) weights: [u64; 3],
}

impl Solid {
    #[inline]
    pub(crate) fn moves(self) -> Cube {
        Cube::within(self.axes)
    }

    /// The kinds of move, as indices of the weights. The first of equally good moves straightens a way back, and the
    /// last a search's way on.
    #[inline]
    pub(crate) fn kinds_in_order(self) -> [usize; 3] {
        let [straight, diagonal, _] = self.weights;
        if (Weights { straight, diagonal }).prefers_diagonals() { [0, 2, 1] } else { [1, 2, 0] }
    }

    /// The highest code at which no price is above `most`. `None` if there is none, or some move is free.
    #[inline]
    pub(crate) fn dearest_code(self, most: u64) -> Option<Code> {
        let least = self.weights[..self.axes].iter().map(|&weight| most.checked_div(weight)).min()??;
        Code::try_from(least.min(u64::from(CostMap::LARGE - 1))).ok().filter(|&code| code > 0)
    }

    /// Those of the moves that there are, which fit a rank, and 0 for the rest.
    #[inline]
    pub(crate) fn narrow_weights(self) -> [u32; 3] {
        core::array::from_fn(|kind| {
            if kind < self.axes { self.weights[kind].try_into().expect("a price holds it") } else { 0 }
        })
    }

    /// As `Expander::entry_edges`, but for the links.
    pub(super) fn edges(
        self,
        pos: Pos,
        way: Way,
        cost: &dyn Fn(Pos) -> Option<u64>,
        take: &mut dyn FnMut(Edge),
    ) {
        let own = cost(pos);
        let end_of = |number| self.floors.shifted(pos, Cube::offset(number));
        let mut costs = [None; Cube::CELLS];
        let mut inside = 0;
        let mut open = 0;
        for number in self.moves().numbers().filter(|&number| self.floors.stacked().contains(end_of(number)))
        {
            costs[number] = cost(end_of(number));
            inside |= 1 << number;
            open |= u32::from(costs[number].is_some()) << number;
        }
        let legal = inside & Cube(open).clear_moves(self.corners).0;
        for kind in self.kinds_in_order() {
            for number in Cube(legal & Cube::BY_AXES[kind].0).numbers() {
                if let Some(cost) = if way == Way::OutOf { costs[number] } else { own } {
                    let price = cost.checked_mul(self.weights[kind]);
                    take(Edge {
                        pos: end_of(number),
                        price,
                        is_diagonal: kind > 0,
                        leaves_a_wall: costs[number].is_none(),
                    });
                }
            }
        }
    }

    /// The weights fit a rank.
    #[inline]
    pub(crate) fn on(self, ranks: &Ranks) -> SolidMoves {
        let stride = ranks.layout.stride().cast_signed();
        let shifts = core::array::from_fn(|number| {
            let [floors, down, right] = Cube::offset(number);
            (floors * self.floors.pitch().cast_signed() + down).wrapping_mul(stride) + right
        });
        let weights = self.narrow_weights();
        let weights = core::array::from_fn(|number| weights[Cube::kind(number)]);
        SolidMoves { moves: self.moves(), corners: self.corners, shifts, weights }
    }
}

/// The same moves on a field of ranks, by their numbers in a `Cube`.
pub(crate) struct SolidMoves {
    moves: Cube,
    corners: Corners,
    shifts: [isize; Cube::CELLS],
    weights: [u32; Cube::CELLS],
}

impl SolidMoves {
    /// As `Prices::improvable`. It gives where each step lands, and its weight.
    #[inline]
    pub(crate) fn improvable<C: Fn(usize) -> Code>(
        &self,
        ranks: &Ranks,
        cell: usize,
        code: C,
    ) -> impl Iterator<Item = (usize, u32)> + use<'_, C> {
        let step = move |number: usize| (cell.wrapping_add_signed(self.shifts[number]), self.weights[number]);
        let mut open = 0;
        let mut gains = 0;
        for number in self.moves.numbers() {
            let (to, weight) = step(number);
            // The border is no floor thick.
            let Some(&known) = ranks.cells.get(to) else { continue };
            open |= u32::from(known != Ranks::WALL) << number;
            gains |= u32::from(ranks.cells[cell].wrapping_add(weight.wrapping_mul(code(to).into())) < known)
                << number;
        }
        Cube(gains & Cube(open).clear_moves(self.corners).0).numbers().map(step)
    }
}
