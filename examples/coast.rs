//! The length of the coast between land, `1`, and water that is joined to the outside (KTH Challenge 2011, E).
//!
//! `cargo run --example coast -- examples/maps/coast.txt --show`

mod shared;

use gridwave::format::Reader;
use gridwave::render::Picture;
use gridwave::{Neighbourhood, Search};

fn main() -> std::process::ExitCode {
    shared::run(solve)
}

fn solve(input: &[u8], out: &mut shared::Output) -> shared::Result {
    let mut input = Reader::new(input)?;
    let map = shared::sized_grid(&mut input, "01")?.try_padded(1, '0')?;
    input.finish()?;

    let sea = Search::over(&map, |_, &cell| cell == '0').start_outside().flood()?;
    let shores = sea.iter().flat_map(|pos| map.neighbours(pos, &Neighbourhood::FOUR));
    out.picture(|| Picture::new(&map, |&cell| cell == '0').region(&sea));
    out.answer(shores.filter(|pos| map[pos] == '1').count());
    Ok(())
}
