//! Pictures of grids and answers, as text and as SVG.

mod picture;
mod svg;
mod text;

pub use picture::Picture;
pub use svg::stack_svg;
