//! `Router::with_state`, against a breadth-first search.

use gridwave::{Grid, Neighbourhood, Pos, Router};

use super::hand::{FOUR, ROCK};
use super::{FLOOR, Goal, START, WALL, cost, goal, noise, row};
use crate::courses::Course;
use crate::maps::Rng;
use crate::timing::Table;

const BOTH: [Goal; 2] = [Goal::InReach, Goal::Sealed];

#[inline]
fn bomb(cell: u8, left: u8) -> Option<u8> {
    if cell == ROCK { None } else { left.checked_sub((cell == WALL).into()) }
}

#[inline]
pub(super) fn unlock(cell: u8, keys: u8) -> Option<u8> {
    match cell {
        WALL | ROCK => None,
        b'a'..=b'f' => Some(keys | 1 << (cell - b'a')),
        b'A'..=b'F' => (keys >> (cell - b'A') & 1 == 1).then_some(keys),
        _ => Some(keys),
    }
}

/// One of each key, anywhere, and a row of doors for each before the goal.
fn vault(rng: &mut Rng, side: usize) -> Grid<u8> {
    let mut map = noise(rng, side, 20);
    for key in 0..6 {
        map[(rng.below(side - 12), rng.below(side))] = b'a' + key;
        (0..side).for_each(|col| map[(side - 12 + usize::from(key), col)] = b'A' + key);
    }
    map
}

/// Races a rule of the cell and a state, which starts as `first` and stays below `states`.
fn four_way(
    table: &mut Table,
    name: &str,
    make: &dyn Fn(&mut Rng) -> Grid<u8>,
    [states, first]: [u8; 2],
    rule: impl Fn(u8, u8) -> Option<u8>,
) {
    for wanted in BOTH {
        row(
            table,
            (name, wanted),
            make,
            &|map| {
                cost(
                    Router::with_state(map, START, first, |_, &cell, &state| rule(cell, state))
                        .route_to(goal(map)),
                )
            },
            &|board| board.breadth_first(FOUR, [states, first], |_, [_, cell], state| rule(cell, state)),
        );
    }
}

pub(crate) fn with_state(_: &[Course]) {
    let mut table = Table::new("Router::with_state", &["hand loop"]);
    for side in [30, 200, 1000] {
        for walls in [10, 35] {
            for bombs in [1, 3, 10] {
                let name = format!("{side} {walls}% {bombs} bombs");
                four_way(&mut table, &name, &|rng| noise(rng, side, walls), [bombs + 1, bombs], bomb);
            }
        }
    }
    for side in [50, 300] {
        four_way(&mut table, &format!("{side} six keys"), &|rng| vault(rng, side), [64, 0], unlock);
    }
    table.summarise();
}

pub(crate) fn other_shapes(_: &[Course]) {
    const SIDE: usize = 300;
    let mut table = Table::new("Router::with_state, rules of other shapes on 300x300", &["hand loop"]);
    // Walls, and as many cells with a number below 6.
    let numbered = &|rng: &mut Rng| {
        noise(rng, SIDE, 30)
            .map(|&cell| if cell == WALL && rng.chance(50) { rng.pick(&[0, 1, 2, 3, 4, 5]) } else { cell })
    };
    // Every move changes the state, and a numbered cell is open at its own tick.
    let tick = |period: u8| {
        move |cell: u8, now: u8| {
            let now = if now + 1 == period { 0 } else { now + 1 };
            (cell == FLOOR || cell == now).then_some(now)
        }
    };
    four_way(&mut table, "clock of 2", numbered, [2, 0], tick(2));
    four_way(&mut table, "clock of 7", numbered, [7, 0], tick(7));
    four_way(&mut table, "last number seen", numbered, [6, 0], |cell, last| match cell {
        FLOOR => Some(last),
        _ => (cell < 6 && cell != last).then_some(cell),
    });
    // Neighbouring cells seldom lead to the same state.
    let all_numbered = &|rng: &mut Rng| {
        noise(rng, SIDE, 10).map(|&cell| if cell == WALL { cell } else { rng.pick(&[0, 1, 2, 3, 4, 5]) })
    };
    four_way(&mut table, "sum modulo 16", all_numbered, [16, 0], |cell, sum| {
        (cell < 6).then(|| (sum + cell) % 16)
    });
    for wanted in BOTH {
        let rule = tick(6);
        row(
            &mut table,
            ("clock of 6, waiting", wanted),
            numbered,
            &|map| {
                let router = Router::with_state(map, START, 0, |_, &cell, &now| rule(cell, now));
                cost(router.may_wait().route_to(goal(map)))
            },
            &|board| {
                let moves = [(-1, 0), (0, -1), (0, 1), (1, 0), (0, 0)];
                board.breadth_first(moves, [6, 0], |_, [_, cell], now| rule(cell, now))
            },
        );
        row(
            &mut table,
            ("3 bombs, eight-way", wanted),
            &|rng| noise(rng, SIDE, 45),
            &|map| {
                let router = Router::with_state(map, START, 3, |_: Pos, &cell, &left| bomb(cell, left));
                cost(router.neighbourhood(Neighbourhood::EIGHT).route_to(goal(map)))
            },
            &|board| {
                let moves = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
                board.breadth_first(moves, [4, 3], |_, [_, cell], left| bomb(cell, left))
            },
        );
    }
    table.summarise();
}
