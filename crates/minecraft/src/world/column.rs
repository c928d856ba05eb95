//! Gathering the sections of 4×4 of Minecraft's chunks into one column of Cuesta's.

use std::collections::BTreeMap;

use cuesta_world::{AxisOrder, BlockId, Chunk, Column, ColumnPos};

use super::{chunk::Contents, section::Section};
use crate::{
    Cause,
    blocks::Blocks,
    numeric::{Completions, Incomplete},
};

/// The x and z of Minecraft's chunks in a column.
pub(super) fn chunks_in(column: ColumnPos) -> impl Iterator<Item = [i32; 2]> {
    (0..16).map(move |place| [4 * column.x + place % 4, 4 * column.z + place / 4])
}

#[derive(Default)]
pub(super) struct ColumnBuilder {
    /// By the y of Cuesta's chunk.
    chunks: BTreeMap<i32, Vec<Section>>,
    incomplete: Incomplete,
}

/// Where a block is in an array of one of Cuesta's chunks.
fn place([x, y, z]: [usize; 3]) -> usize {
    x + 64 * (z + 64 * y)
}

impl ColumnBuilder {
    pub(super) fn add(&mut self, contents: Contents) {
        for section in contents.sections {
            self.chunks.entry(section.origin.chunk().y).or_default().push(section);
        }
        self.incomplete.0.extend(contents.incomplete.0);
    }

    /// `ids` is room to work in.
    pub(super) fn finish(
        self,
        ids: &mut Vec<u16>,
        known: &mut Completions,
        blocks: &Blocks,
    ) -> Result<Column, Cause> {
        let completed = self.incomplete.complete(known, blocks)?;
        let mut column = Column::EMPTY;
        for (y, sections) in self.chunks {
            ids.clear();
            ids.resize(Chunk::VOLUME as usize, BlockId::AIR.0);
            for section in sections {
                let first = place(section.origin.to_array().map(|it| (it & 63) as usize));
                for (row, blocks) in section.ids.as_chunks::<16>().0.iter().enumerate() {
                    ids[first + place([0, row / 16, row % 16])..][..16].copy_from_slice(blocks);
                }
            }
            for (pos, block) in completed.iter().filter(|(pos, _)| pos.chunk().y == y) {
                ids[place(pos.to_array().map(|it| (it & 63) as usize))] = block.0;
            }
            let chunk = Chunk::from_slice(ids, AxisOrder::Xzy).expect("it has a chunk's length");
            column.set_chunk(y, chunk);
        }
        Ok(column)
    }
}
