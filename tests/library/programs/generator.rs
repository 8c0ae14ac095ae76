//! A level generator that rejects what cannot be won or can be soft-locked, and says why.

use gridwave::{Grid, KeyWalk, Pos, Router, Tile};

fn flaw(text: &str) -> Option<String> {
    let level: Grid<Tile> = text.parse().unwrap();
    let start = level.find(|&tile| tile == Tile::Start).unwrap();
    let goal = level.find(|&tile| tile == Tile::Document).unwrap();
    let walks = KeyWalk::new(&level).start(start).one_use(&"a".parse().unwrap());
    if let Some(obstacle) = walks.obstacle(goal).unwrap() {
        return Some(obstacle.to_string());
    }
    let blunder = walks.soft_lock(goal).unwrap()?;
    Some(format!("a key can be wasted at {}", blunder.end().unwrap()))
}

#[test]
fn only_safe_corridors_are_kept() {
    let symbols = ['.', 'a', 'A'];
    for far in symbols {
        for near in symbols {
            for ahead in symbols {
                let level = format!("{far}{near}@{ahead}A$");
                let count = |symbol| level.matches(symbol).count();
                if count('a') == 0 {
                    assert!(flaw(&level).unwrap().contains("key a"), "{level}");
                } else if count('A') == 1 {
                    assert_eq!(flaw(&level), None, "{level}");
                }
            }
        }
    }
    assert_eq!(flaw(".A@aA$").unwrap(), "a key can be wasted at (0, 1)");
    assert_eq!(flaw("aA@aA$"), None);
}

/// Where a player is stuck. A ledge `>` is not entered from the right, and a switch `s` opens the gates `|`.
fn dead_ends(text: &str) -> Vec<usize> {
    let level: Grid<char> = text.parse().unwrap();
    let start = level.find(|&cell| cell == '@').unwrap();
    let router = Router::with_moves(&level, start, false, |node, out| {
        for right in [-1, 1] {
            let Some(next) = level.offset(node.pos(), (0, right)) else { continue };
            match level[next] {
                '>' if right < 0 => {}
                '|' if !node.state() => {}
                cell => out.push(next, *node.state() || cell == 's', 1),
            }
        }
    });
    let graph = router.state_graph().unwrap();
    graph.dead_ends(|pos: Pos, _| level[pos] == '$').iter().map(|(pos, _)| pos.col).collect()
}

#[test]
fn a_ledge_traps_a_player_who_skips_the_switch() {
    assert_eq!(dead_ends("s@>.|$"), [3]);
    assert!(dead_ends("@>s.|$").is_empty());
}
