//! The meshes that are on the GPU, and the batches that are waiting to get there.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use cuesta_mesher::{Batch, Layer, Mesh, Quad};
use cuesta_world::{ChunkPos, Face};
use glam::IVec3;

use crate::{
    arena::{Arena, Span, UNIT},
    error::Result,
    resources::{Context, SetLayout},
    upload::Uploads,
};

/// One layer of a mesh.
pub(crate) struct Part {
    pub(crate) span: Span,
    /// Where each direction's quads start in the span, and where the last ends.
    pub(crate) starts: [u32; 7],
}

pub(crate) struct Resident {
    /// The box round the quads, from the mesh's origin.
    pub(crate) bounds: [IVec3; 2],
    pub(crate) parts: [Option<Part>; 3],
}

pub(crate) struct Meshes {
    /// Each layer has its own pages. Translucent quads are drawn by distance and not by page, so
    /// keeping them together is what keeps their draw calls few.
    arenas: [Arena; 3],
    /// Ordered, so that the order of drawing does not depend on the order of loading.
    pub(crate) resident: BTreeMap<ChunkPos, Resident>,
    pub(crate) waiting: VecDeque<Batch>,
    pub(crate) quads: u64,
    /// The highest block id in any mesh so far, which the block table must reach.
    pub(crate) highest_block: u16,
}

/// Where a frame's uploads go, and what it puts aside until it has finished.
pub(crate) struct Transfer<'a> {
    pub(crate) context: &'a Arc<Context>,
    pub(crate) layout: &'a SetLayout,
    pub(crate) uploads: &'a mut Uploads,
    pub(crate) retired: &'a mut Vec<Resident>,
}

impl Meshes {
    pub(crate) fn new() -> Self {
        Self {
            arenas: [32 << 20, 4 << 20, 4 << 20].map(Arena::new),
            resident: BTreeMap::new(),
            waiting: VecDeque::new(),
            quads: 0,
            highest_block: 0,
        }
    }

    pub(crate) fn arena(&self, layer: Layer) -> &Arena {
        &self.arenas[layer as usize]
    }

    /// Applies waiting batches in order, each whole, until the next would go over the budget.
    pub(crate) fn upload(&mut self, transfer: &mut Transfer, budget: u64) -> Result<()> {
        let mut spent = 0;
        while let Some(batch) = self.waiting.pop_front() {
            let bytes: u64 =
                batch.insert.iter().map(|(_, mesh)| size_of_val(mesh.quads()) as u64).sum();
            let fits = spent == 0 || spent + bytes <= budget;
            let result = if fits { self.apply(transfer, &batch, bytes) } else { Ok(()) };
            if !fits || result.is_err() {
                self.waiting.push_front(batch);
                return result;
            }
            spent += bytes;
        }
        Ok(())
    }

    /// All that can fail comes first, so that a batch is applied whole or not at all.
    fn apply(&mut self, transfer: &mut Transfer, batch: &Batch, bytes: u64) -> Result<()> {
        transfer.uploads.reserve(transfer.context, bytes)?;
        let mut placed: Vec<Resident> = Vec::with_capacity(batch.insert.len());
        for (_, mesh) in &batch.insert {
            let mut resident = Resident { bounds: bounds(mesh.quads()), parts: [None, None, None] };
            let result = self.allocate(transfer, mesh, &mut resident);
            placed.push(resident);
            if result.is_err() {
                placed.into_iter().for_each(|resident| self.free(resident));
                return result;
            }
        }

        for pos in &batch.remove {
            let old = self.resident.remove(pos);
            self.retire(transfer, old);
        }
        for ((pos, mesh), resident) in batch.insert.iter().zip(placed) {
            for (layer, part) in Layer::ALL.into_iter().zip(&resident.parts) {
                if let Some(Part { span, .. }) = part {
                    let (page, offset) =
                        (self.arena(layer).page(span.page), u64::from(span.range.start) * UNIT);
                    transfer.uploads.copy_to_buffer(mesh.layer(layer), &page.buffer, offset);
                }
            }
            self.quads += mesh.quads().len() as u64;
            self.highest_block =
                mesh.quads().iter().map(|q| q.block().0).fold(self.highest_block, u16::max);
            let old = self.resident.insert(*pos, resident);
            self.retire(transfer, old);
        }
        Ok(())
    }

    fn allocate(
        &mut self,
        transfer: &Transfer,
        mesh: &Mesh,
        resident: &mut Resident,
    ) -> Result<()> {
        for layer in Layer::ALL.into_iter().filter(|&layer| !mesh.layer(layer).is_empty()) {
            let mut starts = [0; 7];
            for face in Face::ALL {
                starts[face.index() + 1] =
                    starts[face.index()] + mesh.range(layer, face).len() as u32;
            }
            let span = self.arenas[layer as usize].allocate(
                transfer.context,
                transfer.layout,
                starts[6],
            )?;
            resident.parts[layer as usize] = Some(Part { span, starts });
        }
        Ok(())
    }

    fn retire(&mut self, transfer: &mut Transfer, old: Option<Resident>) {
        let parts = old.iter().flat_map(|old| old.parts.iter().flatten());
        self.quads -= parts.map(|part| u64::from(part.starts[6])).sum::<u64>();
        transfer.retired.extend(old);
    }

    /// The GPU must have finished with the mesh.
    pub(crate) fn free(&mut self, resident: Resident) {
        for (arena, part) in self.arenas.iter_mut().zip(resident.parts) {
            part.into_iter().for_each(|part| arena.free(part.span));
        }
    }
}

/// A chunk's quads mostly span its width, but seldom its height.
fn bounds(quads: &[Quad]) -> [IVec3; 2] {
    let (mut low, mut high) = (64, 0);
    for quad in quads {
        let y = quad.min().to_array()[1];
        (low, high) = (low.min(y), high.max(y + quad.size()[1]));
    }
    [IVec3::new(0, low.into(), 0), IVec3::new(64, high.into(), 64)]
}
