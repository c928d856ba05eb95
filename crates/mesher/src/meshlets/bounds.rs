//! The boxes round quads, facets and far quads.

use cuesta_kernel::internal::Meshlet;
use cuesta_layout::{meshlet, quad};
use cuesta_world::{Face, glam::IVec3};

use crate::{Facet, FarQuad, Quad};

/// The directions of a meshlet that is never culled by its facing.
pub(super) const EVERY_FACE: u32 = meshlet::FACES.max;

/// A quad's direction and box: x and z in columns, y in blocks.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) face: Face,
    pub(super) low: IVec3,
    pub(super) high: IVec3,
}

/// A quad of a chunk or of a far tile. Each is eight bytes.
pub(super) trait AnyQuad: bytemuck::Pod {
    fn bounds(self) -> Bounds;
}

impl AnyQuad for Quad {
    #[inline]
    fn bounds(self) -> Bounds {
        let low = IVec3::from(self.min().to_array().map(i32::from));
        let size = IVec3::from(self.size().map(i32::from));
        Bounds { face: self.face(), low, high: low + size }
    }
}

impl AnyQuad for Facet {
    #[inline]
    fn bounds(self) -> Bounds {
        let low = IVec3::from(self.pos().to_array().map(i32::from));
        Bounds { face: self.face(), low, high: low + 1 }
    }
}

/// Translucent quads and facets are sorted together.
impl AnyQuad for u64 {
    #[inline]
    fn bounds(self) -> Bounds {
        match is_facet(self) {
            true => bytemuck::cast::<u64, Facet>(self).bounds(),
            false => bytemuck::cast::<u64, Quad>(self).bounds(),
        }
    }
}

impl AnyQuad for FarQuad {
    #[inline]
    fn bounds(self) -> Bounds {
        let [x, z] = self.column().map(i32::from);
        let low = IVec3::new(x, self.y() as i32, z);
        let length = self.length() as i32;
        let size = if self.face().axis() == 1 { [length, 0, 1] } else { [1, length, 1] };
        Bounds { face: self.face(), low, high: low + IVec3::from(size) }
    }
}

pub(super) fn words(item: u64) -> [u32; 2] {
    bytemuck::cast(item)
}

pub(super) fn is_facet(item: u64) -> bool {
    quad::IS_FACET.get(words(item)) == 1
}

/// The meshlet of some quads, which are `T`s.
pub(super) fn meshlet_of<T: AnyQuad>(quads: &[u64]) -> Meshlet {
    let mut faces = 0;
    let mut low = IVec3::MAX;
    let mut high = IVec3::MIN;
    for bounds in quads.iter().map(|&quad| bytemuck::cast::<u64, T>(quad).bounds()) {
        faces |= 1 << bounds.face.index();
        low = low.min(bounds.low);
        high = high.max(bounds.high);
    }
    Meshlet { faces, low: low.into(), high: high.into() }
}
