//! The queries that describe many cells at once.

use core::hash::Hash;

use super::builder::Router;
use crate::engine::answer::{Costs, FlowField, StateGraph};
use crate::engine::error::{SearchError, in_frame};
use crate::engine::rule::{Insight, MovePolicy, Reversible};
use crate::engine::strategy::flow;
use crate::engine::strategy::general::{self, Rule};
use crate::grid::{Frame, Position};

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
        self.ask(&[], general::costs).map(|field| Costs(field, Frame::PLANE))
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
        let given = self.request.starts.len();
        if let Some(Insight(terrain)) = self.policy.__insight(&self.grid)
            && terrain.entry_costs().is_some()
            && !core::mem::take(&mut self.request.outside).is_empty()
        {
            // Also its walls, which an edit may free.
            for pos in self.grid.rim(&terrain.expander.moves) {
                self.request.add_start(pos, (), 0);
            }
        }
        self.gather_starts()?;
        self.request.paid[given..].fill(0);
        self.ask(&[], |rule, trip, _, workspace| {
            let &Rule::Terrain(terrain) = rule else { unreachable!("only terrain is reversible") };
            flow::build(terrain, trip, workspace).map(|flow| FlowField(flow, Frame::PLANE))
        })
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
        self.ask(&[], general::state_graph)
    }
}

impl<P: Position> FlowField<P> {
    /// Gives a cell another cost, or with `None` walls it in. The field is then the one that would be built anew
    /// over the edited costs, with the same starts, links and limits. Your grid is not touched.
    ///
    /// An edit takes time in proportion to the cells whose values change, and at worst about two builds. Where
    /// some step is free, each edit near the field takes a build.
    ///
    /// ```
    /// use gridwave::{Grid, Router};
    ///
    /// let lawn = Grid::filled(2, 3, ())?;
    /// let mut flow = Router::over(&lawn, |_, ()| Some(1)).start((0, 2)).flow_field()?;
    /// flow.set((0, 1), None)?; // a tower
    /// assert_eq!(flow.get((0, 0)), Some(4));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `pos` is outside the grid, a [`StepCost`](crate::StepCost) made the field, or building it anew would fail.
    ///
    /// On a grid of over 16,384 cells, a limited field keeps only the cells that its limit could pay for if they cost
    /// half the least that is there, or 1, and a few more. An edit that leads it farther, such as the last of a long
    /// road of free cells, is [`SearchError::FieldOutgrown`].
    ///
    /// After an error the field is as it was.
    #[doc(alias("update", "edit", "repair"))]
    pub fn set(&mut self, pos: impl Into<P>, cost: Option<u64>) -> Result<(), SearchError> {
        let pos = in_frame(self.1, self.0.field.cells.shape(), pos)?;
        flow::set(&mut self.0, pos, cost).map_err(|error| error.framed(self.1))
    }
}
