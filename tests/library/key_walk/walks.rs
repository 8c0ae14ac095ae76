//! Key walks against a search over cells and sets, with every walk replayed.

use gridwave::{Grid, Key, KeySet, KeyWalk, Neighbourhood, Pos, SearchError, Tile, collect_documents};

use super::game::{Game, World};
use crate::maps::{self, Rng};
use crate::policy::any_level;
use crate::{oracle, positions, tiles};

fn check(game: &Game, goals: &[Pos]) {
    let all = &game.explore();
    let documents = |world: &World| game.count(world, Tile::Document);
    let is_on = |world: &World, goals: &[Pos]| world.places.iter().flatten().any(|pos| goals.contains(pos));
    game.check_shortest(all, game.walks().walk_to(goals[0]).unwrap(), |world| is_on(world, &goals[..1]));
    game.check_shortest(all, game.walks().walk_to_nearest(goals).unwrap(), |world| is_on(world, goals));
    game.check_shortest(all, game.walks().collect_keys().unwrap(), |world| game.has_all_keys(world));
    let most = all.worlds.iter().map(documents).max().unwrap();
    game.check_shortest(all, Some(game.walks().collect_documents().unwrap()), |world| {
        documents(world) == most
    });
    assert_eq!(documents(&game.outcome(&game.walks().collect_documents_greedily().unwrap())), most);
}

/// Keeps the first few documents, since the oracle tries every set of them.
fn thinned(level: &Grid<Tile>, mut documents: usize) -> Grid<Tile> {
    level.map(|&tile| match tile {
        Tile::Document if documents == 0 => Tile::Floor,
        _ => {
            documents -= usize::from(tile == Tile::Document);
            tile
        }
    })
}

#[test]
fn walks_on_open_levels_are_shortest_and_legal() {
    for seed in 0..900 {
        println!("seed {seed}");
        let rng = &mut Rng(seed);
        let walkers = rng.pick(&[1, 1, 1, 2, 2, 3]);
        let most = [10, 4, 3][walkers - 1];
        let (size, special) = ((1 + rng.below(most), 1 + rng.below(most + 1)), rng.pick(&[15, 40, 90]));
        let level = thinned(&any_level(rng, size, 5 - walkers, special), 2);
        let origins = (0..walkers).map(|_| rng.chance(75).then(|| rng.pos(&level))).collect();
        let goals = [(); 3].map(|()| rng.pos(&level));
        let in_hand = (0..rng.below(2)).map(|_| (rng.key(4), 1)).collect();
        check(&Game { in_hand, ..Game::from_origins(level, origins) }, &goals);
    }
}

/// One copy of each key, and few loops or none: here the bounds are tight, so any excess shows.
#[test]
fn walks_in_mazes_are_shortest_and_legal() {
    for seed in 0..300 {
        println!("seed {seed}");
        let rng = &mut Rng(seed);
        let walkers = rng.pick(&[1, 1, 2, 2, 3]);
        let (rows, cols, keys) = [(13, 13, 7), (7, 9, 4), (5, 7, 3)][walkers - 1];
        let mut floor = maps::maze(rng, rows, cols);
        for _ in 0..rng.pick(&[0, 0, 2, 6]) {
            let pos = rng.pos(&floor);
            floor[pos] ^= true;
        }
        let open: Vec<Pos> = floor.find_all(|&open| open).collect();
        let mut level = floor.map(|&open| if open { Tile::Floor } else { Tile::Wall });
        for key in (0..keys).map(Key) {
            level[rng.pick(&open)] = if rng.chance(50) { Tile::Door(key) } else { Tile::Floor };
            level[rng.pick(&open)] = Tile::Key(key);
        }
        level[rng.pick(&open)] = Tile::Document;
        let origins = (0..walkers).map(|_| Some(rng.pick(&open))).collect();
        check(&Game::from_origins(level, origins), &[rng.pick(&open), rng.pick(&open)]);
    }
}

/// The budgets are far below the default, so that a weaker lower bound fails here.
#[test]
#[ignore = "it is slow, so it is left to .ci/run"]
fn slow_large_vaults_need_few_nodes() {
    for seed in 0..4 {
        let rng = &mut Rng(seed);
        let (floor, start) = (maps::maze(rng, 81, 81), Pos::new(41, 41));
        let [apart, together] = [true, false].map(|apart| maps::vault_for_four(rng, apart));
        let vaults = [
            (maps::vault(rng, &floor, &[start]), vec![start], 1000),
            (apart.0, apart.1.into(), 2000),
            (together.0, together.1.into(), 2_000_000),
        ];
        for (level, starts, budget) in vaults {
            let game = Game::from_origins(level, starts.into_iter().map(Some).collect());
            assert_eq!(
                game.outcome(&game.walks().node_budget(budget).collect_keys().unwrap().unwrap()).keys.len(),
                26
            );
        }
    }
}

#[test]
fn more_than_64_items_are_all_collected() {
    let level =
        Grid::from_fn(1, 400, |pos| if pos.col % 4 == 0 { Tile::Document } else { Tile::Floor }).unwrap();
    let walk = KeyWalk::new(&level).start((0, 10)).collect_documents().unwrap();
    assert_eq!((walk.steps(), walk.pickups().len()), (10 + 396, 100));
}

#[test]
fn past_the_budget_is_an_error_and_the_greedy_walk_still_works() {
    let rng = &mut Rng(1);
    let floor = maps::noise(rng, 90, 90, 20);
    let game = Game::from_origins(maps::furnish(rng, &floor, 3, 26), vec![None]);
    for budget in [0, 100, 20_000] {
        assert_eq!(
            game.walks().node_budget(budget).collect_documents(),
            Err(SearchError::BudgetExceeded { budget })
        );
    }
    let taken = game.outcome(&game.walks().collect_documents_greedily().unwrap()).used;
    assert!(taken.len() > 100 && taken.iter().eq(collect_documents(&game.level, &KeySet::new()).documents()));
}

#[test]
fn a_walk_with_nothing_to_do_is_its_start() {
    let level = tiles("#.");
    let walk = KeyWalk::new(&level).starts([(0, 0), (0, 1)]).collect_keys().unwrap().unwrap();
    assert_eq!((walk.cells(), walk.steps()), (&positions([(0, 1)])[..], 0));
}

#[test]
fn a_start_or_goal_outside_is_an_error() {
    let level = tiles("..");
    let outside = Err(SearchError::OutsideGrid { pos: Pos::new(1, 0), rows: 1, cols: 2 });
    assert_eq!(KeyWalk::new(&level).start((1, 0)).collect_keys(), outside);
    assert_eq!(KeyWalk::new(&level).start((0, 0)).walk_to((1, 0)), outside);
}

/// With no doors and no loops the bound for a team is exact, so the search goes straight to the answer.
#[test]
fn a_team_in_a_maze_without_doors_needs_no_search() {
    for seed in 0..12 {
        let (level, starts) = maps::vault_for_four(&mut Rng(seed), false);
        let level = level.map(|&tile| if matches!(tile, Tile::Door(_)) { Tile::Floor } else { tile });
        assert!(KeyWalk::new(&level).starts(starts).node_budget(1000).collect_keys().is_ok(), "seed {seed}");
    }
}

#[test]
fn a_large_node_counts_as_several() {
    // One node for the start and one for each document, of 8 + 64 bytes each.
    let level = Grid::from_fn(1, 500, |_| Tile::Document).unwrap();
    let walk = |budget| KeyWalk::new(&level).start((0, 0)).node_budget(budget).collect_documents();
    assert_eq!([walk(1001).is_ok(), walk(1002).is_ok()], [false, true]);
}

/// Too many walkers for the search over cells. With no doors, any sharing out of the keys can be walked.
#[test]
fn a_team_shares_out_the_keys_in_the_best_way() {
    const KEYS: usize = 7;
    for seed in 0..150 {
        let rng = &mut Rng(seed);
        let floor = maps::maze(rng, 15, 15);
        let mut open: Vec<Pos> = floor.find_all(|&open| open).collect();
        let places: Vec<Pos> =
            (0..KEYS + 2 + rng.below(3)).map(|_| open.swap_remove(rng.below(open.len()))).collect();
        let mut level = floor.map(|&open| if open { Tile::Floor } else { Tile::Wall });
        (0..).zip(&places[..KEYS]).for_each(|(key, pos)| level[pos] = Tile::Key(Key(key)));

        // By place and set of keys, the shortest tour from there; then by set, the best split among the walkers.
        let fields: Vec<_> =
            places.iter().map(|&pos| oracle::distances(&floor, &Neighbourhood::FOUR, &[pos])).collect();
        let mut tours = vec![[0; 1 << KEYS]; places.len()];
        for (set, from) in (1..1 << KEYS).flat_map(|set| (0..places.len()).map(move |from| (set, from))) {
            let via = |key: usize| fields[from][places[key]].unwrap() + tours[key][set ^ 1 << key];
            tours[from][set] = (0..KEYS).filter(|key| set >> key & 1 == 1).map(via).min().unwrap();
        }
        let shared = tours[KEYS..].iter().copied().reduce(|team, one| {
            std::array::from_fn(|set| {
                (0..=set).map(|part| team[set & part] + one[set & !part]).min().unwrap()
            })
        });
        let walk = KeyWalk::new(&level).starts(&places[KEYS..]).collect_keys().unwrap().unwrap();
        assert_eq!(walk.steps(), shared.unwrap()[(1 << KEYS) - 1] as usize, "seed {seed}");
    }
}

#[test]
fn thousands_of_copies_of_a_few_keys_stay_cheap() {
    let rng = &mut Rng(3);
    let floor = maps::noise(rng, 70, 70, 10);
    let mut level = thinned(&maps::furnish(rng, &floor, 25, 3), 0);
    // The goal is behind a door whose only key is in the far corner.
    (level[(0, 0)], level[(0, 1)], level[(1, 0)]) = (Tile::Floor, Tile::Door(Key(3)), Tile::Wall);
    (level[(69, 69)], level[(35, 35)]) = (Tile::Key(Key(3)), Tile::Start);
    let game = Game::from_origins(level, vec![Some(Pos::new(35, 35))]);
    let walk = game.walks().node_budget(10_000).walk_to((0, 0)).unwrap().unwrap();
    assert_eq!(game.outcome(&walk).keys.len(), 4);
    game.check_shortest(&game.explore(), Some(walk), |world| world.places == [Some(Pos::new(0, 0))]);
}
