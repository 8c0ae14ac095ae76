mod answers;
mod dungeons;
mod game;
mod generator;
mod large;
mod reasons;
mod small_levels;
mod walks;
