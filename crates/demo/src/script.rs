//! The language of edit commands: one line in, one answer out.

use std::{
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::{Context, anyhow, bail, ensure};
use cuesta_formats::VoxScene;
use cuesta_ground::{Blueprint, Cell, GroundError};
use cuesta_world::{BlockBox, BlockId, BlockPos, RayError, World};
use serde_json::{Value, json};

use crate::{document::Document, output, source::has_extension};

/// The longest line, in bytes.
pub(crate) const MAX_LINE: usize = 4096;

/// Every command, with the names of its arguments.
pub(crate) const USAGE: [&str; 16] = [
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
    "occupancy X Z",
    "undo",
    "redo",
    "save",
    "discard X Y Z",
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
        Ok(world.registry_mut().resolve(&name)?)
    }

    /// A file is looked for from the working folder, and then from the script's.
    fn path(&mut self, folder: &Path) -> anyhow::Result<PathBuf> {
        let [path] = self.parse::<PathBuf, 1>("a name")?;
        Ok(Some(folder.join(&path))
            .filter(|beside| !path.exists() && beside.exists())
            .unwrap_or(path))
    }

    fn id(&mut self) -> anyhow::Result<u64> {
        self.parse("the number of a building").map(|[id]| id)
    }

    fn cell(&mut self, document: &Document) -> anyhow::Result<Cell> {
        self.integers().map(|[x, z]| document.ground.layout().cell_of(x, z))
    }

    fn turns(&mut self) -> anyhow::Result<Option<i32>> {
        (self.0.len() > 0).then(|| self.integers().map(|[turns]| turns)).transpose()
    }
}

/// A `.vox` file as a building, named after the file.
pub(crate) fn blueprint(path: &Path, world: &mut World) -> anyhow::Result<Blueprint> {
    let model = VoxScene::open(path)?
        .to_model(world.registry_mut())
        .with_context(|| path.display().to_string())?;
    Ok(Blueprint::new(path.file_stem().unwrap_or_default().to_string_lossy(), &model))
}

/// An answer as a person would write it.
pub(crate) fn in_words(answer: &Value) -> String {
    let fields = answer.as_object().into_iter().flatten();
    let each: Vec<String> =
        fields.map(|(name, value)| format!("{name} {}", output::plain(value))).collect();
    if each.is_empty() { "ok".to_owned() } else { each.join(", ") }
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
pub(crate) fn run(document: &mut Document, line: &str, folder: &Path) -> anyhow::Result<Value> {
    let words = words(line)?;
    let (command, given) = words.split_first().context("the line is empty")?;
    let command = command.to_lowercase();
    let name_of = |usage: &'static str| usage.split(' ').next().unwrap_or_default();
    let Some(usage) = USAGE.into_iter().find(|usage| name_of(usage) == command) else {
        bail!("there is no command {command:?}; there are {}", USAGE.map(name_of).join(", "));
    };
    let most = usage.split(' ').count();
    ensure!(
        (most - usize::from(usage.ends_with(']'))..=most).contains(&words.len()),
        "expected: {usage}"
    );
    let pairs: Vec<_> = usage.split(' ').skip(1).zip(given.iter().copied()).collect();
    let mut args = Arguments(pairs.into_iter());

    let world = &mut document.world;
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
            check_undamaged(world, BlockBox::new(pos, pos))?;
            let block = world.get(pos).and_then(|id| world.registry().get(id));
            json!({ "block": block.context("that block is not known")?.name() })
        }
        "height" => {
            let [x, z] = args.integers()?;
            let column = load(world, [x, 0, z])?.chunk().column();
            check_undamaged(world, column.blocks())?;
            json!({ "height": world.height(x, z).flatten() })
        }
        "ray" => ray(world, args.numbers()?, args.numbers()?, args.numbers()?)?,
        "stamp" => {
            let (path, corner) = (args.path(folder)?, args.integers()?);
            let model = blueprint(&path, world)?.model().moved_to(corner);
            json!({ "changed": world.stamp(&model)? })
        }
        "discard" => {
            let pos = load(world, args.integers()?)?;
            ensure!(world.discard_damage(pos.chunk()), "there is no damaged chunk at {pos}");
            json!({})
        }
        "undo" => document.undo().then(|| json!({})).context("there is nothing to undo")?,
        "redo" => document.redo().then(|| json!({})).context("there is nothing to redo")?,
        "save" => document.save()?().map(|()| json!({}))?,
        _ => on_the_ground(document, &command, args, folder)?,
    })
}

fn on_the_ground(
    document: &mut Document,
    command: &str,
    mut args: Arguments,
    folder: &Path,
) -> anyhow::Result<Value> {
    let id = match command {
        "occupancy" => {
            return Ok(json!({ "count": document.ground.occupancy().count(args.cell(document)?) }));
        }
        "paint" => {
            let (cell, block) = (args.cell(document)?, args.block(&mut document.world)?);
            return Ok(
                json!({ "changed": document.ground.paint(&mut document.world, cell, block)? }),
            );
        }
        "remove" => {
            return Ok(document
                .ground
                .remove(&mut document.world, args.id()?)
                .map(|()| json!({}))?);
        }
        "move" => {
            let (id, cell, turns) = (args.id()?, args.cell(document)?, args.turns()?);
            let standing = document.ground.building(id).ok_or(GroundError::NoBuilding(id))?.turns;
            document.ground.move_to(&mut document.world, id, cell, turns.unwrap_or(standing))?;
            return Ok(json!({}));
        }
        _ => {
            let (path, cell, turns) = (args.path(folder)?, args.cell(document)?, args.turns()?);
            let blueprint = match has_extension(&path, "vox") {
                true => blueprint(&path, &mut document.world)?,
                false => Blueprint::built_in(
                    &path.file_name().unwrap_or_default().to_string_lossy(),
                    document.world.registry_mut(),
                )?,
            };
            document.ground.place(&mut document.world, &blueprint, cell, turns.unwrap_or(0))?
        }
    };
    Ok(
        json!({ "id": id, "cells": document.ground.building(id).map(|building| building.footprint.size()) }),
    )
}

/// A damaged chunk shows its generated blocks, which would be a wrong answer.
fn check_undamaged(world: &World, region: BlockBox) -> anyhow::Result<()> {
    let damage = world.damage().find(|damage| damage.region.intersection(region).is_some());
    damage.map_or(Ok(()), |damage| Err(damage.clone().into()))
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
