//! The maze and keys readers and `Reader`, and the searches on what they accept.
#![no_main]

use gridwave::format::{Reader, read_keys, read_maze};
use gridwave::{KeyWalk, Tile, collect_documents, shortest_path};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match read_maze(bytes) {
        Ok(maze) => {
            assert!(shortest_path(&maze, (0, 0), (maze.rows() - 1, maze.cols() - 1), |&it| it).is_ok())
        }
        Err(error) => assert!(error.line() > 0 && error.to_string().starts_with("line ")),
    }
    let mut levels: Vec<_> =
        read_keys(bytes).into_iter().flatten().map(|case| (case.grid, case.keys)).collect();
    let bare =
        Reader::new(bytes).and_then(|mut reader| reader.grid_to_end(|symbol| Tile::try_from(symbol).ok()));
    levels.extend(bare.map(|grid| (grid, Default::default())));
    for (grid, keys) in levels {
        let walks = KeyWalk::new(&grid).keys(&keys).start_outside().node_budget(300);
        let greedy = walks.clone().collect_documents_greedily().unwrap();
        let taken = greedy.pickups().iter().filter(|&pos| grid[pos] == Tile::Document).count();
        assert_eq!(taken, collect_documents(&grid, &keys).documents().len());
        assert!(walks.collect_documents().ok().is_none_or(|shortest| shortest.steps() <= greedy.steps()));
    }
});
