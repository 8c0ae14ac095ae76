//! Fields by Dial's algorithm: Dijkstra's, with a ring of buckets for its queue.
//!
//! A bucket is as wide as the cheapest step allows (Dinitz), so no cell in it can improve another, and its
//! cells are taken in any order.
//!
//! Invariants: every cell whose neighbours are not yet relaxed at its rank is a seed still to come, or is in
//! the bucket of that rank. No step reaches round the ring.

use alloc::vec::Vec;

use crate::engine::field::{Code, Payer, Prices, Rank, Ranks, Seed, Seeds, Surface};
use crate::grid::narrow;

/// With more, the search would spend its time passing empty buckets.
const MOST_BUCKETS: usize = 4096;

#[derive(Default)]
pub(crate) struct DialMemory {
    buckets: Vec<Vec<u32>>,
    /// The cells of the bucket that is being taken.
    current: Vec<u32>,
}

/// A bucket holds the ranks that agree in all but this many low bits.
fn bucket_bits(prices: Prices) -> u32 {
    prices.cheapest().max(1).ilog2()
}

fn ring_len(prices: Prices) -> usize {
    ((prices.dearest() >> bucket_bits(prices)) as usize + 2).next_power_of_two()
}

pub(crate) fn fits(prices: Prices) -> bool {
    ring_len(prices) <= MOST_BUCKETS
}

/// Lowers ranks outward from `seeds`, until all up to `last` are final. Some above it are left behind.
///
/// The seeds have their ranks already.
pub(crate) fn spread(
    memory: &mut DialMemory,
    ranks: &mut Ranks,
    Surface { prices, codes, .. }: Surface<'_>,
    mut seeds: Seeds,
    last: Rank,
) {
    debug_assert!(fits(prices) && last <= prices.safe_rank());
    let ring = ring_len(prices);
    memory.buckets.resize_with(ring.max(memory.buckets.len()), Vec::new);
    memory.buckets[..ring].iter_mut().for_each(Vec::clear);
    seeds.list.sort_unstable();
    // A cell that improves within its bucket is there already, unless its rank is from the earlier work.
    let slack = if seeds.resume { 0 } else { (1 << bucket_bits(prices)) - 1 };
    let dial = Dial { memory, ranks, prices, seeds: &seeds.list, slack, last };
    match prices.payer {
        _ if prices.is_even() => dial.run(|_| |_| prices.most),
        Payer::Nearer => dial.run(|from| {
            let code = codes[from];
            move |_| code
        }),
        Payer::Farther => dial.run(|_| |to| codes[to]),
        Payer::Cheaper => dial.run(|from| {
            let code = codes[from].min(prices.most);
            move |to| code.min(codes[to])
        }),
    }
}

struct Dial<'a> {
    memory: &'a mut DialMemory,
    ranks: &'a mut Ranks,
    prices: Prices,
    /// In order.
    seeds: &'a [Seed],
    /// The low bits of a rank that are not worth filing a cell again for.
    slack: Rank,
    last: Rank,
}

impl Dial<'_> {
    /// `payer` gives, for a cell, the code that pays for the step to each neighbour.
    #[inline(never)]
    fn run<C: Fn(usize) -> Code>(self, payer: impl Fn(usize) -> C) {
        let Self { memory: DialMemory { buckets, current }, ranks, prices, mut seeds, slack, last } = self;
        let bits = bucket_bits(prices);
        let buckets = &mut buckets[..ring_len(prices)];
        let mask = buckets.len() - 1;
        let stride = ranks.layout.stride().cast_signed();
        let mut level = 0;
        let mut waiting = 0;
        loop {
            if waiting == 0 {
                let Some(seed) = seeds.first() else { return };
                level = seed.rank >> bits;
            }
            if level > last >> bits {
                return;
            }
            current.clear();
            core::mem::swap(current, &mut buckets[level as usize & mask]);
            waiting -= current.len();
            while let Some((seed, later)) = seeds.split_first().filter(|(seed, _)| seed.rank >> bits == level)
            {
                current.push(seed.cell);
                seeds = later;
            }
            for &cell in current.iter() {
                let cell = cell as usize;
                let rank = ranks.cells[cell];
                if rank >> bits != level {
                    continue;
                }
                let code = payer(cell);
                let mut improved = prices.improvable(ranks, cell, &code);
                while let Some(step) = improved.next_step() {
                    let to = cell.wrapping_add_signed(step.offset.0 * stride + step.offset.1);
                    let offer = rank + prices.weight(step) * u32::from(code(to));
                    if offer | slack < core::mem::replace(&mut ranks.cells[to], offer) {
                        buckets[(offer >> bits) as usize & mask].push(narrow(to));
                        waiting += 1;
                    }
                }
            }
            // A step that costs nothing leads back into the same bucket.
            level += u32::from(buckets[level as usize & mask].is_empty());
        }
    }
}
