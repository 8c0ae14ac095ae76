//! The eight-way length of each scenario of a Moving AI benchmark, or -1 where there is no way.
//!
//! `cargo run --example movingai -- examples/maps/cove.map examples/maps/cove.map.scen --show`

mod shared;

use std::ffi::OsString;

use gridwave::format::{Ground, Scenario, read_map, read_scenarios};
use gridwave::render::Picture;
use gridwave::{Corners, EntryCost, Neighbourhood, Route, Router, Scratch};

/// 8119 / 5741 is the square root of 2 to eight figures.
const STRAIGHT: u64 = 5741;
const DIAGONAL: u64 = 8119;

fn main() -> std::process::ExitCode {
    shared::run_on_files("MAP SCEN", solve)
}

fn solve(files: &[OsString], out: &mut shared::Output) -> shared::Result {
    let [map_file, scenario_file] = files else { return Err("expected two files: MAP SCEN".into()) };
    let map = read_map(shared::read(map_file)?).map_err(shared::in_file(map_file))?;
    let scenarios = read_scenarios(shared::read(scenario_file)?).map_err(shared::in_file(scenario_file))?;

    let mut scratch = Scratch::new();
    for (number, scenario) in (1..).zip(scenarios) {
        let refuse = |problem| shared::in_file(scenario_file)(format!("scenario {number} {problem}"));
        let Scenario { rows, cols, start, goal, .. } = scenario;
        // The older form of the file gives no size.
        if rows != 0 && (rows, cols) != (map.rows(), map.cols()) {
            return Err(refuse(format!("is for another map, {cols} wide and {rows} high")).into());
        }
        if let Some(pos) = [start, goal].into_iter().find(|pos| !map.contains(pos)) {
            return Err(refuse(format!("leaves the map, at x {} and y {}", pos.col, pos.row)).into());
        }
        // A walker keeps to the kind of ground that it starts on, land or water. A wall leads nowhere.
        let home = map[start];
        let walking = EntryCost::new(&map, |_, &ground| home.leads_to(ground).then_some(1))
            .neighbourhood(Neighbourhood::eight(Corners::BothSidesFree))
            .weights(STRAIGHT, DIAGONAL)
            .min_cost(1);
        let route = Router::new(&map, &walking).scratch(&mut scratch).start(start).route_to(goal)?;
        let is_open = |&ground: &Ground| ground.is_land() || ground == Ground::Water;
        out.picture(|| Picture::new(&map, is_open).path(route.as_ref().map_or(&[], Route::cells)));
        let length = route.map(|route| (route.cost() * 10_000 + STRAIGHT / 2) / STRAIGHT);
        out.answer_or(length.map(|length| format!("{}.{:04}", length / 10_000, length % 10_000)), "-1");
    }
    Ok(())
}
