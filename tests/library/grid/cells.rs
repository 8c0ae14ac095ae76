use std::collections::HashSet;

use gridwave::{Grid, GridError, Pos};

use crate::{chars, positions};

#[test]
fn every_constructor_makes_the_same_grid() {
    let cells = [0, 1, 2, 3, 4, 5];
    let grid = Grid::from_vec(2, 3, cells.to_vec()).unwrap();
    assert_eq!(grid, Grid::from_slice(2, 3, &cells).unwrap());
    assert_eq!(grid, Grid::from_storage(2, 3, cells).unwrap());
    assert_eq!(grid, Grid::from_fn(2, 3, |pos| pos.row * 3 + pos.col).unwrap());
    assert_eq!(grid, Grid::from_rows([[0, 1, 2], [3, 4, 5]]).unwrap());
    assert_eq!(grid, Grid::parse_with("012\n345", |symbol| symbol.to_string().parse().ok()).unwrap());
    assert_ne!(grid, Grid::from_slice(3, 2, &cells).unwrap());
    assert_eq!(HashSet::from([grid.clone(), grid.clone(), grid.transposed()]).len(), 2);
    assert_eq!(grid.into_vec(), cells);
}

#[test]
fn a_wrong_shape_is_an_error() {
    assert_eq!(Grid::from_vec(2, 2, vec![0; 3]), Err(GridError::WrongLength { rows: 2, cols: 2, found: 3 }));
    let ragged = Grid::from_rows([vec![1, 2], vec![3, 4], vec![5]]);
    assert_eq!(ragged, Err(GridError::RaggedRow { row: 2, expected: 2, found: 1 }));
}

#[test]
fn parsing_keeps_spaces_and_drops_only_what_is_round_the_grid() {
    for text in ["# \n  ", "\u{feff}# \r\n  \r\n", "\n\r\n# \r  \n\n"] {
        assert_eq!(chars(text), Grid::from_rows([['#', ' '], [' ', ' ']]).unwrap(), "{text:?}");
    }
    assert_eq!("A.".parse::<Grid<u8>>().unwrap().as_slice(), b"A.");
    assert_eq!(chars("\n\n"), Grid::default());
}

#[test]
fn parse_errors_give_the_place() {
    let message = |text: &str| text.parse::<Grid<u8>>().unwrap_err().to_string();
    assert_eq!(message("\n..\n.€"), "line 3, column 2: unknown symbol '€'");
    assert_eq!(message("..\r\n...\r\n"), "line 2, column 3: this row has 3 cells, but the first has 2");
    assert_eq!(message("..\n\n.."), "line 2, column 1: this row has 0 cells, but the first has 2");
}

#[test]
fn cells_are_read_and_written_by_position() {
    let mut buffer = [0; 6];
    let mut grid = Grid::from_storage(2, 3, &mut buffer[..]).unwrap();
    grid.iter_mut().for_each(|(pos, cell)| *cell = pos.col);
    grid[(1, 0)] = 7;
    *grid.get_mut((0, 2)).unwrap() = 7;
    assert_eq!((grid.get((0, 3)), grid.get((2, 0)), grid.get((1, 1))), (None, None, Some(&1)));
    assert_eq!(grid.find(|&cell| cell == 7), Some(Pos::new(0, 2)));
    assert!(grid.find_all(|&cell| cell == 7).eq(positions([(0, 2), (1, 0)])));
    assert_eq!(buffer, [0, 1, 7, 7, 1, 2]);
}

#[test]
#[should_panic(expected = "(0, 2) is outside the 2x2 grid")]
fn a_column_too_far_does_not_spill_into_the_next_row() {
    assert_eq!(chars("ab\ncd")[(0, 2)], 'c');
}

#[test]
fn iterators_run_in_reading_order() {
    let grid = chars("abc\ndef");
    assert!(grid.iter().all(|(pos, &cell)| grid[pos] == cell) && grid.iter().len() == 6);
    assert_eq!(grid.iter().skip(1).next_back(), Some((Pos::new(1, 2), &'f')));
    assert!(grid.positions().is_sorted() && grid.positions().len() == 6);
    assert!(grid.iter_rows().map(String::from_iter).eq(["abc", "def"]));
    assert!(grid.iter_cols().map(String::from_iter).eq(["ad", "be", "cf"]));
}

#[test]
fn transforms_move_every_cell() {
    let grid = chars("abc\ndef");
    assert_eq!(grid.transposed(), chars("ad\nbe\ncf"));
    assert_eq!(grid.flipped_left_right(), chars("cba\nfed"));
    assert_eq!(grid.flipped_top_bottom(), chars("def\nabc"));
    assert_eq!(grid.rotated_clockwise(), chars("da\neb\nfc"));
    assert_eq!(grid.rotated_anticlockwise(), chars("cf\nbe\nad"));
    assert_eq!(grid.rotated_half(), chars("fed\ncba"));
    assert_eq!(grid.map(char::to_ascii_uppercase), chars("ABC\nDEF"));
    assert_eq!(grid.padded(1, '.'), chars(".....\n.abc.\n.def.\n....."));
    assert_eq!(grid.padded(3, '.').cropped((3, 3), 2, 3).unwrap(), grid);
    assert!(matches!(grid.cropped((1, 1), 1, 3), Err(GridError::WindowOutside { .. })));
}

#[test]
fn printing_looks_like_the_grid() {
    let grid = Grid::from_rows([[1, 20], [300, 4]]).unwrap();
    assert_eq!(format!("{grid:?}"), "Grid 2x2\n    1  20\n  300   4");
    assert_eq!(format!("{grid:4}"), "   1  20\n 300   4");
}

#[test]
fn the_cells_can_be_changed_as_a_slice() {
    let mut grid = crate::chars("ab\ncd");
    grid.as_mut_slice().reverse();
    assert_eq!(grid, crate::chars("dc\nba"));
}

#[test]
fn parse_padded_fills_short_and_empty_rows() {
    let padded = |text| Grid::parse_padded(text, '_', Some).unwrap();
    assert_eq!(padded("###\n#@ ##\n#####").to_string(), "###__\n#@ ##\n#####");
    assert_eq!(padded("\u{feff}\r\né\r\n\r\n b\r \n\n").to_string(), "é_\n__\n b\n _");
    assert_eq!(padded("\n\n"), Grid::default());
    let digits = |text| Grid::parse_padded(text, '_', |symbol| symbol.to_digit(10));
    assert_eq!(digits("12\n34"), Grid::from_rows([[1, 2], [3, 4]]));
    assert_eq!(digits("\n12\n3").unwrap_err().to_string(), "line 3, column 2: unknown symbol '_'");
    for trimmed in ["###\n##", "###\n#@ ##\n#####"] {
        assert!(trimmed.parse::<Grid<char>>().unwrap_err().to_string().contains("parse_padded"));
    }
}

#[test]
fn x_and_y_convert_from_and_to_any_integer_type() {
    assert_eq!(Pos::from_xy(5_u8, 2_i128), Some(Pos::new(2, 5)));
    assert_eq!([Pos::from_xy(-1, 0), Pos::from_xy(0, i64::MIN), Pos::from_xy(u128::MAX, 0)], [None; 3]);
    assert_eq!(Pos::new(2, 255).to_xy(), Some((255_u8, 2)));
    assert_eq!([Pos::new(2, 128).to_xy::<i8>(), Pos::new(128, 2).to_xy()], [None; 2]);
}
