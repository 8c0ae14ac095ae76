//! Every query against a search over every cell and inventory, with each walk replayed.

use gridwave::{Grid, Key, KeySet, Pos, Tile};

use super::game::{Game, World};
use crate::maps::{self, Rng};

/// A small level crowded with two or three kinds of key. Walkers start anywhere: on doors, walls and outside.
pub(super) fn any_game(rng: &mut Rng) -> Game {
    let walkers = rng.pick(&[1, 1, 1, 2, 2, 3]);
    let [rows, cols] = [[4, 7], [3, 4], [2, 4]][walkers - 1].map(|most| 1 + rng.below(most));
    let kinds = rng.pick(&[1, 2, 3]);
    let walls = rng.pick(&[0, 15, 30]);
    let mut level =
        maps::noise(rng, rows, cols, walls).map(|&open| if open { Tile::Floor } else { Tile::Wall });
    for _ in 0..rng.below([13, 9, 7][walkers - 1]) {
        let pos = rng.pos(&level);
        let key = rng.key(kinds);
        level[pos] = rng.pick(&[
            Tile::Key(key),
            Tile::Key(key),
            Tile::Door(key),
            Tile::Door(key),
            Tile::Door(key),
            Tile::Document,
        ]);
    }
    Game {
        origins: (0..walkers).map(|_| rng.chance(85).then(|| rng.pos(&level))).collect(),
        in_hand: (0..rng.below(2)).map(|_| (rng.key(kinds), rng.pick(&[0, 1, 1, 2, usize::MAX]))).collect(),
        one_use: (0..3).map(Key).filter(|_| rng.chance(60)).collect(),
        level,
    }
}

/// A maze with a few loops, one-use doors, and one door of each of two lasting keys.
fn maze_game(rng: &mut Rng) -> Game {
    let walkers = rng.pick(&[1, 1, 1, 2]);
    let [rows, cols] = [[9, 11], [5, 7]][walkers - 1];
    let mut floor = maps::maze(rng, rows, cols);
    for _ in 0..rng.pick(&[0, 3, 8]) {
        let pos = rng.pos(&floor);
        floor[pos] = true;
    }
    let open: Vec<Pos> = floor.find_all(|&open| open).collect();
    let mut level: Grid<Tile> = floor.map(|&open| if open { Tile::Floor } else { Tile::Wall });
    for symbol in ["AAAAaaaBbCc$$", "AAAaaBb$"][walkers - 1].chars() {
        level[rng.pick(&open)] = Tile::try_from(symbol).unwrap();
    }
    let origins = (0..walkers).map(|_| Some(rng.pick(&open))).collect();
    Game { origins, in_hand: [(Key(0), rng.below(3))].into(), one_use: "a".parse().unwrap(), level }
}

/// Tells how many cells can be both won and lost.
fn check(game: &Game, rng: &mut Rng) -> usize {
    let all = game.explore();
    // A cell that comes late is likely to lie behind doors.
    let mut cells: Vec<Pos> = Vec::new();
    for &pos in all.worlds.iter().flat_map(|world| world.places.iter().flatten()) {
        if !cells.contains(&pos) {
            cells.push(pos);
        }
    }
    let late = cells.last().copied().filter(|_| rng.chance(70));
    let mut goals = vec![late.unwrap_or(rng.pos(&game.level)), rng.pos(&game.level)];
    // Often every walker starts on a goal.
    if rng.chance(25) {
        goals.extend(game.origins.iter().flatten());
    }
    let is_on = |world: &World, goals: &[Pos]| world.places.iter().flatten().any(|pos| goals.contains(pos));
    game.check_shortest(&all, game.walks().walk_to(goals[0]).unwrap(), |world| is_on(world, &goals[..1]));
    game.check_shortest(&all, game.walks().walk_to_nearest(&goals).unwrap(), |world| is_on(world, &goals));
    game.check_shortest(&all, game.walks().collect_keys().unwrap(), |world| game.has_all_keys(world));

    let documents = |world: &World| game.count(world, Tile::Document);
    let most = all.worlds.iter().map(documents).max().unwrap();
    game.check_shortest(&all, Some(game.walks().collect_documents().unwrap()), |world| {
        documents(world) == most
    });
    if game.one_use.is_empty() {
        assert_eq!(documents(&game.replay(&game.walks().collect_documents_greedily().unwrap())[1]), most);
    }

    let verdicts = game.check_verdicts(&all, goals[0]);
    let is_required = |&key: &Key| {
        let level = game.level.map(|&tile| if tile == Tile::Door(key) { Tile::Wall } else { tile });
        !Game { level, ..game.clone() }.explore().worlds.iter().any(|world| is_on(world, &goals[..1]))
    };
    let required = verdicts[0].then(|| (0..3).map(Key).filter(is_required).collect::<KeySet>());
    assert_eq!(game.walks().required_keys(goals[0]), Ok(required));
    let others = cells.iter().rev().skip(1).step_by(3).take(2).map(|&goal| game.check_verdicts(&all, goal));
    others.chain([verdicts]).filter(|&verdicts| verdicts == [true, true]).count()
}

fn check_many(seeds: u64, make: impl Fn(&mut Rng) -> Game) -> usize {
    let check_one = |seed| {
        println!("seed {seed}");
        let rng = &mut Rng(seed);
        check(&make(rng), rng)
    };
    (0..seeds).map(check_one).sum()
}

#[test]
#[ignore = "it is slow, so it is left to .ci/run"]
fn slow_crowded_levels_with_one_use_keys() {
    let losable = check_many(1500, any_game);
    assert!(losable > 50, "{losable}");
}

#[test]
fn crowded_levels_with_lasting_keys() {
    assert_eq!(check_many(1000, |rng| Game { one_use: KeySet::new(), ..any_game(rng) }), 0);
}

#[test]
fn mazes_with_both_kinds_of_key() {
    let losable = check_many(200, maze_game);
    assert!(losable > 50, "{losable}");
}

/// So many copies of so few keys that the walk is sought on cells, with a layer for each set of keys.
#[test]
fn levels_with_many_sites_and_few_kinds_of_key() {
    let mut with_pickups = 0;
    for seed in 0..300 {
        println!("seed {seed}");
        let rng = &mut Rng(seed);
        let (rows, cols) = (3 + rng.below(12), 8 + rng.below(12));
        let tile = |_| match rng.below(20) {
            0 => Tile::Key(rng.key(4)),
            1..9 => Tile::Door(rng.key(5)),
            9 => Tile::Wall,
            _ => Tile::Floor,
        };
        let level = Grid::from_fn(rows, cols, tile).unwrap();
        let goal = rng.pos(&level);
        let in_hand = (0..rng.below(2)).map(|_| (rng.key(5), 1)).collect();
        let game = Game { origins: vec![Some(rng.pos(&level))], in_hand, one_use: KeySet::new(), level };
        let walk = game.walks().walk_to(goal).unwrap();
        with_pickups += usize::from(walk.as_ref().is_some_and(|walk| walk.pickups().len() > 1));
        game.check_shortest(&game.explore(), walk, |world| world.places == [Some(goal)]);
    }
    assert!(with_pickups > 20, "{with_pickups}");
}
