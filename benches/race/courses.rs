//! The maps that the races run on.

use std::fs;
use std::path::{Path, PathBuf};

use gridwave::format::{read_map, read_scenarios};
use gridwave::{Grid, Pos};

use crate::maps::{self, Rng};

const TRIPS: usize = 30;

#[derive(Clone)]
pub(crate) struct Course {
    pub(crate) name: String,
    /// `b'.'` is open.
    pub(crate) grid: Grid<u8>,
    pub(crate) trips: Vec<(Pos, Pos)>,
}

impl Course {
    pub(crate) fn generated(name: &str, open: &Grid<bool>) -> Self {
        let (land, mut rng) = (maps::mainland(open), Rng(7));
        let trips = (0..TRIPS).map(|_| (rng.pick(&land), rng.pick(&land))).collect();
        Self { name: name.into(), grid: as_bytes(open), trips }
    }

    fn read(path: &Path) -> Self {
        let map = read_map(fs::read(path).unwrap()).unwrap();
        let scenarios = read_scenarios(fs::read(path.with_extension("map.scen")).unwrap()).unwrap();
        let spread = (0..TRIPS).map(|trip| &scenarios[trip * scenarios.len() / TRIPS]);
        Self {
            name: path.file_stem().unwrap().to_string_lossy().into(),
            grid: as_bytes(&map.map(|ground| ground.is_land())),
            trips: spread.map(|scenario| (scenario.start, scenario.goal)).collect(),
        }
    }

    /// The answer of `solve` for each trip.
    pub(crate) fn run<A>(&self, mut solve: impl FnMut(Pos, Pos) -> A) -> Vec<A> {
        self.trips.iter().map(|&(start, goal)| solve(start, goal)).collect()
    }
}

/// The courses, and then two of which a tenth is floor, as on many maps of games.
pub(crate) fn with_sparse(courses: &[Course]) -> Vec<Course> {
    let sparse = [(512, 3), (1024, 8)].map(|(side, widest)| {
        Course::generated(&format!("sparse caves, {side}"), &maps::sparse_caves(&mut Rng(1), side, widest))
    });
    [courses, &sparse].concat()
}

pub(crate) fn as_bytes(open: &Grid<bool>) -> Grid<u8> {
    open.map(|&open| if open { b'.' } else { b'#' })
}

pub(crate) fn data_folder() -> Option<PathBuf> {
    std::env::var_os("GRIDWAVE_DATA").map(PathBuf::from)
}

pub(crate) fn load() -> Vec<Course> {
    if let Some(folder) = data_folder() {
        let files = fs::read_dir(folder.join("movingai")).expect("GRIDWAVE_DATA holds a folder `movingai`");
        let mut paths: Vec<PathBuf> = files.map(|file| file.unwrap().path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "map"));
        paths.sort();
        return paths.iter().map(|path| Course::read(path)).collect();
    }
    let rng = &mut Rng(1);
    vec![
        Course::generated("caves", &maps::caves(rng, 512)),
        Course::generated("maze", &maps::maze(rng, 511, 511)),
        Course::generated("noise 10%", &maps::noise(rng, 512, 512, 10)),
        Course::generated("noise 38%", &maps::noise(rng, 512, 512, 38)),
        Course::generated("open", &maps::noise(rng, 512, 512, 0)),
        Course::generated("rooms", &maps::rooms(rng, 512, 16)),
    ]
}
