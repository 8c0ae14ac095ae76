//! What the examples share: their arguments, their input, and printing.
//!
//! `EXAMPLE [FILE] [--show] [--svg FILE]` reads `FILE`, or standard input, and prints the answers.
#![allow(dead_code, reason = "each example uses a different part")]

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use gridwave::format::Reader;
use gridwave::render::{Picture, stack_svg};
use gridwave::{Grid, Pos};

pub(crate) type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const OPTIONS: &str = "  --show      print a picture of each case before its answer
  --svg FILE  write the pictures to FILE, one below another";

/// The answers so far. Nothing is printed until all the input has been read and solved.
#[derive(Default)]
pub(crate) struct Output {
    lines: Vec<String>,
    show: bool,
    svg_file: Option<OsString>,
    pictures: Vec<Picture>,
}

impl Output {
    pub(crate) fn answer(&mut self, answer: impl Display) {
        self.lines.push(answer.to_string());
    }

    pub(crate) fn answer_or(&mut self, answer: Option<impl Display>, otherwise: &str) {
        self.answer(answer.map_or(otherwise.into(), |answer| answer.to_string()));
    }

    /// Draws a picture, if one was asked for.
    pub(crate) fn picture(&mut self, draw: impl FnOnce() -> Picture) {
        if self.show || self.svg_file.is_some() {
            let picture = draw();
            self.lines.extend(self.show.then(|| picture.to_string()));
            if self.svg_file.is_some() {
                self.pictures.push(picture);
            }
        }
    }

    fn print(self) -> Result {
        if let Some(file) = self.svg_file {
            fs::write(&file, stack_svg(&self.pictures)).map_err(in_file(&file))?;
        }
        let mut out = io::BufWriter::new(io::stdout().lock());
        match self.lines.iter().try_for_each(|line| writeln!(out, "{line}")).and_then(|()| out.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }
}

/// Runs an example on one file, or on standard input.
pub(crate) fn run(solve: fn(&[u8], &mut Output) -> Result) -> ExitCode {
    run_on_files("[FILE]", |files, out| {
        let mut input = Vec::new();
        match files {
            [file] if file != "-" => input = read(file)?,
            [] | [_] => drop(io::stdin().read_to_end(&mut input)?),
            _ => return Err("expected one input file, or none for standard input".into()),
        }
        solve(&input, out)
    })
}

/// Runs an example on the file names in its arguments. An error goes to standard error, with status 1.
pub(crate) fn run_on_files(
    operands: &str,
    solve: impl FnOnce(&[OsString], &mut Output) -> Result,
) -> ExitCode {
    let usage = format!("usage: {} {operands} [--show] [--svg FILE]\n{OPTIONS}", env!("CARGO_CRATE_NAME"));
    let attempt = || -> Result {
        let mut arguments = env::args_os().skip(1);
        let mut files = Vec::new();
        let mut out = Output::default();
        while let Some(argument) = arguments.next() {
            match argument.to_str() {
                Some("--show") => out.show = true,
                Some("--svg") => {
                    out.svg_file = Some(arguments.next().ok_or("--svg needs a file name")?);
                }
                Some("--help" | "-h") => return Output { lines: vec![usage], ..Output::default() }.print(),
                Some(flag) if flag.starts_with("--") => {
                    return Err(format!("unknown option {flag}\n{usage}").into());
                }
                _ => files.push(argument),
            }
        }
        solve(&files, &mut out)?;
        out.print()
    };
    attempt().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

pub(crate) fn read(file: &OsString) -> Result<Vec<u8>> {
    Ok(fs::read(file).map_err(in_file(file))?)
}

/// Puts the name of a file before an error.
pub(crate) fn in_file<E: Display>(file: &OsString) -> impl Fn(E) -> String {
    move |error| format!("{}: {error}", Path::new(file).display())
}

/// Reads a line `rows cols`, then rows of the characters in `alphabet`.
pub(crate) fn sized_grid(input: &mut Reader<'_>, alphabet: &str) -> Result<Grid<char>> {
    let [rows, cols] = input.numbers("the numbers of rows and columns")?;
    Ok(input.grid(rows, cols, one_of(alphabet))?)
}

pub(crate) fn one_of(alphabet: &str) -> impl Fn(char) -> Option<char> {
    |symbol| alphabet.contains(symbol).then_some(symbol)
}

/// The places of `symbol` in the grid that was just read, which must have exactly `N`.
pub(crate) fn exactly<const N: usize>(
    input: &Reader<'_>,
    grid: &Grid<char>,
    symbol: char,
) -> Result<[Pos; N]> {
    let places: Vec<Pos> = grid.find_all(|&cell| cell == symbol).collect();
    let line = input.line();
    let found = places.len();
    Ok(places
        .try_into()
        .map_err(|_| format!("line {line}: the map that ends here has {found} {symbol:?}, not {N}"))?)
}

/// The position that the line just read gave as a row and a column counted from 1.
pub(crate) fn one_based<T>(input: &Reader<'_>, grid: &Grid<T>, row: usize, col: usize) -> Result<Pos> {
    let pos = Pos::new(row.wrapping_sub(1), col.wrapping_sub(1));
    let line = input.line();
    let rows = grid.rows();
    let cols = grid.cols();
    let outside =
        || format!("line {line}: row {row}, column {col} is not on the {rows}x{cols} grid, counting from 1");
    Ok(grid.contains(pos).then_some(pos).ok_or_else(outside)?)
}

/// A picture of a map of characters, in which everything but floor and walls is a label.
pub(crate) fn labelled(grid: &Grid<char>, wall: char) -> Picture {
    Picture::new(grid, |&cell| cell != wall)
        .labels(|pos| Some(grid[pos]).filter(|&cell| cell != wall && cell != '.'))
}
