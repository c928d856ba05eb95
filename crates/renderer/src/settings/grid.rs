//! Grid lines: on a box of their own, or lying over the ground.

use std::sync::Arc;

use ash::vk;
use cuesta_mesher::{BoxVertex, GridBox};
use cuesta_world::srgb;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use crate::{
    Prop, RenderError,
    descriptors::{Binding, DescriptorSet, SetLayout},
    error::Result,
    resources::{Buffer, Context},
    shared::{Lines, MARKS},
    upload::Uploads,
};

/// How a grid's lines look. They are antialiased, and fade to their mean colour with distance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct GridStyle {
    base: [u8; 3],
    color: [u8; 4],
    widths: [f32; 2],
    per_cell: u16,
}

impl GridStyle {
    /// Thin, pale borders on slate blue.
    pub fn new() -> Self {
        Self { base: [52, 66, 86], color: [235, 242, 250, 110], widths: [0.03, 0.012], per_cell: 1 }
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
        Self {
            widths: [border, inner].map(|width| if width > 0.0 { width.min(1.0) } else { 0.0 }),
            ..self
        }
    }

    /// The lines along each axis of a cell, its border included: at least 1.
    pub fn lines_per_cell(self, lines: u16) -> Self {
        Self { per_cell: lines.max(1), ..self }
    }

    pub(crate) fn lines(&self) -> Lines {
        let per_cell = f32::from(self.per_cell);
        let inner = if self.per_cell > 1 { self.widths[1].min(1.0 / per_cell) } else { 0.0 };
        Lines {
            color: srgb::decode(self.color).into(),
            border: self.widths[0],
            inner,
            per_cell,
            spare: 0.0,
        }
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
    /// The first of the cells that can be marked, and their colours.
    pub(crate) marks: Option<(IVec2, Arc<Vec<[u8; 4]>>)>,
}

impl Overlay {
    /// How many cells across the square is within which cells can be marked.
    pub const MARKED_SIDE: u32 = MARKS;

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
        let first = IVec2::from(centre).saturating_sub(IVec2::splat(MARKS as i32 / 2));
        let mut colors = vec![[0; 4]; (MARKS * MARKS) as usize];
        for (cell, [r, g, b, strength]) in marks {
            let place = IVec2::from(cell).saturating_sub(first).as_uvec2();
            if place.max_element() < MARKS {
                // All zeros is no mark.
                colors[(MARKS * place.y + place.x) as usize] = [r | 1, g, b, strength];
            }
        }
        Self { marks: Some((first, Arc::new(colors))), ..self }
    }

    /// The shaders' `view.overlay` and `view.overlay_bounds`.
    pub(crate) fn seen_from(&self, eye: DVec3) -> Option<[[f32; 4]; 2]> {
        let under_eye = ((eye.xz() - self.origin) / self.cell_size).floor();
        let first = self.marks.as_ref().map_or(under_eye, |(first, _)| first.as_dvec2());
        let corner = (self.origin + first * self.cell_size - eye.xz()).as_vec2();
        let [low, high] = match self.cells {
            Some(cells) => {
                [-first, DVec2::from(cells.map(f64::from)) - first].map(|end| end.as_vec2())
            }
            None => [glam::Vec2::MIN, glam::Vec2::MAX],
        };
        let place = [
            corner.x,
            corner.y,
            self.cell_size.recip() as f32,
            u8::from(self.marks.is_some()).into(),
        ];
        (self.cell_size > 0.0 && place.iter().all(|value| value.is_finite()))
            .then_some([place, [low.x, low.y, high.x, high.y]])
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
        (2 * (x * y + y * z + z * x) <= Self::MAX_CELLS)
            .then_some(table)
            .ok_or(RenderError::Table("it can have at most 1,048,576 cells"))
    }

    pub(crate) fn as_prop(&self) -> Prop {
        let [r, g, b] = self.style.base;
        Prop::new(0, self.centre).tint([r, g, b, 255])
    }
}

/// A table's indices, and then its vertices, on the GPU.
pub(crate) struct TableMesh {
    pub(crate) shape: GridBox,
    pub(crate) indices: u32,
    pub(crate) set: DescriptorSet,
    pub(crate) buffer: Buffer,
}

impl TableMesh {
    pub(crate) fn new(
        context: &Arc<Context>,
        layout: &SetLayout,
        uploads: &mut Uploads,
        shape: GridBox,
    ) -> Result<Self> {
        let mut words: Vec<u32> = shape.indices().collect();
        let (indices, mut set) = (words.len() as u32, layout.new_set("cuesta grid box")?);
        words.extend(shape.vertices().flat_map(bytemuck::cast::<BoxVertex, [u32; 8]>));
        let buffer = uploads.new_buffer(
            context,
            "cuesta grid box",
            &words,
            vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::INDEX_BUFFER,
        )?;
        set.write(0, Binding::whole(&buffer));
        Ok(Self { shape, indices, set, buffer })
    }
}
