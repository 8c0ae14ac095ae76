mod keys;

use gridwave::{Grid, KeySet, Tile};

use crate::maps::Rng;

/// A level with loops, duplicate keys, and doors whose keys are missing.
pub(crate) fn any_level(
    rng: &mut Rng,
    (rows, cols): (usize, usize),
    keys: usize,
    percent_special: usize,
) -> Grid<Tile> {
    let walls = rng.pick(&[5, 25, 40]);
    let tile = |_| match (rng.chance(walls), rng.chance(percent_special), rng.below(7)) {
        (true, ..) => Tile::Wall,
        (_, true, 0..3) => Tile::Key(rng.key(keys)),
        (_, true, 3..6) => Tile::Door(rng.key(keys + 1)),
        (_, true, _) => Tile::Document,
        (_, false, _) => Tile::Floor,
    };
    Grid::from_fn(rows, cols, tile).unwrap()
}

pub(crate) fn can_enter(tile: Tile, keys: &KeySet) -> bool {
    tile != Tile::Wall && !matches!(tile, Tile::Door(key) if !keys.contains(key))
}
