//! Each path kernel alone against the oracle, whatever the size of the grid.

use super::*;
use crate::grid::{Grid, Wrap};
use crate::maps::{self, Rng};
use crate::oracle;

const EIGHT_WAY: [PathKernel; 3] = [
    PathKernel::BlockBfs(Corners::Always),
    PathKernel::BlockBfs(Corners::OneSideFree),
    PathKernel::BlockBfs(Corners::BothSidesFree),
];

/// Runs a kernel from `start` to each of `goals`, with the tightest limit that allows a path and one less.
fn check(kernel: PathKernel, scratch: &mut Scratch, open: &Grid<bool>, start: Pos, goals: &[Pos]) {
    let moves = match kernel {
        PathKernel::TinyBfs | PathKernel::Hadlock => Neighbourhood::FOUR,
        PathKernel::BlockBfs(corners) => Neighbourhood::eight(corners),
    };
    let truth = oracle::distances(open, &moves, &[start]);
    for &goal in goals.iter().filter(|&&goal| goal != start) {
        let strategy = PathStrategy { start, goal, greedy_first: false, kernel };
        let mut run = |limit| strategy.run(open, open.shape(), limit, Some(scratch));
        let Some(steps) = truth[goal].map(|steps| steps as usize) else {
            assert!(matches!(run(usize::MAX), Outcome::NoPath), "{strategy:?} in\n{open:?}");
            continue;
        };
        let Outcome::Found(cells) = run(steps) else { panic!("{strategy:?} in\n{open:?}") };
        oracle::assert_walkable(open, &moves, &cells);
        assert_eq!((cells[0], cells.last(), cells.len()), (start, Some(&goal), steps + 1));
        assert!(matches!(run(steps - 1), Outcome::TooLong), "{strategy:?} in\n{open:?}");
    }
}

fn check_on_noise(kernel: PathKernel, fits: fn(Shape) -> bool) {
    let scratch = &mut Scratch::new();
    for seed in 0..700 {
        let rng = &mut Rng(seed);
        let open = oracle::any_map(rng);
        if fits(open.shape()) {
            check(kernel, scratch, &open, rng.pos(&open), &[(); 6].map(|()| rng.pos(&open)));
        }
    }
}

/// Long enough for both sides to run.
fn check_on_winding_maps(kernel: PathKernel) {
    let scratch = &mut Scratch::new();
    for seed in 0..15 {
        let rng = &mut Rng(seed);
        let open = maps::winding(rng, seed);
        let land = maps::mainland(&open);
        let goals = [(); 30].map(|()| if rng.chance(80) { rng.pick(&land) } else { rng.pos(&open) });
        check(kernel, scratch, &open, rng.pick(&land), &goals);
    }
}

#[test]
fn tiny_bfs_matches_the_oracle() {
    check_on_noise(PathKernel::TinyBfs, tiny_bfs::fits);
}

#[test]
fn hadlock_matches_the_oracle() {
    check_on_noise(PathKernel::Hadlock, |_| true);
    check_on_winding_maps(PathKernel::Hadlock);
}

#[test]
fn block_bfs_matches_the_oracle() {
    for kernel in EIGHT_WAY {
        check_on_noise(kernel, |_| true);
        check_on_winding_maps(kernel);
    }
}

/// Hadlock's blocks are laid out from the goal. A goal in the patch puts their corner there, and so does the
/// far one.
#[test]
fn every_wall_pattern_across_a_block_corner() {
    let scratch = &mut Scratch::new();
    let patch: Vec<Pos> = (0..16).map(|cell| Pos::new(6 + cell / 4, 6 + cell % 4)).collect();
    let far = Pos::new(16, 16);
    let corridor = |Pos { row, col }| (col == 9 && row > 9) || (row == far.row && col > 9);
    let mut open = Grid::from_fn(17, 17, corridor).unwrap();
    for pattern in 0..=u16::MAX {
        let rng = &mut Rng(pattern.into());
        (0..16).for_each(|cell| open[patch[cell]] = pattern >> cell & 1 == 1);
        let start = patch.iter().cycle().skip(rng.below(16)).take(16).find(|&pos| open[pos]).unwrap_or(&far);
        check(PathKernel::Hadlock, scratch, &open, *start, &[&patch[..], &[far]].concat());
        check(rng.pick(&EIGHT_WAY), scratch, &open, *start, &[rng.pick(&patch)]);
    }
}

#[test]
fn the_kernel_follows_the_moves_and_the_size() {
    let kernel = |side: usize, moves: Neighbourhood| {
        let mut query = Query::new(Shape { rows: side, cols: side });
        query.moves = Cow::Owned(moves);
        query.starts.push(Pos::new(0, 0));
        PathStrategy::choose(&query, Pos::new(1, 1)).map(|strategy| strategy.kernel)
    };
    assert_eq!(kernel(10, Neighbourhood::FOUR), Some(PathKernel::TinyBfs));
    assert_eq!(kernel(500, Neighbourhood::FOUR), Some(PathKernel::Hadlock));
    assert_eq!(kernel(10, Neighbourhood::EIGHT), Some(PathKernel::BlockBfs(Corners::Always)));
    assert_eq!(kernel(500, Neighbourhood::FOUR.wrapping(Wrap::Both)), None);
    assert_eq!(kernel(500, Neighbourhood::HEX), None);
}
