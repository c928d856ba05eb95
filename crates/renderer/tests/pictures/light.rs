//! Light in three dimensions: under islands, in caves, on props and from afar.

use cuesta_mesher::{Batch, MeshOptions};
use cuesta_renderer::{Look, Prop, glam::DVec3};
use cuesta_terrain::{Landscape, TerrainOptions, Volume};
use cuesta_world::{BlockBox, BlockId, ColumnPos, Model, Registry, World, image::RgbaImage};

use crate::{
    Shot, fill,
    horizon::{OnlyChunks, Stream},
    host::{Host, PLAIN, Setup},
};

/// The three ways in which the same blocks can get far tiles.
#[derive(Clone, Copy, Debug)]
enum Made {
    ByEdits,
    ByADensity,
    FromChunks,
}

const WITH_SHADOWS: Setup = Setup { shadows: true, ..PLAIN };
const EVERY_WAY: [Made; 3] = [Made::ByEdits, Made::ByADensity, Made::FromChunks];

/// Grass up to y = 10, with boxes of rock and then boxes of air.
fn scene(
    host: Host,
    made: Made,
    rock: &[BlockBox],
    air: &[BlockBox],
    settings: TerrainOptions,
) -> Stream {
    let registry = Registry::standard();
    let [grass, stone] = ["grass", "rock"].map(|name| registry.find(name).unwrap());
    let flat = Landscape::new(|_: f64, _: f64| 10.0, &registry).unwrap();
    let (mut world, settings) = match made {
        Made::ByEdits => (World::generated(registry, flat), settings),
        Made::FromChunks => {
            (World::generated(registry, OnlyChunks(flat, None)), settings.far_from_chunks(1100.0))
        }
        Made::ByADensity => {
            let (rock, air) = (rock.to_vec(), air.to_vec());
            let density = move |x: f64, y: f64, z: f64| {
                let depth_in = |blocks: &BlockBox| {
                    let [low, high] = [blocks.min(), blocks.max()]
                        .map(|it| DVec3::from(it.to_array().map(f64::from)));
                    let point = DVec3::new(x, y, z);
                    (point - low).min(high - point).min_element() + 0.5
                };
                let solid = rock.iter().map(depth_in).fold(9.5 - y, f64::max);
                air.iter().map(|it| -depth_in(it)).fold(solid, f64::min)
            };
            let rule =
                move |spot: cuesta_terrain::Spot| if spot.depth == 0 { grass } else { stone };
            let volume = Volume::new(density, -128..320, rule, &registry).unwrap().with_step(4);
            return Stream::on(
                host,
                World::generated(registry, volume.with_bedrock(stone)),
                settings,
            );
        }
    };
    for (boxes, block) in [(rock, stone), (air, BlockId::AIR)] {
        boxes.iter().for_each(|&blocks| _ = world.fill(blocks, block).unwrap());
    }
    Stream::on(host, world, settings)
}

fn mean(image: &RgbaImage) -> [f64; 3] {
    [0, 1, 2].map(|c| {
        image.pixels().map(|it| f64::from(it[c])).sum::<f64>() / image.pixels().len() as f64
    })
}

fn brightest(image: &RgbaImage) -> u8 {
    image.pixels().flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).max().unwrap()
}

/// The green of the ground at an x, as a share of that in the open, with the sun straight overhead.
fn shade_at(stream: &mut Stream, x: f64) -> f64 {
    stream.stand_at(DVec3::new(0.0, 30.0, 0.0));
    stream.host.renderer().set_look(Look::new().sun([0.001, 1.0, 0.001]));
    let [under, open] = [x, 330.0].map(|x| {
        let shot = Shot { fov: 30.0, ..Shot::new([x, 24.0, 0.1], [x, 10.0, 0.0]) };
        mean(&stream.host.draw(&shot.camera()).0)[1]
    });
    under / open
}

#[test]
fn the_grass_under_an_island_is_in_soft_shade_near_and_far_alike() {
    let mut host = Host::new(WITH_SHADOWS);
    for (half, least) in [(40, 0.45), (110, 0.35)] {
        let island = [BlockBox::new([-half, 260, -half], [half - 1, 279, half - 1])];
        for made in EVERY_WAY {
            let mut shades = Vec::new();
            for leaf in [64, 128, 512] {
                let settings = TerrainOptions::new().distance(500.0).detail(3.0).leaf(leaf);
                let mut stream = scene(host, made, &island, &[], settings);
                shades.push(shade_at(&mut stream, 0.0));
                host = stream.host;
            }
            let is_like_near =
                |shade: &f64| (least..0.8).contains(shade) && (shade - shades[0]).abs() < 0.08;
            assert!(shades.iter().all(is_like_near), "{half} {made:?}: {shades:?}");
        }
    }
}

#[test]
fn a_sealed_hall_under_an_island_stays_dark_with_walls_one_block_thick() {
    let rock =
        [BlockBox::new([-40, 260, -40], [39, 279, 39]), BlockBox::new([-31, 9, -31], [30, 70, 30])];
    let air = [BlockBox::new([-30, 10, -30], [29, 69, 29])];
    for leaf in [64, 128] {
        let mut stream = scene(
            Host::new(WITH_SHADOWS),
            Made::ByEdits,
            &rock,
            &air,
            TerrainOptions::new().distance(300.0).leaf(leaf),
        );
        stream.stand_at(DVec3::new(0.0, 30.0, 0.0));
        stream.host.renderer().set_look(Look::new());
        let image = stream.host.draw(&Shot::new([0.0, 30.0, 0.0], [20.0, 25.0, 9.0]).camera()).0;
        assert!(brightest(&image) < 14, "{leaf}: {}", brightest(&image));
    }
}

fn assert_dark_along_x(stream: &mut Stream, eye: DVec3, case: &str) {
    stream.stand_at(eye);
    stream.host.renderer().set_look(Look::new().fog(4000.0));
    for fov in [60.0, 8.0] {
        let image = stream.host.draw(&Shot { fov, ..Shot::new(eye, eye + DVec3::X) }.camera()).0;
        assert!(brightest(&image) < 14, "{case}, {fov}°: {}", brightest(&image));
    }
}

#[test]
fn a_long_sealed_cave_is_dark_all_the_way() {
    let mut host = Host::new(WITH_SHADOWS);
    for (half_width, height) in [(45, 70), (3, 6)] {
        let cave = [BlockBox::new([-60, -100, -half_width], [1000, -100 + height, half_width])];
        for made in EVERY_WAY {
            let mut stream =
                scene(host, made, &[], &cave, TerrainOptions::new().distance(2500.0).detail(1.5));
            assert_dark_along_x(
                &mut stream,
                DVec3::new(0.0, -97.0, 0.5),
                &format!("{made:?} {height}"),
            );
            host = stream.host;
        }
    }
}

#[test]
fn a_cave_that_far_columns_know_nothing_of_ends_in_the_dark() {
    struct Hollow(Landscape<fn(f64, f64) -> f64>);
    impl cuesta_world::Generator for Hollow {
        fn generate(&self, pos: ColumnPos) -> cuesta_world::Column {
            let mut column = self.0.generate(pos);
            column.set_chunk(-2, cuesta_world::Chunk::EMPTY);
            column
        }

        fn far(&self) -> Option<&dyn cuesta_world::FarGenerator> {
            self.0.far()
        }
    }
    let land =
        Landscape::new((|x, _| 100.0 + x / 20.0) as fn(f64, f64) -> f64, &Registry::standard())
            .unwrap();
    let mut stream = Stream::of(Hollow(land), TerrainOptions::new().distance(1500.0).detail(2.0));
    assert_dark_along_x(&mut stream, DVec3::new(0.0, -100.0, 0.0), "hollow");
}

#[test]
fn a_prop_is_dark_in_a_sealed_room_and_takes_the_colour_of_a_lamp_beside_it() {
    // In the larger room, it is far from any face.
    for half in [7, 100] {
        let mut world = World::new(Registry::standard());
        let white = world.registry_mut().resolve("#ffffff").unwrap();
        fill(&mut world, [-half - 1; 3], [half + 1; 3], "rock");
        fill(&mut world, [-half; 3], [half; 3], "air");
        let mut stream = Stream::on(Host::new(PLAIN), world, TerrainOptions::new());
        let model = Model::new([([0; 3].into(), white)]).unwrap();
        let meshes = Batch::from_model(1, &model, stream.world.registry(), MeshOptions::new());
        stream.host.renderer().apply([meshes]);
        stream.host.renderer().set_look(Look::new());
        let color_at = |stream: &mut Stream, place: DVec3| {
            stream.stand_at(place);
            stream.host.renderer().set_props([Prop::new(1, place)]);
            let shot =
                Shot { fov: 10.0, ..Shot::new(place + DVec3::new(0.5, 0.5, 4.0), place + 0.5) };
            mean(&stream.host.draw(&shot.camera()).0)
        };
        let (inside, outside) = (DVec3::splat(2.0), DVec3::Y * f64::from(half + 2));
        assert!(color_at(&mut stream, outside).iter().all(|&it| it > 150.0));
        assert!(color_at(&mut stream, inside).iter().all(|&it| it < 14.0));
        fill(&mut stream.world, [-1, 2, 2], [-1, 2, 2], "#20ff20[emit=15]");
        let [red, green, blue] = color_at(&mut stream, inside);
        assert!(green > 130.0 && green > 1.3 * red.max(blue), "{half}: {red} {green} {blue}");
    }
}

#[test]
fn the_lamps_of_a_village_glow_at_night_from_three_kilometres() {
    let flat = || Landscape::new(|_: f64, _: f64| 10.0, &Registry::standard()).unwrap();
    let street = BlockBox::new([-128, 0, -128], [127, 64, 3199]);
    let worlds = [
        World::generated(Registry::standard(), flat()),
        World::generated(Registry::standard(), OnlyChunks(flat(), Some(street))),
    ];
    for world in worlds {
        let settings = TerrainOptions::new().distance(4000.0).detail(2.0).memory(20 << 20);
        let mut stream = Stream::on(Host::new(PLAIN), world, settings);
        let shot = Shot { fov: 4.0, ..Shot::new([0.0, 700.0, 3000.0], [0.0, 10.0, 0.0]) };
        let lit_pixels = |stream: &mut Stream, lamp: &str| {
            for (x, z) in (0..9).map(|i| (i % 3 * 30 - 30, i / 3 * 30 - 30)) {
                fill(&mut stream.world, [x, 10, z], [x + 6, 14, z + 6], "masonry");
                fill(&mut stream.world, [x + 9, 12, z + 9], [x + 9, 12, z + 9], lamp);
            }
            stream.stand_at(shot.eye);
            stream.host.renderer().set_look(Look::new().time(0.0));
            let image = stream.host.draw(&shot.camera()).0;
            image.pixels().filter(|it| it[0] > 60 && it[0] - 20 > it[2] && it[1] > 40).count()
        };
        assert_eq!(lit_pixels(&mut stream, "rock"), 0);
        let lit = lit_pixels(&mut stream, "lamp");
        assert!((100..8000).contains(&lit), "{lit}");
    }
}
