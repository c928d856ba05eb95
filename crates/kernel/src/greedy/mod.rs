//! The fast mesher. It works on rows of 64 blocks as bit masks, a register of rows at a time, and
//! looks at a single block only once for each finished quad.
//!
//! Its axes follow memory: x runs fastest, then z, then y. A *row* is 64 blocks along x, in one `u64`,
//! and a *layer* is the rows at one y. A *group* is the 4 or 8 rows in a register, and a *band* is
//! some whole layers. A see-through block's *twin* is a neighbour of the same kind.
//!
//! It starts from `masks`, which say what is opaque and what is alike. `stored` and `arrays` each
//! make those from their own kind of chunk, and give each quad's block as [`Blocks`].
//!
//! ```text
//! exposure   the groups of rows that are near any face                  once a chunk
//! exposure   which faces can be seen; groups with none drop out     ┐   once for each
//! merge      which faces join a neighbour, and so where quads are   ┘   direction
//! cells      those places as a flat list                            ┐
//! measure    each quad's size                                       │   once for each
//! shade      its ambient occlusion                                  │   band of layers
//! finish     its place in the mesh, in the world's axes             ┘
//! ```
//!
//! Every stage is written once, over [`Lanes`], and compiled for each instruction set. None lets the
//! width of a register change the order of the quads.

mod band;
mod cells;
mod chunk;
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
    chunk::{Blocks, Chunk},
    exposure::Surface,
    groups::Groups,
    masks::{Masks, Sheet, set_bits},
};

use self::{band::Band, exposure::Faces, finish::Finisher, merge::Links, orientation::Orientation};
use crate::{Face, Mesh, MeshOptions, Mode, simd::Lanes};

/// The memory for meshing: the masks that a chunk is read into, and the kernel that works on them.
pub(crate) struct Workspace {
    pub(crate) masks: Box<Masks>,
    pub(crate) surface: Box<Surface>,
    pub(crate) kernel: Kernel,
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
    band: Band,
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
        for &orientation in Orientation::all(chunk.blocks.order()) {
            let direction = match orientation.kernel_face {
                Face::NegX => Self::direction::<L, 0>,
                Face::PosX => Self::direction::<L, 1>,
                Face::NegY => Self::direction::<L, 2>,
                Face::PosY => Self::direction::<L, 3>,
                Face::NegZ => Self::direction::<L, 4>,
                Face::PosZ => Self::direction::<L, 5>,
            };
            direction(self, simd, chunk, orientation, options, mesh);
            self.finisher.end_direction(orientation.face, mesh);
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
        let Scratch { faces, links, band } = &mut *self.scratch;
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
            done += band.queue::<L, FACE>(simd, faces, done, links);
            let words =
                band.make_quads::<L, FACE>(simd, chunk, links, orientation, options.occlusion);
            self.finisher.add(simd, words, orientation, masks.clear_layers == 0, mesh);
        }
        links.clear::<L, FACE>(simd, faces);
    }
}
