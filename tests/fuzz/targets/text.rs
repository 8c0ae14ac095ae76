//! Grid text and key lists: what parses must print as text that parses the same.
#![no_main]

use gridwave::render::Picture;
use gridwave::{Grid, KeySet, Tile};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(grid) = text.parse::<Grid<char>>() {
        // The mark in front is dropped, so one that is a cell is kept.
        assert_eq!(format!("\u{feff}{grid}").parse().as_ref(), Ok(&grid));
        let picture = Picture::new(&grid, |_| true).labels(|pos| Some(grid[pos]));
        assert_eq!(picture.to_string().lines().count(), grid.rows());
    }
    if let Ok(grid) = text.parse::<Grid<Tile>>() {
        assert_eq!(grid.to_string().parse(), Ok(grid));
    }
    if let Ok(keys) = text.parse::<KeySet>() {
        assert_eq!(keys.to_string().parse(), Ok(keys));
    }
});
