//! The built-in look of vanilla blocks, which needs none of the game's files. It is all in the tables of
//! `data`, and this only reads them.
//!
//! ```text
//! tables     reading them, and the patterns that they match names by
//! vanilla    the blocks that there are, with their light and default states
//! material   a block's colour and pictures
//! shape      its boxes
//! ```

mod material;
mod shape;
pub(crate) mod tables;
mod vanilla;

use cuesta_world::{Block, BlockId, BlockKind, Registry, RegistryError};

use self::{material::Pictures, shape::Family, vanilla::Vanilla};
use crate::blocks::State;

/// What blocks stand in, and what the lower levels of water are levels of.
const WATER: &str = "minecraft:water[level=0]";
const LAVA: &str = "minecraft:lava[level=0]";

/// Whether the tables have a look for a block.
pub(crate) fn is_known(state: &State) -> bool {
    Vanilla::of(state).is_some()
}

/// Adds blocks to a registry, and their pictures as they are first needed.
pub(crate) struct Looks {
    pub(crate) registry: Registry,
    pictures: Pictures,
}

impl Looks {
    pub(crate) fn new(registry: Registry) -> Self {
        Self { registry, pictures: Pictures::default() }
    }

    pub(crate) fn find_or_add(&mut self, state: &State) -> Result<BlockId, RegistryError> {
        if let Some(id) = self.registry.find(state.name()) {
            return Ok(id);
        }
        let block = match Vanilla::of(state) {
            Some(vanilla) => self.block(state.name(), &vanilla)?,
            None => plain_cube(state),
        };
        self.registry.add(block)
    }

    fn block(&mut self, name: &str, vanilla: &Vanilla) -> Result<Block, RegistryError> {
        if let Some(level) = self.lower_level(name, vanilla)? {
            return Ok(level);
        }
        if name == WATER {
            let tile = self.registry.add_texture(&material::own("water"))?;
            return Ok(Block::textured(name, BlockKind::Liquid, tile));
        }
        let family = Family::of(vanilla.name);
        let mut material = |name: &str| self.pictures.material(name, &mut self.registry);
        let mut block = family.block(name, vanilla, &mut material)?;
        if let Some((level, color)) = vanilla.light() {
            block = block.with_light(level, color);
        }
        if family.has("wet") || vanilla.get("waterlogged") == Some("true") {
            self.find_or_add(&State::parse(WATER))?;
            block = block.standing_in(WATER);
        }
        Ok(block)
    }

    /// Levels 1 to 7 of water and lava are ever lower. Those from 8 on are falling, and fill their block.
    fn lower_level(
        &mut self,
        name: &str,
        vanilla: &Vanilla,
    ) -> Result<Option<Block>, RegistryError> {
        let source = match vanilla.name {
            "water" if name != WATER => WATER,
            "lava" if name != LAVA => LAVA,
            _ => return Ok(None),
        };
        let source = self.find_or_add(&State::parse(source))?;
        let levels = self.registry.get(source).map(|source| source.levels(7));
        Ok(levels.into_iter().flatten().find(|level| level.name() == name))
    }
}

/// All the states of a block get one colour, which is the same in every run.
fn plain_cube(state: &State) -> Block {
    let [red, green, blue, _] =
        crc32fast::hash(state.block().as_bytes()).to_le_bytes().map(|byte| 64 + byte / 2);
    Block::colored(state.name(), BlockKind::Opaque, [red, green, blue, 255])
}
