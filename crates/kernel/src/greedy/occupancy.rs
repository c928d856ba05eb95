//! Stage one: which blocks hide faces, in the chunk and one block around it.
//!
//! The neighbours are read in place, and only the sides of them that touch the chunk.

use crate::{
    BlockId, Face,
    greedy::Neighborhood,
    planes::{Plane, Planes, entry_bit, only_entry},
};

use super::{
    grid::{Grid, slot, step},
    select::{self, ANY, Selection},
};
use crate::{
    Layer, MeshOptions,
    simd::{Lanes, Side, Vector},
};

/// A side of the chunk, laid out as [`Plane::side`] describes.
type Sheet = [u64; 64];

#[derive(bytemuck::Zeroable)]
pub(super) struct Masks {
    /// The opaque blocks at x − 1, x and x + 1. The shifted two are made only for occlusion.
    pub(super) opaque: [Grid; 3],
    /// Every block but air, in the layers of [`Occupancy::clear_layers`].
    pub(super) filled: Grid,
    /// The opaque blocks beyond each side.
    pub(super) beyond: [Sheet; 6],
    /// The see-through blocks on each side that touch their own kind beyond it.
    pub(super) twins: [Sheet; 6],
}

/// The masks, and a summary of each layer that lets later stages skip most of them.
pub(super) struct Occupancy {
    pub(super) masks: Box<Masks>,
    /// Bit `y` is set if that layer is only air.
    pub(super) empty_layers: u64,
    /// … if it is only opaque blocks.
    pub(super) solid_layers: u64,
    /// … if it may have a see-through block, such as water.
    pub(super) clear_layers: u64,
    /// … if it is all one block.
    pub(super) plain_layers: u64,
    /// … if it is all one block, and so is the layer above it.
    pub(super) repeated_layers: u64,
    opaque: Selection,
    other: Selection,
}

impl Occupancy {
    pub(super) fn new() -> Self {
        Self {
            masks: bytemuck::zeroed_box(),
            empty_layers: 0,
            solid_layers: 0,
            clear_layers: 0,
            plain_layers: 0,
            repeated_layers: 0,
            opaque: Selection::default(),
            other: Selection::default(),
        }
    }

    /// Returns false if it is plain already that the chunk has no faces.
    pub(super) fn build(
        &mut self,
        simd: impl Lanes,
        snapshot: &impl Neighborhood,
        options: MeshOptions,
    ) -> bool {
        let layer = |block| snapshot.layer(block);
        let is_opaque = |block| layer(block) == Some(Layer::Opaque);
        let is_clear = |block| layer(block).is_some_and(|layer| layer != Layer::Opaque);
        let chunk = snapshot.chunk([0; 3]);
        let palette = chunk.palette;

        simd.run(
            #[inline(always)]
            || {
                for face in Face::ALL {
                    let neighbor = snapshot.chunk(face.normal());
                    let planes = neighbor.planes;
                    let side = Plane::side(face.opposite());
                    let beyond = &mut self.masks.beyond[face.index()];
                    self.opaque.choose(neighbor, is_opaque).sheet(planes, side, ANY, beyond);
                }
                let buried =
                    self.masks.beyond.as_flattened().iter().fold(!0, |all, w| all & w) == !0;
                if buried && palette.iter().all(|&block| is_opaque(block)) {
                    return false;
                }

                self.read_layers(chunk, layer);
                self.place_sides();
                if self.clear_layers != 0 {
                    self.find_twins(snapshot, is_clear);
                }
                if options.occlusion {
                    self.shift_sideways(simd, snapshot, is_opaque);
                }
                true
            },
        )
    }

    #[inline(always)]
    fn read_layers(&mut self, chunk: Planes, layer: impl Fn(BlockId) -> Option<Layer>) {
        let Planes { palette, planes, layers: summaries } = chunk;
        self.opaque.choose(chunk, |block| layer(block) == Some(Layer::Opaque));
        self.other.choose(chunk, |block| layer(block).is_some());
        let mut air = 0;
        let mut opaque = 0;
        let mut clear = 0;
        for (index, &block) in palette.iter().enumerate() {
            let kind = match layer(block) {
                None => &mut air,
                Some(Layer::Opaque) => &mut opaque,
                _ => &mut clear,
            };
            *kind |= entry_bit(index);
        }

        let layers_where =
            |test: &dyn Fn(usize) -> bool| (0..64).map(|y| u64::from(test(y)) << y).sum();
        self.empty_layers = layers_where(&|y| summaries[y] & (opaque | clear) == 0);
        self.solid_layers = layers_where(&|y| summaries[y] & (air | clear) == 0);
        self.clear_layers = layers_where(&|y| summaries[y] & clear != 0);
        self.plain_layers = layers_where(&|y| only_entry(summaries[y]).is_some());
        self.repeated_layers =
            self.plain_layers & layers_where(&|y| y < 63 && summaries[y] == summaries[y + 1]);

        // An empty layer is read only from beside one that is not.
        let read = !self.empty_layers | !self.empty_layers << 1 | !self.empty_layers >> 1;
        for (y, &present) in summaries.iter().enumerate().filter(|(y, _)| read >> y & 1 == 1) {
            let from = Plane::ROWS + 64 * y;
            let to = slot(64 * y);
            let rows = &mut self.masks.opaque[1][to..][..64];
            match (present & opaque, present & (air | clear)) {
                (0, _) => rows.fill(0),
                (_, 0) => rows.fill(!0),
                _ => self.opaque.sheet(planes, from, present, rows),
            }
            if present & clear != 0 {
                self.other.sheet(planes, from, present, &mut self.masks.filled[to..]);
            }
        }
    }

    /// Puts the four sides that are whole rows into the grid's spare rows.
    #[inline(always)]
    fn place_sides(&mut self) {
        let Masks { opaque: [_, grid, _], beyond, .. } = &mut *self.masks;
        grid[step(slot(0), -1, 0)..][..64].copy_from_slice(&beyond[Face::NegY.index()]);
        grid[step(slot(0), 64, 0)..][..64].copy_from_slice(&beyond[Face::PosY.index()]);
        for y in 0..64 {
            grid[slot(64 * y) - 1] = beyond[Face::NegZ.index()][y];
            grid[slot(64 * y) + 64] = beyond[Face::PosZ.index()][y];
        }
    }

    /// Inside the chunk, equal blocks have equal indices. Across a side the palettes differ, so
    /// each see-through block is looked up in both.
    #[inline(always)]
    fn find_twins(&mut self, snapshot: &impl Neighborhood, is_clear: impl Fn(BlockId) -> bool) {
        let Planes { palette, planes, .. } = snapshot.chunk([0; 3]);
        self.masks.twins = [[0; 64]; 6];
        for (index, &block) in palette.iter().enumerate().filter(|(_, block)| is_clear(**block)) {
            for face in Face::ALL {
                let Planes { palette: their_palette, planes: their_planes, .. } =
                    snapshot.chunk(face.normal());
                let Some(theirs) = their_palette.iter().position(|&b| b == block) else { continue };
                let (side, their_side) = (Plane::side(face), Plane::side(face.opposite()));
                for (piece, twins) in
                    self.masks.twins[face.index()].chunks_exact_mut(16).enumerate()
                {
                    let here = select::differs::<16>(planes, side + 16 * piece, index);
                    let there =
                        select::differs::<16>(their_planes, their_side + 16 * piece, theirs);
                    for i in 0..16 {
                        twins[i] |= !(here[i] | there[i]);
                    }
                }
            }
        }
    }

    /// Occlusion also sees diagonally. This adds the neighbours along the chunk's edges and at its
    /// corners, and makes the two shifted grids, so that all 26 directions are plain loads.
    #[inline(always)]
    fn shift_sideways(
        &mut self,
        simd: impl Lanes,
        snapshot: &impl Neighborhood,
        is_opaque: impl Fn(BlockId) -> bool,
    ) {
        let Masks { opaque: [west, middle, east], beyond, .. } = &mut *self.masks;
        // `x_side[y + 1][z + 1]` for x = −1 and x = 64: the side word of the chunk at that z.
        let mut x_sides = [[[0; 3]; 66]; 2];
        for (x_side, face) in x_sides.iter_mut().zip([Face::NegX, Face::PosX]) {
            let x = face.normal()[0];
            let side = Plane::side(face.opposite());
            for (lane, z) in [-1, 0, 1].into_iter().enumerate() {
                let mut sheet = beyond[face.index()];
                if z != 0 {
                    let chunk = snapshot.chunk([x, 0, z]);
                    self.other.choose(chunk, &is_opaque).sheet(chunk.planes, side, ANY, &mut sheet);
                }
                for y in 0..64 {
                    x_side[y + 1][lane] = sheet[y];
                }
                for (y, word, at) in [(-1, side + 63, 0), (1, side, 65)] {
                    let chunk = snapshot.chunk([x, y, z]);
                    [x_side[at][lane]] =
                        self.other.choose(chunk, &is_opaque).words(chunk.planes, word, ANY);
                }
            }
        }
        for (y, their_y, our_y) in [(-1, 63, -1), (1, 0, 64)] {
            for (z, their_z, our_z) in [(-1, 63, -1), (1, 0, 64)] {
                let chunk = snapshot.chunk([0, y, z]);
                let word = Plane::ROWS + 64 * their_y + their_z;
                [middle[step(slot(0), our_y, our_z)]] =
                    self.other.choose(chunk, &is_opaque).words(chunk.planes, word, ANY);
            }
        }

        // Only layers beside one that has blocks can be asked about.
        let occupied = u128::from(!self.empty_layers);
        let wanted = occupied | occupied << 1 | occupied << 2;
        for layer in (0..66).filter(|layer| wanted >> layer & 1 == 1) {
            let first = step(slot(0), layer as i32 - 1, 0);
            let low = x_sides[0][layer];
            let high = x_sides[1][layer];
            let west = &mut west[first - 1..][..66];
            let east = &mut east[first - 1..][..66];
            let middle = &middle[first - 1..][..66];
            let mut west_side = Side::new(simd, low[1]);
            let mut east_side = Side::new(simd, high[1]);
            for z in (0..16).map(|group| 4 * group) {
                let rows = simd.at(middle, z + 1);
                (rows.up() | west_side.deal(false)).store(west, z + 1);
                (rows.down() | east_side.deal(true)).store(east, z + 1);
            }
            west[0] = middle[0] << 1 | low[0] >> 63;
            east[0] = middle[0] >> 1 | high[0] >> 63 << 63;
            west[65] = middle[65] << 1 | low[2] & 1;
            east[65] = middle[65] >> 1 | high[2] << 63;
        }
    }
}
