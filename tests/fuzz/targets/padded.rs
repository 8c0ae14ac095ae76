//! Padded text: it keeps every character, and agrees with `parse` wherever that succeeds.
#![no_main]

use gridwave::Grid;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // No cell of the text can be a line end, so this fill tells the padding apart.
    let padded = Grid::parse_padded(text, '\n', Some).unwrap();
    let symbols = text.strip_prefix('\u{feff}').unwrap_or(text).replace(['\r', '\n'], "");
    assert!(padded.as_slice().iter().copied().filter(|&cell| cell != '\n').eq(symbols.chars()));
    match text.parse::<Grid<char>>() {
        Ok(grid) => assert_eq!(grid, padded),
        Err(_) => assert!(padded.as_slice().contains(&'\n')),
    }
});
