//! The fast mesher. It works on rows of 64 blocks as bit masks, a register of rows at a time, and
//! looks at a single block only once for each finished quad.
//!
//! It starts from `masks`, which say what is opaque and what is alike. `stored` and `arrays` each make those from their
//! own kind of chunk, and answer the kernel's questions as [`Blocks`].
//!
//! ```text
//! exposure   the groups of rows near any face                               once a chunk
//! exposure   which faces can be seen; groups with none drop out            ┐
//! merge      which faces join a neighbour, and so where quads are          │
//! cells      those places as a flat list                                   │   once for each
//! measure    each quad's size                                              │   direction
//! finish     each quad's block, and its ambient occlusion from `shade`     ┘
//! ```
//!
//! Every stage is written once, over [`Lanes`], and compiled for each instruction set. None lets the
//! width of a register change the order of the quads.

mod cells;
mod exposure;
mod finish;
pub(crate) mod grid;
mod groups;
mod masks;
mod measure;
mod merge;
mod orientation;
mod shade;

pub(crate) use self::{
    exposure::Surface,
    groups::Groups,
    masks::{Blocks, Masks, Sheet, set_bits},
};

use self::{
    cells::{BAND, Cells, MOST, SPARE},
    exposure::Faces,
    finish::{Finisher, QuadWords},
    grid::slot,
    measure::measure,
    merge::Links,
    orientation::Orientation,
};
use crate::{
    Face, Mesh, MeshOptions, Mode,
    simd::{Lanes, Rows},
};

/// The memory for meshing: the masks that a chunk is read into, and the kernel that works on them.
pub(crate) struct Workspace {
    pub(crate) masks: Box<Masks>,
    pub(crate) surface: Box<Surface>,
    pub(crate) kernel: Kernel,
}

/// What the kernel meshes.
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a, L> {
    pub(crate) masks: &'a Masks,
    pub(crate) surface: &'a Surface,
    pub(crate) blocks: &'a dyn Blocks<L>,
}

/// The scratch memory of all the stages.
pub(crate) struct Kernel {
    scratch: Box<Scratch>,
    finisher: Finisher,
}

#[derive(bytemuck::Zeroable)]
struct Scratch {
    faces: Faces,
    links: Links,
    /// The quads that are one face, and the larger ones.
    single: Cells,
    merged: Cells,
    /// The high words of their quads.
    highs: [u32; MOST + SPARE],
}

impl Default for Workspace {
    fn default() -> Self {
        let kernel = Kernel { scratch: bytemuck::zeroed_box(), finisher: Finisher::default() };
        Self { masks: bytemuck::zeroed_box(), surface: bytemuck::zeroed_box(), kernel }
    }
}

impl Kernel {
    /// Adds the quads of a chunk to a mesh that is empty.
    pub(crate) fn run<L: Lanes>(
        &mut self,
        simd: L,
        chunk: Chunk<L>,
        options: MeshOptions,
        mesh: &mut Mesh,
    ) {
        if chunk.surface.groups.is_empty() {
            return;
        }
        for face in Face::ALL {
            let orientation = Orientation::new(chunk.blocks.order(), face);
            let direction = match orientation.kernel_face {
                Face::NegX => Self::direction::<L, 0>,
                Face::PosX => Self::direction::<L, 1>,
                Face::NegY => Self::direction::<L, 2>,
                Face::PosY => Self::direction::<L, 3>,
                Face::NegZ => Self::direction::<L, 4>,
                Face::PosZ => Self::direction::<L, 5>,
            };
            direction(self, simd, chunk, orientation, options, mesh);
            self.finisher.end_direction(face, mesh);
        }
        self.finisher.end_chunk(mesh);
    }

    /// Meshes `Face::ALL[FACE]`. As a constant, the face turns every offset into an immediate.
    fn direction<L: Lanes, const FACE: usize>(
        &mut self,
        simd: L,
        chunk: Chunk<L>,
        orientation: Orientation,
        options: MeshOptions,
        mesh: &mut Mesh,
    ) {
        let Chunk { masks, surface, blocks } = chunk;
        let Scratch { faces, links, single, merged, highs } = &mut *self.scratch;
        match masks.clear_layers != 0 {
            true => faces.find::<L, FACE, true>(simd, surface, masks),
            false => faces.find::<L, FACE, false>(simd, surface, masks),
        }
        if let Some(wall) = blocks.wall(orientation.face) {
            faces.remove_slice(simd, Face::ALL[FACE].axis(), wall);
        }
        if faces.groups.is_empty() {
            return;
        }

        let is_greedy = options.mode == Mode::Greedy;
        match (is_greedy, options.occlusion) {
            (true, true) => links.link::<L, FACE, true>(simd, faces, masks),
            (true, false) => links.link::<L, FACE, false>(simd, faces, masks),
            (false, _) => links.unlink::<L, FACE>(simd, faces),
        }
        let mut done = 0;
        while done < faces.groups.len() {
            done += queue_band::<L, FACE>(simd, faces, done, links, single, merged);
            single.expand(simd);
            merged.expand(simd);
            // The larger quads go on the end of the same list.
            let anchors = merged.as_slice();
            let measure = match Face::ALL[FACE].axis() {
                0 => measure::<_, 0>,
                1 => measure::<_, 1>,
                _ => measure::<_, 2>,
            };
            measure(simd.gather(), links, anchors, single.grow(anchors.len()));

            let lows = single.padded::<L>();
            blocks.materials(simd, lows, highs);
            if options.occlusion {
                shade::shade::<_, FACE>(
                    simd.gather(),
                    orientation.is_transposed,
                    masks,
                    lows,
                    highs,
                );
            }
            let words = QuadWords { lows, highs, count: single.as_slice().len() };
            self.finisher.add(simd, words, orientation, masks.clear_layers == 0, mesh);
        }
        links.clear::<L, FACE>(simd, faces);
    }
}

/// Queues the anchors of whole layers, from the group `start` on, until the band is full. Returns
/// how many groups that was.
fn queue_band<L: Lanes, const FACE: usize>(
    simd: L,
    faces: &mut Faces,
    start: usize,
    links: &mut Links,
    single: &mut Cells,
    merged: &mut Cells,
) -> usize {
    simd.run(
        #[inline(always)]
        move || {
            let mut single = single.writer();
            let mut merged = merged.writer();
            let mut count = 0;
            let mut last_row = 0;
            for row in faces.groups.range(simd, start..faces.groups.len()) {
                if single.len() + merged.len() >= BAND && row / 64 != last_row / 64 {
                    break;
                }
                let own = simd.rows(&faces.grid, slot(row));
                simd.splat_row(0).store(&mut faces.grid, slot(row));
                let anchors = links.anchors(simd, Face::ALL[FACE], own, slot(row));
                single.push(simd, anchors.single, row);
                merged.push(simd, anchors.merged, row);
                count += 1;
                last_row = row;
            }
            count
        },
    )
}
