//! The rules of keys and doors, written out plainly: every cell, every inventory, one step at a time.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use gridwave::{Grid, Key, KeySet, KeyWalk, Neighbourhood, Pos, Tile, Walk};

use crate::oracle;

#[derive(Clone)]
pub(super) struct Game {
    pub(super) level: Grid<Tile>,
    /// `None` is outside.
    pub(super) origins: Vec<Option<Pos>>,
    pub(super) in_hand: BTreeMap<Key, usize>,
    pub(super) one_use: KeySet,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct World {
    /// `None` until a walker has entered its start, and while it is outside.
    pub(super) places: Vec<Option<Pos>>,
    /// Every key that has been held.
    pub(super) keys: KeySet,
    /// The documents and one-use keys taken, and the one-use doors opened.
    pub(super) used: BTreeSet<Pos>,
}

/// Every world that can come about, fewest steps first.
pub(super) struct Census {
    pub(super) worlds: Vec<World>,
    pub(super) steps: Vec<usize>,
    pub(super) numbers: HashMap<World, usize>,
    /// For each world, those that one move leads to.
    next: Vec<Vec<World>>,
}

impl Game {
    /// The level with a walker on each `@`.
    pub(super) fn new(level: Grid<Tile>, one_use: &str) -> Self {
        let origins = level.find_all(|&tile| tile == Tile::Start).map(Some).collect();
        Self { one_use: one_use.parse().unwrap(), ..Self::from_origins(level, origins) }
    }

    pub(super) fn from_origins(level: Grid<Tile>, origins: Vec<Option<Pos>>) -> Self {
        Self { level, origins, in_hand: BTreeMap::new(), one_use: KeySet::new() }
    }

    pub(super) fn walks(&self) -> KeyWalk<'_> {
        let mut walks = KeyWalk::new(&self.level).one_use(&self.one_use);
        for origin in &self.origins {
            walks = origin.map_or(walks.clone().start_outside(), |pos| walks.start(pos));
        }
        // Both ways of putting a key in hand get their turn.
        let (single, counted): (BTreeMap<Key, usize>, BTreeMap<Key, usize>) =
            self.in_hand.iter().partition(|&(_, &copies)| copies == 1);
        let walks = walks.keys(&single.into_keys().collect());
        counted.into_iter().fold(walks, |walks, (key, copies)| walks.copies_in_hand(key, copies))
    }

    fn beginning(&self) -> World {
        let keys = self.in_hand.iter().filter(|(_, copies)| **copies > 0).map(|(&key, _)| key).collect();
        World { places: vec![None; self.origins.len()], keys, used: BTreeSet::new() }
    }

    pub(super) fn count(&self, world: &World, tile: Tile) -> usize {
        world.used.iter().filter(|&pos| self.level[pos] == tile).count()
    }

    /// Moves a walker to `pos`, and tells whether it picks something up. `None` if it may not.
    fn enter(&self, world: &mut World, walker: usize, pos: Pos) -> Option<bool> {
        world.places[walker] = Some(pos);
        match self.level[pos] {
            Tile::Wall => None,
            Tile::Door(key) if self.one_use.contains(key) => {
                world.used.insert(pos);
                let had =
                    self.count(world, Tile::Key(key)).saturating_add(*self.in_hand.get(&key).unwrap_or(&0));
                (self.count(world, Tile::Door(key)) <= had).then_some(false)
            }
            Tile::Door(key) => world.keys.contains(key).then_some(false),
            Tile::Key(key) if self.one_use.contains(key) => {
                world.keys.insert(key);
                Some(world.used.insert(pos))
            }
            Tile::Key(key) => Some(world.keys.insert(key)),
            Tile::Document => Some(world.used.insert(pos)),
            _ => Some(false),
        }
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

    pub(super) fn explore(&self) -> Census {
        let mut all =
            Census { worlds: Vec::new(), steps: Vec::new(), numbers: HashMap::new(), next: Vec::new() };
        let mut queue = VecDeque::from([(self.beginning(), 0)]);
        while let Some((world, steps)) = queue.pop_front() {
            if all.numbers.contains_key(&world) {
                continue;
            }
            let mut next = Vec::new();
            for walker in 0..self.origins.len() {
                let after = |pos| {
                    let mut next = world.clone();
                    self.enter(&mut next, walker, pos).map(|_| next)
                };
                for after in self.free_moves(&world, walker).into_iter().filter_map(after) {
                    queue.push_front((after.clone(), steps));
                    next.push(after);
                }
                let place = world.places[walker].into_iter();
                for after in
                    place.flat_map(|pos| self.level.neighbours(pos, &Neighbourhood::FOUR)).filter_map(after)
                {
                    queue.push_back((after.clone(), steps + 1));
                    next.push(after);
                }
            }
            all.numbers.insert(world.clone(), all.worlds.len());
            all.worlds.push(world);
            all.steps.push(steps);
            all.next.push(next);
        }
        all
    }

    /// Checks that a walk is legal, and returns the worlds before its last cell and after it.
    pub(super) fn replay(&self, walk: &Walk) -> [World; 2] {
        let mut world = self.beginning();
        let mut before_last = world.clone();
        let mut pickups = Vec::new();
        let mut cells_left = walk.cells().len();
        for leg in walk.legs() {
            let first = leg.cells()[0];
            assert!(
                world.places[leg.walker()] == Some(first)
                    || self.free_moves(&world, leg.walker()).contains(&first)
            );
            assert!(leg.cells().windows(2).all(|pair| pair[0].manhattan(pair[1]) == 1));
            for &pos in leg.cells() {
                cells_left -= 1;
                if cells_left == 0 {
                    before_last = world.clone();
                }
                if self.enter(&mut world, leg.walker(), pos).expect("a wall, or a door with no key") {
                    pickups.push(pos);
                }
            }
        }
        assert!(walk.legs().flat_map(|leg| leg.cells()).eq(walk.cells()));
        assert_eq!(walk.pickups(), pickups);
        assert_eq!(walk.steps(), walk.legs().map(|leg| leg.cells().len() - 1).sum::<usize>());
        [before_last, world]
    }

    /// The world after a walk, which is checked.
    pub(super) fn outcome(&self, walk: &Walk) -> World {
        let [_, after] = self.replay(walk);
        after
    }

    pub(super) fn has_all_keys(&self, world: &World) -> bool {
        self.level.find(|tile| matches!(tile, Tile::Key(key) if !world.keys.contains(*key))).is_none()
    }

    /// Checks that `walk` is a shortest one to a world that `is_done`, or `None` if there is no such world.
    #[track_caller]
    pub(super) fn check_shortest(&self, all: &Census, walk: Option<Walk>, is_done: impl Fn(&World) -> bool) {
        let least = all.worlds.iter().position(&is_done).map(|first| all.steps[first]);
        assert_eq!(walk.as_ref().map(Walk::steps), least, "\n{}", self.level);
        assert!(walk.is_none_or(|walk| is_done(&self.outcome(&walk))));
    }

    /// Checks `can_reach`, `obstacle` and `soft_lock`. Tells whether the goal can be won, and whether lost.
    pub(super) fn check_verdicts(&self, all: &Census, goal: Pos) -> [bool; 2] {
        let can_win = all.can_come_to(goal);
        assert_eq!(self.walks().can_reach(goal), Ok(can_win[0]), "\n{}", self.level);
        assert_eq!(self.walks().obstacle(goal).unwrap().is_none(), can_win[0]);
        let blunder = self.walks().soft_lock(goal).unwrap();
        assert_eq!(blunder.is_some(), can_win.contains(&false), "\n{}", self.level);
        if let Some(walk) = &blunder {
            let [before, after] = self.replay(walk).map(|world| can_win[all.numbers[&world]]);
            assert_eq!([before, after], [can_win[0], false]);
            assert!(can_win[0] || walk.steps() == 0);
        }
        [can_win[0], blunder.is_some()]
    }
}

impl Census {
    /// For each world, whether a walker can still come to `goal`.
    pub(super) fn can_come_to(&self, goal: Pos) -> Vec<bool> {
        let mut before = vec![Vec::new(); self.worlds.len()];
        for (number, next) in self.next.iter().enumerate() {
            for world in next {
                before[self.numbers[world]].push(number);
            }
        }
        let mut can_come: Vec<bool> =
            self.worlds.iter().map(|world| world.places.contains(&Some(goal))).collect();
        let mut pending: Vec<usize> = (0..can_come.len()).filter(|&number| can_come[number]).collect();
        while let Some(number) = pending.pop() {
            pending.extend(
                before[number].iter().filter(|&&earlier| !std::mem::replace(&mut can_come[earlier], true)),
            );
        }
        can_come
    }
}
