//! Grid lines: on a box of their own, or lying over the ground.

use std::sync::Arc;

use cuesta_layout::view::MARKED_SIDE;
use cuesta_mesher::GridBox;
use glam::{DVec2, DVec3, IVec2, Vec2, Vec3Swizzles};

use super::Prop;
use crate::error::{RenderError, Result};

/// How a grid's lines look. They are antialiased, and fade to their mean colour with distance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct GridStyle {
    base: [u8; 3],
    pub(crate) color: [u8; 4],
    pub(crate) border_width: f32,
    pub(crate) inner_width: f32,
    pub(crate) per_cell: u16,
}

impl GridStyle {
    /// Thin, pale borders on slate blue.
    pub fn new() -> Self {
        Self {
            base: [52, 66, 86],
            color: [235, 242, 250, 110],
            border_width: 0.03,
            inner_width: 0.012,
            per_cell: 1,
        }
    }

    /// A box's colour between the lines, as sRGB bytes.
    pub fn base_color(self, base: [u8; 3]) -> Self {
        Self { base, ..self }
    }

    /// The lines' colour: sRGB bytes, then alpha.
    pub fn line_color(self, color: [u8; 4]) -> Self {
        Self { color, ..self }
    }

    /// The width of a cell's border and of the lines within it, in cells: each is kept to 0 to 1.
    pub fn line_widths(self, border: f32, inner: f32) -> Self {
        let clamp = |width: f32| if width > 0.0 { width.min(1.0) } else { 0.0 };
        Self { border_width: clamp(border), inner_width: clamp(inner), ..self }
    }

    /// The lines along each axis of a cell, its border included: at least 1.
    pub fn lines_per_cell(self, lines: u16) -> Self {
        Self { per_cell: lines.max(1), ..self }
    }
}

impl Default for GridStyle {
    fn default() -> Self {
        Self::new()
    }
}

/// Grid lines over the terrain, and colours on some of its cells. Clones share their marks.
#[derive(Clone, Debug)]
#[must_use]
pub struct Overlay {
    origin: DVec2,
    cell_size: f64,
    cells: Option<[u32; 2]>,
    pub(crate) style: GridStyle,
    pub(crate) marks: Option<Marks>,
}

/// The square of cells that can be marked.
#[derive(Clone, Debug)]
pub(crate) struct Marks {
    first_cell: IVec2,
    /// Row by row.
    pub(crate) colors: Arc<Vec<[u8; 4]>>,
}

/// An overlay as one camera sees it.
#[derive(Default)]
pub(crate) struct OverlayPlacement {
    /// The shaders' `view.overlay`.
    pub(crate) grid: [f32; 4],
    /// Their `view.overlay_bounds`.
    pub(crate) bounds: [f32; 4],
}

impl Overlay {
    /// How many cells across the square is within which cells can be marked.
    pub const MARKED_SIDE: u32 = MARKED_SIDE;

    /// Square cells without end, of which cell (0, 0) starts at this x and z. If the size is not a
    /// positive number, nothing is drawn.
    pub fn new(origin: impl Into<DVec2>, cell_size: f64, style: GridStyle) -> Self {
        Self { origin: origin.into(), cell_size, cells: None, style, marks: None }
    }

    /// Keeps the lines to so many cells along x and z.
    pub fn cells(self, cells: Option<[u32; 2]>) -> Self {
        Self { cells, ..self }
    }

    /// Colours some cells, and all that stands in them, and takes their lines away. A colour is
    /// sRGB bytes and then its strength. Cells outside the square round `centre` are passed over.
    pub fn marks(
        self,
        centre: [i32; 2],
        marks: impl IntoIterator<Item = ([i32; 2], [u8; 4])>,
    ) -> Self {
        let first = IVec2::from(centre).saturating_sub(IVec2::splat(MARKED_SIDE as i32 / 2));
        let mut colors = vec![[0; 4]; (MARKED_SIDE * MARKED_SIDE) as usize];
        for (cell, [r, g, b, strength]) in marks {
            let place = IVec2::from(cell).saturating_sub(first).as_uvec2();
            if place.max_element() < MARKED_SIDE {
                // All zeros is no mark.
                colors[(MARKED_SIDE * place.y + place.x) as usize] = [r | 1, g, b, strength];
            }
        }
        Self { marks: Some(Marks { first_cell: first, colors: Arc::new(colors) }), ..self }
    }

    /// `None` if it cannot be drawn.
    pub(crate) fn seen_from(&self, eye: DVec3) -> Option<OverlayPlacement> {
        let under_eye = ((eye.xz() - self.origin) / self.cell_size).floor();
        let first = self.marks.as_ref().map_or(under_eye, |marks| marks.first_cell.as_dvec2());
        let corner = (self.origin + first * self.cell_size - eye.xz()).as_vec2();
        let [low, high] = match self.cells {
            Some(cells) => {
                [-first, DVec2::from(cells.map(f64::from)) - first].map(|end| end.as_vec2())
            }
            None => [Vec2::MIN, Vec2::MAX],
        };
        let grid = [
            corner.x,
            corner.y,
            self.cell_size.recip() as f32,
            u8::from(self.marks.is_some()).into(),
        ];
        let is_valid = self.cell_size > 0.0 && grid.iter().all(|value| value.is_finite());
        is_valid.then_some(OverlayPlacement { grid, bounds: [low.x, low.y, high.x, high.y] })
    }
}

/// A [`GridBox`] in the world, such as the table that a board stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Table {
    pub(crate) shape: GridBox,
    pub(crate) style: GridStyle,
    centre: DVec3,
}

impl Table {
    /// The most cells on its six faces together.
    pub const MAX_CELLS: u64 = 1 << 20;

    /// A box with its centre at a place in the world.
    ///
    /// # Errors
    /// If the centre is not finite, or it has too many cells: give it fewer, with more lines in each.
    pub fn new(shape: GridBox, centre: impl Into<DVec3>, style: GridStyle) -> Result<Self> {
        let [x, y, z] = shape.cells().map(u64::from);
        let table = Self { shape, style, centre: centre.into() };
        if !table.centre.is_finite() {
            return Err(RenderError::Table("its centre must be finite"));
        }
        if 2 * (x * y + y * z + z * x) > Self::MAX_CELLS {
            return Err(RenderError::Table("it can have at most 1,048,576 cells"));
        }
        Ok(table)
    }

    pub(crate) fn as_prop(&self) -> Prop {
        let [r, g, b] = self.style.base;
        Prop::new(0, self.centre).tint([r, g, b, 255])
    }
}
