//! A paint program's magic wand, which selects and paints in the caller's own RGB bytes.

use gridwave::{Grid, Pos, Search, SearchError};

use crate::maps::Rng;

const WIDTH: usize = 150;
const HEIGHT: usize = 40;
const RED: [u8; 3] = [255, 0, 0];

/// Paints the pixels joined to `click` whose colour is within `tolerance` of its own, and counts them.
fn fill(bytes: &mut [u8], click: Pos, tolerance: u8) -> Result<usize, SearchError> {
    let mut image = Grid::from_storage(HEIGHT, WIDTH, bytes.as_chunks_mut::<3>().0).unwrap();
    let target = image.get(click).copied().unwrap_or_default();
    let is_like = |pixel: &[u8; 3]| pixel.iter().zip(target).all(|(a, b)| a.abs_diff(b) <= tolerance);
    let selection = Search::over(&image, |_, pixel| is_like(pixel)).start(click).flood()?;
    for pos in &selection {
        image[pos] = RED;
    }
    Ok(selection.len())
}

fn in_disc(pos: Pos, centre_col: usize) -> bool {
    pos.row.abs_diff(20).pow(2) + pos.col.abs_diff(centre_col).pow(2) <= 15 * 15
}

/// Two light discs on a dark ground, with up to 8 levels of noise in each channel.
fn photo() -> Grid<[u8; 3]> {
    let mut rng = Rng(3);
    let pixel = |pos| {
        let base = if in_disc(pos, 64) || in_disc(pos, 128) { 200 } else { 40 };
        [base; 3].map(|level| u8::try_from(level + rng.below(9)).unwrap())
    };
    Grid::from_fn(HEIGHT, WIDTH, pixel).unwrap()
}

#[test]
fn only_the_clicked_disc_is_painted() {
    let mut expected = photo();
    let mut bytes = expected.as_slice().concat();
    for pos in expected.positions().filter(|&pos| in_disc(pos, 64)) {
        expected[pos] = RED;
    }
    assert_eq!(fill(&mut bytes, Pos::new(20, 64), 8), Ok(expected.find_all(|&pixel| pixel == RED).count()));
    assert_eq!(bytes, expected.as_slice().concat());
}

#[test]
fn the_selection_grows_with_the_tolerance() {
    let painted = |tolerance| fill(&mut photo().as_slice().concat(), Pos::new(20, 64), tolerance).unwrap();
    let [exact, disc, everything] = [0, 8, 255].map(painted);
    assert!(0 < exact && exact < disc && disc < everything);
    assert_eq!(everything, WIDTH * HEIGHT);
}

#[test]
fn a_click_outside_paints_nothing() {
    let mut bytes = photo().as_slice().concat();
    assert!(matches!(fill(&mut bytes, Pos::new(HEIGHT, 0), 255), Err(SearchError::OutsideGrid { .. })));
    assert_eq!(bytes, photo().as_slice().concat());
}
