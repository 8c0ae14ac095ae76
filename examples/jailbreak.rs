//! The fewest doors `#` to open, from outside, to free both prisoners `$`, or -1 (BAPC 2013, J).
//!
//! `cargo run --example jailbreak -- examples/maps/jailbreak.txt --show`

mod shared;

use gridwave::format::Reader;
use gridwave::{EntryCost, Grid, Pos, Router};

fn main() -> std::process::ExitCode {
    shared::run(solve)
}

/// The ways of the helper and the two prisoners meet in some cell: the doors opened, and that cell.
fn best_meeting(prison: &Grid<char>, [one, other]: [Pos; 2]) -> shared::Result<Option<(u64, Pos)>> {
    let doors = |pos| u64::from(prison[pos] == '#');
    let policy = EntryCost::new(prison, |pos, &cell| (cell != '*').then(|| doors(pos)));
    let router = || Router::new(prison, &policy);
    let fields =
        [router().start_outside().costs()?, router().start(one).costs()?, router().start(other).costs()?];
    // All three pay for a door in the cell where they meet, but it is opened once.
    let total = |pos| Some(fields.iter().map(|costs| costs.get(pos)).sum::<Option<u64>>()? - 2 * doors(pos));
    Ok(prison.positions().filter_map(|pos| Some((total(pos)?, pos))).min())
}

fn solve(input: &[u8], out: &mut shared::Output) -> shared::Result {
    let mut input = Reader::new(input)?;
    input.cases(|input| -> shared::Result {
        // The border lets the ways meet outside.
        let prison = shared::sized_grid(input, ".*#$")?.try_padded(1, '.')?;
        let meeting = best_meeting(&prison, shared::exactly(input, &prison, '$')?)?;
        let doors_as_bars = prison.map(|&cell| if cell == '#' { '|' } else { cell });
        out.picture(|| shared::labelled(&doors_as_bars, '*').path(meeting.map(|it| it.1).as_slice()));
        out.answer_or(meeting.map(|it| it.0), "-1");
        Ok(())
    })?;
    Ok(input.finish()?)
}
