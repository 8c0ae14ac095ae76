//! The Moving AI readers.
#![no_main]

use gridwave::format::{read_map, read_scenarios};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(map) = read_map(bytes) {
        assert!(map.len() <= bytes.len());
    }
    for scenario in read_scenarios(bytes).into_iter().flatten() {
        let has_size = (scenario.rows, scenario.cols) != (0, 0);
        for pos in [scenario.start, scenario.goal] {
            assert!(!has_size || (pos.row < scenario.rows && pos.col < scenario.cols));
        }
        assert!(scenario.length >= 0.0);
    }
});
