//! From a line of text to a command.

use std::{path::PathBuf, str::FromStr};

use cuesta_formats::parse_number;

use super::lines::MAX_LINE;

/// Every edit command, with the names of its arguments.
pub const COMMANDS: &[&str] = &[
    "set X Y Z BLOCK",
    "fill X0 Y0 Z0 X1 Y1 Z1 BLOCK",
    "sphere X Y Z R BLOCK",
    "get X Y Z",
    "height X Z",
    "ray X Y Z DX DY DZ REACH",
    "stamp FILE X Y Z",
    "paint X Z BLOCK",
    "place MODEL X Z [TURNS]",
    "move ID X Z [TURNS]",
    "remove ID",
    "forget ID",
    "occupancy X Z",
    "undo",
    "redo",
    "save",
    "discard X Y Z",
    "repair",
    "recover FILE",
    "tick N",
    "route X0 Y0 Z0 X1 Y1 Z1",
];

/// Why a line is not an edit command.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}")]
pub struct SyntaxError {
    problem: String,
}

impl SyntaxError {
    fn new(problem: impl Into<String>) -> Self {
        Self { problem: problem.into() }
    }
}

/// The fields are in the order of [`COMMANDS`].
#[derive(Debug)]
pub(crate) enum Command {
    Set([i32; 3], String),
    Fill([i32; 3], [i32; 3], String),
    Sphere([i32; 3], f64, String),
    Get([i32; 3]),
    Height([i32; 2]),
    Ray([f64; 3], [f64; 3], f64),
    Stamp(PathBuf, [i32; 3]),
    Paint([i32; 2], String),
    Place(PathBuf, [i32; 2], Option<i32>),
    Move(u64, [i32; 2], Option<i32>),
    Remove(u64),
    Forget(u64),
    Occupancy([i32; 2]),
    Undo,
    Redo,
    Save,
    Discard([i32; 3]),
    Repair,
    Recover(PathBuf),
    Tick(u32),
    Route([i32; 3], [i32; 3]),
}

/// A command's arguments, each with its name for error messages.
struct Arguments<'a>(std::vec::IntoIter<(&'a str, &'a str)>);

impl Arguments<'_> {
    fn all<T, const N: usize>(
        &mut self,
        kind: &str,
        parse: fn(&str) -> Option<T>,
    ) -> Result<[T; N], SyntaxError> {
        let mut values = Vec::new();
        for (name, word) in self.0.by_ref().take(N) {
            let wrong = || SyntaxError::new(format!("{name} must be {kind}, not {word:?}"));
            values.push(parse(word).ok_or_else(wrong)?);
        }
        values.try_into().map_err(|_| SyntaxError::new("an argument is missing"))
    }

    fn integers<const N: usize>(&mut self) -> Result<[i32; N], SyntaxError> {
        self.all("a whole number within ±2,147,483,647", |word| word.parse().ok())
    }

    fn numbers<const N: usize>(&mut self) -> Result<[f64; N], SyntaxError> {
        self.all("a number such as 2.5", parse_number)
    }

    fn one<T: FromStr>(&mut self, kind: &str) -> Result<T, SyntaxError> {
        self.all(kind, |word| word.parse().ok()).map(|[value]| value)
    }

    fn ticks(&mut self) -> Result<u32, SyntaxError> {
        let parse = |word: &str| word.parse().ok().filter(|&ticks| ticks <= 1_000_000);
        self.all("a whole number from 0 to 1,000,000", parse).map(|[ticks]| ticks)
    }

    fn turns(&mut self) -> Result<Option<i32>, SyntaxError> {
        (self.0.len() > 0).then(|| self.integers().map(|[turns]| turns)).transpose()
    }
}

/// A word processor curls them.
const QUOTES: [char; 3] = ['"', '“', '”'];

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == ';'
}

/// Splits a line at white space, or at a spreadsheet's separators. Quotes hold a word whole.
fn words(line: &str) -> Result<Vec<&str>, SyntaxError> {
    if !line.matches(QUOTES).count().is_multiple_of(2) {
        return Err(SyntaxError::new("a double quote is not closed"));
    }
    let has_gaps = line.trim().split(QUOTES).step_by(2).any(|bare| bare.contains(is_gap));
    let mut words = Vec::new();
    for (index, piece) in line.split(QUOTES).enumerate() {
        if index % 2 == 1 {
            words.push(piece);
        } else {
            let bare = piece.split(|c| is_gap(c) || c == ',' && !has_gaps);
            words.extend(bare.map(|word| word.trim_end_matches(',')));
        }
    }
    words.retain(|word| !word.is_empty());
    Ok(words)
}

/// Whether a line of a script is blank or a comment, and so is not to be run.
pub fn is_blank_line(line: &str) -> bool {
    let text = line.trim_start_matches(|c| is_gap(c) || c == ',' || QUOTES.contains(&c));
    text.chars().next().is_none_or(|first| first == '#')
}

/// A command's entry in [`COMMANDS`].
fn usage_of(command: &str) -> Result<&'static str, SyntaxError> {
    let name_of = |usage: &'static str| usage.split(' ').next().unwrap_or_default();
    COMMANDS.iter().copied().find(|usage| name_of(usage) == command).ok_or_else(|| {
        let names: Vec<&str> = COMMANDS.iter().copied().map(name_of).collect();
        SyntaxError::new(format!("there is no command {command:?}; there are {}", names.join(", ")))
    })
}

pub(crate) fn parse(line: &str) -> Result<Command, SyntaxError> {
    const NAME: &str = "a name";
    const ID: &str = "the number of a building";
    if line.len() > MAX_LINE {
        let problem = format!("the line is longer than the limit of {MAX_LINE} bytes");
        return Err(SyntaxError::new(problem));
    }
    let words = words(line)?;
    let (command, given) =
        words.split_first().ok_or_else(|| SyntaxError::new("the line is empty"))?;
    let command = command.to_lowercase();
    let usage = usage_of(&command)?;
    let most_words = usage.split(' ').count();
    let fewest_words = most_words - usage.matches('[').count();
    if !(fewest_words..=most_words).contains(&words.len()) {
        return Err(SyntaxError::new(format!("expected: {usage}")));
    }
    let pairs: Vec<_> = usage.split(' ').skip(1).zip(given.iter().copied()).collect();
    let mut args = Arguments(pairs.into_iter());

    Ok(match command.as_str() {
        "set" => Command::Set(args.integers()?, args.one(NAME)?),
        "fill" => Command::Fill(args.integers()?, args.integers()?, args.one(NAME)?),
        "sphere" => Command::Sphere(args.integers()?, args.numbers::<1>()?[0], args.one(NAME)?),
        "get" => Command::Get(args.integers()?),
        "height" => Command::Height(args.integers()?),
        "ray" => Command::Ray(args.numbers()?, args.numbers()?, args.numbers::<1>()?[0]),
        "stamp" => Command::Stamp(args.one(NAME)?, args.integers()?),
        "paint" => Command::Paint(args.integers()?, args.one(NAME)?),
        "place" => Command::Place(args.one(NAME)?, args.integers()?, args.turns()?),
        "move" => Command::Move(args.one(ID)?, args.integers()?, args.turns()?),
        "remove" => Command::Remove(args.one(ID)?),
        "forget" => Command::Forget(args.one(ID)?),
        "occupancy" => Command::Occupancy(args.integers()?),
        "undo" => Command::Undo,
        "redo" => Command::Redo,
        "save" => Command::Save,
        "repair" => Command::Repair,
        "recover" => Command::Recover(args.one(NAME)?),
        "tick" => Command::Tick(args.ticks()?),
        "route" => Command::Route(args.integers()?, args.integers()?),
        _ => Command::Discard(args.integers()?),
    })
}
