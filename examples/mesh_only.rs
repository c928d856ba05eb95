//! No Vulkan: the host's own voxel array goes in, and triangles with atlas UVs come out.
//!
//! `cargo run --example mesh_only` writes `ball.obj`, `ball.mtl` and `atlas.png`.

use std::{fmt::Write, fs};

use cuesta_mesher::{Jobs, MeshOptions, Pool, Priority, Triangles};
use cuesta_world::{BlockBox, BlockId, Chunk, Registry, World};

const SIDE: i32 = 100;

fn main() -> anyhow::Result<()> {
    // The host's own data: a byte a voxel, and what each value means.
    let voxel = |i: i32| {
        let [x, y, z] = [i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE].map(|c| c - SIDE / 2);
        u8::from(x * x + y * y + z * z <= 45 * 45) * (1 + u8::from(y > 20))
    };
    let voxels: Vec<u8> = (0..SIDE.pow(3)).map(voxel).collect();
    let mut registry = Registry::standard();
    let blocks = [BlockId::AIR, registry.resolve("rock")?, registry.resolve("grass")?];

    let bounds = BlockBox::new([0; 3], [SIDE - 1; 3]);
    let chunks = bounds.chunks().map(|pos| {
        let block_at = |local| match pos.block(local) {
            at if bounds.contains(at) => {
                blocks[usize::from(voxels[((at.z * SIDE + at.y) * SIDE + at.x) as usize])]
            }
            _ => BlockId::AIR,
        };
        (pos, Chunk::from_fn(block_at))
    });
    let world = World::from_chunks(registry.clone(), bounds, chunks);

    let mut jobs = Jobs::new(&Pool::new(Pool::default_workers())?, 64);
    for (pos, snapshot) in bounds.chunks().filter_map(|pos| Some((pos, world.snapshot(pos)?))) {
        jobs.submit_mesh(pos, Priority::EDIT, snapshot, MeshOptions::new())?;
    }

    let mut obj = String::from("mtllib ball.mtl\nusemtl blocks\n");
    let mut faces = 0;
    while let Some(job) = jobs.wait() {
        // Unit faces keep their UVs within one tile, so any shader can draw them.
        let mut triangles = Triangles::default();
        triangles.add_faces(job.result?.quads(), &registry);
        let origin = job.key.origin().to_array();
        for vertex in &triangles.vertices {
            let [x, y, z] = [0, 1, 2].map(|axis| vertex.position[axis] + origin[axis] as f32);
            writeln!(obj, "v {x} {y} {z}\nvt {} {}", vertex.uv[0], 1.0 - vertex.uv[1])?;
        }
        for triangle in triangles.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| 4 * faces + index as usize + 1);
            writeln!(obj, "f {a}/{a} {b}/{b} {c}/{c}")?;
        }
        faces += triangles.vertices.len() / 4;
    }
    fs::write("ball.obj", obj)?;
    fs::write("ball.mtl", "newmtl blocks\nmap_Kd atlas.png\n")?;
    registry.atlas().image().save("atlas.png")?;
    println!("{faces} faces");
    Ok(())
}
