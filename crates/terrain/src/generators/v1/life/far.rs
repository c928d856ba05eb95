//! The spans of a far tile. The wider its spacing, the less it shows of single trees:
//!
//! ```text
//! 2        each crown is a span of its own, over the ground
//! 3 or 4   each crown is drawn as raised ground
//! others   the ground takes the mean height and colour of the forest
//! ```

use cuesta_kernel::internal::vectorize;
use cuesta_world::{Samples, Span, Spans};

use super::{
    Life,
    far_colors::half_shaded,
    trees::{Crown, Species},
};
use crate::{
    HeightSource,
    generators::v1::{Landscape, material::Colors},
};

impl Life {
    pub(in crate::generators::v1) fn far_spans(
        &self,
        land: &Landscape<impl HeightSource>,
        samples: Samples,
        is_smooth: bool,
        spans: &mut Spans,
    ) {
        let has_trees = !is_smooth && (2..=4).contains(&samples.spacing);
        let maps = self.maps(land, samples, has_trees);
        let canopy = (!has_trees).then(|| {
            vectorize(
                self.simd,
                #[inline(always)]
                || self.canopy(&maps, samples, is_smooth),
            )
        });
        let canopy = canopy.as_ref();
        let colors = vectorize(
            self.simd,
            #[inline(always)]
            || self.far_colors(land, &maps, canopy),
        );
        let heights = canopy.map_or(&maps.surface.heights, |canopy| &canopy.heights);
        let floor = land.floor();

        let [width, rows] = samples.size;
        for z in 0..rows {
            let row = maps.index(0, z)..maps.index(width, z);
            let grounds =
                heights[row.clone()].iter().zip(&colors[row.clone()]).map(|(&top, colors)| {
                    let [color, [side_color @ .., _]] = colors.map(u32::to_le_bytes);
                    Span { bottom: floor, top, color, side_color }
                });
            if has_trees {
                for (ground, crown) in grounds.zip(&maps.crowns[row]) {
                    self.push_with_crown(land, ground, crown, samples.spacing, spans);
                    spans.end_column();
                }
            } else {
                for ground in grounds {
                    land.push_ground(spans, ground);
                    spans.end_column();
                }
            }
        }
    }

    /// Adds the spans of a sample where single trees are shown.
    #[inline(always)]
    fn push_with_crown(
        &self,
        land: &Landscape<impl HeightSource>,
        ground: Span,
        crown: &Crown,
        spacing: u32,
        spans: &mut Spans,
    ) {
        if !crown.shows_over(ground.top) {
            return land.push_ground(spans, ground);
        }
        let leaves = self.leaves(crown.species);
        let top = crown.top as f32;
        if spacing > 2 {
            land.push_ground(spans, half_shaded(leaves).opaque_span(ground.bottom, top));
        } else {
            land.push_ground(spans, ground);
            let bottom = (crown.bottom as f32).max(ground.top).max(land.sea_height());
            spans.push(leaves.opaque_span(bottom, top));
        }
    }

    #[inline]
    pub(super) fn leaves(&self, species: Species) -> Colors {
        self.blocks_of(species).leaves.colors
    }
}
