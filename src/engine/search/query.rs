//! What a search was asked, without its cell type or policy.

use alloc::borrow::Cow;

use smallvec::SmallVec;

use crate::bitmap::passability::Passability;
use crate::budget::Limits;
use crate::engine::answer::{Components, ShortestPaths};
use crate::engine::error::{SearchError, inside};
use crate::engine::ground::Trip;
use crate::engine::strategy::{Scratch, Workspace, areas, fields};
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

    /// Checks the starts and the goals, and makes the rim's cells starts if they are wanted.
    pub(super) fn gather(&mut self, goals: &[Pos]) -> Result<(), SearchError> {
        self.check_starts()?;
        if core::mem::take(&mut self.outside) {
            self.starts.extend(self.moves.rim(self.shape));
        }
        goals.iter().try_for_each(|&goal| inside(self.shape, goal).map(drop))
    }

    #[inline]
    pub(super) fn trip<'s>(&'s self, goals: &'s [Pos]) -> Trip<'s> {
        let limit = self.limit.map(u64::from);
        Trip { shape: self.shape, moves: &self.moves, starts: &self.starts, paid: &[], goals, limit }
    }

    pub(super) fn components(&self, map: &dyn Passability) -> Result<Components, SearchError> {
        self.check_for_components()?;
        Ok(areas::label(map, self.shape, &self.moves))
    }

    pub(super) fn check_for_components(&self) -> Result<(), SearchError> {
        self.check_starts()?;
        self.check_no_limit()?;
        if self.moves.is_symmetric() { Ok(()) } else { Err(SearchError::OneWayMoves) }
    }

    pub(super) fn all_paths_to(
        &mut self,
        map: &dyn Passability,
        goal: Pos,
        scratch: Option<&mut Scratch>,
    ) -> Result<Option<ShortestPaths>, SearchError> {
        let goals = [goal];
        let (trip, mut workspace) = self.request(&goals, scratch)?;
        let field = fields::distances_up_to(map, trip, usize::MAX, &mut workspace)?;
        match trip.limit {
            Some(limit) if !field.complete => Err(SearchError::LimitReached { limit }),
            _ => Ok(ShortestPaths::sweep(&field, goal)),
        }
    }

    /// The request as `strategy` takes it.
    #[inline]
    pub(super) fn request<'s>(
        &'s mut self,
        goals: &'s [Pos],
        scratch: Option<&'s mut Scratch>,
    ) -> Result<(Trip<'s>, Workspace<'s>), SearchError> {
        self.gather(goals)?;
        Ok((self.trip(goals), Workspace::new(scratch, Limits::NONE)))
    }
}
