//! The work on one chunk: its mesh, its light, or both.

use cuesta_world::{
    ChunkPos, LocalPos, Snapshot, World,
    internal::{LightParts, LightSnapshot, Octants},
};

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
    /// `None` unless the chunk and its neighbours are loaded.
    pub(super) fn take(world: &World, pos: ChunkPos, is_lit: bool) -> Option<Self> {
        if is_lit {
            LightSnapshot::take(world, pos).map(Self::Lit)
        } else {
            world.snapshot(pos).map(Self::Unlit)
        }
    }
}

#[derive(Debug)]
pub(super) struct ChunkJob {
    pub(super) input: Input,
    /// A job whose snapshot was taken later has a higher one.
    pub(super) version: u64,
    pub(super) stale: Stale,
    /// The octants that had faces, and those that had light, when the snapshot was taken.
    pub(super) with_faces: Octants,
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
    pub(super) with_faces: Octants,
}

#[derive(Debug)]
pub(super) struct NewLight {
    pub(super) parts: LightParts,
    /// The octants whose old light no longer holds.
    pub(super) outdated: Octants,
    /// Those of them that have faces, and so were given new light.
    pub(super) flooded: Octants,
}

impl ChunkJob {
    pub(super) fn run(self, mesher: &mut Mesher, options: MeshOptions) -> Made {
        let version = self.version;
        let snapshot = match &self.input {
            Input::Lit(snapshot) => snapshot,
            Input::Unlit(blocks) => {
                let mesh =
                    NewMesh { mesh: mesher.recycled(blocks, options), with_faces: Octants::NONE };
                return Made { version, mesh: Some(mesh), light: None };
            }
        };
        let mesh = self.stale.mesh.then(|| {
            let mesh = mesher.recycled(snapshot.blocks(), options);
            NewMesh { with_faces: octants_with_faces(&mesh), mesh }
        });
        let with_faces = mesh.as_ref().map_or(self.with_faces, |new| new.with_faces);
        let flooded = with_faces & (self.stale.light | !self.lit);
        let light = NewLight {
            parts: snapshot.flood(flooded),
            outdated: self.stale.light | flooded,
            flooded,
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
