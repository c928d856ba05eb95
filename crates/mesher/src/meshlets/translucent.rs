//! Blended quads: their order, and the level surface among them that may mirror the land.

use std::collections::BTreeMap;

use cuesta_kernel::internal::{Geometry, LevelSurface, Submesh};
use cuesta_layout::meshlet::QUADS;
use cuesta_world::Face;

use super::bounds::{AnyQuad, Bounds, is_facet, meshlet_of};
use crate::{Facet, Layer, Mesh, Quad};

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

/// A chunk's, as `back_to_front.wgsl` needs them: sorted by y, then z, then x, and cut so that none reaches
/// across a plane that sorts it. Level ones, such as a sea's, stay whole.
pub(super) fn sorted(mesh: &Mesh) -> Submesh {
    let mut quads = Vec::new();
    for &quad in mesh.layer(Layer::Translucent) {
        // It is cut along the axes that are sorted before its own.
        let is_cut = match quad.face().axis() {
            0 => [false, true, true],
            1 => [false; 3],
            _ => [false, true, false],
        };
        quads.extend(quad.slices(is_cut).map(bytemuck::cast::<Quad, u64>));
    }
    let facets = mesh.facets().iter().filter(|facet| facet.layer() == Layer::Translucent);
    quads.extend(facets.map(|&facet| bytemuck::cast::<Facet, u64>(facet)));
    quads.sort_by_key(|&quad| [1, 2, 0].map(|axis| sort_key(quad, axis)));
    Submesh {
        item_count: quads.len() as u32,
        // Which quads a meshlet draws depends on the eye, so each has the bounds of them all.
        meshlets: vec![meshlet_of::<u64>(&quads); quads.len().div_ceil(QUADS as usize)],
        surface: largest_surface(&quads),
        quads,
        ..super::empty(Geometry::Translucent)
    }
}

pub(super) fn largest_surface(quads: &[impl AnyQuad]) -> Option<LevelSurface> {
    let mut areas = BTreeMap::new();
    for Bounds { face, low, high } in quads.iter().map(|quad| quad.bounds()) {
        if face == Face::PosY {
            *areas.entry(high.y).or_default() += ((high.x - low.x) * (high.z - low.z)) as u32;
        }
    }
    areas.into_iter().map(|(y, area)| LevelSurface { y, area }).max_by_key(|surface| surface.area)
}
