//! The scene's kinds of block, by the part that each plays.

use std::array::from_fn;

use cuesta_world::{Block, BlockKind, Registry};
use fastrand::Rng;

/// A game's table of block states is about this long, and one region uses a few from all over it.
const REGISTERED: u16 = 20_000;

pub(super) struct Kinds {
    pub(super) water: u16,
    pub(super) lava: u16,
    pub(super) bedrock: u16,
    pub(super) stone: u16,
    pub(super) deep_stone: u16,
    /// Granite, gravel and the like, in large blobs.
    pub(super) blobs: [u16; 8],
    /// Coloured bands in high ground.
    pub(super) bands: [u16; 7],
    pub(super) ores: [Ore; 10],
    /// Moss, dripstone and the like, on the floors of caves.
    pub(super) cave_floors: [u16; 8],
    pub(super) sea_beds: [u16; 3],
    pub(super) biomes: [Biome; 6],
    pub(super) styles: [Style; 12],
}

pub(super) struct Ore {
    pub(super) in_stone: u16,
    pub(super) in_deep_stone: u16,
}

pub(super) struct Biome {
    pub(super) top: u16,
    /// Takes the place of the top here and there.
    pub(super) patch: u16,
    pub(super) soil: u16,
    pub(super) log: u16,
    pub(super) leaves: u16,
    /// Grass and flowers, as cubes with holes.
    pub(super) plants: [u16; 2],
}

/// What a building is made of.
pub(super) struct Style {
    pub(super) floor: u16,
    pub(super) frame: u16,
    /// Sound, and then weathered.
    pub(super) walls: [u16; 2],
    pub(super) roof: u16,
    pub(super) glass: u16,
    pub(super) furniture: [u16; 2],
}

impl Kinds {
    pub(super) fn new(rng: &mut Rng) -> (Self, Registry) {
        let mut ids = Ids::new(rng);
        let kinds = Self {
            water: ids.take(BlockKind::Liquid),
            lava: ids.opaque(),
            bedrock: ids.opaque(),
            stone: ids.opaque(),
            deep_stone: ids.opaque(),
            blobs: from_fn(|_| ids.opaque()),
            bands: from_fn(|_| ids.opaque()),
            ores: from_fn(|_| Ore { in_stone: ids.opaque(), in_deep_stone: ids.opaque() }),
            cave_floors: from_fn(|_| ids.opaque()),
            sea_beds: from_fn(|_| ids.opaque()),
            biomes: from_fn(|_| ids.biome()),
            styles: from_fn(|_| ids.style()),
        };
        (kinds, ids.registry(rng))
    }
}

/// Hands out ids in a random order.
struct Ids {
    unused: Vec<u16>,
    /// By id.
    kinds: Vec<BlockKind>,
}

impl Ids {
    fn new(rng: &mut Rng) -> Self {
        let mut unused: Vec<u16> = (1..REGISTERED).collect();
        rng.shuffle(&mut unused);
        Self { unused, kinds: vec![BlockKind::Opaque; REGISTERED.into()] }
    }

    fn take(&mut self, kind: BlockKind) -> u16 {
        let id = self.unused.pop().expect("there are far more ids than kinds");
        self.kinds[usize::from(id)] = kind;
        id
    }

    fn opaque(&mut self) -> u16 {
        self.take(BlockKind::Opaque)
    }

    fn biome(&mut self) -> Biome {
        Biome {
            top: self.opaque(),
            patch: self.opaque(),
            soil: self.opaque(),
            log: self.opaque(),
            leaves: self.take(BlockKind::Cutout),
            plants: from_fn(|_| self.take(BlockKind::Cutout)),
        }
    }

    fn style(&mut self) -> Style {
        Style {
            floor: self.opaque(),
            frame: self.opaque(),
            walls: from_fn(|_| self.opaque()),
            roof: self.opaque(),
            glass: self.take(BlockKind::Translucent),
            furniture: from_fn(|_| self.opaque()),
        }
    }

    fn registry(&self, rng: &mut Rng) -> Registry {
        let mut registry = Registry::new();
        for (id, &kind) in self.kinds.iter().enumerate().skip(1) {
            let color = [rng.u8(..), rng.u8(..), rng.u8(..), 255];
            let block = Block::colored(format!("state_{id}"), kind, color);
            registry.add(block).expect("the names differ, and there is room");
        }
        registry
    }
}
