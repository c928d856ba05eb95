//! All that a mesher needs of the world to mesh one chunk.

use std::{fmt, panic::AssertUnwindSafe, sync::Arc};

use crate::{Chunk, ChunkTints, Face, Registry};

/// A chunk and its 26 neighbours, frozen at one moment. Taking one copies no blocks.
///
/// A [`World`](crate::World) makes these. A host that keeps its own chunks can make them too.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// x runs fastest, then z, then y.
    chunks: [Chunk; 27],
    registry: Registry,
    pub(crate) walls: [Option<u8>; 6],
    tints: Option<LazyTints>,
}

/// It only reads, so a panic in it leaves nothing half done.
#[derive(Clone)]
struct LazyTints(Arc<AssertUnwindSafe<Box<dyn Fn() -> ChunkTints + Send + Sync>>>);

impl fmt::Debug for LazyTints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("LazyTints")
    }
}

impl Snapshot {
    /// Gathers the chunks at each offset from `[-1, -1, -1]` to `[1, 1, 1]`.
    pub fn new(registry: &Registry, mut chunk_at: impl FnMut([i32; 3]) -> Chunk) -> Self {
        let offset = |i: i32| [i % 3 - 1, i / 9 - 1, i / 3 % 3 - 1];
        Self {
            chunks: std::array::from_fn(|i| chunk_at(offset(i as i32))),
            registry: registry.clone(),
            walls: [None; 6],
            tints: None,
        }
    }

    /// Gives it tints by place. They are asked for only if the middle chunk has a block that takes one.
    #[must_use]
    pub fn with_tints(self, tints: impl Fn() -> ChunkTints + Send + Sync + 'static) -> Self {
        Self { tints: Some(LazyTints(Arc::new(AssertUnwindSafe(Box::new(tints))))), ..self }
    }

    /// The tints by place over the middle chunk, if there are any. They are worked out at each call.
    pub fn tints(&self) -> Option<ChunkTints> {
        self.tints.as_ref().map(|tints| (tints.0.0)())
    }

    /// The chunk in the direction of `offset`. `[0, 0, 0]` is the one to be meshed.
    #[inline]
    pub fn chunk(&self, offset: [i32; 3]) -> &Chunk {
        let [x, y, z] = offset.map(|step| (step.signum() + 1) as usize);
        &self.chunks[9 * y + 3 * z + x]
    }

    /// The kinds of block.
    #[inline]
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// If a closed edge of the world crosses the middle chunk in this direction: the coordinate,
    /// along the face's axis, of the blocks that touch it. They have no face on that side.
    #[inline]
    pub fn wall(&self, face: Face) -> Option<u8> {
        self.walls[face.index()]
    }
}
