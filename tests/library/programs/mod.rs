//! Whole programs, written against the public API as an application would be.

mod dungeon;
mod magic_wand;
mod roguelike;
