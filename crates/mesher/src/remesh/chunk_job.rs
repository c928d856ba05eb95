//! The work on one chunk: its mesh, its light, or both.

use cuesta_world::{
    ChunkPos, ColumnPos, LocalPos, Snapshot, World,
    internal::{LightParts, LightSnapshot, Octants},
};

use super::shade::ShadeWatch;
use crate::{Mesh, MeshOptions, Mesher};

/// What is out of date in a chunk.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stale {
    pub(super) mesh: bool,
    pub(super) light: Octants,
}

impl Stale {
    pub(super) const ALL: Self = Self { mesh: true, light: Octants::ALL };
}

/// The blocks that a job works from.
#[derive(Debug)]
pub(super) enum Input {
    Unlit(Snapshot),
    Lit(LightSnapshot),
}

impl Input {
    /// `None` unless the chunk and its neighbours are loaded. It is lit if there is a `shade`.
    pub(super) fn take(
        world: &World,
        pos: ChunkPos,
        shade: Option<&mut ShadeWatch>,
    ) -> Option<Self> {
        Some(match shade {
            Some(shade) => {
                Self::Lit(LightSnapshot::take(world, pos)?.with_shelter(shade.shelter(world, pos)))
            }
            None => Self::Unlit(world.snapshot(pos)?),
        })
    }
}

#[derive(Debug)]
pub(super) struct ChunkJob {
    pub(super) input: Input,
    /// A job whose snapshot was taken later has a higher one.
    pub(super) version: u64,
    pub(super) stale: Stale,
    /// The octants that needed light, and those that had it, when the snapshot was taken.
    pub(super) to_light: Octants,
    pub(super) lit: Octants,
}

/// What a job has made. `None` is what it has left alone.
#[derive(Debug)]
pub(super) struct Made {
    pub(super) version: u64,
    pub(super) mesh: Option<NewMesh>,
    pub(super) light: Option<NewLight>,
}

#[derive(Debug, Default)]
pub(super) struct NewMesh {
    pub(super) mesh: Mesh,
    /// The octants that have faces, or are air that a prop may be in.
    pub(super) to_light: Octants,
}

#[derive(Debug)]
pub(super) struct NewLight {
    pub(super) parts: LightParts,
    /// The octants whose old light no longer holds.
    pub(super) outdated: Octants,
    /// Those of them that need light, and so were given new light.
    pub(super) flooded: Octants,
    /// The fingerprint of the chunk's soft shade, and the columns that it lacked for that.
    pub(super) shade: u64,
    pub(super) missing: Vec<ColumnPos>,
}

impl ChunkJob {
    pub(super) fn run(self, mesher: &mut Mesher, options: MeshOptions) -> Made {
        let version = self.version;
        let snapshot = match &self.input {
            Input::Lit(snapshot) => snapshot,
            Input::Unlit(blocks) => {
                let mesh =
                    NewMesh { mesh: mesher.recycled(blocks, options), to_light: Octants::NONE };
                return Made { version, mesh: Some(mesh), light: None };
            }
        };
        let mesh = self.stale.mesh.then(|| {
            let mesh = mesher.recycled(snapshot.blocks(), options);
            NewMesh { to_light: octants_with_faces(&mesh) | snapshot.air_octants(), mesh }
        });
        let to_light = mesh.as_ref().map_or(self.to_light, |new| new.to_light);
        let flooded = to_light & (self.stale.light | !self.lit);
        let light = NewLight {
            parts: snapshot.flood(flooded),
            outdated: self.stale.light | flooded,
            flooded,
            shade: snapshot.shade_fingerprint(),
            missing: snapshot.missing_columns().to_vec(),
        };
        Made { version, mesh, light: Some(light) }
    }
}

fn octants_with_faces(mesh: &Mesh) -> Octants {
    let mut octants = Octants::NONE;
    for quad in mesh.quads() {
        let [x, y, z] = quad.min().to_array();
        let [across, up, down] = quad.size();
        octants |=
            Octants::between(quad.min(), LocalPos::new(x + across - 1, y + up - 1, z + down - 1));
    }
    for facet in mesh.facets() {
        octants |= Octants::between(facet.pos(), facet.pos());
    }
    octants
}
