//! The faces of blocks that are not cubes. To the cubes round them they count as air.
//!
//! They are found as rows of bits, and then taken one at a time. Which faces a block has depends only on
//! its shape and those of six neighbours, and a build has few such cases. So each is worked out once, by
//! `cases`, and from then on a block costs a look-up and a copy. `occlusion` darkens the corners.

mod cases;
mod occlusion;

use cuesta_kernel::internal::{Finder, OpaqueCubes, has_occlusion, simd_of, vectorize};
use cuesta_layout::quad;
use cuesta_world::{
    BlockId, Face, Snapshot,
    glam::IVec3,
    internal::{Plane, Planes, entry_bit, planes_of, shape_of},
};

use self::cases::{Case, Cases, ShapeNumber};
use super::block_at;
use crate::{Facet, MeshOptions};

/// For each face, the bit of the block beyond it in [`OpaqueCubes::around`].
const BEYOND: [u32; 6] = [12, 14, 4, 22, 10, 16];

/// For each face, the step to the block beyond it, with blocks counted along x, then z, then y.
static STEPS: [isize; 6] = [-1, 1, -4096, 4096, -64, 64];

/// One entry of the chunk's palette.
#[derive(Clone, Copy)]
struct Entry {
    block: BlockId,
    shape: ShapeNumber,
    /// Whether its faces depend on what is round it, as a plant's do not.
    looks_around: bool,
    /// The sides on which a neighbour may change its faces, and those on which glass may, as bits.
    touching: u8,
    joining: u8,
}

/// One thread's memory for meshing models.
pub(crate) struct ModelMesher {
    cases: Cases,
    finder: Finder,
    entries: Vec<Entry>,
    /// A bit for each layer that may have a model.
    layers: u64,
    /// Whether a closed edge of the world passes through the chunk.
    has_walls: bool,
    /// Where the models are, by y and then z, with an empty row or layer beyond each side.
    rows: Box<[[u64; 66]; 66]>,
}

impl ModelMesher {
    pub(crate) fn new() -> Self {
        let rows = bytemuck::zeroed_box();
        Self {
            cases: Cases::default(),
            finder: Finder::default(),
            entries: Vec::new(),
            layers: 0,
            has_walls: false,
            rows,
        }
    }

    /// Takes up a chunk. Returns a bit for each layer whose models need to know the cubes round them.
    pub(super) fn begin(&mut self, snapshot: &Snapshot) -> u64 {
        let (chunk, registry) = (planes_of(snapshot.chunk([0; 3])), snapshot.registry());
        self.layers = 0;
        if chunk.palette.iter().all(|&block| registry.model_faces(block).is_empty()) {
            return 0;
        }
        self.cases.forget_if_full();
        self.entries.clear();
        let (mut models, mut looking) = (0, 0);
        for (index, &block) in chunk.palette.iter().enumerate() {
            let shape = shape_of(registry, block);
            let touching = shape.touching_sides | shape.joining_sides;
            let looks_around = touching != 0 || shape.faces.iter().any(|face| face.is_shaded);
            models |= if shape.faces.is_empty() { 0 } else { entry_bit(index) };
            looking |= if looks_around { entry_bit(index) } else { 0 };
            let number = self.cases.number(registry, block);
            self.entries.push(Entry {
                block,
                shape: number,
                looks_around,
                touching,
                joining: shape.joining_sides,
            });
        }
        let layers_with =
            |entries: u32| (0..64).map(|y| u64::from(chunk.layers[y] & entries != 0) << y).sum();
        self.layers = layers_with(models);
        layers_with(looking)
    }

    /// Adds the facets of the chunk that was taken up, whose cubes have been meshed since.
    pub(super) fn add_facets(
        &mut self,
        snapshot: &Snapshot,
        cubes: OpaqueCubes,
        options: MeshOptions,
        facets: &mut Vec<Facet>,
    ) {
        if self.layers == 0 {
            return;
        }
        let chunk = planes_of(snapshot.chunk([0; 3]));
        self.finder.choose(chunk, |block| !snapshot.registry().model_faces(block).is_empty());
        for y in bits(self.layers | self.layers << 1 | self.layers >> 1) {
            let rows = self.rows[y + 1][1..].first_chunk_mut().expect("a layer has 66 rows");
            match self.layers >> y & 1 {
                0 => rows.fill(0),
                _ => self.finder.layer(simd_of(options), chunk, y, rows),
            }
        }
        let is_shaded = has_occlusion(options);
        self.has_walls = Face::ALL.iter().any(|&side| snapshot.wall(side).is_some());
        // The gain here is from the newer instructions for bits, which come with the vectors.
        vectorize(
            simd_of(options),
            #[inline(always)]
            || {
                for y in bits(self.layers) {
                    let filled = (0..64).map(|z| u64::from(self.rows[y + 1][z + 1] != 0) << z);
                    for z in bits(filled.sum()) {
                        for x in bits(self.rows[y + 1][z + 1]) {
                            self.add_block(snapshot, chunk, cubes, [x, y, z], is_shaded, facets);
                        }
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn add_block(
        &mut self,
        snapshot: &Snapshot,
        chunk: Planes,
        cubes: OpaqueCubes,
        pos: [usize; 3],
        is_shaded: bool,
        facets: &mut Vec<Facet>,
    ) {
        let [x, y, z] = pos;
        let entry = self.entries[index_at(chunk, 64 * y + z, x)];
        let mut case = Case::alone(entry.shape);
        let mut shades = occlusion::NONE;
        if entry.looks_around {
            let around = cubes.around(64 * y + z, x as u32);
            self.find_neighbors(snapshot, chunk, entry, pos, around, &mut case);
            shades = occlusion::shades(if is_shaded { around } else { 0 });
        }
        let place = quad::X.put(x as u32) | quad::Y.put(y as u32) | quad::Z.put(z as u32);
        let own = u64::from(place) | u64::from(quad::BLOCK.put(entry.block.0.into())) << 32;
        let finish = |&template: &u64| {
            bytemuck::cast::<u64, Facet>(occlusion::apply(template, &shades) | own)
        };
        facets.extend(self.cases.faces(case).iter().map(finish));
    }

    /// Most neighbours are air or opaque cubes, which the rows of bits tell without looking them up.
    #[inline(always)]
    fn find_neighbors(
        &mut self,
        snapshot: &Snapshot,
        chunk: Planes,
        entry: Entry,
        pos: [usize; 3],
        around: u32,
        case: &mut Case,
    ) {
        let [x, y, z] = pos;
        let row = |y: usize, z: usize| self.rows[y][z] >> x;
        let here = self.rows[y + 1][z + 1];
        let models = [
            here << 1 >> x,
            here >> 1 >> x,
            row(y, z + 1),
            row(y + 2, z + 1),
            row(y + 1, z),
            row(y + 1, z + 2),
        ];
        let opaque = sides_where(|side| around >> BEYOND[side] & 1 == 1) & entry.touching;
        let outside = sides_where(|side| pos[side / 2] == 63 * (side % 2));
        let unknown =
            (sides_where(|side| models[side] & 1 == 1) | entry.joining) & entry.touching & !opaque;
        case.opaque_sides = opaque;

        for side in bits((unknown & !outside).into()) {
            let place = (4096 * y + 64 * z + x).wrapping_add_signed(STEPS[side]);
            case.neighbors[side] = self.entries[index_at(chunk, place / 64, place % 64)].shape;
        }
        for side in bits((outside & entry.touching & !opaque).into()) {
            let beyond =
                IVec3::from(pos.map(|it| it as i32)) + IVec3::from(Face::ALL[side].normal());
            case.neighbors[side] =
                self.cases.number(snapshot.registry(), block_at(snapshot, beyond));
        }
        if self.has_walls {
            let is_walled =
                |side: usize| snapshot.wall(Face::ALL[side]) == Some(pos[side / 2] as u8);
            case.walled_sides = sides_where(is_walled) & entry.touching;
        }
    }
}

/// A block's place in its chunk's palette.
#[inline]
fn index_at(chunk: Planes, row: usize, x: usize) -> usize {
    let bit = |plane: &Plane| (plane.rows()[row & 4095] >> (x & 63) & 1) as usize;
    chunk.planes.iter().rfold(0, |index, plane| index << 1 | bit(plane))
}

/// A bit for each of the six sides that passes a test.
#[inline]
fn sides_where(test: impl Fn(usize) -> bool) -> u8 {
    (0..6).map(|side| u8::from(test(side)) << side).sum()
}

/// The places of a word's set bits, from the lowest.
#[inline]
fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then_some(word.trailing_zeros() as usize & 63);
        word &= word.wrapping_sub(1);
        place
    })
}
