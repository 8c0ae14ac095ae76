//! Fields by Dial's algorithm: Dijkstra's, with a ring of buckets for its queue.
//!
//! A bucket is as wide as the cheapest step allows (Dinitz), so no cell in it can improve another, and its
//! cells are taken in any order.
//!
//! Invariants: every cell whose neighbours are not yet relaxed at its rank is a seed still to come, has come by a
//! link and waits in a heap, or is in the bucket of that rank. No step reaches round the ring.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use crate::bitmap::bits::WORD;
use crate::budget::{Budget, Refused, WORK_PER_NODE};
use crate::collections::sort;
use crate::engine::ground::{
    Code, Expander, Links, Payer, Prices, Rank, Ranks, Seed, Seeds, SolidMoves, Surface,
};
use crate::grid::narrow;

/// As many as two levels of bits can tell apart.
const MOST_BUCKETS: usize = WORD * WORD;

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
    Surface { prices, codes, expander, .. }: Surface<'_>,
    mut seeds: Seeds,
    last: Rank,
    budget: &mut Budget,
) -> Result<(), Refused> {
    debug_assert!(fits(prices) && last <= prices.safe_rank());
    if seeds.list.is_empty() {
        return Ok(());
    }
    let ring = ring_len(prices);
    let more = ring.saturating_sub(memory.buckets.len());
    budget.reserve(&mut memory.buckets, more)?;
    memory.buckets.resize_with(ring.max(memory.buckets.len()), Vec::new);
    memory.buckets[..ring].iter_mut().for_each(Vec::clear);
    sort(&mut seeds.list);
    let links = expander.map(|expander| &*expander.links).filter(|links| !links.is_empty());
    // A cell that improves within its bucket is there already, unless its rank is from the earlier work or a link.
    let slack = if seeds.resume || links.is_some() { 0 } else { (1 << bucket_bits(prices)) - 1 };
    let crossings = links.map(|links| Crossings::new(links, ranks, budget)).transpose()?;
    let solid = expander.and_then(Expander::solid).map(|solid| solid.on(ranks));
    let dial = Dial { memory, ranks, prices, seeds: &seeds.list, crossings, slack, last, budget };
    if let Some(solid) = &solid {
        return dial.run_over(Some(solid), |from| {
            move |to| match prices.payer {
                _ if prices.is_even() => prices.most,
                Payer::Nearer => codes[from],
                Payer::Farther => codes[to],
                Payer::Cheaper => codes[from].min(codes[to]).min(prices.most),
            }
        });
    }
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
    crossings: Option<Crossings<'a>>,
    /// The low bits of a rank that are not worth filing a cell again for.
    slack: Rank,
    last: Rank,
    budget: &'a mut Budget,
}

impl Dial<'_> {
    /// `payer` gives, for a cell, the code that pays for the step to each neighbour.
    #[inline(never)]
    fn run<C: Fn(usize) -> Code>(self, payer: impl Fn(usize) -> C) -> Result<(), Refused> {
        self.run_over(None, payer)
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "each caller's loop then has only its own kind of moves")]
    fn run_over<C: Fn(usize) -> Code>(
        self,
        solid: Option<&SolidMoves>,
        payer: impl Fn(usize) -> C,
    ) -> Result<(), Refused> {
        let Self { memory, ranks, prices, mut seeds, mut crossings, slack, last, budget } = self;
        let DialMemory { buckets, current } = memory;
        let bits = bucket_bits(prices);
        let buckets = &mut buckets[..ring_len(prices)];
        let mask = buckets.len() - 1;
        let stride = ranks.layout.stride().cast_signed();
        let mut occupied = Occupied { buckets: [0; WORD], words: 0 };
        let mut level = 0;
        loop {
            // A step that costs nothing leads back into the same bucket.
            let waiting =
                occupied.gap_from(level as usize & mask, buckets.len()).map(|gap| level + narrow(gap));
            let crossed = crossings.as_ref().and_then(|crossings| crossings.arrivals.peek()).map(|it| it.0);
            let others = seeds.first().into_iter().chain(&crossed).map(|seed| seed.rank >> bits);
            match waiting.into_iter().chain(others).min() {
                Some(next) if next <= last >> bits => level = next,
                _ => return Ok(()),
            }
            current.clear();
            core::mem::swap(current, &mut buckets[level as usize & mask]);
            occupied.remove(level as usize & mask);
            while let Some((seed, later)) = seeds.split_first().filter(|(seed, _)| seed.rank >> bits == level)
            {
                budget.push(current, seed.cell)?;
                seeds = later;
            }
            if let Some(crossings) = &mut crossings {
                crossings.follow(current, ranks, level << bits | ((1 << bits) - 1), budget)?;
            }
            budget.spend_on(current.len(), WORK_PER_NODE)?;
            for &cell in current.iter() {
                let cell = cell as usize;
                let rank = ranks.cells[cell];
                if rank >> bits != level {
                    continue;
                }
                let code = payer(cell);
                let mut lower = |ranks: &mut Ranks, to: usize, weight: u32| {
                    let offer = rank + weight * u32::from(code(to));
                    if offer | slack >= core::mem::replace(&mut ranks.cells[to], offer) {
                        return Ok(());
                    }
                    let bucket = (offer >> bits) as usize & mask;
                    if buckets[bucket].is_empty() {
                        occupied.insert(bucket);
                    }
                    budget.push(&mut buckets[bucket], narrow(to))
                };
                if let Some(solid) = solid {
                    solid
                        .improvable(ranks, cell, &code)
                        .try_for_each(|(to, weight)| lower(ranks, to, weight))?;
                    continue;
                }
                let mut improved = prices.improvable(ranks, cell, &code);
                while let Some(step) = improved.next_step() {
                    lower(
                        ranks,
                        cell.wrapping_add_signed(step.offset.0 * stride + step.offset.1),
                        prices.weight(step),
                    )?;
                }
            }
        }
    }
}

/// The links, which may cost less than a bucket is wide, or more than the ring is long.
struct Crossings<'a> {
    links: &'a Links,
    /// A bit for each cell of the layout, set at the end of a link.
    ends: Vec<u64>,
    arrivals: BinaryHeap<Reverse<Seed>>,
}

impl<'a> Crossings<'a> {
    fn new(links: &'a Links, ranks: &Ranks, budget: &mut Budget) -> Result<Self, Refused> {
        budget.hold(2 * links.len() * size_of::<Seed>())?;
        let mut ends: Vec<u64> = budget.zeroed(ranks.cells.len().div_ceil(WORD))?;
        for cell in links.iter().map(|(end, _)| ranks.layout.index(end)) {
            ends[cell / WORD] |= 1 << (cell % WORD);
        }
        Ok(Self { links, ends, arrivals: BinaryHeap::new() })
    }

    /// Takes the links from the cells of a bucket, whose ranks go up to `last`, and adds to them the cells that have
    /// come by a link for as little. No step can lower these ranks, so they are then final.
    #[inline(never)]
    fn follow(
        &mut self,
        bucket: &mut Vec<u32>,
        ranks: &mut Ranks,
        last: Rank,
        budget: &mut Budget,
    ) -> Result<(), Refused> {
        for &cell in bucket.iter() {
            if self.ends[cell as usize / WORD] >> (cell as usize % WORD) & 1 == 1 {
                self.cross(cell, ranks);
            }
        }
        while let Some(&Reverse(Seed { rank, cell })) =
            self.arrivals.peek().filter(|next| next.0.rank <= last)
        {
            self.arrivals.pop();
            if ranks.cells[cell as usize] == rank {
                budget.push(bucket, cell)?;
                self.cross(cell, ranks);
            }
        }
        Ok(())
    }

    fn cross(&mut self, cell: u32, ranks: &mut Ranks) {
        for exit in self.links.exits(ranks.layout.pos(cell)) {
            let to = ranks.layout.index(exit.to);
            // A rank that is too high stays as a sign that the field is not whole.
            let cost = Rank::try_from(exit.cost).unwrap_or(Rank::MAX);
            let rank = ranks.cells[cell as usize].saturating_add(cost).min(Ranks::UNREACHED - 1);
            if rank < ranks.cells[to] {
                ranks.cells[to] = rank;
                self.arrivals.push(Reverse(Seed { rank, cell: narrow(to) }));
            }
        }
    }
}

/// Which buckets have cells, so that the empty ones are skipped in constant time.
struct Occupied {
    buckets: [u64; WORD],
    /// A bit for each word that is not 0.
    words: u64,
}

impl Occupied {
    #[inline]
    fn insert(&mut self, bucket: usize) {
        self.buckets[bucket / WORD] |= 1 << (bucket % WORD);
        self.words |= 1 << (bucket / WORD);
    }

    #[inline]
    fn remove(&mut self, bucket: usize) {
        self.buckets[bucket / WORD] &= !(1 << (bucket % WORD));
        self.words &= !(u64::from(self.buckets[bucket / WORD] == 0) << (bucket / WORD));
    }

    /// How far round a ring of this length the next bucket with cells is. That may be `bucket` itself.
    #[inline]
    fn gap_from(&self, bucket: usize, ring: usize) -> Option<usize> {
        let ahead = self.buckets[bucket / WORD] >> (bucket % WORD);
        if ahead != 0 {
            return Some(ahead.trailing_zeros() as usize);
        }
        let later = self.words & !1 << (bucket / WORD);
        let word = if later == 0 { self.words } else { later }.trailing_zeros() as usize;
        Some((word * WORD + self.buckets.get(word)?.trailing_zeros() as usize + ring - bucket) % ring)
    }
}
