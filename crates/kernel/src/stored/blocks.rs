//! A stored chunk's blocks, looked up in its planes.

use super::Neighborhood;
use crate::{
    AxisOrder, Face,
    greedy::{Blocks, grid::half_row},
    mesh::quad,
    planes::Plane,
    simd::{Gather, Lanes},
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
        self.0.resize(self.0.len().max(8), last);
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
