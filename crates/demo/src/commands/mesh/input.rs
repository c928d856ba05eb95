//! What each round of `cuesta mesh` starts from. It is made off the clock.

use std::{ops::Range, sync::Arc};

use anyhow::Context;
use cuesta_benches::{Array, cut_arrays, opacity_table};
use cuesta_mesher::{ArrayError, Mesh, MeshOptions, Mesher, OpacityTable};
use cuesta_world::{BlockId, ChunkPos, Snapshot, World};

/// The most memory that the arrays may take together.
const MAX_ARRAY_GIB: u64 = 4;

pub(super) enum Input {
    /// Every chunk that is not all air.
    Stored(Vec<ChunkPos>),
    /// Every array that has a face.
    Arrays(Arc<Arrays>),
}

pub(super) struct Arrays {
    all: Vec<Array>,
    table: OpacityTable,
}

impl Input {
    pub(super) fn stored(world: &World) -> Self {
        let filled = world.chunks().filter(|(_, chunk)| chunk.as_uniform() != Some(BlockId::AIR));
        let mut chunks: Vec<ChunkPos> = filled.map(|(pos, _)| pos).collect();
        chunks.sort();
        Self::Stored(chunks)
    }

    pub(super) fn arrays(world: &World, edge: u8, all_opaque: bool) -> anyhow::Result<Self> {
        let table = opacity_table(world.registry(), all_opaque);
        let all = collect_within(cut_arrays(world, edge, &table), MAX_ARRAY_GIB << 30).with_context(|| {
            format!("its arrays would take over {MAX_ARRAY_GIB} GiB; choose a smaller piece with --region")
        })?;
        Ok(Self::Arrays(Arc::new(Arrays { all, table })))
    }

    /// How many chunks or arrays there are.
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Stored(chunks) => chunks.len(),
            Self::Arrays(arrays) => arrays.all.len(),
        }
    }

    /// Some of them, in a form that can go to a worker.
    pub(super) fn share(&self, world: &World, range: Range<usize>) -> anyhow::Result<Share> {
        Ok(match self {
            Self::Stored(chunks) => {
                let snapshots: Option<_> =
                    chunks[range].iter().map(|&pos| world.snapshot(pos)).collect();
                Share::Stored(snapshots.context("the world is not fully loaded")?)
            }
            Self::Arrays(arrays) => Share::Arrays(Arc::clone(arrays), range),
        })
    }
}

/// `None` as soon as they take more than `max_bytes`.
fn collect_within(arrays: impl Iterator<Item = Array>, max_bytes: u64) -> Option<Vec<Array>> {
    let mut bytes = 0;
    let keep = |array: Array| {
        bytes += (size_of::<Array>() + size_of_val(&*array.ids)) as u64;
        (bytes <= max_bytes).then_some(array)
    };
    arrays.map(keep).collect()
}

/// One job's part of the input.
pub(super) enum Share {
    Stored(Vec<Snapshot>),
    Arrays(Arc<Arrays>, Range<usize>),
}

impl Share {
    /// Meshes each chunk into `mesh`, and shows that to `each`.
    pub(super) fn mesh(
        self,
        mesher: &mut Mesher,
        options: MeshOptions,
        mesh: &mut Mesh,
        mut each: impl FnMut(&Mesh),
    ) -> Result<(), ArrayError> {
        match self {
            Self::Stored(snapshots) => {
                for snapshot in snapshots {
                    mesher.mesh(&snapshot, options, mesh);
                    each(mesh);
                }
            }
            Self::Arrays(arrays, range) => {
                for array in &arrays.all[range] {
                    mesher.arrays().mesh(&array.ids, array.shape, &arrays.table, options, mesh)?;
                    each(mesh);
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use cuesta_mesher::{ArrayShape, AxisOrder};

    use super::*;

    #[test]
    fn arrays_stop_being_made_once_they_pass_the_limit() {
        let shape = ArrayShape::new([62; 3], AxisOrder::Xyz);
        let half_a_mib =
            Array { origin: [0; 3].into(), shape, ids: vec![0; shape.array_len()].into() };
        let endless = std::iter::repeat(half_a_mib);
        assert_eq!(collect_within(endless.clone().take(3), 2 << 20).map(|all| all.len()), Some(3));
        assert!(collect_within(endless, 2 << 20).is_none());
    }
}
