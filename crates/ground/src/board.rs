//! The blocks of a flat board.

use cuesta_world::{
    BlockBox, BlockId, Column, ColumnPos, FarGenerator, Generator, Registry, Samples, Span, Spans,
};

use crate::{GroundError, Layout};

/// A [`Generator`] of level grass on three blocks of soil, with its top at y = 0. It streams like
/// any terrain, so a board can be of any size.
#[derive(Clone, Debug)]
pub struct Board {
    /// `None` for a lawn without end.
    bounds: Option<BlockBox>,
    grass: BlockId,
    soil: BlockId,
    /// How any part of the board looks from far away.
    far: Span,
    /// All columns within the edges are this one, and share its memory.
    inner: Column,
}

impl Board {
    /// How thick a board is, in blocks.
    pub const DEPTH: i32 = 4;

    /// The ground under a layout's cells.
    ///
    /// # Errors
    /// If the registry lacks `grass` or `soil`.
    pub fn new(layout: Layout, registry: &Registry) -> Result<Self, GroundError> {
        let grass = registry.clone().resolve("grass")?;
        let soil = registry.clone().resolve("soil")?;
        let [first_cell, last_cell] = layout.grid().corners();
        let is_finite = layout.grid().cells().is_some();
        let top = if is_finite { layout.blocks(first_cell, last_cell) } else { None };
        let bounds = top.map(|top| {
            BlockBox::new(top.min().offset([0, -Self::DEPTH, 0]), top.max().offset([0, -1, 0]))
        });
        let side_color = Span::from_block(registry, soil, 0, 0).side_color;
        let far = Span { side_color, ..Span::from_block(registry, grass, -Self::DEPTH, 0) };
        let board = Self { bounds, grass, soil, far, inner: Column::EMPTY };
        Ok(Self { inner: board.column(|_, _| true), ..board })
    }

    fn covers(&self, x: i64, z: i64) -> bool {
        let saturate = |coordinate: i64| coordinate.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        self.bounds.is_none_or(|bounds| bounds.contains([saturate(x), -1, saturate(z)]))
    }

    fn column(&self, covers: impl Fn(i64, i64) -> bool) -> Column {
        Column::from_stacks(BlockId::AIR, |x, z, stack| {
            if covers(x.into(), z.into()) {
                stack.up_to(-Self::DEPTH, BlockId::AIR).up_to(-1, self.soil).up_to(0, self.grass);
            }
        })
    }
}

impl Generator for Board {
    fn generate(&self, column: ColumnPos) -> Column {
        let covers = |x, z| self.covers(64 * i64::from(column.x) + x, 64 * i64::from(column.z) + z);
        if covers(0, 0) && covers(63, 63) { self.inner.clone() } else { self.column(covers) }
    }

    fn bounds(&self) -> Option<BlockBox> {
        self.bounds
    }

    fn far(&self) -> Option<&dyn FarGenerator> {
        Some(self)
    }
}

impl FarGenerator for Board {
    fn survey(&self, samples: Samples, spans: &mut Spans) {
        for index in 0..samples.count() {
            let [x, z] = samples.place(index % samples.size[0], index / samples.size[0]);
            if self.covers(x, z) {
                spans.push(self.far);
            }
            spans.end_column();
        }
    }
}
