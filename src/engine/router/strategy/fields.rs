//! Fields over entry costs.

use alloc::vec::Vec;
use core::mem;
use core::ops::RangeInclusive;

use crate::allowance::{Allowance, Refused};
use crate::bitmap::passability::Passability;
use crate::engine::answer::CostField;
use crate::engine::field::{Code, Payer, Prices, Ranks, Seed, Seeds, Surface};
use crate::engine::fill::{FieldKernel, Filled};
use crate::engine::kernel::best_first::Limits;
use crate::engine::scratch::FieldMemory;
use crate::engine::terrain::{EntryCosts, Expander, Terrain};
use crate::grid::{Connectivity, Pos, narrow};

/// A field that the kernels for whole grids may be able to hold.
pub(crate) struct WholeField<'a> {
    costs: &'a dyn EntryCosts,
    expander: &'a Expander<'a>,
    connectivity: Connectivity,
    /// There is at least one.
    starts: &'a [(Pos, u64)],
}

impl<'a> WholeField<'a> {
    pub(crate) fn choose(terrain: &'a dyn Terrain, starts: &'a [(Pos, u64)], limits: Limits) -> Option<Self> {
        let expander = terrain.expander();
        let field =
            Self { costs: terrain.entry_costs()?, expander, connectivity: expander.connectivity?, starts };
        (!starts.is_empty() && limits.allow_fast_kernels(expander.shape, starts.len())).then_some(field)
    }

    /// `None` if a start is a wall, or the costs turn out to be 0, too large or too far apart.
    pub(crate) fn fill(
        self,
        payer: Payer,
        limit: Option<u64>,
        memory: &mut FieldMemory,
    ) -> Result<Option<CostField>, Refused> {
        let allowance = &mut Allowance::new(None);
        let codes = self.load(memory, allowance)?;
        let FieldMemory { cost_map, open, fill } = memory;
        // The way back down a field needs every step to cost something.
        let prices = Prices::new(self.connectivity, self.expander.weights, payer, codes);
        let Some(prices) = prices.filter(|prices| prices.cheapest() > 0) else { return Ok(None) };
        let mut ranks = Ranks::unreached(open, allowance)?;
        let seed = |&(pos, paid): &(Pos, u64)| {
            // To the kernels, a start on a wall would be an open side for a diagonal.
            let paid =
                u32::try_from(paid).ok().filter(|&paid| paid < prices.safe_rank() && open.is_open(pos))?;
            Some(Seed { rank: paid + 1, cell: narrow(ranks.layout.index(pos)) })
        };
        let Some(list) = self.starts.iter().map(seed).collect() else { return Ok(None) };
        let seeds = Seeds { list, resume: false };
        let surface = Surface { open, prices, codes: &cost_map.codes };
        let Some(kernel) = FieldKernel::choose(surface, &seeds) else { return Ok(None) };
        let filled = kernel.fill(fill, &mut ranks, surface, seeds, limit, allowance)?;
        let codes = if prices.is_even() { Vec::new() } else { mem::take(&mut cost_map.codes) };
        Ok((filled != Filled::Overflowed)
            .then(|| CostField::priced(ranks, prices, codes, self.starts, filled == Filled::Whole)))
    }

    /// Reads the open cells, and their codes too unless all have one small cost. It returns the range of the codes.
    fn load(
        &self,
        memory: &mut FieldMemory,
        allowance: &mut Allowance,
    ) -> Result<RangeInclusive<Code>, Refused> {
        let FieldMemory { cost_map, open, .. } = memory;
        let shape = self.expander.shape;
        let small = self.costs.cost(self.starts[0].0).and_then(|cost| u8::try_from(cost).ok());
        if let Some(cost) = small.filter(|&cost| cost < u8::MAX)
            && open.load(shape, &|first, bytes| self.costs.read_if_even(first, cost, bytes), allowance)?
        {
            return Ok(cost.into()..=cost.into());
        }
        cost_map.load(shape, &|first, codes| self.costs.read_codes(first, codes), allowance)?;
        cost_map.pack(open, allowance)?;
        Ok(cost_map.least..=cost_map.most)
    }
}
