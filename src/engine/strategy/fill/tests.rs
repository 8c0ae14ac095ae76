//! Each field kernel alone, and the handover between them, against the oracle.

use super::*;

use crate::engine::ground::{Code, Payer, Prices, Seed};
use crate::grid::{Grid, Neighbourhood, Pos, narrow};
use crate::land::{CORNERS, Cost, Land};
use crate::maps::{self, Rng};

struct Field {
    map: CostMap,
    open: BitRows,
    ranks: Ranks,
    prices: Prices,
    seeds: Vec<Seed>,
}

impl Field {
    fn new(land: &Land, payer: Payer, starts: &[(Pos, u64)]) -> Option<Self> {
        let budget = &mut Budget::endless();
        let mut map = CostMap::default();
        let read_row = |Pos { row, .. }, codes: &mut [Code]| {
            (0..).zip(codes).for_each(|(col, code)| *code = CostMap::encode(land.costs[(row, col)]));
        };
        map.load(land.costs.shape(), &read_row, budget).unwrap();
        let prices =
            Prices::new(land.moves.connectivity()?, land.weights.into(), payer, map.least..=map.most)?;
        let mut open = BitRows::default();
        map.pack(&mut open, budget).unwrap();
        let ranks = Ranks::unreached(&open, budget).unwrap();
        let seed = |&(pos, paid): &(Pos, u64)| Seed {
            rank: (paid + 1).try_into().unwrap(),
            cell: narrow(ranks.layout.index(pos)),
        };
        let seeds = starts.iter().map(seed).collect();
        dial::fits(prices).then_some(Self { map, open, ranks, prices, seeds })
    }

    fn fill(
        mut self,
        kernel: Plan,
        memory: &mut FillMemory,
        limit: Option<u64>,
    ) -> (Option<bool>, Grid<Cost>) {
        let surface =
            Surface { open: &self.open, prices: self.prices, codes: &self.map.codes, expander: None };
        let budget = &mut Budget::endless();
        let filled = kernel
            .run(memory, &mut self.ranks, surface, Seeds { list: self.seeds, resume: false }, limit, budget)
            .ok()
            .map(|(_, is_complete)| is_complete);
        let shape = self.ranks.layout.shape;
        (filled, Grid::from_fn(shape.rows, shape.cols, |pos| self.ranks.get(pos).map(u64::from)).unwrap())
    }
}

fn check(land: &Land, rng: &mut Rng, memory: &mut FillMemory, kernels: &[Plan]) -> usize {
    let mut starts = land.any_starts(rng);
    starts.retain(|start| land.open[start.0]);
    if rng.chance(25) {
        // So near the top that a sweep or the field overflows, or nearly.
        let toll = u64::from(u32::MAX >> rng.below(2)) - rng.pick(&[3, 2000, 100_000, 3_000_000]);
        for start in &mut starts {
            start.1 = toll;
        }
    }
    let limit = rng.chance(25).then(|| rng.pick(&[0, 9, 400, 30_000]));
    let payer = rng.pick(&[Payer::Nearer, Payer::Farther]);
    let unlimited = if payer == Payer::Farther { land.costs_from(&starts) } else { land.costs_to(&starts) };
    let truth = unlimited.map(|cost| cost.filter(|&cost| limit.is_none_or(|limit| cost <= limit)));
    let mut checked = 0;
    for &kernel in kernels {
        let Some(field) = Field::new(land, payer, &starts) else { continue };
        if kernel != Plan::Dial
            && !sweep::fits(Surface { open: &field.open, prices: field.prices, codes: &[], expander: None })
        {
            continue;
        }
        let safe = u64::from(field.prices.safe_rank());
        let (filled, costs) = field.fill(kernel, memory, limit);
        if filled.is_none() {
            assert!(truth.as_slice().iter().flatten().any(|&cost| cost >= safe));
        } else {
            assert_eq!(costs, truth, "{kernel:?}");
            assert_eq!(filled, Some(truth == unlimited));
            checked += 1;
        }
    }
    checked
}

#[test]
fn a_sweep_takes_only_even_ground_on_which_a_diagonal_is_no_short_cut() {
    let fits = |costs: [u64; 2], weights| {
        let land = Land::new(Grid::from_rows([costs.map(Some)]).unwrap(), Neighbourhood::EIGHT, weights);
        let Field { open, prices, .. } = &Field::new(&land, Payer::Nearer, &[]).unwrap();
        sweep::fits(Surface { open, prices: *prices, codes: &[], expander: None })
    };
    assert!(fits([3, 3], [2, 2]));
    assert!(!fits([3, 4], [2, 2]) && !fits([3, 3], [2, 1]) && !fits([1, 1], [1 << 28; 2]));
}

#[test]
fn the_sweep_matches_the_oracle_wherever_it_hands_over() {
    let memory = &mut FillMemory::default();
    let mut checked = 0;
    for seed in 0..500 {
        println!("seed {seed}");
        let rng = &mut Rng(seed);
        let land = Land::any_even(rng);
        let kernels = [usize::MAX - 1, 0, rng.below(3000)].map(|most_work| Plan::Sweep { most_work });
        checked += check(&land, rng, memory, &kernels);
    }
    assert!(checked > 1200);
}

/// No cell has an open one straight above or below it, so every step cuts two corners.
#[test]
fn a_sweep_of_diagonals_alone_stops_short_of_overflow() {
    let zigzag = Grid::from_fn(3000, 2, |pos| (pos.row % 2 == pos.col).then_some(1)).unwrap();
    let land = Land::new(zigzag, Neighbourhood::EIGHT, [1 << 21; 2]);
    let field = Field::new(&land, Payer::Nearer, &[(Pos::new(0, 0), 0)]).unwrap();
    let kernel = Plan::Sweep { most_work: usize::MAX - 1 };
    assert_eq!(field.fill(kernel, &mut FillMemory::default(), None).0, None);
}

#[test]
fn the_buckets_take_no_step_that_is_thousands_of_times_another() {
    let fits = |dearest: u64| {
        let land =
            Land::new(Grid::from_rows([[Some(1), Some(dearest)]]).unwrap(), Neighbourhood::FOUR, [1, 1]);
        Field::new(&land, Payer::Nearer, &[]).is_some()
    };
    assert!(fits(2000) && !fits(5000));
}

#[test]
fn the_queue_matches_the_oracle() {
    let memory = &mut FillMemory::default();
    for seed in 0..200 {
        let rng = &mut Rng(seed);
        let Land { open, moves, .. } = Land::any_even(rng);
        let land = Land::new(open.map(|open| open.then_some(1)), moves, [1, 1]);
        let starts: Vec<_> =
            (0..3).map(|_| (land.any_cell(rng), 0)).filter(|start| land.open[start.0]).collect();
        let limit = rng.pick(&[0, 7, 1 << 40]);
        let unlimited = land.costs_from(&starts);
        let truth = unlimited.map(|cost| cost.filter(|&cost| cost <= limit));
        let Some(field) = Field::new(&land, Payer::Farther, &starts) else { continue };
        let filled = Some(truth == unlimited);
        assert_eq!(field.fill(Plan::CellBfs, memory, Some(limit)), (filled, truth));
    }
}

#[test]
fn the_buckets_match_the_oracle() {
    let memory = &mut FillMemory::default();
    let checked = (0..700).map(|seed| {
        println!("seed {seed}");
        let rng = &mut Rng(seed);
        check(&Land::any(rng), rng, memory, &[Plan::Dial])
    });
    assert!(checked.sum::<usize>() > 300);
}

/// Whether the sweep finishes alone, within this much work for each open cell.
fn sweep_finishes(open: &Grid<bool>, moves: Neighbourhood, work_per_cell: usize) -> bool {
    let land = Land::new(open.map(|&open| open.then_some(1)), moves, [10, 14]);
    let cells = maps::mainland(open);
    let mut field = Field::new(&land, Payer::Nearer, &[(cells[cells.len() / 2], 0)]).unwrap();
    field.ranks.cells[field.seeds[0].cell as usize] = 1;
    let surface = Surface { open: &field.open, prices: field.prices, codes: &[], expander: None };
    let most_work = cells.len() * work_per_cell;
    sweep::spread(
        &mut SweepMemory::default(),
        &mut field.ranks,
        surface,
        &mut field.seeds,
        most_work,
        &mut Budget::endless(),
    )
    .unwrap();
    field.seeds.is_empty()
}

#[test]
fn the_sweep_finishes_open_ground_and_gives_up_a_spiral() {
    for moves in CORNERS.map(Neighbourhood::eight).into_iter().chain([Neighbourhood::FOUR]) {
        assert!(sweep_finishes(&maps::noise(&mut Rng(1), 200, 200, 0), moves.clone(), 2));
        assert!(!sweep_finishes(&maps::spiral(101), moves, 8));
    }
}
