use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::{Index, IndexMut};

use super::{Floors, Grid, GridError, Pos3};

/// A box of cells: floors of equal size, stored one after another, and each row by row.
///
/// The storage `S` is a `Vec<T>` unless the grid borrows its cells. [`Search3`](crate::Search3) and
/// [`Router3`](crate::Router3) take either kind. `(floors * max(rows + 1, 3) + 2) * (cols + 2)` is at most
/// `u32::MAX`, which allows a cube of 1,624 cells a side; a grid may be empty.
///
/// ```
/// use gridwave::{Grid, Grid3};
///
/// let cellar: Grid<char> = "..#\n#..".parse()?;
/// let mut house = Grid3::from_floors([cellar, Grid::filled(2, 3, '.')?])?;
/// house[(1, 0, 2)] = '@';
/// assert_eq!((house.floors(), house.rows(), house.cols()), (2, 2, 3));
/// assert_eq!(house.floor(1).map(|floor| floor.to_string()).as_deref(), Some("..@\n..."));
/// # Ok::<(), gridwave::GridError>(())
/// ```
#[doc(alias("Volume", "voxels", "Grid3D"))]
pub struct Grid3<T, S = Vec<T>> {
    pub(crate) size: Floors,
    /// The rows of all the floors.
    pub(crate) packed: Grid<T, S>,
}

impl<T> Grid3<T> {
    /// A grid that owns `cells`, given floor by floor.
    ///
    /// # Errors
    /// If the grid is too large, or `cells` does not hold `floors * rows * cols` values.
    pub fn from_vec(floors: usize, rows: usize, cols: usize, cells: Vec<T>) -> Result<Self, GridError> {
        Self::from_storage(floors, rows, cols, cells)
    }

    /// A grid with `value` in every cell.
    ///
    /// # Errors
    /// If the grid is too large, or the allocator refuses it.
    #[doc(alias = "new")]
    pub fn filled(floors: usize, rows: usize, cols: usize, value: T) -> Result<Self, GridError>
    where
        T: Clone,
    {
        Self::build(floors, rows, cols, |size| Grid::filled(size.packed().rows, cols, value))
    }

    /// A grid whose cells come from a function, called in the order of the positions.
    ///
    /// # Errors
    /// If the grid is too large, or the allocator refuses it.
    pub fn from_fn(
        floors: usize,
        rows: usize,
        cols: usize,
        mut cell: impl FnMut(Pos3) -> T,
    ) -> Result<Self, GridError> {
        Self::build(floors, rows, cols, |size| {
            Grid::from_fn(size.packed().rows, cols, |pos| cell(size.unpack(pos)))
        })
    }

    /// A grid from its floors, the first of which is floor 0.
    ///
    /// # Errors
    /// If the floors differ in size, or the grid is too large.
    #[doc(alias("from_layers", "stack"))]
    pub fn from_floors(floors: impl IntoIterator<Item = Grid<T>>) -> Result<Self, GridError> {
        let Self { mut size, packed } = Self::default();
        let mut cells = packed.into_vec();
        for (floor, grid) in floors.into_iter().enumerate() {
            let expected = (size.each().rows, size.each().cols);
            let found = (grid.rows(), grid.cols());
            if floor > 0 && found != expected {
                return Err(GridError::RaggedFloor { floor, expected, found });
            }
            size = Floors::new(floor + 1, grid.rows(), grid.cols())?;
            cells.append(&mut grid.into_vec());
        }
        Ok(Self::assemble(size, cells))
    }

    /// The cells, floor by floor.
    #[must_use]
    pub fn into_vec(self) -> Vec<T> {
        self.packed.into_vec()
    }

    fn build(
        floors: usize,
        rows: usize,
        cols: usize,
        pack: impl FnOnce(Floors) -> Result<Grid<T>, GridError>,
    ) -> Result<Self, GridError> {
        let size = Floors::new(floors, rows, cols)?;
        // The size fits, so only the allocator can refuse.
        let packed = pack(size).map_err(|_| GridError::VolumeOutOfMemory { floors, rows, cols })?;
        Ok(Self { size, packed })
    }
}

impl<'a, T> Grid3<T, &'a [T]> {
    /// A grid that borrows `cells`, given floor by floor. Nothing is copied.
    ///
    /// # Errors
    /// If the grid is too large, or `cells` does not hold `floors * rows * cols` values.
    pub fn from_slice(floors: usize, rows: usize, cols: usize, cells: &'a [T]) -> Result<Self, GridError> {
        Self::from_storage(floors, rows, cols, cells)
    }

    /// Like indexing, but the cell outlives the view.
    #[inline]
    pub(crate) fn cell(self, pos: Pos3) -> &'a T {
        self.packed.cell(self.size.pack(pos))
    }
}

impl<T, S> Grid3<T, S> {
    /// The caller has made `cells` to fit `size`.
    pub(crate) fn assemble(size: Floors, cells: S) -> Self {
        Self { size, packed: Grid::assemble(size.packed(), cells) }
    }

    /// The number of floors.
    #[must_use]
    #[doc(alias("depth", "layers"))]
    pub fn floors(&self) -> usize {
        self.size.count()
    }

    /// The number of rows of each floor.
    #[must_use]
    #[doc(alias = "height")]
    pub fn rows(&self) -> usize {
        self.size.each().rows
    }

    /// The number of columns.
    #[must_use]
    #[doc(alias = "width")]
    pub fn cols(&self) -> usize {
        self.size.each().cols
    }

    /// The number of cells.
    #[must_use]
    pub fn len(&self) -> usize {
        self.packed.len()
    }

    /// Whether there are no cells.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether `pos` is inside the grid.
    #[must_use]
    #[doc(alias = "in_bounds")]
    #[inline]
    pub fn contains(&self, pos: impl Into<Pos3>) -> bool {
        self.size.contains(pos.into())
    }

    #[inline]
    pub(crate) fn checked_index(&self, pos: Pos3) -> Option<usize> {
        self.contains(pos).then(|| self.size.packed().index(self.size.pack(pos)))
    }

    #[track_caller]
    #[inline]
    fn index_or_panic(&self, pos: Pos3) -> usize {
        let Some(index) = self.checked_index(pos) else { outside(pos, self.size) };
        index
    }
}

#[cold]
#[track_caller]
fn outside(pos: Pos3, size: Floors) -> ! {
    panic!("{pos} is outside the {}x{}x{} grid", size.count(), size.each().rows, size.each().cols)
}

impl<T, S: AsRef<[T]>> Grid3<T, S> {
    /// A grid over any storage, as for [`Grid::from_storage`].
    ///
    /// # Errors
    /// If the grid is too large, or `cells` does not hold `floors * rows * cols` values.
    #[doc(alias = "from_mut_slice")]
    pub fn from_storage(floors: usize, rows: usize, cols: usize, cells: S) -> Result<Self, GridError> {
        let size = Floors::new(floors, rows, cols)?;
        let found = cells.as_ref().len();
        if found != size.packed().len() {
            return Err(GridError::VolumeWrongLength { floors, rows, cols, found });
        }
        Ok(Self::assemble(size, cells))
    }

    /// The cell at `pos`, or `None` outside the grid.
    #[must_use]
    #[inline]
    pub fn get(&self, pos: impl Into<Pos3>) -> Option<&T> {
        self.as_slice().get(self.checked_index(pos.into())?)
    }

    /// One floor as a grid that borrows its cells, for any query or picture of two dimensions.
    #[must_use]
    #[doc(alias("layer", "slice"))]
    pub fn floor(&self, floor: usize) -> Option<Grid<T, &[T]>> {
        let shape = self.size.each();
        (floor < self.floors())
            .then(|| Grid::assemble(shape, &self.as_slice()[floor * shape.len()..][..shape.len()]))
    }

    /// The cells, floor by floor.
    #[must_use]
    #[inline]
    pub fn as_slice(&self) -> &[T] {
        self.packed.as_slice()
    }

    /// A grid that borrows these cells, and is `Copy`.
    #[must_use]
    pub fn view(&self) -> Grid3<T, &[T]> {
        Grid3 { size: self.size, packed: self.packed.view() }
    }

    /// A grid of the same size, with each cell converted.
    #[must_use]
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Grid3<U> {
        Grid3 { size: self.size, packed: self.packed.map(convert) }
    }
}

impl<T, S: AsMut<[T]>> Grid3<T, S> {
    /// The cell at `pos`, to change, or `None` outside the grid.
    #[must_use]
    #[inline]
    pub fn get_mut(&mut self, pos: impl Into<Pos3>) -> Option<&mut T> {
        let index = self.checked_index(pos.into())?;
        self.as_mut_slice().get_mut(index)
    }

    /// One floor, to change.
    #[must_use]
    pub fn floor_mut(&mut self, floor: usize) -> Option<Grid<T, &mut [T]>> {
        let shape = self.size.each();
        (floor < self.floors())
            .then(|| Grid::assemble(shape, &mut self.as_mut_slice()[floor * shape.len()..][..shape.len()]))
    }

    /// The cells, floor by floor, to change.
    #[must_use]
    #[doc(alias = "fill")]
    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        self.packed.as_mut_slice()
    }
}

/// Panics if the position is outside the grid.
impl<T, S: AsRef<[T]>, P: Into<Pos3>> Index<P> for Grid3<T, S> {
    type Output = T;

    #[track_caller]
    #[inline]
    fn index(&self, pos: P) -> &T {
        &self.as_slice()[self.index_or_panic(pos.into())]
    }
}

/// Panics if the position is outside the grid.
impl<T, S: AsRef<[T]> + AsMut<[T]>, P: Into<Pos3>> IndexMut<P> for Grid3<T, S> {
    #[track_caller]
    #[inline]
    fn index_mut(&mut self, pos: P) -> &mut T {
        let index = self.index_or_panic(pos.into());
        &mut self.as_mut_slice()[index]
    }
}

impl<T, S: Clone> Clone for Grid3<T, S> {
    fn clone(&self) -> Self {
        Self { size: self.size, packed: self.packed.clone() }
    }
}

impl<T, S: Copy> Copy for Grid3<T, S> {}

impl<T> Default for Grid3<T> {
    fn default() -> Self {
        Self::assemble(Floors::new(0, 0, 0).expect("it is not too large"), Vec::new())
    }
}

impl<T: PartialEq, S: AsRef<[T]>, R: AsRef<[T]>> PartialEq<Grid3<T, R>> for Grid3<T, S> {
    fn eq(&self, other: &Grid3<T, R>) -> bool {
        self.size == other.size && self.packed == other.packed
    }
}

impl<T: Eq, S: AsRef<[T]>> Eq for Grid3<T, S> {}

impl<T: Hash, S: AsRef<[T]>> Hash for Grid3<T, S> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.size, self.as_slice()).hash(state);
    }
}

/// Each floor as a [`Grid`] shows it, with an empty line between floors.
impl<T: fmt::Display, S: AsRef<[T]>> fmt::Display for Grid3<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, floor) in self.iter_floors().enumerate().take(self.len()) {
            f.write_str(if number == 0 { "" } else { "\n\n" })?;
            fmt::Display::fmt(&floor, f)?;
        }
        Ok(())
    }
}

/// The size, and then each floor.
impl<T: fmt::Debug, S: AsRef<[T]>> fmt::Debug for Grid3<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid3 {}x{}x{}", self.floors(), self.rows(), self.cols())?;
        let mut floors = self.iter_floors().enumerate().take(self.len());
        floors.try_for_each(|(number, floor)| write!(f, "\nfloor {number}: {floor:?}"))
    }
}
