//! Seeded dungeons with one-use keys, for the tests and the benchmarks.

use gridwave::{Grid, Key, Neighbourhood, Pos, Search, Tile};

use crate::maps::{self, Rng};

/// From one wall to the next.
const ROOM: usize = 6;

pub(crate) struct Dungeon {
    pub(crate) level: Grid<Tile>,
    pub(crate) start: Pos,
    pub(crate) goal: Pos,
}

/// Square rooms joined as in a maze, with a few more doorways that make loops. `doors` of the doorways are
/// locked with key `a`. Most of the fewer `keys` lie where one random play would find them in time. The goal
/// is the cell farthest from the start. Some dungeons are safe, some can be lost, and some cannot be won.
pub(crate) fn dungeon(rng: &mut Rng, side: usize, keys: usize, doors: usize) -> Dungeon {
    let rooms = side / ROOM;
    let plan = maps::maze(rng, 2 * rooms + 1, 2 * rooms + 1);
    let is_wall = |pos: Pos| pos.row.is_multiple_of(ROOM) || pos.col.is_multiple_of(ROOM);
    let mut level =
        Grid::from_fn(side, side, |pos| if is_wall(pos) { Tile::Wall } else { Tile::Floor }).unwrap();
    let mut floor: Vec<Pos> = level.find_all(|&tile| tile == Tile::Floor).collect();

    let mut doorways = Vec::new();
    for (pos, &is_open) in &plan {
        let is_inner = [pos.row, pos.col].iter().all(|at| (1..2 * rooms).contains(at));
        if is_inner && (pos.row + pos.col) % 2 == 1 && (is_open || rng.chance(4)) {
            doorways.push(Pos::new(pos.row * ROOM / 2, pos.col * ROOM / 2));
        }
    }
    for pos in &doorways {
        level[pos] = Tile::Floor;
    }
    let start = floor.swap_remove(rng.below(floor.len()));
    let steps = Search::over(&level, |_, &tile| tile != Tile::Wall).start(start).distances().unwrap();
    let goal = steps.farthest().unwrap().0;
    level[start] = Tile::Start;
    level[goal] = Tile::Document;

    for _ in 0..doors {
        level[doorways.swap_remove(rng.below(doorways.len()))] = Tile::Door(Key(0));
    }
    let mut played = level.clone();
    for _ in 0..keys {
        let is_open = |_, tile: &Tile| !matches!(tile, Tile::Wall | Tile::Door(_));
        let reach = Search::over(&played, is_open).start(start).flood().unwrap();
        let is_astray = rng.chance(15);
        let is_free = |pos: &Pos| level[pos] == Tile::Floor && (is_astray || reach.contains(pos));
        let choices: Vec<Pos> = floor.iter().copied().filter(is_free).collect();
        level[rng.pick(&choices)] = Tile::Key(Key(0));

        let is_met =
            |door: &Pos| played.neighbours(door, &Neighbourhood::FOUR).any(|pos| reach.contains(pos));
        let met: Vec<Pos> = played.find_all(|tile| matches!(tile, Tile::Door(_))).filter(is_met).collect();
        played[rng.pick(&met)] = Tile::Floor;
    }
    Dungeon { level, start, goal }
}
