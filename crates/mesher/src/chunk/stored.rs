//! A snapshot of a world's chunks, as the kernel reads it.

use cuesta_kernel::internal::{Neighborhood, is_all_opaque};
use cuesta_world::{
    BlockId, Face, Snapshot,
    internal::{Planes, planes_of, shape_of},
};

use crate::{Layer, MeshOptions};

pub(crate) struct Stored<'a> {
    snapshot: &'a Snapshot,
    all_opaque: bool,
    model_layers: u64,
}

impl<'a> Stored<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, options: MeshOptions, model_layers: u64) -> Self {
        Self { snapshot, all_opaque: is_all_opaque(options), model_layers }
    }
}

impl Neighborhood for Stored<'_> {
    #[inline]
    fn chunk(&self, offset: [i32; 3]) -> Planes<'_> {
        planes_of(self.snapshot.chunk(offset))
    }

    #[inline]
    fn layer(&self, block: BlockId) -> Option<Layer> {
        match self.all_opaque {
            true => (block != BlockId::AIR).then_some(Layer::Opaque),
            false => shape_of(self.snapshot.registry(), block).cube,
        }
    }

    #[inline]
    fn model_layers(&self) -> u64 {
        self.model_layers
    }

    #[inline]
    fn wall(&self, face: Face) -> Option<u8> {
        self.snapshot.wall(face)
    }
}
