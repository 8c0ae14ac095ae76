//! Floods and labellings. They count no steps, so any moves that reach the same cells will do.

use super::probe::Kernel;
use super::scratch::Scratch;
use super::workspace::Workspace;
use crate::bitmap::passability::Passability;
use crate::budget::Limits;
use crate::engine::answer::{Components, Region};
use crate::engine::error::SearchError;
use crate::engine::ground::Trip;
use crate::engine::kernel::components::{self, Compare, Labelling};
use crate::engine::kernel::flood::{self, Flooded};
use crate::grid::{Frame, Neighbourhood, Shape};

pub(crate) fn flood(
    map: &mut impl Flooded,
    trip: Trip<'_>,
    from_outside: bool,
    scratch: Option<&mut Scratch>,
) -> Result<Region, SearchError> {
    let moves = trip.moves.for_reach();
    let blocks = Workspace::new(scratch, Limits::NONE).run(
        Kernel::Flood,
        |scratch| &mut scratch.flood,
        |memory, budget| flood::flood(memory, map, Trip { moves: &moves, ..trip }, from_outside, budget),
    )?;
    Ok(Region::from_blocks(trip.shape, blocks))
}

/// The moves are symmetric.
pub(crate) fn label(map: &dyn Passability, shape: Shape, moves: &Neighbourhood) -> Components {
    let moves = moves.for_reach();
    let Labelling { runs, labels, sizes } = components::label(map, shape, &moves, moves.connectivity());
    Components { frame: Frame::PLANE, runs, labels, sizes }
}

/// The same in a volume.
#[inline]
pub(crate) fn label_volume(map: &dyn Passability, shape: Shape, moves: &Neighbourhood) -> Components {
    let Some(floors) = moves.floors().filter(|_| moves.for_reach().solid_axes() == 1) else {
        return label(map, shape, moves);
    };
    let Labelling { runs, labels, sizes } = components::label_six_way(map, floors);
    Components { frame: Frame::PLANE, runs, labels, sizes }
}

/// Labels every cell, with the neighbours that `compare` says it belongs with.
#[inline]
pub(crate) fn label_alike(compare: Compare<'_>, shape: Shape, moves: &Neighbourhood) -> Components {
    let Labelling { runs, labels, sizes } = components::label_alike(compare, shape, &moves.for_reach());
    Components { frame: Frame::PLANE, runs, labels, sizes }
}
