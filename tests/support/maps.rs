//! Seeded map generators, for the tests and the benchmarks. `true` is an open cell.
#![allow(dead_code, reason = "each test and benchmark program uses a different part")]

use gridwave::{Grid, Key, Neighbourhood, Pos, Search, Tile};

/// `SplitMix64`: the same numbers on every machine.
pub(crate) struct Rng(pub(crate) u64);

impl Rng {
    pub(crate) fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        usize::try_from(self.next() % bound as u64).unwrap()
    }

    pub(crate) fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub(crate) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub(crate) fn key(&mut self, keys: usize) -> Key {
        Key(u16::try_from(self.below(keys)).unwrap())
    }

    pub(crate) fn pos<T>(&mut self, grid: &Grid<T>) -> Pos {
        Pos::new(self.below(grid.rows()), self.below(grid.cols()))
    }
}

pub(crate) fn noise(rng: &mut Rng, rows: usize, cols: usize, percent_walls: usize) -> Grid<bool> {
    Grid::from_fn(rows, cols, |_| !rng.chance(percent_walls)).unwrap()
}

/// A depth-first maze with no loops, whose junctions are at odd rows and columns.
pub(crate) fn maze(rng: &mut Rng, rows: usize, cols: usize) -> Grid<bool> {
    let mut grid = Grid::filled(rows, cols, false).unwrap();
    let two_steps = Neighbourhood::from_offsets([(-2, 0), (0, -2), (0, 2), (2, 0)]);
    let mut trail = vec![Pos::new(1, 1)];
    grid[(1, 1)] = true;
    while let Some(&at) = trail.last() {
        let unvisited: Vec<Pos> = grid.neighbours(at, &two_steps).filter(|pos| !grid[pos]).collect();
        if unvisited.is_empty() {
            trail.pop();
        } else {
            let next = rng.pick(&unvisited);
            grid[(at.row.midpoint(next.row), at.col.midpoint(next.col))] = true;
            grid[next] = true;
            trail.push(next);
        }
    }
    grid
}

/// A depth-first maze whose corridors are `width` cells wide, between walls of one.
pub(crate) fn wide_maze(rng: &mut Rng, side: usize, width: usize) -> Grid<bool> {
    let narrow = |at: usize| at / (width + 1) * 2 + usize::from(!at.is_multiple_of(width + 1));
    let plan = maze(rng, narrow(side - 1) + 1, narrow(side - 1) + 1);
    Grid::from_fn(side, side, |pos| plan[(narrow(pos.row), narrow(pos.col))]).unwrap()
}

/// Noise, smoothed until it makes winding caves.
pub(crate) fn caves(rng: &mut Rng, side: usize) -> Grid<bool> {
    let smooth = |grid: Grid<bool>, _| {
        let open_round = |pos| grid.neighbours(pos, &Neighbourhood::EIGHT).filter(|next| grid[next]).count();
        Grid::from_fn(side, side, |pos| open_round(pos) + usize::from(grid[pos]) >= 5).unwrap()
    };
    (0..8).fold(noise(rng, side, side, 48), smooth)
}

/// Tunnels and chambers, dug in solid rock until a tenth of it is floor.
pub(crate) fn sparse_caves(rng: &mut Rng, side: usize, widest: usize) -> Grid<bool> {
    let mut grid = Grid::filled(side, side, false).unwrap();
    let mut at = [side / 2; 2];
    let mut floor = 0;
    while floor < grid.len() / 10 {
        let heading = [(); 2].map(|()| rng.below(3));
        let radius = 1 + rng.below(widest);
        for _ in 0..rng.below(side / 8) {
            at = [0, 1].map(|axis| {
                (at[axis] + rng.pick(&[heading[axis], heading[axis], 0, 2]) - 1)
                    .clamp(widest + 1, side - widest - 2)
            });
            for row in at[0] - radius..=at[0] + radius {
                let half = (radius * radius - row.abs_diff(at[0]).pow(2)).isqrt();
                for col in at[1] - half..=at[1] + half {
                    floor += usize::from(!std::mem::replace(&mut grid[(row, col)], true));
                }
            }
        }
    }
    grid
}

/// Square rooms, with a doorway in most of their walls.
pub(crate) fn rooms(rng: &mut Rng, side: usize, room: usize) -> Grid<bool> {
    let mut grid = Grid::from_fn(side, side, |pos| pos.row % room != 0 && pos.col % room != 0).unwrap();
    for corner in grid.positions().filter(|pos| pos.row % room == 0 && pos.col % room == 0) {
        for (down, right) in [(0, 1 + rng.below(room - 1)), (1 + rng.below(room - 1), 0)] {
            if let Some(cell) = grid.get_mut((corner.row + down, corner.col + right)) {
                *cell = rng.chance(80);
            }
        }
    }
    grid
}

/// One corridor that winds from the top left to the middle.
pub(crate) fn spiral(side: usize) -> Grid<bool> {
    let cell = |Pos { row, col }| {
        let ring = row.min(col).min(side - 1 - row).min(side - 1 - col);
        (ring % 2 == 0) != (col == ring && row == ring + 1)
    };
    Grid::from_fn(side, side, cell).unwrap()
}

/// 128 rows: a winding way 15 wide, then a hall with pillars, and the last column behind a wall with a door on top.
pub(crate) fn hall_of_pillars(cols: usize) -> Grid<bool> {
    let is_open = |Pos { row, col }| match col {
        0..128 => col % 16 != 15 || if col / 16 % 2 == 0 { row > 112 } else { row < 15 },
        _ if col == cols - 2 => row == 0,
        _ => col % 8 != 4 || row % 16 != 8,
    };
    Grid::from_fn(128, cols, is_open).unwrap()
}

/// Each of five kinds of map with long ways round, in turn.
pub(crate) fn winding(rng: &mut Rng, turn: u64) -> Grid<bool> {
    match turn % 5 {
        0 => maze(rng, 121, 150),
        1 => caves(rng, 140),
        2 => rooms(rng, 170, 6),
        3 => spiral(41),
        _ => noise(rng, 190, 170, 39),
    }
}

/// The open cells of the largest four-way component.
pub(crate) fn mainland(grid: &Grid<bool>) -> Vec<Pos> {
    let parts = Search::over(grid, |_, &open| open).components().unwrap();
    let largest = (0..parts.count()).max_by_key(|&label| parts.sizes()[label]);
    parts.iter().filter(|&(_, label)| Some(label) == largest).map(|(pos, _)| pos).collect()
}

/// Turns `percent` of the floor each into keys, doors and documents.
pub(crate) fn furnish(rng: &mut Rng, grid: &Grid<bool>, percent: usize, keys: usize) -> Grid<Tile> {
    grid.map(|&open| match (open, rng.below(100) / percent) {
        (false, _) => Tile::Wall,
        (true, 0) => Tile::Key(rng.key(keys)),
        (true, 1) => Tile::Door(rng.key(keys)),
        (true, 2) => Tile::Document,
        (true, _) => Tile::Floor,
    })
}

/// Puts 26 doors on random cells, and each key on a random cell in reach of the keys before it.
pub(crate) fn vault(rng: &mut Rng, floor: &Grid<bool>, starts: &[Pos]) -> Grid<Tile> {
    let open: Vec<Pos> = floor.find_all(|&open| open).collect();
    'attempt: loop {
        let mut level = floor.map(|&open| if open { Tile::Floor } else { Tile::Wall });
        for start in starts {
            level[start] = Tile::Start;
        }
        for key in 0..26 {
            let free: Vec<Pos> = open.iter().copied().filter(|pos| level[pos] == Tile::Floor).collect();
            level[rng.pick(&free)] = Tile::Door(Key(key));
        }
        for key in 0..26 {
            let passable =
                |_, &tile: &Tile| tile != Tile::Wall && !matches!(tile, Tile::Door(door) if door.0 >= key);
            let reach = Search::over(&level, passable).starts(starts).flood().unwrap();
            let free = reach.find_all(&level, |&tile| tile == Tile::Floor);
            if free.is_empty() {
                continue 'attempt;
            }
            level[rng.pick(&free)] = Tile::Key(Key(key));
        }
        return level;
    }
}

/// An 81x81 vault with four starts: `apart` in a quarter each, or else anywhere in one maze.
pub(crate) fn vault_for_four(rng: &mut Rng, apart: bool) -> (Grid<Tile>, [Pos; 4]) {
    let (floor, starts) = if apart {
        let quarters = [(); 4].map(|()| maze(rng, 41, 41));
        let cell =
            |Pos { row, col }| quarters[row / 41 * 2 + col / 41][(row.min(80 - row), col.min(80 - col))];
        (Grid::from_fn(81, 81, cell).unwrap(), [(39, 39), (39, 41), (41, 39), (41, 41)].map(Pos::from))
    } else {
        (maze(rng, 81, 81), [(); 4].map(|()| Pos::new(1 + 2 * rng.below(40), 1 + 2 * rng.below(40))))
    };
    (vault(rng, &floor, &starts), starts)
}

pub(crate) const TRIALS: [&str; 5] = ["open", "noise", "maze", "spiral", "walled in"];

/// A map with a start and a goal that are far apart.
pub(crate) fn trial(kind: &str, side: usize) -> (Grid<bool>, Pos, Pos) {
    let rng = &mut Rng(4);
    let mut grid = match kind {
        "noise" => noise(rng, side, side, 30),
        "maze" => maze(rng, side, side),
        "spiral" => spiral(side),
        _ => noise(rng, side, side, 0),
    };
    let land = mainland(&grid);
    let (start, mut goal) = (land[0], land[land.len() - 1]);
    if kind == "spiral" {
        goal = Search::over(&grid, |_, &open| open).start(start).distances().unwrap().farthest().unwrap().0;
    } else if kind == "walled in" {
        (grid[(side - 2, side - 1)], grid[(side - 1, side - 2)]) = (false, false);
    }
    (grid, start, goal)
}
