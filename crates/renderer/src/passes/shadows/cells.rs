//! A shadow map is a grid of cells, which are drawn again a few at a time.

use ash::vk;
use glam::{IVec2, Vec2};

use crate::passes::Region;

/// The cells along a side of a map.
pub(super) const SIDE: usize = 16;

/// A rectangle of cells. `high` is past its last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct CellRect {
    pub(super) low: IVec2,
    pub(super) high: IVec2,
}

impl CellRect {
    pub(super) const WHOLE: Self = Self { low: IVec2::ZERO, high: IVec2::splat(SIDE as i32) };

    /// Those of a map's cells that a rectangle touches, which is measured in cells.
    pub(super) fn touching([low, high]: [Vec2; 2]) -> Self {
        let within = |corner: Vec2| corner.as_ivec2().clamp(Self::WHOLE.low, Self::WHOLE.high);
        Self { low: within(low.floor()), high: within(high.ceil()) }
    }

    /// As much of it as is still on the map after moving.
    pub(super) fn moved(self, shift: IVec2) -> Self {
        Self::touching([self.low, self.high].map(|corner| (corner + shift).as_vec2()))
    }

    pub(super) fn cells(self) -> impl Iterator<Item = [usize; 2]> {
        (self.low.y..self.high.y)
            .flat_map(move |y| (self.low.x..self.high.x).map(move |x| [x as usize, y as usize]))
    }

    /// In a map of `size` texels a side.
    pub(super) fn texels(self, size: u32) -> vk::Rect2D {
        let [low, high] = [self.low, self.high].map(|corner| corner * size as i32 / SIDE as i32);
        let extent = (high - low).as_uvec2();
        vk::Rect2D {
            offset: vk::Offset2D { x: low.x, y: low.y },
            extent: vk::Extent2D { width: extent.x, height: extent.y },
        }
    }

    /// A texel wider all round than its texels, in clip space.
    pub(super) fn region(self, size: u32) -> Region {
        let [low, high] =
            [self.low, self.high].map(|corner| 2.0 * corner.as_vec2() / SIDE as f32 - 1.0);
        let texel = 2.0 / size as f32;
        [low.x - texel, low.y - texel, high.x + texel, high.y + texel]
    }
}

/// Some of a map's cells: a word for each row, with a bit for each cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct CellSet([u16; SIDE]);

impl CellSet {
    pub(super) const NONE: Self = Self([0; SIDE]);
    pub(super) const ALL: Self = Self([u16::MAX; SIDE]);

    pub(super) fn contains(&self, [x, y]: [usize; 2]) -> bool {
        self.0[y] >> x & 1 == 1
    }

    pub(super) fn cells(self) -> impl Iterator<Item = [usize; 2]> {
        CellRect::WHOLE.cells().filter(move |&cell| self.contains(cell))
    }

    pub(super) fn insert(&mut self, rect: CellRect) {
        rect.cells().for_each(|[x, y]| self.0[y] |= 1 << x);
    }

    pub(super) fn remove(&mut self, rect: CellRect) {
        rect.cells().for_each(|[x, y]| self.0[y] &= !(1 << x));
    }

    /// The same cells on a map whose contents have moved, and all that come onto it from outside.
    pub(super) fn scrolled(self, shift: IVec2) -> Self {
        let mut moved = Self::ALL;
        for [x, y] in CellRect::WHOLE.cells().filter(|&cell| !self.contains(cell)) {
            let low = IVec2::new(x as i32, y as i32);
            moved.remove(CellRect { low, high: low + 1 }.moved(shift));
        }
        moved
    }

    /// The smallest rectangle round them, if there are any.
    pub(super) fn bounds(self) -> Option<CellRect> {
        let corners = self.cells().map(|[x, y]| IVec2::new(x as i32, y as i32));
        Some(CellRect { low: corners.reduce(IVec2::min)?, high: self.high_corner() })
    }

    fn high_corner(self) -> IVec2 {
        self.cells().map(|[x, y]| IVec2::new(x as i32, y as i32) + 1).fold(IVec2::ZERO, IVec2::max)
    }

    /// The next strip to draw: a run in the first row that has any, and as many rows like it as are `affordable`.
    /// It is at least one cell.
    pub(super) fn next_strip(self, is_affordable: impl Fn(CellRect) -> bool) -> Option<CellRect> {
        let [x, y] = self.cells().next()?;
        let low = IVec2::new(x as i32, y as i32);
        let mut strip = CellRect { low, high: low + 1 };
        for step in [IVec2::X, IVec2::Y] {
            loop {
                let longer = CellRect { low, high: strip.high + step };
                let fits = longer.high.max_element() <= SIDE as i32
                    && longer.cells().all(|it| self.contains(it));
                if !fits || !is_affordable(longer) {
                    break;
                }
                strip = longer;
            }
        }
        Some(strip)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_cover_exactly_the_cells_that_are_stale_after_a_scroll() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let old = CellSet(std::array::from_fn(|_| rng.u16(..) & rng.u16(..)));
            let shift = IVec2::new(rng.i32(-5..6), rng.i32(-5..6));
            let mut left = old.scrolled(shift);
            let mut times_drawn = [[0; SIDE]; SIDE];
            while let Some(strip) = left.next_strip(|strip| strip.cells().count() <= 20) {
                assert!(strip.cells().count() <= 20);
                strip.cells().for_each(|[x, y]| times_drawn[y][x] += 1);
                left.remove(strip);
            }
            for [x, y] in CellRect::WHOLE.cells() {
                let from = [x as i32 - shift.x, y as i32 - shift.y].map(|it| it as usize);
                let is_stale = from.iter().any(|&it| it >= SIDE) || old.contains(from);
                assert_eq!(times_drawn[y][x], i32::from(is_stale));
            }
        }
    }
}
