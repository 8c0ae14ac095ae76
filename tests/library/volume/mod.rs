//! Three dimensions, and links.

mod cells;
mod links;
mod routes;
mod searches;
mod stops;

use gridwave::{Grid, Grid3};

/// The floors are parted by `|`, and their rows by `/`.
fn floors(text: &str) -> Grid3<char> {
    Grid3::from_floors(text.split('|').map(|floor| floor.replace('/', "\n").parse::<Grid<char>>().unwrap()))
        .unwrap()
}
