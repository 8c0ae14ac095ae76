//! Mends a field round an edit, a cell at a time (Ramalingam and Reps). Cells that have lost their way lose their
//! value, and then every gain is spread. It gives up on a large change, for which a whole field is faster.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::GaveUp;
use crate::bitmap::padded::PaddedLayout;
use crate::engine::ground::{Edge, Edges, Rank, Ranks};
use crate::grid::Pos;

pub(crate) struct Repair<'a> {
    pub(crate) layout: PaddedLayout,
    /// The rank of a cell is at its index times `stride`, since several fields may be interleaved.
    pub(crate) ranks: &'a mut [Rank],
    pub(crate) stride: usize,
    /// The steps along which the field spreads from a cell.
    pub(crate) onward: Edges<'a>,
    /// A higher value is left out.
    pub(crate) limit: u64,
    /// At a higher value that is within the limit, it gives up.
    pub(crate) most_value: u64,
    pub(crate) visits_left: usize,
    /// The cells whose gains are still to be spread.
    pub(crate) waiting: VecDeque<Pos>,
    /// Each rank that was changed, by its index, as it was before.
    pub(crate) log: Vec<(usize, Rank)>,
}

impl Repair<'_> {
    /// Makes the field exact again, where only the steps `back` from the `suspects` have changed, and none is free.
    /// `paid` gives the value of a start. If it gives up, the field is as it was.
    #[inline]
    pub(crate) fn mend(
        mut self,
        suspects: Vec<Pos>,
        back: Edges<'_>,
        paid: &dyn Fn(Pos) -> Option<u64>,
    ) -> Result<(), GaveUp> {
        let best = &|this: &Self, pos: Pos| {
            let mut best = paid(pos);
            back(pos, &mut |edge| {
                if let Some(offer) = this.value(edge.pos).map(|value| across(edge, value)) {
                    best = Some(best.map_or(offer, |best| best.min(offer)));
                }
            });
            best
        };
        let mended = self.spread_losses(suspects, best).and_then(|unsettled| {
            for pos in unsettled {
                best(&self, pos).map_or(Ok(()), |value| self.offer(pos, value))?;
            }
            self.spread_gains()
        });
        if mended.is_err() {
            while let Some((slot, rank)) = self.log.pop() {
                self.ranks[slot] = rank;
            }
        }
        mended
    }

    /// Takes the value from each cell that has no way left at that cost, and adds those cells to the suspects.
    #[inline]
    fn spread_losses(
        &mut self,
        mut suspects: Vec<Pos>,
        best: &dyn Fn(&Self, Pos) -> Option<u64>,
    ) -> Result<Vec<Pos>, GaveUp> {
        let mut unsure: VecDeque<Pos> = suspects.iter().copied().collect();
        while let Some(pos) = unsure.pop_front() {
            let Some(value) = self.value(pos) else { continue };
            self.visit()?;
            if best(self, pos).is_none_or(|best| best > value) {
                self.write(pos, Ranks::UNREACHED);
                suspects.push(pos);
                (self.onward)(pos, &mut |edge| {
                    if self.value(edge.pos) >= Some(across(edge, value)) {
                        unsure.push_back(edge.pos);
                    }
                });
            }
        }
        Ok(suspects)
    }

    /// Relaxes from the waiting cells in turn. If it gives up, those that it has not done are still waiting.
    #[inline]
    pub(crate) fn spread_gains(&mut self) -> Result<(), GaveUp> {
        while let Some(&pos) = self.waiting.front() {
            self.visit()?;
            let mut fits = true;
            if let Some(value) = self.value(pos) {
                (self.onward)(pos, &mut |edge| fits &= self.offer(edge.pos, across(edge, value)).is_ok());
            }
            fits.then_some(()).ok_or(GaveUp)?;
            self.waiting.pop_front();
        }
        Ok(())
    }

    #[inline]
    fn offer(&mut self, pos: Pos, value: u64) -> Result<(), GaveUp> {
        if value <= self.limit && self.value(pos).is_none_or(|known| value < known) {
            let value = Rank::try_from(value).ok().filter(|_| value <= self.most_value).ok_or(GaveUp)?;
            self.write(pos, value + 1);
            self.waiting.push_back(pos);
        }
        Ok(())
    }

    #[inline]
    fn visit(&mut self) -> Result<(), GaveUp> {
        self.visits_left = self.visits_left.checked_sub(1).ok_or(GaveUp)?;
        Ok(())
    }

    #[inline]
    fn value(&self, pos: Pos) -> Option<u64> {
        Ranks::value(self.ranks[self.layout.index(pos) * self.stride]).map(u64::from)
    }

    #[inline]
    fn write(&mut self, pos: Pos, rank: Rank) {
        let slot = self.layout.index(pos) * self.stride;
        self.log.push((slot, core::mem::replace(&mut self.ranks[slot], rank)));
    }
}

/// The value at the other end of a step.
#[inline]
fn across(edge: Edge, value: u64) -> u64 {
    edge.price.map_or(u64::MAX, |price| price.saturating_add(value))
}
