//! `collect_documents` against a textbook queue with deferred doors.

use std::collections::VecDeque;

use gridwave::format::read_keys;
use gridwave::{Grid, Key, KeySet, Tile, collect_documents};

use crate::courses::{Course, data_folder};
use crate::maps::{Rng, furnish, rooms};
use crate::timing::{Table, float, race};

/// The Moving AI maps that the walker can enter from outside.
const OPEN_EDGED: [&str; 5] =
    ["16room_000", "Aftershock", "Berlin_0_256", "random512-10-0", "random512-40-0"];

/// It only counts. It gets its grid as bytes, already padded with floor.
fn textbook(padded: &Grid<u8>, mut held: u32) -> usize {
    let (rows, cols, cells) = (padded.rows(), padded.cols(), padded.as_slice());
    let mut seen = vec![false; cells.len()];
    let mut waiting: [Vec<(usize, usize)>; 26] = Default::default();
    let (mut queue, mut documents) = (VecDeque::from([(0_usize, 0_usize)]), 0);
    seen[0] = true;
    while let Some((row, col)) = queue.pop_front() {
        for (row, col) in
            [(row.wrapping_sub(1), col), (row, col.wrapping_sub(1)), (row, col + 1), (row + 1, col)]
        {
            if row >= rows || col >= cols || seen[row * cols + col] || cells[row * cols + col] == b'#' {
                continue;
            }
            seen[row * cols + col] = true;
            match cells[row * cols + col] {
                b'$' => documents += 1,
                key @ b'a'..=b'z' if held >> (key - b'a') & 1 == 0 => {
                    held |= 1 << (key - b'a');
                    queue.extend(waiting[usize::from(key - b'a')].drain(..));
                }
                door @ b'A'..=b'Z' if held >> (door - b'A') & 1 == 0 => {
                    waiting[usize::from(door - b'A')].push((row, col));
                    continue;
                }
                _ => {}
            }
            queue.push_back((row, col));
        }
    }
    documents
}

fn times(cases: &[(Grid<Tile>, KeySet)]) -> [f64; 2] {
    let as_text =
        |grid: &Grid<Tile>| grid.map(|tile| u8::try_from(tile.symbol().unwrap()).unwrap()).padded(1, b'.');
    let as_bits = |keys: &KeySet| keys.iter().map(|key| 1 << key.0).sum();
    let prepared: Vec<_> = cases.iter().map(|(grid, keys)| (as_text(grid), as_bits(keys))).collect();
    race::<Vec<usize>, 2>([
        &mut || cases.iter().map(|(grid, keys)| collect_documents(grid, keys).documents().len()).collect(),
        &mut || prepared.iter().map(|(grid, keys)| textbook(grid, *keys)).collect(),
    ])
}

pub(crate) fn collect(courses: &[Course]) {
    let rng = &mut Rng(2);
    let (name, cases): (_, Vec<_>) = if let Some(folder) = data_folder() {
        let cases = read_keys(std::fs::read(folder.join("keys/K.in")).unwrap()).unwrap();
        ("K.in", cases.into_iter().map(|case| (case.grid, case.keys)).collect())
    } else {
        let floors: Vec<_> = (0..40).map(|_| rooms(rng, 61, 6)).collect();
        ("40 buildings", floors.iter().map(|floor| (furnish(rng, floor, 5, 26), KeySet::new())).collect())
    };
    Table::new("collect_documents on small buildings", &["textbook"]).row(name, 1, &times(&cases));

    let mut table = Table::new("collect_documents with 1% each of keys, doors and documents", &["textbook"]);
    for course in
        courses.iter().filter(|course| data_folder().is_none() || OPEN_EDGED.contains(&course.name.as_str()))
    {
        let level = furnish(rng, &course.grid.map(|&cell| cell == b'.'), 1, 26);
        // A flood that gets nowhere would measure nothing.
        if collect_documents(&level, &KeySet::new()).region().len() > level.len() / 100 {
            table.row(&course.name, 1, &times(&[(level, KeySet::new())]));
        }
    }
    table.summarise();

    println!("\na chain of keys and doors, each key at the far side from its door");
    for links in [1_000, 10_000, 60_000] {
        let level = chain(links);
        let [time] = race([&mut || {
            assert_eq!(collect_documents(&level, &KeySet::new()).opened_doors().len(), links.into());
        }]);
        println!("{links:6} links: {:.1} ns a cell", time * 1e9 / float(level.len()));
    }
}

/// A corridor that runs both ways from one entrance, with each door on the other side from its key.
fn chain(links: u16) -> Grid<Tile> {
    let middle = usize::from(links) + 2;
    let mut level = Grid::filled(3, 2 * middle + 1, Tile::Wall).unwrap();
    (level[(0, middle)], level[(1, middle)]) = (Tile::Floor, Tile::Key(Key(0)));
    for link in 0..links {
        let place = |out: usize| if link % 2 == 0 { middle + out } else { middle - out };
        let out = usize::from(link / 2 * 2) + 1;
        (level[(1, place(out))], level[(1, place(out + 1))]) =
            (Tile::Door(Key(link)), Tile::Key(Key(link + 1)));
    }
    level
}
