use alloc::vec::Vec;

use crate::engine::{Distances, Region};
use crate::grid::{Grid, Pos};
use crate::key_walk::Walk;
use crate::policy::{Haul, Tile};

/// What became of a key, a door or a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Badge {
    Key,
    KeyHeld,
    Door,
    DoorOpened,
    DoorLocked,
    Document,
    DocumentTaken,
    DocumentMissed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Look {
    pub(super) is_wall: bool,
    pub(super) in_region: bool,
    pub(super) distance: Option<u32>,
    pub(super) label: Option<char>,
    pub(super) badge: Option<Badge>,
}

/// A grid with answers drawn over it. Print it for text, or call [`to_svg`](Self::to_svg).
///
/// | | Text | SVG |
/// |---|---|---|
/// | wall, floor | `#`, `.` | dark grey, white |
/// | path or walk | `+` | a vermilion line, from a ring to a dot |
/// | region | `~` | pale blue |
/// | distance | its number | from yellow (near) to deep blue |
/// | key | its letter | a disc: yellow if held, else hollow |
/// | door | its letter; `/` if opened | a square: green outline if opened, solid vermilion if locked, else grey |
/// | document | `$`; `!` if missed | a diamond: solid blue if taken, else hollow |
///
/// The colours are Okabe and Ito's, for colour-blind readers, and states differ in fill as well as in hue.
/// What lies outside the picture's grid is not drawn.
///
/// ```
/// use gridwave::{Grid, render::Picture, shortest_path};
///
/// let maze: Grid<char> = ".#.\n...".parse()?;
/// let path = shortest_path(&maze, (0, 0), (1, 2), |&cell| cell != '#')?.expect("a way");
/// let picture = Picture::new(&maze, |&cell| cell != '#').path(path.cells());
/// assert_eq!(picture.to_string(), "+#.\n+++");
/// assert!(picture.to_svg().starts_with("<svg"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "a picture does nothing until it is printed"]
pub struct Picture {
    pub(super) looks: Grid<Look>,
    pub(super) lines: Vec<Vec<Pos>>,
}

impl Picture {
    /// Floor where `is_open` holds, and walls elsewhere.
    pub fn new<T, S: AsRef<[T]>>(grid: &Grid<T, S>, is_open: impl Fn(&T) -> bool) -> Self {
        Self {
            looks: grid.map(|cell| Look { is_wall: !is_open(cell), ..Look::default() }),
            lines: Vec::new(),
        }
    }

    /// A level with its keys, doors and documents. Those that have no letter are labelled `?`.
    pub fn of_tiles<S: AsRef<[Tile]>>(grid: &Grid<Tile, S>) -> Self {
        let looks = grid.map(|&tile| Look {
            is_wall: tile == Tile::Wall,
            label: (!matches!(tile, Tile::Floor | Tile::Wall)).then(|| tile.symbol().unwrap_or('?')),
            badge: match tile {
                Tile::Key(_) => Some(Badge::Key),
                Tile::Door(_) => Some(Badge::Door),
                Tile::Document => Some(Badge::Document),
                _ => None,
            },
            ..Look::default()
        });
        Self { looks, lines: Vec::new() }
    }

    /// Writes a character in each cell for which `label` gives one. It stays on top of all else.
    pub fn labels(mut self, mut label: impl FnMut(Pos) -> Option<char>) -> Self {
        for (pos, look) in self.looks.iter_mut() {
            look.label = label(pos).or(look.label);
        }
        self
    }

    /// Draws the cells of a [`Path`](crate::Path) or a [`Route`](crate::Route).
    ///
    /// In SVG a move longer than a knight's, such as one across a joined edge, is dotted.
    pub fn path(mut self, cells: &[Pos]) -> Self {
        let inside = cells.split(|pos| !self.looks.contains(pos)).filter(|line| !line.is_empty());
        self.lines.extend(inside.map(<[Pos]>::to_vec));
        self
    }

    /// Draws each leg of a walk, and marks what it picks up.
    pub fn walk(mut self, walk: &Walk) -> Self {
        self.mark_passed(walk.cells().iter().copied());
        walk.legs().fold(self, |picture, leg| picture.path(leg.cells()))
    }

    /// Tints a region.
    pub fn region(mut self, region: &Region) -> Self {
        for (pos, look) in self.looks.iter_mut() {
            look.in_region |= region.contains(pos);
        }
        self
    }

    /// Shows distances: as aligned numbers in text, and as a heat map in SVG.
    pub fn distances(mut self, distances: &Distances) -> Self {
        for (pos, look) in self.looks.iter_mut() {
            look.distance = distances.get(pos);
        }
        self
    }

    /// On a picture [of tiles](Self::of_tiles), shows the area reached, the keys found, the doors opened and
    /// locked, and the documents taken and missed.
    pub fn haul(mut self, haul: &Haul) -> Self {
        for look in self.looks.as_mut_slice().iter_mut().filter(|look| look.badge == Some(Badge::Document)) {
            look.badge = Some(Badge::DocumentMissed);
        }
        self.mark_passed(haul.region().iter());
        for (pos, _) in haul.locked_doors() {
            if let Some(look) = self.looks.get_mut(pos) {
                look.badge = Some(Badge::DoorLocked);
            }
        }
        self.region(haul.region())
    }

    fn mark_passed(&mut self, cells: impl Iterator<Item = Pos>) {
        for pos in cells {
            if let Some(Look { badge: Some(badge), .. }) = self.looks.get_mut(pos) {
                *badge = match *badge {
                    Badge::Key | Badge::KeyHeld => Badge::KeyHeld,
                    Badge::Door | Badge::DoorOpened | Badge::DoorLocked => Badge::DoorOpened,
                    Badge::Document | Badge::DocumentTaken | Badge::DocumentMissed => Badge::DocumentTaken,
                };
            }
        }
    }

    pub(super) fn farthest(&self) -> Option<u32> {
        self.looks.as_slice().iter().filter_map(|look| look.distance).max()
    }
}
