//! The ambient occlusion of a model's faces.
//!
//! A face takes that of the four corners of its whole block, and whoever draws it blends those at its own
//! corners. On the block's side they are a cube's, from the layer of blocks in front. Within the block they
//! come from its own layer, so a slab is dark along a wall that stands beside it.

use cuesta_kernel::internal::corner_occlusion;
use cuesta_layout::quad;
use cuesta_world::{ModelFace, internal::FaceRule};

/// The occlusion that each of the three layers along each axis gives, at `3 * axis + layer`; then zeros.
pub(super) type Shades = [u8; 16];

pub(super) const NONE: Shades = [0; 16];
const UNSHADED: u32 = 9;

/// Which of a block's [`Shades`] a face takes.
pub(super) fn source(face: &ModelFace, rule: &FaceRule) -> u32 {
    let layer = match rule.contact {
        _ if !face.is_shaded => return UNSHADED,
        Some(_) => 2 * u32::from(rule.face.is_positive()),
        None => 1,
    };
    3 * rule.face.axis() as u32 + layer
}

/// Puts a facet's occlusion in the place of its [`source`].
#[inline]
pub(super) fn apply(template: u64, shades: &Shades) -> u64 {
    let shift = 32 + quad::OCCLUSION.shift;
    let source = template >> shift & 15;
    template ^ (source ^ u64::from(shades[source as usize])) << shift
}

/// `around` has bit `x + 3 * z + 9 * y` for each opaque cube among the 27 blocks.
#[inline]
pub(super) fn shades(around: u32) -> Shades {
    let level = |y: usize| around as usize >> (9 * y) & 511;
    // The same bits again, with the layers along x and along z as runs of nine.
    let by_x = BY_X[level(0)] | BY_X[level(1)] << 1 | BY_X[level(2)] << 2;
    let by_z = BY_Z[level(0)] | BY_Z[level(1)] << 3 | BY_Z[level(2)] << 6;
    let mut shades = NONE;
    for (axis, layers) in [by_x, around, by_z].into_iter().enumerate() {
        for layer in 0..3 {
            shades[3 * axis + layer] = CORNERS[layers as usize >> (9 * layer) & 511];
        }
    }
    shades
}

static BY_X: [u32; 512] = spread(9, 3);
static BY_Z: [u32; 512] = spread(1, 9);

/// For each level of nine blocks, the same with bit `x + 3 * z` moved to `x * x_step + z * z_step`.
const fn spread(x_step: usize, z_step: usize) -> [u32; 512] {
    let mut table = [0; 512];
    let mut level = 1usize;
    while level < 512 {
        let bit = level.trailing_zeros() as usize;
        table[level] = table[level & (level - 1)] | 1 << (bit % 3 * x_step + bit / 3 * z_step);
        level += 1;
    }
    table
}

/// For each layer of nine blocks, as bits `u + 3 * v`: two bits for each corner of the middle one.
static CORNERS: [u8; 512] = {
    let mut table = [0; 512];
    let mut i = 0;
    while i < 512 * 4 {
        let (layer, corner) = (i / 4, i % 4);
        let (u, v) = (2 * (corner % 2), 2 * (corner / 2));
        let along_u = layer >> (u + 3) & 1 == 1;
        let along_v = layer >> (1 + 3 * v) & 1 == 1;
        let between = layer >> (u + 3 * v) & 1 == 1;
        table[layer] |= corner_occlusion(along_u, along_v, between) << (2 * corner);
        i += 1;
    }
    table
};
