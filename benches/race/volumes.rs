//! Six-way searches against a hand loop over a bordered volume, in a branching and a branch-free form.
#![expect(clippy::cast_possible_truncation, reason = "the maps are small, and a check would slow the rival")]

use std::sync::LazyLock;

use gridwave::{Grid3, Pos3, Scratch, Search3};

use crate::courses::Course;
use crate::maps::Rng;
use crate::space;
use crate::timing::{Table, race};

const SIDE: usize = 100;
const FORMS: &[&str] = &["branching", "branch-free"];
const FREE: u8 = 0;
const WALL: u8 = 0xff;

struct Volume {
    name: &'static str,
    open: Grid3<bool>,
    /// Between random cells of the largest component.
    trips: Vec<(Pos3, Pos3)>,
}

static VOLUMES: LazyLock<[Volume; 3]> = LazyLock::new(|| {
    let rng = &mut Rng(21);
    let maps = [
        ("noise of 10%", space::noise(rng, SIDE, 10)),
        ("noise of 45%", space::noise(rng, SIDE, 45)),
        ("caves", space::caves(rng, SIDE)),
    ];
    maps.map(|(name, open)| {
        let parts = search(&open).components().unwrap();
        let largest = (0..parts.count()).max_by_key(|&label| parts.sizes()[label]);
        let land: Vec<Pos3> =
            parts.iter().filter(|&(_, label)| Some(label) == largest).map(|it| it.0).collect();
        Volume { name, open, trips: (0..16).map(|_| (rng.pick(&land), rng.pick(&land))).collect() }
    })
});

fn search(open: &Grid3<bool>) -> Search3<'_, bool, impl Fn(Pos3, &bool) -> bool + use<>> {
    Search3::over(open, |_, &open| open)
}

/// A bordered byte map, a flat `u32` queue, and memory that is reused.
struct Hand<const BRANCH: bool> {
    map: Vec<u8>,
    /// A copy of the map, in which a visited cell holds one more than the move that led to it.
    marks: Vec<u8>,
    queue: Vec<u32>,
    field: Vec<u32>,
}

const ROW: usize = SIDE + 2;
const FLOOR: usize = ROW * ROW;
const MOVES: [usize; 6] = [1, usize::MAX, ROW, ROW.wrapping_neg(), FLOOR, FLOOR.wrapping_neg()];

fn index(pos: Pos3) -> usize {
    (pos.floor + 1) * FLOOR + (pos.row + 1) * ROW + pos.col + 1
}

impl<const BRANCH: bool> Hand<BRANCH> {
    fn new(open: &Grid3<bool>) -> Self {
        let mut map = vec![WALL; FLOOR * ROW];
        open.find_all(|&open| open).for_each(|pos| map[index(pos)] = FREE);
        Self { marks: map.clone(), queue: vec![0; map.len()], field: vec![0; map.len()], map }
    }

    /// The queue loop. `visit` sees each cell with its distance, and returns whether to stop.
    #[inline]
    fn search(&mut self, start: usize, mut visit: impl FnMut(&mut [u32], usize, u32) -> bool) -> usize {
        let marks = self.marks.as_mut_slice();
        let queue = self.queue.as_mut_slice();
        let field = self.field.as_mut_slice();
        let (mut head, mut tail, mut distance) = (0, 1, 0);
        (queue[0], marks[start]) = (start as u32, 1);
        while head < tail {
            let ring_end = tail;
            while head < ring_end {
                let at = queue[head] as usize;
                head += 1;
                if visit(field, at, distance) {
                    return tail;
                }
                for (side, step) in MOVES.into_iter().enumerate() {
                    let next = at.wrapping_add(step);
                    let mark = marks[next];
                    if !BRANCH || mark == FREE {
                        marks[next] = mark | (u8::from(mark == FREE).wrapping_neg() & (side as u8 + 1));
                        queue[tail] = next as u32;
                        tail += usize::from(mark == FREE);
                    }
                }
            }
            distance += 1;
        }
        tail
    }

    fn reset(&mut self, queued: usize) {
        if queued < self.map.len() / 32 {
            self.queue[..queued].iter().for_each(|&cell| self.marks[cell as usize] = FREE);
        } else {
            self.marks.copy_from_slice(&self.map);
        }
    }

    /// The steps of the path, which is traced. There is one.
    fn path(&mut self, (start, goal): (Pos3, Pos3)) -> usize {
        let (start, goal) = (index(start), index(goal));
        let queued = self.search(start, |_, cell, _| cell == goal);
        let mut at = goal;
        let mut path = vec![at as u32];
        while at != start {
            at = at.wrapping_sub(MOVES[usize::from(self.marks[at] - 1)]);
            path.push(at as u32);
        }
        path.reverse();
        self.reset(queued);
        std::hint::black_box(path).len() - 1
    }

    fn distance(&mut self, (start, goal): (Pos3, Pos3)) -> u32 {
        self.field.fill(u32::MAX);
        let queued = self.search(index(start), |field, cell, distance| {
            field[cell] = distance;
            false
        });
        self.reset(queued);
        self.field[index(goal)]
    }

    fn flood(&mut self, start: Pos3) -> usize {
        let queued = self.search(index(start), |_, _, _| false);
        self.reset(queued);
        queued
    }

    /// Fills `field` with labels, and returns the size of each component.
    fn components(&mut self) -> Vec<usize> {
        let mut sizes = Vec::new();
        self.field.fill(u32::MAX);
        let mut from = 0;
        while let Some(skipped) = self.marks[from..].iter().position(|&mark| mark == FREE) {
            from += skipped;
            let label = sizes.len() as u32;
            sizes.push(self.search(from, |field, cell, _| {
                field[cell] = label;
                false
            }));
        }
        self.reset(self.map.len());
        sizes
    }
}

/// `run` gives the times of its `queries` on one volume.
fn table(title: &str, queries: usize, run: impl Fn(&Volume, &mut Hand<true>, &mut Hand<false>) -> [f64; 3]) {
    let mut table = Table::new(title, FORMS);
    for volume in &*VOLUMES {
        table.row(
            volume.name,
            queries,
            &run(volume, &mut Hand::new(&volume.open), &mut Hand::new(&volume.open)),
        );
    }
    table.summarise();
}

pub(crate) fn paths(_: &[Course]) {
    table(
        "Six-way path_to on 100x100x100, with fresh memory",
        16,
        |Volume { open, trips, .. }, one, other| {
            let ours = |&(start, goal)| search(open).start(start).path_to(goal).unwrap().unwrap().steps();
            race([
                &mut || trips.iter().map(ours).collect::<Vec<_>>(),
                &mut || trips.iter().map(|&trip| one.path(trip)).collect(),
                &mut || trips.iter().map(|&trip| other.path(trip)).collect(),
            ])
        },
    );
}

pub(crate) fn distances(_: &[Course]) {
    table(
        "Six-way distances on 100x100x100, with warm scratch",
        3,
        |Volume { open, trips, .. }, one, other| {
            let scratch = &mut Scratch::new();
            let mut ours = |&(start, goal)| {
                search(open).scratch(scratch).start(start).distances().unwrap().get(goal).unwrap()
            };
            race([
                &mut || trips[..3].iter().map(&mut ours).collect::<Vec<_>>(),
                &mut || trips[..3].iter().map(|&trip| one.distance(trip)).collect(),
                &mut || trips[..3].iter().map(|&trip| other.distance(trip)).collect(),
            ])
        },
    );
}

pub(crate) fn areas(_: &[Course]) {
    table("Six-way flood on 100x100x100, with fresh memory", 1, |Volume { open, trips, .. }, one, other| {
        let start = trips[0].0;
        race([
            &mut || search(open).start(start).flood().unwrap().len(),
            &mut || one.flood(start),
            &mut || other.flood(start),
        ])
    });
    table("Six-way components on 100x100x100", 1, |Volume { open, .. }, one, other| {
        race([
            &mut || search(open).components().unwrap().sizes().to_vec(),
            &mut || one.components(),
            &mut || other.components(),
        ])
    });
}
