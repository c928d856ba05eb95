use cuesta_mesher::{GridBox, Jobs, Layer, MeshOptions, Mode, Pool, Priority, Remesher, Triangles};
use cuesta_world::{BlockId, Chunk, Registry, Snapshot, World};

#[test]
fn a_hosts_own_voxels_become_triangles_on_the_pool() -> super::Outcome {
    let (registry, pool) = (Registry::standard(), Pool::new(1)?);
    let cube = Chunk::from_fn(|pos| BlockId(u16::from(pos.to_array().iter().all(|&c| c < 3))));
    let snapshot =
        Snapshot::new(&registry, |at| if at == [0; 3] { cube.clone() } else { Chunk::EMPTY });
    let mut jobs = Jobs::new(&pool, 4);
    jobs.submit_mesh(
        "cube",
        Priority::EDIT,
        snapshot,
        MeshOptions::new().mode(Mode::Greedy).ambient_occlusion(false),
    )?;
    let (mesh, mut triangles) = (jobs.wait().unwrap().result?, Triangles::default());
    triangles.add_faces(mesh.layer(Layer::Opaque), &registry);
    assert_eq!((mesh.quads().len(), mesh.faces(), triangles.indices.len()), (6, 54, 324));

    let mut world = World::new(registry);
    world.set([5; 3], BlockId(1))?;
    let batches = Remesher::new(&pool, MeshOptions::new()).finish(&mut world)?;
    let meshes =
        batches.iter().flat_map(|batch| &batch.insert).filter_map(|(_, data)| data.as_blocks());
    assert_eq!(meshes.map(|mesh| mesh.faces()).sum::<u64>(), 6);
    assert_eq!(GridBox::new([300.0, 30.0, 300.0], [10, 0, 10])?.vertices().count(), 384);
    Ok(())
}
