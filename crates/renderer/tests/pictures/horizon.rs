//! Streamed terrain, whose levels must meet with no crack.

use std::sync::Arc;

use cuesta_mesher::{Pool, Simd};
use cuesta_renderer::{Look, Shading, glam::DVec3};
use cuesta_terrain::{
    HeightSource, Hills, Isles, Landscape, Spot, Terrain, TerrainOptions, Volume,
};
use cuesta_world::{
    Block, BlockBox, BlockKind, Column, ColumnPos, Generator, Registry, World,
    image::{
        RgbaImage,
        imageops::{FilterType, resize},
    },
};
use fastrand::Rng;

use crate::{
    Shot,
    host::{BACKGROUND, Host, PLAIN, SIZE, Setup},
};

pub(crate) struct Stream {
    pub(crate) host: Host,
    pub(crate) world: World,
    terrain: Terrain,
}

impl Stream {
    pub(crate) fn new(heights: impl HeightSource + 'static, settings: TerrainOptions) -> Self {
        Self::of(Landscape::new(heights, &Registry::standard()).unwrap(), settings)
    }

    pub(crate) fn of(generator: impl Generator + 'static, settings: TerrainOptions) -> Self {
        Self::on(Host::new(PLAIN), World::generated(Registry::standard(), generator), settings)
    }

    /// Whatever the host has shown is cleared. That is much quicker than making another.
    pub(crate) fn on(mut host: Host, world: World, settings: TerrainOptions) -> Self {
        host.renderer().clear();
        let terrain = Terrain::new(&world, &Pool::new(2).unwrap(), settings).unwrap();
        Self { host, world, terrain }
    }

    pub(crate) fn stand_at(&mut self, viewer: DVec3) {
        self.host.renderer().set_blocks(self.world.registry());
        loop {
            self.host.renderer().apply(self.terrain.update(&mut self.world, &[viewer]).unwrap());
            if self.terrain.is_settled() {
                return;
            }
            self.terrain.wait();
        }
    }
}

/// The chunks of some land, with no far columns.
#[derive(Clone)]
pub(crate) struct OnlyChunks<G>(pub(crate) G, pub(crate) Option<BlockBox>);

impl<G: Generator> Generator for OnlyChunks<G> {
    fn generate(&self, pos: ColumnPos) -> Column {
        self.0.generate(pos)
    }

    fn bounds(&self) -> Option<BlockBox> {
        self.1
    }
}

fn assert_sealed<H: HeightSource + Clone + 'static>(heights: H, smooth: bool) {
    let land = Landscape::new(heights.clone(), &Registry::standard()).unwrap();
    assert_land_is_sealed(land, heights, smooth);
}

/// Moves a viewer about, so that seams are made and remade, and looks down on the borders between
/// levels from inside and from outside them.
fn assert_land_is_sealed(
    land: impl Generator + Clone + 'static,
    heights: impl HeightSource,
    smooth: bool,
) {
    let mut rng = Rng::with_seed(u64::from(smooth));
    let mut host = Host::new(PLAIN);
    for detail in [0.6, 1.0, 2.0] {
        let mut stream = Stream::on(
            host,
            World::generated(Registry::standard(), land.clone()),
            TerrainOptions::new().distance(12_000.0).detail(detail).smooth(smooth),
        );
        let mut viewer = DVec3::new(10_240.0, 0.0, 14_000.0);
        for _ in 0..3 {
            viewer += DVec3::new(rng.f64() - 0.5, 0.0, rng.f64() - 0.5) * 900.0;
            stream.stand_at(viewer);
            for reach in [150.0, 400.0, 900.0, 2000.0] {
                let mut near = |above: f64| {
                    let spot =
                        viewer + DVec3::new(rng.f64() - 0.5, 0.0, rng.f64() - 0.5) * 2.0 * reach;
                    spot.with_y(
                        f64::from(heights.height(spot.x as i64, spot.z as i64)).max(0.0) + above,
                    )
                };
                let eye = near(600.0 + reach / 2.0);
                let target = near(0.0);
                // At least 35° down, so that the top of the picture is still ground within range.
                let level = (target - eye).with_y(0.0);
                let shot = Shot {
                    fov: 36.0,
                    ..Shot::new(eye, eye + level - DVec3::Y * level.length() * (0.7 + rng.f64()))
                };
                let holes = stream
                    .host
                    .draw(&shot.camera())
                    .0
                    .pixels()
                    .filter(|pixel| pixel.0 == BACKGROUND)
                    .count();
                assert_eq!(
                    holes, 0,
                    "detail {detail}, viewer at {viewer}, from {eye} to {}",
                    shot.target
                );
            }
        }
        host = stream.host;
    }
}

/// Mesas 500 high. Their walls lie on tile borders, or one block to either side.
fn mesas(x: f64, z: f64) -> f64 {
    let cell = |c: f64, across: f64| {
        ((c + (across / 1024.0).floor().rem_euclid(3.0) - 1.0) / 256.0).floor()
    };
    20.0 + 500.0 * (cell(x, z) + cell(z, x)).rem_euclid(2.0)
}

#[test]
fn blocky_hills_show_no_background_from_above() {
    assert_sealed(Hills::new(1, Simd::detect()), false);
}

#[test]
fn smooth_hills_show_no_background_from_above() {
    assert_sealed(Hills::new(1, Simd::detect()), true);
}

#[test]
fn blocky_cliffs_along_tile_borders_show_no_background_from_either_side() {
    assert_sealed(mesas, false);
}

#[test]
fn smooth_cliffs_along_tile_borders_show_no_background_from_either_side() {
    assert_sealed(mesas, true);
}

/// Mounds that lean and are undercut, with blobs that float over them.
fn mounds() -> impl Generator + Clone {
    let registry = Registry::standard();
    let [grass, rock] = ["grass", "rock"].map(|name| registry.find(name).unwrap());
    let wave = |t: f64| 4.0 * (t - t.round()).abs() - 1.0;
    let density = move |x: f64, y: f64, z: f64| {
        70.0 * wave((x + y) / 210.0) * wave(z / 170.0) + 45.0 * wave((y + z / 9.0) / 56.0) - y
    };
    let rule = move |spot: Spot| if spot.depth == 0 { grass } else { rock };
    Volume::new(density, -64..128, rule, &registry).unwrap().with_bedrock(rock)
}

#[test]
fn land_with_overhangs_shows_no_background_from_above() {
    assert_land_is_sealed(mounds(), |_: f64, _: f64| 0.0, false);
}

#[test]
fn the_isles_show_no_background_from_above() {
    let isles = Isles::new(1, &Registry::standard(), Simd::detect()).unwrap();
    assert_land_is_sealed(Arc::new(isles), |_: f64, _: f64| 0.0, false);
}

/// Looks straight down on the middle of a world of chunks, and then from each side.
#[test]
fn stored_chunks_show_no_background_between_their_levels() {
    let registry = Registry::standard();
    let rock = registry.find("rock").unwrap();
    let wave = |t: f64| 4.0 * (t - t.round()).abs() - 1.0;
    // Hills that are only a crust, with nothing under it, as models often are.
    let crust =
        move |x: f64, y: f64, z: f64| 2.5 - (60.0 * wave(x / 310.0) * wave(z / 270.0) - y).abs();
    let lands: [Arc<dyn Generator>; 3] = [
        Arc::new(Landscape::new(mesas, &registry).unwrap()),
        Arc::new(Landscape::hills(1, &registry).unwrap()),
        Arc::new(Volume::new(crust, -64..64, move |_| rock, &registry).unwrap()),
    ];
    let mut rng = Rng::with_seed(3);
    for (number, land) in lands.into_iter().enumerate() {
        let settings = TerrainOptions::new().far_from_chunks(1100.0).detail(1.0);
        let mut stream = Stream::of(OnlyChunks(land, None), settings);
        for viewer in [DVec3::new(10_240.0, 0.0, 14_000.0), DVec3::new(10_400.0, 0.0, 13_910.0)] {
            stream.stand_at(viewer);
            for _ in 0..8 {
                let mut aside =
                    |reach: f64| DVec3::new(rng.f64() - 0.5, 0.0, rng.f64() - 0.5) * reach;
                let target = viewer + aside(600.0);
                let shot =
                    Shot { fov: 20.0, ..Shot::new(target + aside(900.0).with_y(1100.0), target) };
                let image = stream.host.draw(&shot.camera()).0;
                let holes = image.pixels().filter(|pixel| pixel.0 == BACKGROUND).count();
                assert_eq!(holes, 0, "land {number}, from {} to {target}", shot.eye);
            }
        }
    }
}

#[test]
fn far_tiles_from_chunks_look_like_the_same_chunks_drawn_in_full() {
    let (eye, target) = Isles::good_view(1, Simd::detect());
    let arch = eye + (target - eye) * 0.34;
    let middle = [arch.x as i32 & !63, arch.z as i32 & !63];
    let bounds = BlockBox::new(
        [middle[0] - 384, -64, middle[1] - 384],
        [middle[0] + 383, 479, middle[1] + 383],
    );
    let shot =
        Shot { fov: 18.0, ..Shot::new(arch + DVec3::new(500.0, 900.0, 1300.0), arch.with_y(50.0)) };
    let pictures = |settings: TerrainOptions| {
        let isles = Isles::new(1, &Registry::standard(), Simd::detect()).unwrap();
        let world = World::generated(Registry::standard(), OnlyChunks(isles, Some(bounds)));
        let mut stream = Stream::on(Host::new(Setup { msaa: true, ..PLAIN }), world, settings);
        stream.stand_at(arch);
        [Shading::Albedo, Shading::Shaded].map(|shading| {
            stream.host.renderer().set_look(Look::new().shading(shading));
            resize(&stream.host.draw(&shot.camera()).0, 32, 24, FilterType::Triangle)
        })
    };
    let full = pictures(TerrainOptions::new());
    for leaf in [128, 256] {
        let far = pictures(TerrainOptions::new().memory(16 << 20).leaf(leaf).detail(8.0));
        for (full, far) in full.iter().zip(&far) {
            let errors = full.iter().zip(far.iter()).map(|(a, b)| f64::from(a.abs_diff(*b)));
            let mean = errors.sum::<f64>() / f64::from(32 * 24 * 3);
            assert!(mean > 0.0 && mean < 6.5, "leaf {leaf}: {mean}");
        }
    }
}

#[test]
fn a_flat_sea_is_one_colour_at_every_level() {
    let mut stream =
        Stream::new(|_: f64, _: f64| -30.0, TerrainOptions::new().distance(20_000.0).leaf(128));
    stream.stand_at(DVec3::ZERO);
    let mut rng = Rng::with_seed(1);
    for _ in 0..60 {
        let eye =
            DVec3::new(rng.f64() * 100.0, 20.0 + 3000.0 * rng.f64().powi(3), rng.f64() * 100.0);
        let level = DVec3::new(rng.f64() - 0.5, 0.0, rng.f64() - 0.5).normalize();
        let shot = Shot { fov: 20.0, ..Shot::new(eye, eye + level - DVec3::Y * (0.4 + rng.f64())) };
        let image = stream.host.draw(&shot.camera()).0;
        let strays = image.pixels().filter(|&&pixel| pixel != image[(0, 0)]).count();
        assert_eq!(strays, 0, "from {eye} to {}", shot.target);
    }
}

#[test]
fn the_surface_of_a_sea_is_drawn_once_in_each_pixel_from_its_chunks_outwards() {
    // Its floor is uneven and all of rock, so the quads of its surface have many lengths.
    let floor = |x: f64, z: f64| -8.0 - (x / 9.0 + z / 5.0).rem_euclid(6.0);
    let mut registry = Registry::new();
    let names = ["grass", "soil", "rock", "sand", "snow"];
    names
        .into_iter()
        .for_each(|name| _ = registry.add(Block::colored(name, BlockKind::Opaque, [0, 0, 0, 255])));
    registry.add(Block::colored("water", BlockKind::Liquid, [0, 0, 255, 136])).unwrap();
    let world = World::generated(registry.clone(), Landscape::new(floor, &registry).unwrap());
    let mut stream =
        Stream::on(Host::new(PLAIN), world, TerrainOptions::new().distance(9000.0).detail(1.5));
    stream.stand_at(DVec3::ZERO);
    let mut rng = Rng::with_seed(2);
    for _ in 0..60 {
        let eye = DVec3::new(rng.f64() * 100.0, 5.0 + 600.0 * rng.f64().powi(3), rng.f64() * 100.0);
        let level = DVec3::new(rng.f64() - 0.5, 0.0, rng.f64() - 0.5).normalize();
        let shot = Shot { fov: 20.0, ..Shot::new(eye, eye + level - DVec3::Y * (0.3 + rng.f64())) };
        let image = stream.host.draw(&shot.camera()).0;
        let strays = image.pixels().filter(|pixel| pixel[2].abs_diff(image[(0, 0)][2]) > 2).count();
        assert!(strays == 0 && image[(0, 0)][2] > 100, "{strays} from {eye} to {}", shot.target);
    }
}

#[test]
fn far_tiles_of_a_density_have_the_outline_of_its_chunks() {
    let registry = Registry::standard();
    let rock = registry.find("rock").unwrap();
    let ring = |x: f64, y: f64, z: f64| 14.0 - ((x - 32.0).hypot(y) - 45.0).hypot(z - 32.0);
    let shot = Shot { fov: 20.0, ..Shot::new([150.0, 90.0, 420.0], [32.0, 0.0, 32.0]) };
    let [near, far] = [64, 128].map(|leaf| {
        let volume = Volume::new(ring, -64..64, move |_| rock, &registry).unwrap();
        let mut stream = Stream::of(volume, TerrainOptions::new().distance(200.0).leaf(leaf));
        stream.stand_at(shot.target);
        let image = stream.host.draw(&shot.camera()).0;
        image.pixels().map(|pixel| pixel.0 != BACKGROUND).collect::<Vec<_>>()
    });
    let covered = near.iter().filter(|&&it| it).count();
    let different = near.iter().zip(&far).filter(|(a, b)| a != b).count();
    assert!(covered > 5000 && (1..covered / 15).contains(&different), "{different} of {covered}");
}

#[test]
fn far_tiles_have_the_colour_of_the_chunks_that_they_stand_for() {
    let slope = |x: f64, z: f64| 40.0 + 0.3 * x + 0.2 * z;
    let shot = Shot { fov: 20.0, ..Shot::new([-250.0, 420.0, -150.0], [32.0, 56.0, 32.0]) };
    let mean = |leaf| {
        let mut stream = Stream::new(slope, TerrainOptions::new().distance(500.0).leaf(leaf));
        stream.host.renderer().set_look(Look::new());
        stream.stand_at(shot.target);
        let image = stream.host.draw(&shot.camera()).0;
        [0, 1, 2].map(|c| {
            image.pixels().map(|pixel| f64::from(pixel[c])).sum::<f64>()
                / f64::from(SIZE[0] * SIZE[1])
        })
    };
    let near = mean(64);
    let far = mean(128);
    assert!((0..3).all(|c| (near[c] - far[c]).abs() < 6.0), "{near:?} and {far:?}");
}

#[test]
fn levels_and_wireframe_work_for_blocks_and_for_smooth_tiles() {
    for smooth in [false, true] {
        let mut stream = Stream::new(
            |x: f64, _: f64| 50.0 + x / 40.0,
            TerrainOptions::new().distance(900.0).detail(1.0).smooth(smooth),
        );
        stream.stand_at(DVec3::ZERO);
        let mut draw = |shading, height: f64| -> RgbaImage {
            stream.host.renderer().set_look(Look::new().shading(shading));
            stream.host.draw(&Shot::new([40.0, height, 40.0], [40.0, 0.0, 39.0]).camera()).0
        };
        // From the middle outwards, the strongest channel changes with the level.
        let levels = draw(Shading::Levels, 900.0);
        let mut strongest: Vec<_> =
            (128..256).map(|x| (0..3).max_by_key(|&c| levels[(x, 96)][c])).collect();
        strongest.dedup();
        assert!(strongest.len() >= 3, "{strongest:?}");

        let wires = draw(Shading::Wireframe, if smooth { 60.0 } else { 110.0 });
        let lit = wires.pixels().filter(|pixel| pixel[0] > 100).count();
        assert!((200..wires.pixels().len() / 2).contains(&lit), "{lit}");
    }
}
