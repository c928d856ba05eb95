//! Splits a mesh into submeshes, one for each kind of geometry, and those into meshlets, which are what
//! the renderer culls.
//!
//! `bounds` measures each sort of quad, and `bins` orders solid ones so that meshlets are compact.
//! `translucent` orders blended ones, `far_colors` softens the colours of far tiles, and `open_sea` joins their
//! rows of water.

mod bins;
mod bounds;
mod far_colors;
mod open_sea;
mod translucent;

use cuesta_kernel::internal::{Geometry, Meshlet, Submesh};
use cuesta_layout::{facet, meshlet};
use cuesta_world::Face;

use self::{
    bins::{Grid, binned},
    bounds::{EVERY_FACE, is_facet, words},
};
use crate::{Facet, FarMesh, Layer, Mesh, SmoothMesh};

pub(crate) fn of_chunk(mesh: &Mesh) -> Vec<Submesh> {
    let is_solid = |facet: &Facet| facet.layer() != Layer::Translucent;
    let facets: Vec<Facet> = mesh.facets().iter().copied().filter(is_solid).collect();
    without_empty([
        binned(Geometry::Opaque, mesh.layer(Layer::Opaque), &[], Grid::CHUNK),
        binned(Geometry::Cutout, mesh.layer(Layer::Cutout), &[], Grid::CHUNK),
        allowing_for_facets(binned(Geometry::Facets, &facets, &[], Grid::CHUNK)),
        allowing_for_facets(translucent::sorted(mesh)),
    ])
}

pub(crate) fn of_far_tile(mesh: &FarMesh, level: u8) -> Vec<Submesh> {
    let grid = Grid { level, base: mesh.heights().start };
    let [solid, liquid] = [Layer::Opaque, Layer::Translucent]
        .map(|layer| mesh.range(layer, Face::NegX).start..mesh.range(layer, Face::PosZ).end);
    let lights = |range| mesh.lights().get(range).unwrap_or_default();

    let land = far_colors::softened(&mesh.quads()[solid.clone()], level);
    let (sea_quads, sea_lights) = open_sea::merged(&mesh.quads()[liquid.clone()], lights(liquid));
    let mut sea = binned(Geometry::FarTranslucent, &sea_quads, &sea_lights, grid);
    sea.surface = translucent::largest_surface(&sea_quads);
    without_empty([binned(Geometry::Far, &land, lights(solid), grid), sea])
}

/// A meshlet for each strip of cells between two rows of vertices.
pub(crate) fn of_smooth_tile(mesh: &SmoothMesh) -> Vec<Submesh> {
    const WIDTH: usize = SmoothMesh::WIDTH;
    // A tile's strips share their rows. A seam's are apart, and may lie along any side.
    let is_seam = mesh.grids().next().is_some_and(|grid| grid.len() == 2 * WIDTH);
    let stride = if is_seam { 2 * WIDTH } else { WIDTH };
    let mut submesh = empty(Geometry::Smooth);
    for (row, strip) in (0..).zip(mesh.vertices().windows(2 * WIDTH).step_by(stride)) {
        let heights = || strip.iter().map(|vertex| vertex.position[1].clamp(-1e9, 1e9) as i32);
        let z = if is_seam { 0..64 } else { row..row + 1 };
        submesh.meshlets.push(Meshlet {
            faces: EVERY_FACE,
            low: [0, heights().min().unwrap_or(0) - 1, z.start],
            high: [64, heights().max().unwrap_or(0) + 1, z.end],
        });
    }
    without_empty([Submesh {
        item_count: mesh.vertices().len() as u32,
        stride: stride as u32,
        ..submesh
    }])
}

fn empty(geometry: Geometry) -> Submesh {
    Submesh {
        geometry,
        quads: Vec::new(),
        far_lights: Vec::new(),
        item_count: 0,
        stride: meshlet::QUADS,
        meshlets: Vec::new(),
        small_meshlets: 0,
        overhangs: false,
        surface: None,
    }
}

fn without_empty<const N: usize>(submeshes: [Submesh; N]) -> Vec<Submesh> {
    submeshes.into_iter().filter(|submesh| submesh.item_count > 0).collect()
}

/// A facet may be tilted, and so look any way. A model's may also reach out of its block.
fn allowing_for_facets(mut submesh: Submesh) -> Submesh {
    let mut facets = submesh.quads.iter().filter(|&&item| is_facet(item));
    if facets.clone().next().is_some() {
        submesh.meshlets.iter_mut().for_each(|meshlet| meshlet.faces = EVERY_FACE);
    }
    submesh.overhangs = facets.any(|&item| facet::FORM.get(words(item)) == facet::MODEL);
    submesh
}
