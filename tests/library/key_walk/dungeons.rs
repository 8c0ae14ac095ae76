//! Generated dungeons with one-use keys.

use super::game::Game;
use super::generator::dungeon;

use crate::maps::Rng;

#[test]
fn small_dungeons_are_judged_and_walked_as_the_search_over_cells_does() {
    let mut verdicts = Vec::new();
    for seed in 0..100 {
        let dungeon = dungeon(&mut Rng(seed), 19, 2 + usize::from(seed % 2 == 0), 4);
        let game = Game::new(dungeon.level, "a");
        assert_eq!(game.origins, [Some(dungeon.start)]);
        let all = game.explore();
        verdicts.push(game.check_verdicts(&all, dungeon.goal));
        let walk = game.walks().walk_to(dungeon.goal).unwrap();
        game.check_shortest(&all, walk, |world| world.places == [Some(dungeon.goal)]);
    }
    assert!([[true, true], [true, false], [false, true]].iter().all(|verdict| verdicts.contains(verdict)));
}

/// Sixteen doors make no more than 65,536 sets, and far fewer can come about.
#[test]
fn twelve_keys_and_sixteen_doors_are_judged_in_few_nodes() {
    for seed in 0..60 {
        let dungeon = dungeon(&mut Rng(seed), 61, 12, 16);
        let game = Game::new(dungeon.level, "a");
        let walks = game.walks().node_budget(1 << 16);
        let can_win = walks.can_reach(dungeon.goal).unwrap();
        assert!(walks.soft_lock(dungeon.goal).unwrap().is_some() || can_win);
        let walk = game.walks().walk_to(dungeon.goal).unwrap();
        assert_eq!(walk.map(|walk| game.replay(&walk)[1].places[0]), can_win.then_some(Some(dungeon.goal)));
    }
}
