use crate::engine::answer::Region;
use crate::engine::kernel::shadowcast::shadowcast;
use crate::grid::{Grid, Pos};

impl<T, S: AsRef<[T]>> Grid<T, S> {
    /// The cells that are seen from `origin`, walls among them, by Albert Ford's symmetric shadowcasting.
    ///
    /// Sight passes through the cells for which `is_clear` holds, and ends at the disc `rows² + cols² <= radius²`.
    /// For no limit, give `usize::MAX`.
    ///
    /// - Two clear cells see each other, or neither does.
    /// - From anywhere in an empty room, all its walls are seen.
    /// - Sight passes between walls that meet only at a corner, which [`line_of_sight`](Self::line_of_sight) does not.
    /// - The origin is seen and hides nothing, even if it is not clear. One outside the grid sees nothing.
    ///
    /// Time and memory follow what is seen, and not the grid or the radius. The answer takes a bit for each cell of
    /// the least rectangle round the view.
    ///
    /// ```
    /// use gridwave::{Grid, Pos};
    ///
    /// let map: Grid<char> = "@.#.g\n.....\n...g.".parse()?;
    /// let view = map.field_of_view((0, 0), 8, |_, &cell| cell != '#');
    /// assert!(view.contains((0, 2)) && !view.contains((0, 3)));
    /// assert_eq!(view.find_all(&map, |&cell| cell == 'g'), [Pos::new(2, 3)]);
    /// # Ok::<(), gridwave::GridError>(())
    /// ```
    #[must_use]
    #[doc(alias("fov", "shadowcasting", "visibility"))]
    pub fn field_of_view(
        &self,
        origin: impl Into<Pos>,
        radius: usize,
        is_clear: impl Fn(Pos, &T) -> bool,
    ) -> Region {
        let origin = origin.into();
        let shape = self.shape();
        if !shape.contains(origin) {
            return Region::from_rectangles(shape, &[]);
        }
        let cells = self.view();
        let seen = shadowcast(shape, origin, radius, |pos| is_clear(pos, cells.cell(pos)));
        Region::from_rectangles(shape, &seen)
    }
}
