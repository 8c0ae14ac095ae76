//! Extreme sizes. `.ci/run` also runs these in a release build with 1 GiB of memory.

use gridwave::render::Picture;
use gridwave::{
    EntryCost, Grid, GridError, KeySet, KeyWalk, Neighbourhood, Pos, Router, Search, SearchError, Tile, Wrap,
    collect_documents,
};

const HUGE: usize = usize::MAX;

#[test]
fn sizes_past_the_index_are_refused() {
    for (rows, cols) in
        [(HUGE, HUGE), (HUGE, 0), (0, HUGE - 1), (HUGE / 2 + 1, 2), (65_534, 65_534), (0, 1 << 31)]
    {
        let too_large = Some(GridError::TooLarge { rows, cols });
        assert_eq!(Grid::filled(rows, cols, 0_u8).err(), too_large);
        assert_eq!(Grid::from_fn(rows, cols, |_| 0_u8).err(), too_large);
        assert_eq!(Grid::<u8>::from_vec(rows, cols, Vec::new()).err(), too_large);
    }
    assert!(Grid::from_slice(65_533, 65_535, &[(); 65_533 * 65_535]).is_ok());
}

#[test]
fn memory_that_cannot_be_had_is_an_error() {
    let sparse = format!("{}{}.", ".".repeat(60_000), "\n".repeat(59_999));
    let refused = Grid::<[u8; 1 << 16]>::parse_padded(&sparse, '.', |_| unreachable!());
    assert_eq!(refused.err(), Some(GridError::OutOfMemory { rows: 60_000, cols: 60_000 }));
    let refused = Grid::<[u8; 1 << 16]>::from_fn(60_000, 60_000, |_| unreachable!());
    assert_eq!(refused.err(), Some(GridError::OutOfMemory { rows: 60_000, cols: 60_000 }));
}

#[test]
fn padding_and_cropping_check_their_numbers() {
    let grid = Grid::filled(2, 2, 0_u8).unwrap();
    for size in [HUGE, HUGE / 2, HUGE / 2 + 1, 40_000] {
        assert!(matches!(grid.try_padded(size, 0), Err(GridError::TooLarge { .. })));
        assert!(grid.cropped((size, 0), 1, 1).is_err() && grid.cropped((1, 1), 1, size).is_err());
    }
}

#[test]
#[should_panic(expected = "cannot pad by")]
fn padded_panics_where_try_padded_fails() {
    assert!(Grid::filled(1, 1, 0).unwrap().padded(HUGE / 2 + 1, 0).is_empty());
}

#[test]
fn extreme_offsets_leave_the_grid_or_wrap_exactly() {
    let grid = Grid::filled(3, 3, ()).unwrap();
    for far in [isize::MIN, isize::MIN + 1, isize::MAX] {
        assert_eq!((grid.offset((2, 2), (far, 0)), grid.offset((2, 2), (0, far))), (None, None));
    }
    assert_eq!(grid.offset((HUGE, 0), (1, 0)), None);
    assert_eq!(grid.offset_wrapping((0, 0), (isize::MIN, isize::MAX), Wrap::Both), Some(Pos::new(1, 1)));
    assert_eq!(Pos::new(HUGE, HUGE).manhattan((0, 0)), HUGE);
    assert_eq!(
        [Pos::new(2, HUGE).chebyshev((9, 1)), gridwave::Pos3::new(9, 2, 3).chebyshev((1, 4, 0))],
        [HUGE - 1, 8]
    );
}

/// Work that is quadratic in the offsets would take minutes.
#[test]
fn half_a_million_offsets_are_quick() {
    let square = || (-350..=350).flat_map(|down| (-350..=350).map(move |right| (down, right)));
    let moves = Neighbourhood::from_offsets(square()).wrapping(Wrap::Both);
    for (side, expected) in [(1000, 701 * 701 - 1), (500, 500 * 500 - 1)] {
        assert_eq!(Grid::filled(side, side, ()).unwrap().neighbours((7, 7), &moves).count(), expected);
    }
    let grid = Grid::filled(1, 2, ()).unwrap();
    let count =
        |moves| Search::over(&grid, |_, ()| true).neighbourhood(moves).components().map(|it| it.count());
    assert_eq!(count(moves), Ok(1));
    assert!(count(Neighbourhood::from_offsets(square().chain([(351, 0)]))).is_err());
}

#[test]
fn every_query_is_quick_on_a_grid_with_no_cells() {
    for (rows, cols) in [(0, 0), (0, 2_000_000_000), (2_000_000_000, 0)] {
        let grid = Grid::filled(rows, cols, Tile::Floor).unwrap();
        assert!(
            grid.transposed().is_empty() && grid.rotated_half().is_empty() && grid.to_string().is_empty()
        );
        assert!(grid.clearance_squared(|_, _| true).is_empty());
        assert!(!grid.line_of_sight((0, 0), (0, 0), |_, _| true));
        for moves in [Neighbourhood::FOUR, Neighbourhood::KNIGHT.wrapping(Wrap::Both)] {
            let search = || Search::over(&grid, |_, _| true).neighbourhood(&moves).start_outside();
            assert_eq!(search().flood().unwrap().iter().count(), 0);
            assert_eq!(search().distances().unwrap().farthest(), None);
            assert_eq!(search().components().unwrap().count(), 0);
            assert_eq!(search().breadth_first().unwrap().count(), 0);
            assert_eq!(search().path_until(|_, _| true), Ok(None));
            assert_eq!(
                search().path_to((0, 0)),
                Err(SearchError::OutsideGrid { pos: Pos::new(0, 0), rows, cols })
            );
        }
        let router = Router::new(&grid, EntryCost::new(&grid, |_, _| Some(1)));
        assert_eq!(router.start_outside().costs().unwrap().iter().count(), 0);
        let router = || Router::over(&grid, |_, _| Some(1)).start_outside();
        assert!(
            router().flow_field().unwrap().to_grid().is_empty() && router().state_graph().unwrap().is_empty()
        );
        assert!(router().route_towards((0, 0)).is_err());
        let mut planner = router().planner().unwrap();
        assert!(
            planner.set((0, 0), None).is_err()
                && planner.refresh().is_ok()
                && !planner.joined((0, 0), (0, 0))
        );
        assert!(collect_documents(&grid, &KeySet::new()).region().is_empty());
        assert_eq!(KeyWalk::new(&grid).start_outside().collect_documents().unwrap().steps(), 0);
        assert!(Picture::of_tiles(&grid).to_svg().ends_with("</svg>\n"));
    }
}

#[test]
fn fields_and_routes_cross_a_grid_that_is_one_long_line() {
    const LEN: usize = 300_000;
    for (rows, cols) in [(1, LEN), (LEN, 1)] {
        let grid = Grid::filled(rows, cols, ()).unwrap();
        let end = Pos::new(rows - 1, cols - 1);
        // The totals are below, near and far above what 32 bits hold.
        for weight in [1, 14_316, 1 << 27] {
            let router = || {
                Router::over(&grid, |_, ()| Some(1))
                    .neighbourhood(Neighbourhood::EIGHT)
                    .weights(weight, weight + 1)
            };
            let costs = [
                router().start((0, 0)).route_to(end).unwrap().map(|route| route.cost()),
                router().start((0, 0)).flow_field().unwrap().get(end),
                router()
                    .planner()
                    .unwrap()
                    .route((0, 0), end, &mut gridwave::Scratch::new())
                    .unwrap()
                    .map(|route| route.cost()),
            ];
            assert_eq!(costs, [Some(weight * (LEN as u64 - 1)); 3]);
        }
    }
}

#[test]
fn costs_at_the_top_of_the_range_overflow_only_where_they_must() {
    let grid = Grid::filled(20, 20, ()).unwrap();
    let router = |cost| Router::over(&grid, move |_, ()| Some(cost)).neighbourhood(Neighbourhood::EIGHT);
    let route = |cost| router(cost).planner()?.route((0, 0), (0, 2), &mut gridwave::Scratch::new());
    assert_eq!(route(u64::MAX / 2).unwrap().map(|route| route.cost()), Some(u64::MAX - 1));
    assert!(matches!(route(u64::MAX / 2 + 1), Err(SearchError::CostOverflow { .. })));
    assert!(matches!(router(u64::MAX).start((0, 0)).flow_field(), Err(SearchError::CostOverflow { .. })));
    let late = || router(1).start_with_cost((0, 0), (), u64::MAX - 19);
    assert_eq!(late().route_to((19, 19)).unwrap().map(|route| route.cost()), Some(u64::MAX));
    assert_eq!(late().flow_field().unwrap().get((19, 19)), Some(u64::MAX));
}
