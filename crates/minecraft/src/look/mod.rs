//! What each block looks like. The first of these that there is:
//!
//! 1. A pack's models, where the packs have their boxes.
//! 2. The built-in shape, with the textures that those models name, or else those of the block's own name.
//! 3. The built-in shape and pictures, which are all in the tables of `data`.
//! 4. A plain cube.
//!
//! ```text
//! shape      the built-in boxes
//! material   the pictures on them
//! painted    the built-in pictures
//! borrowed   a pack's
//! modelled   the models that a pack gives to a state
//! elements   their boxes
//! ```

mod borrowed;
mod elements;
mod material;
mod modelled;
mod painted;
mod shape;

use std::collections::BTreeSet;

use cuesta_world::{Block, BlockId, BlockKind, BlockModel, Part, Registry, RegistryError};

pub(crate) use self::painted::color_of;
use self::{
    borrowed::Borrowed,
    elements::Paints,
    material::{Material, tint_of},
    modelled::{Modelled, Placed},
    painted::Painted,
    shape::Family,
};
use crate::{Cause, Resources, state::State, vanilla::Vanilla};

/// What blocks stand in, and what the lower levels of water are levels of.
const WATER: &str = "minecraft:water[level=0]";
const LAVA: &str = "minecraft:lava[level=0]";

/// Adds blocks to a registry, and their pictures as they are first needed.
pub(crate) struct Looks {
    pub(crate) registry: Registry,
    /// The names that have got a plain cube.
    pub(crate) unknown: BTreeSet<String>,
    painted: Painted,
    borrowed: Borrowed,
    modelled: Modelled,
}

impl Looks {
    pub(crate) fn new(resources: &Resources) -> Self {
        Self {
            registry: Registry::new(),
            unknown: BTreeSet::new(),
            painted: Painted::default(),
            borrowed: Borrowed::new(resources.clone()),
            modelled: Modelled::new(resources.clone()),
        }
    }

    pub(crate) fn find_or_add(&mut self, state: &State) -> Result<BlockId, Cause> {
        if let Some(id) = self.registry.find(state.name()) {
            return Ok(id);
        }
        let vanilla = Vanilla::of(state);
        if let Some(level) = self.lower_level(state)? {
            return Ok(self.registry.add(level)?);
        }
        let models = self.modelled.of(state, vanilla.as_ref())?;
        if let Some(parts) = self.parts_from_pack(&models, vanilla.as_ref())? {
            match self.add(state, vanilla.as_ref(), parts) {
                Err(Cause::Block(error @ RegistryError::Model { .. })) => {
                    tracing::warn!("in a resource pack, {error}; the built-in look fills in");
                }
                added => return added,
            }
        }
        let Some(parts) = self.built_in_parts(&models, vanilla.as_ref())? else {
            self.unknown.insert(state.name().to_owned());
            return Ok(self.registry.add(plain_cube(state))?);
        };
        self.add(state, vanilla.as_ref(), parts)
    }

    /// `None` unless the packs have the boxes of every model.
    fn parts_from_pack(
        &mut self,
        models: &[Placed],
        vanilla: Option<&Vanilla>,
    ) -> Result<Option<Vec<Part>>, Cause> {
        let block = vanilla.map_or("stone", |vanilla| vanilla.name);
        let mut parts = Vec::new();
        for Placed { model, placement, when_joined } in models {
            let Some(elements) = &model.elements else { return Ok(None) };
            let built_in = self.painted.material(block, &mut self.registry)?;
            let tile = &mut |name: &str| {
                model
                    .texture(name)
                    .map_or(Ok(None), |location| self.borrowed.tile(location, &mut self.registry))
            };
            let own = elements::parts(
                elements,
                placement,
                &mut Paints { tile, built_in, tint: tint_of(block) },
            )?;
            let on_its_sides = |part| {
                when_joined
                    .iter()
                    .fold(part, |part: Part, &(side, is_joined)| part.when_joined(side, is_joined))
            };
            parts.extend(own.into_iter().map(on_its_sides));
            // The registry will refuse it, however many more there are.
            if parts.len() > BlockModel::MAX_PARTS {
                break;
            }
        }
        Ok(Some(parts).filter(|parts| !parts.is_empty()))
    }

    /// `None` for a mod's block, unless a pack has textures for it.
    fn built_in_parts(
        &mut self,
        models: &[Placed],
        vanilla: Option<&Vanilla>,
    ) -> Result<Option<Vec<Part>>, Cause> {
        let block = vanilla.map_or("", |vanilla| vanilla.name);
        let of_model = |placed: &Placed| {
            self.borrowed.material_of_model(block, &placed.model, &mut self.registry)
        };
        let of_model = models.first().map(of_model).transpose()?.flatten();
        let Some(vanilla) = vanilla else {
            return Ok(of_model.map(|material| vec![material.paint(Part::cube())]));
        };
        let mut material = |name: &str| match of_model.filter(|_| name == block) {
            Some(material) => Ok(material),
            None => self.material_by_name(name, vanilla),
        };
        Family::of(block).parts(vanilla, &mut material).map(Some)
    }

    fn material_by_name(&mut self, block: &str, vanilla: &Vanilla) -> Result<Material, Cause> {
        match self.borrowed.material_by_name(block, vanilla, &mut self.registry)? {
            Some(material) => Ok(material),
            None => Ok(self.painted.material(block, &mut self.registry)?),
        }
    }

    /// Gives a shape all else that its block has.
    fn add(
        &mut self,
        state: &State,
        vanilla: Option<&Vanilla>,
        parts: Vec<Part>,
    ) -> Result<BlockId, Cause> {
        let family = Family::of(vanilla.map_or("", |vanilla| vanilla.name));
        let mut block = family.block(state, parts);
        if let Some((level, color)) = vanilla.and_then(Vanilla::light) {
            block = block.with_light(level, color);
        }
        if state.block() == "minecraft:water" {
            block = block.into_liquid();
        } else if family.has("wet")
            || vanilla.map_or(state.get("waterlogged"), |it| it.get("waterlogged")) == Some("true")
        {
            self.find_or_add(&State::parse(WATER))?;
            block = block.standing_in(WATER);
        }
        Ok(self.registry.add(block)?)
    }

    /// Levels 1 to 7 of water and lava are ever lower. Those from 8 on are falling, and fill their block.
    fn lower_level(&mut self, state: &State) -> Result<Option<Block>, Cause> {
        let source = match state.block() {
            "minecraft:water" if state.name() != WATER => WATER,
            "minecraft:lava" if state.name() != LAVA => LAVA,
            _ => return Ok(None),
        };
        let source = self.find_or_add(&State::parse(source))?;
        let levels = self.registry.get(source).map(|source| source.levels(7));
        Ok(levels.into_iter().flatten().find(|level| level.name() == state.name()))
    }
}

/// All the states of a block get one colour, which is the same in every run.
fn plain_cube(state: &State) -> Block {
    let [red, green, blue, _] =
        crc32fast::hash(state.block().as_bytes()).to_le_bytes().map(|byte| 64 + byte / 2);
    Block::colored(state.name(), BlockKind::Opaque, [red, green, blue, 255])
}
