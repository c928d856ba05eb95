//! `Triangles` gives the same bits as a plain loop over the quads.

use cuesta_mesher::{Quad, Triangles, Vertex};
use cuesta_world::{AtlasTile, Block, BlockKind, Face, Registry, image::RgbaImage};
use fastrand::Rng;

/// A tile's rectangle, from the size of the atlas's image.
fn reference_rect(image: &RgbaImage, tile_size: u32, tile: AtlasTile) -> [f32; 4] {
    let across = image.width() / tile_size;
    let down = image.height() / tile_size;
    let column = tile.index() as u32 % across;
    let row = tile.index() as u32 / across;
    let u = |column: u32| column as f32 / across as f32;
    let v = |row: u32| row as f32 / down as f32;
    [u(column), v(row), u(column + 1), v(row + 1)]
}

fn reference(quads: &[Quad], registry: &Registry) -> Triangles {
    let image = registry.atlas().image();
    let mut triangles = Triangles::default();
    for quad in quads {
        let face = quad.face();
        let dark = quad.occlusion();
        let tile = registry.tile(quad.block(), face);
        let tile = reference_rect(&image, registry.atlas().tile_size(), tile);

        let first = triangles.vertices.len() as u32;
        let start = u32::from(dark[0] + dark[2] > dark[1] + dark[3]);
        triangles.indices.extend([0, 1, 2, 2, 3, 0].map(|corner| first + (start + corner) % 4));

        for (corner, dark) in quad.corners().into_iter().zip(dark) {
            let along = |axis: usize| f32::from(corner[axis] - quad.min().to_array()[axis]);
            let against = |axis: usize| f32::from(quad.size()[axis]) - along(axis);
            let [s, t] = match face {
                Face::NegX => [along(2), against(1)],
                Face::PosX => [against(2), against(1)],
                Face::NegY => [along(0), against(2)],
                Face::PosY => [along(0), along(2)],
                Face::NegZ => [against(0), against(1)],
                Face::PosZ => [along(0), against(1)],
            };
            triangles.vertices.push(Vertex {
                position: corner.map(f32::from),
                normal: face.normal().map(|n| n as f32),
                uv: [tile[0] + s * (tile[2] - tile[0]), tile[1] + t * (tile[3] - tile[1])],
                tile,
                color: registry.get(quad.block()).map_or([255; 4], Block::color),
                occlusion: f32::from(dark) / 3.0,
            });
        }
    }
    triangles
}

/// Quads of any bits, in runs of one face. Nine in ten are of a registered block.
fn random_quads(rng: &mut Rng, count: usize, registry: &Registry) -> Vec<Quad> {
    let ids = registry.blocks().len() as u32 * 10 / 9 + 1;
    let block = cuesta_layout::quad::BLOCK;
    let mut quads = Vec::new();
    for _ in 0..count {
        let mut words = [rng.u32(..), rng.u32(..)];
        words[block.word] = words[block.word] & !block.mask() | block.put(rng.u32(..ids));
        quads.push(bytemuck::cast::<_, Quad>(words));
    }
    for part in quads.chunks_mut(rng.usize(1..200)) {
        part.sort_by_key(|quad| quad.face());
    }
    quads
}

fn assert_same_bits(found: &Triangles, expected: &Triangles) {
    let bytes = bytemuck::cast_slice::<Vertex, u8>;
    assert!(bytes(&found.vertices) == bytes(&expected.vertices), "the vertices differ");
    assert!(found.indices == expected.indices, "the indices differ");
}

#[test]
fn quads_match_the_reference_while_the_atlas_grows() {
    let mut rng = Rng::with_seed(1);
    let strip = Registry::from_strip(&RgbaImage::new(2, 6), &["a", "b", "c"]).unwrap();
    for mut registry in [Registry::new(), Registry::standard(), strip] {
        for step in 0..40 {
            let quads = random_quads(&mut rng, 13 * step, &registry);
            let (first, second) = quads.split_at(rng.usize(..=quads.len()));
            let mut triangles = Triangles::default();
            triangles.add_quads(first, &registry);
            triangles.add_quads(second, &registry);
            assert_same_bits(&triangles, &reference(&quads, &registry));

            let tile = registry.add_texture(&RgbaImage::new(2, 2)).unwrap();
            registry.add(Block::textured(format!("{step}"), BlockKind::Opaque, tile)).unwrap();
            registry.color(rng.u32(..).to_le_bytes()).unwrap();
        }
    }
}

#[test]
fn faces_match_the_reference() {
    let mut rng = Rng::with_seed(2);
    let registry = Registry::standard();
    for count in 0..12 {
        let quads = random_quads(&mut rng, count, &registry);
        let faces: Vec<Quad> = quads.iter().flat_map(|quad| quad.unit_faces()).collect();
        let mut triangles = Triangles::default();
        triangles.add_faces(&quads, &registry);
        assert_same_bits(&triangles, &reference(&faces, &registry));
    }
}

#[test]
fn warm_triangles_allocate_nothing() {
    let registry = Registry::standard();
    let quads = random_quads(&mut Rng::with_seed(3), 20, &registry);
    let mut triangles = Triangles::default();
    let mut refill = || {
        triangles.clear();
        triangles.add_quads(&quads, &registry);
        triangles.add_faces(&quads, &registry);
    };
    assert!(allocation_counter::measure(&mut refill).count_total > 0);
    assert_eq!(allocation_counter::measure(&mut refill).count_total, 0);
}
