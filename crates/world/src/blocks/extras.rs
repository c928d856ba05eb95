//! The blocks that came after the standard ones: fences, doors, torches, flowing water and so on.

use std::collections::HashSet;

use super::{pack, states};
use crate::{Block, BlockModel, Face, FaceLook, Part, Registry, RegistryError};

/// Each liquid that flows, and how many levels it has under the full one.
const LIQUIDS: [(&str, u8); 2] = [("water", 7), ("lava", 3)];

impl Registry {
    /// Adds `fence`, `pane`, `door`, `trapdoor`, `ladder`, `torch` and `gravel`, and from this
    /// registry's own `wood`, `water` and `lava`, logs that lie down and liquids with levels.
    ///
    /// Call it after your own blocks and packs: a name that is taken, in any letter case and with any
    /// state, is left alone. A magenta placeholder does not count as taking one.
    ///
    /// # Errors
    /// If there is no room for the blocks or their textures. Nothing has then changed.
    pub fn add_extras(&mut self) -> Result<(), RegistryError> {
        let mut grown = self.clone();
        let real = self.blocks().iter().filter(|block| !block.is_placeholder());
        let taken: HashSet<_> =
            real.map(|block| states::split(block.name()).0.to_lowercase()).collect();
        pack::add_extra_pack(&mut grown, &|name| taken.contains(name))?;
        for block in self.lying_logs().into_iter().chain(self.liquid_levels()) {
            let known = grown.find_in_any_case(block.name()).and_then(|id| grown.get(id));
            if known.is_none_or(Block::is_placeholder) {
                grown.define(block)?;
            }
        }
        *self = grown;
        Ok(())
    }

    fn real_cube(&self, name: &str) -> Option<&Block> {
        let block = self.get(self.find(name)?)?;
        (!block.is_placeholder() && block.shape().cube.is_some()).then_some(block)
    }

    fn lying_logs(&self) -> Vec<Block> {
        let Some(wood) = self.real_cube("wood") else { return Vec::new() };
        let look =
            |face| wood.tile(face).map_or(FaceLook::colored(wood.color()), FaceLook::textured);
        let painted = |part: Part, face| part.face(face, look(face).shuffle(wood.shuffle(face)));
        let upright = || BlockModel::new([Face::ALL.into_iter().fold(Part::cube(), painted)]);
        let mut model = wood.model().cloned().unwrap_or_else(upright);
        model.layer = wood.shape().cube;
        let lying = |(name, axis): (&str, Face)| {
            let block = wood.renamed(name.to_owned()).with_model(model.clone().turned(axis, 1));
            block.with_default_state("axis", "y")
        };
        [("wood[axis=x]", Face::PosZ), ("wood[axis=z]", Face::PosX)].map(lying).into()
    }

    fn liquid_levels(&self) -> impl Iterator<Item = Block> {
        let liquids =
            LIQUIDS.into_iter().filter_map(|(name, levels)| Some((self.real_cube(name)?, levels)));
        liquids.flat_map(|(liquid, levels)| liquid.levels(levels))
    }
}
