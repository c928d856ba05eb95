//! One mesh on the GPU, and how it is put there.

use std::hash::BuildHasher;

use cuesta_layout::{draw, instance, meshlet, tint};
use cuesta_mesher::{
    Mesh, MeshData, MeshId,
    internal::{self, LevelSurface, Meshlet},
};
use cuesta_world::{ChunkLight, ChunkTints, TilePos};
use glam::{DVec3, I64Vec3, IVec3};
use rustc_hash::FxBuildHasher;

use super::{
    ArenaId, Kind, WorldBox,
    arenas::{ArenaAllocation, Arenas},
};
use crate::{
    error::Result,
    gpu::{
        UploadContext,
        shader_data::{MeshletData, SubmeshData},
    },
};

/// The geometry of one kind in a mesh: what one pipeline draws of it.
pub(crate) struct Submesh {
    pub(super) kind: Kind,
    pub(super) data: SubmeshData,
    /// Its slot in the table that culling reads. A model's is not culled there, and has none.
    pub(super) slot: Option<u32>,
    /// In the world, or in its model.
    pub(crate) bounds: WorldBox,
    pub(super) surface: Option<LevelSurface>,
}

impl Submesh {
    pub(super) fn page(&self) -> usize {
        (self.data.draw % draw::PAGES) as usize
    }

    pub(super) fn level(&self) -> u32 {
        instance::LEVEL.get([self.data.tag])
    }

    pub(super) fn has_tints(&self) -> bool {
        instance::TINTS.get([self.data.tag]) != 0
    }

    /// Those that are drawn in a grid of `1 << cell_bits` blocks. `choice.wgsl` has the same rule.
    pub(crate) fn quads_in_grid(&self, cell_bits: u32) -> u64 {
        let is_coarse =
            self.kind != Kind::Smooth && cell_bits >= self.level() + meshlet::COARSE_LEVELS;
        if is_coarse { self.data.coarse_count.into() } else { self.quads() }
    }

    /// A cell of a height grid counts as a quad.
    pub(super) fn quads(&self) -> u64 {
        match self.kind {
            Kind::Smooth => (self.data.meshlet_count * meshlet::QUADS).into(),
            _ => self.data.item_count.into(),
        }
    }
}

/// A mesh, or a chunk's light, on the GPU.
#[derive(Default)]
pub(crate) struct ResidentMesh {
    pub(super) submeshes: Vec<Submesh>,
    pub(super) allocations: Vec<ArenaAllocation>,
    /// A hash of its geometry, to tell when it is replaced by the same.
    pub(super) fingerprint: u64,
}

/// Fills a [`ResidentMesh`]. After an error that still lists all that was allocated, to be freed.
pub(super) struct MeshWriter<'a, 'frame> {
    pub(super) upload: &'a mut UploadContext<'frame>,
    pub(super) arenas: &'a mut Arenas,
    pub(super) mesh: &'a mut ResidentMesh,
    pub(super) id: MeshId,
}

impl MeshWriter<'_, '_> {
    pub(super) fn write(mut self, data: &MeshData) -> Result<()> {
        match data {
            MeshData::Light(light) => self.write_light(light),
            _ => {
                let tints = self.write_tints(data.as_blocks().and_then(Mesh::tints))?;
                let submeshes = internal::submeshes(self.id, data);
                submeshes.iter().try_for_each(|submesh| self.write_submesh(data, submesh, tints))
            }
        }
    }

    /// Puts them beside the lights, and returns their [`instance::TINTS`].
    fn write_tints(&mut self, tints: Option<&ChunkTints>) -> Result<u32> {
        let Some(samples) = tints.map(cuesta_world::internal::tint_samples) else { return Ok(0) };
        let room = self.allocate(ArenaId::Lights, samples.len() as u32 + tint::ALIGNMENT)?;
        let start = room.start().next_multiple_of(tint::ALIGNMENT);
        let mut padded = vec![[0; 4]; (start - room.start()) as usize];
        padded.extend(samples);
        self.arenas.write(self.upload, &room, padded.as_flattened())?;
        Ok(start / tint::ALIGNMENT + 1)
    }

    fn write_light(&mut self, light: &ChunkLight) -> Result<()> {
        let words = cuesta_world::internal::LightParts::of(light).to_words();
        let Err(error) =
            self.store(ArenaId::Lights, words.len() as u32, bytemuck::cast_slice(&words))
        else {
            return Ok(());
        };
        tracing::warn!(id = ?self.id, %error, "a chunk goes without its light");
        // A chunk that is too bright is better than terrain that stops. But room that was allocated
        // and not filled must never be read.
        if self.mesh.allocations.is_empty() { Ok(()) } else { Err(error) }
    }

    /// Returns one more than where they start, or 0 if there are none. There must be an even number.
    fn write_far_lights(&mut self, lights: &[u16]) -> Result<u32> {
        if lights.is_empty() {
            return Ok(0);
        }
        let Ok(room) = self.allocate(ArenaId::Lights, lights.len() as u32 / 2) else {
            tracing::warn!(id = ?self.id, "a far tile goes without its light");
            return Ok(0);
        };
        self.arenas.write(self.upload, &room, bytemuck::cast_slice(lights))?;
        Ok(room.start() + 1)
    }

    fn write_submesh(
        &mut self,
        source: &MeshData,
        built: &internal::Submesh,
        tints: u32,
    ) -> Result<()> {
        let kind = Kind::of(built.geometry);
        let is_model = matches!(self.id, MeshId::Model(..));
        let (stored, bytes) = match source {
            MeshData::Smooth(mesh) => (built.item_count, bytemuck::cast_slice(mesh.vertices())),
            // A model needs no coarse copy.
            _ if is_model => {
                (built.item_count, bytemuck::cast_slice(&built.quads[..built.item_count as usize]))
            }
            _ => (built.quads.len() as u32, bytemuck::cast_slice(&built.quads)),
        };
        let light = self.write_far_lights(&built.far_lights)?;
        let items = self.store(kind.info().arena, stored, bytes)?;
        let place = Placement::of(self.id, source, &built.meshlets);
        self.mesh.fingerprint =
            FxBuildHasher.hash_one((self.mesh.fingerprint, place.origin, bytes));
        let mut data = SubmeshData {
            origin: place.origin.into(),
            tag: instance::LEVEL.put(place.level.into())
                | instance::IS_TRANSLUCENT.put(kind.is_translucent().into())
                | instance::OVERHANGS.put(built.overhangs.into())
                | instance::TINTS.put(tints),
            first_item: items.start(),
            item_count: built.item_count,
            stride: built.stride,
            draw: kind.draw(items.page()),
            tie_break: (FxBuildHasher.hash_one(self.id) as u32)
                .wrapping_add(self.mesh.submeshes.len() as u32),
            centre_y: place.centre_y,
            light,
            small_meshlets: built.small_meshlets,
            coarse_count: stored - built.item_count,
            ..SubmeshData::default()
        };
        let slot =
            if is_model { None } else { Some(self.write_meshlets(&built.meshlets, &mut data)?) };
        let bounds = place.bounds_of(built);
        self.mesh.submeshes.push(Submesh { kind, data, slot, bounds, surface: built.surface });
        Ok(())
    }

    /// Returns their submesh's slot, which is filled only once the whole batch is known to fit.
    fn write_meshlets(&mut self, meshlets: &[Meshlet], data: &mut SubmeshData) -> Result<u32> {
        let slot = self.allocate(ArenaId::Submeshes, 1)?.start();
        let packed: Vec<_> =
            meshlets.iter().map(|meshlet| MeshletData::new(meshlet, slot)).collect();
        data.meshlet_count = packed.len() as u32;
        data.first_meshlet = self
            .store(ArenaId::Meshlets, data.meshlet_count, bytemuck::cast_slice(&packed))?
            .start();
        Ok(slot)
    }

    fn allocate(&mut self, arena: ArenaId, items: u32) -> Result<ArenaAllocation> {
        let allocation = self.arenas.allocate(self.upload, arena, items)?;
        self.mesh.allocations.push(allocation.clone());
        Ok(allocation)
    }

    fn store(&mut self, arena: ArenaId, items: u32, bytes: &[u8]) -> Result<ArenaAllocation> {
        let allocation = self.allocate(arena, items)?;
        self.arenas.write(self.upload, &allocation, bytes)?;
        Ok(allocation)
    }
}

/// Where a mesh is in the world, or a model's chunk in the model.
struct Placement {
    origin: IVec3,
    level: u8,
    /// Over the origin: the height that it is sorted by.
    centre_y: i32,
}

impl Placement {
    fn of(id: MeshId, data: &MeshData, meshlets: &[Meshlet]) -> Self {
        let (tile, floor) = match id {
            MeshId::Chunk(pos) | MeshId::Model(_, pos) => (pos.column().into(), pos.origin().y),
            MeshId::Tile(tile) | MeshId::Seam(tile) => (tile, 0),
            _ => (TilePos::new(0, 0, 0), 0),
        };
        let (y, centre_y) = match data {
            // Equal cubes are in the right order for blending by the distance to their centres.
            MeshData::Blocks(_) => (floor, 32),
            MeshData::Far(mesh) => (mesh.heights().start, mesh.heights().len() as i32 / 2),
            _ => (0, meshlets[meshlets.len() / 2].high[1]),
        };
        let [x, z] = tile.origin();
        let origin = I64Vec3::new(x, y.into(), z).clamp(IVec3::MIN.into(), IVec3::MAX.into());
        Self { origin: origin.as_ivec3(), level: tile.level(), centre_y }
    }

    fn bounds_of(&self, submesh: &internal::Submesh) -> WorldBox {
        let spacing = f64::from(1u32 << self.level);
        let point = |corner: IVec3| {
            self.origin.as_dvec3() + corner.as_dvec3() * DVec3::new(spacing, 1.0, spacing)
        };
        let meshlets = submesh.meshlets.iter();
        let low = meshlets.clone().map(|it| it.low.into()).fold(IVec3::MAX, IVec3::min);
        let high = meshlets.map(|it| it.high.into()).fold(IVec3::MIN, IVec3::max);
        let overhang = f64::from(submesh.overhangs);
        WorldBox { low: point(low) - overhang, high: point(high) + overhang }
    }
}
