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
        // A small table is read as one vector.
        self.0.resize(self.0.len().max(16), last);
        StoredBlocks {
            planes: chunk.planes,
            materials: &self.0,
            only_material: (kinds == 1).then_some(last),
            walls: Face::ALL.map(|face| chunks.wall(face)),
        }
    }
}

impl<L: Lanes> Blocks<L> for StoredBlocks<'_> {
    fn order(&self) -> AxisOrder {
        AxisOrder::Xzy
    }

    fn wall(&self, face: Face) -> Option<u8> {
        self.walls[face.index()]
    }

    fn compare(&self, simd: L, groups: &Groups, same: &mut Same) {
        let planes = self.planes;
        simd.run(
            #[inline(always)]
            move || {
                for row in groups.iter(simd) {
                    // Nothing in this chunk is before x = 0.
                    let mut differs = [simd.splat_row(1), simd.splat_row(0), simd.splat_row(0)];
                    for plane in planes {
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
            },
        );
    }

    fn materials(&self, simd: L, cells: &[u32], materials: &mut [u32]) {
        if let Some(material) = self.only_material {
            return materials[..cells.len()].fill(material);
        }
        let Self { planes, materials: table, .. } = *self;
        simd.run(
            #[inline(always)]
            move || {
                simd.update(
                    cells,
                    materials,
                    #[inline(always)]
                    |cells, _| {
                        let half = half_row(simd, cells);
                        let x = cells & simd.splat(31);
                        let mut entry = simd.splat(0);
                        for plane in planes.iter().rev() {
                            let halves =
                                half.gather::<u32>(8191, bytemuck::cast_slice(plane.rows()), 0);
                            entry = entry + entry + (halves.shr_each(x) & simd.splat(1));
                        }
                        match planes.len() <= L::WORDS.ilog2() as usize {
                            true => entry.permute(simd.words(table, 0)),
                            false => entry.gather(table.len() - 1, table, 0),
                        }
                    },
                );
            },
        );
    }
}
