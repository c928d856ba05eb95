//! Running edit commands: one line in, one answer out.

mod command;
mod lines;

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use cuesta_formats::{VoxScene, WorldFile};
use cuesta_ground::Blueprint;
use cuesta_world::{BlockBox, BlockPos, RayError, World};
use serde_json::{Value, json};

use self::command::Command;
pub(crate) use self::{
    command::{USAGE, is_blank},
    lines::{MAX_LINE, lines},
};
use crate::{document::Document, output, source::has_extension};

/// A file is looked for from the working folder, and then from the script's.
fn find(path: PathBuf, folder: &Path) -> PathBuf {
    Some(folder.join(&path)).filter(|beside| !path.exists() && beside.exists()).unwrap_or(path)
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

/// Runs one command and returns the fields of its answer. On an error, nothing has changed.
pub(crate) fn run(document: &mut Document, line: &str, folder: &Path) -> anyhow::Result<Value> {
    let Document { world, ground, .. } = document;
    let layout = *ground.layout();
    let (cell, done) = (|[x, z]: [i32; 2]| layout.cell_of(x, z), json!({}));
    Ok(match command::parse(line)? {
        Command::Set(pos, name) => {
            let block = world.registry_mut().resolve(&name)?;
            json!({ "changed": world.set(pos, block)? })
        }
        Command::Fill(a, b, name) => {
            let block = world.registry_mut().resolve(&name)?;
            json!({ "changed": world.fill(BlockBox::new(a, b), block)? })
        }
        Command::Sphere(center, radius, name) => {
            let block = world.registry_mut().resolve(&name)?;
            json!({ "changed": world.sphere(center, radius, block)? })
        }
        Command::Get(pos) => {
            let pos = load(world, pos)?;
            check_undamaged(world, BlockBox::new(pos, pos))?;
            let block = world.get(pos).and_then(|id| world.registry().get(id));
            json!({ "block": block.context("that block is not known")?.name() })
        }
        Command::Height([x, z]) => {
            let column = load(world, [x, 0, z])?.chunk().column();
            check_undamaged(world, column.blocks())?;
            json!({ "height": world.height(x, z).flatten() })
        }
        Command::Ray(origin, direction, reach) => ray(world, origin, direction, reach)?,
        Command::Stamp(path, corner) => {
            let model = blueprint(&find(path, folder), world)?.model().moved_to(corner);
            json!({ "changed": world.stamp(&model)? })
        }
        Command::Paint(column, name) => {
            let block = world.registry_mut().resolve(&name)?;
            json!({ "changed": ground.paint(world, cell(column), block)? })
        }
        Command::Place(name, column, turns) => {
            let blueprint = match has_extension(&name, "vox") {
                true => blueprint(&find(name, folder), world)?,
                false => Blueprint::built_in(&name.to_string_lossy(), world.registry_mut())?,
            };
            let id = ground.place(world, &blueprint, cell(column), turns.unwrap_or(0))?;
            json!({ "id": id, "cells": ground.building(id).map(|building| building.footprint.size()) })
        }
        Command::Move(id, column, turns) => {
            let standing = ground.try_building(id)?.turns;
            ground.move_to(world, id, cell(column), turns.unwrap_or(standing)).map(|()| done)?
        }
        Command::Remove(id) => ground.remove(world, id).map(|()| done)?,
        Command::Forget(id) => ground.forget(world, id).map(|()| done)?,
        Command::Occupancy(column) => {
            ground.check_intact(cell(column))?;
            json!({ "count": ground.occupancy().count(cell(column)) })
        }
        Command::Undo => document.undo()?.then_some(done).context("there is nothing to undo")?,
        Command::Redo => document.redo()?.then_some(done).context("there is nothing to redo")?,
        Command::Save => document.save()?().map(|()| done)?,
        Command::Discard(pos) => {
            let pos = load(world, pos)?;
            ensure!(world.discard_damage(pos.chunk()), "there is no damaged chunk at {pos}");
            done
        }
        Command::Repair => json!({ "rebuilt": world.repair()? }),
        Command::Recover(path) => {
            let path = find(path, folder);
            let records = WorldFile::open_read_only(&path)?.rescued();
            let recovered = records.map_err(Into::into).and_then(|records| world.recover(&records));
            ground.follow(world);
            json!({ "chunks": recovered.with_context(|| path.display().to_string())? })
        }
    })
}

/// A damaged chunk shows its generated blocks, which would be a wrong answer.
fn check_undamaged(world: &World, region: BlockBox) -> anyhow::Result<()> {
    world.damage_in(region).map_or(Ok(()), |damage| Err(damage.clone().into()))
}

fn load(world: &mut World, pos: [i32; 3]) -> anyhow::Result<BlockPos> {
    World::check_region(BlockBox::new(pos, pos))?;
    world.try_load(BlockPos::from(pos).chunk().column())?;
    Ok(pos.into())
}

fn ray(
    world: &mut World,
    origin: [f64; 3],
    direction: [f64; 3],
    reach: f64,
) -> anyhow::Result<Value> {
    let hit = loop {
        match world.ray(origin, direction, reach, |_| true) {
            Err(RayError::NotLoaded(column)) => world.try_load(column)?,
            other => break other?,
        }
    };
    Ok(json!({
        "hit": hit.map(|hit| hit.pos.to_array()),
        "normal": hit.map(|hit| hit.face.map_or([0; 3], |face| face.normal())),
    }))
}
