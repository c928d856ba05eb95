//! Light, against a plain flood fill.

use std::collections::{BTreeMap, VecDeque};

use cuesta_mesher::{Batch, MeshData, MeshId, MeshOptions, Pool, Remesher};
use cuesta_world::{glam::IVec3, *};
use fastrand::Rng;

/// Rock up to a wavy height near y = 0, with a hollow under it.
struct Crust;

impl Generator for Crust {
    fn generate(&self, column: ColumnPos) -> Column {
        Column::from_stacks(BlockId::AIR, |x, z, stack| {
            let x = 64 * column.x + i32::from(x);
            let z = 64 * column.z + i32::from(z);
            stack
                .up_to(-20, BlockId::AIR)
                .up_to(-12, BlockId(3))
                .up_to(-7, BlockId::AIR)
                .up_to((x + 2 * z).rem_euclid(5) - 2, BlockId(3));
        })
    }
}

/// Every block's sky, red, green and blue, within 48 of the origin.
struct Plain(Vec<[u8; 4]>);

fn index(pos: IVec3) -> Option<usize> {
    let inside = pos.cmpge(IVec3::splat(-48)).all() && pos.cmplt(IVec3::splat(48)).all();
    inside.then(|| (pos + 48).dot(IVec3::new(1, 96, 96 * 96)) as usize)
}

fn is_clear(world: &World, pos: IVec3) -> bool {
    !matches!(
        world.registry().kind(world.get(pos).unwrap()),
        BlockKind::Opaque | BlockKind::Partial(_)
    )
}

impl Plain {
    fn new(world: &World) -> Self {
        let (mut levels, mut queue) = (vec![[0; 4]; 96 * 96 * 96], VecDeque::new());
        for (x, z) in (0..96 * 96).map(|i| (i % 96 - 48, i / 96 - 48)) {
            let mut is_open = (48..200).all(|y| is_clear(world, IVec3::new(x, y, z)));
            for pos in (-48..48).rev().map(|y| IVec3::new(x, y, z)) {
                is_open &= is_clear(world, pos);
                let [r, g, b] = world.registry().get(world.get(pos).unwrap()).unwrap().light();
                levels[index(pos).unwrap()] = [15 * u8::from(is_open), r, g, b];
                queue.push_back(pos);
            }
        }
        while let Some(pos) = queue.pop_front() {
            let given = levels[index(pos).unwrap()].map(|level| level.saturating_sub(1));
            for (next, at) in Face::ALL
                .map(|face| pos + IVec3::from(face.normal()))
                .into_iter()
                .filter_map(|next| Some((next, index(next)?)))
            {
                let raised = [0, 1, 2, 3].map(|c| levels[at][c].max(given[c]));
                if raised != levels[at] && is_clear(world, next) {
                    levels[at] = raised;
                    queue.push_back(next);
                }
            }
        }
        Self(levels)
    }

    fn corner(&self, world: &World, corner: IVec3) -> [u8; 4] {
        let cells = (0..8)
            .map(|i| corner - IVec3::new(i & 1, i >> 1 & 1, i >> 2))
            .filter(|&pos| is_clear(world, pos));
        let levels: Vec<_> = cells.map(|pos| self.0[index(pos).unwrap()]).collect();
        [0, 1, 2, 3].map(|c| {
            (8.0 * levels.iter().map(|all| f32::from(all[c])).sum::<f32>() / levels.len() as f32)
                .round() as u8
        })
    }
}

fn show(screen: &mut BTreeMap<MeshId, MeshData>, batches: Vec<Batch>) {
    for batch in batches {
        batch.remove.iter().for_each(|id| drop(screen.remove(id)));
        screen.extend(batch.insert);
    }
}

#[test]
fn after_any_edits_and_loads_the_light_on_every_face_equals_a_flood_fill() {
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let mut world = World::generated(Registry::standard(), Crust);
        let mut remesher =
            Remesher::new(&Pool::new(seed as usize % 2).unwrap(), MeshOptions::new())
                .with_light(true);
        let mut screen = BTreeMap::new();
        let all = BlockBox::new([-128, 0, -128], [127, 0, 127]);
        for step in 0..140 {
            let names = [
                "air",
                "air",
                "rock",
                "rock",
                "glass",
                "slab",
                "lava",
                "#20ff40[emit=9]",
                "#4040ff80[emit=14]",
            ];
            let block = world.registry_mut().resolve(names[rng.usize(..names.len())]).unwrap();
            let from = [
                rng.i32(-24..24),
                if step % 9 == 0 { rng.i32(60..190) } else { rng.i32(-16..12) },
                rng.i32(-24..24),
            ];
            let most = if block > BlockId(3) { 2 } else { 9 };
            match rng.u8(..12) {
                0 => drop(world.undo()),
                1 if step < 90 => {
                    _ = world.unload(ColumnPos::new(rng.i32(-2..2), rng.i32(-2..2)));
                }
                1..4 => all
                    .columns()
                    .filter(|_| step > 90 || rng.bool())
                    .for_each(|column| world.load(column)),
                _ => drop(
                    world
                        .fill(BlockBox::new(from, from.map(|c| c + rng.i32(0..most))), block)
                        .unwrap(),
                ),
            }
            show(
                &mut screen,
                if rng.bool() {
                    remesher.update(&mut world, [0.0; 3])
                } else {
                    remesher.finish(&mut world)
                }
                .unwrap(),
            );
        }
        show(&mut screen, remesher.finish(&mut world).unwrap());

        let plain = Plain::new(&world);
        let mut varied = 0;
        for (id, mesh) in screen.iter().filter_map(|(id, shape)| Some((id, shape.as_blocks()?))) {
            let MeshId::Chunk(pos) = *id else { panic!("{id:?}") };
            let light = if let Some(MeshData::Light(light)) = screen.get(&MeshId::Light(pos)) {
                light.clone()
            } else {
                ChunkLight::default()
            };
            let is_near = |face: &cuesta_mesher::Quad| {
                IVec3::from(pos.block(face.min())).abs().max_element() < 30
            };
            for face in mesh.quads().iter().flat_map(|quad| quad.unit_faces()).filter(is_near) {
                let block = IVec3::from(pos.block(face.min()));
                for corner in face
                    .corners()
                    .into_iter()
                    .filter(|_| is_clear(&world, block + IVec3::from(face.face().normal())))
                {
                    let step = [0, 1, 2].map(|axis| corner[axis] - face.min().to_array()[axis]);
                    let expected = plain.corner(&world, block + IVec3::from(step.map(i32::from)));
                    assert_eq!(
                        light.corner(face.min(), step),
                        expected,
                        "{seed}: {block} {step:?}"
                    );
                    varied += u32::from(![[120, 0, 0, 0], [0; 4]].contains(&expected));
                }
            }
        }
        assert!(varied > 10_000, "{varied}");
        for pos in (0..200).map(|_| IVec3::from([(); 3].map(|()| rng.i32(-30..30)))) {
            let Light { sky, block: [r, g, b], .. } = world.light(pos).unwrap();
            assert_eq!([sky, r, g, b], plain.0[index(pos).unwrap()], "{seed}: {pos}");
        }
    }
}

#[test]
fn a_lamp_lights_its_neighbours_in_the_same_batch_but_remeshes_only_its_own_chunk() {
    let mut world = World::new(Registry::standard());
    world.fill(BlockBox::new([40, 9, 9], [90, 9, 30]), BlockId(3)).unwrap();
    let mut remesher = Remesher::new(&Pool::new(0).unwrap(), MeshOptions::new()).with_light(true);
    remesher.finish(&mut world).unwrap();
    world.set([60, 10, 20], BlockId(4)).unwrap();
    let [batch] = &remesher.finish(&mut world).unwrap()[..] else { panic!("not one batch") };
    let mut ids = batch.insert.iter().map(|(id, _)| *id).collect::<Vec<_>>();
    let [own, next] = [0, 1].map(|x| ChunkPos::new(x, 0, 0));
    ids.sort_unstable();
    assert_eq!(ids, [MeshId::Chunk(own), MeshId::Light(own), MeshId::Light(next)]);
}
