use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::iter::FusedIterator;

use crate::bitmap::bits::{self, SIDE, WORD};
use crate::bitmap::blocks::BlockLayout;
use crate::bitmap::classify::classify;
use crate::grid::{Grid, Pos, Shape};

/// The bits of each byte, lowest first.
static UNPACKED: [[bool; SIDE]; 256] = {
    let mut table = [[false; SIDE]; 256];
    let mut index = 0;
    while index < 256 * SIDE {
        table[index / SIDE][index % SIDE] = (index / SIDE) >> (index % SIDE) & 1 == 1;
        index += 1;
    }
    table
};

/// A set of cells of one grid, at one bit a cell: what a [`flood`](crate::Search::flood) reached.
#[derive(Clone)]
pub struct Region {
    /// That of the grid. The layout forgets it if there are no cells.
    shape: Shape,
    layout: BlockLayout,
    blocks: Vec<u64>,
    len: usize,
}

impl Region {
    pub(crate) fn from_blocks(shape: Shape, blocks: Vec<u64>) -> Self {
        let len = blocks.iter().map(|block| block.count_ones() as usize).sum();
        let layout = BlockLayout::new(shape);
        debug_assert_eq!(blocks.len(), layout.len());
        Self { shape, layout, blocks, len }
    }

    pub(super) fn from_cells(shape: Shape, cells: impl IntoIterator<Item = Pos>) -> Self {
        let layout = BlockLayout::new(shape);
        let mut blocks = vec![0; layout.len()];
        for pos in cells {
            blocks[layout.block(pos)] |= bits::bit(pos);
        }
        Self::from_blocks(shape, blocks)
    }

    /// Whether `pos` is in the region. A position outside the grid is not.
    #[must_use]
    pub fn contains(&self, pos: impl Into<Pos>) -> bool {
        let pos = pos.into();
        self.layout.shape().contains(pos) && self.blocks[self.layout.block(pos)] & bits::bit(pos) != 0
    }

    /// The number of cells.
    #[must_use]
    #[doc(alias = "area")]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no cells.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The cells in reading order.
    pub fn iter(&self) -> RegionIter<'_> {
        let first = Pos::default();
        RegionIter { region: self, first, cells: self.row_word(first), left: self.len }
    }

    /// The positions in the region whose cell in `grid` is `wanted`, in reading order.
    ///
    /// This is much faster than filtering [`iter`](Self::iter), since it looks at many cells at once.
    /// So `wanted` is also asked about cells near the region.
    ///
    /// ```
    /// use gridwave::{Grid, Pos, Search};
    ///
    /// let grid: Grid<char> = ".$#$".parse()?;
    /// let region = Search::over(&grid, |_, &cell| cell != '#').start((0, 0)).flood()?;
    /// assert_eq!(region.find_all(&grid, |&cell| cell == '$'), [Pos::new(0, 1)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    /// If `grid` is not the size of the one that was searched.
    #[must_use]
    #[track_caller]
    pub fn find_all<T, S: AsRef<[T]>>(&self, grid: &Grid<T, S>, wanted: impl Fn(&T) -> bool) -> Vec<Pos> {
        assert!(BlockLayout::new(grid.shape()) == self.layout, "the region is of a grid of another size");
        // First as words, so that the positions can be counted, and written with no check of their room.
        let mut words = Vec::new();
        let mut total = 0;
        for (row, cells) in grid.iter_rows().take(self.layout.shape().rows).enumerate() {
            for (number, cells) in cells.chunks(WORD).enumerate() {
                let first = Pos::new(row, number * WORD);
                let mut found = self.row_word(first);
                if found != 0 {
                    let mut matches = [0; WORD];
                    classify(cells, &mut matches, |_, cell| u8::from(wanted(cell)));
                    found &= bits::pack_bits(&matches);
                }
                if found != 0 {
                    total += found.count_ones() as usize;
                    words.push((first, found, total));
                }
            }
        }
        let mut positions = Vec::with_capacity(total);
        for (first, mut found, total) in words {
            positions.extend((positions.len()..total).map(move |_| take_first(&mut found, first)));
        }
        positions
    }

    /// A grid of the size that was searched, with `true` for the cells of the region.
    ///
    /// ```
    /// use gridwave::{Grid, Search};
    ///
    /// let grid: Grid<char> = "..#.".parse()?;
    /// let region = Search::over(&grid, |_, &cell| cell != '#').start((0, 0)).flood()?;
    /// assert_eq!(region.to_grid().as_slice(), [true, true, false, false]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    #[doc(alias("mask", "dense"))]
    #[expect(clippy::missing_panics_doc, reason = "it cannot")]
    pub fn to_grid(&self) -> Grid<bool> {
        let mut cells = vec![false; self.shape.len()];
        for (row, cells) in cells.chunks_exact_mut(self.shape.cols.max(1)).enumerate() {
            let blocks = &self.blocks[self.layout.block(Pos::new(row, 0))..];
            let unpacked = |block: u64| &UNPACKED[usize::from(block.to_le_bytes()[row % SIDE])];
            let (whole, rest) = cells.as_chunks_mut();
            for (cells, &block) in whole.iter_mut().zip(blocks) {
                *cells = *unpacked(block);
            }
            rest.copy_from_slice(&unpacked(blocks[whole.len()])[..rest.len()]);
        }
        Grid::from_vec(self.shape.rows, self.shape.cols, cells).expect("a grid of this shape was searched")
    }

    /// Up to 64 cells of one row, from `first`, whose column is a multiple of 64.
    #[inline]
    fn row_word(&self, first: Pos) -> u64 {
        debug_assert_eq!(first.col % WORD, 0);
        let from = self.layout.block(first);
        let shift = first.row % SIDE * SIDE;
        // Always eight blocks, so that the loop unrolls. Those that belong to the next band are masked off.
        let row = self.blocks[from..from + SIDE]
            .iter()
            .rev()
            .fold(0, |row, block| row << SIDE | (block >> shift & 0xff));
        row & bits::low(self.layout.shape().cols - first.col)
    }
}

/// Takes the leftmost cell out of the word that begins at `first`.
#[inline]
fn take_first(word: &mut u64, first: Pos) -> Pos {
    let along = word.trailing_zeros() as usize;
    *word &= *word - 1;
    Pos::new(first.row, first.col + along)
}

impl<'a> IntoIterator for &'a Region {
    type Item = Pos;
    type IntoIter = RegionIter<'a>;

    fn into_iter(self) -> RegionIter<'a> {
        self.iter()
    }
}

/// The regions of all grids with no cells are equal.
impl PartialEq for Region {
    fn eq(&self, other: &Self) -> bool {
        self.layout == other.layout && self.blocks == other.blocks
    }
}

impl Eq for Region {}

impl Hash for Region {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.layout.hash(state);
        self.blocks.hash(state);
    }
}

impl fmt::Debug for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self).finish()
    }
}

/// The cells of a region in reading order, from [`Region::iter`].
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct RegionIter<'a> {
    region: &'a Region,
    first: Pos,
    cells: u64,
    left: usize,
}

impl Iterator for RegionIter<'_> {
    type Item = Pos;

    #[inline]
    fn next(&mut self) -> Option<Pos> {
        self.left = self.left.checked_sub(1)?;
        while self.cells == 0 {
            self.first.col += WORD;
            if self.first.col >= self.region.layout.shape().cols {
                self.first = Pos::new(self.first.row + 1, 0);
            }
            self.cells = self.region.row_word(self.first);
        }
        Some(take_first(&mut self.cells, self.first))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for RegionIter<'_> {}

impl FusedIterator for RegionIter<'_> {}
