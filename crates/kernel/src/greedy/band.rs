//! A few layers' faces of one direction, from their links to the two words of each quad.

use super::{
    cells::{BAND, Cells, MOST, SPARE},
    chunk::Chunk,
    exposure::Faces,
    finish::QuadWords,
    grid::slot,
    measure::measure,
    merge::Links,
    orientation::Orientation,
    shade::shade,
};
use crate::{
    Face,
    simd::{Lanes, Rows},
};

#[derive(bytemuck::Zeroable)]
pub(super) struct Band {
    /// The quads that are one face, and the larger ones.
    single: Cells,
    merged: Cells,
    /// The high words of their quads.
    highs: [u32; MOST + SPARE],
}

impl Band {
    /// Queues the anchors of whole layers, from the group `start` on, until the band is full. Returns
    /// how many groups that was, and clears their faces.
    pub(super) fn queue<L: Lanes, const FACE: usize>(
        &mut self,
        simd: L,
        faces: &mut Faces,
        start: usize,
        links: &mut Links,
    ) -> usize {
        simd.run(
            #[inline(always)]
            move || {
                let mut single = self.single.writer();
                let mut merged = self.merged.writer();
                let mut count = 0;
                let mut last_row = 0;
                for row in faces.groups.range(simd, start..faces.groups.len()) {
                    if single.len() + merged.len() >= BAND && row / 64 != last_row / 64 {
                        break;
                    }
                    let own = simd.rows(&faces.grid, slot(row));
                    simd.splat_row(0).store(&mut faces.grid, slot(row));
                    let anchors = links.anchors(simd, Face::ALL[FACE], own, slot(row));
                    single.push(simd, anchors.single, row);
                    merged.push(simd, anchors.merged, row);
                    count += 1;
                    last_row = row;
                }
                count
            },
        )
    }

    /// Gives each anchor that was queued its size, its block and, if asked, its occlusion.
    pub(super) fn make_quads<L: Lanes, const FACE: usize>(
        &mut self,
        simd: L,
        chunk: Chunk<L>,
        links: &Links,
        orientation: Orientation,
        occlusion: bool,
    ) -> QuadWords<'_> {
        let Self { single, merged, highs } = self;
        single.expand(simd);
        merged.expand(simd);
        let measure = match Face::ALL[FACE].axis() {
            0 => measure::<_, 0>,
            1 => measure::<_, 1>,
            _ => measure::<_, 2>,
        };
        // The larger quads go on the end of the same list.
        let anchors = merged.as_slice();
        measure(simd.gather(), links, anchors, single.grow(anchors.len()));

        let lows = single.padded::<L>();
        chunk.blocks.materials(simd, lows, highs);
        if occlusion {
            shade::<_, FACE>(simd.gather(), orientation.is_transposed, chunk.masks, lows, highs);
        }
        QuadWords { lows, highs, count: single.as_slice().len() }
    }
}
