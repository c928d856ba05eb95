//! A counting sort of quads by size, direction and place, so that each meshlet is compact and looks one way.
//!
//! It also makes a submesh's coarse copy, for far shadows and reflections. The shader that draws that
//! moves every corner to the middle of its cell, in a grid of four columns or more. Neighbours still
//! meet, and any quad that lies within one row of cells shrinks to a line. The copy is those that do not:
//! about one in sixteen.
//!
//! ```text
//! cells   │       │       │       │
//! quads    ─ ── ──── ─ ────────── ─
//! kept          ────   ──────────
//! ```

use cuesta_kernel::internal::{Geometry, Submesh};
use cuesta_layout::meshlet::{COARSE_LEVELS, QUADS, SMALL, SMALL_FAR};
use cuesta_world::glam::IVec3;

use super::bounds::{AnyQuad, Bounds, meshlet_of};
use crate::FarLight;

/// For each direction, a bin for each square of 8×8 columns.
const BINS_PER_PART: usize = 6 * 64;
const LARGE_BINS: usize = BINS_PER_PART;
const COARSE_BINS: usize = 2 * BINS_PER_PART;

/// How a mesh's coordinates lie in the world.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// A column is `1 << level` blocks wide.
    pub(super) level: u8,
    /// The height that its y is measured from.
    pub(super) base: i32,
}

impl Grid {
    pub(super) const CHUNK: Self = Self { level: 0, base: 0 };

    #[inline]
    fn is_small(self, Bounds { low, high, .. }: Bounds) -> bool {
        let size = high - low;
        let most = if self.level == 0 { SMALL } else { SMALL_FAR } as i32;
        size.x.max(size.z) <= most && size.y <= most << self.level
    }

    /// Whether a quad reaches from one coarse cell into another along both of its axes.
    #[inline]
    fn survives_coarsening(self, Bounds { face, low, high }: Bounds) -> bool {
        let cell =
            |point: IVec3| point.with_y((point.y + self.base) >> self.level) >> COARSE_LEVELS;
        cell(low).cmpne(cell(high)).bitmask() | 1 << face.axis() == 0b111
    }
}

/// Squares are numbered along a path that snakes through the mesh.
#[inline]
fn bin_of(Bounds { face, low, .. }: Bounds) -> usize {
    let x = low.x as usize / 8;
    let z = low.z as usize / 8;
    // Bands of two rows, to and fro, so that consecutive squares are always neighbours.
    let along = if z & 2 == 0 { x } else { 7 - x };
    64 * face.index() + 16 * (z / 2) + 2 * along + z % 2
}

/// A quad's place in a submesh. One that is in the coarse copy has two.
struct Entry {
    quad: u32,
    bin: u16,
}

fn entries<T: AnyQuad>(quads: &[T], grid: Grid, has_coarse_copy: bool) -> Vec<Entry> {
    let mut entries = Vec::with_capacity(quads.len() + quads.len() / 4);
    for (quad, bounds) in (0..).zip(quads.iter().map(|quad| quad.bounds())) {
        let bin = bin_of(bounds);
        let part = if grid.is_small(bounds) { 0 } else { LARGE_BINS };
        entries.push(Entry { quad, bin: (part + bin) as u16 });
        if has_coarse_copy && grid.survives_coarsening(bounds) {
            entries.push(Entry { quad, bin: (COARSE_BINS + bin) as u16 });
        }
    }
    entries
}

/// `lights` is empty, or has one for each quad.
pub(super) fn binned<T: AnyQuad>(
    geometry: Geometry,
    quads: &[T],
    lights: &[FarLight],
    grid: Grid,
) -> Submesh {
    let mut submesh = super::empty(geometry);
    if quads.is_empty() {
        return submesh;
    }
    let has_coarse_copy = matches!(geometry, Geometry::Opaque | Geometry::Cutout | Geometry::Far);
    let entries = entries(quads, grid, has_coarse_copy);
    let mut next = [0; 3 * BINS_PER_PART + 1];
    entries.iter().for_each(|entry| next[usize::from(entry.bin) + 1] += 1);
    (1..next.len()).for_each(|bin| next[bin] += next[bin - 1]);
    submesh.item_count = quads.len() as u32;
    submesh.small_meshlets = match next[LARGE_BINS] {
        small if small == submesh.item_count => small.div_ceil(QUADS),
        small => small / QUADS,
    };

    submesh.quads.resize(entries.len(), 0);
    if !lights.is_empty() {
        submesh.far_lights.resize(entries.len().next_multiple_of(2), 0);
    }
    for Entry { quad, bin } in entries {
        let place = next[usize::from(bin)] as usize;
        next[usize::from(bin)] += 1;
        submesh.quads[place] = bytemuck::cast(quads[quad as usize]);
        if let Some(&light) = lights.get(quad as usize) {
            submesh.far_lights[place] = bytemuck::cast(light);
        }
    }
    let (full, coarse) = submesh.quads.split_at(quads.len());
    let runs = full.chunks(QUADS as usize).chain(coarse.chunks(QUADS as usize));
    submesh.meshlets = runs.map(meshlet_of::<T>).collect();
    submesh
}

#[cfg(test)]
mod tests {
    use cuesta_world::{BlockId, Chunk, Registry, Snapshot};

    use super::*;
    use crate::{Mesh, MeshOptions, Mesher, Quad};

    /// The area of quads whose corners have been moved to the middles of cells.
    fn snapped_area(quads: &[u64], cell: i32) -> i32 {
        let area = |&quad: &u64| {
            let Bounds { face, low, high } = bytemuck::cast::<u64, Quad>(quad).bounds();
            let mut size = high / cell - low / cell;
            size[face.axis()] = 1;
            size.element_product()
        };
        quads.iter().map(area).sum()
    }

    #[test]
    fn the_coarse_copy_is_a_small_part_and_covers_all_that_the_whole_does_in_any_coarser_grid() {
        let hills = Chunk::from_fn(|pos| {
            let [x, y, z] = pos.to_array().map(f32::from);
            BlockId((y < 30.0 + 20.0 * (x / 13.0).sin() * (z / 17.0).cos()).into())
        });
        let mut mesh = Mesh::new();
        let snapshot = Snapshot::new(&Registry::standard(), |_| hills.clone());
        Mesher::new().mesh(&snapshot, MeshOptions::new(), &mut mesh);
        let submesh = binned(Geometry::Opaque, mesh.quads(), &[], Grid::CHUNK);
        let (full, coarse) = submesh.quads.split_at(mesh.quads().len());
        assert!(coarse.len() < full.len() / 6, "{} of {}", coarse.len(), full.len());
        for cell in [4, 8, 32] {
            assert_eq!(snapped_area(coarse, cell), snapped_area(full, cell));
            assert!(snapped_area(coarse, cell) > 0);
        }
    }
}
