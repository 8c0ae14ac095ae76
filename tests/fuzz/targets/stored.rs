//! Loading through `serde`, from a text format and from a binary one.
#![no_main]

use gridwave::{Grid, KeySet, Pos, Tile, collect_documents};

type Saved = (Grid<Tile>, KeySet, Pos);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for saved in
        [serde_json::from_slice::<Saved>(bytes).ok(), postcard::from_bytes(bytes).ok()].into_iter().flatten()
    {
        assert_eq!(saved.0.as_slice().len(), saved.0.rows() * saved.0.cols());
        assert!(collect_documents(&saved.0, &saved.1).region().len() <= saved.0.len());
        assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&saved).unwrap()), Ok(saved));
    }
});
