//! MagicaVoxel scenes.
//!
//! The `dot_vox` crate is not used, because it skips damaged chunks in silence and forgets the ids
//! of nodes and layers: a broken or reordered file would load as another scene.

mod bytes;
mod graph;
mod palette;
mod parse;
mod write;

use std::path::Path;

use cuesta_world::{BlockBox, BlockId, BlockPos, Chunk, ChunkPos, Registry, RegistryError, World};
use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::write::export_vox;
use self::{graph::Instance, parse::Model};
use crate::{FileError, error};

/// Why bytes are not a scene that can be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VoxError {
    /// It is another format.
    #[error("not a MagicaVoxel file of a supported kind: {0}")]
    Unsupported(&'static str),
    /// It is cut short, or a value makes no sense.
    #[error("the file is damaged at byte {offset}: {problem}")]
    Damaged {
        /// In bytes from the start of the file.
        offset: usize,
        /// What is wrong there.
        problem: String,
    },
    /// Its nodes loop, repeat or are missing.
    #[error("the scene graph is damaged: {0}")]
    Graph(String),
    /// Nothing in it can be seen.
    #[error("the scene has no visible voxels")]
    Empty,
    /// It is past a limit.
    #[error("the scene is too large: the limit is {limit} {what}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// The most that is allowed.
        limit: u64,
    },
}

/// The visible voxels of a `.vox` file, with every model where the scene graph puts it.
///
/// The file's (x, y, z) becomes (x, z, −y), and the box round the voxels starts at (0, 0, 0). An
/// animation gives its first key frame. Glass, blend and cloud materials are translucent, and emissive ones glow.
#[derive(Clone, Debug)]
pub struct VoxScene {
    models: Vec<Model>,
    instances: Vec<Instance>,
    palette: [[u8; 4]; 256],
    levels: [u8; 256],
    used: [bool; 256],
    /// The box round the voxels, before it is moved to the origin.
    bounds: BlockBox,
}

impl VoxScene {
    /// The largest file, in bytes.
    pub const MAX_FILE: u64 = 512 << 20;
    /// The most voxels, counting every instance of a model.
    pub const MAX_VOXELS: u64 = 1 << 28;
    /// The most 64³ chunks that the boxes round the models may reach into.
    pub const MAX_CHUNKS: u64 = 1 << 14;
    /// The longest side of the scene, in voxels.
    pub const MAX_SIDE: u64 = 1 << 15;

    /// Reads a file.
    ///
    /// # Errors
    /// If it cannot be read, or [`VoxScene::from_bytes`] refuses it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let bytes = error::read(path, Self::MAX_FILE)?;
        Self::from_bytes(&bytes).map_err(|cause| FileError::Vox { path: path.to_owned(), cause })
    }

    /// The bytes of a file, unchecked, as for a [`Source`](crate::Source).
    ///
    /// # Errors
    /// If it cannot be read, or is too large.
    pub fn read_file(path: impl AsRef<Path>) -> Result<Vec<u8>, FileError> {
        error::read(path.as_ref(), Self::MAX_FILE)
    }

    /// Reads the contents of a file.
    ///
    /// # Errors
    /// If they are of another format, damaged, past a limit, or hold no visible voxel.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, VoxError> {
        let file = parse::parse(bytes)?;
        let (mut instances, models) = (graph::flatten(&file)?, file.models);
        instances.retain(|instance| !models[instance.model].voxels.is_empty());

        let too_large = |what, limit| Err(VoxError::TooLarge { what, limit });
        let voxels: u64 = instances.iter().map(|i| models[i.model].voxels.len() as u64).sum();
        if voxels > Self::MAX_VOXELS {
            return too_large("voxels", Self::MAX_VOXELS);
        }
        let boxes = instances.iter().map(|instance| instance.bounds(&models[instance.model]));
        let bounds = boxes.clone().reduce(BlockBox::union).ok_or(VoxError::Empty)?;
        if bounds.size().iter().any(|&side| side > Self::MAX_SIDE) {
            return too_large("voxels along each axis", Self::MAX_SIDE);
        }
        let (shift, mut chunks) = (-IVec3::from(bounds.min()), FxHashSet::default());
        for part in boxes {
            chunks
                .extend(BlockBox::new(part.min().offset(shift), part.max().offset(shift)).chunks());
            if chunks.len() as u64 > Self::MAX_CHUNKS {
                return too_large("occupied chunks of 64×64×64", Self::MAX_CHUNKS);
            }
        }

        let mut used = [false; 256];
        for model in instances.iter().map(|instance| instance.model).collect::<FxHashSet<_>>() {
            models[model].voxels.iter().for_each(|voxel| used[usize::from(voxel[3])] = true);
        }
        Ok(Self { models, instances, palette: file.palette, levels: file.levels, used, bounds })
    }

    /// The size of the box round the voxels, with y up.
    pub fn size(&self) -> [u32; 3] {
        self.bounds.size().map(|side| side as u32)
    }

    /// How many palette entries the visible models use.
    pub fn colors(&self) -> usize {
        self.used.iter().filter(|&&used| used).count()
    }

    /// The scene as loose blocks, in plain colours added to `registry`.
    ///
    /// # Errors
    /// If it is larger than a model can be, or the registry has no room for the colours.
    pub fn to_model(&self, registry: &mut Registry) -> Result<cuesta_world::Model, VoxError> {
        let too_large = |what, limit| VoxError::TooLarge { what, limit };
        let limit = cuesta_world::Model::MAX_BLOCKS as u64;
        if self.instances.iter().map(|i| self.models[i.model].voxels.len() as u64).sum::<u64>()
            > limit
        {
            return Err(too_large("voxels in a model", limit));
        }
        let world = self
            .to_world(registry.clone())
            .map_err(|_| too_large("kinds of block in a world", u16::MAX.into()))?;
        let model = cuesta_world::Model::from_world(&world)
            .map_err(|_| too_large("voxels along each axis of a model", World::MAX_REGION))?;
        *registry = world.registry().clone();
        Ok(model)
    }

    /// A finite world of the scene, in plain colours added to `registry`. Where models overlap,
    /// the later one in the scene graph wins.
    ///
    /// # Errors
    /// If the registry has no room for the colours.
    pub fn to_world(&self, mut registry: Registry) -> Result<World, RegistryError> {
        let mut blocks = [BlockId::AIR; 256];
        for index in (0..256).filter(|&index| self.used[index]) {
            blocks[index] = registry.glowing(self.palette[index], self.levels[index])?;
        }
        let shift = -IVec3::from(self.bounds.min());
        let mut chunks: FxHashMap<ChunkPos, Chunk> = FxHashMap::default();
        for instance in &self.instances {
            let model = &self.models[instance.model];
            for &[x, y, z, color] in &model.voxels {
                let pos: BlockPos = instance.place(model, [x, y, z]).offset(shift);
                chunks.entry(pos.chunk()).or_default().set(pos.local(), blocks[usize::from(color)]);
            }
        }
        let bounds = BlockBox::new([0; 3], self.bounds.max().offset(shift));
        Ok(World::from_chunks(registry, bounds, chunks))
    }
}
