//! Loading through `serde`, from a text format and from a binary one.
#![no_main]

use gridwave::{Grid, KeySet, Pos, Tile, collect_documents};

type Saved = (Grid<Tile>, KeySet, Pos);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for saved in
        [serde_json::from_slice::<Saved>(bytes).ok(), postcard::from_bytes(bytes).ok()].into_iter().flatten()
    {
        let (grid, keys, _) = &saved;
        assert_eq!(grid.as_slice().len(), grid.rows() * grid.cols());
        assert!(collect_documents(grid, keys).region().len() <= grid.len());
        assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&saved).unwrap()), Ok(saved));
    }
});
