//! Placing a planner's landmarks, each on the cell that is farthest from the earlier ones, and keeping them up.

use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use crate::bitmap::rows::for_each_run;
use crate::budget::{Budget, Refused};
use crate::engine::ground::{
    CostMap, Edge, Landmarks, Payer, Prepared, Prices, Rank, Ranks, Seed, Seeds, Surface, Way,
};
use crate::engine::kernel::repair::Repair;
use crate::engine::strategy::Probe;
use crate::engine::strategy::fill::{self, FillMemory};
use crate::engine::tuning::upkeep::CELLS_PER_LOCAL_REPAIR;
use crate::grid::{Neighbourhood, Pos, narrow};

/// A search of a smaller component is quick without an estimate.
const SMALLEST_GUIDED: usize = 32;
/// Dearer cells count as this many times the least cost, which keeps the fields within the buckets' range.
const MOST_CONTRAST: u16 = 256;

/// `None` where the field kernels cannot hold these costs.
#[inline]
fn surface(ground: &Prepared) -> Option<Surface<'_>> {
    let CostMap { least, most, ref codes, .. } = ground.map;
    let most = most.min(least.max(1).saturating_mul(MOST_CONTRAST)).min(CostMap::LARGE - 1);
    let prices = Prices::of(&ground.expander, Payer::Cheaper, least.min(most)..=most)?;
    Some(Surface::new(&ground.expander, &ground.open, prices, codes))
}

/// `sizes` goes by the labels. There are no landmarks if the kernels refuse.
#[inline]
pub(super) fn build(
    count: usize,
    ground: &Prepared,
    sizes: &[usize],
    budget: &mut Budget,
) -> Result<Landmarks, Refused> {
    let Some(surface) = surface(ground).filter(|_| count > 0) else { return Ok(Landmarks::default()) };
    let mut field = Ranks::unreached(&ground.open, budget)?;
    let layout = field.layout;
    let mut this = Landmarks { count, ranks: budget.zeroed(layout.len().saturating_mul(count))? };
    let memory = &mut FillMemory::default();
    // For each cell, its rank from the nearest landmark so far.
    let mut nearest = budget.with_capacity(layout.len())?;
    nearest.extend_from_slice(&field.cells);
    let mut runs = Vec::new();
    each_run(ground, |run| {
        let label = ground.labels.get(layout.pos(narrow(run.start))).expect("the run is open") as usize;
        runs.push((narrow(run.start)..narrow(run.end), narrow(label)));
    });
    for landmark in 0..count {
        // Every component has landmarks of its own. The first is its first cell, which is on its edge.
        let mut farthest = vec![Seed { rank: 0, cell: 0 }; sizes.len()];
        for (run, label) in &runs {
            let ranks = &nearest[run.start as usize..run.end as usize];
            let best = &mut farthest[*label as usize];
            let most = ranks.iter().copied().fold(0, Rank::max);
            if most > best.rank {
                let along = ranks.iter().position(|&rank| rank == most).unwrap_or(0);
                *best = Seed { rank: most, cell: run.start + narrow(along) };
            }
        }
        let guided = farthest.iter().zip(sizes).filter(|&(_, &size)| size >= SMALLEST_GUIDED);
        let seeds = guided.map(|(seed, _)| Seed { rank: 1, ..*seed }).collect();
        if !fill(memory, &mut field, surface, Seeds { list: seeds, resume: false }, budget) {
            return Ok(Landmarks::default());
        }
        for (run, _) in &runs {
            let run = run.start as usize..run.end as usize;
            let ranks = &mut field.cells[run.clone()];
            for (nearest, &rank) in nearest[run.clone()].iter_mut().zip(&*ranks) {
                *nearest = rank.min(*nearest);
            }
            for (kept, &rank) in this.ranks[run.start * count..].chunks_exact_mut(count).zip(&*ranks) {
                kept[landmark] = rank;
            }
            ranks.fill(Ranks::UNREACHED);
        }
    }
    Ok(this)
}

/// Restores the landmarks' invariant after some cells have opened or got cheaper. Routes are right without
/// landmarks, so if that fails they are dropped.
#[inline]
pub(super) fn repair(ground: &mut Prepared, cheaper: &[Pos]) {
    let mut landmarks = mem::take(&mut ground.landmarks);
    if cheaper.is_empty() || spread_gains(&mut landmarks, ground, cheaper).is_some() {
        ground.landmarks = landmarks;
    }
}

#[inline]
fn spread_gains(landmarks: &mut Landmarks, ground: &Prepared, cheaper: &[Pos]) -> Option<()> {
    let surface = surface(ground)?;
    let layout = ground.map.layout;
    let budget = &mut Budget::endless();
    let memory = &mut FillMemory::default();
    let mut field = Ranks { layout, cells: Vec::new() };
    let mut taken_out = None;
    let mut waiting = VecDeque::new();
    let near = if ground.expander.is_solid() { &ground.expander.moves } else { &Neighbourhood::EIGHT };
    let onward = &|pos, take: &mut dyn FnMut(Edge)| {
        let most = ground.map.code(pos).min(surface.prices.most);
        let cost = |other| {
            Some(ground.map.code(other))
                .filter(|&code| code != CostMap::WALL)
                .map(|code| code.min(most).into())
        };
        // A dearer link may count as less.
        let take =
            &mut |edge: Edge| take(Edge { price: edge.price.map(|price| price.min(Prices::MOST)), ..edge });
        ground.expander.shared_edges(pos, Way::OutOf, &cost, take);
    };
    for landmark in 0..landmarks.count {
        // A new cell also frees the diagonals between its neighbours.
        let round =
            cheaper.iter().flat_map(|&pos| near.offsets().iter().map(move |&offset| pos.shifted(offset)));
        let cells = round.chain(cheaper.iter().copied());
        waiting.extend(cells.filter(|&pos| layout.shape.contains(pos) && ground.get(pos).is_some()));
        let mut repair = Repair {
            layout,
            ranks: &mut landmarks.ranks[landmark..],
            stride: landmarks.count,
            onward,
            limit: u64::MAX,
            most_value: Landmarks::MOST_VALUE,
            visits_left: waiting.len() + layout.len() / CELLS_PER_LOCAL_REPAIR,
            waiting,
            log: Vec::new(),
        };
        // What it leaves waiting goes to the kernels for whole fields.
        _ = repair.spread_gains();
        waiting = repair.waiting;
        let seed = |cell: usize| Seed {
            rank: landmarks.ranks[cell * landmarks.count + landmark],
            cell: narrow(cell),
        };
        let seeds = waiting.drain(..).map(|pos| seed(layout.index(pos)));
        let list: Vec<Seed> = seeds.filter(|seed| seed.rank != Ranks::UNREACHED).collect();
        if !list.is_empty() {
            if taken_out.is_none() {
                field.cells = budget.zeroed(layout.len()).ok()?;
            }
            exchange(landmarks, ground, &mut field, taken_out.replace(landmark), landmark);
            fill(memory, &mut field, surface, Seeds { list, resume: true }, budget).then_some(())?;
        }
    }
    if taken_out.is_some() {
        exchange(landmarks, ground, &mut field, taken_out, 0);
    }
    Some(())
}

/// In one pass, puts a landmark's field back and takes another's out.
#[inline]
fn exchange(
    landmarks: &mut Landmarks,
    ground: &Prepared,
    field: &mut Ranks,
    put_back: Option<usize>,
    take_out: usize,
) {
    each_run(ground, |run| {
        let all = landmarks.ranks[run.start * landmarks.count..].chunks_exact_mut(landmarks.count);
        for (kept, rank) in all.zip(&mut field.cells[run]) {
            if let Some(landmark) = put_back {
                kept[landmark] = *rank;
            }
            *rank = kept[take_out];
        }
    });
}

/// Calls `visit` with each run of open cells along a row, as indices of the padded layout.
fn each_run(ground: &Prepared, mut visit: impl FnMut(core::ops::Range<usize>)) {
    let layout = ground.map.layout;
    for row in 1..=layout.shape.rows {
        let first = row * layout.stride();
        for_each_run(ground.open.row(row).iter().copied(), |run| visit(first + run.start..first + run.end));
    }
}

/// Whether the kernels could fill the field.
#[inline]
fn fill(
    memory: &mut FillMemory,
    field: &mut Ranks,
    surface: Surface<'_>,
    seeds: Seeds,
    budget: &mut Budget,
) -> bool {
    fill::fill(memory, field, surface, seeds, Some(Landmarks::MOST_VALUE), &mut Probe::default(), budget)
        == Ok(true)
}
