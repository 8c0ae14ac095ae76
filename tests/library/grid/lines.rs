use gridwave::{Grid, Neighbourhood, Pos};

fn signed(pos: Pos) -> [i128; 2] {
    [pos.row as i128, pos.col as i128]
}

/// The line has the fewest moves, and each cell is the nearest to its share of the way: the first, if two are.
/// `squared` gives the true length of an offset.
fn check(line: fn(Pos, Pos) -> Vec<Pos>, moves: &Neighbourhood, squared: fn(i128, i128) -> i128) {
    let open = Grid::filled(9, 10, true).unwrap();
    for from in open.positions() {
        let distances = crate::oracle::distances(&open, moves, &[from]);
        for to in open.positions() {
            let cells = line(from, to);
            assert_eq!((cells[0], cells[cells.len() - 1]), (from, to));
            assert_eq!(distances[to].map(|steps| steps as usize + 1), Some(cells.len()));
            crate::oracle::assert_walkable(&open, moves, &cells);
            assert!(line(to, from).iter().rev().eq(&cells), "{from} to {to}");

            let steps = cells.len() as i128 - 1;
            for (step, &cell) in (0..).zip(&cells).skip(1) {
                let miss = |pos: &Pos| {
                    let along = |axis: usize| {
                        signed(*pos)[axis] * steps
                            - signed(from)[axis] * (steps - step)
                            - signed(to)[axis] * step
                    };
                    squared(along(0), along(1))
                };
                assert_eq!(open.positions().min_by_key(miss), Some(cell), "{from} to {to}");
            }
        }
    }
}

#[test]
fn a_line_keeps_to_the_nearest_squares() {
    check(
        |from, to| from.line_to(to).collect(),
        &Neighbourhood::EIGHT,
        |down, right| down * down + right * right,
    );
}

#[test]
fn a_hex_line_keeps_to_the_nearest_hexes() {
    let squared = |down, right| down * down + down * right + right * right;
    check(|from, to| from.hex_line_to(to).collect(), &Neighbourhood::HEX, squared);
}

#[test]
fn lines_between_the_farthest_positions_are_lazy_and_do_not_overflow() {
    const FAR: usize = usize::MAX;
    let far = Pos::new(FAR, FAR);
    assert!(far.line_to((0, 0)).take(2).eq([far, Pos::new(FAR - 1, FAR - 1)]));
    assert!(far.hex_line_to((0, 0)).take(3).eq([far, Pos::new(FAR - 1, FAR), Pos::new(FAR - 1, FAR - 1)]));
    assert!(far.line_to(far).eq([far]) && far.hex_line_to(far).eq([far]));
    assert_eq!(far.hex_line_to((0, 0)).size_hint(), (FAR, None));
    assert_eq!(Pos::new(3, 9).line_to((5, 0)).size_hint(), (10, Some(10)));
}
