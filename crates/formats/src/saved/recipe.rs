//! What a world is made from, so that a save can make it again.

use std::sync::Arc;

use cuesta_ground::{Board, GridError, Layout};
use cuesta_mesher::Simd;
use cuesta_terrain::{Blockland, HeightField, Hills, Isles, Landscape, Relief};
use cuesta_world::{
    BlockBox, Column, ColumnPos, Edges, FarGenerator, Generated, Generator, GeneratorId, Registry,
    Tints, World,
};

use super::{Import, MapSource};
use crate::{BlockPack, RecipeError, VoxScene};

/// Where a world's blocks come from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source {
    /// Endless [`Hills`] of a seed, with life on them.
    Hills(u64, Relief),
    /// The [`Blockland`] of a seed.
    Blockland(u64),
    /// A [`Board`] of so many cells along x and z.
    Board([u32; 2]),
    /// The contents of a MagicaVoxel file.
    Vox(Arc<[u8]>),
    /// A map of heights, and its sea level if it has a sea.
    Heights(HeightField, Option<i32>),
    /// A map of heights that may be of real land, and have plants.
    Map(MapSource),
    /// The [`Isles`] of a seed.
    Isles(u64),
    /// Blocks from elsewhere, of which a save keeps a copy.
    Import(Import),
}

/// A world's source and settings: all of it but the edits.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recipe {
    /// Where the blocks come from.
    pub source: Source,
    /// What lies beyond a finite world.
    pub edges: Edges,
    /// The width of the ground's cells, in blocks.
    pub cell_size: u32,
    /// Blocks on top of the default ones.
    pub pack: Option<BlockPack>,
    /// More blocks, which neither the source nor the pack has, such as those of a schematic that has been
    /// stamped into the world. They are stored with the pack.
    pub extra_blocks: Option<Registry>,
    /// The version of the generators. A source of one version gives the same blocks for ever, so a
    /// recipe keeps the one that it was read with.
    pub generator: u32,
    /// Whether a large scene is [streamed](VoxScene::into_streamed_world), where by default all its chunks are
    /// there from the start. The blocks are the same, so this is not stored.
    pub streams_scene: bool,
}

/// The newest version of the generators.
pub(super) const NEWEST_GENERATOR: u32 = 1;

/// A generator, under the name of its recipe.
struct NamedGenerator {
    generator: Box<dyn Generator>,
    identity: GeneratorId,
}

impl Generator for NamedGenerator {
    fn generate(&self, column: ColumnPos) -> Column {
        self.generator.generate(column)
    }

    fn try_generate(&self, column: ColumnPos) -> Generated {
        self.generator.try_generate(column)
    }

    fn stamp(&self, column: ColumnPos) -> Option<u64> {
        self.generator.stamp(column)
    }

    fn bounds(&self) -> Option<BlockBox> {
        self.generator.bounds()
    }

    fn far(&self) -> Option<&dyn FarGenerator> {
        self.generator.far()
    }

    fn tints(&self) -> Option<Arc<dyn Tints>> {
        self.generator.tints()
    }

    fn identity(&self) -> Option<GeneratorId> {
        Some(self.identity.clone())
    }
}

impl Recipe {
    /// A source with open edges, cells of 4 blocks, and the default pack.
    pub fn new(source: Source) -> Self {
        Self {
            source,
            edges: Edges::Open,
            cell_size: 4,
            pack: None,
            extra_blocks: None,
            generator: NEWEST_GENERATOR,
            streams_scene: false,
        }
    }

    /// How the ground's cells lie.
    ///
    /// # Errors
    /// If their size or number is out of range.
    pub fn layout(&self) -> Result<Layout, GridError> {
        match self.source {
            Source::Board(cells) => Layout::board(cells, self.cell_size),
            _ => Layout::endless(self.cell_size),
        }
    }

    fn registry(&self) -> Result<Registry, RecipeError> {
        let mut registry = match &self.pack {
            Some(pack) => pack.registry()?,
            None => Registry::standard(),
        };
        if let Source::Import(import) = &self.source {
            registry.copy_blocks(import.registry())?;
        }
        if let Some(blocks) = &self.extra_blocks {
            registry.copy_blocks(blocks)?;
        }
        Ok(registry)
    }

    /// The source's generator, or `None` for a scene, whose blocks are all there from the start.
    fn generator(
        &self,
        registry: &Registry,
        simd: Simd,
    ) -> Result<Option<Arc<dyn Generator>>, RecipeError> {
        if self.generator > NEWEST_GENERATOR {
            return Err(RecipeError::Newer(format!("generator {}", self.generator)));
        }
        // Saves hold these names, so they never change.
        let (name, generator): (String, Box<dyn Generator>) = match &self.source {
            Source::Hills(seed, relief) => {
                let land = Landscape::new(Hills::with_relief(*seed, *relief, simd)?, registry)?;
                (format!("hills {seed}"), Box::new(land.with_life(*seed, registry, simd)?))
            }
            Source::Blockland(seed) => {
                (format!("blockland {seed}"), Box::new(Blockland::new(*seed, registry)?))
            }
            Source::Isles(seed) => {
                (format!("isles {seed}"), Box::new(Isles::new(*seed, registry, simd)?))
            }
            Source::Board(_) => {
                ("ground".to_owned(), Box::new(Board::new(self.layout()?, registry)?))
            }
            Source::Heights(field, sea) => {
                let land = Landscape::new(field.clone(), registry)?;
                ("heightmap".to_owned(), Box::new(land.with_sea_level(*sea)))
            }
            Source::Map(map) => ("map".to_owned(), Box::new(map.landscape(registry, simd)?)),
            Source::Import(import) => ("import".to_owned(), Box::new(import.clone())),
            Source::Vox(_) => return Ok(None),
        };
        Ok(Some(Arc::new(NamedGenerator {
            generator,
            identity: GeneratorId::new(name, self.generator),
        })))
    }

    /// The world, with no edits. It is the same whichever kernels run.
    ///
    /// # Errors
    /// If a setting is out of range, or a model is damaged.
    pub fn world(&self, simd: Simd) -> Result<World, RecipeError> {
        let registry = self.registry()?;
        let world = match (self.generator(&registry, simd)?, &self.source) {
            (Some(generator), _) => World::generated(registry, generator),
            (None, Source::Vox(bytes)) if self.streams_scene => {
                VoxScene::from_bytes(bytes)?.into_streamed_world(registry)?
            }
            (None, Source::Vox(bytes)) => VoxScene::from_bytes(bytes)?.to_world(registry)?,
            (None, _) => World::new(registry),
        };
        Ok(world.with_edges(self.edges))
    }

    /// Gives a world of this recipe the look of its pack, after that has been replaced. Blocks keep
    /// their names. Mesh the world again afterwards, since their kinds may have changed.
    ///
    /// # Errors
    /// If there is no room for the new blocks.
    pub fn restyle(&self, world: &mut World, simd: Simd) -> Result<(), RecipeError> {
        let mut registry = self.registry()?;
        // A source that names its blocks as it loads will not name those of the loaded columns again.
        if let Source::Import(_) = self.source {
            registry.copy_blocks(world.registry())?;
        }
        world.registry_mut().restyle(&registry)?;
        if let Some(generator) = self.generator(world.registry(), simd)? {
            world.renew_generator(generator);
        }
        Ok(())
    }
}
