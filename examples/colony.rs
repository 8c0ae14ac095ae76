//! 500 units on four floors plan their routes afresh on every tick, on several threads, while walls and stairs
//! are built.
//!
//! `cargo run --release --example colony -- [TICKS]`

use std::error::Error;
use std::thread;
use std::time::Instant;

use gridwave::{Corners, Grid3, Neighbourhood, Neighbourhood3, Planner, Pos3, Router3, Scratch, SearchError};

const FLOORS: usize = 4;
const SIDE: usize = 128;
const UNITS: usize = 500;
const WALL_LENGTH: usize = 12;
/// As much as three straight steps.
const CLIMB: u64 = 30;

struct Unit {
    at: Pos3,
    goal: Pos3,
}

/// A xorshift generator, so that every run is the same.
struct Dice(u32);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        self.0 as usize % bound
    }

    fn open_cell(&mut self, planner: &Planner<Pos3>) -> Pos3 {
        loop {
            let pos = Pos3::new(self.below(FLOORS), self.below(SIDE), self.below(SIDE));
            if planner.get(pos).is_some() {
                return pos;
            }
        }
    }

    /// A stretch of wall along a row or a column.
    fn wall(&mut self) -> impl Iterator<Item = Pos3> + use<> {
        let first =
            Pos3::new(self.below(FLOORS), self.below(SIDE - WALL_LENGTH), self.below(SIDE - WALL_LENGTH));
        let down = self.below(2);
        (0..WALL_LENGTH).map(move |along| Pos3 {
            row: first.row + along * down,
            col: first.col + along * (1 - down),
            ..first
        })
    }

    /// The two ends of stairs from a floor to the next, with their cost.
    fn stairs(&mut self, floor: usize) -> (Pos3, Pos3, u64) {
        let foot = Pos3::new(floor, self.below(SIDE), self.below(SIDE));
        (foot, Pos3 { floor: floor + 1, ..foot }, CLIMB)
    }
}

/// Moves each unit one step, and counts those that have no route.
fn advance(planner: &Planner<Pos3>, units: &mut [Unit], scratch: &mut Scratch) -> Result<usize, SearchError> {
    let mut stuck = 0;
    for unit in units {
        match planner.route(unit.at, unit.goal, scratch)? {
            Some(route) => unit.at = route.next_step().unwrap_or(unit.at),
            None => stuck += 1,
        }
    }
    Ok(stuck)
}

fn main() -> Result<(), Box<dyn Error>> {
    let ticks: usize = match std::env::args().nth(1) {
        Some(ticks) => {
            ticks.parse().map_err(|_| format!("usage: colony [TICKS], but {ticks:?} is no number"))?
        }
        None => 20,
    };
    let dice = &mut Dice(1);
    let mut map = Grid3::filled(FLOORS, SIDE, SIDE, true)?;
    for _ in 0..150 {
        dice.wall().for_each(|pos| map[pos] = false);
    }
    let mut planner = Router3::over(&map, |_, open| open.then_some(1))
        .neighbourhood(Neighbourhood3::flat(Neighbourhood::eight(Corners::BothSidesFree)))
        .weights(10, 14, 17)
        .links((0..4 * (FLOORS - 1)).map(|number| dice.stairs(number / 4)))
        .planner()?;
    let mut units: Vec<Unit> =
        (0..UNITS).map(|_| Unit { at: dice.open_cell(&planner), goal: dice.open_cell(&planner) }).collect();
    let mut scratches = vec![Scratch::new(); thread::available_parallelism().map_or(2, usize::from).max(2)];
    let share = UNITS.div_ceil(scratches.len());

    for tick in 1..=ticks {
        let began = Instant::now();
        planner.set_many(dice.wall().map(|pos| (pos, None)))?;
        if tick % 10 == 0 {
            let (foot, head, cost) = dice.stairs(tick / 10 % (FLOORS - 1));
            planner.link(foot, head, Some(cost))?;
        }
        if tick % 50 == 0 {
            planner.refresh()?;
        }
        let stuck = thread::scope(|scope| {
            let teams = units.chunks_mut(share).zip(&mut scratches);
            let threads: Vec<_> =
                teams.map(|(team, scratch)| scope.spawn(|| advance(&planner, team, scratch))).collect();
            threads
                .into_iter()
                .map(|thread| thread.join().expect("no thread panics"))
                .sum::<Result<usize, _>>()
        })?;
        let millis = began.elapsed().as_secs_f64() * 1e3;
        println!("tick {tick}: {} routes and {stuck} goals out of reach, in {millis:.1} ms", UNITS - stuck);

        for unit in units.iter_mut().filter(|unit| unit.at == unit.goal || planner.get(unit.goal).is_none()) {
            unit.goal = dice.open_cell(&planner);
        }
    }
    Ok(())
}
