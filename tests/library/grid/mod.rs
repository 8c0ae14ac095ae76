mod cells;
mod limits;
mod neighbours;
#[cfg(feature = "serde")]
mod stored;
