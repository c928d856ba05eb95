//! Splits a mesh into submeshes, one for each kind of geometry, and those into meshlets, which are
//! what is culled. This makes no Vulkan call.

use cuesta_layout::{facet, meshlet, quad};
use cuesta_mesher::{Facet, FarLight, FarMesh, FarQuad, Layer, Mesh, MeshData, Quad, SmoothMesh};
use cuesta_world::Face;
use glam::IVec3;

use super::Kind;
use crate::gpu::shader_data::MeshletData;

const QUADS_PER_MESHLET: usize = meshlet::QUADS as usize;
/// The directions of a meshlet that is never culled by its facing.
const EVERY_FACE: u32 = meshlet::FACES.max;

/// One submesh, ready to upload.
pub(super) struct BuiltSubmesh<'a> {
    pub(super) kind: Kind,
    /// Its items: quads, or the vertices of a height grid.
    pub(super) bytes: &'a [u8],
    /// For far quads that have light: that of each, and one more if their number is odd.
    pub(super) far_lights: &'a [FarLight],
    pub(super) item_count: u32,
    /// The items from the start of one meshlet to the next.
    pub(super) stride: u32,
    /// Whether its faces may reach beyond the boxes of its meshlets.
    pub(super) overhangs: bool,
    /// They do not name their submesh yet.
    pub(super) meshlets: &'a mut [MeshletData],
}

/// A quad's direction and box: x and z in columns, y in blocks.
struct Bounds {
    face: Face,
    low: IVec3,
    high: IVec3,
}

/// A quad of a chunk or of a far tile. Both are eight bytes.
trait AnyQuad: bytemuck::Pod {
    fn bounds(self) -> Bounds;
}

impl AnyQuad for Quad {
    #[inline]
    fn bounds(self) -> Bounds {
        let low = IVec3::from(self.min().to_array().map(i32::from));
        let size = IVec3::from(self.size().map(i32::from));
        Bounds { face: self.face(), low, high: low + size }
    }
}

impl AnyQuad for Facet {
    #[inline]
    fn bounds(self) -> Bounds {
        let low = IVec3::from(self.pos().to_array().map(i32::from));
        Bounds { face: self.face(), low, high: low + 1 }
    }
}

/// Translucent quads and facets are sorted together.
impl AnyQuad for u64 {
    #[inline]
    fn bounds(self) -> Bounds {
        match is_facet(self) {
            true => bytemuck::cast::<u64, Facet>(self).bounds(),
            false => bytemuck::cast::<u64, Quad>(self).bounds(),
        }
    }
}

fn words(item: u64) -> [u32; 2] {
    [item as u32, (item >> 32) as u32]
}

fn is_facet(item: u64) -> bool {
    quad::IS_FACET.get(words(item)) == 1
}

impl AnyQuad for FarQuad {
    #[inline]
    fn bounds(self) -> Bounds {
        let [x, z] = self.column().map(i32::from);
        let low = IVec3::new(x, self.y() as i32, z);
        let length = self.length() as i32;
        let size = if self.face().axis() == 1 { [length, 0, 1] } else { [1, length, 1] };
        Bounds { face: self.face(), low, high: low + IVec3::from(size) }
    }
}

fn meshlet_of(quads: &[impl AnyQuad]) -> MeshletData {
    let mut faces = 0;
    let mut low = IVec3::MAX;
    let mut high = IVec3::MIN;
    for bounds in quads.iter().map(|quad| quad.bounds()) {
        faces |= 1 << bounds.face.index();
        low = low.min(bounds.low);
        high = high.max(bounds.high);
    }
    MeshletData::new(faces, low, high)
}

/// One for each direction and square of 8×8 columns.
const BINS: usize = 6 * 64;

/// A quad's bin. Squares are numbered along a path that snakes through the mesh.
#[inline]
fn bin_of(quad: impl AnyQuad) -> usize {
    let Bounds { face, low, .. } = quad.bounds();
    let x = low.x as usize / 8;
    let z = low.z as usize / 8;
    // Bands of two rows, to and fro, so that consecutive squares are always neighbours.
    let along = if z & 2 == 0 { x } else { 7 - x };
    64 * face.index() + 16 * (z / 2) + 2 * along + z % 2
}

/// Even for a face on a plane of an axis, and odd for one between two, as every facet counts.
/// `back_to_front.wgsl` has the same.
fn sort_key(item: u64, axis: usize) -> u8 {
    let quad: Quad = bytemuck::cast(item);
    let step = if quad.face().axis() == axis && !is_facet(item) {
        2 * u8::from(quad.face().is_positive())
    } else {
        1
    };
    2 * quad.min().to_array()[axis] + step
}

/// The scratch memory for one submesh at a time.
#[derive(Default)]
pub(super) struct MeshletBuilder {
    quads: Vec<u64>,
    far_lights: Vec<FarLight>,
    solid_facets: Vec<Facet>,
    meshlets: Vec<MeshletData>,
    overhangs: bool,
}

impl MeshletBuilder {
    /// Gives each submesh that is not empty to `take`.
    pub(super) fn build<E>(
        &mut self,
        data: &MeshData,
        mut take: impl FnMut(BuiltSubmesh) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut take =
            |built: BuiltSubmesh| if built.item_count > 0 { take(built) } else { Ok(()) };
        match data {
            MeshData::Blocks(mesh) => {
                take(self.binned(Kind::Opaque, mesh.layer(Layer::Opaque)))?;
                take(self.binned(Kind::Cutout, mesh.layer(Layer::Cutout)))?;
                take(self.facets(mesh))?;
                take(self.translucent(mesh))
            }
            MeshData::Far(mesh) => {
                take(self.far(Kind::Far, mesh, Layer::Opaque))?;
                take(self.far(Kind::FarTranslucent, mesh, Layer::Translucent))
            }
            MeshData::Smooth(mesh) => take(self.strips(mesh)),
            _ => Ok(()),
        }
    }

    /// A counting sort by direction and place, so that each meshlet is small and looks one way.
    fn binned<T: AnyQuad>(&mut self, kind: Kind, quads: &[T]) -> BuiltSubmesh<'_> {
        self.sort_into_bins(quads, |_, _| ());
        self.finish(kind)
    }

    /// The same for a layer of a far mesh, whose lights go with their quads.
    fn far(&mut self, kind: Kind, mesh: &FarMesh, layer: Layer) -> BuiltSubmesh<'_> {
        let range = mesh.range(layer, Face::NegX).start..mesh.range(layer, Face::PosZ).end;
        let quads = &mesh.quads()[range.clone()];
        let Some(lights) = mesh.lights().get(range) else { return self.binned(kind, quads) };
        let mut sorted = std::mem::take(&mut self.far_lights);
        sorted.resize(quads.len().next_multiple_of(2), FarLight::default());
        self.sort_into_bins(quads, |from, to| sorted[to] = lights[from]);
        self.far_lights = sorted;
        self.finish_with_lights(kind)
    }

    /// `moved` is told where each quad was, and where it goes.
    fn sort_into_bins<T: AnyQuad>(&mut self, quads: &[T], mut moved: impl FnMut(usize, usize)) {
        let mut counts = [0; BINS];
        for &quad in quads {
            counts[bin_of(quad)] += 1;
        }
        let mut next = [0; BINS];
        for bin in 1..BINS {
            next[bin] = next[bin - 1] + counts[bin - 1];
        }
        self.quads.resize(quads.len(), 0);
        let sorted: &mut [T] = bytemuck::cast_slice_mut(&mut self.quads);
        for (index, &quad) in quads.iter().enumerate() {
            let place = &mut next[bin_of(quad)];
            moved(index, *place);
            sorted[*place] = quad;
            *place += 1;
        }
        self.meshlets.clear();
        self.meshlets.extend(sorted.chunks(QUADS_PER_MESHLET).map(meshlet_of));
    }

    /// All that are not blended are drawn as cut-outs, so that models add no draw call.
    fn facets(&mut self, mesh: &Mesh) -> BuiltSubmesh<'_> {
        let mut facets = std::mem::take(&mut self.solid_facets);
        facets.clear();
        facets.extend(mesh.facets().iter().filter(|facet| facet.layer() != Layer::Translucent));
        self.sort_into_bins(&facets, |_, _| ());
        self.solid_facets = facets;
        self.allow_for_facets();
        self.finish(Kind::Cutout)
    }

    /// A facet may be tilted, and so look any way. A model's may also reach out of its block.
    fn allow_for_facets(&mut self) {
        let mut facets = self.quads.iter().filter(|&&item| is_facet(item));
        if facets.clone().next().is_some() {
            self.meshlets.iter_mut().for_each(|meshlet| meshlet.add_faces(EVERY_FACE));
        }
        self.overhangs = facets.any(|&item| facet::FORM.get(words(item)) == facet::MODEL);
    }

    /// Translucent quads as `back_to_front.wgsl` needs them: sorted by y, then z, then x, and cut so
    /// that none reaches across a plane that sorts it. Level ones, such as a sea's, stay whole.
    fn translucent(&mut self, mesh: &Mesh) -> BuiltSubmesh<'_> {
        self.quads.clear();
        for &quad in mesh.layer(Layer::Translucent) {
            // It is cut along the axes that are sorted before its own.
            let is_cut = match quad.face().axis() {
                0 => [false, true, true],
                1 => [false; 3],
                _ => [false, true, false],
            };
            self.quads.extend(quad.slices(is_cut).map(bytemuck::cast::<Quad, u64>));
        }
        let facets = mesh.facets().iter().filter(|facet| facet.layer() == Layer::Translucent);
        self.quads.extend(facets.map(|&facet| bytemuck::cast::<Facet, u64>(facet)));
        let quads = &mut self.quads[..];
        quads.sort_by_key(|&quad| [1, 2, 0].map(|axis| sort_key(quad, axis)));
        // Which quads a meshlet draws depends on the eye, so each has the bounds of them all.
        self.meshlets.clear();
        self.meshlets.resize(quads.len().div_ceil(QUADS_PER_MESHLET), meshlet_of(quads));
        self.allow_for_facets();
        self.finish(Kind::Translucent)
    }

    fn finish(&mut self, kind: Kind) -> BuiltSubmesh<'_> {
        self.far_lights.clear();
        self.finish_with_lights(kind)
    }

    fn finish_with_lights(&mut self, kind: Kind) -> BuiltSubmesh<'_> {
        BuiltSubmesh {
            kind,
            far_lights: &self.far_lights,
            bytes: bytemuck::cast_slice(&self.quads),
            item_count: self.quads.len() as u32,
            stride: meshlet::QUADS,
            overhangs: std::mem::take(&mut self.overhangs),
            meshlets: &mut self.meshlets,
        }
    }

    /// A meshlet for each strip of cells between two rows of vertices.
    fn strips<'a>(&'a mut self, mesh: &'a SmoothMesh) -> BuiltSubmesh<'a> {
        const WIDTH: usize = SmoothMesh::WIDTH;
        // A tile's strips share their rows. A seam's are apart, and may lie along any side.
        let is_seam = mesh.grids().next().is_some_and(|grid| grid.len() == 2 * WIDTH);
        let stride = if is_seam { 2 * WIDTH } else { WIDTH };
        let vertices = mesh.vertices();
        self.meshlets.clear();
        for (row, strip) in (0..).zip(vertices.windows(2 * WIDTH).step_by(stride)) {
            let heights = || strip.iter().map(|vertex| vertex.position[1].clamp(-1e9, 1e9) as i32);
            let z = if is_seam { 0..64 } else { row..row + 1 };
            let low = IVec3::new(0, heights().min().unwrap_or(0) - 1, z.start);
            let high = IVec3::new(64, heights().max().unwrap_or(0) + 1, z.end);
            self.meshlets.push(MeshletData::new(EVERY_FACE, low, high));
        }
        BuiltSubmesh {
            kind: Kind::Smooth,
            far_lights: &[],
            bytes: bytemuck::cast_slice(vertices),
            item_count: vertices.len() as u32,
            stride: stride as u32,
            overhangs: false,
            meshlets: &mut self.meshlets,
        }
    }
}
