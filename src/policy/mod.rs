//! The ready-made rules. They use only what a user's policy can use.

mod haul;
mod key;
mod key_doors;
mod maze;
mod terrain;
mod tile;
mod walk;

pub use haul::Haul;
pub use key::{Key, KeySet, SymbolError};
pub use key_doors::{KeyDoors, collect_documents};
pub use maze::{MazeDistance, shortest_path};
pub use terrain::{EntryCost, Step, StepCost};
pub use tile::{AsTile, Tile, ToTile};
pub use walk::{KeyWalk, Leg, Walk};
