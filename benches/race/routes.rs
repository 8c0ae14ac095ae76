//! `Router` against `pathfinding`, which gets a padded map and `u32` nodes. Both start with fresh memory.
#![expect(clippy::cast_possible_truncation, reason = "the maps are small, and a check would slow the rivals")]

use gridwave::{Corners, EntryCost, Grid, MovePolicy, Moves, Neighbourhood, Node, Pos, Router};
use pathfinding::prelude::{astar, bfs, dijkstra};

use crate::courses::{Course, as_bytes};
use crate::maps::{self, Rng};
use crate::timing::{Table, race};

/// Races on cells that cost their value to enter, and are walls at 0. `next` gives the rivals' moves.
fn times<I: Iterator<Item = (u32, u32)>>(
    costs: &Grid<u8>,
    trips: &[(Pos, Pos)],
    (moves, [straight, diagonal]): (&Neighbourhood, [u32; 2]),
    next: impl Fn(u32) -> I,
) -> [f64; 3] {
    let stride = costs.cols() as u32 + 2;
    let node = |pos: Pos| (pos.row as u32 + 1) * stride + pos.col as u32 + 1;
    let all = |solve: &dyn Fn(Pos, Pos) -> Option<u64>| -> Vec<_> {
        trips.iter().map(|it| solve(it.0, it.1)).collect()
    };
    let ours = |start, goal| {
        let policy = EntryCost::new(costs, |_, &cost| (cost > 0).then_some(cost.into()));
        let policy = policy.neighbourhood(moves).weights(straight.into(), diagonal.into()).min_cost(1);
        Router::new(costs, policy).start(start).route_to(goal).unwrap().map(|route| route.cost())
    };
    let by_dijkstra =
        |start, goal| dijkstra(&node(start), |&at| next(at), |&at| at == node(goal)).map(|it| it.1.into());
    let by_astar = |start, goal| {
        let (goal, row, col) = (node(goal), node(goal) / stride, node(goal) % stride);
        let estimate = |at: &u32| {
            let (rows, cols) = ((at / stride).abs_diff(row), (at % stride).abs_diff(col));
            rows.abs_diff(cols) * straight + rows.min(cols) * diagonal
        };
        astar(&node(start), |&at| next(at), estimate, |&at| at == goal).map(|it| it.1.into())
    };
    race([&mut || all(&ours), &mut || all(&by_dijkstra), &mut || all(&by_astar)])
}

fn four_ways(at: u32, stride: u32) -> [u32; 4] {
    [at - stride, at - 1, at + 1, at + stride]
}

pub(crate) fn terrain(_: &[Course]) {
    let rng = &mut Rng(5);
    let mut table = Table::new("Router on 512x512 weighted terrain, four-way", &["dijkstra", "astar"]);
    let patches = Grid::from_fn(32, 32, |_| rng.pick(&[1, 1, 2, 3, 5, 9])).unwrap();
    let random = Grid::from_fn(512, 512, |_| 1 + rng.below(9) as u8).unwrap();
    let patchy = Grid::from_fn(512, 512, |pos| patches[(pos.row / 16, pos.col / 16)]).unwrap();
    for (name, costs) in [("random costs 1 to 9", random), ("patches of 1 to 9", patchy)] {
        let trips: Vec<_> = (0..10).map(|_| (rng.pos(&costs), rng.pos(&costs))).collect();
        let padded = costs.padded(1, 0).into_vec();
        let next = |at| {
            four_ways(at, 514).into_iter().map(|to| (to, padded[to as usize].into())).filter(|it| it.1 > 0)
        };
        table.row(name, trips.len(), &times(&costs, &trips, (&Neighbourhood::FOUR, [1, 2]), next));
    }
    table.summarise();
    wall_breaking(rng);
}

pub(crate) fn octile(courses: &[Course]) {
    const WEIGHTS: [u32; 2] = [1000, 1414];
    let mut table = Table::new("Router on eight-way lengths, never past a corner", &["dijkstra", "astar"]);
    for course in courses {
        let costs = course.grid.map(|&cell| u8::from(cell == b'.'));
        let (padded, stride) = (costs.padded(1, 0).into_vec(), costs.cols() as u32 + 2);
        let next = |at: u32| {
            let is_open = |to: u32| padded[to as usize] == 1;
            let [up, left, right, down] = four_ways(at, stride).map(|to| (to, is_open(to)));
            let corner = |one: (u32, bool), other: (u32, bool)| {
                let to = one.0 + other.0 - at;
                (one.1 && other.1 && is_open(to)).then_some((to, WEIGHTS[1]))
            };
            let [a, b, c, d] = [up, left, right, down].map(|(to, open)| open.then_some((to, WEIGHTS[0])));
            [a, b, c, d, corner(up, left), corner(up, right), corner(down, left), corner(down, right)]
                .into_iter()
                .flatten()
        };
        let moves = Neighbourhood::eight(Corners::BothSidesFree);
        table.row(&course.name, course.trips.len(), &times(&costs, &course.trips, (&moves, WEIGHTS), next));
    }
    table.summarise();
}

/// The policy from the manual: the state is the walls that may still be broken.
struct Sapper;

impl MovePolicy<u8> for Sapper {
    type State = u8;

    fn moves(&self, node: Node<'_, u8, u8>, out: &mut Moves<u8>) {
        for next in node.grid().neighbours(node.pos(), &Neighbourhood::FOUR) {
            if let Some(left) = node.state().checked_sub(u8::from(node.grid()[next] == b'#')) {
                out.push(next, left, 1);
            }
        }
    }
}

/// The same, with the estimate that any four-way policy of unit steps can give.
struct GuidedSapper;

impl MovePolicy<u8> for GuidedSapper {
    type State = u8;

    fn moves(&self, node: Node<'_, u8, u8>, out: &mut Moves<u8>) {
        Sapper.moves(node, out);
    }

    fn estimate(&self, from: Pos, _: &u8, goal: Pos) -> u64 {
        from.manhattan(goal) as u64
    }
}

fn wall_breaking(rng: &mut Rng) {
    fn table(title: &str, policy: &impl MovePolicy<u8, State = u8>, fields: &[(&str, Course, u8)]) {
        let mut table = Table::new(title, &["bfs"]);
        for (name, course, walls) in fields {
            let padded = course.grid.padded(1, 0).into_vec();
            let node = |pos: Pos| (pos.row as u32 + 1) * 514 + pos.col as u32 + 1;
            let next = |&(at, left): &(u32, u8)| {
                let cells =
                    four_ways(at, 514).into_iter().map(|to| (to, padded[to as usize])).filter(|it| it.1 != 0);
                cells.filter_map(move |(to, cell)| Some((to, left.checked_sub(u8::from(cell == b'#'))?)))
            };
            let router = || Router::new(&course.grid, policy);
            let times = race([
                &mut || {
                    course.run(|start, goal| {
                        router().start_with(start, *walls).route_to(goal).unwrap().map(|it| it.steps())
                    })
                },
                &mut || {
                    course.run(|start, goal| {
                        bfs(&(node(start), *walls), next, |at| at.0 == node(goal)).map(|it| it.len() - 1)
                    })
                },
            ]);
            table.row(name, course.trips.len(), &times);
        }
        table.summarise();
    }
    let fields =
        [("1 wall, noise 30%", 30, 1), ("3 walls, noise 35%", 35, 3), ("10 walls, noise 40%", 40, 10)];
    let fields = fields.map(|(name, percent, walls)| {
        let open = maps::noise(rng, 512, 512, percent);
        let trips = Course::generated(name, &open).trips[..6].to_vec();
        (name, Course { name: name.into(), grid: as_bytes(&open), trips }, walls)
    });
    table("Router on 512x512 wall-breaking, with no estimate", &Sapper, &fields);
    table("the same with the Manhattan distance as its estimate", &GuidedSapper, &fields);
}
