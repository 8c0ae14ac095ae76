//! A game loop: monsters that block each other chase a player over a map that changes each frame.

use gridwave::{Grid, Path, Pos, Scratch, Search, SearchError};

use crate::maps::Rng;

const MONSTERS: usize = 200;
const SIGHT: u32 = 20;

struct Game {
    floor: Grid<bool>,
    occupied: Grid<bool>,
    monsters: Vec<Pos>,
    player: Pos,
    scratch: Scratch,
}

impl Game {
    fn new(rng: &mut Rng) -> Self {
        let mut floor = Grid::from_fn(48, 70, |_| rng.chance(80)).unwrap();
        let mut occupied = floor.map(|_| false);
        let player = Pos::new(24, 35);
        floor[player] = true;
        let mut monsters = Vec::new();
        while monsters.len() < MONSTERS {
            let pos = rng.pos(&floor);
            if floor[pos] && !occupied[pos] && pos != player {
                occupied[pos] = true;
                monsters.push(pos);
            }
        }
        Self { floor, occupied, monsters, player, scratch: Scratch::new() }
    }

    fn edit(&mut self, rng: &mut Rng) {
        for _ in 0..40 {
            let pos = rng.pos(&self.floor);
            if !self.occupied[pos] && pos != self.player {
                self.floor[pos] = rng.chance(80);
            }
        }
    }

    /// The way from `monster` to the player, if there is one within sight.
    fn chase(&mut self, monster: Pos) -> Option<Path> {
        // A start on a wall is unreachable, so a monster must not block itself.
        let is_open = |pos, &floor: &bool| floor && (pos == monster || !self.occupied[pos]);
        let search = || Search::over(&self.floor, is_open).start(monster).step_limit(SIGHT);
        let path = match search().scratch(&mut self.scratch).path_to(self.player) {
            Err(SearchError::LimitReached { .. }) => None,
            answer => answer.unwrap(),
        };
        let in_fresh_memory = search().distances().unwrap().get(self.player);
        assert_eq!(path.as_ref().map(Path::steps), in_fresh_memory.map(|steps| steps as usize));
        path
    }
}

#[test]
fn monsters_close_in_without_colliding() {
    let mut rng = Rng(1);
    let mut game = Game::new(&mut rng);
    let (mut moves, mut attacks, mut waits) = (0, 0, 0);
    for _ in 0..30 {
        game.edit(&mut rng);
        for index in 0..MONSTERS {
            let from = game.monsters[index];
            match game.chase(from).map(|path| path.cells()[1]) {
                None => waits += 1,
                Some(to) if to == game.player => attacks += 1,
                Some(to) => {
                    assert!(from.manhattan(to) == 1 && game.floor[to] && !game.occupied[to]);
                    (game.occupied[from], game.occupied[to], game.monsters[index]) = (false, true, to);
                    moves += 1;
                }
            }
        }
        assert_eq!(game.occupied.find_all(|&occupied| occupied).count(), MONSTERS);
    }
    assert!(moves > 0 && attacks > 0 && waits > 0, "{moves} moves, {attacks} attacks, {waits} waits");
}
