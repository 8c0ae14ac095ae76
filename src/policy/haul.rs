use alloc::vec::Vec;

use super::{Key, KeySet};
use crate::engine::Region;
use crate::grid::Pos;

/// What a walker can get from a level of keys and doors, and what stands in the way of the rest.
///
/// ```
/// use gridwave::{Grid, KeySet, Tile, collect_documents};
///
/// let level: Grid<Tile> = "######\n$aAB$#\n######".parse()?;
/// let haul = collect_documents(&level, &KeySet::new());
/// assert_eq!(haul.documents().len(), 1);
/// let (door, key) = haul.locked_doors()[0];
/// assert_eq!(format!("the door at {door} needs {key}"), "the door at (1, 3) needs b");
/// # Ok::<(), gridwave::GridError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Haul {
    pub(super) documents: Vec<Pos>,
    pub(super) keys: KeySet,
    pub(super) opened_doors: Vec<(Pos, Key)>,
    pub(super) locked_doors: Vec<(Pos, Key)>,
    pub(super) region: Region,
}

impl Haul {
    /// The documents reached, in reading order.
    #[must_use]
    pub fn documents(&self) -> &[Pos] {
        &self.documents
    }

    /// The keys held at the end, with those held at the start.
    #[must_use]
    pub fn keys(&self) -> &KeySet {
        &self.keys
    }

    /// The doors passed, each with its key, in an order in which they can be opened.
    #[must_use]
    pub fn opened_doors(&self) -> &[(Pos, Key)] {
        &self.opened_doors
    }

    /// The doors that were met and stayed locked, each with the key that it lacks, by key.
    ///
    /// Doors that the walker never came to are not listed.
    #[must_use]
    pub fn locked_doors(&self) -> &[(Pos, Key)] {
        &self.locked_doors
    }

    /// The keys that the locked doors lack. Any one of them would open more of the level.
    #[must_use]
    pub fn missing_keys(&self) -> KeySet {
        self.locked_doors.iter().map(|&(_, key)| key).collect()
    }

    /// Every cell reached.
    #[must_use]
    #[doc(alias = "area")]
    pub fn region(&self) -> &Region {
        &self.region
    }
}
