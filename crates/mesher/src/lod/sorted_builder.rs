//! Builds a far mesh from quads that come in the mesh's own order, so that none is moved or changed.

use std::ops::Range;

use cuesta_kernel::internal::Buffer;
use cuesta_world::Face;

use super::far_mesh::{FarMesh, FarQuad, Material, TALLEST};

/// Takes the solid quads of each direction and then the liquid ones: twelve groups in all.
#[derive(Default)]
pub(super) struct SortedBuilder {
    quads: Vec<FarQuad>,
    /// Where each finished group ends.
    ends: Vec<u32>,
    heights: Range<i32>,
}

impl SortedBuilder {
    /// Starts a mesh whose quads reach exactly these heights.
    pub(super) fn start(&mut self, heights: Range<i32>) {
        self.quads.clear();
        self.ends.clear();
        self.heights = heights;
    }

    /// The height that a quad's y is measured from.
    pub(super) fn base(&self) -> i32 {
        self.heights.start
    }

    #[inline]
    pub(super) fn add(&mut self, quads: impl Iterator<Item = FarQuad>) {
        self.quads.extend(quads);
    }

    /// Adds a side, as several quads if it is too tall for one.
    pub(super) fn wall(
        &mut self,
        face: Face,
        column: [usize; 2],
        heights: Range<i32>,
        material: Material,
    ) {
        for y in heights.clone().step_by(TALLEST as usize) {
            let length = TALLEST.min(heights.end - y);
            self.quads.push(FarQuad::new(face, column, length, material).at_y(y - self.base()));
        }
    }

    pub(super) fn end_group(&mut self) {
        self.ends.push(self.quads.len() as u32);
    }

    pub(super) fn finish(&self, mut quads: Buffer<FarQuad>) -> FarMesh {
        quads.reserve_exact(self.quads.len());
        quads.extend_from_slice(&self.quads);
        let ends = self.ends[..].try_into().expect("all twelve groups have ended");
        FarMesh { quads, lights: Vec::new(), ends, heights: self.heights.clone(), submeshes: None }
    }
}
