//! A tactics game: movement ranges, an enemy that flees, and units that plan again while a wall goes up.

use gridwave::{Grid, Pos, Router, Scratch};

fn terrain() -> Grid<Option<u64>> {
    let map: Grid<char> = "..3.....\n.#3..2..\n.....2..\n..22....".parse().unwrap();
    map.map(|&cell| (cell != '#').then(|| cell.to_digit(10).map_or(1, u64::from)))
}

#[test]
fn a_unit_moves_within_its_range_and_the_enemy_flees() {
    let map = terrain();
    let hero = Pos::new(2, 1);
    let enemy = Pos::new(2, 2);
    let range = Router::over(&map, |pos, &cost| cost.filter(|_| pos != enemy));
    let range = range.start(hero).cost_limit(4).costs().unwrap();
    assert_eq!([range.get(enemy), range.get((3, 2)), range.get((2, 3))], [None, Some(3), None]);
    for (pos, cost) in &range {
        let path = range.path_to(pos).unwrap();
        assert_eq!((path.start(), path.end()), (hero, pos));
        assert_eq!(path.iter().skip(1).map(|cell| map[cell].unwrap()).sum::<u64>(), cost);
    }

    let router = || Router::over(&map, |pos, &cost| cost.filter(|_| pos != hero));
    let threat = router().start(hero).costs().unwrap();
    let farthest = threat.iter().map(|(_, cost)| cost).max().unwrap();
    let targets =
        threat.iter().fold(router(), |all, (pos, cost)| all.start_with_cost(pos, (), (farthest - cost) * 2));
    let escape = targets.flow_field().unwrap().path_from(enemy).unwrap();
    assert_eq!(escape.end().col, 7);
}

#[test]
fn units_plan_again_while_a_wall_goes_up() {
    let mut map = terrain();
    let mut planner = Router::over(&map, |_, &cost| cost).planner().unwrap();
    let mut scratch = Scratch::new();
    let goal = Pos::new(0, 7);
    for row in 0..map.rows() {
        map[Pos::new(row, 4)] = None;
        planner.set((row, 4), None).unwrap();
        for unit in map.find_all(Option::is_some) {
            let route = planner.route(unit, goal, &mut scratch).unwrap();
            let fresh = Router::over(&map, |_, &cost| cost).start(unit).route_to(goal).unwrap();
            assert_eq!(planner.joined(unit, goal), route.is_some());
            assert_eq!(route.map(|route| route.cost()), fresh.map(|route| route.cost()));
        }
    }
    assert!(!planner.joined((0, 0), goal));
}
