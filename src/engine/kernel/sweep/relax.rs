//! The steps from a run to the one beside it, in loops that the compiler vectorises.
//!
//! Ranks are compared as signed numbers, which the oldest vector units do best.
#![expect(clippy::inline_always, reason = "each closure must become the body of the loop")]

use core::array;

use crate::engine::ground::Rank;

/// Every rank of a sweep is below this, but that of an unreached cell.
pub(super) const CEILING: Rank = Rank::MAX >> 1;

/// The cells that are relaxed at once.
const LANES: usize = 4;

/// What each kind of step adds to a rank: `Weights`, in the width of a lane.
#[derive(Clone, Copy)]
pub(super) struct StepPrices {
    pub(super) straight: u32,
    pub(super) diagonal: u32,
}

#[inline(always)]
fn lesser(one: Rank, other: Rank) -> Rank {
    one.cast_signed().min(other.cast_signed()).cast_unsigned()
}

/// The lesser of each rank and its offer. `gains` turns negative in the lanes that fall.
#[inline(always)]
fn lowered<const N: usize>(ranks: [Rank; N], offers: [Rank; N], gains: &mut [i32; N]) -> [Rank; N] {
    array::from_fn(|lane| {
        let rank = (ranks[lane] & CEILING).cast_signed();
        let gain = (offers[lane].cast_signed() - rank).min(0);
        gains[lane] |= gain;
        (rank + gain).cast_unsigned()
    })
}

/// Lowers each target to the `offer` of the sources at its index, and tells whether any fell. There are at least `N`.
#[inline(always)]
fn relax<const N: usize, const SOURCES: usize>(
    sources: [&[Rank]; SOURCES],
    targets: &mut [Rank],
    offer: impl Fn([Rank; SOURCES]) -> Rank,
) -> bool {
    let len = targets.len();
    let sources = sources.map(|ranks| &ranks[..len]);
    let offers =
        |groups: [&[Rank; N]; SOURCES]| array::from_fn(|lane| offer(groups.map(|group| group[lane])));
    let last = |ranks: &[Rank]| *ranks.last_chunk::<N>().expect("there is a whole group");
    let mut gains = [0; N];
    // The last group overlaps the one before it. It is read first, so that it need not wait for that one's store.
    let last_group = lowered(last(targets), offers(sources.map(last).each_ref()), &mut gains);
    for (number, group) in targets[..len - 1].as_chunks_mut().0.iter_mut().enumerate() {
        *group =
            lowered(*group, offers(sources.map(|ranks| &ranks[..len - 1].as_chunks().0[number])), &mut gains);
    }
    targets[len - N..].copy_from_slice(&last_group);
    gains.iter().fold(0, |any, gain| any | gain) < 0
}

/// Relaxes the straight steps between two runs.
#[inline(never)]
pub(super) fn straight(sources: &[Rank], targets: &mut [Rank], price: u32) -> bool {
    let offer = |[ahead]: [Rank; 1]| ahead + price;
    if targets.len() >= LANES {
        relax::<LANES, 1>([sources], targets, offer)
    } else {
        relax::<1, 1>([sources], targets, offer)
    }
}

/// Relaxes the straight and the diagonal steps between two runs. They pass every corner rule.
#[inline(always)]
pub(super) fn three_ways(sources: &[Rank], targets: &mut [Rank], prices: StepPrices) -> bool {
    let last = targets.len() - 1;
    let mut lower_end = |end: usize, inward: usize| {
        let offer = offer_at(prices)([sources[end], sources[inward], sources[inward]]);
        let rank = targets[end];
        targets[end] = offer.min(rank);
        offer < rank
    };
    // A lone cell stands in for its own neighbour, and as that offers nothing better.
    let has_gained = lower_end(0, last.min(1)) | lower_end(last, last.saturating_sub(1));
    has_gained
        | (last > 1 && between_ends(sources, &sources[1..], &sources[2..], &mut targets[1..last], prices))
}

#[inline(always)]
fn offer_at(StepPrices { straight, diagonal }: StepPrices) -> impl Fn([Rank; 3]) -> Rank {
    move |[ahead, left, right]| lesser(ahead + straight, lesser(left, right) + diagonal)
}

/// Not inlined: if the compiler saw that the sources overlap, it would shuffle them rather than load them.
#[inline(never)]
fn between_ends(
    left: &[Rank],
    ahead: &[Rank],
    right: &[Rank],
    targets: &mut [Rank],
    prices: StepPrices,
) -> bool {
    if targets.len() >= LANES {
        relax::<LANES, 3>([ahead, left, right], targets, offer_at(prices))
    } else {
        relax::<1, 3>([ahead, left, right], targets, offer_at(prices))
    }
}
