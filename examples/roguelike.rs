//! The turn of a roguelike, played until the level is explored. The hero `@` looks round, and strikes a monster `m`
//! or steps toward the nearest cell not yet seen. Then the monsters that see the hero close in, and do not stack.
//!
//! `cargo run --example roguelike -- examples/maps/roguelike.txt --show`

mod shared;

use gridwave::format::Reader;
use gridwave::render::Picture;
use gridwave::{Grid, Neighbourhood, Pos, Region, Search, SearchError};

const SIGHT: usize = 6;
/// The most steps that a monster will go round, to get at a hero in sight.
const PATIENCE: u32 = 12;

struct Game {
    is_floor: Grid<bool>,
    is_explored: Grid<bool>,
    hero: Pos,
    monsters: Vec<Pos>,
    wounds: usize,
}

impl Game {
    fn look(&mut self) -> Region {
        let view = self.is_floor.field_of_view(self.hero, SIGHT, |_, &is_floor| is_floor);
        for pos in &view {
            self.is_explored[pos] = true;
        }
        view
    }

    /// Tells whether the hero found anything to do.
    fn move_hero(&mut self) -> Result<bool, SearchError> {
        let mut beside = self.is_floor.neighbours(self.hero, &Neighbourhood::EIGHT);
        if let Some(foe) = beside.find_map(|pos| self.monsters.iter().position(|&monster| monster == pos)) {
            self.monsters.remove(foe);
            return Ok(true);
        }
        // For all that the hero knows, what is unexplored is floor. The first step is always in view.
        let path = Search::over(&self.is_floor, |pos, &is_floor| is_floor || !self.is_explored[pos])
            .neighbourhood(Neighbourhood::EIGHT)
            .start(self.hero)
            .path_until(|pos, _| !self.is_explored[pos])?;
        let step = path.and_then(|path| path.next_step());
        self.hero = step.unwrap_or(self.hero);
        Ok(step.is_some())
    }

    /// Sight is mutual, so the monsters in the hero's `view` are those that see the hero. One field leads them all.
    fn move_monsters(&mut self, view: &Region) -> Result<(), SearchError> {
        let chase = Search::over(&self.is_floor, |_, &is_floor| is_floor)
            .neighbourhood(Neighbourhood::EIGHT)
            .start(self.hero)
            .step_limit(PATIENCE)
            .distances()?;
        // The nearest go first, and make room for those behind.
        self.monsters.sort_by_key(|&monster| chase.get(monster));
        for index in 0..self.monsters.len() {
            let monster = self.monsters[index];
            if view.contains(monster) {
                match chase.next_steps(monster).find(|next| !self.monsters.contains(next)) {
                    Some(next) if next == self.hero => self.wounds += 1,
                    Some(next) => self.monsters[index] = next,
                    None => {}
                }
            }
        }
        Ok(())
    }

    fn draw(&self, view: &Region) -> Picture {
        let is_monster = |pos| view.contains(pos) && self.monsters.contains(&pos);
        Picture::new(&self.is_floor, |&is_floor| is_floor)
            .field_of_view(view)
            .labels(|pos| if pos == self.hero { Some('@') } else { is_monster(pos).then_some('m') })
    }
}

fn main() -> std::process::ExitCode {
    shared::run(play)
}

fn play(input: &[u8], out: &mut shared::Output) -> shared::Result {
    let mut input = Reader::new(input)?;
    let map = input.grid_to_end(shared::one_of(".#@m"))?;
    let [hero] = shared::exactly(&input, &map, '@')?;
    let mut game = Game {
        is_floor: map.map(|&cell| cell != '#'),
        is_explored: map.map(|_| false),
        hero,
        monsters: map.find_all(|&cell| cell == 'm').collect(),
        wounds: 0,
    };
    let monsters = game.monsters.len();

    let mut turns = 0;
    game.look();
    while game.move_hero()? {
        let view = game.look();
        game.move_monsters(&view)?;
        turns += 1;
        out.picture(|| game.draw(&view));
    }
    let seen = game.is_explored.find_all(|&is_explored| is_explored).count();
    let slain = monsters - game.monsters.len();
    let wounds = game.wounds;
    out.answer(format!("turns: {turns}, cells seen: {seen}, monsters slain: {slain}, wounds: {wounds}"));
    Ok(())
}
