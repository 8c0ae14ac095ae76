//! Which kernel serves a query on terrain. Nothing else in a `Router` chooses, and `best_first` serves every
//! query that is left undecided here.

mod even;
mod fields;
mod routes;
mod verdict;

pub(in crate::engine) use even::{EvenKernel, EvenSearch};
pub(super) use fields::WholeField;
pub(in crate::engine) use routes::EntrySearch;
pub(super) use routes::{MOST_GUIDING_GOALS, shortcut};
pub(in crate::engine) use verdict::Verdict;
