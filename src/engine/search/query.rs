//! What a search was asked, without its cell type or policy.

use alloc::borrow::Cow;

use smallvec::SmallVec;

use crate::bitmap::passability::Passability;
use crate::engine::error::{SearchError, inside};
use crate::engine::kernel::cell_bfs::CellBfs;
use crate::grid::{Neighbourhood, Pos, Shape};

#[derive(Debug)]
pub(super) struct Query<'a> {
    pub(super) shape: Shape,
    pub(super) moves: Cow<'a, Neighbourhood>,
    pub(super) starts: SmallVec<[Pos; 8]>,
    /// Whether every cell of the rim is a start too.
    pub(super) outside: bool,
    pub(super) limit: Option<u32>,
}

impl Query<'_> {
    #[inline]
    pub(super) fn new(shape: Shape) -> Self {
        Self {
            shape,
            moves: Cow::Owned(Neighbourhood::FOUR),
            starts: SmallVec::new(),
            outside: false,
            limit: None,
        }
    }

    pub(super) fn check_starts(&self) -> Result<(), SearchError> {
        self.starts.iter().try_for_each(|&start| inside(self.shape, start).map(drop))
    }

    pub(super) fn check_no_limit(&self) -> Result<(), SearchError> {
        self.limit.map_or(Ok(()), |_| Err(SearchError::LimitNotSupported))
    }

    /// The error for a search that the step limit has `cut_off`.
    pub(super) fn check_not_cut_off(&self, cut_off: bool) -> Result<(), SearchError> {
        match self.limit {
            Some(steps) if cut_off => Err(SearchError::LimitReached { limit: steps.into() }),
            _ => Ok(()),
        }
    }

    /// The starts that were given, and then those of the rim. Some may repeat.
    pub(super) fn each_start(&self) -> impl Iterator<Item = Pos> {
        let rim = self.outside.then(|| self.moves.rim(self.shape));
        self.starts.iter().copied().chain(rim.into_iter().flatten())
    }

    /// Makes the starts the first frontier.
    pub(super) fn begin(&self, bfs: &mut CellBfs, map: &dyn Passability) {
        bfs.begin(self.shape, &self.moves, self.limit);
        self.each_start().for_each(|start| bfs.add_start(map, start));
    }
}
