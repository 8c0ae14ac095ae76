//! Key walks against a search over cells and sets, with every walk replayed.

use std::collections::{BTreeSet, HashSet, VecDeque};

use gridwave::{Grid, Key, KeySet, KeyWalk, Neighbourhood, Pos, SearchError, Tile, Walk, collect_documents};

use crate::maps::{self, Rng};
use crate::policy::{any_level, can_enter};
use crate::{oracle, positions, tiles};

struct Case {
    level: Grid<Tile>,
    origins: Vec<Option<Pos>>,
    keys: KeySet,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct World {
    /// `None` until a walker has entered its start, and while it is outside.
    places: Vec<Option<Pos>>,
    keys: KeySet,
    documents: BTreeSet<Pos>,
}

impl Case {
    fn walks(&self) -> KeyWalk<'_> {
        let add = |walks, origin: &Option<Pos>| match origin {
            Some(pos) => KeyWalk::start(walks, pos),
            None => walks.start_outside(),
        };
        self.origins.iter().fold(KeyWalk::new(&self.level).keys(&self.keys), add)
    }

    fn beginning(&self) -> World {
        World { places: vec![None; self.origins.len()], keys: self.keys.clone(), documents: BTreeSet::new() }
    }

    /// Moves a walker to `pos`, and tells whether it picks something up. `None` if it may not.
    fn enter(&self, world: &mut World, walker: usize, pos: Pos) -> Option<bool> {
        world.places[walker] = Some(pos);
        can_enter(self.level[pos], &world.keys).then(|| match self.level[pos] {
            Tile::Key(key) => world.keys.insert(key),
            Tile::Document => world.documents.insert(pos),
            _ => false,
        })
    }

    /// Where a walker can be put at no cost.
    fn free_moves(&self, world: &World, walker: usize) -> Vec<Pos> {
        let rim = || oracle::rim(&self.level, &Neighbourhood::FOUR);
        match (self.origins[walker], world.places[walker]) {
            (Some(start), None) => vec![start],
            (None, place) if place.is_none_or(|pos| rim().contains(&pos)) => rim(),
            _ => Vec::new(),
        }
    }

    /// Every world that can come about, with its fewest steps, in order of those.
    fn worlds(&self) -> Vec<(World, usize)> {
        let (mut queue, mut seen, mut worlds) =
            (VecDeque::from([(self.beginning(), 0)]), HashSet::new(), Vec::new());
        while let Some((world, steps)) = queue.pop_front() {
            if !seen.insert(world.clone()) {
                continue;
            }
            for walker in 0..self.origins.len() {
                let after = |pos| {
                    let mut next = world.clone();
                    self.enter(&mut next, walker, pos).map(|_| next).filter(|next| !seen.contains(next))
                };
                self.free_moves(&world, walker)
                    .into_iter()
                    .filter_map(after)
                    .for_each(|next| queue.push_front((next, steps)));
                let beside = world.places[walker]
                    .into_iter()
                    .flat_map(|pos| self.level.neighbours(pos, &Neighbourhood::FOUR));
                queue.extend(beside.filter_map(after).map(|next| (next, steps + 1)));
            }
            worlds.push((world, steps));
        }
        worlds
    }

    fn replay(&self, walk: &Walk) -> World {
        let (mut world, mut pickups, mut steps) = (self.beginning(), Vec::new(), 0);
        for leg in walk.legs() {
            let (walker, cells) = (leg.walker(), leg.cells());
            assert!(
                world.places[walker] == Some(cells[0]) || self.free_moves(&world, walker).contains(&cells[0])
            );
            assert!(cells.windows(2).all(|pair| pair[0].manhattan(pair[1]) == 1));
            pickups.extend(
                cells
                    .iter()
                    .filter(|&&pos| self.enter(&mut world, walker, pos).expect("a door before its key")),
            );
            steps += cells.len() - 1;
        }
        assert!(walk.legs().flat_map(|leg| leg.cells()).eq(walk.cells()));
        assert_eq!((walk.pickups(), walk.steps()), (&pickups[..], steps));
        world
    }

    fn check(&self, goals: &[Pos]) {
        let worlds = self.worlds();
        let check = |walk: Option<Walk>, is_done: &dyn Fn(&World) -> bool| {
            assert_eq!(
                walk.as_ref().map(Walk::steps),
                worlds.iter().find(|it| is_done(&it.0)).map(|it| it.1)
            );
            assert!(walk.is_none_or(|walk| is_done(&self.replay(&walk))));
        };
        check(self.walks().walk_to(goals[0]).unwrap(), &|world| world.places.contains(&Some(goals[0])));
        check(self.walks().walk_to_nearest(goals).unwrap(), &|world| {
            world.places.iter().flatten().any(|pos| goals.contains(pos))
        });
        let has_all_keys = |world: &World| {
            self.level.find(|tile| matches!(tile, Tile::Key(key) if !world.keys.contains(*key))).is_none()
        };
        check(self.walks().collect_keys().unwrap(), &has_all_keys);
        let most = worlds.iter().map(|it| it.0.documents.len()).max().unwrap();
        check(Some(self.walks().collect_documents().unwrap()), &|world| world.documents.len() == most);
        assert_eq!(self.replay(&self.walks().collect_documents_greedily().unwrap()).documents.len(), most);
    }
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
        Case { level, origins, keys: (0..rng.below(2)).map(|_| rng.key(4)).collect() }.check(&goals);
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
        Case { level, origins, keys: KeySet::new() }.check(&[rng.pick(&open), rng.pick(&open)]);
    }
}

/// The budgets are far below the default, so that a weaker lower bound fails here.
#[test]
fn large_vaults_need_few_nodes() {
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
            let case = Case { level, origins: starts.into_iter().map(Some).collect(), keys: KeySet::new() };
            assert_eq!(
                case.replay(&case.walks().node_budget(budget).collect_keys().unwrap().unwrap()).keys.len(),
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
    let case = Case { level: maps::furnish(rng, &floor, 3, 26), origins: vec![None], keys: KeySet::new() };
    for budget in [0, 100, 20_000] {
        assert_eq!(
            case.walks().node_budget(budget).collect_documents(),
            Err(SearchError::BudgetExceeded { budget })
        );
    }
    let taken = case.replay(&case.walks().collect_documents_greedily().unwrap()).documents;
    assert!(taken.len() > 100 && taken.iter().eq(collect_documents(&case.level, &case.keys).documents()));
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
    let case = Case { level, origins: vec![Some(Pos::new(35, 35))], keys: KeySet::new() };
    let walk = case.walks().node_budget(10_000).walk_to((0, 0)).unwrap().unwrap();
    let shortest = case.worlds().iter().find(|it| it.0.places == [Some(Pos::new(0, 0))]).unwrap().1;
    assert_eq!((walk.steps(), case.replay(&walk).keys.len()), (shortest, 4));
}
