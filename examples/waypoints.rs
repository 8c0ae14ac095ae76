//! The places at which to turn on the way from `@` to `$`, for a walker who can go at any angle.
//!
//! `cargo run --example waypoints -- examples/maps/waypoints.txt --svg docs/route.svg`

mod shared;

use gridwave::format::Reader;
use gridwave::render::Picture;
use gridwave::{Corners, Neighbourhood, Route, Router};

fn main() -> std::process::ExitCode {
    shared::run(solve)
}

fn solve(input: &[u8], out: &mut shared::Output) -> shared::Result {
    let mut input = Reader::new(input)?;
    let map = input.grid_to_end(shared::one_of(".#@$"))?;
    let [start] = shared::exactly(&input, &map, '@')?;
    let [goal] = shared::exactly(&input, &map, '$')?;

    let walking = Router::over(&map, |_, &cell| (cell != '#').then_some(1))
        .neighbourhood(Neighbourhood::eight(Corners::BothSidesFree))
        .weights(1000, 1414);
    let route = walking.start(start).route_to(goal)?;
    let cells = route.as_ref().map_or(&[][..], Route::cells);
    let waypoints = map.waypoints(cells, |_, &cell| cell != '#');

    out.picture(|| Picture::new(&map, |&cell| cell != '#').path(cells).waypoints(&waypoints));
    out.answer_or(route.map(|_| format!("{waypoints:?}")), "no way");
    Ok(())
}
