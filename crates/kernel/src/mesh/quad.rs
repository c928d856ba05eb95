//! A rectangle of block faces, in eight bytes.

use std::fmt;

use cuesta_layout::quad as layout;

use crate::{BlockId, Face, LocalPos};

/// The groups of quads that need different drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Layer {
    /// Drawn as they are.
    Opaque,
    /// Drawn without their clear texels.
    Cutout,
    /// Blended, after everything else.
    Translucent,
}

impl Layer {
    /// All three, in the order in which they are stored and drawn.
    pub const ALL: [Self; 3] = [Self::Opaque, Self::Cutout, Self::Translucent];
}

/// Equal faces of neighbouring blocks, as one rectangle. Coordinates are within the chunk.
///
/// The bits are private and may change between releases; `cuesta-renderer` reads them directly.
#[derive(Clone, Copy, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Quad(pub(crate) u64);

pub(crate) const U_SHIFT: u32 = layout::EXTENT_U.shift;
pub(crate) const V_SHIFT: u32 = layout::EXTENT_V.shift;
pub(crate) const OCCLUSION_SHIFT: u32 = layout::OCCLUSION.shift;
const _: () = assert!(Layer::Translucent as u32 == layout::LAYER_TRANSLUCENT);

/// The two axes in a face's plane, called u and v.
#[inline]
pub const fn tangents(face: Face) -> [usize; 2] {
    [[1, 2], [0, 2], [0, 1]][face.axis()]
}

/// A face's corners as (u, v) steps, counter-clockwise from the front.
#[inline]
pub(crate) const fn winding(face: Face) -> [[u8; 2]; 4] {
    // u × v is the normal of +x, −y and +z.
    match face {
        Face::PosX | Face::NegY | Face::PosZ => [[0, 0], [1, 0], [1, 1], [0, 1]],
        Face::NegX | Face::PosY | Face::NegZ => [[0, 0], [0, 1], [1, 1], [1, 0]],
    }
}

/// The low word of a quad that covers one block's face.
#[inline]
pub(crate) fn position(pos: LocalPos) -> u32 {
    let [x, y, z] = pos.to_array().map(u32::from);
    layout::X.put(x) | layout::Y.put(y) | layout::Z.put(z)
}

/// The bits of a quad's high word that say what it is made of.
#[inline]
pub(crate) const fn material(block: BlockId, layer: Layer) -> u32 {
    layout::BLOCK.put(block.0 as u32) | layout::LAYER.put(layer as u32)
}

/// The bits of a quad's high word that say where it looks.
#[inline]
pub(crate) const fn direction(face: Face) -> u32 {
    layout::FACE.put(face as u32)
}

impl Quad {
    #[inline]
    pub(crate) const fn from_words(low: u32, high: u32) -> Self {
        Self(low as u64 | (high as u64) << 32)
    }

    #[inline]
    pub(crate) fn words(self) -> [u32; 2] {
        [self.0 as u32, (self.0 >> 32) as u32]
    }

    /// The lowest of the blocks whose faces the quad covers.
    #[inline]
    pub fn min(self) -> LocalPos {
        let words = self.words();
        LocalPos::new(
            layout::X.get(words) as u8,
            layout::Y.get(words) as u8,
            layout::Z.get(words) as u8,
        )
    }

    /// How many blocks the quad covers along x, y and z. Along its normal that is 1.
    #[inline]
    pub fn size(self) -> [u8; 3] {
        let (mut size, [u, v]) = ([1; 3], tangents(self.face()));
        [size[u], size[v]] = self.extent();
        size
    }

    #[inline]
    fn extent(self) -> [u8; 2] {
        [layout::EXTENT_U, layout::EXTENT_V].map(|field| field.get(self.words()) as u8 + 1)
    }

    /// How many unit faces the quad covers.
    #[inline]
    pub fn area(self) -> u32 {
        self.extent().into_iter().map(u32::from).product()
    }

    /// The direction that the quad looks in.
    #[inline]
    pub fn face(self) -> Face {
        Face::ALL[layout::FACE.get(self.words()) as usize % 6]
    }

    /// The kind of block.
    #[inline]
    pub fn block(self) -> BlockId {
        BlockId(layout::BLOCK.get(self.words()) as u16)
    }

    /// The layer that the quad is drawn in.
    #[inline]
    pub fn layer(self) -> Layer {
        Layer::ALL[(layout::LAYER.get(self.words()) as usize).min(2)]
    }

    /// The corners as (u, v) steps, counter-clockwise from the front.
    pub(crate) fn winding(self) -> [[u8; 2]; 4] {
        winding(self.face())
    }

    /// The four corners, from 0 to 64 along each axis, counter-clockwise seen from the front.
    pub fn corners(self) -> [[u8; 3]; 4] {
        let face = self.face();
        let [width, height] = self.extent();
        let [u, v] = tangents(face);
        self.winding().map(|[along_u, along_v]| {
            let mut corner = self.min().to_array();
            corner[face.axis()] += u8::from(face.is_positive());
            corner[u] += along_u * width;
            corner[v] += along_v * height;
            corner
        })
    }

    /// The ambient occlusion at each of [`Quad::corners`], from 0 in the open to 3 in a nook.
    pub fn occlusion(self) -> [u8; 4] {
        let all = layout::OCCLUSION.get(self.words()) as u8;
        self.winding().map(|[u, v]| all >> (2 * (u + 2 * v)) & 3)
    }

    /// The quad's unit faces. They have its occlusion, since only equal faces merge.
    #[inline]
    pub fn unit_faces(self) -> impl Iterator<Item = Self> {
        self.slices([true; 3])
    }

    /// The quad cut into pieces that are one block long along each of x, y and z for which
    /// `is_cut` is true. Sorting translucent quads needs this. The pieces have its occlusion.
    #[inline]
    pub fn slices(self, is_cut: [bool; 3]) -> impl Iterator<Item = Self> {
        let [mut low, high] = self.words();
        let axes = tangents(self.face());
        let mut counts = [1; 2];
        for (i, extent) in [layout::EXTENT_U, layout::EXTENT_V].into_iter().enumerate() {
            if is_cut[axes[i]] {
                counts[i] = extent.get(self.words()) + 1;
                low &= !extent.mask();
            }
        }
        let [width, height] = counts;
        let [step_u, step_v] = axes.map(|axis| [layout::X, layout::Y, layout::Z][axis].put(1));
        let first = Self::from_words(low, high).0;
        let mut u = 0;
        let mut v = 0;
        (0..width * height).map(move |_| {
            let offset = u * step_u + v * step_v;
            u += 1;
            if u == width {
                u = 0;
                v += 1;
            }
            Self(first.wrapping_add(offset.into()))
        })
    }
}

impl fmt::Debug for Quad {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Quad")
            .field("min", &self.min().to_array())
            .field("size", &self.size())
            .field("face", &self.face())
            .field("block", &self.block().0)
            .field("occlusion", &self.occlusion())
            .finish()
    }
}
