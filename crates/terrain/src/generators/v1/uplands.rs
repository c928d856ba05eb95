//! Meadow that gives way to moss and then to dry grass with height, so that even gentle land shows
//! its valleys.

use cuesta_world::{BlockId, Registry};

use super::{
    material::{Colors, Material},
    math::{happens, linear_step, to_chance},
};
use crate::{
    TerrainError,
    gradient_noise::{hash, position_key},
};

#[derive(Clone, Debug)]
pub(super) struct Uplands {
    lowest: f32,
    relief: f32,
    moss: Material,
    dry_grass: Material,
}

impl Uplands {
    /// For land that rises by `relief` from `lowest`.
    pub(super) fn new(lowest: f32, relief: f32, registry: &Registry) -> Result<Self, TerrainError> {
        let moss = Material::new(registry, "moss")?;
        Ok(Self { lowest, relief, moss, dry_grass: Material::new(registry, "dry_grass")? })
    }

    /// In 256ths, the chances of moss and, over that, of dry grass.
    fn chances(&self, height: f32) -> [u16; 2] {
        let share = (height - self.lowest) / self.relief;
        [linear_step(share, 0.15, 0.55), 0.8 * linear_step(share, 0.5, 0.95)].map(to_chance)
    }

    /// What stands in for a block of grass.
    pub(super) fn block(&self, grass: BlockId, height: f32, position: [i64; 2]) -> BlockId {
        let [moss, dry] = self.chances(height);
        // The first bytes of this hash have chosen between grass, rock, sand and snow.
        let [.., for_moss, for_dry] = hash(position_key(position)).to_le_bytes();
        if happens(dry, for_dry) {
            self.dry_grass.block
        } else if happens(moss, for_moss) {
            self.moss.block
        } else {
            grass
        }
    }

    /// The mean colours of those blocks.
    pub(super) fn colors(&self, grass: Colors, height: f32) -> Colors {
        let [moss, dry] = self.chances(height);
        grass.mix(self.moss.colors, moss).mix(self.dry_grass.colors, dry)
    }
}
