//! Slabs, stairs and plants.

use std::collections::BTreeSet;

use cuesta_mesher::{Mesh, MeshOptions, Mesher, Triangles};
use cuesta_world::{
    glam::{DVec3, IVec3, Vec3},
    *,
};

/// Whether a half-size cell is solid.
fn is_solid(world: &World, half: IVec3) -> bool {
    match world.registry().kind(world.get(half >> 1i32).unwrap()) {
        BlockKind::Partial(octants) => octants >> (half & 1).dot(IVec3::new(1, 2, 4)) & 1 == 1,
        kind => kind == BlockKind::Opaque,
    }
}

#[test]
fn facets_cover_exactly_the_exposed_eighths_across_chunk_borders_and_rays_meet_them() {
    let mut world = World::new(Registry::standard());
    let mut rng = fastrand::Rng::with_seed(1);
    let names = [
        "air",
        "air",
        "rock",
        "slab",
        "slab[half=top]",
        "stairs",
        "stairs[facing=east]",
        "stairs[facing=south]",
        "STAIRS[facing=west]",
    ];
    let places = || (0..216).map(|i| IVec3::new(i % 6, i / 6 % 6, i / 36) - 3);
    for pos in places() {
        let block = world.registry_mut().resolve(names[rng.usize(..names.len())]).unwrap();
        world.set(pos, block).unwrap();
    }
    let mut expected = BTreeSet::new();
    for pos in places().filter(|&pos| world.get(pos) != Some(BlockId(3))) {
        for (half, face) in (0..48).map(|i| {
            (2 * pos + IVec3::new(i & 1, i >> 1 & 1, i >> 2 & 1), Face::ALL[i as usize / 8])
        }) {
            expected.extend(
                (is_solid(&world, half) && !is_solid(&world, half + IVec3::from(face.normal())))
                    .then_some((half.to_array(), face)),
            );
        }
    }
    let mut mesh = Mesh::new();
    for pos in BlockBox::new([-3; 3], [2; 3]).chunks() {
        Mesher::new().mesh(&world.snapshot(pos).unwrap(), MeshOptions::new(), &mut mesh);
        for facet in mesh.facets() {
            let [a, b, c, _] = facet
                .corners()
                .map(|corner| 2.0 * (Vec3::from(corner) + IVec3::from(pos.origin()).as_vec3()));
            let normal = (b - a).cross(c - a).normalize();
            assert_eq!(normal.as_ivec3().to_array(), facet.face().normal());
            let inwards = |point: Vec3| (point - 0.5 * normal).floor().as_ivec3();
            let [low, high] = [a.min(c) + 0.1, a.max(c) - 0.1].map(inwards);
            for half in (0..8)
                .map(|i| low + IVec3::new(i & 1, i >> 1 & 1, i >> 2))
                .filter(|half| half.cmple(high).all())
            {
                assert!(expected.remove(&(half.to_array(), facet.face())), "{facet:?}");
            }
        }
    }
    assert!(expected.is_empty(), "{expected:?}");

    for _ in 0..500 {
        let [from, to] =
            [6.0, 2.0].map(|reach| DVec3::from([(); 3].map(|()| (rng.f64() - 0.5) * 2.0 * reach)));
        let is_hit = |distance: &f64| {
            is_solid(&world, (2.0 * (from + (to - from).normalize() * distance)).floor().as_ivec3())
        };
        let marched = (0..20_000).map(|i| f64::from(i) / 1000.0).find(is_hit);
        let hit = world.ray(from, to - from, 20.0, |_| true).unwrap();
        // Marching can step over the very tip of a corner.
        assert!(hit.map_or(marched.is_none(), |hit| is_hit(&(hit.distance + 1e-9))
            && marched.is_none_or(|found| found >= hit.distance - 1e-9)));
    }
}

#[test]
fn a_plant_is_two_crossed_pictures_that_hide_nothing_and_stairs_turn_with_their_model() {
    let mut world = World::new(Registry::standard());
    let [poppy, stairs, west] = ["poppy", "stairs", "stairs[facing=west]"]
        .map(|name| world.registry_mut().resolve(name).unwrap());
    world.set([5, 5, 5], BlockId(3)).and(world.set([5, 6, 5], poppy)).unwrap();
    let mut mesh = Mesh::new();
    let mut triangles = Triangles::default();
    Mesher::new().mesh(
        &world.snapshot(ChunkPos::default()).unwrap(),
        MeshOptions::new(),
        &mut mesh,
    );
    triangles.add_facets(mesh.facets(), world.registry());
    let normals: BTreeSet<_> =
        triangles.vertices.iter().map(|vertex| vertex.normal.map(|n| n.round() as i32)).collect();
    assert!(
        mesh.faces() == 6
            && normals.into_iter().eq([[-1, 0, -1], [-1, 0, 1], [1, 0, -1], [1, 0, 1]])
    );
    let model = Model::new([(BlockPos::default(), stairs)]).unwrap();
    assert_eq!(model.turned(1, world.registry()).get([0; 3]), Some(west));
}
