//! Tints, overlays, pieces of pictures, and atlases of many sizes.

use cuesta_mesher::{Layer, Mesh, MeshOptions, Mesher, Triangles};
use cuesta_renderer::{
    Look, Pass,
    glam::{DVec3, Vec2, Vec3},
};
use cuesta_world::{
    AtlasTile, Block, BlockKind, BlockModel, ChunkPos, Face, FaceLook, Part, PlaceTint, Registry,
    Tint, World,
    image::{Rgba, RgbaImage},
};

use crate::{
    Shot, fill,
    host::{BACKGROUND, Host, PLAIN},
};

const SOIL: [u8; 4] = [110, 70, 40, 255];

fn plain_tile(registry: &mut Registry, side: u32, color: [u8; 4]) -> AtlasTile {
    registry.add_texture(&RgbaImage::from_pixel(side, side, Rgba(color))).unwrap()
}

/// What is seen of a point from close by.
fn color_at(host: &mut Host, point: impl Into<DVec3>, normal: impl Into<DVec3>) -> [u8; 4] {
    let point = point.into();
    let eye = point + 0.8 * normal.into() + DVec3::splat(0.01);
    host.draw(&Shot::new(eye, point).camera()).0[(128, 96)].0
}

#[track_caller]
fn assert_near(found: [u8; 4], expected: [u8; 4]) {
    assert!(
        found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 3),
        "{found:?} is not {expected:?}"
    );
}

fn mesh_of(world: &World) -> Mesh {
    let mut mesh = Mesh::new();
    Mesher::new().mesh(
        &world.snapshot(ChunkPos::default()).unwrap(),
        MeshOptions::new(),
        &mut mesh,
    );
    mesh
}

/// A strip of turf, with a white top and a white fringe over the upper half of its sides.
fn turf(tint: Tint) -> World {
    let mut registry = Registry::new();
    let [white, soil] = [[255; 4], SOIL].map(|color| plain_tile(&mut registry, 16, color));
    let fringe =
        RgbaImage::from_fn(16, 16, |_, y| Rgba([255, 255, 255, if y < 8 { 255 } else { 0 }]));
    let fringe = registry.add_texture(&fringe).unwrap();
    let cube = Part::cube()
        .faces(FaceLook::textured(soil).overlay(fringe).tint(tint))
        .face(Face::PosY, FaceLook::textured(white).tint(tint))
        .face(Face::NegY, FaceLook::textured(soil));
    let turf = registry.add(Block::modelled("turf", BlockModel::new([cube]))).unwrap();
    assert_eq!(registry.kind(turf), BlockKind::Opaque);
    let mut world = World::new(registry);
    fill(&mut world, [-40, 0, 0], [39, 0, 7], "turf");
    world
}

#[test]
fn a_tint_colours_the_top_and_the_fringe_and_leaves_the_soil() {
    let [red, green, blue] = PlaceTint::Grass.usual();
    for (tint, color) in [
        (Tint::Fixed([30, 200, 90]), [30, 200, 90, 255]),
        (Tint::ByPlace(PlaceTint::Grass), [red, green, blue, 255]),
    ] {
        let host = &mut Host::showing(PLAIN, &mut turf(tint));
        assert_near(color_at(host, [3.5, 1.0, 3.5], DVec3::Y), color);
        assert_near(color_at(host, [3.5, 0.75, 8.0], DVec3::Z), color);
        assert_near(color_at(host, [3.5, 0.25, 8.0], DVec3::Z), SOIL);
        assert_near(color_at(host, [3.5, 0.0, 3.5], DVec3::NEG_Y), SOIL);
    }
}

#[test]
fn a_tint_by_place_is_smooth_across_chunks_stops_no_merge_and_reaches_triangles() {
    let biome = |x: f64, z: f64| [(128.0 + 3.0 * x) as u8, (60.0 + 10.0 * z) as u8, 40, 255];
    let mut world = turf(Tint::ByPlace(PlaceTint::Foliage));
    world.set_tints(move |tint, x: i64, z: i64| {
        let [red, green, blue, _] = biome(x as f64, z as f64);
        if tint == PlaceTint::Foliage { [red, green, blue] } else { [0, 0, 255] }
    });
    let mesh = mesh_of(&world);
    assert_eq!(mesh.quads().len(), 5);

    let host = &mut Host::showing(PLAIN, &mut world);
    for x in [-33.3, -0.1, 0.1, 1.7, 22.5] {
        assert_near(color_at(host, [x, 1.0, 2.6], DVec3::Y), biome(x, 2.6));
        assert_near(color_at(host, [x, 0.75, 8.0], DVec3::Z), biome(x, 8.0));
        assert_near(color_at(host, [x, 0.25, 8.0], DVec3::Z), SOIL);
    }

    let [mut opaque, mut fringes] = [Triangles::default(), Triangles::default()];
    opaque.add_mesh(&mesh, Layer::Opaque, world.registry());
    fringes.add_mesh(&mesh, Layer::Cutout, world.registry());
    assert_eq!(fringes.vertices.len(), 4 * (40 + 40 + 8));
    let tops = opaque.vertices.iter().filter(|vertex| vertex.normal[1] > 0.0);
    for vertex in tops.chain(&fringes.vertices) {
        assert_near(vertex.color, biome(vertex.position[0].into(), vertex.position[2].into()));
    }
}

#[test]
fn a_model_and_a_turned_cube_show_the_pieces_of_a_picture_that_their_vertices_say() {
    // Four columns and eight rows of colours, in a picture that is not square.
    let picture =
        RgbaImage::from_fn(16, 32, |x, y| Rgba([(x / 4 * 80) as u8, (y / 4 * 36) as u8, 9, 255]));
    let mut registry = Registry::new();
    let look = FaceLook::textured(registry.add_picture(&picture).unwrap());
    let piece = look.uv([16.0, 0.0, 8.0, 8.0]).turned(1);
    let board = Part::new([0.0, 0.0, 4.0], [16.0, 8.0, 12.0]).faces(look).face(Face::PosY, piece);
    let models =
        [board.tilted(Face::PosX, 20.0, [8.0; 3]), Part::cube().faces(look).turned(Face::PosZ, 1)];
    let mut world = World::new(registry);
    for (number, part) in (0..).zip(models) {
        let block = Block::modelled(format!("model {number}"), BlockModel::new([part]));
        let block = world.registry_mut().add(block).unwrap();
        world.set([5 * number, 0, 0], block).unwrap();
    }
    let mut triangles = Triangles::default();
    triangles.add_mesh(&mesh_of(&world), Layer::Opaque, world.registry());
    assert_eq!(triangles.vertices.len(), 48);

    let atlas = world.registry().atlas().image();
    let host = &mut Host::showing(PLAIN, &mut world);
    for corners in triangles.vertices.chunks(4) {
        for (near, far) in (0..4).map(|corner| (corners[corner], corners[(corner + 2) % 4])) {
            let point = Vec3::from(near.position).lerp(far.position.into(), 0.06);
            let texel = Vec2::from(near.uv).lerp(far.uv.into(), 0.06)
                * Vec2::new(atlas.width() as f32, atlas.height() as f32);
            let found = color_at(host, point.as_dvec3(), Vec3::from(near.normal).as_dvec3());
            assert_near(found, atlas[(texel.x as u32, texel.y as u32)].0);
        }
    }
    // The cube was turned counter-clockwise as seen from the south, so its picture's top right is top left.
    assert_near(color_at(host, [5.06, 0.94, 1.0], DVec3::Z), picture[(15, 0)].0);
}

#[test]
fn thousands_of_small_textures_beside_a_large_one_stay_small_and_do_not_bleed() {
    let color = |number: u32| {
        [(number % 2 * 255) as u8, (number / 2 % 128 * 2) as u8, (number / 256 * 4) as u8, 255]
    };
    let wall_of = |count: u32, large: Option<u32>, number: u32| {
        let mut registry = Registry::new();
        let tiles: Vec<_> =
            (0..count).map(|number| plain_tile(&mut registry, 16, color(number))).collect();
        registry.add(Block::textured("wall", BlockKind::Opaque, tiles[number as usize])).unwrap();
        if let Some(side) = large {
            let tile = plain_tile(&mut registry, side, SOIL);
            registry.add(Block::textured("large", BlockKind::Opaque, tile)).unwrap();
        }
        let mut world = World::new(registry);
        fill(&mut world, [-200, -200, -1], [200, 200, -1], "wall");
        world
    };
    let shot = Shot::new([0.3, 0.2, 4.0], [0.0; 3]);
    let [without, with] = [None, Some(256)].map(|large| {
        let mut host = Host::showing(PLAIN, &mut wall_of(2000, large, 0));
        host.draw(&shot.camera());
        host.renderer().stats().gpu_bytes
    });
    assert!(with < without + (16 << 20), "{without} and {with}");

    for (count, large, number) in
        [(2000, Some(256), 1234), (16_382, Some(100), 16_381), (16_383, None, 9001)]
    {
        let mut world = wall_of(count, large, number);
        if large.is_some() {
            fill(&mut world, [150, 150, 0], [150, 150, 0], "large");
        }
        let host = &mut Host::showing(PLAIN, &mut world);
        for (eye, x) in [
            ([0.3, 0.2, 2.0], 0.0),
            ([0.0, 9.0, 30.0], 0.0),
            ([0.0, 3.0, 3.0], 60.0),
            ([-99.0, -99.0, 150.0], -99.0),
        ] {
            let image = host.draw(&Shot::new(eye, [x, f64::min(x, 0.0), 0.0]).camera()).0;
            let wall: Vec<_> = image.pixels().filter(|pixel| pixel.0 != BACKGROUND).collect();
            assert!(wall.len() > 20_000);
            wall.into_iter().for_each(|pixel| assert_near(pixel.0, color(number)));
        }
        if large.is_some() {
            assert_near(color_at(host, [150.5, 150.5, 1.0], DVec3::Z), SOIL);
        }
    }
}

#[test]
fn a_tile_that_shares_a_layer_keeps_its_rim_at_a_slant_and_far_away() {
    let rimmed = RgbaImage::from_fn(16, 16, |x, y| {
        Rgba(if x % 15 == 0 || y % 15 == 0 { [0, 0, 0, 255] } else { [255; 4] })
    });
    let [alone, shared] = [0, 40].map(|others| {
        let mut registry = Registry::new();
        let tile = registry.add_texture(&rimmed).unwrap();
        registry.add(Block::textured("floor", BlockKind::Opaque, tile)).unwrap();
        for side in (0..others).map(|number| if number == 0 { 256 } else { 16 }) {
            plain_tile(&mut registry, side, SOIL);
        }
        let mut world = World::new(registry);
        fill(&mut world, [-99, -1, -99], [99, -1, 9], "floor");
        Host::showing(PLAIN, &mut world)
            .draw(&Shot::new([0.3, 1.7, 0.0], [2.0, 0.0, -9.0]).camera())
            .0
    });
    // Band by band from the horizon down, the rim darkens both alike.
    for top in (72..192).step_by(12) {
        let light = |image: &RgbaImage| {
            let band = image.rows().skip(top).take(12).flatten();
            band.map(|pixel| cuesta_world::srgb::decode(pixel.0).y).sum::<f32>() / (12.0 * 256.0)
        };
        assert!(
            (light(&alone) - light(&shared)).abs() < 0.03,
            "row {top}: {} and {}",
            light(&alone),
            light(&shared)
        );
    }
}

#[test]
fn panes_and_sloping_water_blend_in_order_with_whole_cubes() {
    let mut registry = Registry::new();
    let sheet =
        Part::new([0.0, 0.0, 8.0], [16.0, 16.0, 8.0]).faces(FaceLook::colored([0, 255, 0, 128]));
    registry.add(Block::modelled("sheet", BlockModel::new([sheet]))).unwrap();
    let ink = Block::colored("ink", BlockKind::Liquid, [0, 0, 255, 128]);
    for block in [ink.clone()].into_iter().chain(ink.levels(1)) {
        registry.add(block).unwrap();
    }
    let mut world = World::new(registry);
    for (z, name) in [(1, "#ff000080"), (3, "sheet"), (5, "ink[level=1]")] {
        fill(&mut world, [0, 0, z], [9, 0, z], name);
    }
    let host = &mut Host::showing(PLAIN, &mut world);
    let mut seen_from =
        |z: f64, y: f64| host.draw(&Shot::new([5.3, y, z], [5.3, y, 3.0]).camera()).0[(128, 96)].0;
    // In linear light, each is half of what is left, over a background of magenta.
    assert_eq!(BACKGROUND, [255, 0, 255, 255]);
    assert_near(seen_from(9.0, 0.25), [137, 137, 207, 255]);
    assert_near(seen_from(-3.0, 0.25), [207, 137, 137, 255]);
    assert_near(seen_from(9.0, 0.75), [187, 188, 137, 255]);
}

#[test]
fn a_fence_is_outlined_along_its_own_edges_and_adds_no_draw_call() {
    let mut registry = Registry::standard();
    registry.add_extras().unwrap();
    let mut world = World::new(registry);
    for (x, name) in (0..).step_by(3).zip(["rock", "leaves", "glass"]) {
        fill(&mut world, [x, 0, -5], [x, 0, -5], name);
    }
    let camera = Shot::new([0.5, 0.5, 2.5], [0.5, 0.5, 0.0]).camera();
    let calls = Host::showing(PLAIN, &mut world).draw(&camera).1.draw_calls();
    for (x, name) in
        (0..).step_by(3).zip(["fence", "pane", "door", "torch", "water[level=2]", "lava[level=1]"])
    {
        fill(&mut world, [x, 0, 0], [x, 0, 0], name);
    }
    let mut host = Host::showing(PLAIN, &mut world);
    assert_eq!(host.draw(&camera).1.draw_calls(), calls);

    host.passes = &Pass::ALL;
    let [plain, outlined] = [None, Some([0, 0, 0].into())].map(|block| {
        host.renderer().set_look(Look::new().outline(block));
        host.draw(&camera).0
    });
    // The post is 22 pixels wide.
    let is_darker = |x: u32| outlined[(x, 96)][0] < plain[(x, 96)][0] / 2;
    assert!((116..120).any(is_darker) && (136..140).any(is_darker) && !(121..135).any(is_darker));
}
