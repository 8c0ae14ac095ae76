//! The documents that a walker from outside can reach, past keys and doors (BAPC 2013 preliminaries, K).
//!
//! `cargo run --example keys -- examples/maps/keys.txt --show`

mod shared;

use gridwave::collect_documents;
use gridwave::format::read_keys;
use gridwave::render::Picture;

fn main() -> std::process::ExitCode {
    shared::run(solve)
}

fn solve(input: &[u8], out: &mut shared::Output) -> shared::Result {
    for case in read_keys(input)? {
        let haul = collect_documents(&case.grid, &case.keys);
        out.picture(|| Picture::of_tiles(&case.grid).haul(&haul));
        out.answer(haul.documents().len());
    }
    Ok(())
}
