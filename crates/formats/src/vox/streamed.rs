//! A scene as a generator, which makes each column of chunks from the models that reach into it.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    ops::Range,
};

use cuesta_world::{BlockBox, BlockId, Column, ColumnPos, Generator, internal::ChunkBuilder};
use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{
    graph::{Instance, Placement},
    parse::VoxModel,
};

/// The cubes that a model's voxels are sorted into are this many bits wide.
const CUBE_BITS: u8 = 4;

/// A model whose voxels are sorted by cube, so that a column reads little more than its own.
struct SortedModel {
    voxels: Vec<[u8; 4]>,
    /// The lowest voxel of each cube that has any, and where its voxels are.
    cubes: Vec<([u8; 3], Range<usize>)>,
    checksum: u64,
}

impl SortedModel {
    fn new(voxels: Vec<[u8; 4]>) -> Self {
        let cube = |&[x, y, z, _]: &[u8; 4]| [x, y, z].map(|it| it >> CUBE_BITS << CUBE_BITS);
        let mut runs: Vec<&[[u8; 4]]> = voxels.chunk_by(|a, b| cube(a) == cube(b)).collect();
        // Of two voxels in one place, the later must stay the later.
        runs.sort_by_key(|run| cube(&run[0]));
        let voxels = runs.concat();
        let mut cubes = Vec::new();
        let mut start = 0;
        for run in voxels.chunk_by(|a, b| cube(a) == cube(b)) {
            cubes.push((cube(&run[0]), start..start + run.len()));
            start += run.len();
        }
        let mut hasher = DefaultHasher::new();
        hasher.write(voxels.as_flattened());
        Self { voxels, cubes, checksum: hasher.finish() }
    }
}

pub(super) struct StreamedScene {
    models: Vec<SortedModel>,
    /// Each model that is shown, and where, in the order of the scene graph.
    placed: Vec<(usize, Placement)>,
    /// Which of those reach into each column.
    in_column: FxHashMap<ColumnPos, Vec<u32>>,
    blocks: [BlockId; 256],
    /// A hash of the colours and their light.
    palette: u64,
    bounds: BlockBox,
}

impl StreamedScene {
    /// `bounds` is the box round the instances, which is moved to the origin.
    pub(super) fn new(
        models: Vec<VoxModel>,
        instances: &[Instance],
        bounds: BlockBox,
        blocks: [BlockId; 256],
        palette: impl Hash,
    ) -> Self {
        let shift = -IVec3::from(bounds.min());
        let moved = |blocks: BlockBox| {
            BlockBox::new(blocks.min().offset(shift), blocks.max().offset(shift))
        };
        let mut in_column = FxHashMap::<_, Vec<u32>>::default();
        for (index, instance) in (0..).zip(instances) {
            for pos in moved(instance.bounds(&models[instance.model])).columns() {
                in_column.entry(pos).or_default().push(index);
            }
        }
        let placed =
            instances.iter().map(|it| (it.model, it.placement(&models[it.model], shift))).collect();
        let mut hasher = DefaultHasher::new();
        palette.hash(&mut hasher);
        let models = models.into_iter().map(|model| SortedModel::new(model.voxels)).collect();
        Self { models, placed, in_column, blocks, palette: hasher.finish(), bounds: moved(bounds) }
    }

    fn placed_in(&self, column: ColumnPos) -> impl Iterator<Item = (&SortedModel, &Placement)> {
        let placed = self
            .in_column
            .get(&column)
            .into_iter()
            .flatten()
            .map(|&index| &self.placed[index as usize]);
        placed.map(|(model, placement)| (&self.models[*model], placement))
    }
}

impl Generator for StreamedScene {
    fn generate(&self, column: ColumnPos) -> Column {
        let mut chunks: Vec<Option<ChunkBuilder>> = Vec::new();
        chunks.resize_with(self.bounds.max().chunk().y as usize + 1, || None);
        let wanted = column.blocks();
        for (model, placement) in self.placed_in(column) {
            for (lowest, voxels) in &model.cubes {
                let highest = lowest.map(|it| it | ((1 << CUBE_BITS) - 1));
                if BlockBox::new(placement.place(*lowest), placement.place(highest))
                    .intersection(wanted)
                    .is_none()
                {
                    continue;
                }
                for &[x, y, z, color] in &model.voxels[voxels.clone()] {
                    let pos = placement.place([x, y, z]);
                    if pos.chunk().column() == column {
                        let chunk = chunks[pos.chunk().y as usize].get_or_insert_default();
                        chunk.set(pos.local(), self.blocks[usize::from(color)]);
                    }
                }
            }
        }
        let chunks =
            chunks.into_iter().map(|chunk| chunk.map(ChunkBuilder::finish).unwrap_or_default());
        Column::from_chunks(BlockId::AIR, 0, chunks.collect())
    }

    fn bounds(&self) -> Option<BlockBox> {
        Some(self.bounds)
    }

    fn stamp(&self, column: ColumnPos) -> Option<u64> {
        let mut hasher = DefaultHasher::new();
        self.palette.hash(&mut hasher);
        self.placed_in(column)
            .for_each(|(model, placement)| (model.checksum, placement).hash(&mut hasher));
        Some(hasher.finish())
    }
}
