//! The ready-made rules. They use only what a user's policy can use.

mod haul;
mod key;
mod key_doors;
mod maze;
mod tile;

pub use haul::Haul;
pub use key::{Key, KeySet, KeySetIter, SymbolError};
pub use key_doors::{KeyDoors, collect_documents};
pub use maze::{MazeDistance, shortest_path};
pub use tile::{AsTile, Tile, ToTile};
