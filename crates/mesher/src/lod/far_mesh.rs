//! The faces of far columns, in eight bytes each.

use std::{fmt, ops::Range};

use cuesta_kernel::internal::{Buffer, Submesh};
use cuesta_layout::far_quad as layout;
use cuesta_world::Face;

use crate::{FarLight, Layer};

/// A face of one far column, or the level top of several in a row along x.
///
/// The bits are private and may change between releases; `cuesta-renderer` reads them directly.
#[derive(Clone, Copy, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct FarQuad([u32; 2]);

/// The most blocks that one quad rises.
pub(super) const TALLEST: i32 = layout::EXTENT.max as i32 + 1;
/// How far above its mesh's base a quad can start.
pub(super) const RANGE: i32 = layout::Y.max as i32;
/// Where a [`Material`]'s `detail` is in a quad's second word.
const DETAIL_SHIFT: u32 = layout::SLOPE_X.shift;

impl FarQuad {
    /// Its first column in the tile, as x and z.
    pub fn column(self) -> [u8; 2] {
        [layout::X.get(self.0) as u8, layout::Z.get(self.0) as u8]
    }

    /// The direction that it looks in.
    pub fn face(self) -> Face {
        Face::ALL[layout::FACE.get(self.0) as usize % 6]
    }

    /// The height of its lower edge over [`FarMesh::heights`]' start, in blocks.
    pub fn y(self) -> u32 {
        layout::Y.get(self.0)
    }

    /// For a side, its height in blocks. For a top or bottom, the columns that it covers along x.
    pub fn length(self) -> u32 {
        let field = if self.face().axis() == 1 { layout::RUN } else { layout::EXTENT };
        field.get(self.0) + 1
    }

    /// Its colour as sRGB bytes, to within 4 of the colour that it was given.
    pub fn color(self) -> [u8; 3] {
        [layout::RED, layout::GREEN, layout::BLUE]
            .map(|field| ((field.get(self.0) * 255 + field.max / 2) / field.max) as u8)
    }

    /// A quad at the base of its mesh.
    #[inline]
    pub(super) fn new(face: Face, [x, z]: [usize; 2], length: i32, material: Material) -> Self {
        let place =
            layout::X.put(x as u32) | layout::Z.put(z as u32) | layout::FACE.put(face as u32);
        let looks = u32::from(material.color) | u32::from(material.detail) << DETAIL_SHIFT;
        let quarters = if face == Face::PosY { material.depth_quarters.into() } else { 0 };
        let extent = layout::EXTENT.put((length - 1) as u32) | layout::DEPTH_QUARTERS.put(quarters);
        Self([place, looks | extent])
    }

    /// Lifts a quad from the base of its mesh.
    #[inline]
    pub(super) fn at_y(self, y: i32) -> Self {
        let [place, looks] = self.0;
        Self([place | layout::Y.put(y as u32), looks])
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
pub(crate) fn pack_color([r, g, b]: [u8; 3]) -> u16 {
    // Rounds `byte * 31 / 255` and `byte * 63 / 255` to the nearest, without dividing.
    let five = |byte: u8| (u16::from(byte) * 249 + 1014) >> 11;
    let six = |byte: u8| (u16::from(byte) * 253 + 505) >> 10;
    five(r) << layout::RED.shift | six(g) << layout::GREEN.shift | five(b) << layout::BLUE.shift
}

/// A liquid's depth in quarters of a block, which is fine enough to show no bands. Past 15 blocks it looks
/// no different.
#[inline]
pub(super) fn quarters_deep(blocks: f32) -> u8 {
    (4.0 * blocks + 0.5).clamp(1.0, 4.0 * layout::DEPTH.max as f32) as u8
}

/// The `detail` of a solid's [`Material`].
#[inline]
pub(super) const fn pack_slope(x: u8, z: u8) -> u8 {
    x << (layout::SLOPE_X.shift - DETAIL_SHIFT) | z << (layout::SLOPE_Z.shift - DETAIL_SHIFT)
}

/// The `detail` of a liquid's [`Material`].
#[inline]
const fn pack_liquid(alpha: u8, depth: u8) -> u8 {
    alpha << (layout::ALPHA.shift - DETAIL_SHIFT) | depth << (layout::DEPTH.shift - DETAIL_SHIFT)
}

/// The faces of a far tile or of a seam, sorted by layer and then by direction.
#[derive(Clone, Debug)]
pub struct FarMesh {
    pub(super) quads: Buffer<FarQuad>,
    pub(super) lights: Vec<FarLight>,
    /// Where each direction ends among the solid quads, and then among the liquid ones.
    pub(super) ends: [u32; 12],
    pub(super) heights: Range<i32>,
    /// With the level that they were made for.
    pub(crate) submeshes: Option<(u8, Vec<Submesh>)>,
}

impl FarMesh {
    /// Every quad.
    pub fn quads(&self) -> &[FarQuad] {
        &self.quads
    }

    /// The light on each quad, or nothing if they are all under the open sky.
    pub fn lights(&self) -> &[FarLight] {
        &self.lights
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
pub(super) struct Material {
    pub(super) color: u16,
    /// For a solid, the lie of the land as two signed nibbles. For a liquid, its alpha and depth.
    pub(super) detail: u8,
    /// What a liquid is deeper than its `detail` says.
    pub(super) depth_quarters: u8,
    pub(super) liquid: bool,
    pub(super) light: FarLight,
}

impl Material {
    /// That of a liquid, whose depth is as [`quarters_deep`] gives it.
    #[inline]
    pub(super) fn liquid(color: u16, alpha: u8, depth: u8) -> Self {
        let fifteenths = (alpha.saturating_add(8) / 17).clamp(1, 14);
        Self {
            liquid: true,
            depth_quarters: depth % 4,
            ..Self::solid(color, pack_liquid(fifteenths, depth / 4))
        }
    }

    #[inline]
    pub(super) const fn solid(color: u16, slope: u8) -> Self {
        Self { color, detail: slope, depth_quarters: 0, liquid: false, light: FarLight::OPEN_SKY }
    }

    #[inline]
    pub(super) fn in_light(self, light: FarLight) -> Self {
        Self { light, ..self }
    }
}

/// Collects faces in any order. Their heights are absolute until the base is known.
#[derive(Default)]
pub(super) struct Builder {
    groups: [Vec<Placed>; 12],
}

struct Placed {
    y: i32,
    quad: FarQuad,
    light: FarLight,
}

impl Builder {
    #[inline]
    fn group(&mut self, face: Face, material: Material) -> &mut Vec<Placed> {
        &mut self.groups[6 * usize::from(material.liquid) + face.index()]
    }

    /// Adds a top or a bottom. It lengthens the last one if that is just before it, and the same.
    #[inline(always)]
    pub(super) fn horizontal(
        &mut self,
        face: Face,
        column: [usize; 2],
        y: i32,
        material: Material,
    ) {
        let quad = FarQuad::new(face, column, 1, material);
        let group = self.group(face, material);
        if let Some(Placed { y: last_y, quad: last, light }) = group.last_mut() {
            // In one comparison, since on a slope each part of it is a coin toss.
            let length = layout::RUN.get(last.0) + 1;
            let continued = [last.0[0] + layout::X.put(length), last.0[1] & !layout::RUN.mask()];
            if (*last_y == y) & (continued == quad.0) & (column[0] > 0) & (*light == material.light)
            {
                last.0[1] += layout::RUN.put(1);
                return;
            }
        }
        group.push(Placed { y, quad, light: material.light });
    }

    /// Adds a side, as several quads if it is too tall for one.
    #[inline(always)]
    pub(super) fn wall(
        &mut self,
        face: Face,
        column: [usize; 2],
        heights: Range<i32>,
        material: Material,
    ) {
        let mut y = heights.start.max(heights.end.saturating_sub(RANGE));
        while y < heights.end {
            let length = TALLEST.min(heights.end - y);
            let quad = FarQuad::new(face, column, length, material);
            self.group(face, material).push(Placed { y, quad, light: material.light });
            y += length;
        }
    }

    /// Moves the faces into a mesh. Any that are too far under its highest to be stored are lifted.
    pub(super) fn finish(&mut self, mut quads: Buffer<FarQuad>) -> FarMesh {
        let mut low = i32::MAX;
        let mut high = i32::MIN;
        let mut has_light = false;
        for (index, group) in self.groups.iter().enumerate() {
            let is_side = Face::ALL[index % 6].axis() != 1;
            for &Placed { y, quad, light } in group {
                has_light |= light != FarLight::OPEN_SKY;
                let rise = if is_side { quad.length() as i32 } else { 0 };
                low = low.min(y);
                high = high.max(y + rise);
            }
        }
        let base = low.max(high.saturating_sub(RANGE));
        let count = self.groups.iter().map(Vec::len).sum();
        let mut lights = Vec::new();
        if has_light {
            lights.reserve_exact(count);
            self.groups.iter().for_each(|group| lights.extend(group.iter().map(|it| it.light)));
        }
        quads.reserve_exact(count);
        let ends = self.groups.each_mut().map(|group| {
            quads.extend(group.drain(..).map(|it| it.quad.at_y((it.y - base).max(0))));
            quads.len() as u32
        });
        FarMesh { quads, lights, ends, heights: base.min(high)..high, submeshes: None }
    }
}
