mod cells;
mod clearance;
mod limits;
mod neighbours;
mod sight;
#[cfg(feature = "serde")]
mod stored;
