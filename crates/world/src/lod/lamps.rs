//! The blocks that glow in one far column. Each is too small to draw, so they light the column instead.

use crate::{
    Light, Span, StoreError,
    persist::record::{Reader, Writer},
};

/// Lamps that are further than this under the highest of their column are left out.
const DEPTH: i32 = 16;
/// A lamp this near the top of a solid span is taken for one in a house that has become solid.
const HOUSE_HEIGHT: i32 = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Lamps {
    /// The height of the highest.
    pub(super) y: i32,
    pub(super) count: u32,
    /// The most red, green and blue that any gives.
    levels: [u8; 3],
    padding: u8,
}

impl Lamps {
    pub(super) fn new(y: i32, count: u32, levels: [u8; 3]) -> Self {
        Self { y, count, levels, padding: 0 }
    }

    pub(super) fn and(self, other: Self) -> Self {
        let (high, low) = if self.y >= other.y { (self, other) } else { (other, self) };
        if high.count == 0 {
            low
        } else if low.count == 0 || high.y - low.y > DEPTH {
            high
        } else {
            let levels = [0, 1, 2].map(|channel| high.levels[channel].max(low.levels[channel]));
            Self::new(high.y, high.count.saturating_add(low.count), levels)
        }
    }

    /// The span of a column that they shine on, if any, and their mean light over its whole width.
    pub(super) fn shine(
        self,
        column: &[Span],
        spacing: u32,
        ground: i32,
    ) -> Option<(usize, Light)> {
        if self.count == 0 {
            return None;
        }
        let index = column.iter().rposition(|span| Span::round(span.bottom) <= self.y)?;
        // Up through the solids that rest on it.
        let rests =
            |pair: &[Span]| pair[1].bottom <= pair[0].top && pair.iter().all(Span::is_solid);
        let index = index + column[index..].windows(2).take_while(|pair| rests(pair)).count();
        let depth = Span::round(column[index].top).saturating_sub(self.y + 1);
        let is_buried = depth > if self.y + 1 < ground { spacing as i32 / 4 } else { HOUSE_HEIGHT };
        if is_buried && column[index].is_solid() {
            return None;
        }
        // A point of the column is about twice this far from the nearest, but the brightest are what is seen.
        let distance = (spacing as f32 / 7.0 / (self.count as f32).sqrt()).round() as u8;
        Some((index, Light::new(15, self.levels.map(|level| level.saturating_sub(distance)))))
    }

    pub(super) fn write(self, record: &mut Writer) {
        record.signed(self.y);
        record.number(self.count);
        self.levels.into_iter().for_each(|level| record.number(level));
    }

    pub(super) fn read(record: &mut Reader) -> Result<Self, StoreError> {
        let world = crate::BlockBox::WORLD;
        let y = record.signed()?.clamp(world.min().y, world.max().y);
        Ok(Self::new(y, record.number()?, [record.number()?, record.number()?, record.number()?]))
    }
}
