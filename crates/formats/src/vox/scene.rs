//! A scene that has been read and checked, and its voxels as blocks.

use std::path::Path;

use cuesta_world::{
    BlockBox, BlockId, ChunkPos, Model, Registry, RegistryError, World, internal::ChunkBuilder,
};
use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    graph::{self, Instance},
    parse::{self, VoxModel},
    streamed::StreamedScene,
};
use crate::{FileError, VoxError, files};

/// The visible voxels of a `.vox` file, with every model where the scene graph puts it.
///
/// The file's (x, y, z) becomes (x, z, −y), and the box round the voxels starts at (0, 0, 0). An
/// animation gives its first key frame. Glass, blend and cloud materials are translucent, and
/// emissive ones glow.
#[derive(Clone, Debug)]
pub struct VoxScene {
    models: Vec<VoxModel>,
    instances: Vec<Instance>,
    palette: [[u8; 4]; 256],
    /// The level of the light that each colour gives.
    light_levels: [u8; 256],
    is_color_used: [bool; 256],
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
        let bytes = files::read(path, Self::MAX_FILE)?;
        Self::from_bytes(&bytes).map_err(|cause| FileError::Vox { path: path.to_owned(), cause })
    }

    /// The bytes of a file, unchecked, as for a [`Source`](crate::Source).
    ///
    /// # Errors
    /// If it cannot be read, or is too large.
    pub fn read_file(path: impl AsRef<Path>) -> Result<Vec<u8>, FileError> {
        files::read(path.as_ref(), Self::MAX_FILE)
    }

    /// Reads the contents of a file.
    ///
    /// # Errors
    /// If they are of another format, damaged, past a limit, or hold no visible voxel.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, VoxError> {
        let file = parse::parse(bytes)?;
        let mut instances = graph::flatten(&file)?;
        let models = file.models;
        instances.retain(|instance| !models[instance.model].voxels.is_empty());
        if count_voxels(&instances, &models) > Self::MAX_VOXELS {
            return Err(too_large("voxels", Self::MAX_VOXELS));
        }
        let bounds = checked_bounds(&instances, &models)?;
        let is_color_used = used_colors(&instances, &models);
        Ok(Self {
            models,
            instances,
            palette: file.palette,
            light_levels: file.light_levels,
            is_color_used,
            bounds,
        })
    }

    /// The size of the box round the voxels, with y up.
    pub fn size(&self) -> [u32; 3] {
        self.bounds.size().map(|side| side as u32)
    }

    /// How many palette entries the visible models use.
    pub fn colors(&self) -> usize {
        self.is_color_used.iter().filter(|&&used| used).count()
    }

    /// The scene as loose blocks, in plain colours added to `registry`.
    ///
    /// # Errors
    /// If it is larger than a model can be, or the registry has no room for the colours.
    pub fn to_model(&self, registry: &mut Registry) -> Result<Model, VoxError> {
        let limit = Model::MAX_BLOCKS as u64;
        if count_voxels(&self.instances, &self.models) > limit {
            return Err(too_large("voxels in a model", limit));
        }
        let world = self
            .to_world(registry.clone())
            .map_err(|_| too_large("kinds of block in a world", u16::MAX.into()))?;
        let model = Model::from_world(&world)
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
        let blocks = self.register_colors(&mut registry)?;
        let shift = -IVec3::from(self.bounds.min());
        let mut chunks: FxHashMap<ChunkPos, ChunkBuilder> = FxHashMap::default();
        for instance in &self.instances {
            let model = &self.models[instance.model];
            let placement = instance.placement(model, shift);
            let mut voxels = model
                .voxels
                .iter()
                .map(|&[x, y, z, color]| (placement.place([x, y, z]), blocks[usize::from(color)]))
                .peekable();
            // Files list voxels in order, so a chunk is looked up once for a run of them.
            while let Some(chunk_pos) = voxels.peek().map(|(pos, _)| pos.chunk()) {
                let chunk = chunks.entry(chunk_pos).or_default();
                while let Some((pos, block)) = voxels.next_if(|(pos, _)| pos.chunk() == chunk_pos) {
                    chunk.set(pos.local(), block);
                }
            }
        }
        let chunks = chunks.into_iter().map(|(pos, chunk)| (pos, chunk.finish()));
        let bounds = BlockBox::new([0; 3], self.bounds.max().offset(shift));
        Ok(World::from_chunks(registry, bounds, chunks))
    }

    /// The same world for streaming. If the scene covers more than 64 columns of chunks, those are made only as
    /// they are loaded, so that it can be drawn within a memory budget.
    ///
    /// # Errors
    /// If the registry has no room for the colours.
    pub fn into_streamed_world(self, mut registry: Registry) -> Result<World, RegistryError> {
        let [across, _, down] = self.size().map(|side| side.div_ceil(64));
        let too_wide = u64::from(across) * u64::from(down) > cuesta_terrain::Terrain::MAX_COLUMNS;
        // A few models that are very far apart are cheaper to hold than their empty columns are to load.
        if across * down <= 64 || too_wide {
            return self.to_world(registry);
        }
        let blocks = self.register_colors(&mut registry)?;
        let palette = (self.palette, self.light_levels);
        Ok(World::generated(
            registry,
            StreamedScene::new(self.models, &self.instances, self.bounds, blocks, palette),
        ))
    }

    /// The block of each palette entry that is used.
    fn register_colors(&self, registry: &mut Registry) -> Result<[BlockId; 256], RegistryError> {
        let mut blocks = [BlockId::AIR; 256];
        for index in (0..256).filter(|&index| self.is_color_used[index]) {
            blocks[index] = registry.glowing(self.palette[index], self.light_levels[index])?;
        }
        Ok(blocks)
    }
}

fn too_large(what: &'static str, limit: u64) -> VoxError {
    VoxError::TooLarge { what, limit }
}

fn count_voxels(instances: &[Instance], models: &[VoxModel]) -> u64 {
    instances.iter().map(|instance| models[instance.model].voxels.len() as u64).sum()
}

/// The box round all instances, if it and the chunks that they reach into are within the limits.
fn checked_bounds(instances: &[Instance], models: &[VoxModel]) -> Result<BlockBox, VoxError> {
    let boxes = instances.iter().map(|instance| instance.bounds(&models[instance.model]));
    let bounds = boxes.clone().reduce(BlockBox::union).ok_or(VoxError::Empty)?;
    if bounds.size().iter().any(|&side| side > VoxScene::MAX_SIDE) {
        return Err(too_large("voxels along each axis", VoxScene::MAX_SIDE));
    }
    let shift = -IVec3::from(bounds.min());
    let mut chunks = FxHashSet::default();
    for placed in boxes {
        chunks
            .extend(BlockBox::new(placed.min().offset(shift), placed.max().offset(shift)).chunks());
        if chunks.len() as u64 > VoxScene::MAX_CHUNKS {
            return Err(too_large("occupied chunks of 64×64×64", VoxScene::MAX_CHUNKS));
        }
    }
    Ok(bounds)
}

fn used_colors(instances: &[Instance], models: &[VoxModel]) -> [bool; 256] {
    let visible_models: FxHashSet<usize> =
        instances.iter().map(|instance| instance.model).collect();
    let mut is_used = [false; 256];
    for model in visible_models {
        for &[.., color] in &models[model].voxels {
            is_used[usize::from(color)] = true;
        }
    }
    is_used
}
