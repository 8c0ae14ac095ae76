mod cells;
mod clearance;
mod limits;
mod lines;
mod neighbours;
mod sight;
#[cfg(feature = "serde")]
mod stored;
