//! The light at single points, for props and for the camera, from the light that chunks are drawn with.

use cuesta_layout::light::{FULL, KNOWN};
use cuesta_world::{BlockPos, ChunkLight, ChunkPos, World, internal::LightParts};
use glam::{DVec3, IVec3, Vec3, Vec4};
use rustc_hash::FxHashMap;

/// Sky, red, green and blue, from 0 to 1.
pub(crate) const OPEN_SKY: Vec4 = Vec4::X;

/// Clones of the lights that are on the GPU. They share their memory with the mesher's.
#[derive(Default)]
pub(crate) struct LightProbe {
    pub(super) chunks: FxHashMap<ChunkPos, ChunkLight>,
}

impl LightProbe {
    /// `None` within solid blocks.
    pub(crate) fn at(&self, point: DVec3) -> Option<Vec4> {
        let block = BlockPos::containing(point);
        if self.chunks.contains_key(&block.chunk()) {
            return self.blended(block, (point - IVec3::from(block).as_dvec3()).as_vec3());
        }
        // The air over a column's highest chunk has no light of its own, but a lamp may be just under it.
        let above = i32::from(block.local().to_array()[1]);
        let under = self.blended(block.offset([0, -above - 1, 0]), Vec3::new(0.5, 1.0, 0.5));
        let lost = above as f32 / f32::from(World::LIGHT_REACH);
        Some((under.unwrap_or(OPEN_SKY) - lost).max(Vec4::ZERO).with_x(1.0))
    }

    /// Between the corners of a block, as `light_at` in `light_bricks.wgsl` blends them.
    fn blended(&self, block: BlockPos, within: Vec3) -> Option<Vec4> {
        let light = LightParts::of(self.chunks.get(&block.chunk())?);
        let mut sum = Vec4::ZERO;
        let mut total = 0.0;
        for corner in (0..8).map(|index| [0, 1, 2].map(|axis| index >> axis & 1)) {
            let word = light.corner(block.local(), corner);
            if word & KNOWN != 0 {
                let weight =
                    (1.001 - (within - Vec3::from(corner.map(f32::from))).abs()).element_product();
                sum += weight * Vec4::from((word & !KNOWN).to_le_bytes().map(f32::from));
                total += weight;
            }
        }
        (total > 0.0).then(|| sum / (total * FULL as f32))
    }
}
