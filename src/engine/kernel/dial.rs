//! Fields by Dial's algorithm: Dijkstra's, with a ring of buckets for its queue.
//!
//! A bucket is as wide as the cheapest step allows (Dinitz), so no cell in it can improve another, and its
//! cells are taken in any order, all at once. Their neighbours are relaxed without a branch, and only then
//! filed.
//!
//! Invariants: every cell whose neighbours are not yet relaxed at its rank is a seed still to come, or is in
//! the bucket of that rank. No step reaches round the ring.

use alloc::vec::Vec;

use crate::engine::field::{Code, Payer, Prices, Rank, Ranks, Seed};
use crate::grid::{Connectivity, Corners, narrow};

/// With more, the search would spend its time passing empty buckets.
const MOST_BUCKETS: usize = 4096;

#[derive(Default)]
pub(in crate::engine) struct DialMemory {
    buckets: Vec<Vec<u32>>,
    /// The cells that one bucket improves, and spare slots.
    improved: Vec<u32>,
}

/// A bucket holds the ranks that agree in all but this many low bits.
fn bucket_bits(prices: Prices) -> u32 {
    prices.cheapest().max(1).ilog2()
}

fn ring_len(prices: Prices) -> usize {
    ((prices.dearest() >> bucket_bits(prices)) as usize + 2).next_power_of_two()
}

pub(in crate::engine) fn fits(prices: Prices) -> bool {
    ring_len(prices) <= MOST_BUCKETS
}

/// Lowers ranks outward from `seeds`, until all up to `last` are final. Some above it are left behind.
///
/// The seeds have their ranks already. Unless it `resumes` other work, no other cell is reached yet.
pub(in crate::engine) fn spread(
    memory: &mut DialMemory,
    ranks: &mut Ranks,
    (prices, codes): (Prices, &[Code]),
    seeds: &mut [Seed],
    resumes: bool,
    last: Rank,
) {
    debug_assert!(fits(prices) && last <= prices.safe_rank());
    let bits = bucket_bits(prices);
    let ring = ring_len(prices);
    let DialMemory { buckets, improved } = memory;
    buckets.resize_with(ring.max(buckets.len()), Vec::new);
    let buckets = &mut buckets[..ring];
    buckets.iter_mut().for_each(Vec::clear);
    let bucket_of = |level: u32| level as usize & (ring - 1);
    // A cell that improves within its bucket is there already, unless its rank is from the earlier work.
    let slack = if resumes { 0 } else { (1 << bits) - 1 };
    let relaxer = Relaxer { prices, codes, stride: narrow(ranks.layout.stride()), slack };
    let relax = relaxer.choose();
    let ranks = ranks.cells.as_mut_slice();

    seeds.sort_unstable();
    let mut seeds = seeds.iter().peekable();
    let mut level = 0;
    let mut waiting = 0;
    loop {
        if waiting == 0 {
            let Some(seed) = seeds.peek() else { return };
            level = seed.rank >> bits;
        }
        if level > last >> bits {
            return;
        }
        let bucket = &mut buckets[bucket_of(level)];
        waiting -= bucket.len();
        while let Some(seed) = seeds.next_if(|seed| seed.rank >> bits == level) {
            bucket.push(seed.cell);
        }
        if bucket.is_empty() {
            level += 1;
            continue;
        }
        let mut live = 0;
        for slot in 0..bucket.len() {
            let cell = bucket[slot];
            bucket[live] = cell;
            live += usize::from(ranks[cell as usize] >> bits == level);
        }
        if improved.len() < 8 * live {
            improved.resize(16 * live, 0);
        }
        let count = relax(&relaxer, ranks, &bucket[..live], improved);
        bucket.clear();
        for &cell in &improved[..count] {
            buckets[bucket_of(ranks[cell as usize] >> bits)].push(cell);
        }
        waiting += count;
        // A step that costs nothing leads back into the same bucket.
        level += u32::from(prices.cheapest() > 0);
    }
}

struct Relaxer<'a> {
    prices: Prices,
    codes: &'a [Code],
    stride: u32,
    /// The low bits of a rank that are not worth filing a cell again for.
    slack: Rank,
}

/// Relaxes the neighbours of some cells, lists those that improve, and returns how many there are.
type Relax<'a> = fn(&Relaxer<'a>, &mut [Rank], &[u32], &mut [u32]) -> usize;

impl<'a> Relaxer<'a> {
    /// The loop that is compiled for these prices.
    fn choose(&self) -> Relax<'a> {
        match self.prices.connectivity {
            Connectivity::Four => self.choose_payer::<false>(),
            Connectivity::Eight(_) => self.choose_payer::<true>(),
        }
    }

    fn choose_payer<const DIAGONALS: bool>(&self) -> Relax<'a> {
        macro_rules! with_code {
            ($code:expr) => {
                |this, ranks, cells, improved| this.relax::<DIAGONALS>(ranks, cells, improved, $code)
            };
        }
        match self.prices.payer {
            _ if self.prices.is_even() => with_code!(|this, _, _| this.prices.most),
            Payer::Nearer => with_code!(|this, from, _| this.codes[from]),
            Payer::Farther => with_code!(|this, _, to| this.codes[to]),
            Payer::Cheaper => {
                with_code!(|this, from, to| this.codes[from].min(this.prices.most).min(this.codes[to]))
            }
        }
    }

    #[inline]
    fn relax<const DIAGONALS: bool>(
        &self,
        ranks: &mut [Rank],
        cells: &[u32],
        improved: &mut [u32],
        code: impl Fn(&Self, usize, usize) -> Code,
    ) -> usize {
        let Prices { straight, diagonal, connectivity, .. } = self.prices;
        let corners = if let Connectivity::Eight(corners) = connectivity { corners } else { Corners::Always };
        // By how many of a diagonal's sides are open: what bars the step, when it is laid over the new rank.
        let barred = [(false, false), (true, false), (true, true)]
            .map(|(one, other)| if corners.allows(one, other) { 0 } else { Ranks::UNREACHED });
        let stride = self.stride as usize;
        let mut count = 0;
        for &cell in cells {
            let corner = cell.wrapping_sub(self.stride + 1) as usize;
            let square = &mut ranks[corner..corner + 2 * stride + 3];
            let slots = &mut improved[count..count + 8];
            let here = square[stride + 1];
            let mut listed = 0;
            let mut step = |offset: usize, weight: u32, barred: Rank| {
                // Only the price of entering a wall can wrap, and a wall's rank cannot be lowered.
                let price = weight.wrapping_mul(code(self, cell as usize, corner + offset).into());
                let offered = here.wrapping_add(price) | barred;
                let before = square[offset];
                square[offset] = before.min(offered);
                slots[listed] = narrow(corner + offset);
                listed += usize::from(offered | self.slack < before);
                usize::from(before != Ranks::WALL)
            };
            let up = step(1, straight, 0);
            let left = step(stride, straight, 0);
            let right = step(stride + 2, straight, 0);
            let down = step(2 * stride + 1, straight, 0);
            if DIAGONALS {
                step(0, diagonal, barred[up + left]);
                step(2, diagonal, barred[up + right]);
                step(2 * stride, diagonal, barred[down + left]);
                step(2 * stride + 2, diagonal, barred[down + right]);
            }
            count += listed;
        }
        count
    }
}
