//! Which blocks of a stored chunk are alike. Only those near a face are compared.

use super::select::planes_in_use;
use crate::{
    Face,
    greedy::{
        Groups, Masks, Sheet,
        grid::{slot, step},
        set_bits,
    },
    planes::{Plane, Planes, only_entry},
    simd::{Lanes, Rows},
};

/// Fills [`Masks::same`] and [`Masks::twins`] in. `twins` has, for each side, the see-through
/// blocks on it that touch their own kind beyond it.
pub(super) fn compare(
    simd: impl Lanes,
    chunk: Planes,
    surface: &Groups,
    twins: &[Sheet; 6],
    masks: &mut Masks,
) {
    simd.run(
        #[inline(always)]
        move || {
            answer_for_the_rest(chunk, masks);
            compare_groups(simd, chunk, surface, masks);
            if masks.clear_layers != 0 {
                place_twins(twins, masks);
            }
        },
    );
}

/// A see-through block asks whether the next one is its twin, even where that one is far from any
/// face, and so is never compared. It is then a twin only if both layers are all of one kind.
#[inline(always)]
fn answer_for_the_rest(chunk: Planes, masks: &mut Masks) {
    let [_, along_y, along_z] = &mut masks.same;
    for y in set_bits(masks.clear_layers & masks.layers) {
        let summary = chunk.layers[y];
        let is_repeated =
            only_entry(summary).is_some() && chunk.layers.get(y + 1) == Some(&summary);
        along_y[step(slot(64 * y), 1, 0)..][..64].fill(u64::from(is_repeated).wrapping_neg());
        along_z[slot(64 * y)..][..64].fill(0);
    }
}

#[inline(always)]
fn compare_groups<L: Lanes>(simd: L, chunk: Planes, groups: &Groups, masks: &mut Masks) {
    for row in groups.iter(simd) {
        let present = chunk.layers[row / 64] | chunk.layers[(row / 64).saturating_sub(1)];
        // Nothing in this chunk is before x = 0.
        let mut differs = [simd.splat_row(1), simd.splat_row(0), simd.splat_row(0)];
        for plane in planes_in_use(chunk.planes, present) {
            let word = Plane::ROWS + row;
            let own = simd.rows(&plane.0, word);
            differs[0] = differs[0] | own ^ own.shl(1);
            differs[1] = differs[1] | own ^ simd.rows(&plane.0, word - 64);
            differs[2] = differs[2] | own ^ simd.rows(&plane.0, word - 1);
        }
        for (differs, same) in differs.into_iter().zip(&mut masks.same) {
            (!differs).store(same, slot(row));
        }
    }
}

/// The four sides that are whole rows go into the grids.
#[inline(always)]
fn place_twins(twins: &[Sheet; 6], masks: &mut Masks) {
    let twins = |face: Face| &twins[face.index()];
    masks.twins = [*twins(Face::NegX), *twins(Face::PosX)];
    let [_, along_y, along_z] = &mut masks.same;
    along_y[slot(0)..][..64].copy_from_slice(twins(Face::NegY));
    along_y[step(slot(0), 64, 0)..][..64].copy_from_slice(twins(Face::PosY));
    for y in set_bits(masks.clear_layers) {
        along_z[slot(64 * y)] = twins(Face::NegZ)[y];
        along_z[slot(64 * y) + 64] = twins(Face::PosZ)[y];
    }
}
