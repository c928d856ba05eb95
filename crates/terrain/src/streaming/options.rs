//! The choices in streaming.

use std::time::Duration;

use cuesta_mesher::MeshOptions;
use cuesta_world::{BlockBox, World, internal::Sheet};

use super::sight::has_far;
use crate::{
    Quadtree, TerrainError,
    error::{check_width, in_range},
};

/// The furthest that far tiles are made from chunks, in blocks.
const MAX_SURVEYED: f64 = 131_072.0;

/// How a [`Terrain`](crate::Terrain) streams. The default is 32 km at detail 4, in blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct TerrainOptions {
    distance: f64,
    leaf: u32,
    pub(super) detail: f64,
    pub(super) smooth: bool,
    pub(super) light: bool,
    pub(super) memory: usize,
    pub(super) meshing: MeshOptions,
    pub(super) inline_budget: Duration,
    blocks_only: Option<f64>,
    survey_radius: Option<f64>,
}

impl TerrainOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self {
            distance: 32_768.0,
            leaf: 64,
            detail: 4.0,
            smooth: false,
            light: true,
            memory: 1 << 30,
            meshing: MeshOptions::new(),
            inline_budget: Duration::from_millis(4),
            blocks_only: None,
            survey_radius: None,
        }
    }

    /// The view distance in blocks, up to [`Quadtree::MAX_DISTANCE`].
    pub fn distance(self, distance: f64) -> Self {
        Self { distance, ..self }
    }

    /// The quadtree's split factor, within [`Quadtree::DETAIL`]. Memory and time go with its square.
    pub fn detail(self, detail: f64) -> Self {
        Self { detail, ..self }
    }

    /// The smallest tile's width, rounded up to 64 times a power of two. Only tiles of 64 are real
    /// chunks.
    pub fn leaf(self, blocks: u32) -> Self {
        Self { leaf: blocks, ..self }
    }

    /// Whether tiles are smooth height grids instead of blocks. No chunks are loaded for those.
    pub fn smooth(self, smooth: bool) -> Self {
        Self { smooth, ..self }
    }

    /// The bytes that chunks and meshes may take together: at least 16 MiB, and by default 1 GiB.
    /// Detail drops to keep within it. The last step shows far tiles in place of chunks. If even
    /// that does not fit, the budget gives way: ground is never left out. Chunks that no generator makes
    /// cannot be dropped, so once far tiles stand in for them they are not counted.
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Whether chunks get sky light, block light and the depth of their water, as they do by default.
    pub fn light(self, light: bool) -> Self {
        Self { light, ..self }
    }

    /// How chunks are meshed.
    pub fn meshing(self, meshing: MeshOptions) -> Self {
        Self { meshing, ..self }
    }

    /// How long an update may spend on jobs when the pool has no workers. The default is 4 ms.
    pub fn inline_budget(self, budget: Duration) -> Self {
        Self { inline_budget: budget, ..self }
    }

    /// Streams only blocks, as a server does: every column within `radius` blocks of a viewer, up to
    /// 4,096, is loaded, and nothing is meshed. The options for distance, detail and memory do not apply.
    pub fn blocks_only(self, radius: f64) -> Self {
        Self { blocks_only: Some(radius), ..self }
    }

    /// Gives a world that has no [`FarGenerator`](cuesta_world::FarGenerator) far tiles from its chunks, out
    /// to `radius` blocks, up to 131,072, in place of the view distance. Every chunk within that is read.
    /// A finite world gets them without this, once it does not fit the budget.
    pub fn far_from_chunks(self, radius: f64) -> Self {
        Self { survey_radius: Some(radius), ..self }
    }

    /// The radius, if only blocks are streamed.
    pub(super) fn block_radius(&self) -> Result<Option<f64>, TerrainError> {
        let checked = |radius| in_range("the radius", radius, 0.0, 4096.0).map(|()| radius);
        self.blocks_only.map(checked).transpose()
    }

    /// How a world is to be drawn at first.
    pub(super) fn drawing(&self, world: &World) -> Result<Drawing, TerrainError> {
        in_range("the leaf size", self.leaf.into(), 1.0, Quadtree::MAX_DISTANCE)?;
        in_range("the memory budget in MiB", (self.memory >> 20) as f64, 16.0, f64::INFINITY)?;
        let tree = Quadtree::new(64, self.detail, self.distance)?;
        if let Some(radius) = self.survey_radius {
            in_range("the radius", radius, 1.0, MAX_SURVEYED)?;
        }
        let is_generated = world.generator().is_some();
        Ok(match (world.bounds(), self.survey_radius) {
            _ if has_far(world) => Drawing::Tree(self.fitted(tree, world.bounds())),
            (None, Some(_)) if is_generated => Drawing::FromChunks,
            // Only chunks can be shown, so the tree need reach no further than they do.
            (None, None) if is_generated => Drawing::Tree(Quadtree::new(
                64,
                self.detail,
                self.distance.min(256.0 * self.detail),
            )?),
            (Some(bounds), radius) if is_generated && check_width(bounds).is_err() => {
                let [across, _, down] = bounds.size().map(|side| side as f64);
                if radius.is_none() && across * down > MAX_SURVEYED * MAX_SURVEYED {
                    return Err(TerrainError::TooWide(bounds));
                }
                Drawing::FromChunks
            }
            _ => Drawing::InFull,
        })
    }

    /// The tree for far tiles that are made from chunks.
    pub(super) fn tree_from_chunks(&self, bounds: Option<BlockBox>) -> Quadtree {
        let distance = self.survey_radius.unwrap_or(self.distance.min(MAX_SURVEYED));
        let tree = Quadtree::new(64, self.detail, distance).expect("the options have been checked");
        let mut tree = self.fitted(tree, bounds);
        // All of a tile is read, so none may reach far past the distance.
        tree.coarsest =
            tree.coarsest.min(level_for(distance as u64 / 4)).clamp(1, Sheet::MAX_LEVEL);
        tree.finest = tree.finest.min(tree.coarsest);
        tree
    }

    /// A tree with the levels that suit a world with far tiles.
    fn fitted(&self, mut tree: Quadtree, bounds: Option<BlockBox>) -> Quadtree {
        tree.finest = level_for(self.leaf.into());
        if let Some(bounds) = bounds {
            // However far away it is, a map keeps enough columns to be recognised.
            let [across, _, down] = bounds.size();
            tree.coarsest = tree.coarsest.min(level_for(across.max(down) / 4).max(1));
            tree.finest = tree.finest.min(across.min(down).ilog2() as u8);
            tree.bounds = bounds;
        }
        tree.coarsest = tree.coarsest.max(tree.finest);
        tree
    }
}

pub(super) enum Drawing {
    /// By the leaves of a tree, whose far tiles are the generator's if it has any.
    Tree(Quadtree),
    /// By a tree whose far tiles are made from chunks.
    FromChunks,
    /// As chunks, until they outgrow the budget.
    InFull,
}

/// The level of the smallest tile that is so many blocks wide.
fn level_for(blocks: u64) -> u8 {
    blocks.div_ceil(64).next_power_of_two().ilog2() as u8
}

impl Default for TerrainOptions {
    fn default() -> Self {
        Self::new()
    }
}
