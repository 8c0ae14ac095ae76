//! The queries that describe many cells at once.

use core::hash::Hash;

use super::adapters::{OTHER_GRID, Reversible};
use super::builder::Router;
use super::strategy::WholeField;
use crate::engine::answer::{CostField, Costs, FlowField, StateGraph};
use crate::engine::error::SearchError;
use crate::engine::field::{CellMap, Payer};
use crate::engine::kernel::best_first::{BestFirst, Limits};
use crate::engine::move_policy::{MovePolicy, Moves, Node};
use crate::engine::scratch::{Memory, Scratch};
use crate::engine::terrain::{Terrain, Way};
use crate::grid::Grid;

impl<T, P: MovePolicy<T>> Router<'_, T, P>
where
    P::State: Clone + Eq + Hash,
{
    /// The least cost, over all states, of reaching each cell within the cost limit.
    ///
    /// With a limit, the time and the answer are in proportion to the cells reached, as for a movement range.
    ///
    /// ```
    /// use gridwave::{Grid, Router};
    ///
    /// let grid = Grid::from_rows([[1, 2, 3, 4]])?;
    /// let costs = Router::over(&grid, |_, &cost| Some(cost)).start((0, 0)).cost_limit(5).costs()?;
    /// assert_eq!((costs.get((0, 2)), costs.get((0, 3))), (Some(5), None));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of [every query](Self#errors).
    #[doc(alias("range", "reachable"))]
    pub fn costs(mut self) -> Result<Costs, SearchError> {
        self.gather_starts()?;
        let terrain = self.policy.__terrain(&self.grid).map(|terrain| terrain.0);
        let query = FieldQuery {
            grid: self.grid,
            policy: &self.policy,
            starts: &self.starts,
            terrain,
            back: Way::Into,
        };
        query.run(self.limits, self.scratch).map(Costs)
    }

    /// What it costs to get from each cell to the cheapest start, and which way to go: put the starts on the
    /// targets, and any number of walkers can follow it.
    ///
    /// A start's own cost is added to the way there, so [`start_with_cost`](Self::start_with_cost) makes a target
    /// less attractive. A wall has no value, and nothing reaches a start on one. A start outside is reached from
    /// the rim at no cost. The cost limit bounds the values, and with them the time.
    ///
    /// ```
    /// use gridwave::{Grid, Pos, Router};
    ///
    /// let grid = Grid::from_rows([[1, 1, 9]])?;
    /// let flow = Router::over(&grid, |_, &cost| Some(cost)).start((0, 2)).flow_field()?;
    /// assert_eq!((flow.get((0, 0)), flow.next_step((0, 0))), (Some(10), Some(Pos::new(0, 1))));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of [every query](Self#errors).
    ///
    /// # Panics
    /// If the policy was made for another grid.
    #[doc(alias("dijkstra_map", "integration_field"))]
    pub fn flow_field(mut self) -> Result<FlowField, SearchError>
    where
        P: Reversible<T>,
    {
        let given = self.starts.priced.len();
        self.gather_starts()?;
        self.starts.priced[given..].iter_mut().for_each(|way_out| way_out.cost = 0);
        let terrain = self.policy.__terrain(&self.grid).expect(OTHER_GRID).0;
        if let Some(costs) = terrain.entry_costs() {
            self.starts.priced.retain(|start| costs.is_open(start.pos));
        }
        let query = FieldQuery {
            grid: Grid::units(self.grid.shape()),
            policy: &Reversed(terrain),
            starts: &self.starts,
            terrain: Some(terrain),
            back: Way::OutOf,
        };
        query.run(self.limits, self.scratch).map(FlowField)
    }

    /// Every position and state in reach and within the cost limit, with the moves between them.
    ///
    /// It is for reasoning about a rule: what a state costs, where a player can get stuck, which cells lie on
    /// the best routes. See [`StateGraph`] for an example.
    ///
    /// # Errors
    /// Those of [every query](Self#errors).
    #[doc(alias("explore", "state_space"))]
    pub fn state_graph(mut self) -> Result<StateGraph<P::State>, SearchError> {
        self.gather_starts()?;
        let mut memory = Memory::of(self.scratch, |scratch| &mut scratch.router);
        let mut search = BestFirst::new(&mut memory.get().best_first, self.grid, self.limits);
        search.keep_moves();
        let complete = search.exhaust(&self.policy, &self.starts)?;
        let mut graph = search.into_state_graph(complete)?;
        if let Some(terrain) = self.policy.__terrain(&self.grid) {
            graph.straighten(terrain.0);
        }
        Ok(graph)
    }
}

/// Terrain with every step taken backwards, at the price of the step forwards.
struct Reversed<'a>(&'a dyn Terrain);

impl MovePolicy<()> for Reversed<'_> {
    type State = ();

    fn moves(&self, node: Node<'_, (), ()>, out: &mut Moves<()>) {
        let costs = self.0.entry_costs();
        self.0.links(node.pos(), Way::Into, &mut |link| {
            if costs.is_none_or(|costs| costs.is_open(link.pos)) {
                out.push_link(link, ());
            }
        });
    }
}

struct FieldQuery<'a, T, P: MovePolicy<T>> {
    grid: Grid<T, &'a [T]>,
    policy: &'a P,
    starts: &'a Moves<P::State>,
    terrain: Option<&'a dyn Terrain>,
    /// Which of the terrain's steps lead from a cell back toward the starts.
    back: Way,
}

impl<T, P: MovePolicy<T>> FieldQuery<'_, T, P>
where
    P::State: Clone + Eq + Hash,
{
    fn run(&self, limits: Limits, mut scratch: Option<&mut Scratch>) -> Result<CostField, SearchError> {
        let starts = self.terrain.map(|_| self.starts.as_starts()).unwrap_or_default();
        if let Some(whole) = self.terrain.and_then(|terrain| WholeField::choose(terrain, &starts, limits)) {
            // A limit may keep the field small, and then the whole grid is not worth reading.
            if limits.cost.is_some() {
                let small = Limits { nodes: Some(CellMap::most_listed(self.grid.shape())), ..limits };
                match self.best_first(small, scratch.as_deref_mut()) {
                    Err(SearchError::BudgetExceeded { .. }) => {}
                    answer => return answer,
                }
            }
            let payer = if self.back == Way::Into { Payer::Farther } else { Payer::Nearer };
            let mut memory = Memory::of(scratch.as_deref_mut(), |scratch| &mut scratch.field);
            if let Some(field) = whole.fill(payer, limits.cost, memory.get())? {
                return Ok(field);
            }
        }
        self.best_first(limits, scratch)
    }

    fn best_first(&self, limits: Limits, scratch: Option<&mut Scratch>) -> Result<CostField, SearchError> {
        let mut memory = Memory::of(scratch, |scratch| &mut scratch.router);
        let mut search = BestFirst::new(&mut memory.get().best_first, self.grid, limits);
        let complete = search.exhaust(self.policy, self.starts)?;
        let mut field = search.cost_field(complete)?;
        if let Some(terrain) = self.terrain {
            field.straighten(terrain, self.back);
        }
        Ok(field)
    }
}
