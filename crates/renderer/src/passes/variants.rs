//! The variants of a kind's shaders. Culling picks the cheapest that will do for each meshlet.

use cuesta_layout::draw;

use crate::scene::{Kind, KindSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variant {
    /// It can draw anything.
    Full,
    /// An ordinary view from the air, of a tile with no tints and no outline.
    Plain,
    /// The same for quads of a few pixels, which are lit at their corners. It has tints.
    PerVertex,
    /// Depth alone, with no holes, in a coarse grid.
    Silhouette,
}

/// Which variants one run of culling may choose, and so which commands must be drawn after it.
#[derive(Clone, Copy)]
pub(crate) struct Variants {
    pub(crate) plain_kinds: KindSet,
    /// Whether a submesh of those kinds may still need the full variant.
    pub(crate) has_exceptions: bool,
    /// Small quads are shaded per vertex where a column is narrower than this on screen.
    pub(crate) per_vertex_pixels: f32,
    /// What draws every command in place of its own variant.
    pub(crate) stand_in: Option<Variant>,
}

/// A command that is to be drawn.
pub(crate) struct VariantDraw {
    /// What to add to the number of a kind's draw.
    pub(crate) first_command: u32,
    pub(crate) variant: Variant,
}

impl Variants {
    pub(crate) const FULL: Self = Self {
        plain_kinds: KindSet::NONE,
        has_exceptions: false,
        per_vertex_pixels: 0.0,
        stand_in: None,
    };

    pub(crate) fn only(variant: Variant) -> Self {
        Self { stand_in: Some(variant), ..Self::FULL }
    }

    pub(crate) fn of(self, kind: Kind) -> impl Iterator<Item = VariantDraw> {
        let is_plain = self.plain_kinds.contains(kind);
        let is_per_vertex = kind.info().has_variants && self.per_vertex_pixels > 0.0;
        let all = [
            (draw::FULL, Variant::Full, !is_plain || self.has_exceptions && !kind.is_translucent()),
            (draw::PLAIN, Variant::Plain, is_plain),
            (draw::PER_VERTEX, Variant::PerVertex, is_per_vertex),
        ];
        all.into_iter().filter(|&(.., is_used)| is_used).map(move |(number, variant, _)| {
            VariantDraw {
                first_command: number * draw::COUNT,
                variant: self.stand_in.unwrap_or(variant),
            }
        })
    }
}
