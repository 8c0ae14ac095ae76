//! The cascade for fields, of steps and of costs.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem;

use super::fill::{self, FieldMemory};
use super::probe::Kernel;
use super::steps;
use super::workspace::Workspace;
use crate::bitmap::passability::Passability;
use crate::budget::{Budget, Refused};
use crate::engine::answer::{Distances, Field, Footing};
use crate::engine::error::SearchError;
use crate::engine::ground::{
    CellMap, CellMapBuilder, Codes, EntryCosts, Expander, Kept, Payer, Prices, Ranks, Seed, Seeds, Surface,
    Terrain, Trip, Way,
};
use crate::engine::kernel::GaveUp;
use crate::engine::tuning::{CELLS_PER_POCKET, LEAST_POCKET};
use crate::grid::{Frame, Pos, Shape, narrow};

type Whole<'a> = &'a dyn Fn(&mut Workspace<'_>) -> Result<Field, GaveUp>;
/// It fails with `BudgetExceeded` past the given number of nodes.
type General<'a> = &'a mut dyn FnMut(usize, &mut Workspace<'_>) -> Result<Field, SearchError>;

/// A kernel for `whole` grids if there is one, and else the `general` kernel, which reads only what it comes near.
pub(super) fn cascade(
    trip: Trip<'_>,
    whole: Option<Whole<'_>>,
    general: General<'_>,
    workspace: &mut Workspace<'_>,
) -> Result<Field, SearchError> {
    if let Some(whole) = whole.filter(|_| !trip.starts.is_empty() && workspace.affords_tables(trip.shape)) {
        // A limit or a closed room may keep the field small, and then the whole grid is not worth reading.
        let most_cells = if trip.limit.is_some() {
            CellMap::most_listed(trip.shape)
        } else {
            trip.shape.len() / CELLS_PER_POCKET
        };
        if trip.limit.is_some() || most_cells > LEAST_POCKET * trip.starts.len() {
            match general(most_cells, workspace) {
                Err(SearchError::BudgetExceeded { .. } | SearchError::MemoryLimitExceeded { .. }) => {}
                answer => return answer,
            }
        }
        if let Ok(field) = whole(workspace) {
            return Ok(field);
        }
    }
    general(usize::MAX, workspace)
}

/// The steps from the nearest start to every cell, and back.
pub(crate) fn distances(
    map: &dyn Passability,
    trip: Trip<'_>,
    workspace: &mut Workspace<'_>,
) -> Result<Distances, SearchError> {
    let outward = steps_from(map, trip, workspace)?;
    let homeward = (!trip.moves.is_symmetric()).then(|| trip.moves.reversed(trip.shape));
    let homeward =
        homeward.map(|moves| steps_from(map, Trip { moves: &moves, ..trip }, workspace)).transpose()?;
    Ok(Distances { outward, homeward: homeward.map(Box::new), frame: Frame::PLANE })
}

fn steps_from(
    map: &dyn Passability,
    trip: Trip<'_>,
    workspace: &mut Workspace<'_>,
) -> Result<Field, SearchError> {
    let general = &mut |most_nodes: usize, workspace: &mut Workspace<'_>| {
        distances_up_to(map, trip, most_nodes, workspace)
    };
    let whole = &|workspace: &mut Workspace<'_>| {
        let expander = Expander::of_steps(trip);
        let prices = Prices::of(&expander, Payer::Nearer, 1..=1).ok_or(GaveUp)?;
        let read = |memory: &mut FieldMemory, budget: &mut Budget| {
            memory.open.load_from(map, trip.shape, budget)?;
            Ok(prices)
        };
        fill_whole(expander, trip, Way::Into, &read, workspace)
    };
    let fits = trip.moves.connectivity().is_some() || trip.moves.solid_axes() > 0;
    cascade(trip, fits.then_some(whole), general, workspace)
}

/// The distances of every frontier up to the first that has a goal.
pub(crate) fn distances_up_to(
    map: &dyn Passability,
    trip: Trip<'_>,
    most_cells: usize,
    workspace: &mut Workspace<'_>,
) -> Result<Field, SearchError> {
    let budget = &mut Budget::endless();
    let mut cells = CellMapBuilder::new(trip.shape);
    let mut count = 0;
    let complete = steps::by_cells(map, trip, workspace, |bfs| {
        let ended = bfs.find(map, trip.moves, |bfs| {
            bfs.forget();
            count += bfs.frontier().len();
            let noted = if count > most_cells {
                Err(Refused::Nodes { budget: most_cells })
            } else {
                bfs.frontier()
                    .iter()
                    .try_for_each(|&cell| cells.insert(bfs.pos(cell), bfs.distance(), budget))
            };
            (noted.is_err() || bfs.goal_in_frontier().is_some()).then_some(noted)
        });
        ended.transpose().map(|_| !bfs.is_cut_off())
    })?;
    Ok(Field::derived(cells.finish(), Footing::new(Expander::of_steps(trip), Way::Into, trip), complete))
}

/// It gives up if the costs, or those of links, turn out to be 0, too large or too far apart.
pub(super) fn whole_costs(
    terrain: Terrain<'_>,
    trip: Trip<'_>,
    back: Way,
    workspace: &mut Workspace<'_>,
) -> Result<Field, GaveUp> {
    let costs = terrain.entry_costs().ok_or(GaveUp)?;
    // To the kernels, a start on a wall would be an open side for a diagonal.
    if !trip.starts.iter().all(|&start| costs.is_open(start)) || terrain.expander.links.has_free_one() {
        return Err(GaveUp);
    }
    let read = |memory: &mut FieldMemory, budget: &mut Budget| {
        let codes = memory.read_costs(costs, trip.shape, trip.starts[0], budget)?;
        let payer = if back == Way::Into { Payer::Farther } else { Payer::Nearer };
        // The way back down a field is quick only if every step costs something.
        let prices = Prices::of(terrain.expander, payer, codes);
        prices.filter(|prices| prices.cheapest() > 0).ok_or(GaveUp)
    };
    fill_whole(terrain.expander.to_static(), trip, back, &read, workspace)
}

/// `read` loads the ground, and gives its prices.
fn fill_whole(
    expander: Expander<'static>,
    trip: Trip<'_>,
    back: Way,
    read: &dyn Fn(&mut FieldMemory, &mut Budget) -> Result<Prices, GaveUp>,
    workspace: &mut Workspace<'_>,
) -> Result<Field, GaveUp> {
    let mut probe = workspace.probe();
    let field = workspace.run(
        Kernel::Dial,
        |scratch| &mut scratch.field,
        |memory, budget| {
            budget.spend_reading(trip.shape.len())?;
            let prices = read(memory, budget)?;
            let FieldMemory { cost_map, open, fill } = memory;
            let mut ranks = Ranks::unreached(open, budget)?;
            let mut list: Vec<Seed> = budget.with_capacity(trip.starts.len())?;
            for (pos, paid) in trip.each_start().filter(|&(pos, _)| open.is_open(pos)) {
                let paid =
                    u32::try_from(paid).ok().filter(|&paid| paid < prices.safe_rank()).ok_or(GaveUp)?;
                list.push(Seed { rank: paid + 1, cell: narrow(ranks.layout.index(pos)) });
            }
            let surface = Surface::new(&expander, open, prices, &cost_map.codes);
            let seeds = Seeds { list, resume: false };
            let complete = fill::fill(fill, &mut ranks, surface, seeds, trip.limit, &mut probe, budget)?;
            let mut footing = Footing::new(expander, back, trip);
            footing.costs =
                (!prices.is_even()).then(|| Kept::new(trip.shape, Codes::Whole(mem::take(cost_map))));
            footing.even_cost = prices.least;
            Ok(Field::derived(CellMap::Dense(ranks), footing, complete))
        },
    );
    workspace.note(probe.last.unwrap_or(Kernel::Dial));
    field
}

impl FieldMemory {
    /// Reads the open cells, and their codes too unless all have the small cost of `sample`. It returns their range.
    fn read_costs(
        &mut self,
        costs: &dyn EntryCosts,
        shape: Shape,
        sample: Pos,
        budget: &mut Budget,
    ) -> Result<core::ops::RangeInclusive<u16>, Refused> {
        let Self { cost_map, open, .. } = self;
        let small = costs.cost(sample).and_then(|cost| u8::try_from(cost).ok());
        if let Some(cost) = small.filter(|&cost| cost < u8::MAX)
            && open.load(shape, &|first, bytes| costs.read_if_even(first, cost, bytes), budget)?
        {
            return Ok(cost.into()..=cost.into());
        }
        cost_map.load(shape, &|first, codes| costs.read_codes(first, codes), budget)?;
        cost_map.pack(open, budget)?;
        Ok(cost_map.least..=cost_map.most)
    }
}
