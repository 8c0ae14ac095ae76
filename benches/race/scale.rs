//! The two ends of the range: tiny queries, and growth with the grid.

use std::collections::VecDeque;

use gridwave::{Grid, Pos, Scratch, Search};

use crate::courses::{Course, as_bytes};
use crate::hand::Hand;
use crate::maps::{self, Rng};
use crate::paths::ours;
use crate::timing::{Table, float, race};

/// Fresh memory, a `VecDeque` and a traced path.
fn textbook(grid: &Grid<u8>, start: Pos, goal: Pos) -> Option<usize> {
    let (rows, cols, cells) = (grid.rows(), grid.cols(), grid.as_slice());
    let (mut parents, mut queue) = (vec![None; cells.len()], VecDeque::from([start]));
    parents[start.row * cols + start.col] = Some(start);
    while let Some(at @ Pos { row, col }) = queue.pop_front() {
        if at == goal {
            let back = |&pos: &Pos| parents[pos.row * cols + pos.col].filter(|_| pos != start);
            let mut path: Vec<Pos> = std::iter::successors(Some(goal), back).collect();
            path.reverse();
            return Some(std::hint::black_box(path).len() - 1);
        }
        for (row, col) in
            [(row.wrapping_sub(1), col), (row, col.wrapping_sub(1)), (row, col + 1), (row + 1, col)]
        {
            if row < rows
                && col < cols
                && cells[row * cols + col] == b'.'
                && parents[row * cols + col].is_none()
            {
                parents[row * cols + col] = Some(at);
                queue.push_back(Pos { row, col });
            }
        }
    }
    None
}

pub(crate) fn small_queries(_: &[Course]) {
    let rng = &mut Rng(3);
    let mut table = Table::new("shortest_path with fresh memory", &["textbook", "branching", "branch-free"]);
    for side in [10, 16, 24, 32, 64] {
        let mazes: Vec<_> = (0..1000).map(|_| as_bytes(&maps::maze(rng, side, side))).collect();
        let start = Pos::new(1, 1);
        let goal = Pos::new(side - 1, side - 1);
        let mut branching: Vec<Hand> = mazes.iter().map(Hand::new).collect();
        let mut branch_free: Vec<Hand> = mazes.iter().map(Hand::new).collect();
        let times = race::<Vec<_>, 4>([
            &mut || mazes.iter().map(|maze| ours(maze, start, goal)).collect(),
            &mut || mazes.iter().map(|maze| textbook(maze, start, goal)).collect(),
            &mut || branching.iter_mut().map(|hand| hand.path::<4, true>(start, goal)).collect(),
            &mut || branch_free.iter_mut().map(|hand| hand.path::<4, false>(start, goal)).collect(),
        ]);
        table.row(&format!("{side}x{side} mazes"), mazes.len(), &times);
    }

    let small = maps::noise(rng, 64, 64, 10);
    let large = Grid::from_fn(4096, 4096, |pos| small[(pos.row % 64, pos.col % 64)]).unwrap();
    let around = Search::over(&small, |_, &open| open).start((32, 32)).distances().unwrap();
    // Goals that need a detour, since the others need no scratch memory.
    let is_goal = |&(pos, steps): &(Pos, u32)| steps == 20 && pos.manhattan((32, 32)) < 20;
    let goals: Vec<Pos> = around.iter().filter(is_goal).map(|(pos, _)| pos).collect();
    assert!(!goals.is_empty());
    let mut table = Table::new("20 steps with warm scratch, on 64x64", &["4096x4096"]);
    for (name, on_blocks) in [("path_to", true), ("path_until", false)] {
        let steps = |grid, shift: usize, scratch: &mut Scratch| -> Vec<usize> {
            let path = |goal: &Pos| {
                let search =
                    Search::over(grid, |_, &open| open).scratch(scratch).start((32 + shift, 32 + shift));
                let goal = (goal.row + shift, goal.col + shift);
                if on_blocks { search.path_to(goal) } else { search.path_until(|pos, _| pos == goal.into()) }
                    .unwrap()
                    .unwrap()
                    .steps()
            };
            goals.iter().map(path).collect()
        };
        let [mut one, mut other] = [Scratch::new(), Scratch::new()];
        table.row(
            name,
            goals.len(),
            &race([&mut || steps(&small, 0, &mut one), &mut || steps(&large, 2048, &mut other)]),
        );
    }
}

pub(crate) fn growth(_: &[Course]) {
    println!("\ngrowth from 1024x1024 to ten times the cells, with fresh memory: ns for each cell touched");
    println!("{:18}{:>15}{:>12}{:>12}{:>12}", "", "cells of path_to", "path_to", "flood", "distances");
    for kind in maps::TRIALS {
        for side in [1024, 3238] {
            let (grid, start, goal) = maps::trial(kind, side);
            let search = || Search::over(&grid, |_, &open| open).start(start);
            let field = search().distances().unwrap();
            let (steps, cells) = (field.get(goal).map(|steps| steps as usize), field.iter().count());
            let asked = std::cell::Cell::new(0);
            let counting = Search::over(&grid, |_, &open| (asked.set(asked.get() + 1), open).1);
            counting.start(start).path_to(goal).unwrap();
            let [path, flood, field] = race([
                &mut || assert_eq!(search().path_to(goal).unwrap().map(|path| path.steps()), steps),
                &mut || assert_eq!(search().flood().unwrap().len(), cells),
                &mut || assert_eq!(search().distances().unwrap().get(goal), field.get(goal)),
            ]);
            let [flood, field] = [flood, field].map(|time| time * 1e9 / float(cells));
            let (asked, path) = (asked.get(), path * 1e9 / float(asked.get()));
            println!("{kind:12}{side:6}{asked:16}{path:12.2}{flood:12.2}{field:12.2}");
        }
    }
}
