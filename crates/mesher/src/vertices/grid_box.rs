//! A box whose faces are divided into cells, for drawing a grid on.

use cuesta_world::{Face, glam::Vec3};

use cuesta_kernel::internal::tangents;

use crate::GridSizeError;

/// A corner of a [`GridBox`]'s cell.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct BoxVertex {
    /// From the box's centre.
    pub position: [f32; 3],
    /// The outward unit normal.
    pub normal: [f32; 3],
    /// 0 and 1 by turns along each axis of the face, so a cell's borders are where it is whole.
    pub uv: [f32; 2],
}

/// A box centred on the origin, with `subdivisions + 2` vertices along each axis of each face.
///
/// ```
/// let board = cuesta_mesher::GridBox::new([300.0, 30.0, 300.0], [10, 0, 10])?;
/// assert_eq!((board.vertices().count(), board.indices().count()), (384, 1716));
/// # Ok::<(), cuesta_mesher::GridSizeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GridBox {
    size: Vec3,
    cells: [u32; 3],
}

impl GridBox {
    /// A box of this size, cut so many times along x, y and z.
    ///
    /// # Errors
    /// If a size is not a positive number, or a side would have more cells than a
    /// [`HeightGrid`](crate::HeightGrid) may.
    pub fn new(size: impl Into<Vec3>, subdivisions: [u32; 3]) -> Result<Self, GridSizeError> {
        let size = size.into();
        let is_counted = subdivisions.iter().all(|&cuts| cuts < crate::HeightGrid::MAX_CELLS);
        if !(is_counted && size.is_finite() && size.min_element() > 0.0) {
            return Err(GridSizeError);
        }
        Ok(Self { size, cells: subdivisions.map(|cuts| cuts + 1) })
    }

    /// Its width, height and depth.
    pub fn size(self) -> Vec3 {
        self.size
    }

    /// Its cells along x, y and z.
    pub fn cells(self) -> [u32; 3] {
        self.cells
    }

    /// The vertices, face by face in the order of [`Face::ALL`].
    pub fn vertices(self) -> impl Iterator<Item = BoxVertex> {
        Face::ALL.into_iter().flat_map(move |face| {
            let axes = tangents(face);
            let normal = face.normal().map(|n| n as f32);
            let [across, down] = axes.map(|axis| self.cells[axis] + 1);
            (0..across * down).map(move |i| {
                let (steps, mut place) = ([i % across, i / across], Vec3::from(normal) / 2.0);
                for (axis, step) in axes.into_iter().zip(steps) {
                    place[axis] = step as f32 / self.cells[axis] as f32 - 0.5;
                }
                let uv = steps.map(|step| (step % 2) as f32);
                BoxVertex { position: (place * self.size).into(), normal, uv }
            })
        })
    }

    /// Two triangles for each cell, counter-clockwise from outside.
    pub fn indices(self) -> impl Iterator<Item = u32> {
        let mut next = 0;
        Face::ALL.into_iter().flat_map(move |face| {
            let [across, down] = tangents(face).map(|axis| self.cells[axis]);
            let first = next;
            next += (across + 1) * (down + 1);
            // u × v is the normal of +x, −y and +z.
            let (u, v) = match face {
                Face::PosX | Face::NegY | Face::PosZ => (1, across + 1),
                _ => (across + 1, 1),
            };
            (0..across * down).flat_map(move |cell| {
                [0, u, v, v, u, u + v].map(|corner| first + cell + cell / across + corner)
            })
        })
    }
}
