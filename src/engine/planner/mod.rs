//! `Planner`. It has no search of its own: it gives the router's kernels cached bits and a better estimate.

mod builder;
mod costs;
mod labels;
mod landmarks;
mod strategy;

pub use builder::Planner;
