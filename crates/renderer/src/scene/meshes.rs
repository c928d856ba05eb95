//! The meshes that are on the GPU, and the batches that are waiting to get there.

use std::{collections::BTreeMap, hash::BuildHasher};

use ash::vk;
use cuesta_mesher::{Batch, GridVertex, MeshData, MeshId, Quad};
use cuesta_world::{ChunkPos, TilePos};
use glam::{I64Vec3, IVec3};
use rustc_hash::FxBuildHasher;

use crate::{
    RenderError,
    arena::{Arena, Page, Span, Supplies},
    clusters::{Cut, Cutter, Kind},
    error::Result,
    queue::{self, BatchQueue, inserted_bytes},
    resources::Trash,
    shared::{CLUSTER, ClusterData, GROUP, PAGES, PartData},
    upload::{Staged, Uploads},
};

/// The arenas. Translucent quads are in order only within a page, so they have one to themselves.
const SOLID: usize = 0;
const FAR: usize = 1;
const TRANSLUCENT: usize = 2;
const VERTICES: usize = 3;
pub(crate) const LIGHTS: usize = 4;
pub(crate) const CLUSTERS: usize = 5;
pub(crate) const PARTS: usize = 6;

fn arena_of(kind: Kind) -> usize {
    match kind {
        Kind::Opaque | Kind::Cutout => SOLID,
        Kind::Far => FAR,
        Kind::FarTranslucent | Kind::Translucent => TRANSLUCENT,
        Kind::Smooth => VERTICES,
    }
}

/// What one pipeline draws of a mesh.
pub(crate) struct Part {
    pub(crate) kind: Kind,
    pub(crate) data: PartData,
    /// Its slot in the table of parts. A model is not in it.
    slot: Option<u32>,
}

impl Part {
    pub(crate) fn page(&self) -> usize {
        (self.data.bucket % PAGES) as usize
    }

    /// A cell of a height grid counts as a quad.
    fn quads(&self) -> u64 {
        (if self.kind == Kind::Smooth { self.data.clusters * CLUSTER } else { self.data.count })
            .into()
    }
}

#[derive(Default)]
pub(crate) struct Resident {
    pub(crate) parts: Vec<Part>,
    /// All that it holds, each with its arena.
    spans: Vec<(usize, Span)>,
}

/// Where a frame's uploads go, and what it puts aside until it has finished.
pub(crate) struct Transfer<'a> {
    pub(crate) supplies: Supplies<'a>,
    pub(crate) uploads: &'a mut Uploads,
    pub(crate) retired: &'a mut Vec<Resident>,
}

pub(crate) struct Meshes {
    pub(crate) arenas: [Arena; 7],
    pub(crate) resident: BTreeMap<MeshId, Resident>,
    pub(crate) waiting: BatchQueue,
    /// The id for which a batch has been dropped, until an upload has reported it.
    refused: Option<MeshId>,
    pub(crate) quads: u64,
    /// Goes up with every batch.
    pub(crate) revision: u64,
    /// How many parts each draw call has.
    buckets: [u32; Kind::ALL.len() * PAGES as usize],
    cutter: Cutter,
    /// This frame's copies. Pages may still grow, so they are found when the copies are recorded.
    copies: Vec<(Staged, usize, Span)>,
    changed_parts: BTreeMap<u32, PartData>,
}

impl Meshes {
    pub(crate) fn new() -> Self {
        Self {
            arenas: [
                Arena::new("cuesta quads", size_of::<Quad>()),
                Arena::new("cuesta far quads", size_of::<Quad>()),
                Arena::new("cuesta translucent quads", size_of::<Quad>()),
                Arena::new("cuesta vertices", size_of::<GridVertex>()),
                Arena::table("cuesta light", 4, 32 << 20),
                // As many as one dispatch can test on every device.
                Arena::table("cuesta clusters", size_of::<ClusterData>(), 65_535 * GROUP),
                Arena::table("cuesta parts", size_of::<PartData>(), 1 << 21),
            ],
            resident: BTreeMap::new(),
            waiting: BatchQueue::default(),
            refused: None,
            quads: 0,
            revision: 0,
            buckets: [0; _],
            cutter: Cutter::default(),
            copies: Vec::new(),
            changed_parts: BTreeMap::new(),
        }
    }

    pub(crate) fn page(&self, kind: Kind, page: usize) -> Option<&Page> {
        self.arenas[arena_of(kind)].page(page)
    }

    /// The draw calls of one kind: each one's command, and its page.
    pub(crate) fn calls(&self, kind: Kind) -> impl Iterator<Item = (u32, &Page)> {
        let buckets = (0..PAGES).map(move |page| kind as u32 * PAGES + page);
        let used = buckets.filter(|&bucket| self.buckets[bucket as usize] > 0);
        used.filter_map(move |bucket| Some((bucket, self.page(kind, (bucket % PAGES) as usize)?)))
    }

    /// Replaces all that is waiting by the removal of all that there is.
    pub(crate) fn clear(&mut self) {
        let mut batch = Batch::default();
        batch.remove.extend(self.resident.keys());
        self.waiting = BatchQueue::default();
        self.enqueue(batch);
    }

    pub(crate) fn enqueue(&mut self, batch: Batch) {
        match batch.insert.iter().find(|(id, data)| !is_data_for(*id, data)) {
            Some((id, _)) => self.refused = Some(*id),
            None => self.waiting.push(batch, |id| self.resident.contains_key(id)),
        }
    }

    /// Applies waiting batches in order, each whole, until the next would go over the budget.
    pub(crate) fn upload(&mut self, transfer: &mut Transfer, budget: u64) -> Result<()> {
        let mut spent = 0;
        while let Some(batch) = self.waiting.pop() {
            let bytes = inserted_bytes(&batch);
            if spent > 0 && spent + bytes > budget {
                self.waiting.put_back(batch);
                break;
            }
            match self.apply(transfer, &batch) {
                Ok(()) => spent += bytes,
                Err(error) => {
                    self.waiting.put_back(batch);
                    let mut waiting = std::mem::take(&mut self.waiting);
                    waiting.overtake(|batch| {
                        self.frees_memory(batch) && self.apply(transfer, batch).is_ok()
                    });
                    self.waiting = waiting;
                    return Err(error);
                }
            }
        }
        self.refused.take().map_or(Ok(()), |id| Err(RenderError::WrongMeshData(id)))
    }

    /// Whether a batch takes away at least as much as it brings.
    fn frees_memory(&self, batch: &Batch) -> bool {
        let spans =
            queue::ids(batch).filter_map(|id| self.resident.get(&id)).flat_map(|it| &it.spans);
        let freed = spans.map(|(arena, span)| span.range.len() as u64 * self.arenas[*arena].unit);
        freed.sum::<u64>() >= inserted_bytes(batch)
    }

    /// All that can fail comes first, so that a batch is applied whole or not at all.
    fn apply(&mut self, transfer: &mut Transfer, batch: &Batch) -> Result<()> {
        let (mut placed, copies) = (Vec::with_capacity(batch.insert.len()), self.copies.len());
        for (id, shape) in &batch.insert {
            if let Err(error) =
                self.stage(transfer, *id, shape, placed.push_mut(Resident::default()))
            {
                self.copies.truncate(copies);
                placed.into_iter().for_each(|resident| self.free(resident));
                return Err(error);
            }
        }
        batch.remove.iter().for_each(|id| self.retire(transfer, id));
        for ((id, _), resident) in batch.insert.iter().zip(placed) {
            self.retire(transfer, id);
            for (part, slot) in resident.parts.iter().filter_map(|part| Some((part, part.slot?))) {
                self.quads += part.quads();
                self.buckets[part.data.bucket as usize] += 1;
                self.changed_parts.insert(slot, part.data);
            }
            self.resident.insert(*id, resident);
        }
        for id in batch.remove.iter().chain(batch.insert.iter().map(|(id, _)| id)) {
            if let MeshId::Chunk(pos) | MeshId::Light(pos) = *id {
                self.link_light(pos);
            }
        }
        self.revision += 1;
        Ok(())
    }

    /// Tells a chunk's parts where its light is.
    fn link_light(&mut self, pos: ChunkPos) {
        let span = self.resident.get(&MeshId::Light(pos)).and_then(|light| light.spans.first());
        let light = span.map_or(0, |(_, span)| span.range.start + 1);
        for part in
            self.resident.get_mut(&MeshId::Chunk(pos)).into_iter().flat_map(|mesh| &mut mesh.parts)
        {
            if std::mem::replace(&mut part.data.light, light) != light {
                self.changed_parts.extend(part.slot.map(|slot| (slot, part.data)));
            }
        }
    }

    fn stage(
        &mut self,
        transfer: &mut Transfer,
        id: MeshId,
        shape: &MeshData,
        resident: &mut Resident,
    ) -> Result<()> {
        let Self { arenas, cutter, copies, .. } = self;
        let Resident { parts, spans } = resident;
        let mut put = |arena: usize, items: u32, bytes: &[u8]| -> Result<Span> {
            let span = arenas[arena].allocate(&mut transfer.supplies, items)?;
            spans.push((arena, span.clone()));
            if !bytes.is_empty() {
                copies.push((
                    transfer.uploads.stage(transfer.supplies.context, bytes)?,
                    arena,
                    span.clone(),
                ));
            }
            Ok(span)
        };
        if let MeshData::Light(light) = shape {
            let mut words = Vec::new();
            light.write_words(&mut words);
            // A chunk that is too bright is better than terrain that stops.
            return put(LIGHTS, words.len() as u32, bytemuck::cast_slice(&words))
                .map(drop)
                .or_else(|error| {
                    tracing::warn!(?id, %error, "a chunk goes without its light");
                    spans.is_empty().then_some(()).ok_or(error)
                });
        }
        cutter.cut(shape, |Cut { kind, bytes, count, stride, clusters }| {
            let span = put(arena_of(kind), count, bytes)?;
            let bucket = kind as u32 * PAGES + span.page as u32;
            let mut data = PartData {
                first: span.range.start,
                count,
                stride,
                bucket,
                ..placement(id, shape, clusters)
            };
            data.tie = data.tie.wrapping_add(parts.len() as u32);
            let mut slot = None;
            if !matches!(id, MeshId::Model(..)) {
                let index = *slot.insert(put(PARTS, 1, &[])?.range.start);
                clusters.iter_mut().for_each(|cluster| cluster.part |= index << 6);
                data.clusters = clusters.len() as u32;
                data.first_cluster =
                    put(CLUSTERS, data.clusters, bytemuck::cast_slice(clusters))?.range.start;
            }
            parts.push(Part { kind, data, slot });
            Ok(())
        })
    }

    fn retire(&mut self, transfer: &mut Transfer, id: &MeshId) {
        let Some(old) = self.resident.remove(id) else { return };
        for (part, slot) in old.parts.iter().filter_map(|part| Some((part, part.slot?))) {
            self.quads -= part.quads();
            self.buckets[part.data.bucket as usize] -= 1;
            self.changed_parts.insert(slot, bytemuck::Zeroable::zeroed());
        }
        transfer.retired.push(old);
    }

    /// The GPU must have finished with the mesh.
    pub(crate) fn free(&mut self, resident: Resident) {
        resident.spans.into_iter().for_each(|(arena, span)| self.arenas[arena].free(span));
    }

    pub(crate) fn trim(&mut self, trash: &mut Trash) {
        // A cluster that is left in the table may name any part that there has been.
        let kept = if self.resident.is_empty() { self.arenas.len() } else { CLUSTERS };
        self.arenas[..kept].iter_mut().for_each(|arena| arena.trim(trash));
    }

    /// Hands this frame's copies over, now that every page is in its last buffer.
    pub(crate) fn flush(&mut self, uploads: &mut Uploads) {
        uploads.growths.extend(self.arenas.iter_mut().flat_map(Arena::growths));
        let buffer = |arena: usize, page: usize| {
            self.arenas[arena].page(page).map_or(vk::Buffer::null(), |page| page.buffer.handle())
        };
        for (staged, arena, span) in self.copies.drain(..) {
            uploads.copy_to_buffer(
                staged,
                buffer(arena, span.page),
                u64::from(span.range.start) * self.arenas[arena].unit,
            );
        }
        while let Some((slot, data)) = self.changed_parts.pop_first() {
            uploads.parts.push((buffer(PARTS, 0), slot, data));
        }
    }
}

/// Shaders find a mesh's data by the kind of its id, and would read other data out of bounds.
fn is_data_for(id: MeshId, data: &MeshData) -> bool {
    matches!(
        (id, data),
        (MeshId::Chunk(_) | MeshId::Model(..), MeshData::Blocks(_))
            | (MeshId::Light(_), MeshData::Light(_))
            | (MeshId::Tile(_) | MeshId::Seam(_), MeshData::Far(_) | MeshData::Smooth(_))
    )
}

/// Where a mesh is in the world, or a model's chunk in the model.
fn placement(id: MeshId, shape: &MeshData, clusters: &[ClusterData]) -> PartData {
    let (tile, floor) = match id {
        MeshId::Chunk(pos) | MeshId::Model(_, pos) => (pos.column().into(), pos.origin().y),
        MeshId::Tile(tile) | MeshId::Seam(tile) => (tile, 0),
        _ => (TilePos::new(0, 0, 0), 0),
    };
    let (y, middle) = match shape {
        // Equal cubes are in the right order for blending by the distance to their centres.
        MeshData::Blocks(_) => (floor, 32),
        MeshData::Far(mesh) => (mesh.heights().start, mesh.heights().len() as i32 / 2),
        _ => (0, clusters[clusters.len() / 2].top),
    };
    let [x, z] = tile.origin();
    let origin =
        I64Vec3::new(x, y.into(), z).clamp(IVec3::MIN.into(), IVec3::MAX.into()).as_ivec3();
    let tie = FxBuildHasher.hash_one(id) as u32;
    PartData {
        origin: origin.into(),
        level: tile.level().into(),
        middle,
        tie,
        ..bytemuck::Zeroable::zeroed()
    }
}
