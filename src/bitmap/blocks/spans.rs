use super::table::{Block, Layout};
use crate::bitmap::bits::{self, WORD};
use crate::bitmap::padded::PaddedLayout;
use crate::bitmap::passability::{OPEN, Passability};
use crate::grid::{Pos, Shape, narrow};

/// As a `BlockLayout`, but each block is a *span* of 64 cells of one row.
#[derive(Clone, Copy)]
pub(crate) struct SpanLayout {
    cols: usize,
    pub(crate) spans: PaddedLayout,
}

impl SpanLayout {
    pub(crate) fn new(shape: Shape) -> Self {
        let spans = Shape { rows: shape.rows, cols: shape.cols.div_ceil(WORD) };
        Self { cols: shape.cols, spans: PaddedLayout { shape: spans } }
    }
}

impl Layout for SpanLayout {
    #[inline]
    fn read(&self, map: &dyn Passability, span: usize, mut store: impl FnMut(usize, Block)) {
        let pos = self.spans.pos(narrow(span));
        let mut open = 0;
        if self.spans.shape.contains(pos) {
            let first = Pos::new(pos.row, pos.col * WORD);
            let mut bytes = [0; WORD];
            map.open_run(first, OPEN, &mut bytes[..WORD.min(self.cols - first.col)]);
            open = bits::pack_bits(&bytes);
        }
        store(span, Block { open, ..Block::default() });
    }
}
