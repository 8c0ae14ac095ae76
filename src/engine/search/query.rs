//! What a search was asked, without its cell type or policy, and the ring loop that its queries share.

use alloc::borrow::Cow;

use smallvec::SmallVec;

use crate::bitmap::passability::Passability;
use crate::engine::answer::Field;
use crate::engine::error::{SearchError, inside};
use crate::engine::kernel::cell_bfs::{Mark, PaddedLayout, Queue};
use crate::engine::scratch::{Memory, Scratch};
use crate::grid::{Neighbourhood, Pos, Shape, Wrap};

#[derive(Debug)]
pub(super) struct Query<'a> {
    pub(super) shape: Shape,
    pub(super) moves: Cow<'a, Neighbourhood>,
    pub(super) starts: SmallVec<[Pos; 8]>,
    pub(super) outside: bool,
    pub(super) limit: Option<u32>,
}

/// Why the rings ended.
pub(super) enum End<V> {
    Found(V),
    Exhausted,
    Limit(u32),
}

impl<V> End<V> {
    pub(super) fn into_result(self) -> Result<Option<V>, SearchError> {
        match self {
            Self::Found(value) => Ok(Some(value)),
            Self::Exhausted => Ok(None),
            Self::Limit(steps) => Err(SearchError::LimitReached { limit: steps.into() }),
        }
    }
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

    /// The start, if there is just one and no edges are joined: what the kernels on blocks need.
    pub(super) fn lone_start(&self) -> Option<Pos> {
        match self.starts[..] {
            [start] if !self.outside && self.moves.wrap() == Wrap::Neither => Some(start),
            _ => None,
        }
    }

    fn each_start(&self) -> impl Iterator<Item = Pos> {
        let rim = self.outside.then(|| self.moves.rim(self.shape));
        self.starts.iter().copied().chain(rim.into_iter().flatten())
    }

    /// Makes the starts the first ring.
    pub(super) fn begin(&self, queue: &mut Queue, survey: &dyn Passability) {
        queue.begin(self.shape, &self.moves);
        self.each_start().for_each(|start| queue.start(survey, start));
    }

    /// Shows `look` one ring after another, until it finds something.
    #[inline]
    pub(super) fn each_ring<M: Mark, V>(
        &self,
        queue: &mut Queue<M>,
        survey: &dyn Passability,
        mut look: impl FnMut(&mut Queue<M>) -> Option<V>,
    ) -> End<V> {
        while !queue.ring().is_empty() {
            if let Some(limit) = self.limit.filter(|&limit| queue.distance() > limit) {
                return End::Limit(limit);
            }
            if let Some(found) = look(queue) {
                return End::Found(found);
            }
            queue.advance(survey, &self.moves);
        }
        End::Exhausted
    }

    /// The distances of every ring up to the one that holds `goal`.
    pub(super) fn field(
        &self,
        survey: &dyn Passability,
        scratch: Option<&mut Scratch>,
        goal: Option<Pos>,
    ) -> Field {
        let mut memory = Memory::of(scratch, |scratch| &mut scratch.field);
        let queue = memory.get();
        let is_whole = self.limit.is_none() && goal.is_none();
        queue.begin_field(self.shape, &self.moves, is_whole.then_some(survey));
        self.each_start().for_each(|start| queue.start(survey, start));
        let end = self.each_ring(queue, survey, |queue| {
            queue.forget();
            goal.filter(|&goal| queue.has_taken(goal))
        });
        let complete = !matches!(end, End::Limit(_));
        if !complete {
            queue.withdraw_ring();
        }
        Field {
            layout: PaddedLayout(self.shape),
            moves: Neighbourhood::clone(&self.moves),
            ranks: queue.take_ranks(),
            complete,
        }
    }

    /// The same starts, with every move taken backwards.
    pub(super) fn reversed(&self) -> Self {
        let moves = Cow::Owned(self.moves.reversed(self.shape));
        Self { moves, starts: self.each_start().collect(), outside: false, ..*self }
    }
}
