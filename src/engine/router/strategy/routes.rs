//! Routes over entry costs.

use super::even::EvenSearch;
use super::verdict::Verdict;
use crate::allowance::Refused;
use crate::engine::kernel::a_star::{self, Ending};
use crate::engine::kernel::best_first::Limits;
use crate::engine::kernel::trip::Trip;
use crate::engine::scratch::{Memory, Scratch};
use crate::engine::terrain::{EntryCosts, Expander, LeastCost, Terrain, Way};
use crate::grid::{Neighbourhood, Pos};

/// With more, an estimate costs more than it saves.
pub(crate) const MOST_GUIDING_GOALS: usize = 16;

/// Answers a route query, if the goals are walls or a fast kernel can hold the costs.
pub(crate) fn shortcut(
    terrain: &dyn Terrain,
    starts: &[(Pos, u64)],
    goals: &[Pos],
    limits: Limits,
    mut scratch: Option<&mut Scratch>,
) -> Result<Verdict, Refused> {
    if !goals.iter().any(|&goal| can_be_entered(terrain, goal)) {
        debug_assert!(goals.is_sorted());
        let is_on_a_goal = starts.iter().any(|(start, _)| goals.binary_search(start).is_ok());
        return Ok(if is_on_a_goal { Verdict::Undecided } else { Verdict::NoRoute });
    }
    let Some(costs) = terrain.entry_costs() else { return Ok(Verdict::Undecided) };
    let Some(cost) = goals.iter().find_map(|&goal| costs.cost(goal)) else { return Ok(Verdict::Undecided) };
    let expander = terrain.expander();
    if goals.len() > MOST_GUIDING_GOALS || !limits.allow_fast_kernels(expander.shape, starts.len()) {
        return Ok(Verdict::Undecided);
    }
    let trip = Trip { shape: expander.shape, starts, goals, limit: limits.cost };
    let mut search =
        EntrySearch { expander, costs, trip, least_cost: LeastCost::new(terrain, starts, goals, cost) };
    match search.as_if_even(cost, scratch.as_deref_mut())? {
        Verdict::Undecided => {
            search.least_cost.take_known();
            search.by_a_star(|_| 0, scratch)
        }
        verdict => Ok(verdict),
    }
}

fn can_be_entered(terrain: &dyn Terrain, pos: Pos) -> bool {
    if let Some(costs) = terrain.entry_costs() {
        return costs.is_open(pos);
    }
    let mut has_a_way_in = false;
    terrain.links(pos, Way::Into, &mut |_| has_a_way_in = true);
    has_a_way_in
}

pub(crate) struct EntrySearch<'a> {
    pub(crate) expander: &'a Expander<'a>,
    pub(crate) costs: &'a dyn EntryCosts,
    pub(crate) trip: Trip<'a>,
    pub(crate) least_cost: LeastCost<'a>,
}

impl EntrySearch<'_> {
    /// The ground need not be known to be even. A route that is found as if every cell had one `cost` is the
    /// cheapest if its own cells have that cost, and none that could matter has less.
    fn as_if_even(&mut self, cost: u64, scratch: Option<&mut Scratch>) -> Result<Verdict, Refused> {
        let Self { expander, costs, trip, .. } = *self;
        let all_have_it = |cells: &[Pos]| cells.iter().all(|&pos| costs.cost(pos) == Some(cost));
        // A glance round the first goal spares most uneven ground a wasted search.
        let round_goal = Neighbourhood::EIGHT.offsets().iter().map(|&offset| trip.goals[0].shifted(offset));
        let mut round_goal =
            round_goal.filter(|&pos| trip.shape.contains(pos)).filter_map(|pos| costs.cost(pos));
        let looks_even =
            self.least_cost.least() >= cost && all_have_it(trip.goals) && round_goal.all(|it| it == cost);
        let choose =
            |connectivity| EvenSearch::choose(costs, trip, connectivity, expander.weights.times(cost));
        let Some(search) = expander.connectivity.filter(|_| looks_even).and_then(choose) else {
            return Ok(Verdict::Undecided);
        };
        let verdict = search.run(scratch)?;
        Ok(verdict.unless(|route| !all_have_it(&route.cells[1..]) || !self.least_cost.holds_for(route.cost)))
    }

    /// `bound` is a further estimate, by padded index.
    pub(crate) fn by_a_star(
        &mut self,
        bound: impl Fn(usize) -> u64 + Copy,
        scratch: Option<&mut Scratch>,
    ) -> Result<Verdict, Refused> {
        let Self { expander, costs, trip, .. } = *self;
        // The kernel leaves no wall, and breaks ties only for straight steps.
        let fits = trip.starts.iter().all(|&(start, _)| costs.is_open(start))
            && !(expander.has_ties() && expander.weights.prefers_diagonals());
        let prices =
            expander.connectivity.and_then(|connectivity| a_star::prices(connectivity, expander.weights));
        let Some(prices) = prices.filter(|_| fits) else { return Ok(Verdict::Undecided) };
        let mut memory = Memory::of(scratch, |scratch| &mut scratch.router);
        loop {
            match a_star::route(&mut memory.get().a_star, costs, prices, trip, &mut self.least_cost, bound)? {
                Ending::Found { cells, cost } => return Ok(Verdict::found(cells, cost)),
                Ending::NoRoute => return Ok(Verdict::NoRoute),
                Ending::Undecided => return Ok(Verdict::Undecided),
                Ending::Stale => {}
            }
        }
    }
}
