//! The 26-way length of each scenario of a voxel benchmark (Brewer and Sturtevant), or -1 where there is no way.
//!
//! `cargo run --example voxels -- examples/maps/arch.3dmap examples/maps/arch.3dmap.3dscen --show`

mod shared;

use std::ffi::OsString;
use std::str::FromStr;

use gridwave::format::Reader;
use gridwave::render::Picture;
use gridwave::{Corners, Grid3, Neighbourhood3, Pos3, Route, Router3, Scratch};

/// These are to each other as 1, the square root of 2 and that of 3, to seven figures.
const STRAIGHT: u64 = 2_107_560;
const DIAGONAL: u64 = 2_980_540;
const CORNER: u64 = 3_650_401;

const SCENARIO: &str = "`start_x start_y start_z goal_x goal_y goal_z length ratio`";

fn main() -> std::process::ExitCode {
    shared::run_on_files("MAP SCEN", solve)
}

fn solve(files: &[OsString], out: &mut shared::Output) -> shared::Result {
    let [map_file, scenario_file] = files else { return Err("expected two files: MAP SCEN".into()) };
    let blocked = read_map(&shared::read(map_file)?).map_err(shared::in_file(map_file))?;
    let trips =
        read_trips(&shared::read(scenario_file)?, &blocked).map_err(shared::in_file(scenario_file))?;

    let mut scratch = Scratch::new();
    for [start, goal] in trips {
        let router = Router3::over(&blocked, |_, &blocked| (!blocked).then_some(1))
            .neighbourhood(Neighbourhood3::twenty_six(Corners::BothSidesFree))
            .weights(STRAIGHT, DIAGONAL, CORNER)
            .scratch(&mut scratch);
        // A router would walk off a blocked start.
        let route = if blocked[start] { None } else { router.start(start).route_to(goal)? };
        let cells = route.as_ref().map_or(&[][..], Route::cells);
        out.picture(|| seen_from_above(&blocked, cells));
        let length = route.map(|route| (route.cost() * 10_000 + STRAIGHT / 2) / STRAIGHT);
        out.answer_or(length.map(|length| format!("{}.{:04}", length / 10_000, length % 10_000)), "-1");
    }
    Ok(())
}

/// The route, over the walls of the floor on which it starts.
fn seen_from_above(blocked: &Grid3<bool>, cells: &[Pos3]) -> Picture {
    let floor =
        blocked.floor(cells.first().map_or(0, |start| start.floor)).expect("a start is on some floor");
    Picture::new(&floor, |&blocked| !blocked)
        .path(&cells.iter().map(|pos| pos.on_floor()).collect::<Vec<_>>())
}

/// `voxel X Y Z`, and then `x y z` for each blocked voxel. Here z is the floor, y the row and x the column.
fn read_map(bytes: &[u8]) -> shared::Result<Grid3<bool>> {
    const HEADER: &str = "`voxel X Y Z`";
    let mut input = Reader::new(bytes)?;
    let words = input.words(HEADER)?;
    let [cols, rows, floors] = match &words[..] {
        [keyword, size @ ..] if keyword.eq_ignore_ascii_case("voxel") => numbers(&input, size, HEADER)?,
        _ => return Err(unexpected(&input, HEADER, &words).into()),
    };
    let mut blocked = Grid3::filled(floors, rows, cols, false)
        .map_err(|error| format!("line {}: {error}", input.line()))?;
    while !input.is_at_end() {
        let place = input.numbers("a voxel's x, y and z")?;
        let pos = inside(&input, &blocked, place)?;
        blocked[pos] = true;
    }
    Ok(blocked)
}

/// `version 1`, the map's name, and then a line for each scenario.
fn read_trips(bytes: &[u8], map: &Grid3<bool>) -> shared::Result<Vec<[Pos3; 2]>> {
    let mut input = Reader::new(bytes)?;
    let version = input.words("`version 1`")?;
    if !matches!(version.join(" ").to_lowercase().as_str(), "version 1" | "version 1.0") {
        return Err(unexpected(&input, "`version 1`", &version).into());
    }
    // If the name were missing, the first scenario would be taken for it.
    let name = input.words("the map's name")?;
    if name.len() > 1 && name.iter().all(|word| word.parse::<f64>().is_ok()) {
        return Err(unexpected(&input, "the map's name", &name).into());
    }
    let mut trips = Vec::new();
    while !input.is_at_end() {
        let words = input.words(SCENARIO)?;
        if words.len() != 8 {
            return Err(unexpected(&input, SCENARIO, &words).into());
        }
        let start = inside(&input, map, numbers(&input, &words[..3], "the start's x, y and z")?)?;
        let goal = inside(&input, map, numbers(&input, &words[3..6], "the goal's x, y and z")?)?;
        numbers::<f64, 2>(&input, &words[6..], "the length and the ratio")?;
        trips.push([start, goal]);
    }
    Ok(trips)
}

fn numbers<V: FromStr, const N: usize>(
    input: &Reader<'_>,
    words: &[String],
    what: &str,
) -> Result<[V; N], String> {
    let numbers: Option<Vec<V>> = words.iter().map(|word| word.parse().ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| unexpected(input, what, words))
}

fn unexpected(input: &Reader<'_>, expected: &str, words: &[String]) -> String {
    let found: String = words.join(" ").chars().take(80).collect();
    format!("line {}: expected {expected}, found {found:?}", input.line())
}

fn inside(input: &Reader<'_>, map: &Grid3<bool>, [x, y, z]: [usize; 3]) -> Result<Pos3, String> {
    let outside = || {
        let size = format!("{} {} {}", map.cols(), map.rows(), map.floors());
        format!("line {}: the voxel {x} {y} {z} is outside a map of size {size}", input.line())
    };
    Some(Pos3::new(z, y, x)).filter(|pos| map.contains(pos)).ok_or_else(outside)
}
