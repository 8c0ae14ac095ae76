//! Levels small enough to solve by eye.

use gridwave::{Grid, Key, KeySet, KeyWalk, Pos, SearchError, Tile, Walk};

use super::game::Game;
use crate::{positions, tiles};

fn steps(walk: Result<Option<Walk>, SearchError>) -> Option<usize> {
    walk.unwrap().map(|walk| walk.steps())
}

#[test]
fn one_copy_does_not_open_two_doors() {
    assert_eq!(steps(Game::new(tiles("$AA@a"), "a").walks().walk_to((0, 0))), None);
    assert_eq!(steps(Game::new(tiles("$AA@a"), "").walks().walk_to((0, 0))), Some(5));
    let game = Game::new(tiles("$AA@a"), "a");
    assert_eq!(steps(game.walks().copies_in_hand(Key(0), 2).walk_to((0, 0))), Some(3));
    // Lost already: the walk is its start.
    assert_eq!(game.walks().soft_lock((0, 0)).unwrap().unwrap().cells(), positions([(0, 3)]));
}

#[test]
fn a_key_can_be_wasted_on_either_side() {
    for (level, goal, blunder) in [(".A@aA$", 5, [2, 3, 2, 1]), ("$Aa@A.", 0, [3, 2, 3, 4])] {
        let game = Game::new(tiles(level), "a");
        assert_eq!(steps(game.walks().walk_to((0, goal))), Some(3));
        let walk = game.walks().soft_lock((0, goal)).unwrap().unwrap();
        assert_eq!(walk.cells(), blunder.map(|col| Pos::new(0, col)));
    }
    assert_eq!(Game::new(tiles("@aA$"), "a").walks().soft_lock((0, 3)), Ok(None));
}

#[test]
fn a_walker_on_a_locked_door_does_not_take_the_goal_under_it() {
    let both = [(0, 0), (0, 1)];
    let walk = KeyWalk::new(&tiles("Aa")).starts(both).walk_to_nearest(both).unwrap().unwrap();
    assert_eq!((walk.steps(), walk.cells()), (0, &positions([(0, 1)])[..]));
}

#[test]
fn a_walker_outside_may_go_the_long_way_round_a_door() {
    let level = tiles("#B###\n#$...\n###b#");
    assert_eq!(steps(KeyWalk::new(&level).start_outside().walk_to((1, 1))), Some(1));
    let level = tiles("#B###\n#$...\n#####");
    assert_eq!(steps(KeyWalk::new(&level).start_outside().walk_to((1, 1))), Some(3));
}

#[test]
fn the_order_of_the_options_does_not_matter() {
    let level = tiles("@AA$");
    let key: KeySet = "a".parse().unwrap();
    let walks = KeyWalk::new(&level).start((0, 0));
    for (copies, can_reach) in [(0, false), (1, false), (2, true)] {
        let one = walks.clone().keys(&key).one_use(&key).copies_in_hand(Key(0), copies);
        let other = walks.clone().copies_in_hand(Key(0), copies).one_use(&key).keys(&key);
        assert_eq!([one.can_reach((0, 3)), other.can_reach((0, 3))], [Ok(can_reach), Ok(can_reach)]);
    }
    assert_eq!(walks.clone().keys(&key).one_use(&key).can_reach((0, 1)), Ok(true));
    assert_eq!(walks.copies_in_hand(Key(0), 0).keys(&key).can_reach((0, 1)), Ok(false));
}

#[test]
fn a_query_with_no_single_answer_is_an_error() {
    let game = Game::new(tiles("$A@aA$"), "a");
    let errors = [
        game.walks().haul().err(),
        game.walks().stages().err(),
        game.walks().collect_documents_greedily().err(),
    ];
    let queries = ["haul", "stages", "collect_documents_greedily"];
    assert_eq!(errors, queries.map(|query| Some(SearchError::OneUseNotSupported { query })));
    assert_eq!(game.walks().collect_documents().unwrap().pickups(), positions([(0, 3), (0, 5)]));
}

#[test]
fn a_walk_has_the_ends_that_a_path_has() {
    let level = tiles("a#.A$");
    let walk = KeyWalk::new(&level).starts([(0, 2), (0, 0)]).walk_to((0, 4)).unwrap().unwrap();
    let cells = positions([(0, 0), (0, 2), (0, 3), (0, 4)]);
    assert_eq!([walk.start(), walk.next_step(), walk.end()], [cells[0], cells[2], cells[3]].map(Some));
    assert!((&walk).into_iter().eq(cells));
    assert_eq!(walk.into_cells(), cells);

    let nowhere = KeyWalk::new(&level).start((0, 1)).collect_documents().unwrap();
    assert_eq!([nowhere.start(), nowhere.next_step(), nowhere.end()], [None; 3]);
}

#[test]
fn a_set_of_keys_is_iterated_lowest_first() {
    let keys = [0, 63, 64, 300, u16::MAX].map(Key);
    let set: KeySet = keys.into_iter().rev().collect();
    assert!((&set).into_iter().eq(keys));
    assert_eq!(KeySet::new().iter().next(), None);
}

#[test]
fn a_start_or_goal_outside_is_an_error_for_every_query() {
    for grid in [(1, 2), (0, 0), (0, 2_000_000_000), (2_000_000_000, 0)] {
        let (rows, cols) = grid;
        let level = Grid::filled(rows, cols, Tile::Floor).unwrap();
        let outside = |pos: (usize, usize)| Some(SearchError::OutsideGrid { pos: pos.into(), rows, cols });
        for one_use in ["", "a"] {
            let walks = KeyWalk::new(&level).one_use(&one_use.parse().unwrap());
            for (walks, expected) in [(walks.clone().start_outside(), (1, 0)), (walks.start((0, 2)), (0, 2))]
            {
                let goal = (1, 0);
                assert_eq!(walks.can_reach(goal).err(), outside(expected));
                assert_eq!(walks.obstacle(goal).err(), outside(expected));
                assert_eq!(walks.required_keys(goal).err(), outside(expected));
                assert_eq!(walks.soft_lock(goal).err(), outside(expected));
                assert_eq!(walks.walk_to(goal).err(), outside(expected));
            }
        }
        assert_eq!(KeyWalk::new(&level).start((0, 2)).stages().err(), outside((0, 2)));
    }
}
