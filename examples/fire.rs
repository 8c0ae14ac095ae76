//! The seconds that `@` needs to leave a building in which each fire `*` spreads (BAPC 2012, F).
//!
//! `cargo run --example fire -- examples/maps/fire.txt --show`

mod shared;

use gridwave::format::Reader;
use gridwave::{Grid, Neighbourhood, Path, Pos, Search};

fn main() -> std::process::ExitCode {
    shared::run(solve)
}

fn escape(map: &Grid<char>, start: Pos) -> shared::Result<Option<Path>> {
    let search = || Search::over(map, |_, &cell| cell != '#');
    let fire = search().starts(map.find_all(|&cell| cell == '*')).distances()?;
    let walker = search().start(start).distances()?;
    // Whoever is at an exit before the fire was ahead of it all the way.
    let exits = map.rim(&Neighbourhood::FOUR).filter_map(|exit| Some((walker.get(exit)?, exit)));
    let safe = exits.filter(|&(seconds, exit)| fire.get(exit).is_none_or(|burns| seconds < burns));
    Ok(safe.min().and_then(|(_, exit)| walker.path_to(exit)))
}

fn solve(input: &[u8], out: &mut shared::Output) -> shared::Result {
    let mut input = Reader::new(input)?;
    input.cases(|input| -> shared::Result {
        let [cols, rows] = input.numbers("the width and height")?;
        let map = input.grid(rows, cols, shared::one_of(".#@*"))?;
        let [start] = shared::exactly(input, &map, '@')?;
        let path = escape(&map, start)?;
        out.picture(|| shared::labelled(&map, '#').path(path.as_ref().map_or(&[], Path::cells)));
        out.answer_or(path.map(|path| path.steps() + 1), "IMPOSSIBLE");
        Ok(())
    })?;
    Ok(input.finish()?)
}
