//! Whole programs, written against the public API as an application would be.

mod dungeon;
mod generator;
mod magic_wand;
mod robot;
mod roguelike;
mod tactics;
