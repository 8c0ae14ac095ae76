//! The shortest walk from `*` to an exit `X`, with keys `byrg` for doors `BYRG` (CERC 2007).
//!
//! `cargo run --example key_task -- examples/maps/key_task.txt --show`

mod shared;

use gridwave::format::Reader;
use gridwave::{KeyWalk, Tile, Walk};

fn main() -> std::process::ExitCode {
    shared::run(solve)
}

fn solve(input: &[u8], out: &mut shared::Output) -> shared::Result {
    let mut input = Reader::new(input)?;
    loop {
        let [rows, cols] = input.numbers("the numbers of rows and columns, or `0 0` to end")?;
        if (rows, cols) == (0, 0) {
            return Ok(input.finish()?);
        }
        let map = input.grid(rows, cols, shared::one_of(".#*XBYRGbyrg"))?;
        let [start] = shared::exactly(&input, &map, '*')?;
        let level =
            map.map(|&cell| Tile::try_from(cell).ok().filter(|_| !"*X".contains(cell)).unwrap_or_default());
        let walk = KeyWalk::new(&level).start(start).walk_to_nearest(map.find_all(|&cell| cell == 'X'))?;
        out.picture(|| shared::labelled(&map, '#').path(walk.as_ref().map_or(&[], Walk::cells)));
        let escape = walk.map(|walk| format!("Escape possible in {} steps.", walk.steps()));
        out.answer_or(escape, "The poor student is trapped!");
    }
}
