//! The faces of far columns, in eight bytes each.

use std::{fmt, ops::Range};

use cuesta_world::Face;

use crate::{Layer, buffer::Buffer};

/// A face of one far column, or the level top of several in a row along x.
///
/// The bits are private and may change between releases; `cuesta-renderer` reads them directly.
//
// low word    yyyyyyyyyyyyyyyyy fff zzzzzz xxxxxx       height over the mesh's base; face; column
// high word   eeeeeeee ssssssss rrrrrggggggbbbbb        length less one; slope, or alpha and depth
#[derive(Clone, Copy, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct FarQuad([u32; 2]);

/// The most blocks that one quad rises.
const TALLEST: i32 = 256;
/// How far above its mesh's base a quad can start.
const RANGE: i32 = (1 << 17) - 1;

impl FarQuad {
    /// Its first column in the tile, as x and z.
    pub fn column(self) -> [u8; 2] {
        [self.0[0] as u8 & 63, (self.0[0] >> 6) as u8 & 63]
    }

    /// The direction that it looks in.
    pub fn face(self) -> Face {
        Face::ALL[(self.0[0] >> 12 & 7) as usize % 6]
    }

    /// The height of its lower edge over [`FarMesh::heights`]' start, in blocks.
    pub fn y(self) -> u32 {
        self.0[0] >> 15
    }

    /// For a side, its height in blocks. For a top or bottom, the columns that it covers along x.
    pub fn length(self) -> u32 {
        (self.0[1] >> 24) + 1
    }

    /// Its colour as sRGB bytes, to within 4 of the colour that it was given.
    pub fn color(self) -> [u8; 3] {
        [(11, 31), (5, 63), (0, 31)]
            .map(|(shift, most)| (((self.0[1] >> shift & most) * 255 + most / 2) / most) as u8)
    }
}

impl fmt::Debug for FarQuad {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "FarQuad({:?} of {:?} at {}, length {})",
            self.face(),
            self.column(),
            self.y(),
            self.length()
        )
    }
}

/// A colour in 16 bits.
#[inline]
pub(super) fn pack_color([r, g, b]: [u8; 3]) -> u16 {
    // Rounds `byte * 31 / 255` and `byte * 63 / 255` to the nearest, without dividing.
    let five = |byte: u8| (u16::from(byte) * 249 + 1014) >> 11;
    five(r) << 11 | (u16::from(g) * 253 + 505) >> 10 << 5 | five(b)
}

/// The faces of a far tile or of a seam, sorted by layer and then by direction.
#[derive(Clone, Debug)]
pub struct FarMesh {
    quads: Buffer<FarQuad>,
    /// Where each direction ends among the solid quads, and then among the liquid ones.
    ends: [u32; 12],
    heights: Range<i32>,
}

impl FarMesh {
    /// Every quad.
    pub fn quads(&self) -> &[FarQuad] {
        &self.quads
    }

    /// Where in [`FarMesh::quads`] the quads of one layer and direction are. None is cut-out.
    pub fn range(&self, layer: Layer, face: Face) -> Range<usize> {
        let group = 6 * usize::from(layer == Layer::Translucent) + face.index();
        let start = group.checked_sub(1).map_or(0, |before| self.ends[before]);
        if layer == Layer::Cutout { 0..0 } else { start as usize..self.ends[group] as usize }
    }

    /// The lowest and highest y that the quads reach.
    pub fn heights(&self) -> Range<i32> {
        self.heights.clone()
    }
}

/// How a face looks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Paint {
    pub(super) color: u16,
    /// For a solid, the lie of the land as two signed nibbles. For a liquid, its alpha and depth.
    pub(super) detail: u8,
    pub(super) liquid: bool,
}

/// Collects faces in any order. Their heights are absolute until the base is known.
#[derive(Default)]
pub(super) struct Builder {
    groups: [Vec<(i32, FarQuad)>; 12],
}

impl Builder {
    #[inline]
    fn group(&mut self, face: Face, paint: Paint) -> &mut Vec<(i32, FarQuad)> {
        &mut self.groups[6 * usize::from(paint.liquid) + face.index()]
    }

    #[inline]
    fn quad(face: Face, [x, z]: [usize; 2], length: i32, paint: Paint) -> FarQuad {
        let looks = u32::from(paint.color) | u32::from(paint.detail) << 16;
        FarQuad([(x | z << 6 | face.index() << 12) as u32, looks | ((length - 1) as u32) << 24])
    }

    /// Adds a top or a bottom. It lengthens the last one if that is just before it, and the same.
    #[inline(always)]
    pub(super) fn level(&mut self, face: Face, column: [usize; 2], y: i32, paint: Paint) {
        let (quad, group) = (Self::quad(face, column, 1, paint), self.group(face, paint));
        if let Some((last_y, last)) = group.last_mut() {
            // In one comparison, since on a slope each part of it is a coin toss.
            let continued = [last.0[0] + last.length(), last.0[1] & 0xff_ffff];
            if (*last_y == y) & (continued == quad.0) & (column[0] > 0) {
                last.0[1] += 1 << 24;
                return;
            }
        }
        group.push((y, quad));
    }

    #[inline(always)]
    pub(super) fn wall(
        &mut self,
        face: Face,
        column: [usize; 2],
        heights: Range<i32>,
        paint: Paint,
    ) {
        let mut y = heights.start.max(heights.end - RANGE);
        while y < heights.end {
            let length = TALLEST.min(heights.end - y);
            self.group(face, paint).push((y, Self::quad(face, column, length, paint)));
            y += length;
        }
    }

    /// Moves the faces into a mesh. Any that are too far under its highest to be stored are lifted.
    pub(super) fn finish(&mut self, mut quads: Buffer<FarQuad>) -> FarMesh {
        let (mut low, mut high) = (i32::MAX, i32::MIN);
        for (index, group) in self.groups.iter().enumerate() {
            let is_side = Face::ALL[index % 6].axis() != 1;
            for &(y, quad) in group {
                (low, high) =
                    (low.min(y), high.max(y + if is_side { quad.length() as i32 } else { 0 }));
            }
        }
        let base = low.max(high.saturating_sub(RANGE));
        quads.reserve_exact(self.groups.iter().map(Vec::len).sum());
        let ends =
            self.groups.each_mut().map(|group| {
                quads.extend(group.drain(..).map(|(y, FarQuad([a, b]))| {
                    FarQuad([a | ((y - base).max(0) as u32) << 15, b])
                }));
                quads.len() as u32
            });
        FarMesh { quads, ends, heights: base.min(high)..high }
    }
}
