//! A level generator that rejects what cannot be solved, says why, and shows a walk through the rest.

use gridwave::{Grid, Key, KeyDoors, KeySet, KeyWalk, Pos, Search, Tile, render::Picture};

use crate::maps::Rng;

const START: Pos = Pos::new(0, 0);
const EXIT: Pos = Pos::new(6, 19);

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Rock,
    Ground,
    Gem(u16),
    Seal(u16),
}

fn tile(cell: Cell) -> Tile {
    match cell {
        Cell::Rock => Tile::Wall,
        Cell::Ground => Tile::Floor,
        Cell::Gem(colour) => Tile::Key(Key(colour)),
        Cell::Seal(colour) => Tile::Door(Key(colour)),
    }
}

/// Four rooms in a row, with a seal between each two and the gems anywhere.
fn generate(rng: &mut Rng) -> Grid<Cell> {
    let is_rock = |pos: Pos, rng: &mut Rng| [5, 10, 15].contains(&pos.col) || rng.chance(12);
    let mut level =
        Grid::from_fn(7, 20, |pos| if is_rock(pos, rng) { Cell::Rock } else { Cell::Ground }).unwrap();
    for (colour, col) in (0..).zip([5, 10, 15]) {
        level[(rng.below(7), col)] = Cell::Seal(colour);
        level[(rng.below(7), 5 * rng.below(4) + 1 + usize::from(colour))] = Cell::Gem(colour);
    }
    (level[START], level[EXIT]) = (Cell::Ground, Cell::Ground);
    level
}

fn check(level: &Grid<Cell>) -> Result<(), String> {
    let mut doors = KeyDoors::with_tiles(&KeySet::new(), |&cell| tile(cell));
    let region = Search::new(level, &mut doors).start(START).flood().unwrap();
    let haul = doors.into_haul(level, region);
    if haul.region().contains(EXIT) {
        return Ok(());
    }
    let &(door, key) = haul.locked_doors().first().ok_or("rock cuts off the exit")?;
    let gem = level.find(|&cell| cell == Cell::Gem(key.0)).unwrap();
    assert!(!haul.region().contains(gem));
    Err(format!("the seal at {door} needs {key}, which is out of reach at {gem}"))
}

#[test]
fn a_level_is_accepted_exactly_when_it_has_a_walk() {
    let mut rng = Rng(2);
    let (mut accepted, mut reasons) = (0, Vec::new());
    for _ in 0..300 {
        let level = generate(&mut rng);
        let tiles = level.map(|&cell| tile(cell));
        let walk = KeyWalk::new(&tiles).start(START).walk_to(EXIT).unwrap();
        if let Err(reason) = check(&level) {
            assert_eq!(walk, None, "{reason}\n{tiles}");
            reasons.push(reason);
            continue;
        }
        let walk = walk.expect("an accepted level has a walk");
        let picture = Picture::of_tiles(&tiles).walk(&walk).to_string();
        assert!(picture.starts_with('+') && picture.ends_with('+'), "{picture}");
        assert!(walk.cells().windows(2).all(|step| step[0].manhattan(step[1]) == 1), "{picture}");
        let mut held = KeySet::new();
        for &pos in walk.cells() {
            match level[pos] {
                Cell::Rock => panic!("the walk enters rock at {pos}\n{picture}"),
                Cell::Ground => {}
                Cell::Gem(colour) => held.extend([Key(colour)]),
                Cell::Seal(colour) => assert!(held.contains(Key(colour)), "{picture}"),
            }
        }
        assert_eq!((held.len(), walk.pickups().len()), (3, 3));
        accepted += 1;
    }
    assert!(accepted > 0);
    for cause in ["rock", "the seal"] {
        assert!(reasons.iter().any(|reason| reason.starts_with(cause)), "no level failed on {cause}");
    }
}
