//! The stored forms. Users keep files in them, so these texts may never change.

use gridwave::{Grid, Key, KeySet, Pos, Tile};

type Sample = (Grid<Tile>, KeySet, Pos);

fn sample() -> Sample {
    let mut level = crate::tiles(".#$\n@a.");
    level[(1, 2)] = Tile::Door(Key(700));
    (level, KeySet::from_iter([2, 25, 700].map(Key)), Pos::new(1, 2))
}

/// Postcard numbers variants and names no fields, so it notices a change of order that JSON would not.
#[test]
fn version_1_opens_and_is_written_the_same_in_postcard() {
    const STORED: &[u8] = &[2, 3, 6, 0, 1, 2, 3, 4, 0, 5, 0xbc, 5, 3, 2, 25, 0xbc, 5, 1, 2];
    assert_eq!(postcard::from_bytes::<Sample>(STORED).unwrap(), sample());
    assert_eq!(postcard::to_allocvec(&sample()).unwrap(), STORED);
}

#[test]
fn version_1_opens_and_is_written_the_same_in_json() {
    const STORED: &str = concat!(
        r#"[{"rows":2,"cols":3,"cells":["Floor","Wall","Document","Start",{"Key":0},{"Door":700}]},"#,
        r#"[2,25,700],{"row":1,"col":2}]"#
    );
    let value = sample();
    assert_eq!(serde_json::from_str::<Sample>(STORED).unwrap(), value);
    assert_eq!(serde_json::to_string(&(value.0.view(), &value.1, value.2)).unwrap(), STORED);
}

#[test]
fn loading_checks_the_dimensions() {
    let message = |text| serde_json::from_str::<Grid<u8>>(text).unwrap_err().to_string();
    assert!(message(r#"{"rows":2,"cols":2,"cells":[1,2,3]}"#).contains("3 cells do not make a 2x2 grid"));
    assert!(message(r#"{"rows":65536,"cols":65536,"cells":[]}"#).contains("too large"));
}
