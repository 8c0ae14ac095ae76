//! The cells on a shortest way from the top left of a maze to the bottom right, or -1 (Baekjoon 2178).
//!
//! `cargo run --example maze -- examples/maps/maze.txt --show`

mod shared;

use gridwave::format::read_maze;
use gridwave::render::Picture;
use gridwave::{Path, shortest_path};

fn main() -> std::process::ExitCode {
    shared::run(solve)
}

fn solve(input: &[u8], out: &mut shared::Output) -> shared::Result {
    let maze = read_maze(input)?;
    let path = shortest_path(&maze, (0, 0), (maze.rows() - 1, maze.cols() - 1), |&open| open)?;
    let cells = path.as_ref().map(Path::cells);
    out.picture(|| Picture::new(&maze, |&open| open).path(cells.unwrap_or_default()));
    out.answer_or(cells.map(<[_]>::len), "-1");
    Ok(())
}
