use gridwave::render::Picture;
use gridwave::{Grid, KeySet, KeyWalk, Search, collect_documents};

use crate::{chars, maps, positions, tiles};

#[test]
fn text_shows_regions_paths_and_aligned_distances() {
    let grid = chars("......#.\n#####.#.\n......#.");
    let (search, picture) = (
        || Search::over(&grid, |_, &cell| cell == '.').start((0, 0)),
        || Picture::new(&grid, |&cell| cell == '.'),
    );
    let drawn = picture().region(&search().flood().unwrap()).path(&positions([(0, 0), (0, 1), (9, 9)]));
    assert_eq!(drawn.to_string(), "++~~~~#.\n#####~#.\n~~~~~~#.");
    let expected = " 0  1  2  3  4  5  #  .\n #  #  #  #  #  6  #  .\n12 11 10  9  8  7  #  .";
    assert_eq!(picture().distances(&search().distances().unwrap()).to_string(), expected);
}

#[test]
fn a_haul_and_a_walk_tell_each_state_apart() {
    let level = tiles("#########\n.aA$BbC$#\n#########");
    let picture = Picture::of_tiles(&level).haul(&collect_documents(&level, &KeySet::new()));
    assert_eq!(picture.to_string().lines().nth(1), Some("~a/$BbC!#"));
    let svg = picture.to_svg();
    let badges = svg.lines().filter(|line| line.contains(r#"stroke-width=".09""#));
    let looks: std::collections::BTreeSet<_> =
        badges.map(|line| (line.split(" d=").next(), line.rsplit('m').next())).collect();
    assert_eq!(looks.len(), 7);

    let walk = KeyWalk::new(&level).start((1, 0)).collect_documents().unwrap();
    assert_eq!(Picture::of_tiles(&level).walk(&walk).to_string().lines().nth(1), Some("+a/$BbC$#"));
}

#[test]
fn svg_escapes_cell_text() {
    let grid = chars("<&>\u{1}");
    let svg = Picture::new(&grid, |_| true).labels(|pos| Some(grid[pos])).to_svg();
    assert!([">&lt;<", ">&amp;<", ">&gt;<", ">\u{fffd}<"].iter().all(|text| svg.contains(text)));
}

#[test]
fn svg_merges_runs() {
    let stripes = Grid::from_fn(2, 512, |pos| pos.col < 12).unwrap();
    assert!(
        Picture::new(&stripes, |&open| open).to_svg().contains(r#"d="M12 0h500v1h-500zM12 1h500v1h-500z""#)
    );

    let caves = maps::caves(&mut maps::Rng(1), 512);
    let distances =
        Search::over(&caves, |_, &open| open).start(maps::mainland(&caves)[0]).distances().unwrap();
    let svg = Picture::new(&caves, |&open| open).distances(&distances).to_svg();
    assert!(svg.len() < 1_000_000 && svg.matches('<').count() < 50, "{} bytes", svg.len());
}
