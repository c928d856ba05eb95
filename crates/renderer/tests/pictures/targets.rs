//! Other attachments than a finished picture, running out of memory, and the cost of recording.
#![allow(unsafe_code, reason = "Vulkan calls")]

use cuesta_mesher::{MeshOptions, Pool, Remesher};
use cuesta_renderer::{
    Camera, Depth, Look, Pass, RenderError, Target,
    ash::vk,
    glam::{Mat4, Vec3, camera::rh},
};
use cuesta_world::{BlockBox, BlockId, Chunk, Registry, World};

use crate::{
    Shot, fill,
    host::{BACKGROUND, DEPTH, Host, PLAIN, SIZE, Setup},
};

fn slab() -> World {
    let mut world = World::new(Registry::standard());
    fill(&mut world, [-4, -1, -4], [3, -1, 3], "#ff8000");
    world
}

#[test]
fn one_renderer_goes_from_a_picture_to_a_gbuffer_to_depth_alone_and_back() {
    let mut host = Host::showing(PLAIN, &mut slab());
    host.passes = &Pass::ALL;
    host.renderer().set_look(Look::new());
    let camera = Shot::new([0.0, 10.0, 9.0], [0.0; 3]).camera();
    let first = host.draw(&camera).0;

    host.set_target(Target::gbuffer(PLAIN.format, vk::Format::R8G8B8A8_UNORM, DEPTH), 2);
    let albedo = host.draw(&camera).0;
    assert_eq!([albedo[(128, 96)].0, albedo[(0, 0)].0], [[255, 128, 0, 255], BACKGROUND]);
    host.read_from = 3;
    let [x, y, z, glow] = host.draw(&camera).0[(128, 96)].0;
    assert!(x.abs_diff(128) <= 1 && y == 255 && z.abs_diff(128) <= 1 && glow == 0);

    // From a sun straight above, the slab is half way through the depth range.
    let above = rh::view::look_to_mat4(Vec3::ZERO, Vec3::NEG_Y, Vec3::NEG_Z);
    let projection: Mat4 = rh::proj::vulkan::orthographic(-8.0, 8.0, -6.0, 6.0, 40.0, 0.0);
    host.set_target(Target::depth_only(DEPTH), 0);
    host.read_from = 1;
    let depths = host.draw(&Camera::new([0.0, 20.0, 0.0], above, projection, SIZE).unwrap()).0;
    for (x, y, depth) in depths.enumerate_pixels() {
        let expected = if (64..192).contains(&x) && (32..160).contains(&y) { 0.5 } else { 0.0 };
        assert!((f32::from_le_bytes(depth.0) - expected).abs() < 1e-5, "{x} {y}");
    }

    host.set_target(Target::new(PLAIN.format, DEPTH), 1);
    host.renderer().forget_targets();
    host.read_from = 0;
    assert!(host.draw(&camera).0 == first);
    // Without tone mapping, the sunlit red channel goes past what the target can hold.
    host.set_target(Target::new(PLAIN.format, DEPTH).linear_hdr(), 1);
    assert!(first[(128, 96)][0] < 250 && host.draw(&camera).0[(128, 96)][0] == 255);
}

#[test]
fn a_target_that_cannot_be_or_does_not_fit_the_view_is_an_error() {
    let (mut host, camera) = (Host::new(PLAIN), Shot::new([1.0; 3], [0.0; 3]).camera());
    // SAFETY: `cmd` is recording, and the draw is refused before it records anything.
    host.submit(|host, cmd, frame| unsafe {
        let renderer = host.renderer();
        assert!(matches!(
            renderer.set_target(Target::new(DEPTH, DEPTH)),
            Err(RenderError::Unsupported(_))
        ));
        renderer.cmd_upload(cmd, frame).unwrap();
        let view = renderer.cmd_prepare(cmd, &camera).unwrap();
        renderer.set_target(Target::new(PLAIN.format, DEPTH).depth(Depth::Standard)).unwrap();
        assert!(matches!(renderer.cmd_draw(cmd, &view, Pass::Sky), Err(RenderError::WrongTarget)));
    });
    assert!(matches!(
        host.another_renderer(&vk::PhysicalDeviceFeatures::default()),
        Err(RenderError::Unsupported("drawIndirectFirstInstance"))
    ));
    assert!(matches!(RenderError::from(vk::Result::ERROR_DEVICE_LOST), RenderError::DeviceLost));
}

#[test]
fn a_lost_device_is_reported_by_every_later_upload_and_its_renderer_leaks_nothing() {
    let mut host = Host::showing(Setup { loses_device: true, ..PLAIN }, &mut slab());
    host.draw(&Shot::new([0.0, 10.0, 9.0], [0.0; 3]).camera());
    // SAFETY: `cmd` is recording, and every earlier frame was waited for.
    let mut upload =
        || host.submit(|host, cmd, frame| unsafe { host.renderer().cmd_upload(cmd, frame) });
    // With two frames in flight, the first frame's times are read in the third.
    upload().unwrap();
    (0..3).for_each(|_| assert!(matches!(upload(), Err(RenderError::DeviceLost))));
}

#[test]
fn out_of_memory_it_still_draws_and_a_new_renderer_is_filled_from_the_same_world() {
    let (mut world, camera) = (slab(), Shot::new([0.0, 10.0, 9.0], [0.0; 3]).camera());
    let mut host = Host::showing(Setup { memory_limit: 16 << 20, ..PLAIN }, &mut world);
    let first = host.draw(&camera).0;

    let checker = Chunk::from_fn(|pos| BlockId((pos.to_array().iter().sum::<u8>() % 2).into()));
    let bounds = BlockBox::new([64, 0, 0], [319, 63, 63]);
    let mut huge = World::from_chunks(
        Registry::standard(),
        bounds,
        bounds.chunks().map(|pos| (pos, checker.clone())),
    );
    let remesher = || Remesher::new(&Pool::new(0).unwrap(), MeshOptions::new());
    let mut whole = cuesta_mesher::Batch::default();
    whole
        .insert
        .extend(remesher().finish(&mut huge).unwrap().into_iter().flat_map(|batch| batch.insert));
    host.renderer().apply([whole]);
    host.expects_no_memory = true;
    (0..3).for_each(|_| assert!(host.draw(&camera).0 == first));

    host.renderer().clear();
    host.expects_no_memory = false;
    assert!(host.draw(&camera).0.pixels().all(|pixel| pixel.0 == BACKGROUND));
    drop(host);
    assert!(Host::showing(PLAIN, &mut world).draw(&camera).0 == first);
}

#[test]
fn once_warm_a_frame_is_recorded_with_no_allocation_and_is_timed() {
    let mut world = slab();
    fill(&mut world, [0, 0, 0], [1, 1, 1], "glass");
    let (mut host, camera) = (
        Host::showing(Setup { shadows: true, ..PLAIN }, &mut world),
        Shot::new([0.0, 10.0, 9.0], [0.0; 3]).camera(),
    );
    host.renderer().set_look(Look::new());
    (0..5).for_each(|_| drop(host.draw(&camera)));
    let frame = allocation_counter::measure(|| {
        host.renderer().set_blocks(world.registry());
        host.renderer().set_props([]);
        drop(host.draw(&camera));
    });
    // The one is the test's own copy of the picture.
    assert_eq!(frame.count_total, 1);
    assert!(!host.report().times.opaque.is_zero() && !host.renderer().reports().is_empty());
}
