//! Can a dungeon with one-use keys be won, and can it be lost?

#[path = "../../../tests/library/key_walk/generator.rs"]
mod generator;

use std::cell::Cell;
use std::time::Instant;

use gridwave::{Key, KeySet, KeyWalk, Tile};
use pathfinding::prelude::{bfs, dfs};

use self::generator::{Dungeon, dungeon};
use crate::maps::Rng;
use crate::timing::{Table, race};

/// The rival gives up on a dungeon after so many expansions, which take some seconds.
const MOST_EXPANSIONS: usize = 20_000_000;

#[derive(Debug, PartialEq, Eq, Clone, Copy)]
struct Verdict {
    can_win: bool,
    can_lose: bool,
}

fn ours(dungeon: &Dungeon) -> Verdict {
    let walks = KeyWalk::new(&dungeon.level).start(dungeon.start).one_use(&KeySet::from_iter([Key(0)]));
    Verdict {
        can_win: walks.can_reach(dungeon.goal).unwrap(),
        can_lose: walks.soft_lock(dungeon.goal).unwrap().is_some(),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    cell: u32,
    /// A bit for each copy of the key, and for each door.
    taken: u16,
    opened: u16,
}

/// Two searches over cell and inventory, each of which stops as soon as it knows. The second is spared a
/// search back from the goal: it looks for a state that holds no key, and can fetch neither one nor the goal.
fn over_inventories(dungeon: &Dungeon) -> Option<Verdict> {
    let tiles = dungeon.level.as_slice();
    let cols = u32::try_from(dungeon.level.cols()).unwrap();
    let [start, goal] = [dungeon.start, dungeon.goal]
        .map(|pos| u32::try_from(pos.row * dungeon.level.cols() + pos.col).unwrap());
    let mut bits = vec![0_u16; tiles.len()];
    for kind in [Tile::Key(Key(0)), Tile::Door(Key(0))] {
        let cells = (0..tiles.len()).filter(|&cell| tiles[cell] == kind);
        cells.enumerate().for_each(|(number, cell)| bits[cell] = 1 << number);
    }

    let expansions = Cell::new(0);
    let moves = |&from: &State| {
        expansions.set(expansions.get() + 1);
        let goes_on = expansions.get() <= MOST_EXPANSIONS && from.cell != goal;
        let beside = [from.cell - cols, from.cell - 1, from.cell + 1, from.cell + cols];
        let bits = &bits;
        beside.into_iter().filter_map(move |cell| {
            let mut to = State { cell, ..from };
            match tiles[cell as usize] {
                Tile::Wall => return None,
                Tile::Key(_) => to.taken |= bits[cell as usize],
                Tile::Door(_) => to.opened |= bits[cell as usize],
                _ => {}
            }
            (goes_on && to.opened.count_ones() <= to.taken.count_ones()).then_some(to)
        })
    };
    let start = State { cell: start, taken: 0, opened: 0 };
    let can_win = dfs(start, moves, |state| state.cell == goal).is_some();
    let is_stuck = |state: &State| {
        let has_just_spent_the_last = matches!(tiles[state.cell as usize], Tile::Door(_))
            && state.opened.count_ones() == state.taken.count_ones();
        has_just_spent_the_last
            && bfs(state, moves, |next| next.cell == goal || next.taken != state.taken).is_none()
    };
    let can_lose = !can_win || dfs(start, moves, is_stuck).is_some();
    (expansions.get() <= MOST_EXPANSIONS).then_some(Verdict { can_win, can_lose })
}

pub(super) fn verdicts() {
    let mut table =
        Table::new("can it be won, and can it be lost: ten dungeons in each row", &["pathfinding"]);
    for (side, keys, doors) in [(37, 6, 8), (49, 9, 12), (61, 12, 16)] {
        let mut times = [0.0; 2];
        let mut finished = 0;
        for seed in 0..10 {
            let dungeon = dungeon(&mut Rng(seed), side, keys, doors);
            let began = Instant::now();
            let Some(verdict) = over_inventories(&dungeon) else { continue };
            times[1] += began.elapsed().as_secs_f64();
            assert_eq!(ours(&dungeon), verdict);
            times[0] += race([&mut || ours(&dungeon)])[0];
            finished += 1;
        }
        table.row(&format!("{side}x{side}, {keys} keys, {finished} finished"), finished, &times);
    }
    table.summarise();

    let mut verdicts = Vec::new();
    let mut times = Vec::new();
    for dungeon in (0..500).map(|seed| dungeon(&mut Rng(seed), 61, 12, 16)) {
        let began = Instant::now();
        verdicts.push(ours(&dungeon));
        times.push(began.elapsed().as_secs_f64() * 1e6);
    }
    times.sort_by(f64::total_cmp);
    let safe = verdicts.iter().filter(|verdict| !verdict.can_lose).count();
    let hopeless = verdicts.iter().filter(|verdict| !verdict.can_win).count();
    println!(
        "500 of 61x61 with the default budget, {safe} safe and {hopeless} hopeless: median {:.0} us, slowest {:.0} us",
        times[250], times[499]
    );
}
