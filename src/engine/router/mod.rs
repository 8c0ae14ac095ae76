//! `Router`. Its queries check their input, hide the rule's type, and leave the rest to `strategy`.

// In this order, because the reference lists methods as it meets them.
mod builder;
mod stateful;

mod closure;
mod routes;

mod fields;
mod options;
mod request;
mod volume;

pub use builder::Router;
pub use closure::MovesFn;
pub use volume::{Node3, Router3};

pub(super) use request::Request;
pub(crate) use stateful::route_on_layers;
