//! All the arenas that meshes are stored in, and this frame's copies into them.

use std::ops::Index;

use ash::vk;
use cuesta_layout::cull;
use cuesta_mesher::{FarQuad, GridVertex, Quad};

use super::arena::{Arena, PageRange};
use crate::{
    error::Result,
    gpu::{
        BufferCopy, DeletionQueue, Staged, UploadContext, Uploads,
        shader_data::{MeshletData, SubmeshData},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ArenaId {
    SolidQuads,
    FarQuads,
    /// These are sorted only within a page, so they do not share theirs with solid ones.
    TranslucentQuads,
    Vertices,
    Lights,
    Meshlets,
    Submeshes,
}

impl ArenaId {
    /// In the order of the variants.
    const ALL: [Self; 7] = [
        Self::SolidQuads,
        Self::FarQuads,
        Self::TranslucentQuads,
        Self::Vertices,
        Self::Lights,
        Self::Meshlets,
        Self::Submeshes,
    ];

    fn new_arena(self) -> Arena {
        /// As many as one dispatch can test on every device.
        const MAX_MESHLETS: u32 = 65_535 * cull::GROUP_SIZE;
        match self {
            Self::SolidQuads => Arena::paged::<Quad>("cuesta quads"),
            Self::FarQuads => Arena::paged::<FarQuad>("cuesta far quads"),
            Self::TranslucentQuads => Arena::paged::<Quad>("cuesta translucent quads"),
            Self::Vertices => Arena::paged::<GridVertex>("cuesta vertices"),
            Self::Lights => Arena::single_page::<u32>("cuesta light", 32 << 20),
            Self::Meshlets => Arena::single_page::<MeshletData>("cuesta meshlets", MAX_MESHLETS),
            Self::Submeshes => Arena::single_page::<SubmeshData>("cuesta submeshes", 1 << 21),
        }
    }
}

/// A run of items that has been allocated in one of the arenas.
#[derive(Clone, Debug)]
pub(super) struct ArenaAllocation {
    arena: ArenaId,
    range: PageRange,
}

impl ArenaAllocation {
    pub(super) fn page(&self) -> usize {
        self.range.page
    }

    /// Its first item in that page.
    pub(super) fn start(&self) -> u32 {
        self.range.items.start
    }
}

/// Its page may still grow in this frame, so the page's buffer is looked up at the end.
struct PendingCopy {
    from: Staged,
    to: ArenaAllocation,
}

pub(crate) struct Arenas {
    arenas: [Arena; ArenaId::ALL.len()],
    copies: Vec<PendingCopy>,
}

impl Arenas {
    pub(super) fn new() -> Self {
        Self { arenas: ArenaId::ALL.map(ArenaId::new_arena), copies: Vec::new() }
    }

    pub(super) fn allocate(
        &mut self,
        upload: &mut UploadContext,
        arena: ArenaId,
        items: u32,
    ) -> Result<ArenaAllocation> {
        Ok(ArenaAllocation { arena, range: self.arenas[arena as usize].allocate(upload, items)? })
    }

    /// Stages the bytes that are to fill an allocation in this frame.
    pub(super) fn write(
        &mut self,
        upload: &mut UploadContext,
        to: &ArenaAllocation,
        bytes: &[u8],
    ) -> Result<()> {
        self.copies.push(PendingCopy { from: upload.stage(bytes)?, to: to.clone() });
        Ok(())
    }

    /// How many writes there have been in this frame.
    pub(super) fn writes(&self) -> usize {
        self.copies.len()
    }

    /// Cancels all but the first `count` of them.
    pub(super) fn keep_writes(&mut self, count: usize) {
        self.copies.truncate(count);
    }

    pub(super) fn bytes_of(&self, allocation: &ArenaAllocation) -> u64 {
        allocation.range.items.len() as u64 * self[allocation.arena].item_bytes
    }

    /// The GPU must have finished with the allocation.
    pub(super) fn free(&mut self, allocation: ArenaAllocation) {
        self.arenas[allocation.arena as usize].free(allocation.range);
    }

    /// Gives back the pages that hold nothing.
    pub(super) fn trim(&mut self, has_meshes: bool, deletion_queue: &mut DeletionQueue) {
        for id in ArenaId::ALL {
            // A freed meshlet is not erased, and may name any submesh that there has been. So the
            // two tables go only together, once there is nothing to draw.
            let is_kept = has_meshes && matches!(id, ArenaId::Meshlets | ArenaId::Submeshes);
            if !is_kept {
                self.arenas[id as usize].trim(deletion_queue);
            }
        }
    }

    /// Null if the page has been given back.
    pub(super) fn buffer(&self, arena: ArenaId, page: usize) -> vk::Buffer {
        self[arena].page(page).map_or(vk::Buffer::null(), |page| page.buffer.handle())
    }

    /// Hands this frame's copies over, now that every page is in its last buffer.
    pub(super) fn flush(&mut self, uploads: &mut Uploads) {
        uploads.growths.extend(self.arenas.iter_mut().flat_map(Arena::growths));
        for PendingCopy { from, to } in &self.copies {
            let offset = u64::from(to.start()) * self[to.arena].item_bytes;
            uploads.buffer_copies.push(BufferCopy {
                from: *from,
                to: self.buffer(to.arena, to.page()),
                offset,
            });
        }
        self.copies.clear();
    }
}

impl Index<ArenaId> for Arenas {
    type Output = Arena;

    fn index(&self, id: ArenaId) -> &Arena {
        &self.arenas[id as usize]
    }
}
