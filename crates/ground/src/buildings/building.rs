//! What can be built, what has been, and the notes in which a world keeps that.
//!
//! ```text
//! building/ID      one line of text: X Z TURNS BASE WIDTH HEIGHT DEPTH MODEL NAME
//! model/MODEL      the blueprint's blocks, shared by all who are made from it
//! site/ID/before   the blocks that it replaced
//! site/ID/after    what it replaced them with
//! ```

use std::hash::BuildHasher;

use cuesta_world::{BlockBox, Model, Registry, StoreError, World};
use rustc_hash::FxBuildHasher;

use crate::{Cell, Footprint, GroundError, Layout, catalog};

/// A model with a name, ready to be placed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blueprint {
    name: String,
    model: Model,
}

impl Blueprint {
    /// Any model as a building. Its lowest blocks stand on the ground.
    pub fn new(name: impl Into<String>, model: &Model) -> Self {
        Self { name: name.into(), model: model.moved_to([0; 3]) }
    }

    /// The names of the built-in buildings. They are made for cells of 4 blocks, and face south.
    pub fn built_in_names() -> impl ExactSizeIterator<Item = &'static str> {
        catalog::ALL.iter().map(|(name, _)| *name)
    }

    /// A built-in building, by its name in any letter case.
    ///
    /// # Errors
    /// If there is none of that name, or the registry lacks a block of the default pack.
    pub fn built_in(name: &str, registry: &mut Registry) -> Result<Self, GroundError> {
        let found = catalog::ALL.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let (name, design) = found.ok_or_else(|| GroundError::NoBlueprint(name.to_owned()))?;
        Ok(Self::new(*name, &catalog::build(*design, registry)?))
    }

    /// What buildings made from it are called.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its blocks, with the box round them starting at (0, 0, 0).
    pub fn model(&self) -> &Model {
        &self.model
    }

    pub(crate) fn size(&self) -> [u32; 3] {
        self.model.bounds().size().map(|side| side as u32)
    }

    /// Keeps its model in a world, unless an equal one is there, and returns the key to it.
    pub(crate) fn keep(&self, world: &mut World) -> Result<u64, StoreError> {
        let bytes = self.model.to_bytes(world.registry());
        let mut key = FxBuildHasher.hash_one(&bytes);
        // One damaged key is passed over. Many in a row are a store that calls every failure damage.
        let mut unreadable = 0;
        loop {
            match world.note(&model_note(key)) {
                Ok(other) if other.as_ref().is_none_or(|other| **other == *bytes) => break,
                Err(error) if error.is_transient() || unreadable == 8 => return Err(error),
                found => unreadable += u32::from(found.is_err()),
            }
            key = key.wrapping_add(1);
        }
        world.set_note(&model_note(key), Some(&bytes)).map(|()| key)
    }
}

/// A building that stands on a [`Ground`](crate::Ground).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Building {
    /// Ids count from 1, and are never given twice.
    pub id: u64,
    /// Its blueprint's name.
    pub name: String,
    /// The cells that it covers.
    pub footprint: Footprint,
    /// Quarter turns from its blueprint, counter-clockwise from above: 0 to 3.
    pub turns: i32,
    /// The box round its blocks, without a foundation.
    pub bounds: BlockBox,
    model: u64,
}

pub(crate) const BUILDINGS: &str = "building/";

fn model_note(key: u64) -> String {
    format!("model/{key}")
}

fn site_notes(id: u64) -> [String; 2] {
    ["before", "after"].map(|when| format!("site/{id}/{when}"))
}

fn read_model(world: &World, note: &str) -> Result<Model, StoreError> {
    let bytes = world.note(note)?.ok_or_else(|| StoreError::new("a part is missing"))?;
    Model::from_bytes(&bytes, world.registry())
}

/// A building whose own note is damaged.
#[derive(Clone, Debug)]
pub(crate) struct Ruin {
    pub(crate) cause: StoreError,
    /// The box round all that was changed to build it. Without that, it could be anywhere.
    site: BlockBox,
}

impl Ruin {
    /// Finds where it stands from the notes of its site. The error is a failure for now.
    pub(crate) fn locate(world: &World, id: u64, cause: StoreError) -> Result<Self, StoreError> {
        for note in site_notes(id) {
            match read_model(world, &note) {
                Ok(model) => return Ok(Self { cause, site: model.bounds() }),
                Err(error) if error.is_transient() => return Err(error),
                Err(_) => {}
            }
        }
        Ok(Self { cause, site: BlockBox::WORLD })
    }

    /// Whether it may stand on some of an area, at any height.
    pub(crate) fn may_cover(&self, area: BlockBox) -> bool {
        let flat =
            |it: BlockBox| BlockBox::new([it.min().x, 0, it.min().z], [it.max().x, 0, it.max().z]);
        flat(self.site).intersection(flat(area)).is_some()
    }
}

impl Building {
    /// Writes the notes of a building that has just been stamped.
    pub(crate) fn write(
        world: &mut World,
        id: u64,
        blueprint: &Blueprint,
        (cell, turns, base): (Cell, i32, i32),
        site: [&Model; 2],
    ) -> Result<(), StoreError> {
        let ([x, y, z], key, name) = (blueprint.size(), blueprint.keep(world)?, &blueprint.name);
        let line = format!("{} {} {} {base} {x} {y} {z} {key} {name}", cell.x, cell.z, turns & 3);
        for (note, model) in site_notes(id).iter().zip(site) {
            world.set_note(note, Some(&model.to_bytes(world.registry())))?;
        }
        world.set_note(&format!("{BUILDINGS}{id}"), Some(line.as_bytes()))
    }

    pub(crate) fn notes(id: u64) -> impl Iterator<Item = String> {
        site_notes(id).into_iter().chain([format!("{BUILDINGS}{id}")])
    }

    pub(crate) fn read(
        world: &World,
        layout: &Layout,
        id: u64,
    ) -> Result<Option<Self>, StoreError> {
        let parse = |line: &[u8]| {
            let mut words = str::from_utf8(line).ok()?.splitn(9, ' ');
            let mut number = || words.next()?.parse::<i32>().ok();
            let (cell, turns, base) = (Cell::new(number()?, number()?), number()? & 3, number()?);
            let mut side =
                || number().filter(|&side| (1..=World::MAX_REGION as i32).contains(&side));
            let size = [side()?, side()?, side()?];
            let (model, name) = (words.next()?.parse().ok()?, words.next()?.to_owned());
            let [x, z] = layout.corner(cell);
            let low = cuesta_world::BlockPos::new(x, base, z);
            let turned = if turns & 1 == 0 { size } else { [size[2], size[1], size[0]] };
            let bounds = BlockBox::new(low, low.offset(turned.map(|side| side - 1)));
            let footprint = layout.footprint(size.map(|side| side as u32), cell, turns);
            Some(Self { id, name, footprint, turns, bounds, model })
        };
        let line = world.note(&format!("{BUILDINGS}{id}"))?;
        line.map(|line| parse(&line).ok_or_else(|| StoreError::new("its note is malformed")))
            .transpose()
    }

    fn model_in(&self, world: &World, note: &str) -> Result<Model, GroundError> {
        read_model(world, note).map_err(|cause| GroundError::reading(self.id, cause))
    }

    /// What it was made from.
    ///
    /// # Errors
    /// If the world's store has lost it, or fails for now.
    pub fn blueprint(&self, world: &World) -> Result<Blueprint, GroundError> {
        Ok(Blueprint::new(&self.name, &self.model_in(world, &model_note(self.model))?))
    }

    /// The blocks that it replaced, and what with.
    pub(crate) fn site(&self, world: &World) -> Result<[Model; 2], GroundError> {
        let [before, after] = site_notes(self.id).map(|note| self.model_in(world, &note));
        Ok([before?, after?])
    }
}
