//! The meshes that are on the GPU, and the batches that are waiting to get there.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use cuesta_mesher::{Batch, GridVertex, MeshId, Quad, Shape};

use crate::{
    arena::{Arena, Span},
    error::Result,
    parts::{self, Kind, Part, Placement},
    resources::{Context, SetLayout},
    upload::Uploads,
};

pub(crate) struct Resident {
    pub(crate) placement: Placement,
    pub(crate) parts: Vec<(Part, Span)>,
}

pub(crate) struct Meshes {
    /// Solid quads, translucent quads, and vertices. Translucent quads are drawn by distance and not
    /// by page, so keeping them together is what keeps their draw calls few.
    arenas: [Arena; 3],
    /// Ordered, so that the order of drawing does not depend on the order of loading.
    pub(crate) resident: BTreeMap<MeshId, Resident>,
    pub(crate) waiting: VecDeque<Batch>,
    pub(crate) quads: u64,
    /// The highest block id in any mesh so far, which the block table must reach.
    pub(crate) highest_block: u16,
}

fn arena_of(kind: Kind) -> usize {
    match kind {
        Kind::Opaque | Kind::Far | Kind::Cutout => 0,
        Kind::FarTranslucent | Kind::Translucent => 1,
        Kind::Smooth => 2,
    }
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
            arenas: [
                Arena::new(16 << 20, size_of::<Quad>()),
                Arena::new(4 << 20, size_of::<Quad>()),
                Arena::new(32 << 20, size_of::<GridVertex>()),
            ],
            resident: BTreeMap::new(),
            waiting: VecDeque::new(),
            quads: 0,
            highest_block: 0,
        }
    }

    pub(crate) fn arena(&self, kind: Kind) -> &Arena {
        &self.arenas[arena_of(kind)]
    }

    /// Applies waiting batches in order, each whole, until the next would go over the budget.
    pub(crate) fn upload(&mut self, transfer: &mut Transfer, budget: u64) -> Result<()> {
        let mut spent = 0;
        while let Some(batch) = self.waiting.pop_front() {
            let bytes: u64 = batch.insert.iter().map(|(_, shape)| shape.bytes() as u64).sum();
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
        for (id, shape) in &batch.insert {
            let resident = placed
                .push_mut(Resident { placement: Placement::of(*id, shape), parts: Vec::new() });
            if let Err(error) = self.allocate(transfer, shape, resident) {
                placed.into_iter().for_each(|resident| self.free(resident));
                return Err(error);
            }
        }

        for id in &batch.remove {
            let old = self.resident.remove(id);
            self.retire(transfer, old);
        }
        for ((id, shape), resident) in batch.insert.iter().zip(placed) {
            for ((part, span), (_, bytes)) in resident.parts.iter().zip(parts::split(shape)) {
                let arena = self.arena(part.kind);
                let offset = u64::from(span.range.start) * arena.unit;
                transfer.uploads.copy_to_buffer(bytes, &arena.page(span.page).buffer, offset);
                self.quads += part.quads();
            }
            let blocks = shape.as_blocks().into_iter().flat_map(|mesh| mesh.quads());
            self.highest_block =
                blocks.map(|quad| quad.block().0).fold(self.highest_block, u16::max);
            let old = self.resident.insert(*id, resident);
            self.retire(transfer, old);
        }
        Ok(())
    }

    fn allocate(
        &mut self,
        transfer: &Transfer,
        shape: &Shape,
        resident: &mut Resident,
    ) -> Result<()> {
        for (part, _) in parts::split(shape) {
            let span = self.arenas[arena_of(part.kind)].allocate(
                transfer.context,
                transfer.layout,
                part.starts[6],
            )?;
            resident.parts.push((part, span));
        }
        Ok(())
    }

    fn retire(&mut self, transfer: &mut Transfer, old: Option<Resident>) {
        self.quads -=
            old.iter().flat_map(|old| &old.parts).map(|(part, _)| part.quads()).sum::<u64>();
        transfer.retired.extend(old);
    }

    /// The GPU must have finished with the mesh.
    pub(crate) fn free(&mut self, resident: Resident) {
        for (part, span) in resident.parts {
            self.arenas[arena_of(part.kind)].free(span);
        }
    }
}
