//! The least effort of eight-way trips on a lake, where going with the current is free (`UVa` 11573).
//!
//! `cargo run --example ocean_currents -- examples/maps/ocean_currents.txt --show`

mod shared;

use gridwave::format::Reader;
use gridwave::render::Picture;
use gridwave::{Neighbourhood, Router, Scratch, StepCost};

fn main() -> std::process::ExitCode {
    shared::run(solve)
}

/// By digit: north, and on clockwise.
const CURRENTS: [(isize, isize); 8] = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)];

fn solve(input: &[u8], out: &mut shared::Output) -> shared::Result {
    let mut input = Reader::new(input)?;
    let mut scratch = Scratch::new();
    let lake = shared::sized_grid(&mut input, "01234567")?;
    let current = |digit: &char| CURRENTS[*digit as usize - '0' as usize];
    let rowing = StepCost::new(&lake, |step| Some(u64::from(step.offset != current(step.from_cell))))
        .neighbourhood(Neighbourhood::EIGHT);
    input.cases(|input| -> shared::Result {
        let [r1, c1, r2, c2] = input.numbers("a trip: r1 c1 r2 c2")?;
        let start = shared::one_based(input, &lake, r1, c1)?;
        let goal = shared::one_based(input, &lake, r2, c2)?;
        let route = Router::new(&lake, &rowing).scratch(&mut scratch).start(start).route_to(goal)?;
        let route = route.ok_or("every cell of a lake can be reached")?;
        out.picture(|| Picture::new(&lake, |_| true).path(route.cells()));
        out.answer(route.cost());
        Ok(())
    })?;
    Ok(input.finish()?)
}
