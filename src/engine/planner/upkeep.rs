//! Preparing a planner's ground, and keeping it up through edits. All its positions are stacked, and inside.

use alloc::vec::Vec;

use super::landmarks;
use crate::budget::{Budget, Refused};
use crate::collections::union_find;
use crate::engine::ground::{CostMap, Landmarks, Prepared, Rank, Terrain};
use crate::engine::strategy::areas;
use crate::engine::tuning::upkeep::CELLS_PER_EDIT;
use crate::grid::{Pos, narrow};

const DEFAULT_LANDMARKS: usize = 8;
/// By default there are fewer landmarks where a planner would hold more.
const DEFAULT_BYTES_PER_CELL: usize = 40;

#[derive(Clone)]
pub(super) struct Upkeep {
    pub(super) ground: Prepared,
    /// How many a refresh makes.
    landmark_count: usize,
}

impl Upkeep {
    /// It keeps no more than `limit` bytes.
    #[inline]
    pub(super) fn build(
        terrain: Terrain<'_>,
        landmarks: Option<usize>,
        limit: usize,
    ) -> Result<Self, Refused> {
        let shape = terrain.expander.shape;
        let within_limit =
            |bytes: usize| if bytes > limit { Err(Refused::Bytes { bytes: limit }) } else { Ok(()) };
        within_limit(shape.len().saturating_mul(size_of::<u16>() + size_of::<u32>()))?;
        let costs = terrain.entry_costs().expect("the policy has entry costs");
        let ground = Prepared::load(terrain.expander, costs, &mut Budget::endless())?;
        let mut this = Self { ground, landmark_count: 0 };
        if shape.len() == 0 {
            return Ok(this);
        }
        let held = this.ground.bytes();
        let per_landmark = this.ground.map.layout.len() * size_of::<Rank>();
        let room = shape.len().saturating_mul(DEFAULT_BYTES_PER_CELL).min(limit).saturating_sub(held);
        let count = landmarks.unwrap_or(DEFAULT_LANDMARKS.min(room / per_landmark));
        this.landmark_count = if terrain.expander.fills_whole_fields() { count } else { 0 };
        within_limit(this.landmark_count.saturating_mul(per_landmark).saturating_add(held))?;
        loop {
            match this.rebuild() {
                Err(_) if landmarks.is_none() && this.landmark_count > 0 => this.landmark_count /= 2,
                built => return built.map(|()| this),
            }
        }
    }

    #[inline]
    pub(super) fn refresh(&mut self) -> Result<(), Refused> {
        if self.ground.shape().len() > 0 {
            self.ground.map.measure();
            self.rebuild()?;
        }
        Ok(())
    }

    /// Makes the labels and the landmarks afresh.
    #[inline]
    fn rebuild(&mut self) -> Result<(), Refused> {
        let budget = &mut Budget::endless();
        self.ground.landmarks = Landmarks::default();
        // At most what the labelling and the lists of runs take, which cannot be refused.
        budget.probe(self.ground.shape().len().saturating_mul(12))?;
        let sizes = self.relabel();
        self.ground.landmarks = landmarks::build(self.landmark_count, &self.ground, &sizes, budget)?;
        Ok(())
    }

    /// Makes the labels afresh, and returns the size of each component.
    #[inline]
    fn relabel(&mut self) -> Vec<usize> {
        let ground = &mut self.ground;
        let parts = areas::label(ground, ground.shape(), &ground.labels.joins);
        let mut labels: Vec<u32> = (0..narrow(parts.count())).collect();
        for (from, exit) in ground.expander.links.iter() {
            if let Some((one, other)) = parts.get(from).zip(parts.get(exit.to)) {
                union_find::join(&mut labels, one, other);
            }
        }
        let mut sizes = alloc::vec![0; union_find::number_sets(&mut labels)];
        for (&label, size) in labels.iter().zip(parts.sizes()) {
            sizes[label as usize] += size;
        }
        ground
            .labels
            .rebuild(&ground.open, sizes.len(), &|pos| parts.get(pos).map_or(0, |part| labels[part]));
        sizes
    }

    /// About what it takes to make all the labels afresh.
    #[inline]
    fn work_to_relabel(&self) -> usize {
        self.ground.shape().len() / 4 + 64
    }

    #[inline]
    pub(super) fn set(&mut self, edits: &[(Pos, Option<u64>)]) {
        let mut work = self.work_to_relabel();
        let mut labels_hold = true;
        let mut cheaper = Vec::new();
        for &(pos, cost) in edits {
            let before = self.ground.set(pos, cost);
            if (before == CostMap::WALL) != cost.is_none() {
                let Prepared { labels, open, expander, .. } = &mut self.ground;
                labels_hold = labels_hold && labels.toggle(pos, open, &expander.links, &mut work).is_some();
            }
            if CostMap::encode(cost) < before {
                cheaper.push(pos);
            }
            if before == CostMap::WALL {
                self.ground.landmarks.forget(self.ground.map.layout.index(pos));
                // Its links are in use again, and a gain may come from their other ends.
                cheaper.extend(self.ground.expander.links.exits(pos).iter().map(|exit| exit.to));
            }
        }
        self.ground.settle();
        if edits.len() > 1 + self.ground.shape().len() / CELLS_PER_EDIT && self.refresh().is_ok() {
            return;
        }
        if !labels_hold {
            self.relabel();
        }
        landmarks::repair(&mut self.ground, &cheaper);
    }

    /// If it fails, the two have no link.
    #[inline]
    pub(super) fn link(&mut self, ends: [Pos; 2], cost: Option<u64>) -> Result<(), Refused> {
        let work = &mut self.work_to_relabel();
        let Prepared { labels, expander, .. } = &mut self.ground;
        let links = expander.links.to_mut();
        let was_linked = links.remove(ends[0], ends[1]);
        let mut labels_hold =
            was_linked == cost.is_some() || labels.relink(ends, !was_linked, links, work).is_some();
        let added = cost.map_or(Ok(()), |cost| links.add(ends[0], ends[1], cost));
        labels_hold &= added.is_ok();
        for end in ends {
            self.ground.review_stop(end);
        }
        if !labels_hold {
            self.relabel();
        }
        if cost.is_some() {
            landmarks::repair(&mut self.ground, &ends);
        }
        added
    }
}
