//! A stored chunk's blocks, compared and looked up in its planes.

use super::Neighborhood;
use crate::{
    AxisOrder, Face,
    greedy::{
        Blocks, Groups, Same,
        grid::{half_row, slot},
    },
    mesh::quad,
    planes::Plane,
    simd::{Lanes, Rows, Words},
};

/// The [`quad::material`] of each entry in a chunk's palette.
#[derive(Default)]
pub(super) struct Materials(Vec<u32>);

pub(super) struct StoredBlocks<'a> {
    planes: &'a [Plane],
    materials: &'a [u32],
    /// The material, if only one entry has faces.
    only_material: Option<u32>,
    walls: [Option<u8>; 6],
}

impl Materials {
    pub(super) fn of<'a>(&'a mut self, chunks: &'a impl Neighborhood) -> StoredBlocks<'a> {
        let chunk = chunks.chunk([0; 3]);
        let mut kinds = 0;
        let mut last = 0;
        self.0.clear();
        self.0.extend(chunk.palette.iter().map(|&block| {
            if let Some(layer) = chunks.layer(block) {
                kinds += 1;
                last = quad::material(block, layer);
            }
            last
        }));
        StoredBlocks {
            planes: chunk.planes,
            materials: &self.0,
            only_material: (kinds == 1).then_some(last),
            walls: Face::ALL.map(|face| chunks.wall(face)),
        }
    }
}

impl Blocks for StoredBlocks<'_> {
    #[inline(always)]
    fn order(&self) -> AxisOrder {
        AxisOrder::Xzy
    }

    fn wall(&self, face: Face) -> Option<u8> {
        self.walls[face.index()]
    }

    #[inline(always)]
    fn compare<L: Lanes>(&self, simd: L, groups: &Groups, same: &mut Same) {
        for row in groups.iter(simd) {
            // Nothing in this chunk is before x = 0.
            let mut differs = [simd.splat_row(1), simd.splat_row(0), simd.splat_row(0)];
            for plane in self.planes {
                let word = Plane::ROWS + row;
                let own = simd.rows(&plane.0, word);
                differs[0] = differs[0] | own ^ own.shl(1);
                differs[1] = differs[1] | own ^ simd.rows(&plane.0, word - 64);
                differs[2] = differs[2] | own ^ simd.rows(&plane.0, word - 1);
            }
            for axis in 0..3 {
                (!differs[axis]).store(&mut same[axis], slot(row));
            }
        }
    }

    #[inline(always)]
    fn materials<L: Lanes>(&self, simd: L, cells: L::Words) -> L::Words {
        if let Some(material) = self.only_material {
            return simd.splat(material);
        }
        let half = half_row(simd, cells);
        let x = cells & simd.splat(31);
        let mut entry = simd.splat(0);
        for plane in self.planes.iter().rev() {
            let halves = half.gather::<u32>(8191, bytemuck::cast_slice(plane.rows()), 0);
            entry = entry + entry + (halves.shr_each(x) & simd.splat(1));
        }
        entry.gather(self.materials.len() - 1, self.materials, 0)
    }
}
