//! A policy of your own: doors `|` that open once the walker `@` has found three gems `*`.
//!
//! `cargo run --example custom_policy -- --show` runs it on a sample. Name a file for a cave of your own.

mod shared;

use gridwave::format::Reader;
use gridwave::{Access, CellPolicy, Pos, Search, Wave};

fn main() -> std::process::ExitCode {
    shared::run_on_files("[FILE]", |files, out| match files {
        [] => solve(include_bytes!("maps/custom_policy.txt"), out),
        [file] => solve(&shared::read(file)?, out),
        _ => Err("expected one input file, or none for the sample".into()),
    })
}

#[derive(Default)]
struct GemDoors {
    gems: usize,
    waiting: Vec<Pos>,
}

impl CellPolicy<char> for GemDoors {
    fn access(&self, _: Pos, cell: &char) -> Access {
        match cell {
            '#' => Access::Wall,
            '*' => Access::Watched,
            '|' => Access::Gate,
            _ => Access::Open,
        }
    }

    fn reached(&mut self, _: Pos, cell: &char, wave: &mut Wave<'_>) {
        self.gems += usize::from(*cell == '*');
        if self.gems >= 3 {
            self.waiting.drain(..).for_each(|door| wave.open(door));
        }
    }

    fn blocked(&mut self, pos: Pos, _: &char, wave: &mut Wave<'_>) {
        if self.gems >= 3 { wave.open(pos) } else { self.waiting.push(pos) }
    }
}

fn solve(input: &[u8], out: &mut shared::Output) -> shared::Result {
    let mut input = Reader::new(input)?;
    let cave = input.grid_to_end(shared::one_of(".#@*|"))?;
    let [start] = shared::exactly(&input, &cave, '@')?;

    let mut doors = GemDoors::default();
    let region = Search::new(&cave, &mut doors).start(start).flood()?;
    out.picture(|| shared::labelled(&cave, '#').region(&region));
    out.answer(format!(
        "gems: {}, cells: {}, doors still shut: {}",
        doors.gems,
        region.len(),
        doors.waiting.len()
    ));
    Ok(())
}
