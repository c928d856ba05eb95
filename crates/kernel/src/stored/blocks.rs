//! A stored chunk's blocks, compared and looked up in its planes.

use super::{Neighborhood, select::planes_in_use};
use crate::{
    AxisOrder, Face,
    greedy::{
        Blocks, Groups, Same,
        grid::{half_row, slot},
    },
    mesh::quad,
    planes::Plane,
    simd::{Gather, Lanes, Rows},
};

/// The [`quad::material`] of each entry in a chunk's palette.
#[derive(Default)]
pub(super) struct Materials(Vec<u32>);

pub(super) struct StoredBlocks<'a> {
    planes: &'a [Plane],
    summaries: &'a [u32; 64],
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
        self.0.resize(self.0.len().max(8), last);
        StoredBlocks {
            planes: chunk.planes,
            summaries: chunk.layers,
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
        let Self { planes, summaries, .. } = *self;
        simd.run(
            #[inline(always)]
            move || {
                for row in groups.iter(simd) {
                    // Nothing in this chunk is before x = 0.
                    let mut differs = [simd.splat_row(1), simd.splat_row(0), simd.splat_row(0)];
                    let present = summaries[row / 64] | summaries[(row / 64).saturating_sub(1)];
                    for plane in planes_in_use(planes, present) {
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
        look_up(simd.gather(), self.planes, self.materials, cells, materials);
    }
}

/// Reads each cell's palette index from the planes, and that index's entry from the table.
fn look_up<G: Gather>(simd: G, planes: &[Plane], table: &[u32], cells: &[u32], out: &mut [u32]) {
    simd.run(
        #[inline(always)]
        move || {
            // A loop of its own for each small number of planes is unrolled.
            match planes.len() {
                2 => look_up_in(simd, &planes[..2], table, cells, out),
                3 => look_up_in(simd, &planes[..3], table, cells, out),
                4 => look_up_in(simd, &planes[..4], table, cells, out),
                5 => look_up_in(simd, &planes[..5], table, cells, out),
                6 => look_up_in(simd, &planes[..6], table, cells, out),
                7 => look_up_in(simd, &planes[..7], table, cells, out),
                _ => look_up_in(simd, planes, table, cells, out),
            }
        },
    );
}

#[inline(always)]
fn look_up_in<G: Gather>(simd: G, planes: &[Plane], table: &[u32], cells: &[u32], out: &mut [u32]) {
    simd.update(
        cells,
        out,
        #[inline(always)]
        |cells, _| {
            let half = half_row(simd, cells);
            let bit = simd.bit_of(cells);
            let mut entry = simd.splat(0);
            for (p, plane) in planes.iter().enumerate() {
                let halves = simd.read::<u32>(bytemuck::cast_slice(plane.rows()), 0, half, 8191);
                entry = entry | simd.has_bit(halves, bit) & simd.splat(1 << p);
            }
            match table.first_chunk() {
                Some(eight) if planes.len() <= 3 => simd.look_up(eight, entry),
                _ => simd.read(table, 0, entry, table.len() - 1),
            }
        },
    );
}
