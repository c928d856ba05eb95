//! A snapshot of a world's chunks, as the kernel reads it.

use cuesta_kernel::internal::{Neighborhood, is_all_opaque};
use cuesta_world::{
    BlockId, BlockKind, Face, Snapshot,
    internal::{Planes, planes_of},
};

use crate::{Layer, MeshOptions};

pub(crate) struct Stored<'a> {
    snapshot: &'a Snapshot,
    all_opaque: bool,
}

impl<'a> Stored<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, options: MeshOptions) -> Self {
        Self { snapshot, all_opaque: is_all_opaque(options) }
    }
}

impl Neighborhood for Stored<'_> {
    #[inline]
    fn chunk(&self, offset: [i32; 3]) -> Planes<'_> {
        planes_of(self.snapshot.chunk(offset))
    }

    #[inline]
    fn layer(&self, block: BlockId) -> Option<Layer> {
        match self.snapshot.registry().kind(block) {
            BlockKind::Air => None,
            _ if self.all_opaque => Some(Layer::Opaque),
            BlockKind::Cross | BlockKind::Partial(_) => None,
            BlockKind::Cutout => Some(Layer::Cutout),
            BlockKind::Translucent | BlockKind::Liquid => Some(Layer::Translucent),
            _ => Some(Layer::Opaque),
        }
    }

    #[inline]
    fn wall(&self, face: Face) -> Option<u8> {
        self.snapshot.wall(face)
    }
}
