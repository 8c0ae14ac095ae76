use gridwave::{Grid, Pos};

use crate::maps::{self, Rng};

/// Tries every wall, and the nearest cell beyond each edge.
fn brute_force(grid: &Grid<bool>, pos: Pos) -> u32 {
    let edge = (pos.row + 1).min(pos.col + 1).min(grid.rows() - pos.row).min(grid.cols() - pos.col);
    let squared = |wall: Pos| wall.row.abs_diff(pos.row).pow(2) + wall.col.abs_diff(pos.col).pow(2);
    grid.find_all(|&open| !open).map(squared).fold(edge * edge, usize::min).try_into().unwrap()
}

#[test]
fn clearance_matches_brute_force() {
    for seed in 0..600 {
        let rng = &mut Rng(seed);
        let rows = rng.below(48);
        let cols = rng.below(48);
        let percent_walls = rng.pick(&[0, 1, 1, 2, 5, 30, 100]);
        let grid = maps::noise(rng, rows, cols, percent_walls);
        let expected = Grid::from_fn(rows, cols, |pos| brute_force(&grid, pos)).unwrap();
        assert_eq!(grid.clearance_squared(|_, &open| open), expected, "seed {seed}");
        assert_eq!(grid.map(|_| ()).clearance_squared(|pos, ()| grid[pos]), expected, "seed {seed}");
    }
}

#[test]
fn a_square_body_fits_where_the_manual_says() {
    let grid = maps::noise(&mut Rng(1), 60, 60, 3);
    let clearance = grid.clearance_squared(|_, &open| open);
    for (side, bound) in [(3, 2), (5, 8)] {
        let walled = grid.padded(side / 2, false);
        for (pos, &squared) in &clearance {
            let fits = !walled.cropped(pos, side, side).unwrap().as_slice().contains(&false);
            assert_eq!(squared > bound, fits, "{side} at {pos}");
        }
    }
}

#[test]
fn lengths_whose_squares_pass_32_bits_do_not_overflow() {
    for (rows, cols) in [(3, 200_000), (200_000, 3)] {
        let clearance = Grid::filled(rows, cols, ()).unwrap().clearance_squared(|_, ()| true);
        assert_eq!(clearance.find_all(|&squared| squared == 4).count(), 199_998);
        assert_eq!(clearance.find_all(|&squared| squared == 1).count(), 400_002);
    }
}
