//! A rectangle of block faces, in eight bytes.

use std::fmt;

use cuesta_world::{BlockId, Face, LocalPos};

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
//
// low word    ·· vvvvvv uuuuuu yyyyyy zzzzzz xxxxxx       the lowest block; the size less one
// high word   ··· LL fff 33221100 bbbbbbbbbbbbbbbb        layer, face, occlusion, block
#[derive(Clone, Copy, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Quad(pub(crate) u64);

pub(crate) const U_SHIFT: u32 = 18;
pub(crate) const V_SHIFT: u32 = 24;
pub(crate) const OCCLUSION_SHIFT: u32 = 16;
const FACE_SHIFT: u32 = 24;
const LAYER_SHIFT: u32 = 27;

/// The two axes in a face's plane, called u and v.
pub(crate) const fn tangents(face: Face) -> [usize; 2] {
    [[1, 2], [0, 2], [0, 1]][face.axis()]
}

/// The bits of a quad's high word that say what it is made of.
#[inline]
pub(crate) const fn material(block: BlockId, layer: Layer) -> u32 {
    block.0 as u32 | (layer as u32) << LAYER_SHIFT
}

/// The bits of a quad's high word that say where it looks.
#[inline]
pub(crate) const fn direction(face: Face) -> u32 {
    (face as u32) << FACE_SHIFT
}

impl Quad {
    #[inline]
    pub(crate) const fn from_words(low: u32, high: u32) -> Self {
        Self(low as u64 | (high as u64) << 32)
    }

    #[inline]
    fn high(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// The lowest of the blocks whose faces the quad covers.
    #[inline]
    pub fn min(self) -> LocalPos {
        LocalPos::new(self.0 as u8, (self.0 >> 12) as u8, (self.0 >> 6) as u8)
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
        [U_SHIFT, V_SHIFT].map(|shift| ((self.0 >> shift) as u8 & 63) + 1)
    }

    /// How many unit faces the quad covers.
    #[inline]
    pub fn area(self) -> u32 {
        self.extent().into_iter().map(u32::from).product()
    }

    /// The direction that the quad looks in.
    #[inline]
    pub fn face(self) -> Face {
        Face::ALL[(self.high() >> FACE_SHIFT & 7) as usize % 6]
    }

    /// The kind of block.
    #[inline]
    pub fn block(self) -> BlockId {
        BlockId(self.high() as u16)
    }

    /// The layer that the quad is drawn in.
    #[inline]
    pub fn layer(self) -> Layer {
        Layer::ALL[((self.high() >> LAYER_SHIFT & 3) as usize).min(2)]
    }

    #[inline]
    pub(crate) fn is_in(self, layer: Layer) -> bool {
        self.high() >> LAYER_SHIFT == layer as u32
    }

    /// The corners as (u, v) steps, counter-clockwise from the front.
    pub(crate) fn winding(self) -> [[u8; 2]; 4] {
        // u × v is the normal of +x, −y and +z.
        match self.face() {
            Face::PosX | Face::NegY | Face::PosZ => [[0, 0], [1, 0], [1, 1], [0, 1]],
            Face::NegX | Face::PosY | Face::NegZ => [[0, 0], [0, 1], [1, 1], [1, 0]],
        }
    }

    /// The four corners, from 0 to 64 along each axis, counter-clockwise seen from the front.
    pub fn corners(self) -> [[u8; 3]; 4] {
        let (face, [width, height]) = (self.face(), self.extent());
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
        let all = (self.high() >> OCCLUSION_SHIFT) as u8;
        self.winding().map(|[u, v]| all >> (2 * (u + 2 * v)) & 3)
    }

    /// The quad's unit faces. They have its occlusion, since only equal faces merge.
    pub fn unit_faces(self) -> impl Iterator<Item = Self> {
        self.slices(&[0, 1, 2])
    }

    /// The quad cut into pieces that are one block long along some axes: 0 for x, 1 for y, 2 for z.
    #[doc(hidden)]
    pub fn slices(self, axes: &[usize]) -> impl Iterator<Item = Self> + use<> {
        let (mut first, mut counts, tangents) = (self.0, [1; 2], tangents(self.face()));
        for (i, shift) in
            [U_SHIFT, V_SHIFT].into_iter().enumerate().filter(|(i, _)| axes.contains(&tangents[*i]))
        {
            (first, counts[i]) = (first & !(63 << shift), self.extent()[i].into());
        }
        let ([width, height], [u, v]) = (counts, tangents.map(|axis| [1, 1 << 12, 1 << 6][axis]));
        (0..width * height)
            .map(move |i: u64| Self(first.wrapping_add(i % width * u + i / width * v)))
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
