//! The atlas: its filtering, its mipmaps, and which way up it is.

use cuesta_mesher::{MeshOptions, Triangles, mesh_reference};
use cuesta_renderer::glam::{DVec3, Vec2, Vec3};
use cuesta_world::{
    Block, BlockKind, ChunkPos, Face, Registry, World,
    image::{Rgba, RgbaImage},
};

use crate::{
    Shot, fill,
    host::{BACKGROUND, Host, PLAIN, Setup},
};

fn wall(registry: Registry, name: &str) -> World {
    let mut world = World::new(registry);
    fill(&mut world, [-1000, -1000, -1], [1000, 1000, -1], name);
    world
}

#[test]
fn a_red_wall_shows_no_green_from_the_next_tiles_and_no_line_where_it_repeats() {
    // The red tile has a bright rim and a dark middle, so a wrong mipmap shows on the rim.
    let strip = RgbaImage::from_fn(16, 48, |x, y| match (x, y) {
        (4..12, 20..28) => Rgba([40, 0, 0, 255]),
        (_, 16..32) => Rgba([255, 0, 0, 255]),
        _ => Rgba([0, 255, 0, 255]),
    });
    let registry = Registry::from_strip(&strip, &["green", "red", "also green"]).unwrap();
    for (msaa, anisotropy) in [(false, false), (true, false), (true, true)] {
        let mut world = wall(registry.clone(), "red");
        let mut host = Host::showing(Setup { msaa, anisotropy, ..PLAIN }, &mut world);
        for (eye, target) in
            [([0.3, 0.2, 40.0], 0.0), ([0.0, 9.0, 900.0], 0.0), ([0.0, 3.0, 5.0], 200.0)]
        {
            let image = host.draw(&Shot::new(eye, [target, 0.0, 0.0]).camera()).0;
            assert!(image.pixels().all(|pixel| pixel[1] == 0), "from {eye:?}, MSAA {msaa}");
            assert!(image.pixels().filter(|pixel| pixel[2] == 0).count() > 20_000);
        }

        // Mesa 22's software anisotropic filter ignores the gradients that a shader gives it.
        if anisotropy {
            continue;
        }
        let shot = Shot::new([3.3, 2.2, 4.0], [3.0, 3.0, 0.0]);
        for (x, y, pixel) in host.draw(&shot.camera()).0.enumerate_pixels() {
            let point = shot.hit(&world, x, y).unwrap().1;
            if (point - point.round()).truncate().abs().min_element() < 0.1 {
                assert!(pixel[0] >= 253, "{pixel:?} at ({x}, {y}), MSAA {msaa}");
            }
        }
    }
}

#[test]
fn far_leaves_have_no_dark_fringe_and_do_not_thin_out() {
    const LEAF: [u8; 4] = [60, 200, 40, 255];
    // Two texels in five are leaf, so plainly averaged alpha would fail the test everywhere.
    let texture = RgbaImage::from_fn(16, 16, |x, y| {
        Rgba(if (x / 2 * 3 + y / 2 * 7) % 5 < 2 { LEAF } else { [0; 4] })
    });
    let coverage = texture.pixels().filter(|texel| texel[3] > 0).count() as f64 / 256.0;
    let mut registry = Registry::new();
    let tile = registry.add_texture(&texture).unwrap();
    registry.add(Block::textured("leaves", BlockKind::Cutout, tile)).unwrap();
    let mut host = Host::showing(PLAIN, &mut wall(registry, "leaves"));
    for distance in [3.0, 12.0, 25.0, 50.0, 100.0, 200.0, 900.0] {
        let image = host.draw(&Shot::new([0.4, 0.1, distance], [0.0; 3]).camera()).0;
        let leaves: Vec<_> = image.pixels().filter(|pixel| pixel.0 != BACKGROUND).collect();
        assert!(
            leaves.iter().all(|pixel| pixel.0.iter().zip(LEAF).all(|(a, b)| a.abs_diff(b) <= 2)),
            "at {distance}"
        );
        let share = leaves.len() as f64 / image.pixels().len() as f64;
        assert!(share > 0.8 * coverage, "{share} of {coverage} at {distance}");
        assert!(distance > 5.0 || share < 1.1 * coverage, "near by, the holes are holes");
    }
}

#[test]
fn each_face_shows_its_tile_the_way_up_that_the_vertices_say() {
    let (mut registry, mut block) =
        (Registry::new(), Block::colored("die", BlockKind::Opaque, [255; 4]));
    for face in Face::ALL {
        let texel = |x: u32, y: u32| {
            Rgba([(x / 8 * 255) as u8, (y / 8 * 255) as u8, 40 * face.index() as u8, 255])
        };
        block = block
            .with_tile(face, registry.add_texture(&RgbaImage::from_fn(16, 16, texel)).unwrap());
    }
    registry.add(block).unwrap();
    let atlas = registry.atlas().image();
    let mut world = World::new(registry);
    fill(&mut world, [0; 3], [0; 3], "die");
    let mut triangles = Triangles::default();
    let mesh = mesh_reference(&world.snapshot(ChunkPos::default()).unwrap(), MeshOptions::new());
    triangles.add_faces(mesh.quads(), world.registry());

    let mut host = Host::showing(PLAIN, &mut world);
    for corners in triangles.vertices.chunks(4) {
        let middle = |of: &dyn Fn(&cuesta_mesher::Vertex) -> Vec3| {
            corners.iter().map(of).sum::<Vec3>() / 4.0
        };
        for corner in corners {
            // Halfway from the middle of the face to this corner, in space and in the atlas.
            let point = middle(&|v| v.position.into()).midpoint(corner.position.into()).as_dvec3();
            let uv =
                middle(&|v| Vec2::from(v.uv).extend(0.0)).truncate().midpoint(corner.uv.into());
            let eye = point + 2.0 * Vec3::from(corner.normal).as_dvec3() + DVec3::splat(0.01);
            let found = host.draw(&Shot::new(eye, point).camera()).0[(128, 96)];
            let expected = atlas
                [((uv.x * atlas.width() as f32) as u32, (uv.y * atlas.height() as f32) as u32)];
            assert!(
                found.0.iter().zip(expected.0).all(|(a, b)| a.abs_diff(b) <= 2),
                "{found:?} at {corner:?}"
            );
        }
    }
}
