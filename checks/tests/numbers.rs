//! Public functions that take numbers, given absurd ones: an error or a harmless answer, at once.
//! Tests are built with overflow checks, so a silent wrap would fail here too.

use cuesta_formats::*;
use cuesta_ground::*;
use cuesta_mesher::*;
use cuesta_renderer::{Camera, GridStyle, Look, Table, glam::Mat4};
use cuesta_terrain::*;
use cuesta_world::*;

const FLOATS: [f64; 9] = [
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    0.0,
    -1.0,
    f64::MAX,
    f64::MIN,
    f64::MIN_POSITIVE,
    1_073_741_823.9,
];
const INTEGERS: [i32; 8] = [i32::MIN, i32::MAX, 0, -1, 1 << 30, (1 << 30) - 1, -(1 << 30), 1 << 24];

fn hills() -> World {
    World::generated(Registry::standard(), Landscape::hills(1, &Registry::standard()).unwrap())
}

#[test]
fn floats_that_are_not_finite_are_errors_and_no_others_panic() {
    let (mut world, grid) = (World::new(Registry::standard()), Grid::endless([1.0; 2]).unwrap());
    for x in FLOATS {
        let small = x as f32;
        let mut relief = Relief::default();
        relief.width = small;
        let fbm = Fbm::builder(1);
        let terrain = |options| Terrain::new(&world, &Pool::new(0).unwrap(), options).is_ok();
        let accepted = [
            terrain(TerrainOptions::new().distance(x)),
            terrain(TerrainOptions::new().detail(x)),
            world.sphere([0; 3], x, BlockId(1)).is_ok(),
            world.ray([x; 3], [1.0, 0.0, 0.0], 9.0, |_| true).is_ok(),
            world.ray([0.0; 3], [x; 3], 9.0, |_| true).is_ok(),
            world.ray([0.0; 3], [1.0; 3], x, |_| true).is_ok(),
            world.sweep([x; 3], [x + 1.0; 3], [1.0; 3]).is_ok(),
            world.sweep([0.0; 3], [x; 3], [1.0; 3]).is_ok(),
            world.sweep([0.0; 3], [1.0; 3], [x; 3]).is_ok(),
            Walker::new([x; 3]).advance(&world, [0.0; 3], 0.1).is_ok(),
            Walker::new([9.0; 3]).advance(&world, [x; 3], 0.1).is_ok(),
            Walker::new([9.0; 3]).advance(&world, [0.0; 3], x).is_ok(),
            HeightGrid::new([1; 2], small).is_ok(),
            GridBox::new([small; 3], [0; 3]).is_ok(),
            fbm.frequency(x).build().is_ok(),
            fbm.lacunarity(x).build().is_ok(),
            fbm.gain(x).build().is_ok(),
            fbm.amplitude(x).build().is_ok(),
            Hills::with_relief(1, relief, Simd::detect()).is_ok(),
            HeightField::new(1, vec![small], 1.0).is_ok(),
            HeightField::new(1, vec![1.0], x).is_ok(),
            Quadtree::new(64, x, 9.0).is_ok(),
            Quadtree::new(64, 1.0, x).is_ok(),
            Grid::board([x; 2], [1; 2]).is_ok(),
            Grid::endless([x; 2]).is_ok(),
            grid.cell_at([x; 2]).is_some(),
            grid.base_cell([x; 2]).is_some(),
            grid.footprint([[[0.0; 2], [x; 2]]], [1.0; 2], 1).is_ok(),
            grid.footprint([[[0.0; 2], [1.0; 2]]], [x; 2], 1).is_ok(),
            Camera::looking_at([x; 3], [1.0; 3], 60.0, [1; 2]).is_ok(),
            Camera::looking_at([1.0; 3], [x; 3], 60.0, [1; 2]).is_ok(),
            Camera::looking_at([1.0; 3], [0.0; 3], small, [1; 2]).is_ok(),
            Camera::new([0.0; 3], Mat4::IDENTITY, Mat4::IDENTITY * small, [1; 2]).is_ok(),
            Table::new(GridBox::new([1.0; 3], [0; 3]).unwrap(), [x; 3], GridStyle::new()).is_ok(),
        ];
        assert!(x.is_finite() || !accepted.contains(&true), "{x}: {accepted:?}");
    }
}

#[test]
fn what_cannot_fail_gives_a_usable_answer_for_any_float() {
    let camera = Camera::looking_at([1.0; 3], [0.0; 3], 60.0, [9; 2]).unwrap();
    for x in FLOATS {
        let small = x as f32;
        let look = Look::new()
            .time(small)
            .sun([small; 3])
            .fog(small)
            .shadow_distance(small)
            .submerged(small)
            .seconds(x);
        let style = GridStyle::new().line_widths(small, small);
        assert!(!format!("{look:?} {style:?} {}", camera.ray([small; 2])).contains("NaN"), "{x}");
        assert!(Quadtree::new(64, 1.0, 999.0).unwrap().leaves(&[[x; 3]]).len() < 200);
        assert!(
            Priority::at_distance(x) > Priority::EDIT && hills().depth_in_liquid([x; 3]) == 0.0
        );

        let registry = Registry::standard();
        let options = TerrainOptions::new().distance(200.0).detail(0.5);
        let noise = NoiseHeights::new(noise::Perlin::new(1), x, x);
        for (mut world, viewer) in [
            (hills(), [x; 3]),
            (
                World::generated(
                    registry.clone(),
                    Landscape::new(move |_, _| x, &registry).unwrap(),
                ),
                [0.0; 3],
            ),
            (
                World::generated(
                    registry.clone(),
                    Landscape::new(noise, &registry).unwrap().with_sea_level(None),
                ),
                [0.0; 3],
            ),
        ] {
            let mut terrain = Terrain::new(&world, &Pool::new(0).unwrap(), options).unwrap();
            while !terrain.is_settled() {
                terrain.update(&mut world, &[viewer]).unwrap();
            }
            assert!(!terrain.is_ready(&world, BlockBox::WORLD));
        }
    }
}

#[test]
fn any_integer_is_a_place_a_count_or_an_error() {
    let model = Model::new([[0; 3], [5; 3]].map(|pos| (pos.into(), BlockId(3)))).unwrap();
    for (i, mut world) in
        INTEGERS.into_iter().flat_map(|i| [(i, hills()), (i, World::new(Registry::standard()))])
    {
        let pos = BlockPos::new(i, i, i);
        let cell = Cell::new(i, i);
        let count = i.cast_unsigned();
        let place = BlockBox::new(pos, pos);
        let column = ColumnPos::new(i, i);
        column.with_neighbors().into_iter().for_each(|column| world.load(column));
        assert_eq!(world.set(pos, BlockId(3)).is_ok(), BlockBox::WORLD.contains(pos));
        assert_eq!(world.set([i, 999, i], BlockId(3)).is_ok(), BlockBox::WORLD.contains([i, 0, i]));
        assert!(world.set([0; 3], BlockId(u16::MAX)).is_err());
        let moved = model.moved_to(pos).turned(i, world.registry());
        let _ = (
            world.stamp(&moved),
            world.sphere(pos, 2.0, BlockId(3)),
            world.cut(place),
            moved.get(pos),
        );
        let _ = (
            Model::from_bytes(&moved.to_bytes(world.registry()), world.registry()),
            world.height(i, i),
            world.light(pos),
        );
        let _ = (
            world.snapshot(column.chunk(i)),
            world.discard_damage(column.chunk(i)),
            world.loader().load(column),
            column.blocks(),
        );
        let _ =
            (export_smooth_glb(&world, place), export_vox(&moved.to_world(Registry::standard())));
        let _ = (
            Batch::from_model(count, &moved, world.registry(), MeshOptions::new()),
            ChunkLight::default().corner(pos.local(), [255; 3]),
        );
        assert!(TilePos::new(i as u8, i, i).ancestors().flat_map(TilePos::children).count() <= 64);

        let mut ground = Ground::new(&world, Layout::endless(4).unwrap()).unwrap();
        let blueprint = Blueprint::new("", &moved);
        let _ = (ground.preview(&world, &blueprint, cell, i, Some(0)), ground.height(&world, cell));
        let _ =
            (ground.place(&mut world, &blueprint, cell, i), ground.move_to(&mut world, 1, cell, i));
        let _ =
            (ground.paint(&mut world, cell, BlockId(3)), SiteRule::new().rise(count).base([i, 0]));
        let footprint = Footprint::rect([3, 2]).unwrap().at(cell).turned(i);
        let mut occupancy = ground.occupancy().clone();
        occupancy.insert(0, footprint.clone());
        assert!(
            !occupancy.is_free(&footprint)
                && occupancy.nearest_free(&footprint, 255) != Some(footprint)
        );
        assert_eq!(cell.path_to(Cell::new(9, 9)).take(3).count(), 3);

        let counted = [
            Layout::board([count; 2], 4).is_ok(),
            Layout::endless(count).is_ok(),
            Footprint::rect([count; 2]).is_ok(),
            HeightGrid::new([count; 2], 1.0).is_ok(),
            HeightField::new(count as usize, vec![1.0], 1.0).is_ok(),
            Fbm::builder(1).octaves(count).build().is_ok(),
            Quadtree::new(count, 1.0, 9.0).is_ok(),
            Terrain::new(&world, &Pool::new(0).unwrap(), TerrainOptions::new().leaf(count)).is_ok(),
        ];
        assert!(!counted.contains(&true), "{i}: {counted:?}");

        let land = Landscape::hills(1, world.registry()).unwrap().with_sea_level(Some(i));
        for (origin, size) in
            [([i64::from(i) << 32; 2], [3, 2]), ([i64::MAX; 2], [3, 2]), ([0; 2], [0, 2])]
        {
            for spacing in [count, 2] {
                let mut spans = Spans::default();
                land.survey(Samples { origin, spacing, size }, &mut spans);
                assert_eq!(spans.columns().count(), size[0] * size[1]);
            }
        }
    }
    let empty = World::new(Registry::new());
    assert!(
        Terrain::new(&empty, &Pool::new(0).unwrap(), TerrainOptions::new())
            .unwrap()
            .is_ready(&empty, BlockBox::WORLD)
    );
}
