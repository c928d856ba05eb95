//! The language of edit commands: one line in, one answer out.

use std::str::FromStr;

use anyhow::{Context, anyhow, bail, ensure};
use cuesta_world::{BlockBox, BlockId, BlockPos, RayError, World};
use serde_json::{Value, json};

/// Every command, with the names of its arguments.
const USAGE: [&str; 8] = [
    "set X Y Z BLOCK",
    "fill X0 Y0 Z0 X1 Y1 Z1 BLOCK",
    "sphere X Y Z R BLOCK",
    "get X Y Z",
    "height X Z",
    "ray X Y Z DX DY DZ REACH",
    "undo",
    "redo",
];

/// A command's arguments, each with its name for error messages.
struct Arguments<'a>(std::vec::IntoIter<(&'a str, &'a str)>);

impl Arguments<'_> {
    fn parse<T: FromStr, const N: usize>(&mut self, kind: &str) -> anyhow::Result<[T; N]> {
        let parse = |(name, word): (&str, &str)| {
            word.parse().map_err(|_| anyhow!("{name} must be {kind}, not {word:?}"))
        };
        let values = self.0.by_ref().take(N).map(parse).collect::<anyhow::Result<Vec<T>>>()?;
        values.try_into().ok().context("an argument is missing")
    }

    fn integers<const N: usize>(&mut self) -> anyhow::Result<[i32; N]> {
        self.parse("a whole number within ±2,147,483,647")
    }

    fn numbers<const N: usize>(&mut self) -> anyhow::Result<[f64; N]> {
        self.parse("a number such as 2.5")
    }

    fn block(&mut self, world: &mut World) -> anyhow::Result<BlockId> {
        let [name] = self.parse::<String, 1>("a name")?;
        let exact = world.registry().find(&name);
        Ok(exact.map_or_else(|| world.registry_mut().resolve(&name.to_lowercase()), Ok)?)
    }
}

/// Splits a line at white space. Double quotes hold a word with spaces in it.
fn words(line: &str) -> anyhow::Result<Vec<&str>> {
    ensure!(line.matches('"').count().is_multiple_of(2), "a double quote is not closed");
    let mut words = Vec::new();
    for (index, piece) in line.split('"').enumerate() {
        if index % 2 == 1 { words.push(piece) } else { words.extend(piece.split_whitespace()) }
    }
    Ok(words)
}

/// Whether a line is blank or a comment, and so gets no answer.
pub(crate) fn is_blank(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == '#')
}

/// Runs one command and returns the fields of its answer. On an error, nothing has changed.
pub(crate) fn run(world: &mut World, line: &str) -> anyhow::Result<Value> {
    let words = words(line)?;
    let (command, given) = words.split_first().context("the line is empty")?;
    let command = command.to_lowercase();
    let name_of = |usage: &'static str| usage.split(' ').next().unwrap_or_default();
    let Some(usage) = USAGE.into_iter().find(|usage| name_of(usage) == command) else {
        bail!("there is no command {command:?}; there are {}", USAGE.map(name_of).join(", "));
    };
    ensure!(usage.split(' ').count() == words.len(), "expected: {usage}");
    let pairs: Vec<_> = usage.split(' ').skip(1).zip(given.iter().copied()).collect();
    let mut args = Arguments(pairs.into_iter());

    Ok(match command.as_str() {
        "set" => {
            let (pos, block) = (args.integers()?, args.block(world)?);
            json!({ "changed": world.set(pos, block)? })
        }
        "fill" => {
            let (region, block) =
                (BlockBox::new(args.integers()?, args.integers()?), args.block(world)?);
            json!({ "changed": world.fill(region, block)? })
        }
        "sphere" => {
            let (center, [radius], block) = (args.integers()?, args.numbers()?, args.block(world)?);
            json!({ "changed": world.sphere(center, radius, block)? })
        }
        "get" => {
            let pos = load(world, args.integers()?)?;
            let block = world.get(pos).and_then(|id| world.registry().get(id));
            json!({ "block": block.context("that block is not known")?.name() })
        }
        "height" => {
            let [x, z] = args.integers()?;
            load(world, [x, 0, z])?;
            json!({ "height": world.height(x, z).flatten() })
        }
        "ray" => ray(world, args.numbers()?, args.numbers()?, args.numbers()?)?,
        "undo" => world.undo().then(|| json!({})).context("there is nothing to undo")?,
        _ => world.redo().then(|| json!({})).context("there is nothing to redo")?,
    })
}

fn load(world: &mut World, pos: [i32; 3]) -> anyhow::Result<BlockPos> {
    World::check_region(BlockBox::new(pos, pos))?;
    world.load(BlockPos::from(pos).chunk().column());
    Ok(pos.into())
}

fn ray(
    world: &mut World,
    origin: [f64; 3],
    direction: [f64; 3],
    [reach]: [f64; 1],
) -> anyhow::Result<Value> {
    let hit = loop {
        match world.ray(origin, direction, reach, |_| true) {
            Err(RayError::NotLoaded(column)) => world.load(column),
            other => break other?,
        }
    };
    Ok(json!({
        "hit": hit.map(|hit| hit.pos.to_array()),
        "normal": hit.map(|hit| hit.face.map_or([0; 3], |face| face.normal())),
    }))
}
