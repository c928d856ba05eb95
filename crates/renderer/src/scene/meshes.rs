//! The meshes that are on the GPU, and the batches that are waiting to get there.

use std::collections::BTreeMap;

use cuesta_layout::draw;
use cuesta_mesher::{Batch, MeshData, MeshId};
use cuesta_world::ChunkPos;

use super::{
    ArenaId, Kind, WorldBox,
    arena::Page,
    arenas::Arenas,
    light_probe::LightProbe,
    queue::{self, BatchQueue, inserted_bytes},
    resident::{MeshWriter, ResidentMesh, Submesh},
};
use crate::{
    error::{RenderError, Result},
    gpu::{DeletionQueue, SubmeshUpdate, UploadContext, Uploads, shader_data::SubmeshData},
};

/// The largest level, blended surface of a mesh.
#[derive(Clone, Copy)]
pub(crate) struct Water {
    /// It has no height.
    pub(crate) bounds: WorldBox,
    /// In square blocks.
    pub(crate) area: f32,
}

impl Water {
    fn of(submesh: &Submesh) -> Option<Self> {
        let surface = submesh.surface?;
        let y = f64::from(submesh.data.origin[1]) + f64::from(surface.y);
        let bounds =
            WorldBox { low: submesh.bounds.low.with_y(y), high: submesh.bounds.high.with_y(y) };
        Some(Self { bounds, area: surface.area as f32 * 4f32.powi(submesh.level() as i32) })
    }
}

pub(crate) struct Meshes {
    pub(crate) arenas: Arenas,
    pub(crate) resident: BTreeMap<MeshId, ResidentMesh>,
    pub(crate) lights: LightProbe,
    pub(crate) waiting: BatchQueue,
    /// What this frame has replaced. Earlier frames may still be drawing it.
    pub(crate) retired: Vec<ResidentMesh>,
    /// The id for which a batch has been dropped, until an upload has reported it.
    refused: Option<MeshId>,
    pub(crate) quads: u64,
    /// Round the solid geometry that has come or gone since the shadows last took these.
    pub(crate) changed: Vec<WorldBox>,
    /// Goes up whenever a model changes.
    pub(crate) models_revision: u64,
    /// How many submeshes have tints by place.
    pub(crate) tinted: usize,
    pub(crate) waters: BTreeMap<MeshId, Water>,
    submeshes_in_draw: [u32; (draw::KINDS * draw::PAGES) as usize],
    /// The slots in the table of submeshes that this frame must write.
    changed_slots: BTreeMap<u32, SubmeshData>,
}

impl Meshes {
    pub(crate) fn new() -> Self {
        Self {
            arenas: Arenas::new(),
            resident: BTreeMap::new(),
            lights: LightProbe::default(),
            waiting: BatchQueue::default(),
            retired: Vec::new(),
            refused: None,
            quads: 0,
            changed: Vec::new(),
            models_revision: 0,
            tinted: 0,
            waters: BTreeMap::new(),
            submeshes_in_draw: [0; _],
            changed_slots: BTreeMap::new(),
        }
    }

    pub(crate) fn page(&self, kind: Kind, page: usize) -> Option<&Page> {
        self.arenas[kind.info().arena].page(page)
    }

    /// The indirect draws of one kind that have any submesh: each one's number, and its page.
    pub(crate) fn draws(&self, kind: Kind) -> impl Iterator<Item = (u32, &Page)> {
        (0..draw::PAGES as usize)
            .filter(move |&page| self.submeshes_in_draw[kind.draw(page) as usize] > 0)
            .filter_map(move |page| Some((kind.draw(page), self.page(kind, page)?)))
    }

    /// The submeshes of the world that cast shadows.
    pub(crate) fn casters(&self) -> impl Iterator<Item = &Submesh> {
        self.in_world().filter(|submesh| !submesh.kind.is_translucent())
    }

    pub(crate) fn in_world(&self) -> impl DoubleEndedIterator<Item = &Submesh> {
        self.resident
            .values()
            .flat_map(|mesh| &mesh.submeshes)
            .filter(|submesh| submesh.slot.is_some())
    }

    /// The submeshes of all the chunks of a model.
    pub(super) fn model(&self, model: u32) -> impl Iterator<Item = &Submesh> + Clone {
        let [first, last] =
            [i32::MIN, i32::MAX].map(|end| MeshId::Model(model, ChunkPos::new(end, end, end)));
        self.resident.range(first..=last).flat_map(|(_, mesh)| &mesh.submeshes)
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
    pub(crate) fn upload(&mut self, upload: &mut UploadContext, budget: u64) -> Result<()> {
        let mut spent = 0;
        while let Some(batch) = self.waiting.pop() {
            let bytes = inserted_bytes(&batch);
            if spent > 0 && spent + bytes > budget {
                self.waiting.put_back(batch);
                break;
            }
            if let Err(error) = self.apply(upload, &batch) {
                self.waiting.put_back(batch);
                self.apply_those_that_free_memory(upload);
                return Err(error);
            }
            spent += bytes;
        }
        match self.refused.take() {
            Some(id) => Err(RenderError::WrongMeshData(id)),
            None => Ok(()),
        }
    }

    /// Lets later batches make room for one that did not fit.
    fn apply_those_that_free_memory(&mut self, upload: &mut UploadContext) {
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.overtake(|batch| self.frees_memory(batch) && self.apply(upload, batch).is_ok());
        self.waiting = waiting;
    }

    /// Whether a batch takes away at least as much as it brings.
    fn frees_memory(&self, batch: &Batch) -> bool {
        let replaced = queue::ids(batch).filter_map(|id| self.resident.get(&id));
        let allocations = replaced.flat_map(|mesh| &mesh.allocations);
        let freed: u64 = allocations.map(|allocation| self.arenas.bytes_of(allocation)).sum();
        freed >= inserted_bytes(batch)
    }

    /// All that can fail comes first, so that a batch is applied whole or not at all.
    fn apply(&mut self, upload: &mut UploadContext, batch: &Batch) -> Result<()> {
        let meshes = self.store_all(upload, batch)?;
        batch.remove.iter().for_each(|&id| self.retire(id));
        for ((id, data), mesh) in batch.insert.iter().zip(meshes) {
            // An edit also brings neighbours and seams that are as they were, and cast the same shadows.
            let is_same =
                self.resident.get(id).is_some_and(|old| old.fingerprint == mesh.fingerprint);
            let earlier_changes = self.changed.len();
            self.retire(*id);
            self.insert(*id, mesh);
            if is_same {
                self.changed.truncate(earlier_changes);
            }
            if let (MeshId::Light(pos), MeshData::Light(light)) = (id, data) {
                self.lights.chunks.insert(*pos, light.clone());
            }
        }
        for id in queue::ids(batch) {
            if let MeshId::Chunk(pos) | MeshId::Light(pos) = id {
                self.link_light(pos);
            }
        }
        Ok(())
    }

    /// Puts a batch's new meshes in the arenas. If any does not fit, none stays.
    fn store_all(
        &mut self,
        upload: &mut UploadContext,
        batch: &Batch,
    ) -> Result<Vec<ResidentMesh>> {
        let earlier_writes = self.arenas.writes();
        let earlier_staging = upload.uploads.mark();
        let mut meshes = Vec::with_capacity(batch.insert.len());
        for (id, data) in &batch.insert {
            let mesh = meshes.push_mut(ResidentMesh::default());
            let writer = MeshWriter { upload, arenas: &mut self.arenas, mesh, id: *id };
            if let Err(error) = writer.write(data) {
                self.arenas.keep_writes(earlier_writes);
                upload.uploads.rewind(earlier_staging);
                meshes.into_iter().for_each(|mesh| self.free(mesh));
                return Err(error);
            }
        }
        Ok(meshes)
    }

    fn insert(&mut self, id: MeshId, mesh: ResidentMesh) {
        for submesh in &mesh.submeshes {
            let Some(slot) = submesh.slot else { continue };
            self.quads += submesh.quads();
            self.tinted += usize::from(submesh.has_tints());
            if let Some(water) = Water::of(submesh) {
                self.waters.insert(id, water);
            }
            self.submeshes_in_draw[submesh.data.draw as usize] += 1;
            self.changed_slots.insert(slot, submesh.data);
        }
        self.note_change(id, &mesh);
        self.resident.insert(id, mesh);
    }

    fn note_change(&mut self, id: MeshId, mesh: &ResidentMesh) {
        /// Past this many in one frame, the last one grows.
        const MOST_BOXES: usize = 1024;
        if matches!(id, MeshId::Model(..)) {
            self.models_revision += 1;
            return;
        }
        let solid = mesh.submeshes.iter().filter(|submesh| !submesh.kind.is_translucent());
        let Some(bounds) = solid.map(|submesh| submesh.bounds).reduce(WorldBox::union) else {
            return;
        };
        match self.changed.get_mut(MOST_BOXES - 1) {
            Some(last) => *last = last.union(bounds),
            None => self.changed.push(bounds),
        }
    }

    /// Stops drawing a mesh. Its memory is freed once this frame has finished.
    fn retire(&mut self, id: MeshId) {
        let Some(mesh) = self.resident.remove(&id) else { return };
        if let MeshId::Light(pos) = id {
            self.lights.chunks.remove(&pos);
        }
        for submesh in &mesh.submeshes {
            let Some(slot) = submesh.slot else { continue };
            self.quads -= submesh.quads();
            self.tinted -= usize::from(submesh.has_tints());
            self.submeshes_in_draw[submesh.data.draw as usize] -= 1;
            self.changed_slots.insert(slot, SubmeshData::default());
        }
        self.waters.remove(&id);
        self.note_change(id, &mesh);
        self.retired.push(mesh);
    }

    /// Tells a chunk's submeshes where its light is.
    fn link_light(&mut self, pos: ChunkPos) {
        let stored =
            self.resident.get(&MeshId::Light(pos)).and_then(|light| light.allocations.first());
        let light = stored.map_or(0, |allocation| allocation.start() + 1);
        let Some(mesh) = self.resident.get_mut(&MeshId::Chunk(pos)) else { return };
        for submesh in mesh.submeshes.iter_mut().filter(|submesh| submesh.data.light != light) {
            submesh.data.light = light;
            if let Some(slot) = submesh.slot {
                self.changed_slots.insert(slot, submesh.data);
            }
        }
    }

    /// The GPU must have finished with the mesh.
    pub(crate) fn free(&mut self, mesh: ResidentMesh) {
        mesh.allocations.into_iter().for_each(|allocation| self.arenas.free(allocation));
    }

    /// Gives back the pages that hold nothing.
    pub(crate) fn trim(&mut self, deletion_queue: &mut DeletionQueue) {
        self.arenas.trim(!self.resident.is_empty(), deletion_queue);
    }

    /// Hands this frame's copies over. Nothing more may be allocated before they are recorded.
    pub(crate) fn flush(&mut self, uploads: &mut Uploads) {
        self.arenas.flush(uploads);
        let table = self.arenas.buffer(ArenaId::Submeshes, 0);
        while let Some((slot, data)) = self.changed_slots.pop_first() {
            uploads.submesh_updates.push(SubmeshUpdate { table, slot, data });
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
