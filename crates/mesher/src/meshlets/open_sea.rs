//! A far tile's sea is a quad for each row of columns. From a low eye those are slivers, and each costs as
//! much as a row of whole pixels. So where the water is deep, equal rows become one quad.

use cuesta_layout::far_quad::{DEEP_ROWS, DEPTH, DEPTH_QUARTERS, FACE, X, Z};
use cuesta_world::Face;

use super::bounds::{AnyQuad, Bounds};
use crate::{FarLight, FarQuad};

/// A far quad of liquid, which may be [`DEEP_ROWS`].
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct SeaQuad([u32; 2]);

impl SeaQuad {
    /// Its first row, and how many it has.
    fn rows(self) -> (FarQuad, u32) {
        let Self(words @ [place, looks]) = self;
        if FACE.get(words) != DEEP_ROWS {
            return (bytemuck::cast(words), 1);
        }
        let first = [
            place & !FACE.mask() | FACE.put(Face::PosY as u32),
            looks & !DEPTH_QUARTERS.mask() | DEPTH.mask(),
        ];
        (bytemuck::cast(first), 1 + DEPTH.get(words) + (DEPTH.max + 1) * DEPTH_QUARTERS.get(words))
    }

    /// With one more row, if that is deep, the same, and next to its last.
    fn joined(self, row: FarQuad) -> Option<Self> {
        let (first, count) = self.rows();
        let words @ [place, looks]: [u32; 2] = bytemuck::cast(first);
        let is_deep = first.face() == Face::PosY && DEPTH.get(words) == DEPTH.max;
        let is_next = bytemuck::cast::<FarQuad, [u32; 2]>(row) == [place + Z.put(count), looks];
        let number =
            DEPTH.put(count % (DEPTH.max + 1)) | DEPTH_QUARTERS.put(count / (DEPTH.max + 1));
        (is_deep && is_next).then_some(Self([
            place & !FACE.mask() | FACE.put(DEEP_ROWS),
            looks & !DEPTH.mask() | number,
        ]))
    }
}

impl AnyQuad for SeaQuad {
    #[inline]
    fn bounds(self) -> Bounds {
        let (first, count) = self.rows();
        let bounds = first.bounds();
        Bounds { high: bounds.high.with_z(bounds.low.z + count as i32), ..bounds }
    }
}

/// The liquid quads of a tile, and their lights if it has any.
pub(super) fn merged(quads: &[FarQuad], lights: &[FarLight]) -> (Vec<SeaQuad>, Vec<FarLight>) {
    let mut merged: Vec<SeaQuad> = Vec::new();
    let mut merged_lights = Vec::new();
    // For each x, the last quad that starts there.
    let mut last = [None::<usize>; 64];
    for (index, &quad) in quads.iter().enumerate() {
        let light = lights.get(index);
        let x = X.get(bytemuck::cast::<FarQuad, [u32; 2]>(quad)) as usize;
        let before = last[x].filter(|&before| merged_lights.get(before) == light);
        match before.and_then(|before| Some((before, merged[before].joined(quad)?))) {
            Some((before, joined)) => merged[before] = joined,
            None => {
                last[x] = Some(merged.len());
                merged.push(bytemuck::cast(quad));
                merged_lights.extend(light);
            }
        }
    }
    (merged, merged_lights)
}
