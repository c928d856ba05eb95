//! Props, grids and moving textures.

use std::f32::consts::FRAC_PI_2;

use cuesta_mesher::{Batch, GridBox, MeshOptions};
use cuesta_renderer::{
    GridStyle, Look, Overlay, Prop, Shading, Table,
    glam::{Affine3A, Vec3},
};
use cuesta_world::{
    Block, BlockKind, Model, Registry, World,
    image::{Rgba, RgbaImage},
};

use crate::{
    Shot, fill,
    host::{BACKGROUND, Host, PLAIN},
};

#[test]
fn a_model_drawn_many_times_looks_like_the_same_blocks_in_the_world() {
    let mut world = World::new(Registry::new());
    let colors = ["#ff0000", "#00ff00", "#0000ff80", "#ffff00"]
        .map(|name| world.registry_mut().resolve(name).unwrap());
    let places = [[0, 0, 0], [4, 0, 0], [0, 2, 1], [1, 0, 2]];
    let model = Model::new(places.map(Into::into).into_iter().zip(colors)).unwrap();
    let mirrored =
        Model::new(model.blocks().map(|(pos, block)| ([-1 - pos.x, pos.y, pos.z].into(), block)))
            .unwrap();
    let mut props =
        vec![Prop::new(7, [0.0; 3]).transform(Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0)))];
    world.stamp(&mirrored).unwrap();
    for x in [2, 7, 12] {
        world.stamp(&model.turned(1, world.registry()).moved_to([x, 0, -5])).unwrap();
        props.push(
            Prop::new(7, [f64::from(x), 0.0, 0.0]).transform(Affine3A::from_rotation_y(FRAC_PI_2)),
        );
    }
    let camera = Shot::new([6.3, 7.1, 11.0], [5.0, 0.0, 0.0]).camera();
    let expected = Host::showing(PLAIN, &mut world).draw(&camera).0;

    let mut host = Host::new(PLAIN);
    host.renderer().set_blocks(world.registry());
    host.renderer().apply([Batch::from_model(7, &model, world.registry(), MeshOptions::new())]);
    assert!(host.draw(&camera).0.pixels().all(|pixel| pixel.0 == BACKGROUND));
    props.extend([
        Prop::new(7, [f64::NAN; 3]),
        Prop::new(8, [0.0; 3]),
        Prop::new(7, [0.0, 0.0, 900.0]),
    ]);
    host.renderer().set_props(props);
    let (image, view) = host.draw(&camera);
    assert!(image.pixels().zip(expected.pixels()).filter(|(a, b)| a != b).count() < 12);
    // One call for all that is solid, and one for each instance's glass.
    assert_eq!(view.draw_calls(), 5);
}

#[test]
fn a_grid_is_crisp_near_by_and_an_even_colour_far_away() {
    let mut host = Host::new(PLAIN);
    let style = GridStyle::new()
        .base_color([0; 3])
        .line_color([255; 4])
        .line_widths(0.1, 0.05)
        .lines_per_cell(2);
    let shape = GridBox::new([6000.0, 30.0, 6000.0], [199, 0, 199]).unwrap();
    host.renderer().set_table(Some(Table::new(shape, [0.0, -15.0, 0.0], style).unwrap()));
    host.renderer().set_look(Look::new());

    // From above, a cell is 50 pixels: its border is 5, and the line within it 2.5.
    let above = Shot::new([15.0, 30.0 * 1.92 / 30f64.to_radians().tan(), 7.5], [15.0, 0.0, 7.499]);
    let image = host.draw(&above.camera()).0;
    let row = |range: std::ops::Range<u32>| range.map(|x| image[(x, 96)][1]).collect::<Vec<_>>();
    assert!(
        row(101..105).iter().chain(&row(127..129)).all(|&light| light > 200),
        "{:?}",
        row(98..132)
    );
    assert!(
        row(107..126).iter().chain(&row(130..149)).all(|&light| light < 10),
        "{:?}",
        row(98..150)
    );

    // Here cells are a pixel or two, where a plain grid would beat against the pixels.
    let image = host.draw(&Shot::new([0.0, 2500.0, 1400.0], [0.0; 3]).camera()).0;
    let lights = (60..200).flat_map(|x| (50..140).map(move |y| (x, y))).map(|at| image[at][1]);
    let least = lights.clone().min().unwrap();
    let most = lights.max().unwrap();
    assert!(least > 100 && most - least <= 4, "{least} to {most}");
    assert!(Table::new(GridBox::new([1.0; 3], [999; 3]).unwrap(), [0.0; 3], style).is_err());
}

#[test]
fn an_overlay_lines_and_marks_the_right_cells_a_billion_blocks_out() {
    let mut world = World::new(Registry::new());
    let far = 1_000_000_000;
    fill(&mut world, [far - 40, -1, -40], [far + 40, -1, 40], "#000000");
    let mut host = Host::showing(PLAIN, &mut world);
    let style = GridStyle::new().line_color([255; 4]).line_widths(0.1, 0.0);
    let overlay = Overlay::new([f64::from(far) - 8.0, -4.0], 4.0, style).cells(Some([4, 2]));
    host.renderer().set_overlay(Some(
        overlay.marks([0, 0], [([3, 0], [255, 0, 0, 255]), ([9999, 0], [255; 4])]),
    ));
    host.renderer().set_look(Look::new());
    let camera = Shot::new([f64::from(far), 16.0, 0.0], [f64::from(far), 0.0, -0.001]).camera();
    let image = host.draw(&camera).0;
    let lit = |[x, z]: [f64; 2]| {
        let [x, y] = camera.project([f64::from(far) + x, 0.0, z]).unwrap();
        [0, 1].map(|channel| image[(x as u32, y as u32)][channel] > 150)
    };
    let places = [[-4.0, 2.0], [-2.0, 2.0], [6.0, -2.0], [-4.0, 6.0]];
    assert_eq!(places.map(lit), [[true; 2], [false; 2], [true, false], [false; 2]]);
}

#[test]
fn a_moving_texture_shows_each_frame_in_turn() {
    let mut registry = Registry::new();
    let frames = [10, 20, 30].map(|red| RgbaImage::from_pixel(4, 4, Rgba([red, 0, 0, 255])));
    let tile = registry.add_animation(&frames, 2).unwrap();
    registry.add(Block::textured("fire", BlockKind::Opaque, tile)).unwrap();
    let mut world = World::new(registry);
    fill(&mut world, [-9, -9, 0], [9, 9, 0], "fire");
    let mut host = Host::showing(PLAIN, &mut world);
    for (seconds, red) in [(0.0, 10), (0.6, 20), (1.2, 30), (1.6, 10)] {
        host.renderer().set_look(Look::new().shading(Shading::Albedo).seconds(seconds));
        assert_eq!(
            host.draw(&Shot::new([0.0, 0.0, 5.0], [0.0; 3]).camera()).0[(99, 99)].0,
            [red, 0, 0, 255]
        );
    }
}
