//! Block models and liquids with levels: which faces they have, and how dark those are.

use std::collections::BTreeMap;

use cuesta_mesher::{Facet, Mesh, MeshOptions, Mesher, Pool, Remesher, Triangles};
use cuesta_world::{
    glam::{IVec3, Vec3},
    *,
};

fn world() -> World {
    let mut registry = Registry::standard();
    registry.add_extras().unwrap();
    World::new(registry)
}

fn set(world: &mut World, pos: [i32; 3], name: &str) {
    let block = world.registry_mut().resolve(name).unwrap();
    world.set(pos, block).unwrap();
}

fn mesh(world: &World, pos: ChunkPos) -> Mesh {
    let mut mesh = Mesh::new();
    Mesher::new().mesh(&world.snapshot(pos).unwrap(), MeshOptions::new(), &mut mesh);
    mesh
}

/// The sides of its block that the fence at this x reaches.
fn arms(mesh: &Mesh, x: u8, registry: &Registry) -> [bool; 2] {
    let facets = mesh.facets().iter().filter(|facet| facet.pos().to_array()[0] == x);
    let face = |facet: &Facet| registry.model_faces(facet.block())[facet.model_face().unwrap()];
    let xs: Vec<f32> =
        facets.flat_map(|facet| face(facet).corners).map(|corner| corner[0]).collect();
    [0.0, 1.0].map(|side| xs.contains(&side))
}

#[test]
fn a_fence_joins_a_fence_and_a_wall_across_a_border_and_lets_go_in_the_batch_of_the_hole() {
    let mut world = world();
    for (x, name) in [(62, "fence"), (63, "fence"), (64, "masonry"), (70, "masonry")] {
        set(&mut world, [x, 5, 5], name);
    }
    let mut remesher = Remesher::new(&Pool::new(1).unwrap(), MeshOptions::new());
    let mut meshes_of_one_batch = |world: &mut World| {
        let mut batches = remesher.finish(world).unwrap();
        assert_eq!(batches.len(), 1);
        let meshes: BTreeMap<_, _> = batches.remove(0).insert.into_iter().collect();
        meshes.into_values().map(|data| data.as_blocks().unwrap().clone()).collect::<Vec<_>>()
    };
    let before = meshes_of_one_batch(&mut world);
    assert_eq!((arms(&before[0], 63, world.registry()), before[1].faces()), ([true, true], 12));
    assert_eq!(arms(&before[0], 62, world.registry()), [false, true]);

    set(&mut world, [64, 5, 5], "air");
    let after = meshes_of_one_batch(&mut world);
    assert_eq!((arms(&after[0], 63, world.registry()), after[1].faces()), ([true, false], 6));
    // A post, and two rails whose ends are hidden.
    assert_eq!(after[0].facets().len(), 2 * (6 + 2 * 4));
}

#[test]
fn a_models_hidden_faces_are_not_made_and_the_rock_keeps_its_own() {
    let counts = |blocks: &[([i32; 3], &str)]| {
        let mut world = world();
        blocks.iter().for_each(|&(pos, name)| set(&mut world, pos, name));
        let meshes = [0, -1].map(|y| mesh(&world, ChunkPos::new(0, y, 0)));
        (
            meshes.iter().map(|mesh| mesh.facets().len()).sum::<usize>(),
            meshes.iter().map(Mesh::faces).sum::<u64>(),
        )
    };
    assert_eq!(counts(&[([5, 0, 5], "trapdoor")]), (6, 0));
    assert_eq!(counts(&[([5, 0, 5], "trapdoor"), ([5, -1, 5], "rock")]), (5, 6));
    assert_eq!(counts(&[([5, 0, 5], "trapdoor"), ([5, -1, 5], "trapdoor[half=top]")]), (10, 0));
    assert_eq!(counts(&[([5, 0, 5], "trapdoor"), ([5, -1, 5], "glass")]), (6, 6));
    // The slab's side covers the trapdoor's, and not the other way round.
    assert_eq!(counts(&[([5, 0, 5], "trapdoor"), ([6, 0, 5], "slab")]), (11, 0));
    // Panes have no face between them, though they are see-through.
    assert_eq!(counts(&[([5, 0, 5], "pane"), ([6, 0, 5], "pane")]), (2 * (2 + 3 + 4), 0));
}

#[test]
fn a_models_occlusion_is_that_of_a_cubes_corners_blended() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut world = world();
    let names =
        ["air", "air", "rock", "rock", "glass", "slab", "door", "fence", "trapdoor[half=top]"];
    for index in 0..512 {
        set(
            &mut world,
            [index % 8 - 4, index / 8 % 8 - 4, index / 64 - 4],
            names[rng.usize(..names.len())],
        );
    }
    let is_rock = |pos: IVec3| world.registry().kind(world.get(pos).unwrap()) == BlockKind::Opaque;
    let mut dark = 0;
    for chunk in BlockBox::new([-4; 3], [3; 3]).chunks() {
        for facet in mesh(&world, chunk).facets() {
            let face = world.registry().model_faces(facet.block())[facet.model_face().unwrap()];
            let (axis, normal) = (facet.face().axis(), IVec3::from(facet.face().normal()));
            let is_on_side = face.corners[0][axis] == f32::from(facet.face().is_positive());
            let layer = IVec3::from(chunk.block(facet.pos())) + normal * i32::from(is_on_side);
            let [u, v] = [1, 2].map(|step| IVec3::AXES[(axis + step) % 3]);
            for corner in face.corners {
                let share = |way: IVec3| 0.5 + (Vec3::from(corner) - 0.5).dot(way.as_vec3());
                let blended = [(u, v), (u, -v), (-u, v), (-u, -v)].map(|(a, b)| {
                    let [first, second, between] =
                        [a, b, a + b].map(|step| u8::from(is_rock(layer + step)));
                    let darkness = if first + second == 2 { 3 } else { first + second + between };
                    share(a) * share(b) * f32::from(darkness) / 3.0
                });
                let expected: f32 = blended.iter().sum();
                assert!((facet.occlusion_at(corner) - expected).abs() < 1e-5, "{facet:?}");
                dark += u32::from(expected > 0.0);
            }
        }
    }
    assert!(dark > 1000);
}

#[test]
fn water_of_any_levels_with_models_in_it_is_one_closed_surface_with_no_inner_wall() {
    let mut world = world();
    let post = Part::new([6.0, 2.0, 6.0], [10.0, 14.0, 10.0]).faces(FaceLook::colored([255; 4]));
    world
        .registry_mut()
        .add(Block::modelled("buoy", BlockModel::new([post])).standing_in("water"))
        .unwrap();
    let water = world.registry().find("water").unwrap();
    let names =
        ["air", "water", "water", "buoy", "water[level=1]", "water[level=4]", "water[level=7]"];
    let mut rng = fastrand::Rng::with_seed(2);
    for index in 0..216 {
        set(
            &mut world,
            [index % 6 - 3, index / 6 % 6 - 3, index / 36 - 3],
            names[rng.usize(..names.len())],
        );
    }
    let is_wet = |pos: IVec3| world.get(pos) != Some(BlockId::AIR);

    // In a closed surface, each edge is walked as often one way as the other.
    let mut edges = BTreeMap::<_, i32>::new();
    let mut faces = 0;
    for chunk in BlockBox::new([-3; 3], [2; 3]).chunks() {
        let mesh = mesh(&world, chunk);
        let cubes = mesh.quads().iter().flat_map(|quad| quad.unit_faces());
        let cubes =
            cubes.map(|quad| (quad.min(), quad.face(), quad.corners().map(|it| it.map(f32::from))));
        let levels = mesh.facets().iter().filter(|facet| facet.block() == water);
        for (pos, face, corners) in
            cubes.chain(levels.map(|it| (it.pos(), it.face(), it.corners())))
        {
            assert!(!is_wet(IVec3::from(chunk.block(pos)) + IVec3::from(face.normal())));
            let origin = 16 * IVec3::from(chunk.origin());
            let corners =
                corners.map(|it| (origin + (16.0 * Vec3::from(it)).as_ivec3()).to_array());
            for (from, to) in (0..4).map(|corner| (corners[corner], corners[(corner + 1) % 4])) {
                *edges.entry([from.min(to), from.max(to)]).or_default() +=
                    if from < to { 1 } else { -1 };
            }
            faces += 1;
        }
    }
    assert!(faces > 200 && edges.values().all(|&balance| balance == 0));
}

#[test]
fn a_level_slopes_from_the_source_down_to_its_own_height() {
    let mut world = world();
    set(&mut world, [0, 0, 0], "water");
    set(&mut world, [1, 0, 0], "water[level=2]");
    set(&mut world, [2, 0, 0], "water[level=6]");
    let mesh = mesh(&world, ChunkPos::default());
    let mut triangles = Triangles::default();
    triangles.add_facets(mesh.facets(), world.registry());
    let tops = triangles.vertices.iter().filter(|vertex| vertex.normal[1] > 0.5);
    let heights: BTreeMap<_, _> =
        tops.map(|vertex| (vertex.position[0] as i32, vertex.position[1])).collect();
    assert!(heights.into_iter().eq([(1, 1.0), (2, 0.5), (3, 0.25)]));
    assert_eq!(world.depth_in_liquid([1.5, 0.25, 0.5]), 0.5);
    assert_eq!(world.depth_in_liquid([2.5, 0.3, 0.5]), 0.0);
}

#[test]
fn a_mesher_that_has_seen_other_registries_and_thousands_of_shapes_gives_the_same_faces() {
    let mut rng = fastrand::Rng::with_seed(3);
    let (mut used, mut found) = (Mesher::new(), Mesh::new());
    for round in 0..12 {
        let mut world = World::new(Registry::new());
        for number in 0..1000 {
            let part = Part::new([0.0; 3], [16.0, rng.u8(1..16).into(), 16.0])
                .faces(FaceLook::colored([9; 4]));
            let block = Block::modelled(format!("step {number}"), BlockModel::new([part]));
            let block = world.registry_mut().add(block).unwrap();
            world.set([number % 40, 0, number / 40], block).unwrap();
        }
        used.mesh(&world.snapshot(ChunkPos::default()).unwrap(), MeshOptions::new(), &mut found);
        assert!(
            found.facets().len() > 5000 && found == mesh(&world, ChunkPos::default()),
            "{round}"
        );
    }
}
