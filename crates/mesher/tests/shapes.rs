//! Small scenes whose right answers can be counted by hand.

use std::collections::BTreeSet;

use cuesta_mesher::{Layer, Mesh, MeshOptions, Mesher, Mode, Quad, Triangles};
use cuesta_world::{
    BlockBox, BlockId, BlockPos, Chunk, ChunkPos, Edges, Face, Registry, World,
    glam::Vec3,
    image::{Rgba, RgbaImage},
};

fn world_of(boxes: &[([i32; 3], [i32; 3], &str)]) -> World {
    let mut world = World::new(Registry::standard());
    for &(from, to, name) in boxes {
        let block = world.registry_mut().resolve(name).unwrap();
        world.fill(BlockBox::new(from, to), block).unwrap();
    }
    world
}

fn quads(world: &World, options: MeshOptions) -> Vec<(ChunkPos, Quad)> {
    let mut mesher = Mesher::new();
    let mut mesh = Mesh::new();
    let mut all = Vec::new();
    for (pos, _) in world.chunks() {
        mesher.mesh(&world.snapshot(pos).unwrap(), options, &mut mesh);
        all.extend(mesh.quads().iter().map(|&quad| (pos, quad)));
    }
    all
}

fn faces(world: &World) -> BTreeSet<(BlockPos, Face)> {
    let quads = quads(world, MeshOptions::new());
    let units = quads.iter().flat_map(|(pos, quad)| quad.unit_faces().map(move |unit| (pos, unit)));
    units.map(|(pos, unit)| (pos.block(unit.min()), unit.face())).collect()
}

fn triangles(world: &World, mode: Mode, merged: bool) -> Triangles {
    let quads: Vec<Quad> =
        quads(world, MeshOptions::new().mode(mode)).iter().map(|q| q.1).collect();
    let mut triangles = Triangles::default();
    match merged {
        true => triangles.add_quads(&quads, world.registry()),
        false => triangles.add_faces(&quads, world.registry()),
    }
    triangles
}

const SHAPES: [([i32; 3], usize); 3] = [([0, 0, 0], 6), ([1, 0, 0], 10), ([2, 2, 2], 54)];

#[test]
fn a_block_a_pair_and_a_cube_have_6_10_and_54_faces_in_6_quads() {
    for (extent, count) in SHAPES {
        let world = world_of(&[([9; 3], extent.map(|e| 9 + e), "rock")]);
        let options = MeshOptions::new().ambient_occlusion(false);
        assert_eq!(faces(&world).len(), count);
        assert_eq!(quads(&world, options).len(), 6);
        assert_eq!(quads(&world, options.mode(Mode::Culled)).len(), count);
    }
}

#[test]
fn shapes_have_the_same_faces_across_chunk_borders_and_the_origin() {
    assert_eq!(BlockPos::new(-1, -64, -65).chunk(), ChunkPos::new(-1, -1, -2));
    for (extent, _) in SHAPES {
        let at = |start: i32| -> BTreeSet<_> {
            let world = world_of(&[([start; 3], extent.map(|e| start + e), "rock")]);
            faces(&world).iter().map(|&(pos, face)| (pos.offset([-start; 3]), face)).collect()
        };
        for start in [62, 63, -1, -2, -65] {
            assert_eq!(at(start), at(9), "starting at {start}");
        }
    }
}

#[test]
fn a_whole_chunk_is_six_quads_with_open_edges_and_none_with_closed() {
    let origin = ChunkPos::default();
    let world = World::from_chunks(
        Registry::standard(),
        origin.blocks(),
        [(origin, Chunk::filled(BlockId(3)))],
    );
    let areas: Vec<u32> = quads(&world, MeshOptions::new()).iter().map(|q| q.1.area()).collect();
    assert_eq!(areas, [4096; 6]);
    assert_eq!(quads(&world.with_edges(Edges::Closed), MeshOptions::new()), []);
}

#[test]
fn a_checkerboard_shows_every_face_of_every_block() {
    let origin = ChunkPos::default();
    let chunk = Chunk::from_fn(|pos| BlockId((pos.to_array().iter().sum::<u8>() % 2).into()));
    let world = World::from_chunks(Registry::standard(), origin.blocks(), [(origin, chunk)]);
    assert_eq!(quads(&world, MeshOptions::new()).len(), 6 * 64 * 64 * 32);
}

#[test]
fn see_through_blocks_hide_only_their_own_kind() {
    // Inside a chunk and across a border: whether each block has a face towards the other.
    for x in [5, 63] {
        for (left, right, expected) in [
            ("rock", "glass", (true, false)),
            ("glass", "glass", (false, false)),
            ("water", "glass", (true, true)),
            ("leaves", "rock", (false, true)),
        ] {
            let (a, b) = ([x, 0, 0], [x + 1, 0, 0]);
            let faces = faces(&world_of(&[(a, a, left), (b, b, right)]));
            let found =
                (faces.contains(&(a.into(), Face::PosX)), faces.contains(&(b.into(), Face::NegX)));
            assert_eq!(found, expected, "{left} beside {right} at {x}");
        }
    }
}

#[test]
fn each_kind_of_block_is_in_its_layer() {
    use Layer::{Cutout, Opaque, Translucent};
    for (name, layer) in
        [("lava", Opaque), ("leaves", Cutout), ("water", Translucent), ("#10203080", Translucent)]
    {
        let quads = quads(&world_of(&[([0; 3], [0; 3], name)]), MeshOptions::new());
        assert_eq!(quads.iter().map(|q| q.1.layer()).collect::<Vec<_>>(), [layer; 6]);
    }
}

#[test]
fn occlusion_and_diagonals_round_a_block_on_a_floor_are_the_same_in_all_four_turns() {
    let world = world_of(&[([0, 0, 0], [4, 0, 4], "rock"), ([2, 1, 2], [2, 1, 2], "rock")]);
    let Triangles { vertices, indices, .. } = triangles(&world, Mode::Culled, false);
    // Where shade is a flat ramp, either diagonal draws the same thing. Compare the other quads.
    let turned = |turns: usize| -> BTreeSet<BTreeSet<[i32; 4]>> {
        let corner = |&index: &u32| {
            let vertex = vertices[index as usize];
            let [x, y, z] = vertex.position.map(|c| c as i32);
            let (x, z) = (0..turns).fold((x, z), |(x, z), _| (z, 5 - x));
            [x, y, z, (vertex.occlusion * 3.0).round() as i32]
        };
        let bent = |v: &[cuesta_mesher::Vertex]| {
            v[0].occlusion + v[2].occlusion != v[1].occlusion + v[3].occlusion
        };
        let quads = vertices.chunks(4).zip(indices.chunks(6)).filter(|(v, _)| bent(v));
        quads.flat_map(|(_, i)| i.chunks(3)).map(|t| t.iter().map(corner).collect()).collect()
    };
    assert_eq!(turned(0).len(), 8, "the four diagonal neighbours have two triangles each");
    (1..4).for_each(|turns| assert_eq!(turned(turns), turned(0)));

    // On the floor, exactly the four corners of the block's foot are shaded, by one step.
    for vertex in vertices.iter().filter(|v| v.normal[1] == 1.0 && v.position[1] == 1.0) {
        let at_foot = [0, 2].iter().all(|&axis| (2.0..=3.0).contains(&vertex.position[axis]));
        assert_eq!(vertex.occlusion, if at_foot { 1.0 / 3.0 } else { 0.0 });
    }
}

#[test]
fn triangles_wind_outwards_and_enclose_the_right_volume() {
    let world = world_of(&[([1, 1, 1], [6, 2, 4], "grass"), ([2, 3, 2], [2, 5, 3], "#ff8000")]);
    for merged in [false, true] {
        let Triangles { vertices, indices, .. } = triangles(&world, Mode::Greedy, merged);
        let mut volume = 0.0;
        for triangle in indices.chunks(3) {
            let [a, b, c] = [0, 1, 2].map(|i| Vec3::from(vertices[triangle[i] as usize].position));
            assert_eq!(
                (b - a).cross(c - a).normalize().to_array(),
                vertices[triangle[0] as usize].normal
            );
            volume += a.dot(b.cross(c));
        }
        assert_eq!(volume / 6.0, 48.0 + 6.0);
    }
}

#[test]
fn block_n_of_a_four_tile_strip_has_its_quarter_of_v() {
    let strip = RgbaImage::from_fn(16, 64, |_, y| Rgba([y as u8, 0, 0, 255]));
    let registry = Registry::from_strip(&strip, &["grass", "soil", "rock", "lava"]).unwrap();
    assert_eq!(registry.atlas().image(), strip);
    for n in 1..=4 {
        let mut world = World::new(registry.clone());
        world.fill(BlockBox::new([0; 3], [2; 3]), BlockId(n)).unwrap();
        let top = 0.25 * f32::from(n - 1);
        let bottom = 0.25 * f32::from(n);
        for face in triangles(&world, Mode::Greedy, false).vertices.chunks(4) {
            for uv in [[0.0, top], [1.0, top], [0.0, bottom], [1.0, bottom]] {
                assert!(face.iter().any(|vertex| vertex.uv == uv));
            }
            // On a side, the top of the tile is at the top of the block.
            let highest = face.iter().map(|v| v.position[1]).fold(0.0, f32::max);
            assert!(
                face.iter()
                    .all(|v| v.normal[1] != 0.0 || (v.position[1] == highest) == (v.uv[1] == top))
            );
        }
        // A merged quad's coordinates run on for one tile a block.
        let merged = triangles(&world, Mode::Greedy, true).vertices;
        assert!(merged.iter().all(|vertex| vertex.tile == [0.0, top, 1.0, bottom]));
        assert_eq!(merged.iter().filter(|vertex| vertex.uv == [3.0, top + 0.75]).count(), 6);
    }
}
