//! The fewest steps for the walkers `@` to hold every key, or -1 (Advent of Code 2019, day 18).
//!
//! `cargo run --example key_walk -- examples/maps/key_walk.txt --show`

mod shared;

use gridwave::format::Reader;
use gridwave::render::Picture;
use gridwave::{KeyWalk, Tile};

fn main() -> std::process::ExitCode {
    shared::run(solve)
}

fn solve(input: &[u8], out: &mut shared::Output) -> shared::Result {
    let mut input = Reader::new(input)?;
    let vault = input.grid_to_end(|symbol| Tile::try_from(symbol).ok())?;
    let walkers: Vec<_> = vault.find_all(|&tile| tile == Tile::Start).collect();
    if walkers.is_empty() {
        return Err(format!("line {}: the map that ends here has no start '@'", input.line()).into());
    }
    let walk = KeyWalk::new(&vault).starts(walkers).collect_keys()?;
    out.picture(|| walk.iter().fold(Picture::of_tiles(&vault), Picture::walk));
    out.answer_or(walk.map(|walk| walk.steps()), "-1");
    Ok(())
}
