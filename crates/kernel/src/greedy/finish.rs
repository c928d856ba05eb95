//! Stage five: each quad's block and ambient occlusion, read at its lowest cell.

#![allow(unsafe_code, reason = "a SIMD kernel")]

use std::mem::MaybeUninit;

use crate::{Face, greedy::Neighborhood, planes::Plane};

use super::{
    cells,
    grid::{slot, step},
    occupancy::{Masks, Occupancy},
    select,
};
use crate::{
    Layer, Mesh, MeshOptions, Quad,
    mesh::{occlusion, quad},
    simd::{Lanes, Vector},
};

/// For y and z faces the 3×3 blocks in front are gathered as three lines along u; for x faces, along v.
static LINES_ALONG_U: [u8; 512] = occlusion::table(1, 3);
static LINES_ALONG_V: [u8; 512] = occlusion::table(3, 1);

pub(super) struct Finisher {
    /// The high word for each palette index.
    materials: Box<[u32; 1 << 16]>,
    /// The high word, if the chunk has only one kind of block besides air.
    only_material: Option<u32>,
    occlusion: bool,
    /// Cut-out and translucent quads wait here until the opaque ones are done.
    waiting: [Vec<Quad>; 2],
}

impl Finisher {
    pub(super) fn new() -> Self {
        let materials = bytemuck::zeroed_box();
        Self { materials, only_material: None, occlusion: false, waiting: Default::default() }
    }

    pub(super) fn begin(&mut self, snapshot: &impl Neighborhood, options: MeshOptions) {
        let mut kinds = 0;
        let mut last = 0;
        for (&block, material) in snapshot.chunk([0; 3]).palette.iter().zip(&mut *self.materials) {
            if let Some(layer) = snapshot.layer(block) {
                *material = quad::material(block, layer);
                kinds += 1;
                last = *material;
            }
        }
        self.only_material = (kinds == 1).then_some(last);
        self.occlusion = options.occlusion;
        self.waiting.iter_mut().for_each(Vec::clear);
    }

    /// Adds the quads with these low words to the mesh.
    pub(super) fn finish<L: Lanes, const FACE: usize>(
        &mut self,
        simd: L,
        lows: &[u32],
        occupancy: &Occupancy,
        planes: &[Plane],
        mesh: &mut Mesh,
    ) {
        let start = mesh.quads.len();
        mesh.quads.reserve(lows.len());
        let quads = &mut mesh.quads.spare_capacity_mut()[..lows.len()];
        self.write_materials(simd, Face::ALL[FACE], lows, planes, quads);
        // SAFETY: `write_materials` wrote one quad for each low word, into capacity that was just reserved.
        unsafe { mesh.quads.set_len(start + lows.len()) };

        if self.occlusion {
            shade::<L, FACE>(simd, &mut mesh.quads[start..], &occupancy.masks);
        }
        if occupancy.clear_layers != 0 {
            let opaque = self.set_aside(&mut mesh.quads[start..]);
            mesh.quads.truncate(start + opaque);
        }
        mesh.ends[FACE] = mesh.quads.len() as u32;
        mesh.ends[6 + FACE] = self.waiting[0].len() as u32;
        mesh.ends[12 + FACE] = self.waiting[1].len() as u32;
    }

    /// Writes every one of `quads`, which must be as many as `lows`.
    fn write_materials(
        &self,
        simd: impl Lanes,
        face: Face,
        lows: &[u32],
        planes: &[Plane],
        quads: &mut [MaybeUninit<Quad>],
    ) {
        let direction = quad::direction(face);
        simd.run(
            #[inline(always)]
            || {
                let quads = quads.iter_mut().zip(lows);
                if let Some(material) = self.only_material {
                    for (quad, &low) in quads {
                        quad.write(Quad::from_words(low, material | direction));
                    }
                    return;
                }
                macro_rules! look_up {
                    ($planes:expr) => {
                        for (quad, &low) in quads {
                            let (row, x) = cells::row_and_bit(low);
                            let material =
                                self.materials[select::index_at($planes, row, x) & 0xffff];
                            quad.write(Quad::from_words(low, material | direction));
                        }
                    };
                }
                // The same loop for each usual number of planes, so that the lookup is unrolled.
                match planes.len() {
                    1 => look_up!(&planes[..1]),
                    2 => look_up!(&planes[..2]),
                    3 => look_up!(&planes[..3]),
                    4 => look_up!(&planes[..4]),
                    _ => look_up!(planes),
                }
            },
        );
    }

    /// Moves the opaque quads to the front and returns their number. The others are made to wait.
    fn set_aside(&mut self, quads: &mut [Quad]) -> usize {
        let opaque = partition(quads, Layer::Opaque);
        let rest = &mut quads[opaque..];
        let cutout = partition(rest, Layer::Cutout);
        self.waiting[0].extend_from_slice(&rest[..cutout]);
        self.waiting[1].extend_from_slice(&rest[cutout..]);
        opaque
    }

    /// Appends the layers that waited.
    pub(super) fn end(&self, mesh: &mut Mesh) {
        for (waiting, ends) in self.waiting.iter().zip(mesh.ends[6..].chunks_exact_mut(6)) {
            ends.iter_mut().for_each(|end| *end += mesh.quads.len() as u32);
            mesh.quads.extend_from_slice(waiting);
        }
    }
}

/// Moves one layer's quads to the front, without a branch, and returns their number.
fn partition(quads: &mut [Quad], layer: Layer) -> usize {
    let mut front = 0;
    for i in 0..quads.len() {
        let belongs = quads[i].is_in(layer);
        quads.swap(front, i);
        front += usize::from(belongs);
    }
    front
}

/// Adds the ambient occlusion: the 3×3 blocks in front of a face index a table of its corners.
fn shade<L: Lanes, const FACE: usize>(simd: L, quads: &mut [Quad], masks: &Masks) {
    simd.run(
        #[inline(always)]
        || {
            let face = Face::ALL[FACE];
            let [dx, dy, dz] = face.normal();
            for quad in quads {
                let (row, x) = cells::row_and_bit(quad.0 as u32);
                let mut neighbors = 0;
                for line in [1, 0, -1] {
                    let three = if face.axis() == 0 {
                        simd.at(&masks.opaque[(dx + 1) as usize], step(slot(row), line, -1))
                            .column(x)
                    } else {
                        // One of the two shifted grids has all of x − 1, x and x + 1 in one word.
                        let shifted = (x >> 4 & 2) as usize;
                        let (y, z) = if face.axis() == 1 { (dy, line) } else { (line, dz) };
                        (masks.opaque[shifted][step(slot(row), y, z)] >> (x - shifted as u32))
                            as u32
                    };
                    neighbors = neighbors << 3 | three as usize & 7;
                }
                let table = if face.axis() == 0 { &LINES_ALONG_V } else { &LINES_ALONG_U };
                quad.0 |= u64::from(table[neighbors]) << (32 + quad::OCCLUSION_SHIFT);
            }
        },
    );
}
