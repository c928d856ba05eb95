//! The smooth surface of the land as glTF.

use cuesta_mesher::{GridVertex, HeightGrid, Mesher};
use cuesta_world::{BlockBox, BlockPos, FarView, SummaryJob, TilePos, World, srgb};
use glam::{IVec3, Vec3};

use super::{
    MAX_QUADS, TOO_LARGE,
    container::{Container, GltfVertex, Primitive, to_unorm16},
    material, origin_for,
};
use crate::{ExportError, error::check_intact};

/// The smooth surface of the land over a region, edits included, as a `.glb` file with vertex
/// colours. There is a vertex for each x and z, and heights are kept within the region's.
///
/// # Errors
/// If the world has no far view, there is no land there, a loaded chunk there is damaged, the store
/// fails, or there are over 2²³ cells.
pub fn export_smooth_glb(world: &World, region: BlockBox) -> Result<Vec<u8>, ExportError> {
    let region = region.intersection(BlockBox::WORLD).ok_or(ExportError::Empty)?;
    let [width, _, depth] = region.size();
    if width.saturating_mul(depth) > MAX_QUADS {
        return Err(TOO_LARGE);
    }
    check_intact(world, region)?;
    // The far view lacks the latest edits until they are summarised.
    let latest_summaries = world.summary_job().map(SummaryJob::run).transpose();
    let latest_summaries = latest_summaries.map_err(|_| ExportError::Unreadable)?;

    let mut mesher = Mesher::new();
    let mut surface = SurfaceBuilder::new(region);
    for column in region.columns() {
        let far = world.far_view(TilePos::from(column)).ok_or(ExportError::NotLand)?;
        let far = latest_summaries.iter().fold(far, FarView::with);
        let far = far.read().map_err(|_| ExportError::Unreadable)?;
        let (mesh, _) = mesher.smooth_tile(column.into(), &far);
        surface.add_tile(mesh.vertices(), column.chunk(0).origin());
    }
    if surface.primitive.indices.is_empty() {
        return Err(ExportError::Empty);
    }
    let mut container = Container::default();
    container.add_primitive(&surface.primitive, material::matte("land"));
    Ok(container.finish(surface.origin))
}

/// Collects the triangles of tiles that lie over a region.
struct SurfaceBuilder {
    region: BlockBox,
    origin: IVec3,
    /// The triangles of a whole tile, which are the same for each.
    tile_indices: Vec<u32>,
    primitive: Primitive,
}

impl SurfaceBuilder {
    fn new(region: BlockBox) -> Self {
        let tile = HeightGrid::new([64; 2], 1.0).expect("a tile is a valid grid");
        Self {
            region,
            origin: origin_for(region.min()),
            tile_indices: tile.indices().collect(),
            primitive: Primitive::default(),
        }
    }

    fn add_tile(&mut self, vertices: &[GridVertex], corner: BlockPos) {
        // Where each of the tile's vertices is in the primitive, once a triangle has used it.
        let mut remap = vec![None; vertices.len()];
        for triangle in self.tile_indices.chunks(3) {
            let is_wanted = |&index: &u32| {
                vertices
                    .get(index as usize)
                    .is_some_and(|vertex| self.is_land_in_region(vertex, corner))
            };
            if !triangle.iter().all(is_wanted) {
                continue;
            }
            for index in triangle.iter().map(|&index| index as usize) {
                let new_index = match remap[index] {
                    Some(known) => known,
                    None => self.primitive.push_vertex(self.convert(&vertices[index], corner)),
                };
                remap[index] = Some(new_index);
                self.primitive.indices.push(new_index);
            }
        }
    }

    fn is_land_in_region(&self, vertex: &GridVertex, corner: BlockPos) -> bool {
        let [x, _, z] = vertex.position;
        let [.., alpha] = vertex.color;
        alpha > 0 && self.region.contains(corner.offset([x as i32, self.region.min().y, z as i32]))
    }

    fn convert(&self, vertex: &GridVertex, corner: BlockPos) -> GltfVertex {
        let bottom = (self.region.min().y - self.origin.y) as f32;
        let top = (self.region.max().y.saturating_add(1) - self.origin.y) as f32;
        let position = Vec3::from(vertex.position) + (IVec3::from(corner) - self.origin).as_vec3();
        let [x, y, z, _] = vertex.normal.map(f32::from);
        GltfVertex {
            position: position.with_y(position.y.clamp(bottom, top)).into(),
            normal: Vec3::new(x, y, z).normalize_or(Vec3::Y).into(),
            uv: [0.0; 2],
            color: to_unorm16(srgb::decode(vertex.color)),
        }
    }
}
