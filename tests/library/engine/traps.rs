//! Cases that hand-written solutions and other libraries get wrong.

use gridwave::{
    Components, Costs, Distances, Grid, Haul, Neighbourhood, Path, Pos, Region, Route, Scratch, Search,
    SearchError, ShortestPaths, Walk, shortest_path,
};

use crate::{chars, positions};

#[test]
fn every_start_stays_at_distance_0_and_is_visited_once() {
    let grid = chars("...\n...");
    let search = || Search::over(&grid, |_, _| true).starts([(0, 0), (0, 1), (0, 0)]);
    let distances = search().distances().unwrap();
    assert_eq!([(0, 0), (0, 1), (1, 2)].map(|pos| distances.get(pos)), [Some(0), Some(0), Some(2)]);
    assert_eq!(search().breadth_first().unwrap().count(), 6);
}

#[test]
fn no_way_through_is_none() {
    for maze in [".#.", "#..", "..#"] {
        assert_eq!(shortest_path(&chars(maze), (0, 0), (0, 2), |&cell| cell == '.'), Ok(None));
    }
    assert_eq!(shortest_path(&chars("#"), (0, 0), (0, 0), |&cell| cell == '.'), Ok(None));
}

#[test]
fn a_1x1_maze_has_one_cell_and_no_steps() {
    let path = shortest_path(&chars("."), (0, 0), (0, 0), |_| true).unwrap().unwrap();
    assert_eq!((path.steps(), path.into_cells()), (0, vec![Pos::new(0, 0)]));
}

#[test]
fn the_nearest_goal_wins_in_either_order() {
    let grid = Grid::filled(12, 12, ()).unwrap();
    for goals in [[(11, 11), (2, 3)], [(2, 3), (11, 11)]] {
        let path = Search::over(&grid, |pos, ()| pos != Pos::new(1, 1)).start((0, 0)).path_to_nearest(goals);
        assert_eq!(path.unwrap().map(|path| (path.end(), path.steps())), Some((Pos::new(2, 3), 5)));
    }
}

#[test]
fn of_equally_close_cells_the_shortest_path_wins() {
    let grid = chars(".....\n.###.\n.#.#.\n.###.");
    let path =
        Search::over(&grid, |_, &cell| cell == '.').start((0, 0)).path_towards((2, 2)).unwrap().unwrap();
    assert!(positions([(0, 2), (2, 0)]).contains(&path.end()) && path.steps() == 2);
}

#[test]
fn the_limit_is_not_the_same_as_no_path() {
    let grid = chars("....#.");
    let steps = |limit, col| {
        let search = Search::over(&grid, |_, &cell| cell == '.').start((0, 0)).step_limit(limit);
        search.path_to((0, col)).map(|path| path.map(|path| path.steps()))
    };
    assert_eq!(
        [steps(3, 3), steps(2, 3), steps(3, 5)],
        [Ok(Some(3)), Err(SearchError::LimitReached { limit: 2 }), Ok(None)]
    );
}

#[test]
fn a_count_of_paths_that_overflows_is_reported() {
    let grid = Grid::filled(35, 35, ()).unwrap();
    let count =
        |goal| Search::over(&grid, |_, ()| true).start((0, 0)).all_paths_to(goal).unwrap().unwrap().count();
    assert_eq!([count((33, 34)), count((34, 34))], [Some(14_226_520_737_620_288_370), None]);
}

#[test]
fn a_position_outside_is_an_error_in_every_query() {
    let (grid, outside) = (chars("..\n.."), Pos::new(0, 2));
    let from = |start: Pos| Search::over(&grid, |_, _| true).start(start);
    let inside = Pos::new(1, 1);
    let errors = [
        from(outside).path_to(inside).err(),
        from(outside).path_to_nearest([inside]).err(),
        from(outside).path_until(|_, _| true).err(),
        from(outside).path_towards(inside).err(),
        from(outside).all_paths_to(inside).err(),
        from(outside).distances().err(),
        from(outside).breadth_first().err(),
        from(outside).flood().err(),
        from(outside).components().err(),
        from(inside).neighbourhood(Neighbourhood::KNIGHT).path_to(outside).err(),
        from(inside).path_to_nearest([inside, outside]).err(),
        from(inside).path_towards(outside).err(),
        from(inside).all_paths_to(outside).err(),
    ];
    for error in errors {
        assert_eq!(error.unwrap().to_string(), "(0, 2) is outside the 2x2 grid");
    }
    let (distances, parts) = (from(inside).distances().unwrap(), from(inside).components().unwrap());
    assert_eq!(
        (distances.get(outside), distances.next_step(outside), parts.get(outside)),
        (None, None, None)
    );
    assert!(!from(inside).flood().unwrap().contains(outside) && !parts.joined(outside, outside));
}

const _: () = {
    const fn crosses_threads<T: Send + Sync + Clone + std::fmt::Debug>() {}
    crosses_threads::<(Grid<u8>, Grid<u8, &[u8]>, Neighbourhood, Scratch, SearchError)>();
    crosses_threads::<(Path, Region, Distances, Components, ShortestPaths, Route<u8>, Costs, Haul, Walk)>();
};

/// How many cells a path query asks the policy about, as a percentage of the grid.
fn percent_asked(open: &Grid<bool>, start: Pos, goal: Pos) -> usize {
    let asked = std::cell::Cell::new(0);
    let is_open = |&open: &bool| {
        asked.set(asked.get() + 1);
        open
    };
    shortest_path(open, start, goal, is_open).unwrap();
    asked.get() * 100 / open.len()
}

#[test]
fn a_path_query_looks_at_little_of_the_grid() {
    for side in [300, 1000] {
        let (open, start, goal) = crate::maps::trial("open", side);
        assert!(percent_asked(&open, start, goal) < 10);
    }
    // In a maze, the wave from the goal soon finds that it is walled in.
    let (mut maze, start, goal) = crate::maps::trial("maze", 401);
    (maze[(goal.row - 1, goal.col)], maze[(goal.row, goal.col - 1)]) = (false, false);
    assert!(percent_asked(&maze, start, goal) < 10);
}

#[test]
fn fields_with_the_same_distances_are_equal() {
    let field = |text: &str, limit| {
        let grid: Grid<char> = text.parse().unwrap();
        Search::over(&grid, |_, &cell| cell == '.').start((0, 0)).step_limit(limit).distances().unwrap()
    };
    assert_eq!(field("..#.", 9), field("..##", 9));
    assert_ne!(field("..#.", 9), field(".###", 9));
    assert_ne!(field("..#.", 1), field("....", 1), "only the first is complete");
}
