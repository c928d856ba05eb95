//! Which blocks hide faces, in a stored chunk and one block around it.
//!
//! The neighbours are read in place, and only the sides of them that touch the chunk.

use super::{
    Neighborhood,
    select::{self, ANY, EntryOnSide, Selection},
};
use crate::{
    BlockId, Face, Layer,
    greedy::{
        Masks, Sheet,
        grid::{slot, step},
        set_bits,
    },
    planes::{Plane, Planes, entry_bit, only_entry},
    simd::{Lanes, Rows},
};

pub(super) struct Occupancy {
    /// The opaque blocks beyond each side.
    beyond: [Sheet; 6],
    /// The see-through blocks on each side that touch their own kind beyond it.
    pub(super) twins: [Sheet; 6],
    opaque: Selection,
    other: Selection,
}

/// What the chunk's layer summaries say. Each `u64` has a bit for each layer.
struct Layers {
    /// The entries of each sort, as in a summary.
    air_entries: u32,
    opaque_entries: u32,
    clear_entries: u32,
    /// Only air.
    empty: u64,
    /// Only opaque blocks.
    solid: u64,
    /// Perhaps a see-through block.
    clear: u64,
    /// All one block.
    plain: u64,
    /// All one block, as is the layer above.
    repeated: u64,
}

impl Default for Occupancy {
    fn default() -> Self {
        Self {
            beyond: [[0; 64]; 6],
            twins: [[0; 64]; 6],
            opaque: Selection::default(),
            other: Selection::default(),
        }
    }
}

impl Occupancy {
    /// Fills the masks in. Returns false if it is plain already that the chunk has no faces.
    pub(super) fn build(
        &mut self,
        simd: impl Lanes,
        chunks: &impl Neighborhood,
        occlusion: bool,
        masks: &mut Masks,
    ) -> bool {
        simd.run(
            #[inline(always)]
            || {
                self.read_sides(simd, chunks);
                let layers = Layers::new(chunks);
                match layers.clear {
                    0 => self.twins = [[0; 64]; 6],
                    _ => find_twins(simd, chunks, &mut self.twins),
                }
                for face in Face::ALL {
                    masks.layers_facing[face.index()] =
                        !layers.empty & !self.hidden_layers(&layers, face);
                }
                let for_models = chunks.model_layers();
                masks.layers =
                    masks.layers_facing.iter().fold(for_models, |any, layers| any | layers);
                if masks.layers == 0 {
                    return false;
                }
                masks.size = [64; 3];
                masks.clear_layers = layers.clear;
                masks.filled_is_opaque = layers.clear == 0;

                self.read_layers(simd, chunks, &layers, masks);
                self.place_sides(masks);
                if occlusion || for_models != 0 {
                    self.add_diagonals(simd, chunks, masks);
                }
                true
            },
        )
    }

    #[inline(always)]
    fn read_sides(&mut self, simd: impl Lanes, chunks: &impl Neighborhood) {
        for face in Face::ALL {
            let neighbor = chunks.chunk(face.normal());
            let opaque = self.opaque.choose(neighbor, |block| is_opaque(chunks, block));
            let side = Plane::side(face.opposite());
            opaque.sheet(simd, neighbor.planes, side, ANY, &mut self.beyond[face.index()]);
        }
    }

    /// The layers that the summaries alone show to have no face in this direction.
    #[inline(always)]
    fn hidden_layers(&self, layers: &Layers, face: Face) -> u64 {
        let beyond = &self.beyond[face.index()];
        let twins = &self.twins[face.index()];
        let sealed = bits_where(|word| beyond[word] | twins[word] == !0);
        let all_sealed = u64::from(sealed == !0);
        match face {
            Face::NegY => layers.solid << 1 | layers.repeated << 1 | all_sealed,
            Face::PosY => layers.solid >> 1 | layers.repeated | all_sealed << 63,
            _ => (layers.solid | layers.plain) & sealed,
        }
    }

    #[inline(always)]
    fn read_layers(
        &mut self,
        simd: impl Lanes,
        chunks: &impl Neighborhood,
        layers: &Layers,
        masks: &mut Masks,
    ) {
        let chunk = chunks.chunk([0; 3]);
        self.opaque.choose(chunk, |block| is_opaque(chunks, block));
        for y in set_bits(masks.layers | masks.layers << 1 | masks.layers >> 1) {
            let present = chunk.layers[y];
            prefetch_layer(simd, chunk, y + 2);
            let rows = &mut masks.opaque[1][slot(64 * y)..][..64];
            if present & layers.opaque_entries == 0 {
                rows.fill(0);
            } else if present & (layers.air_entries | layers.clear_entries) == 0 {
                rows.fill(!0);
            } else {
                self.opaque.sheet(simd, chunk.planes, Plane::ROWS + 64 * y, present, rows);
            }
            let sides = [Face::NegX, Face::PosX].map(|face| self.beyond[face.index()][y]);
            shift_layer(simd, masks, slot(64 * y), sides);
        }
        if masks.filled_is_opaque {
            return;
        }
        self.other.choose(chunk, |block| chunks.layer(block).is_some());
        for y in set_bits(masks.layers) {
            let rows = &mut masks.filled[slot(64 * y)..][..64];
            match layers.clear >> y & 1 {
                0 => rows.copy_from_slice(&masks.opaque[1][slot(64 * y)..][..64]),
                _ => self.other.sheet(
                    simd,
                    chunk.planes,
                    Plane::ROWS + 64 * y,
                    chunk.layers[y],
                    rows,
                ),
            }
        }
    }

    /// Puts the four sides that are whole rows into the grid's spare rows.
    #[inline(always)]
    fn place_sides(&self, masks: &mut Masks) {
        let grid = &mut masks.opaque[1];
        let beyond = |face: Face| &self.beyond[face.index()];
        grid[step(slot(0), -1, 0)..][..64].copy_from_slice(beyond(Face::NegY));
        grid[step(slot(0), 64, 0)..][..64].copy_from_slice(beyond(Face::PosY));
        for y in set_bits(masks.layers | masks.layers << 1 | masks.layers >> 1) {
            grid[slot(64 * y) - 1] = beyond(Face::NegZ)[y];
            grid[slot(64 * y) + 64] = beyond(Face::PosZ)[y];
        }
    }

    /// Occlusion also sees diagonally. This adds the neighbours along the chunk's edges and at its
    /// corners, so that all 26 directions are plain loads.
    #[inline(always)]
    fn add_diagonals(&mut self, simd: impl Lanes, chunks: &impl Neighborhood, masks: &mut Masks) {
        for (y, their_y, our_y) in [(-1, 63, -1), (1, 0, 64)] {
            for (z, their_z, our_z) in [(-1, 63, -1), (1, 0, 64)] {
                let word = Plane::ROWS + 64 * their_y + their_z;
                masks.opaque[1][step(slot(0), our_y, our_z)] = self.word(chunks, [0, y, z], word);
            }
        }
        let west = self.x_side(simd, chunks, Face::NegX);
        let east = self.x_side(simd, chunks, Face::PosX);

        // Only layers beside one that has faces can be asked about.
        let with_faces = u128::from(masks.layers);
        let wanted = with_faces | with_faces << 1 | with_faces << 2;
        for layer in (0..66).filter(|layer| wanted >> layer & 1 == 1) {
            let first = step(slot(0), layer as i32 - 1, 0);
            if layer == 0 || layer == 65 {
                shift_layer(simd, masks, first, [west[1][layer], east[1][layer]]);
            }
            for (at, z, bit) in [(first - 1, 0, 63), (first + 64, 2, 0)] {
                let row = masks.opaque[1][at];
                masks.opaque[0][at] = row << 1 | west[z][layer] >> bit & 1;
                masks.opaque[2][at] = row >> 1 | east[z][layer] >> bit << 63;
            }
        }
    }

    /// The opaque blocks beyond an x side: `[z + 1][y + 1]` is the word for the layer `y` of the
    /// chunk at the offset `z`.
    #[inline(always)]
    fn x_side(
        &mut self,
        simd: impl Lanes,
        chunks: &impl Neighborhood,
        face: Face,
    ) -> [[u64; 66]; 3] {
        let x = face.normal()[0];
        let side = Plane::side(face.opposite());
        let mut words = [[0; 66]; 3];
        for (z, words) in (-1..).zip(&mut words) {
            if z == 0 {
                words[1..65].copy_from_slice(&self.beyond[face.index()]);
            } else {
                let chunk = chunks.chunk([x, 0, z]);
                let opaque = self.other.choose(chunk, |block| is_opaque(chunks, block));
                opaque.sheet(simd, chunk.planes, side, ANY, &mut words[1..65]);
            }
            words[0] = self.word(chunks, [x, -1, z], side + 63);
            words[65] = self.word(chunks, [x, 1, z], side);
        }
        words
    }

    /// The opaque blocks in one word of a neighbour's planes.
    #[inline(always)]
    fn word(&mut self, chunks: &impl Neighborhood, offset: [i32; 3], word: usize) -> u64 {
        let chunk = chunks.chunk(offset);
        let opaque = self.other.choose(chunk, |block| is_opaque(chunks, block));
        opaque.word(chunk.planes, word)
    }
}

impl Layers {
    #[inline(always)]
    fn new(chunks: &impl Neighborhood) -> Self {
        let Planes { palette, layers: summaries, .. } = chunks.chunk([0; 3]);
        let mut air = 0;
        let mut opaque = 0;
        let mut clear = 0;
        for (index, &block) in palette.iter().enumerate() {
            let sort = match chunks.layer(block) {
                None => &mut air,
                Some(Layer::Opaque) => &mut opaque,
                _ => &mut clear,
            };
            *sort |= entry_bit(index);
        }
        let plain = bits_where(|y| only_entry(summaries[y]).is_some());
        Self {
            air_entries: air,
            opaque_entries: opaque,
            clear_entries: clear,
            empty: bits_where(|y| summaries[y] & (opaque | clear) == 0),
            solid: bits_where(|y| summaries[y] & (air | clear) == 0),
            clear: bits_where(|y| summaries[y] & clear != 0),
            plain,
            repeated: plain & bits_where(|y| y < 63 && summaries[y] == summaries[y + 1]),
        }
    }
}

#[inline(always)]
fn is_opaque(chunks: &impl Neighborhood, block: BlockId) -> bool {
    chunks.layer(block) == Some(Layer::Opaque)
}

/// Bit `i` is `test(i)`.
#[inline(always)]
fn bits_where(test: impl Fn(usize) -> bool) -> u64 {
    (0..64).fold(0, |bits, i| bits | u64::from(test(i)) << i)
}

/// Asks for a layer's planes, if it has several kinds of block, so that they come during other work.
#[inline(always)]
fn prefetch_layer(simd: impl Lanes, chunk: Planes, y: usize) {
    let Some(&present) = chunk.layers.get(y).filter(|&&present| only_entry(present).is_none())
    else {
        return;
    };
    for plane in select::planes_in_use(chunk.planes, present) {
        for row in (0..64).step_by(8) {
            simd.prefetch(plane.layer(y), row);
        }
    }
}

/// Makes a layer of the two shifted grids. The sides have a bit for each z.
#[inline(always)]
fn shift_layer<L: Lanes>(simd: L, masks: &mut Masks, first: usize, sides: [u64; 2]) {
    let [west, middle, east] = &mut masks.opaque;
    let (west, middle, east) =
        (&mut west[first..][..64], &middle[first..][..64], &mut east[first..][..64]);
    let [west_side, east_side] = sides;
    for z in (0..64).step_by(L::ROWS) {
        let rows = simd.rows(middle, z);
        (rows.shl(1) | simd.spread(west_side >> z)).store(west, z);
        (rows.shr(1) | simd.spread(east_side >> z).shl(63)).store(east, z);
    }
}

/// Inside the chunk, equal blocks have equal indices. Across a side the palettes differ, so each
/// see-through block is looked up in both.
#[inline(always)]
fn find_twins(simd: impl Lanes, chunks: &impl Neighborhood, twins: &mut [Sheet; 6]) {
    let own = chunks.chunk([0; 3]);
    let is_clear = |block| chunks.layer(block).is_some_and(|layer| layer != Layer::Opaque);
    *twins = [[0; 64]; 6];
    for (index, &block) in own.palette.iter().enumerate().filter(|(_, block)| is_clear(**block)) {
        for face in Face::ALL {
            let neighbor = chunks.chunk(face.normal());
            let Some(theirs) = neighbor.palette.iter().position(|&b| b == block) else { continue };
            let here = EntryOnSide { planes: own.planes, side: Plane::side(face), index };
            let side = Plane::side(face.opposite());
            let there = EntryOnSide { planes: neighbor.planes, side, index: theirs };
            select::add_matches(simd, here, there, &mut twins[face.index()]);
        }
    }
}
