//! Which kernel serves a query on terrain. Nothing else in a `Router` chooses, and `best_first` serves every
//! query that is left undecided here.

mod even;
mod fields;
mod routes;
mod verdict;

pub(crate) use even::{EvenKernel, EvenSearch};
pub(super) use fields::WholeField;
pub(crate) use routes::EntrySearch;
pub(super) use routes::{MOST_GUIDING_GOALS, shortcut};
pub(crate) use verdict::Verdict;
