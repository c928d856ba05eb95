//! The meshes and light of one column, as results come in from jobs that may overtake each other.

use std::collections::BTreeMap;

use cuesta_world::{
    ChunkLight, ChunkPos, ColumnPos,
    internal::{AirBricks, LightParts, LightSnapshot, Octants},
};

use super::chunk_job::{ChunkJob, Input, Made, NewLight, Stale};
use crate::{Batch, Mesh, MeshData, MeshId};

/// One chunk. Each piece keeps the version of the job that made it, and gives way only to a later one.
#[derive(Debug, Default)]
struct ChunkState {
    /// The size of its mesh, once it has one.
    mesh_bytes: Option<usize>,
    mesh_version: u64,
    to_light: Octants,
    light: ChunkLight,
    /// The octants whose light has been worked out.
    lit: Octants,
    light_versions: [u64; 8],
    /// Of the depths and of `shade`.
    depths_version: u64,
    /// The newest fingerprint of its soft shade, and the one that each octant was lit with.
    shade: u64,
    octant_shades: [u64; 8],
    /// As of its last job.
    is_sheltered: bool,
    air_bricks: Option<AirBricks>,
}

impl ChunkState {
    fn bytes(&self) -> usize {
        self.mesh_bytes.unwrap_or(0) + self.light.bytes()
    }

    /// Returns whether the light has changed.
    fn take_light(&mut self, mut new: NewLight, version: u64) -> bool {
        let mut parts = LightParts::of(&self.light).clone();
        for octant in new.outdated.iter() {
            if version > self.light_versions[octant] {
                self.light_versions[octant] = version;
                parts.octants[octant] = new.parts.octants[octant].take();
                self.octant_shades[octant] = new.shade;
                let only = Octants::only(octant);
                self.lit = (self.lit & !only) | (new.flooded & only);
            }
        }
        if version > self.depths_version {
            self.depths_version = version;
            parts.depths = new.parts.depths;
            self.shade = new.shade;
        }

        // Light is kept only where it is needed. Where its shade is old, it is shown until it is renewed.
        self.lit = self.lit & self.to_light;
        (!self.to_light).iter().for_each(|octant| parts.octants[octant] = None);
        for octant in (0..8).filter(|&octant| self.octant_shades[octant] != self.shade) {
            self.lit = self.lit & !Octants::only(octant);
        }
        if self.to_light.is_empty() {
            parts.depths = None;
        }
        let light = parts.assemble();
        let has_changed = light != self.light;
        self.light = light;
        has_changed
    }
}

#[derive(Debug, Default)]
pub(super) struct MeshedColumn {
    /// Every chunk that has had a job.
    chunks: BTreeMap<i32, ChunkState>,
    /// Until a held column is revealed, its meshes wait here.
    held: Option<BTreeMap<i32, Mesh>>,
    pub(super) has_been_sheltered: bool,
}

impl MeshedColumn {
    pub(super) fn held() -> Self {
        Self { held: Some(BTreeMap::new()), ..Self::default() }
    }

    pub(super) fn is_held(&self) -> bool {
        self.held.is_some()
    }

    /// The heights of the chunks that have had a job.
    pub(super) fn heights(&self) -> impl Iterator<Item = i32> {
        self.chunks.keys().copied()
    }

    /// The heights of the chunks that may have soft shade.
    pub(super) fn sheltered(&self) -> impl Iterator<Item = i32> {
        self.chunks.iter().filter(|(_, chunk)| chunk.is_sheltered).map(|(&y, _)| y)
    }

    /// Takes note of what a chunk is about to be lit from. Returns whether its bricks of air are other
    /// than they were the last time.
    pub(super) fn will_light(&mut self, y: i32, snapshot: &LightSnapshot) -> bool {
        let chunk = self.chunks.entry(y).or_default();
        chunk.is_sheltered = snapshot.has_shelter();
        self.has_been_sheltered |= chunk.is_sheltered;
        chunk.air_bricks.replace(snapshot.air_bricks()) != Some(snapshot.air_bricks())
    }

    pub(super) fn is_meshed(&self) -> bool {
        self.chunks.values().all(|chunk| chunk.mesh_bytes.is_some())
    }

    /// The size of a chunk's mesh and light.
    pub(super) fn chunk_bytes(&self, y: i32) -> usize {
        self.chunks.get(&y).map_or(0, ChunkState::bytes)
    }

    pub(super) fn bytes(&self) -> usize {
        self.chunks.values().map(ChunkState::bytes).sum()
    }

    /// Makes the column wait for a chunk that has had no job yet.
    pub(super) fn expect(&mut self, y: i32) {
        self.chunks.entry(y).or_default();
    }

    pub(super) fn job(&mut self, y: i32, input: Input, stale: Stale, version: u64) -> ChunkJob {
        let chunk = self.chunks.entry(y).or_default();
        // With no earlier result to build on, it does all.
        let stale = if chunk.mesh_bytes.is_some() { stale } else { Stale::ALL };
        ChunkJob { input, version, stale, to_light: chunk.to_light, lit: chunk.lit }
    }

    /// Takes in what is newer in a result, and unless the column is held, adds that to a batch. Returns
    /// the octants that are left without the light that they need, as when a job was overtaken.
    pub(super) fn take_result(&mut self, pos: ChunkPos, made: Made, batch: &mut Batch) -> Octants {
        let chunk = self.chunks.entry(pos.y).or_default();
        if let Some(new) = made.mesh.filter(|_| made.version > chunk.mesh_version) {
            chunk.mesh_version = made.version;
            chunk.mesh_bytes = Some(new.mesh.bytes());
            chunk.to_light = new.to_light;
            match &mut self.held {
                Some(held) => drop(held.insert(pos.y, new.mesh)),
                None => batch.set(MeshId::Chunk(pos), MeshData::Blocks(new.mesh)),
            }
        }
        let Some(light) = made.light else { return Octants::NONE };
        if chunk.take_light(light, made.version) && self.held.is_none() {
            batch.set(MeshId::Light(pos), MeshData::Light(chunk.light.clone()));
        }
        chunk.to_light & !chunk.lit
    }

    /// Adds all that has been held back to a batch.
    pub(super) fn reveal(&mut self, pos: ColumnPos, batch: &mut Batch) {
        let Some(meshes) = self.held.take() else { return };
        for (y, mesh) in meshes {
            batch.set(MeshId::Chunk(pos.chunk(y)), MeshData::Blocks(mesh));
        }
        for (&y, chunk) in self.chunks.iter().filter(|(_, chunk)| chunk.light.bytes() > 0) {
            batch.set(MeshId::Light(pos.chunk(y)), MeshData::Light(chunk.light.clone()));
        }
    }

    /// Adds the removal of all that has been handed out to a batch.
    pub(super) fn remove(&self, pos: ColumnPos, batch: &mut Batch) {
        for (&y, chunk) in self.chunks.iter().filter(|_| !self.is_held()) {
            batch.remove.push(MeshId::Chunk(pos.chunk(y)));
            if chunk.light.bytes() > 0 {
                batch.remove.push(MeshId::Light(pos.chunk(y)));
            }
        }
    }
}
