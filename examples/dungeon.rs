//! Judges a level with one start `@` and one goal `$`: prints its stages, and then why it cannot be won, or a
//! walk that soft-locks it, or that it is safe.
//!
//! `KEYS` are the keys that are used up: `a` unless you say, and `0` for none.
//!
//! `cargo run --example dungeon -- examples/maps/dungeon.txt --show`

mod shared;

use std::io::{self, Read};

use gridwave::format::Reader;
use gridwave::render::Picture;
use gridwave::{Key, KeySet, KeyWalk, Pos, Stages, Tile, Walk};

fn main() -> std::process::ExitCode {
    shared::run_on_files("[FILE [KEYS]]", |operands, out| {
        let one_use = match operands {
            [] | [_] => KeySet::from_iter([Key(0)]),
            [_, keys] => keys.to_string_lossy().parse().map_err(|error| format!("KEYS: {error}"))?,
            _ => return Err("expected a file, and then the keys that are used up".into()),
        };
        let mut input = Vec::new();
        match operands.first() {
            Some(file) if file != "-" => input = shared::read(file)?,
            _ => drop(io::stdin().read_to_end(&mut input)?),
        }
        judge(&input, &one_use, out)
    })
}

fn judge(input: &[u8], one_use: &KeySet, out: &mut shared::Output) -> shared::Result {
    let mut input = Reader::new(input)?;
    let level = input.grid_to_end(|symbol| Tile::try_from(symbol).ok())?;
    let symbols = level.map(|tile| tile.symbol().unwrap_or_default());
    let [start] = shared::exactly(&input, &symbols, '@')?;
    let [goal] = shared::exactly(&input, &symbols, '$')?;

    // Stages have a single answer only while no key is used up.
    let walks = KeyWalk::new(&level).start(start);
    let stages = walks.stages()?;
    out.picture(|| Picture::of_tiles(&level).stages(&stages));
    for stage in 0..stages.count() {
        out.answer(format!("stage {stage}: {}", contents(&stages, stage)));
    }

    let walks = walks.one_use(one_use);
    if let Some(obstacle) = walks.obstacle(goal)? {
        out.answer(format!("cannot be won: {obstacle}"));
    } else if let Some(walk) = walks.soft_lock(goal)? {
        out.picture(|| Picture::of_tiles(&level).walk(&walk));
        let door = walk.end().unwrap_or(start);
        out.answer(format!("soft-lock: {} wastes a key on the door at {door}", moves(&walk)));
    } else {
        out.answer("safe: no play can lose");
    }
    Ok(())
}

fn contents(stages: &Stages, stage: usize) -> String {
    let doors = stages.doors(stage).iter().map(|&(pos, key)| format!("door {} at {pos}", Tile::Door(key)));
    let keys = stages.keys(stage).iter().map(|&(pos, key)| format!("key {key} at {pos}"));
    let goals = stages.documents(stage).iter().map(|pos| format!("the goal at {pos}"));
    let contents: Vec<String> = doors.chain(keys).chain(goals).collect();
    if contents.is_empty() { "nothing".into() } else { contents.join(", ") }
}

/// A letter for each step: up, down, left or right.
fn moves(walk: &Walk) -> String {
    let letter = |from: Pos, to: Pos| match (to.row < from.row, to.row > from.row, to.col < from.col) {
        (true, ..) => 'U',
        (_, true, _) => 'D',
        (.., true) => 'L',
        _ => 'R',
    };
    walk.cells().windows(2).map(|step| letter(step[0], step[1])).collect()
}
