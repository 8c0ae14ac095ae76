//! The calls that need no state of the user's, on the same kind of problem.

use gridwave::{Grid, Key, KeyWalk, Neighbourhood, Router, Search, StepCost, Tile};

use super::hand::{FOUR, KNIGHT, ROCK};
use super::on_entry::unlock;
use super::{FLOOR, Goal, START, cost, digits, goal, noise, row};
use crate::courses::Course;
use crate::maps::Rng;
use crate::timing::Table;

/// An open 50x50 map with sixty copies of each of six keys, and a row of doors for each before the goal.
fn armoury(rng: &mut Rng) -> Grid<u8> {
    let mut map = noise(rng, 50, 0);
    for key in 0..6 {
        (0..60).for_each(|_| map[(1 + rng.below(39), rng.below(50))] = b'a' + key);
        (0..50).for_each(|col| map[(42 + usize::from(key), col)] = b'A' + key);
    }
    map
}

fn tile(cell: u8) -> Tile {
    match cell {
        b'a'..=b'f' => Tile::Key(Key((cell - b'a').into())),
        b'A'..=b'F' => Tile::Door(Key((cell - b'A').into())),
        _ => Tile::Floor,
    }
}

pub(crate) fn without_state(_: &[Course]) {
    let mut table = Table::new("Contest problems with no state of the user's", &["hand loop"]);
    for (name, costs) in
        [("500 costs 0 and 1", &[0, 1][..]), ("500 costs 1 to 9", &[1, 2, 3, 4, 5, 6, 7, 8, 9])]
    {
        row(
            &mut table,
            (name, Goal::InReach),
            &|rng| digits(rng, 500, costs),
            &|map| cost(Router::over(map, |_, &cell| Some(cell.into())).start(START).route_to(goal(map))),
            &|board| board.dial::<16>([1, 0], |_, cell, _| (cell != ROCK).then_some((0, cell.into()))),
        );
    }
    row(
        &mut table,
        ("500 knight", Goal::InReach),
        &|rng| noise(rng, 500, 25),
        &|map| {
            let search = Search::over(map, |_, &cell| cell == FLOOR).neighbourhood(Neighbourhood::KNIGHT);
            search.start(START).path_to(goal(map)).unwrap().map(|path| path.steps() as u64)
        },
        &|board| board.breadth_first(KNIGHT, [1, 0], |_, [_, cell], _| (cell == FLOOR).then_some(0)),
    );
    row(
        &mut table,
        ("500 climb one level", Goal::InReach),
        &|rng| digits(rng, 500, &[0, 1, 1, 2, 2, 3]),
        &|map| {
            let climb = StepCost::new(map, |step| (*step.to_cell <= step.from_cell + 1).then_some(1));
            cost(Router::new(map, climb).start(START).route_to(goal(map)))
        },
        &|board| board.breadth_first(FOUR, [1, 0], |_, [from, to], _| (to <= from + 1).then_some(0)),
    );
    row(
        &mut table,
        ("50 KeyWalk, 360 keys", Goal::InReach),
        &armoury,
        &|map| {
            let level = map.map(|&cell| tile(cell));
            KeyWalk::new(&level).start(START).walk_to(goal(map)).unwrap().map(|walk| walk.steps() as u64)
        },
        &|board| board.breadth_first(FOUR, [64, 0], |_, [_, cell], keys| unlock(cell, keys)),
    );
    table.summarise();
}
