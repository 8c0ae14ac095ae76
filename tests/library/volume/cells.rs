use gridwave::{Grid, Grid3, GridError, Neighbourhood, Neighbourhood3, Pos3, Wrap};

use super::floors;
use crate::maps::Rng;
use crate::space::{Moves, Space};

#[test]
fn every_constructor_gives_the_same_cells() {
    let numbers: Vec<usize> = (0..24).collect();
    let mut grid = Grid3::from_fn(2, 3, 4, |pos| pos.floor * 12 + pos.row * 4 + pos.col).unwrap();
    assert_eq!(grid, Grid3::from_slice(2, 3, 4, &numbers).unwrap());
    assert_eq!(grid, Grid3::from_vec(2, 3, 4, numbers.clone()).unwrap());
    assert_eq!(grid, Grid3::from_floors(grid.iter_floors().map(|floor| floor.map(|&it| it))).unwrap());
    assert_ne!(grid, Grid3::from_slice(3, 2, 4, &numbers).unwrap());
    assert_eq!((grid.floors(), grid.rows(), grid.cols(), grid.len()), (2, 3, 4, 24));
    assert!(
        grid.iter().eq(grid.positions().zip(&numbers)) && grid.iter().all(|(pos, &cell)| grid[pos] == cell)
    );
    assert_eq!(grid.iter().next_back(), Some((Pos3::new(1, 2, 3), &23)));
    assert_eq!(grid.find(|&cell| cell == 17), Some(Pos3::new(1, 1, 1)));

    grid.floor_mut(1).unwrap()[(2, 0)] = 99;
    assert_eq!((grid.get((1, 2, 0)), grid.floor(1).unwrap()[(2, 0)]), (Some(&99), 99));
    assert!(grid.floor(2).is_none() && grid.floor_mut(usize::MAX).is_none());
    for outside in [(2, 0, 0), (0, 3, 0), (0, 0, 4), (usize::MAX, usize::MAX, 0)] {
        assert!(grid.get(outside).is_none() && grid.get_mut(outside).is_none());
    }
}

#[test]
#[should_panic = "(0, 3, 0) is outside the 2x3x4 grid"]
fn a_row_past_the_last_is_not_on_the_next_floor() {
    assert_eq!(Grid3::filled(2, 3, 4, 0).unwrap()[(0, 3, 0)], 0);
}

#[test]
fn bad_sizes_are_named() {
    let ragged =
        Grid3::from_floors([(2, 3), (2, 3), (3, 2)].map(|(rows, cols)| Grid::filled(rows, cols, 0).unwrap()));
    assert_eq!(ragged.unwrap_err().to_string(), "floor 2 is 3x2, but floor 0 is 2x3");
    assert_eq!(
        Grid3::from_vec(2, 2, 2, vec![0; 7]).unwrap_err().to_string(),
        "7 cells do not make a 2x2x2 grid"
    );
    assert!(Grid3::filled(1624, 1624, 1624, ()).is_ok());
    let most = usize::MAX;
    for (floors, rows, cols) in
        [(1625, 1625, 1625), (most, most, most), (0, most, 1), (most, 0, 0), (1 << 29, 1, 1)]
    {
        assert_eq!(
            Grid3::filled(floors, rows, cols, ()),
            Err(GridError::VolumeTooLarge { floors, rows, cols })
        );
    }
}

#[test]
fn floors_are_shown_one_after_another() {
    assert_eq!(floors("ab/cd|ef/gh").to_string(), "ab\ncd\n\nef\ngh");
    assert_eq!(
        format!("{:?}", Grid3::filled(2, 1, 1, 7).unwrap()),
        "Grid3 2x1x1\nfloor 0: Grid 1x1\n  7\nfloor 1: Grid 1x1\n  7"
    );
}

#[test]
fn neighbours_are_the_moves_of_an_open_volume() {
    let cylinder = Moves::Flat(Neighbourhood::KNIGHT.wrapping(Wrap::TopBottom));
    for moves in (0..30).map(|seed| Moves::any(&mut Rng(seed))).chain([cylinder]) {
        let space = Space::new(Grid3::filled(3, 4, 2, Some(1)).unwrap(), moves, [1; 3]);
        for pos in space.costs.positions() {
            let mut found: Vec<Pos3> = space.costs.neighbours(pos, &space.moves.neighbourhood()).collect();
            let mut truth: Vec<Pos3> =
                space.steps(pos).iter().map(|step| step.0).filter(|&to| to != pos).collect();
            found.sort();
            truth.sort();
            truth.dedup();
            assert_eq!(found, truth);
        }
        assert_eq!(space.costs.neighbours((3, 0, 0), &Neighbourhood3::SIX).count(), 0);
    }
}

#[cfg(feature = "serde")]
#[test]
fn stored_forms_stay_as_they_are() {
    let grid = Grid3::from_vec(2, 1, 2, vec![1, 2, 3, 4]).unwrap();
    let text = r#"[{"floors":2,"rows":1,"cols":2,"cells":[1,2,3,4]},{"floor":1,"row":0,"col":5}]"#;
    let value = (grid, Pos3::new(1, 0, 5));
    assert_eq!(serde_json::to_string(&value).unwrap(), text);
    assert_eq!(serde_json::from_str::<(Grid3<u8>, Pos3)>(text).unwrap(), value);
    assert_eq!(postcard::to_allocvec(&value).unwrap(), [2, 1, 2, 4, 1, 2, 3, 4, 1, 0, 5]);
    let short = serde_json::from_str::<Grid3<u8>>(r#"{"floors":2,"rows":1,"cols":2,"cells":[1]}"#);
    assert!(short.unwrap_err().to_string().starts_with("1 cells do not make a 2x1x2 grid"));
}

#[test]
fn the_cells_of_a_volume_come_from_either_end() {
    let grid = Grid3::from_vec(2, 1, 2, vec!['a', 'b', 'c', 'd']).unwrap();
    let mut cells = grid.iter();
    assert_eq!(cells.next_back(), Some((Pos3::new(1, 0, 1), &'d')));
    assert_eq!(cells.next(), Some((Pos3::new(0, 0, 0), &'a')));
    assert_eq!(cells.len(), 2);
}
