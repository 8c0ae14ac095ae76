//! What queries allocate, seen through a counting allocator. `--nocapture` prints the peaks.

#[path = "support/maps.rs"]
mod maps;

use allocation_counter::measure;
use gridwave::format::{read_keys, read_map, read_maze};
use gridwave::{Corners, Grid, Grid3, Neighbourhood, Neighbourhood3, Pos, Router, Router3, Scratch, Search};
use maps::Rng;

#[test]
fn a_warm_path_query_allocates_only_its_result() {
    let (rng, scratch) = (&mut Rng(1), &mut Scratch::new());
    let grids = [maps::noise(rng, 200, 150, 30), maps::maze(rng, 61, 99), maps::noise(rng, 9, 9, 0)];
    let knight_and_rook = Neighbourhood::from_offsets([(1, 2), (0, 1), (1, 0), (0, -1), (-1, 0)]);
    let all_moves = [Neighbourhood::FOUR, Neighbourhood::eight(Corners::BothSidesFree), knight_and_rook];
    let ends = grids.each_ref().map(maps::mainland).map(|land| (land[0], land[land.len() - 1]));
    for round in 0..4 {
        for ((grid, (start, goal)), moves) in
            grids.iter().zip(ends).flat_map(|it| all_moves.iter().map(move |moves| (it, moves)))
        {
            for query in 0..4 {
                let allocations = measure(|| {
                    let search = Search::over(grid, |_, &open| open)
                        .neighbourhood(moves)
                        .scratch(scratch)
                        .start(start);
                    let path = match query {
                        0 => search.path_to(goal),
                        1 => search.path_to_nearest([goal]),
                        2 => search.path_towards(goal),
                        _ => search.path_until(|pos, _| pos == goal),
                    };
                    assert_eq!(path.unwrap().unwrap().end(), goal);
                });
                assert!(
                    round == 0 || allocations.count_total == 1,
                    "query {query}, {moves:?}: {allocations:?}"
                );
            }
        }
    }
}

#[test]
fn a_short_route_through_a_huge_volume_reads_and_holds_what_lies_near() {
    let air = Grid3::filled(255, 390, 896, ()).unwrap();
    let asked = std::cell::Cell::new(0);
    let used = measure(|| {
        let router = Router3::over(&air, |pos, ()| {
            asked.set(asked.get() + 1);
            (pos.col != 405 || pos.row.abs_diff(200) > 3 || pos.floor.abs_diff(100) > 3).then_some(1)
        });
        let route =
            router.neighbourhood(Neighbourhood3::TWENTY_SIX).weights(10, 14, 17).start((100, 200, 400));
        assert_eq!(route.route_to((100, 200, 410)).unwrap().map(|route| route.cost()), Some(132));
    });
    assert!(asked.get() < 50_000 && used.bytes_max < air.len() as u64 / 25, "{asked:?}, {used:?}");
}

/// The most that `query` holds at once besides its result, in hundredths of a byte a cell.
fn extra<A>(cells: usize, query: impl FnOnce() -> A) -> u64 {
    let mut result = None;
    let used = measure(|| result = Some(query()));
    (used.bytes_max - used.bytes_current.cast_unsigned()) * 100 / cells as u64
}

fn check_peaks(side: usize) {
    for kind in maps::TRIALS {
        let (grid, start, goal) = maps::trial(kind, side);
        let (cells, search) = (grid.len(), || Search::over(&grid, |_, &open| open).start(start));
        let on_blocks = [
            extra(cells, || search().path_to(goal)),
            extra(cells, || search().neighbourhood(Neighbourhood::EIGHT).path_to(goal)),
            extra(cells, || search().flood()),
        ];
        let others = [
            extra(cells, || search().path_to_nearest([goal])),
            extra(cells, || search().distances()),
            extra(cells, || search().components()),
        ];
        println!(
            "{side} {kind:10} path, eight-way, flood {on_blocks:?}; nearest, distances, components {others:?}"
        );
        assert!(on_blocks.iter().all(|&peak| peak <= 100) && others.iter().all(|&peak| peak <= 600));
    }
}

#[test]
fn peak_memory_is_a_byte_a_cell_on_blocks_and_six_otherwise() {
    check_peaks(512);
    check_peaks(1024);
}

#[test]
#[ignore = "slow without --release"]
fn peak_memory_grows_in_step_with_the_grid() {
    check_peaks(3238);
}

#[test]
#[ignore = "needs 2 GiB, and is slow without --release"]
fn a_16384x16384_grid_works() {
    const LAST: usize = 16_383;
    // A wall down the middle, with a gap at the bottom.
    let grid = Grid::from_fn(LAST + 1, LAST + 1, |pos| pos.col != 8000 || pos.row == LAST).unwrap();
    let (search, goal) = (|| Search::over(&grid, |_, &open| open).start((0, 0)), Pos::new(0, LAST));
    assert!(
        extra(grid.len(), || assert_eq!(search().path_to(goal).unwrap().unwrap().steps(), 3 * LAST)) <= 100
    );
    assert_eq!(search().flood().unwrap().len(), grid.len() - LAST);
    assert_eq!(search().distances().unwrap().farthest(), Some((goal, 3 * 16_383)));
    assert_eq!(search().components().unwrap().count(), 1);
}

#[test]
fn ten_bombs_take_at_most_twice_the_memory_of_a_dense_array() {
    let open = maps::noise(&mut Rng(1), 1000, 1000, 35);
    let goal = Pos::new(999, 999);
    let bomb = |pos: Pos, &open: &bool, &left: &u8| {
        left.checked_sub((!open).into()).filter(|_| pos.manhattan(goal) != 3)
    };
    let used = measure(|| assert_eq!(Router::with_state(&open, (0, 0), 10, bomb).route_to(goal), Ok(None)));
    println!("ten bombs {}", used.bytes_max);
    // A hand loop has a byte for each cell in each of eleven states, and one for its map.
    assert!(used.bytes_max <= 2 * 12_000_000);
}

#[test]
fn a_long_clock_takes_memory_only_where_the_search_goes() {
    let map = maps::noise(&mut Rng(1), 1000, 1000, 10);
    let floor = maps::mainland(&map);
    // Each cell is shut on one tick in eight.
    let tick = |pos: Pos, &open: &bool, &now: &u16| {
        let is_shut = (3 * pos.row + 5 * pos.col + usize::from(now)).is_multiple_of(8);
        (open && !is_shut).then_some((now + 1) % 10_000)
    };
    for moves in [Neighbourhood::FOUR, Neighbourhood::EIGHT] {
        let router = Router::with_state(&map, floor[0], 0, tick).neighbourhood(&moves).may_wait();
        let used = measure(|| assert!(router.route_to(floor[floor.len() / 2 + 400]).unwrap().is_some()));
        println!("clock {}", used.bytes_max);
        // A dense array would take 10 GB.
        assert!(used.bytes_max <= 64_000_000);
    }
}

#[test]
fn a_header_never_sizes_an_allocation() {
    let used = measure(|| {
        assert!(read_maze("60000 60000\n1\n").is_err() && read_keys("900000000\n60000 60000\n.\n").is_err());
        assert!(read_map("type octile\nheight 60000\nwidth 60000\nmap\n.\n").is_err());
    });
    assert!(used.bytes_max < 1000);
}
