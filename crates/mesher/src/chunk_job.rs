//! The work on one chunk: its mesh, its light, or both.

use cuesta_world::{BlockBox, ChunkLight, ChunkPos, LightSnapshot, LocalPos, Snapshot, World};

use crate::{Mesh, MeshOptions, Mesher};

/// What is out of date in a chunk.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stale {
    pub(crate) mesh: bool,
    /// A bit for each eighth.
    pub(crate) light: u8,
}

impl Stale {
    pub(crate) const ALL: Self = Self { mesh: true, light: u8::MAX };
}

/// The eighths of a chunk that a box within it reaches into.
pub(crate) fn eighths(low: LocalPos, high: LocalPos) -> u8 {
    let along = |axis: usize, lower: u8| {
        (if low.to_array()[axis] < 32 { lower } else { 0 })
            | (if high.to_array()[axis] >= 32 { !lower } else { 0 })
    };
    along(0, 0x55) & along(1, 0x33) & along(2, 0x0f)
}

pub(crate) fn eighths_within(pos: ChunkPos, region: BlockBox) -> u8 {
    region
        .intersection(pos.blocks())
        .map_or(0, |within| eighths(within.min().local(), within.max().local()))
}

#[derive(Debug)]
pub(crate) enum Input {
    Blocks(Snapshot),
    Lit(LightSnapshot),
}

/// `None` is what has not changed.
#[derive(Debug, Default)]
pub(crate) struct Made {
    pub(crate) mesh: Option<Mesh>,
    pub(crate) light: Option<Lit>,
}

/// A chunk's light, which edits change only in part.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Lit {
    pub(crate) light: ChunkLight,
    /// The eighths that have faces to light.
    faced: u8,
}

fn faced(mesh: &Mesh) -> u8 {
    let quads = mesh.quads().iter().map(|quad| {
        let ([x, y, z], [across, up, down]) = (quad.min().to_array(), quad.size());
        eighths(quad.min(), LocalPos::new(x + across - 1, y + up - 1, z + down - 1))
    });
    let facets = mesh.facets().iter().map(|facet| eighths(facet.pos(), facet.pos()));
    quads.chain(facets).fold(0, |all, some| all | some)
}

impl Input {
    pub(crate) fn new(world: &World, pos: ChunkPos, is_lit: bool) -> Option<Self> {
        if is_lit {
            world.light_snapshot(pos).map(Self::Lit)
        } else {
            world.snapshot(pos).map(Self::Blocks)
        }
    }

    pub(crate) fn run(
        &self,
        mesher: &mut Mesher,
        options: MeshOptions,
        stale: Stale,
        old: &Lit,
    ) -> Made {
        let lit = match self {
            Self::Blocks(snapshot) => {
                return Made { mesh: Some(mesher.recycled(snapshot, options)), light: None };
            }
            Self::Lit(lit) => lit,
        };
        let mesh = stale.mesh.then(|| mesher.recycled(lit.blocks(), options));
        let faced = mesh.as_ref().map_or(old.faced, faced);
        let light = lit.light(faced, stale.light | faced & !old.faced, &old.light);
        Made { mesh, light: Some(Lit { light, faced }) }
    }
}
