//! The fewest knight's moves between two cells of an empty board (CTU Open 2012).
//!
//! `cargo run --example grasshopper -- examples/maps/grasshopper.txt --show`

mod shared;

use gridwave::format::Reader;
use gridwave::render::Picture;
use gridwave::{Grid, Neighbourhood, Path, Scratch, Search};

fn main() -> std::process::ExitCode {
    shared::run(solve)
}

fn solve(input: &[u8], out: &mut shared::Output) -> shared::Result {
    let mut input = Reader::new(input)?;
    let mut scratch = Scratch::new();
    while !input.is_at_end() {
        let [rows, cols, r1, c1, r2, c2] = input.numbers("six numbers: rows cols r1 c1 r2 c2")?;
        let board =
            Grid::filled(rows, cols, ()).map_err(|error| format!("line {}: {error}", input.line()))?;
        let path = Search::over(&board, |_, ()| true)
            .neighbourhood(Neighbourhood::KNIGHT)
            .scratch(&mut scratch)
            .start(shared::one_based(&input, &board, r1, c1)?)
            .path_to(shared::one_based(&input, &board, r2, c2)?)?;
        out.picture(|| Picture::new(&board, |()| true).path(path.as_ref().map_or(&[], Path::cells)));
        out.answer_or(path.as_ref().map(Path::steps), "impossible");
    }
    Ok(())
}
