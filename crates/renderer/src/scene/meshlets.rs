//! Cuts a mesh into parts, one for each pipeline, and those into clusters, which are what is culled.
//! This is arithmetic only: it makes no Vulkan call.

use cuesta_mesher::{FarMesh, FarQuad, Layer, Mesh, MeshData, Quad, SmoothMesh};
use cuesta_world::Face;
use glam::IVec3;

use crate::shared::{CLUSTER, ClusterData};

/// The pipelines that draw clusters, in the order in which they do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Opaque,
    Far,
    Smooth,
    Cutout,
    FarTranslucent,
    Translucent,
}

impl Kind {
    pub(crate) const ALL: [Self; 6] = [
        Self::Opaque,
        Self::Far,
        Self::Smooth,
        Self::Cutout,
        Self::FarTranslucent,
        Self::Translucent,
    ];

    pub(crate) fn is_translucent(self) -> bool {
        self >= Self::FarTranslucent
    }
}

/// One part, ready to upload.
pub(crate) struct Cut<'a> {
    pub(crate) kind: Kind,
    pub(crate) bytes: &'a [u8],
    /// Its quads or vertices, and how many of them there are from one cluster to the next.
    pub(crate) count: u32,
    pub(crate) stride: u32,
    /// They do not name their part yet.
    pub(crate) clusters: &'a mut [ClusterData],
}

/// A quad's box: x and z in columns, y in blocks.
trait Boxed: bytemuck::Pod {
    fn bounds(self) -> (Face, IVec3, IVec3);
}

impl Boxed for Quad {
    #[inline]
    fn bounds(self) -> (Face, IVec3, IVec3) {
        let [low, size] =
            [self.min().to_array(), self.size()].map(|v| IVec3::from(v.map(i32::from)));
        (self.face(), low, low + size)
    }
}

impl Boxed for FarQuad {
    #[inline]
    fn bounds(self) -> (Face, IVec3, IVec3) {
        let ([x, z], length) = (self.column().map(i32::from), self.length() as i32);
        let low = IVec3::new(x, self.y() as i32, z);
        let size = if self.face().axis() == 1 { [length, 0, 1] } else { [1, length, 1] };
        (self.face(), low, low + IVec3::from(size))
    }
}

fn cluster(faces: u32, low: IVec3, high: IVec3) -> ClusterData {
    let columns = [low.x, low.z, high.x, high.z].map(|column| column as u8);
    ClusterData { part: faces, columns, bottom: low.y, top: high.y }
}

fn cluster_of<T: Boxed>(quads: &[T]) -> ClusterData {
    let (mut faces, mut low, mut high) = (0, IVec3::MAX, IVec3::MIN);
    for (face, from, to) in quads.iter().map(|quad| quad.bounds()) {
        (faces, low, high) = (faces | 1 << face.index(), low.min(from), high.max(to));
    }
    cluster(faces, low, high)
}

/// Where a quad's square of 8×8 columns is on a path that snakes through the mesh.
#[inline]
fn square<T: Boxed>(quad: T) -> usize {
    let (face, low, _) = quad.bounds();
    let (x, z) = (low.x as usize / 8, low.z as usize / 8);
    // Bands of two rows, to and fro, so that consecutive squares are always neighbours.
    let along = if z & 2 == 0 { x } else { 7 - x };
    64 * face.index() + 16 * (z / 2) + 2 * along + z % 2
}

/// Even for a face on a plane of an axis, and odd for one between two. `order.wgsl` has the same.
fn sort_key(quad: Quad, axis: usize) -> u8 {
    let step = if quad.face().axis() == axis { 2 * u8::from(quad.face().is_positive()) } else { 1 };
    2 * quad.min().to_array()[axis] + step
}

#[derive(Default)]
pub(crate) struct Cutter {
    quads: Vec<u64>,
    clusters: Vec<ClusterData>,
}

impl Cutter {
    /// Gives each part of a shape that is not empty to `take`.
    pub(crate) fn cut<E>(
        &mut self,
        shape: &MeshData,
        mut take: impl FnMut(Cut) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut take = |cut: Cut| if cut.count > 0 { take(cut) } else { Ok(()) };
        match shape {
            MeshData::Blocks(mesh) => {
                take(self.gather(Kind::Opaque, mesh.layer(Layer::Opaque)))?;
                take(self.gather(Kind::Cutout, mesh.layer(Layer::Cutout)))?;
                // A facet has a quad's place and face, but may lie along a diagonal.
                let facets =
                    self.gather(Kind::Cutout, bytemuck::cast_slice::<_, Quad>(mesh.facets()));
                facets.clusters.iter_mut().for_each(|cluster| cluster.part = 63);
                take(facets)?;
                take(self.order(mesh))
            }
            MeshData::Far(mesh) => {
                take(self.gather(Kind::Far, far_layer(mesh, Layer::Opaque)))?;
                take(self.gather(Kind::FarTranslucent, far_layer(mesh, Layer::Translucent)))
            }
            MeshData::Smooth(mesh) => take(self.strips(mesh)),
            _ => Ok(()),
        }
    }

    fn finish(&mut self, kind: Kind) -> Cut<'_> {
        let (bytes, count) = (bytemuck::cast_slice(&self.quads), self.quads.len() as u32);
        Cut { kind, bytes, count, stride: CLUSTER, clusters: &mut self.clusters }
    }

    /// A counting sort by direction and place, so that each cluster is small and looks one way.
    fn gather<T: Boxed>(&mut self, kind: Kind, quads: &[T]) -> Cut<'_> {
        let mut starts = [0; 6 * 64];
        quads.iter().for_each(|&quad| starts[square(quad)] += 1);
        starts.iter_mut().fold(0, |sum, start| sum + std::mem::replace(start, sum));
        self.quads.resize(quads.len(), 0);
        let sorted: &mut [T] = bytemuck::cast_slice_mut(&mut self.quads);
        for &quad in quads {
            let start = &mut starts[square(quad)];
            sorted[*start] = quad;
            *start += 1;
        }
        self.clusters.clear();
        self.clusters.extend(sorted.chunks(CLUSTER as usize).map(cluster_of));
        self.finish(kind)
    }

    /// Translucent quads as `order.wgsl` needs them. Level ones, such as a sea's, stay whole.
    fn order(&mut self, mesh: &Mesh) -> Cut<'_> {
        self.quads.clear();
        for &quad in mesh.layer(Layer::Translucent) {
            let cuts: &[usize] = [&[1, 2][..], &[], &[1]][quad.face().axis()];
            self.quads.extend(quad.slices(cuts).map(bytemuck::cast::<Quad, u64>));
        }
        let quads: &mut [Quad] = bytemuck::cast_slice_mut(&mut self.quads);
        quads.sort_by_key(|&quad| [1, 2, 0].map(|axis| sort_key(quad, axis)));
        // Which quads a cluster draws depends on the eye, so they all stand or fall together.
        self.clusters.clear();
        self.clusters.resize(quads.len().div_ceil(CLUSTER as usize), cluster_of(quads));
        self.finish(Kind::Translucent)
    }

    /// A cluster for each row of cells.
    fn strips<'a>(&'a mut self, mesh: &'a SmoothMesh) -> Cut<'a> {
        const WIDTH: usize = SmoothMesh::WIDTH;
        let is_seam = mesh.grids().next().is_some_and(|grid| grid.len() == 2 * WIDTH);
        let (vertices, stride) = (mesh.vertices(), if is_seam { 2 * WIDTH } else { WIDTH });
        self.clusters.clear();
        for (row, strip) in (0..).zip(vertices.windows(2 * WIDTH).step_by(stride)) {
            let heights = || strip.iter().map(|vertex| vertex.position[1].clamp(-1e9, 1e9) as i32);
            let (low, high) = (heights().min().unwrap_or(0) - 1, heights().max().unwrap_or(0) + 1);
            let zs = if is_seam { [0, 64] } else { [row, row + 1] };
            self.clusters.push(cluster(63, IVec3::new(0, low, zs[0]), IVec3::new(64, high, zs[1])));
        }
        let (bytes, count) = (bytemuck::cast_slice(vertices), vertices.len() as u32);
        Cut {
            kind: Kind::Smooth,
            bytes,
            count,
            stride: stride as u32,
            clusters: &mut self.clusters,
        }
    }
}

fn far_layer(mesh: &FarMesh, layer: Layer) -> &[FarQuad] {
    &mesh.quads()[mesh.range(layer, Face::NegX).start..mesh.range(layer, Face::PosZ).end]
}
