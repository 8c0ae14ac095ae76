use crate::grid::{Neighbourhood, Pos, Shape};

/// What every kernel is asked: the way from the starts to the nearest goal, or with no goals, a field.
///
/// All its positions are inside the grid.
#[derive(Clone, Copy)]
pub(crate) struct Trip<'a> {
    pub(crate) shape: Shape,
    pub(crate) moves: &'a Neighbourhood,
    pub(crate) starts: &'a [Pos],
    /// What each start has paid. It is empty where only steps count.
    pub(crate) paid: &'a [u64],
    pub(crate) goals: &'a [Pos],
    pub(crate) limit: Option<u64>,
}

impl Trip<'_> {
    /// Each start, with what it has paid.
    #[inline]
    pub(crate) fn each_start(self) -> impl Iterator<Item = (Pos, u64)> + Clone {
        self.starts
            .iter()
            .enumerate()
            .map(|(number, &start)| (start, self.paid.get(number).map_or(0, |&it| it)))
    }

    /// The limit, where every move is one step.
    #[inline]
    pub(crate) fn most_steps(self) -> usize {
        self.limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX)
    }

    /// The same steps, from the goals to the starts.
    pub(crate) fn backwards(self) -> Self {
        debug_assert!(self.paid.is_empty());
        Self { starts: self.goals, goals: self.starts, ..self }
    }
}

#[cfg(test)]
impl<'a> Trip<'a> {
    pub(crate) fn between(
        shape: Shape,
        moves: &'a Neighbourhood,
        starts: &'a [Pos],
        goals: &'a [Pos],
    ) -> Self {
        Self { shape, moves, starts, paid: &[], goals, limit: None }
    }
}
