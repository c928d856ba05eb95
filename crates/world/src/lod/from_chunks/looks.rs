//! The colours of blocks from afar, and their means.

use std::ops::AddAssign;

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

/// A sum of weighted sRGB colours. The weights may add up to 255.
///
/// ```text
/// weight │ blue │ green │ red      16 bits each, so one addition adds all four
/// ```
#[derive(Clone, Copy, Default)]
pub(super) struct ColorSum(u64);

/// 2¹⁶ over each weight.
static SHARES: [u32; 256] = {
    let (mut shares, mut weight) = ([0; 256], 1);
    while weight < 256 {
        shares[weight] = (1 << 16) / weight as u32;
        weight += 1;
    }
    shares
};

impl ColorSum {
    #[inline]
    pub(super) fn new(color: [u8; 3], weight: u8) -> Self {
        let [red, green, blue] = color.map(u64::from);
        Self((red | green << 16 | blue << 32 | 1 << 48) * u64::from(weight))
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The mean of up to four colours of weight 1, with one multiplication for all three channels.
    #[inline]
    pub(super) fn mean_of_few(self) -> [u8; 3] {
        const IN_256THS: [u64; 8] = [0, 256, 128, 85, 64, 0, 0, 0];
        let scaled =
            (self.0 & 0xffff_ffff_ffff) * IN_256THS[(self.0 >> 48) as usize & 7] + 0x00ff_00ff_00ff;
        [(scaled >> 8) as u8, (scaled >> 24) as u8, (scaled >> 40) as u8]
    }

    /// Black if it is empty.
    #[inline]
    pub(super) fn mean(self) -> [u8; 3] {
        let share = SHARES[(self.0 >> 48) as usize & 255];
        [0, 16, 32]
            .map(|shift| ((u32::from((self.0 >> shift) as u16) * share + (1 << 15)) >> 16) as u8)
    }
}

impl AddAssign for ColorSum {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

#[inline]
pub(super) fn rgb([red, green, blue, _]: [u8; 4]) -> [u8; 3] {
    [red, green, blue]
}
