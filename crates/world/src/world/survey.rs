//! What far columns are made from in a world that has none of its own.

use crate::{
    BlockBox, ColumnPos, World,
    lod::from_chunks::{ChunkView, ColumnSource, Region, SurveyJob, Surveyed},
};

impl World {
    pub(crate) fn edited_box(&self) -> Option<BlockBox> {
        self.feed.edited_box
    }
}

impl Region {
    /// Whether a world can have nothing in it.
    pub fn is_empty_in(self, world: &World) -> bool {
        !self
            .columns()
            .iter()
            .any(|&pos| world.is_generated(pos) || world.columns.get(pos).is_some())
    }
}

impl SurveyJob {
    /// The job for a region of a world as it is now.
    pub fn new(world: &mut World, region: Region) -> Self {
        world.catch_up();
        let source = |pos: ColumnPos| match world.column(pos) {
            Some(column) => ColumnSource::Loaded {
                column: column.clone(),
                is_generated: world.is_generated(pos),
                is_edited: world.patches.of(pos).is_some_and(|chunks| !chunks.is_empty()),
            },
            None => ColumnSource::Unloaded {
                edits: world.edits_in_memory(pos),
                may_be_stored: world.edited_box().is_some_and(|edited| edited.reaches(pos)),
            },
        };
        let columns = region.columns().map(source);
        Self { region, loader: world.loader(), tints: world.tints.clone(), columns }
    }
}

impl Surveyed {
    /// Tells a world of the damage that was met, so that [`World::damage`] lists it.
    pub fn report_damage(&mut self, world: &mut World) {
        for damage in self.damage.drain(..) {
            let pos = damage.region.min().chunk().column();
            if world.column(pos).is_none() {
                world.damage.entry(pos).or_insert_with(|| vec![damage]);
            }
        }
    }
}

impl ChunkView {
    /// `None` unless the column and its neighbours are loaded.
    pub fn new(world: &World, pos: ColumnPos) -> Option<Self> {
        let (around, positions) = (world.columns_around(pos)?, pos.with_neighbors());
        let columns = std::array::from_fn(|index| (positions[index], around[index].clone()));
        Some(Self { columns, registry: world.registry.clone() })
    }
}
