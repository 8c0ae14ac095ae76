//! Pictures of grids and answers, as text and as SVG.

// First, because the reference lists methods as it meets them.
mod picture;

mod level;
mod path_data;
mod svg;
mod text;

pub use picture::Picture;
pub use svg::stack_svg;
