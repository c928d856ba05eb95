//! A smooth surface through a grid of heights.

use cuesta_world::glam::Vec3;

/// A point of a smooth surface.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct GridVertex {
    /// x and z are from the grid's lowest corner.
    pub position: [f32; 3],
    /// The unit normal in 127ths, as `R8G8B8A8_SNORM`. The last is 0.
    pub normal: [i8; 4],
    /// sRGB bytes, then alpha.
    pub color: [u8; 4],
}

/// A grid was asked for with no cells, too many, or cells whose size is not a positive number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a grid needs 1 to {max} cells a side, of a finite size above 0", max = HeightGrid::MAX_CELLS)]
#[non_exhaustive]
pub struct GridSizeError;

/// The layout of a grid of square cells, which turns any heights into an indexed mesh.
///
/// ```
/// use cuesta_mesher::HeightGrid;
///
/// let grid = HeightGrid::new([16, 16], 32.0)?;
/// let vertices = grid.vertices(|x, z| (x * z) as f32, |_, _| [90, 160, 60, 255]);
/// assert_eq!((vertices.count(), grid.indices().count()), (289, 1536));
/// # Ok::<(), cuesta_mesher::GridSizeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeightGrid {
    cells: [u32; 2],
    cell_size: f32,
}

impl HeightGrid {
    /// The most cells along a side.
    pub const MAX_CELLS: u32 = 16_384;

    /// A grid of so many cells along x and z.
    ///
    /// # Errors
    /// If a count or the size is out of range.
    pub fn new(cells: [u32; 2], cell_size: f32) -> Result<Self, GridSizeError> {
        let counted = cells.iter().all(|count| (1..=Self::MAX_CELLS).contains(count));
        if !(counted && cell_size > 0.0 && cell_size.is_finite()) {
            return Err(GridSizeError);
        }
        Ok(Self { cells, cell_size })
    }

    /// The vertices, row by row with x running fastest. Both functions take a vertex's column and
    /// row. `height` is also asked one step outside the grid, so that neighbouring grids get the
    /// same normals along their border.
    pub fn vertices(
        self,
        height: impl Fn(i32, i32) -> f32,
        color: impl Fn(i32, i32) -> [u8; 4],
    ) -> impl Iterator<Item = GridVertex> {
        let [across, down] = self.cells.map(|cells| cells as i32 + 1);
        (0..across * down).map(move |i| {
            let (x, z) = (i % across, i / across);
            let fall = [height(x - 1, z) - height(x + 1, z), height(x, z - 1) - height(x, z + 1)];
            let normal = Vec3::new(fall[0], 2.0 * self.cell_size, fall[1]).normalize_or(Vec3::Y);
            GridVertex {
                position: [x as f32 * self.cell_size, height(x, z), z as f32 * self.cell_size],
                normal: normal
                    .extend(0.0)
                    .to_array()
                    .map(|n| (n * 127.0 + 0.5f32.copysign(n)) as i8),
                color: color(x, z),
            }
        })
    }

    /// Two triangles for each cell, row by row, counter-clockwise from above.
    pub fn indices(self) -> impl Iterator<Item = u32> {
        let [across, down] = self.cells;
        let corners = [0, across + 1, 1, 1, across + 1, across + 2];
        (0..across * down).flat_map(move |cell| corners.map(|corner| cell + cell / across + corner))
    }
}
