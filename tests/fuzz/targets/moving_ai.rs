//! The Moving AI readers.
#![no_main]

use gridwave::format::{read_map, read_scenarios};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(map) = read_map(bytes) {
        assert!(map.len() <= bytes.len());
    }
    for scenario in read_scenarios(bytes).into_iter().flatten() {
        assert!(
            scenario.start.row < scenario.rows && scenario.goal.col < scenario.cols && scenario.length >= 0.0
        );
    }
});
