//! The colours of blocks from afar, and their means.

use glam::Vec4;

use crate::{Block, BlockId, Face, PlaceTint, Registry, Span, blocks::shape::FromAfar};

/// All that far columns take from a kind of block.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Look {
    pub(super) kind: FromAfar,
    /// Its alpha is 255 only if it is solid.
    pub(super) top: [u8; 4],
    pub(super) side: [u8; 3],
    /// That of its top, and that of all of its side.
    pub(super) tints: [Option<PlaceTint>; 2],
    pub(super) light: [u8; 3],
}

impl Look {
    pub(super) fn of(registry: &Registry, block: BlockId) -> Self {
        let Span { color: [red, green, blue, alpha], side_color: side, .. } =
            Span::from_block(registry, block, 0, 0);
        let kind = registry.shape(block).from_afar;
        let alpha = if kind == FromAfar::Solid { 255 } else { alpha.min(254) };
        let tint = |face| {
            let paint = registry.get(block)?.paint(face);
            paint.place_tint.filter(|_| face == Face::PosY || paint.overlay.is_none())
        };
        let light = registry.get(block).map_or([0; 3], Block::light);
        Self {
            kind,
            top: [red, green, blue, alpha],
            side,
            tints: [Face::PosY, Face::PosX].map(tint),
            light,
        }
    }
}

/// The looks that have been needed so far, by id.
#[derive(Default)]
pub(super) struct Looks(Vec<Option<Look>>);

impl Looks {
    #[inline]
    pub(super) fn get(&mut self, registry: &Registry, block: BlockId) -> Look {
        let id = usize::from(block.0);
        if id >= self.0.len() {
            self.0.resize(id + 1, None);
        }
        *self.0[id].get_or_insert_with(|| Look::of(registry, block))
    }

    pub(super) fn used(&self) -> impl Iterator<Item = (BlockId, Look)> {
        self.0.iter().enumerate().filter_map(|(id, look)| Some((BlockId(id as u16), (*look)?)))
    }
}

/// A weighted mean of sRGB colours. It is taken of their squares, which are close to linear light.
#[derive(Clone, Copy, Default)]
pub(super) struct MeanColor {
    /// `w` is the total weight.
    squares: Vec4,
}

impl MeanColor {
    #[inline]
    pub(super) fn add(&mut self, [red, green, blue]: [u8; 3], weight: f32) {
        let color = Vec4::new(red.into(), green.into(), blue.into(), 1.0);
        self.squares += color * color * weight;
    }

    /// `None` if nothing has been added.
    #[inline]
    pub(super) fn get(self) -> Option<[u8; 3]> {
        let mean = (self.squares / self.squares.w).to_array();
        (self.squares.w > 0.0).then(|| [0, 1, 2].map(|channel| (mean[channel].sqrt() + 0.5) as u8))
    }
}

#[inline]
pub(super) fn rgb([red, green, blue, _]: [u8; 4]) -> [u8; 3] {
    [red, green, blue]
}
