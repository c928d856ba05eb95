#[test]
fn mesh_your_own_voxels() -> super::Outcome {
    use cuesta_kernel::*;

    // A chunk of 32³, with a border of one voxel from its neighbours: 34³ ids, x running fastest.
    let shape = ArrayShape::new([32; 3], AxisOrder::Xyz);
    let mut voxels = vec![0u16; shape.array_len()];
    voxels[shape.index([5, 0, 5])] = 1;
    // Id 0 is air, and the others are opaque unless you say so.
    let table = OpacityTable::new().with(9, Opacity::Translucent);

    let mut mesher = ArrayMesher::new();
    let mut mesh = Mesh::new();
    mesher.mesh(&voxels, shape, &table, MeshOptions::new(), &mut mesh)?;

    let (mut vertices, mut indices) = (Vec::new(), Vec::<u32>::new());
    let vertex = |corner: Corner| (corner.position, corner.normal, corner.uv, corner.block.0);
    append_vertices(mesh.quads(), &mut vertices, &mut indices, vertex)?;
    assert_eq!((vertices.len(), indices.len()), (24, 36));
    Ok(())
}

#[test]
fn a_volume_of_many_chunks() -> super::Outcome {
    use cuesta_kernel::*;

    // Your world, however you store it. Here it is a bar of 40×2×2, which crosses from one chunk into the next.
    let voxel_at = |[x, y, z]: [i32; 3]| {
        u8::from((0..40).contains(&x) && (0..2).contains(&y) && (0..2).contains(&z))
    };

    let shape = ArrayShape::new([32; 3], AxisOrder::Xyz);
    let (mut mesher, mut mesh, table) = (ArrayMesher::new(), Mesh::new(), OpacityTable::new());
    let mut voxels = vec![0; shape.array_len()];
    for chunk_x in [0, 32] {
        for z in -1..=32 {
            for y in -1..=32 {
                for x in -1..=32 {
                    voxels[shape.index([x, y, z])] = voxel_at([chunk_x + x, y, z]);
                }
            }
        }
        mesher.mesh(&voxels, shape, &table, MeshOptions::new(), &mut mesh)?;
        assert_eq!(mesh.quads().len(), 5); // four sides and one end, and no wall where the chunks meet
    }
    Ok(())
}

#[test]
fn on_several_threads() -> super::Outcome {
    use cuesta_mesher::*;

    let shape = ArrayShape::new([16; 3], AxisOrder::Xzy);
    let table = OpacityTable::new();
    let mut jobs = Jobs::new(&Pool::new(Pool::default_workers())?, 64);
    for chunk in 0..4 {
        let mut voxels = vec![0u8; shape.array_len()];
        voxels[shape.index([chunk, 0, 0])] = 1;
        let table = table.clone();
        jobs.submit(chunk, Priority::EDIT, move |mesher| {
            let mut mesh = Mesh::new();
            mesher
                .arrays()
                .mesh(&voxels, shape, &table, MeshOptions::new(), &mut mesh)
                .map(|()| mesh)
        })?;
    }
    while let Some(job) = jobs.wait() {
        assert_eq!(job.result??.quads()[0].min().to_array(), [job.key as u8, 0, 0]);
    }
    Ok(())
}
