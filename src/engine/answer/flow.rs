//! A flow field, with what it keeps of its request so that it can take edits.

use alloc::vec::Vec;

use super::downhill::Downhill;
use super::field::Field;
use crate::budget::Limits;
use crate::engine::error::SearchError;
use crate::engine::ground::{Edge, EntryCosts, Way};
use crate::grid::Pos;

#[derive(Clone)]
pub(crate) struct Flow {
    pub(crate) field: Field,
    pub(crate) source: Source,
}

#[derive(Clone)]
pub(crate) enum Source {
    /// The costs of the cells are on the field's footing.
    Cells(Targets),
    /// There are none, for this reason.
    Steps(Downhill, SearchError),
}

/// The starts, also those on walls, and the limits.
#[derive(Clone)]
pub(crate) struct Targets {
    /// From the first edit on, they are in order, and each comes once.
    pub(crate) starts: Vec<Pos>,
    pub(crate) paid: Vec<u64>,
    pub(crate) limit: Option<u64>,
    pub(crate) limits: Limits,
    pub(crate) is_edited: bool,
}

impl Flow {
    #[inline]
    pub(super) fn next_steps(&self, pos: Pos) -> Vec<Pos> {
        match &self.source {
            Source::Cells(_) => self.field.next_steps(pos),
            Source::Steps(downhill, _) => downhill.from(&self.field, pos),
        }
    }

    /// Edits do not keep track of it, since that would take a look at the whole rim of a limited field.
    #[inline]
    pub(super) fn is_complete(&self) -> bool {
        let field = &self.field;
        let (Source::Cells(targets @ Targets { is_edited: true, .. }), Some(footing)) =
            (&self.source, &field.footing)
        else {
            return field.complete;
        };
        let Some(costs) = footing.costs.as_ref().filter(|_| targets.limit.is_some()) else { return true };
        let is_left_out = |pos: Pos| field.get(pos).is_none() && costs.cost(pos).is_some();
        let has_one_before = |pos: Pos| {
            let mut has_one = false;
            let take = &mut |edge: Edge| has_one |= is_left_out(edge.pos);
            footing.expander.shared_edges(pos, Way::Into, &|pos| costs.cost(pos), take);
            has_one
        };
        !targets.starts.iter().any(|&start| is_left_out(start))
            && !field.cells.iter().any(|(pos, _)| has_one_before(pos))
    }
}
