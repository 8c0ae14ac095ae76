//! The `dungeon` example, run as a user runs it.

use std::io::Write;
use std::process::{Command, Stdio};

/// What it prints, or else its error.
fn dungeon(arguments: &[&str], input: &str) -> Result<String, String> {
    let profile = if cfg!(debug_assertions) { "--profile=test" } else { "--release" };
    let mut command = Command::new(env!("CARGO"));
    command.args(["run", "--quiet", "--example=dungeon", profile, "--"]).args(arguments);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn it_prints_the_stages_and_one_of_three_verdicts() {
    let stages = "stage 0: key a at (3, 10)\n\
        stage 1: door A at (2, 6), door A at (4, 9), key b at (2, 3)\n\
        stage 2: door B at (2, 12), door A at (4, 15), key a at (2, 15), the goal at (6, 15)\n";
    let sample = "examples/maps/dungeon.txt";
    let printed = dungeon(&[sample], "").unwrap();
    let verdict = printed.strip_prefix(stages).unwrap();
    assert!(
        verdict.starts_with("soft-lock: ") && verdict.ends_with("D wastes a key on the door at (4, 9)\n")
    );
    assert_eq!(dungeon(&[sample, "0"], ""), Ok(format!("{stages}safe: no play can lose\n")));

    let hopeless = "stage 0: nothing\ncannot be won: (0, 2) needs key b, which is nowhere\n";
    assert_eq!(dungeon(&[], "@B$\r\n"), Ok(hopeless.into()));
    let drawn = dungeon(&["--show"], ".A@aA$").unwrap();
    assert!(drawn.starts_with("1 A @ a A $\n"), "{drawn}");
    assert!(drawn.ends_with("./@aA$\nsoft-lock: RLL wastes a key on the door at (0, 1)\n"), "{drawn}");

    assert!(dungeon(&[], "@.$$").unwrap_err().contains("has 2 '$', not 1"));
    assert!(dungeon(&[sample, "aB"], "").unwrap_err().contains("KEYS: column 2"));
}
