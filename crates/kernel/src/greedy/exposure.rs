//! Stage two: the faces of one direction that can be seen.
//!
//! A face shows unless the block in front of it is opaque, or is the same see-through block. Most
//! rows of a real chunk have no such face, so the result is a list of only the groups of four rows
//! that have one. No later stage touches the rest.

use crate::{Face, planes::Plane};

use super::{
    grid::{slot, step},
    occupancy::Occupancy,
};
use crate::simd::{Lanes, Side, Vector};

/// Groups of four rows, in the order of their rows.
#[derive(bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Groups {
    faces: [[u64; 4]; 1024],
    first_rows: [u16; 1024],
    len: usize,
}

impl Groups {
    /// Each group's first row, and its faces.
    #[inline(always)]
    pub(super) fn iter(&mut self) -> impl Iterator<Item = (usize, &mut [u64; 4])> {
        // The mask changes nothing, but shows the compiler that no index needs a check.
        self.first_rows[..self.len].iter().map(|&row| usize::from(row) & 4092).zip(&mut self.faces)
    }

    pub(super) fn find<L: Lanes, const FACE: usize>(
        &mut self,
        simd: L,
        occupancy: &Occupancy,
        planes: &[Plane],
    ) {
        simd.run(
            #[inline(always)]
            || {
                self.len = 0;
                let mut layers =
                    !occupancy.empty_layers & !hidden_layers(occupancy, Face::ALL[FACE]);
                while layers != 0 {
                    let y = layers.trailing_zeros() as usize & 63;
                    layers &= layers - 1;
                    match occupancy.clear_layers >> y & 1 == 1 {
                        true => self.find_in_layer::<L, FACE, true>(simd, occupancy, planes, y),
                        false => self.find_in_layer::<L, FACE, false>(simd, occupancy, planes, y),
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn find_in_layer<L: Lanes, const FACE: usize, const CLEAR: bool>(
        &mut self,
        simd: L,
        occupancy: &Occupancy,
        planes: &[Plane],
        y: usize,
    ) {
        let face = Face::ALL[FACE];
        let masks = &*occupancy.masks;
        let opaque = &masks.opaque[1];
        let [_, dy, dz] = face.normal();
        // Along x, a twin beyond the side can be dealt out with the opaque blocks there.
        let twins = if CLEAR { masks.twins[FACE][y] } else { 0 };
        let mut beyond = Side::new(simd, masks.beyond[FACE][y] | twins);
        let mut len = self.len;
        for z in (0..16).map(|group| 4 * group) {
            let here = slot(64 * y) + z;
            let rows = simd.at(opaque, here);
            let in_front = match face {
                Face::NegX => rows.up() | beyond.deal(false),
                Face::PosX => rows.down() | beyond.deal(true),
                _ => simd.at(opaque, step(here, dy, dz)),
            };
            let faces = if CLEAR {
                let twins = twins_in_front(simd, face, planes, &masks.twins[FACE], y, z);
                simd.at(&masks.filled, here) & !(in_front | twins)
            } else {
                rows & !in_front
            };
            // Always written and only sometimes kept, because a branch here would be a coin toss.
            self.faces[len & 1023] = faces.to_array();
            self.first_rows[len & 1023] = (64 * y + z) as u16;
            len += usize::from(faces.any());
        }
        self.len = len;
    }

    /// Drops the faces of the blocks at one coordinate along an axis.
    pub(super) fn remove_slice(&mut self, axis: usize, at: u8) {
        let at = usize::from(at);
        for (first, rows) in self.iter() {
            for (row, faces) in (first..).zip(rows) {
                match axis {
                    0 => *faces &= !(1 << at),
                    _ if at == [row >> 6, row & 63][axis - 1] => *faces = 0,
                    _ => {}
                }
            }
        }
    }
}

/// The layers that the summaries alone show to have no face in this direction.
#[inline(always)]
fn hidden_layers(occupancy: &Occupancy, face: Face) -> u64 {
    let beyond = &occupancy.masks.beyond[face.index()];
    let twins = &occupancy.masks.twins[face.index()];
    let solid = occupancy.solid_layers;
    let plain = occupancy.plain_layers;
    let has_twins = u64::from(occupancy.clear_layers != 0).wrapping_neg();
    let mut sealed = 0;
    for word in (0..64).rev() {
        sealed = sealed << 1 | u64::from(beyond[word] | twins[word] & has_twins == !0);
    }
    if face.axis() != 1 {
        return (solid | plain) & sealed;
    }

    let same = occupancy.repeated_layers;
    let sealed = u64::from(sealed == !0);
    if face.is_positive() {
        solid >> 1 | same | sealed << 63
    } else {
        solid << 1 | same << 1 | sealed
    }
}

/// The blocks of four rows that have their own kind in front of them. `across` answers for those
/// on the chunk's y and z sides.
#[inline(always)]
fn twins_in_front<L: Lanes>(
    simd: L,
    face: Face,
    planes: &[Plane],
    across: &[u64; 64],
    y: usize,
    z: usize,
) -> L::Vector {
    let word = Plane::ROWS + 64 * y + z;
    let [_, dy, dz] = face.normal();
    let mut differs = simd.splat(0);
    for plane in planes {
        let rows = simd.at(&plane.0, word);
        let in_front = match face {
            Face::NegX => rows.up(),
            Face::PosX => rows.down(),
            _ => simd.at(&plane.0, word.wrapping_add_signed((64 * dy + dz) as isize)),
        };
        differs = differs | (rows ^ in_front);
    }
    let on_side = match face {
        Face::NegX => return !(differs | simd.splat(1)),
        Face::PosX => return !(differs | simd.splat(1 << 63)),
        Face::NegY if y == 0 => return simd.at(across, z),
        Face::PosY if y == 63 => return simd.at(across, z),
        Face::NegZ if z == 0 => simd.load(&[!0, 0, 0, 0]),
        Face::PosZ if z == 60 => simd.load(&[0, 0, 0, !0]),
        _ => return !differs,
    };
    !(differs | on_side) | (simd.splat(across[y]) & on_side)
}
