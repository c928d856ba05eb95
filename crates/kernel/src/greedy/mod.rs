//! The fast mesher. It works on rows of 64 blocks as bit masks, four rows at a time, and looks at
//! a single block only once for each finished quad.
//!
//! ```text
//! occupancy   which blocks are opaque, with a border from the neighbours      once a chunk
//! exposure    which faces can be seen; groups of rows with none drop out  ┐
//! merge       which faces join a neighbour, and so where quads start      │   once for each
//! cells       those starts as a flat list, then each quad's size          │   direction
//! finish      each quad's block and ambient occlusion                     ┘
//! ```
//!
//! Every stage is written once, over [`Lanes`], and compiled twice: for AVX2 and for any processor.

mod cells;
mod exposure;
mod finish;
mod grid;
mod merge;
mod occupancy;
mod select;

use crate::{BlockId, Face, Layer, planes::Planes};

use self::{
    cells::{Cells, Rows},
    exposure::Groups,
    finish::Finisher,
    merge::Links,
    occupancy::Occupancy,
};
use crate::{
    Mesh, MeshOptions, Mode,
    simd::{Lanes, Portable},
};

/// A stored chunk and its 26 neighbours.
pub trait Neighborhood {
    /// The chunk in the direction of `offset`. `[0, 0, 0]` is the one to be meshed.
    fn chunk(&self, offset: [i32; 3]) -> Planes<'_>;

    /// The layer that a block is drawn in, or `None` for air and for what is not a cube.
    fn layer(&self, block: BlockId) -> Option<Layer>;

    /// The coordinate, along the face's axis, of blocks that have no face on that side.
    fn wall(&self, face: Face) -> Option<u8>;
}

/// The scratch memory of the five stages.
pub struct Kernel {
    occupancy: Occupancy,
    groups: Box<Groups>,
    links: Box<Links>,
    /// The first faces of the quads that are one face, and of the larger ones.
    single: Box<Rows>,
    merged: Box<Rows>,
    cells: Box<Cells>,
    finisher: Finisher,
}

impl Default for Kernel {
    fn default() -> Self {
        Self {
            occupancy: Occupancy::new(),
            groups: bytemuck::zeroed_box(),
            links: bytemuck::zeroed_box(),
            single: bytemuck::zeroed_box(),
            merged: bytemuck::zeroed_box(),
            cells: bytemuck::zeroed_box(),
            finisher: Finisher::new(),
        }
    }
}

impl Kernel {
    /// Replaces the contents of `mesh` with the quads of the middle chunk.
    pub fn mesh(&mut self, snapshot: &impl Neighborhood, options: MeshOptions, mesh: &mut Mesh) {
        mesh.clear();
        if snapshot.chunk([0; 3]).palette == [BlockId::AIR] {
            return;
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = crate::simd::Avx2::new(options.simd) {
            return self.run(avx2, snapshot, options, mesh);
        }
        self.run(Portable, snapshot, options, mesh);
    }

    fn run<L: Lanes>(
        &mut self,
        simd: L,
        snapshot: &impl Neighborhood,
        options: MeshOptions,
        mesh: &mut Mesh,
    ) {
        if !self.occupancy.build(simd, snapshot, options) {
            return;
        }
        self.finisher.begin(snapshot, options);
        self.direction::<L, 0>(simd, snapshot, options, mesh);
        self.direction::<L, 1>(simd, snapshot, options, mesh);
        self.direction::<L, 2>(simd, snapshot, options, mesh);
        self.direction::<L, 3>(simd, snapshot, options, mesh);
        self.direction::<L, 4>(simd, snapshot, options, mesh);
        self.direction::<L, 5>(simd, snapshot, options, mesh);
        self.finisher.end(mesh);
    }

    /// Meshes `Face::ALL[FACE]`. As a constant, the face turns every offset into an immediate.
    fn direction<L: Lanes, const FACE: usize>(
        &mut self,
        simd: L,
        snapshot: &impl Neighborhood,
        options: MeshOptions,
        mesh: &mut Mesh,
    ) {
        let Self { occupancy, groups, links, single, merged, cells, finisher, .. } = self;
        let planes = snapshot.chunk([0; 3]).planes;

        groups.find::<L, FACE>(simd, occupancy, planes);
        if let Some(wall) = snapshot.wall(Face::ALL[FACE]) {
            groups.remove_slice(Face::ALL[FACE].axis(), wall);
        }

        cells.clear();
        if options.mode == Mode::Culled {
            single.collect(simd, groups);
        } else {
            match options.occlusion {
                true => links.link::<L, FACE, true>(simd, groups, occupancy, planes),
                false => links.link::<L, FACE, false>(simd, groups, occupancy, planes),
            }
            links.find_quads::<L, FACE>(simd, groups, single, merged);
            cells.append(simd, merged);
            links.measure::<L, FACE>(simd, cells.as_mut_slice());
            links.clear(simd, groups);
        }
        cells.append(simd, single);
        finisher.finish::<L, FACE>(simd, cells.as_mut_slice(), occupancy, planes, mesh);
    }
}
