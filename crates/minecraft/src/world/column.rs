//! Gathering the sections of 4×4 of Minecraft's chunks into one column of Cuesta's.

use std::collections::BTreeMap;

use cuesta_world::{AxisOrder, BlockId, Chunk, Column, ColumnPos};

use super::chunk::Section;

/// The x and z of Minecraft's chunks in a column.
pub(super) fn chunks_in(column: ColumnPos) -> impl Iterator<Item = [i32; 2]> {
    (0..16).map(move |place| [4 * column.x + place % 4, 4 * column.z + place / 4])
}

#[derive(Default)]
pub(super) struct ColumnBuilder {
    /// By the y of Cuesta's chunk: its sections, and the place in it of each one's first block.
    chunks: BTreeMap<i32, Vec<(usize, Section)>>,
}

/// Where a block is in an array of one of Cuesta's chunks.
fn place([x, y, z]: [usize; 3]) -> usize {
    x + 64 * (z + 64 * y)
}

impl ColumnBuilder {
    pub(super) fn add(&mut self, [x, z]: [i32; 2], section: Section) {
        let y = i32::from(section.y);
        let first = place([x, y, z].map(|it| 16 * (it & 3) as usize));
        self.chunks.entry(y >> 2).or_default().push((first, section));
    }

    pub(super) fn finish(self) -> Column {
        let mut column = Column::EMPTY;
        let mut ids = Vec::new();
        for (y, sections) in self.chunks {
            ids.clear();
            ids.resize(Chunk::VOLUME as usize, BlockId::AIR.0);
            for (first, section) in sections {
                for (row, blocks) in section.ids.as_chunks::<16>().0.iter().enumerate() {
                    ids[first + place([0, row / 16, row % 16])..][..16].copy_from_slice(blocks);
                }
            }
            let chunk = Chunk::from_slice(&ids, AxisOrder::Xzy).expect("it has a chunk's length");
            column.set_chunk(y, chunk);
        }
        column
    }
}
