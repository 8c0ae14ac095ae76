//! Flow fields: what one keeps of its map, and whether an edit is repaired in place or the field is built anew.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;

use super::general;
use super::workspace::Workspace;
use crate::budget::{Budget, Refused};
use crate::collections::sort;
use crate::engine::answer::{Downhill, Field, Flow, Footing, Source, Targets};
use crate::engine::error::SearchError;
use crate::engine::ground::{
    CellMap, Codes, CostMap, Edge, EntryCosts, Expander, Kept, Patches, Pricing, Ranks, Terrain, Trip, Way,
};
use crate::engine::kernel::GaveUp;
use crate::engine::kernel::repair::Repair;
use crate::engine::tuning::flow::{
    ALWAYS_KEPT, CELLS_PER_PATCHED, CELLS_PER_VISIT, MOVES_OF_GRACE, SOLID_MOVES_OF_GRACE, SPARE_MOVES,
    VISITS_OF_GRACE,
};
use crate::grid::Pos;

#[inline]
pub(crate) fn build(
    terrain: Terrain<'_>,
    trip: Trip<'_>,
    workspace: &mut Workspace<'_>,
) -> Result<Flow, SearchError> {
    let mut field = general::flow_field(terrain, trip, workspace)?;
    let budget = &mut workspace.budget;
    let kept = terrain.entry_costs().ok_or(SearchError::NoCellCosts).and_then(|costs| {
        if field.footing.is_none() {
            let kept = keep(&field, costs, terrain.expander, trip, &mut budget.clone())?;
            field.footing.insert(Footing::new(terrain.expander.to_static(), Way::OutOf, trip)).costs =
                Some(kept);
        }
        Ok(())
    });
    let source = match kept {
        Ok(()) => Source::Cells(Targets {
            starts: trip.starts.to_vec(),
            paid: trip.paid.to_vec(),
            limit: trip.limit,
            limits: budget.limits,
            is_edited: false,
        }),
        Err(why) => Source::Steps(
            Downhill::of(&field, &|pos, take| terrain.edges(pos, Way::OutOf, take), budget)?,
            why,
        ),
    };
    Ok(Flow { field, source })
}

/// The costs of the whole grid, unless it is large and the limit keeps every way near the starts.
#[inline]
fn keep(
    field: &Field,
    costs: &dyn EntryCosts,
    expander: &Expander<'_>,
    trip: Trip<'_>,
    budget: &mut Budget,
) -> Result<Kept, Refused> {
    let Some(limit) = trip.limit.filter(|_| trip.shape.len() > ALWAYS_KEPT) else {
        return Kept::whole(costs, trip.shape, budget);
    };
    let axes = if expander.is_solid() { expander.moves.solid_axes() } else { 2 };
    let lightest = expander.weights_by_axes()[..axes].iter().copied().fold(u64::MAX, u64::min);
    // How many moves the limit pays for, over cells that cost half the `least`.
    let reach = |least: u16| {
        let moves = limit.checked_div(lightest.saturating_mul((least / 2).max(1).into()));
        moves.and_then(|moves| usize::try_from(moves).ok()).unwrap_or(usize::MAX)
    };
    let mut centres = trip.starts.to_vec();
    centres.extend(expander.links.iter().map(|(end, _)| end));
    let mut moves = reach(1).min(if expander.is_solid() { SOLID_MOVES_OF_GRACE } else { MOVES_OF_GRACE });
    let mut has_free_cells = false;
    let most_cells = trip.shape.len() / CELLS_PER_PATCHED;
    let spare = if expander.is_solid() { SPARE_MOVES / 2 } else { SPARE_MOVES };
    while let Some(patches) =
        Patches::round(&centres, moves.saturating_add(spare), most_cells, expander, costs, budget)?
    {
        let least = patches.least();
        if least == 0 && !has_free_cells {
            // Then the limit says little of how far a way goes.
            has_free_cells = true;
            centres.extend(field.cells.iter().map(|(pos, _)| pos));
        } else if reach(least) <= moves {
            return Kept::near(costs, patches, budget);
        }
        moves = moves.max(reach(least));
    }
    Kept::whole(costs, trip.shape, budget)
}

/// If it fails, the flow is as it was.
#[inline]
pub(crate) fn set(flow: &mut Flow, pos: Pos, cost: Option<u64>) -> Result<(), SearchError> {
    let Flow { field, source } = flow;
    let targets = match source {
        Source::Cells(targets) => targets,
        Source::Steps(_, why) => return Err(why.clone()),
    };
    if !targets.is_edited {
        begin_edits(field, targets)?;
    }
    let budget = &mut Budget::endless();
    let costs = costs_of(field);
    let before = costs.knows(pos).then(|| costs.cost(pos));
    if before == Some(cost) {
        return Ok(());
    }
    costs.set(pos, cost, budget)?;
    if repair(field, targets, pos, cost).is_ok() {
        return Ok(());
    }
    rebuild(field, targets).or_else(|error| {
        // A cell that was not known is far from the field, and never gets here.
        costs_of(field).set(pos, before.flatten(), budget)?;
        Err(error)
    })
}

#[inline]
fn footing_of(footing: &mut Option<Box<Footing>>) -> &mut Footing {
    footing.as_mut().expect("a flow over cells has a footing")
}

#[inline]
fn costs_of(field: &mut Field) -> &mut Kept {
    footing_of(&mut field.footing).costs.as_mut().expect("the first edit wrote the costs out")
}

#[inline]
fn trip_of<'a>(targets: &'a Targets, expander: &'a Expander<'_>) -> Trip<'a> {
    let Targets { starts, paid, limit, .. } = targets;
    Trip { shape: expander.shape, moves: &expander.moves, starts, paid, goals: &[], limit: *limit }
}

/// What only edits need, so that a field that takes none does not pay for it.
#[inline]
fn begin_edits(field: &mut Field, targets: &mut Targets) -> Result<(), Refused> {
    let footing = footing_of(&mut field.footing);
    if let (None, CellMap::Dense(ranks)) = (&footing.costs, &field.cells) {
        let read_row = |first: Pos, codes: &mut [u16]| {
            for (code, &rank) in codes.iter_mut().zip(ranks.row(first.row)) {
                *code = if rank == Ranks::WALL { CostMap::WALL } else { footing.even_cost };
            }
        };
        let mut map = CostMap::default();
        map.load(ranks.layout.shape, &read_row, &mut Budget::endless())?;
        footing.costs = Some(Kept::new(ranks.layout.shape, Codes::Whole(map)));
    }
    let mut starts: Vec<(Pos, u64)> =
        targets.starts.iter().copied().zip(targets.paid.iter().copied()).collect();
    sort(&mut starts);
    starts.dedup_by_key(|&mut (start, _)| start);
    (targets.starts, targets.paid) = starts.into_iter().unzip();
    footing.note_starts(trip_of(targets, &footing.expander.to_static()));
    targets.is_edited = true;
    Ok(())
}

#[inline]
fn repair(field: &mut Field, targets: &Targets, edited: Pos, cost: Option<u64>) -> Result<(), GaveUp> {
    let Footing { expander, costs: Some(costs), .. } = &*footing_of(&mut field.footing) else {
        return Err(GaveUp);
    };
    let start = |pos: Pos| targets.starts.binary_search(&pos).ok();
    // The cells that the edited one leads to, or those that lead to it, walls or not.
    let round = |way: Way| {
        let mut cells = vec![edited];
        expander.shared_edges(edited, way, &|_| Some(1), &mut |edge| cells.push(edge.pos));
        cells
    };
    let (CellMap::Dense(ranks), None, Codes::Whole(_), None | Some(1..)) =
        (&mut field.cells, &field.tree, &costs.codes, cost)
    else {
        // Without a tree, a free cell would do harm once a later edit brings the field to it.
        let is_far = start(edited).is_none()
            && round(Way::OutOf).iter().all(|&pos| field.cells.get(pos).is_none())
            && (field.tree.is_some() || cost != Some(0));
        return is_far.then_some(()).ok_or(GaveUp);
    };
    let edges = |pos: Pos, way: Way, take: &mut dyn FnMut(Edge)| {
        if costs.cost(pos).is_some() {
            let take = &mut |edge: Edge| {
                if !edge.leaves_a_wall {
                    take(edge);
                }
            };
            expander.shared_edges(pos, way, &|pos| costs.cost(pos), take);
        }
    };
    let repair = Repair {
        layout: ranks.layout,
        stride: 1,
        onward: &|pos, take| edges(pos, Way::Into, take),
        limit: targets.limit.unwrap_or(u64::MAX),
        most_value: Ranks::MOST_VALUE,
        visits_left: VISITS_OF_GRACE + ranks.cells.len() / CELLS_PER_VISIT,
        ranks: &mut ranks.cells,
        waiting: VecDeque::new(),
        log: Vec::new(),
    };
    let paid = |pos: Pos| start(pos).filter(|_| costs.cost(pos).is_some()).map(|number| targets.paid[number]);
    // A move that has the edited cell for a side begins next to it too.
    repair.mend(round(Way::Into), &|pos, take| edges(pos, Way::OutOf, take), &paid)
}

#[inline]
fn rebuild(field: &mut Field, targets: &Targets) -> Result<(), SearchError> {
    if let Codes::Whole(map) = &mut costs_of(field).codes {
        map.measure();
    }
    let Footing { expander, costs: Some(costs), .. } = &*footing_of(&mut field.footing) else {
        return Ok(());
    };
    let terrain = Terrain { expander, pricing: Pricing::Entry(costs), prepared: None };
    let workspace = &mut Workspace::new(None, targets.limits);
    let mut fresh = general::flow_field(terrain, trip_of(targets, expander), workspace)?;
    match &costs.codes {
        Codes::Near(_) => {
            let is_fence =
                |pos| expander.moves.floors().is_some_and(|floors| !floors.contains(floors.unstack(pos)));
            let mut is_known = true;
            for (pos, _) in fresh.cells.iter() {
                expander.shared_edges(pos, Way::Into, &|_| Some(1), &mut |edge| {
                    is_known &= costs.knows(edge.pos) || is_fence(edge.pos);
                });
            }
            is_known.then_some(()).ok_or(SearchError::FieldOutgrown)?;
        }
        Codes::Whole(map) => {
            if map.least > 0 && !expander.weights_by_axes().contains(&0) && !expander.links.has_free_one() {
                replace_tree_by_values(&mut fresh);
            }
        }
    }
    *field = Field { footing: field.footing.take(), ..fresh };
    Ok(())
}

/// Puts the values themselves in the cells, if they fit, so that later edits can be repaired.
#[inline]
fn replace_tree_by_values(field: &mut Field) {
    let (CellMap::Dense(ranks), Some(tree)) = (&mut field.cells, &field.tree) else { return };
    if tree.iter().all(|node| node.cost <= Ranks::MOST_VALUE) {
        for rank in &mut ranks.cells {
            let value = Ranks::value(*rank).and_then(|node| u32::try_from(tree[node as usize].cost).ok());
            *rank = value.map_or(Ranks::UNREACHED, |value| value + 1);
        }
        field.tree = None;
    }
}
