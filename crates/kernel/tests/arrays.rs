//! Arrays of every form, size and order, on every kernel, against a list of faces made one by one.

use cuesta_kernel::{
    ArrayError, ArrayMesher, ArrayShape, AxisOrder, BlockId, Face, Layer, Mesh, MeshOptions, Mode,
    Opacity, OpacityTable, Simd,
};
use fastrand::Rng;

const OPACITIES: [Opacity; 4] =
    [Opacity::Empty, Opacity::Opaque, Opacity::Cutout, Opacity::Translucent];

/// One voxel's face. The occlusion is at each corner, sorted by the corner's position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct UnitFace {
    pos: [i32; 3],
    face: Face,
    id: u16,
    layer: Layer,
    occlusion: [u8; 4],
}

struct Case {
    ids: Vec<u16>,
    shape: ArrayShape,
    table: OpacityTable,
}

/// Every position from `low` up to but not including `high`.
fn positions(low: i32, high: [i32; 3]) -> impl Iterator<Item = [i32; 3]> {
    (low..high[0])
        .flat_map(move |x| (low..high[1]).flat_map(move |y| (low..high[2]).map(move |z| [x, y, z])))
}

fn sum(a: [i32; 3], b: [i32; 3]) -> [i32; 3] {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

impl Case {
    /// Noise, in cells of a random size along each axis, of a few ids with random opacities.
    fn random(rng: &mut Rng, size: [usize; 3], largest_id: u16) -> Self {
        let shape = ArrayShape::new(size, AxisOrder::ALL[rng.usize(..6)]);
        let mut kinds = vec![0, 0, largest_id, largest_id.min(254), largest_id.min(256)];
        kinds.extend((0..rng.usize(..6)).map(|_| rng.u16(..=largest_id)));
        rng.shuffle(&mut kinds);
        kinds.truncate(rng.usize(2..=kinds.len()));
        // Each style of table has its own way of sorting ids.
        let last_special = [None, Some(254), Some(u16::MAX)][rng.usize(..3)];
        let special = kinds.iter().filter(|&&id| Some(id) <= last_special);
        let table = special
            .fold(OpacityTable::new(), |table, &id| table.with(id, OPACITIES[rng.usize(..4)]));

        let cell = [(); 3].map(|()| [1, 1, 2, 3, 7, 20, 70][rng.usize(..7)]);
        let noise: Vec<u16> = (0..4099).map(|_| kinds[rng.usize(..kinds.len())]).collect();
        let mut ids = vec![0; shape.array_len()];
        for pos in positions(-1, size.map(|side| side as i32 + 1)) {
            let [x, y, z] = [0, 1, 2].map(|axis| (pos[axis] + 1) as usize / cell[axis]);
            ids[shape.index(pos)] = noise[(x + 67 * z + 1511 * y) % noise.len()];
        }
        Self { ids, shape, table }
    }

    /// A case that is sure to have many faces.
    fn noise() -> Self {
        let shape = ArrayShape::new([20, 33, 9], AxisOrder::Zyx);
        let mut rng = Rng::with_seed(1);
        let ids = (0..shape.array_len()).map(|_| 300 * rng.u16(..4)).collect();
        Self { ids, shape, table: OpacityTable::new().with(600, Opacity::Translucent) }
    }

    fn id(&self, pos: [i32; 3]) -> u16 {
        self.ids[self.shape.index(pos)]
    }

    fn layer(&self, pos: [i32; 3], all_opaque: bool) -> Option<Layer> {
        match self.table.get(self.id(pos)) {
            Opacity::Empty => None,
            Opacity::Cutout if !all_opaque => Some(Layer::Cutout),
            Opacity::Translucent if !all_opaque => Some(Layer::Translucent),
            _ => Some(Layer::Opaque),
        }
    }

    fn expected(&self, occlusion: bool, all_opaque: bool) -> Vec<UnitFace> {
        let is_opaque = |pos| self.layer(pos, all_opaque) == Some(Layer::Opaque);
        let mut faces = Vec::new();
        for pos in positions(0, self.shape.size().map(|side| side as i32)) {
            let Some(layer) = self.layer(pos, all_opaque) else { continue };
            for face in Face::ALL {
                let front = sum(pos, face.normal());
                if is_opaque(front) || self.id(front) == self.id(pos) {
                    continue;
                }
                let [u_axis, v_axis] = [[1, 2], [0, 2], [0, 1]][face.axis()];
                let darkness = |(u, v)| {
                    let [side, other_side, between] = [(u, 0), (0, v), (u, v)].map(|(u, v)| {
                        let mut offset = [0; 3];
                        (offset[u_axis], offset[v_axis]) = (u, v);
                        u8::from(occlusion && is_opaque(sum(front, offset)))
                    });
                    if side + other_side == 2 { 3 } else { side + other_side + between }
                };
                let occlusion = [(-1, -1), (-1, 1), (1, -1), (1, 1)].map(darkness);
                faces.push(UnitFace { pos, face, id: self.id(pos), layer, occlusion });
            }
        }
        faces
    }

    fn mesh(&self, mesher: &mut ArrayMesher, options: MeshOptions) -> Mesh {
        let mut mesh = Mesh::new();
        mesher.mesh(&self.ids, self.shape, &self.table, options, &mut mesh).unwrap();
        mesh
    }

    /// Checks every kernel and mode, and the ids as bytes if they fit.
    fn check(&self, mesher: &mut ArrayMesher, rng: &mut Rng, name: &str) {
        let occlusion = rng.bool();
        let all_opaque = rng.u8(..8) == 0;
        let name = format!("{name}, {:?}, {:?}, occlusion {occlusion}", self.shape, self.table);
        let expected = self.expected(occlusion, all_opaque);
        let bytes: Result<Vec<u8>, _> = self.ids.iter().map(|&id| u8::try_from(id)).collect();
        for mode in [Mode::Greedy, Mode::Culled] {
            let options =
                MeshOptions::new().mode(mode).ambient_occlusion(occlusion).all_opaque(all_opaque);
            let portable = self.mesh(mesher, options.simd(Simd::PORTABLE));
            let found = unit_faces(&portable);
            assert_eq!(found.iter().zip(&expected).find(|(a, b)| a != b), None, "{name}");
            assert_eq!(found.len(), expected.len(), "{name}");
            if mode == Mode::Culled {
                assert_eq!(portable.quads().len(), expected.len(), "{name}");
            }
            for simd in Simd::available() {
                let mut mesh = self.mesh(mesher, options.simd(simd));
                assert!(mesh == portable, "{name}: {simd} differs");
                if let Ok(bytes) = &bytes {
                    mesher
                        .mesh(bytes, self.shape, &self.table, options.simd(simd), &mut mesh)
                        .unwrap();
                    assert!(mesh == portable, "{name}: {simd} differs on bytes");
                }
            }
        }
    }
}

/// A mesh's faces, sorted. They are read group by group, so a quad in the wrong group is wrong.
fn unit_faces(mesh: &Mesh) -> Vec<UnitFace> {
    let mut faces = Vec::new();
    for (layer, face) in Layer::ALL.into_iter().flat_map(|l| Face::ALL.map(|f| (l, f))) {
        for quad in mesh.quads()[mesh.range(layer, face)].iter().flat_map(|q| q.unit_faces()) {
            assert_eq!((quad.layer(), quad.face()), (layer, face));
            let mut corners = [0, 1, 2, 3].map(|i| (quad.corners()[i], quad.occlusion()[i]));
            corners.sort_unstable();
            let occlusion = corners.map(|(_, darkness)| darkness);
            let pos = quad.min().to_array().map(i32::from);
            faces.push(UnitFace { pos, face, id: quad.block().0, layer, occlusion });
        }
    }
    faces.sort_unstable();
    faces
}

#[test]
fn every_length_along_every_axis_matches_the_reference() {
    let mut mesher = ArrayMesher::new();
    for seed in 0..64 * 3 * 8 {
        let mut rng = Rng::with_seed(seed);
        let mut size = [(); 3].map(|()| rng.usize(1..10));
        size[seed as usize % 3] = seed as usize / 3 % 64 + 1;
        let largest_id = [3, 255, 300, u16::MAX][rng.usize(..4)];
        let case = Case::random(&mut rng, size, largest_id);
        case.check(&mut mesher, &mut rng, &format!("seed {seed}"));
    }
}

#[test]
fn the_usual_sizes_match_the_reference_in_one_mesher_whatever_came_before() {
    let mut mesher = ArrayMesher::new();
    for seed in 0..63 {
        let mut rng = Rng::with_seed(seed);
        let size = match seed % 3 {
            0 => [[1, 16, 30, 32, 62, 63, 64][seed as usize % 7]; 3],
            _ => [(); 3].map(|()| [1, 2, 8, 16, 31, 32, 33, 63, 64][rng.usize(..9)]),
        };
        let largest_id = [255, u16::MAX][rng.usize(..2)];
        let case = Case::random(&mut rng, size, largest_id);
        case.check(&mut mesher, &mut rng, &format!("seed {seed}"));
    }
}

#[test]
fn a_box_is_six_quads_in_every_order() {
    for order in AxisOrder::ALL {
        let shape = ArrayShape::new([64, 5, 33], order);
        let mut ids = vec![0u8; shape.array_len()];
        positions(0, [64, 5, 33]).for_each(|pos| ids[shape.index(pos)] = 7);
        let mut mesh = Mesh::new();
        let options = MeshOptions::new();
        ArrayMesher::new().mesh(&ids, shape, &OpacityTable::new(), options, &mut mesh).unwrap();
        let sizes: Vec<_> = mesh.quads().iter().map(|quad| quad.size()).collect();
        let expected = [[1, 5, 33], [1, 5, 33], [64, 1, 33], [64, 1, 33], [64, 5, 1], [64, 5, 1]];
        assert_eq!(sizes, expected, "{order:?}");
    }
}

#[test]
fn an_order_names_its_axes_from_the_fastest() {
    // With their borders, the sides are 3, 4 and 5.
    let index = |order| ArrayShape::new([1, 2, 3], order).index([0, 1, 2]);
    assert_eq!(index(AxisOrder::Xyz), 1 + 3 * (2 + 4 * 3));
    assert_eq!(index(AxisOrder::Xzy), 1 + 3 * (3 + 5 * 2));
    assert_eq!(index(AxisOrder::Yzx), 2 + 4 * (3 + 5));
}

#[test]
fn block_ids_and_mapped_voxels_give_the_same_mesh_as_numbers() {
    let mut mesher = ArrayMesher::new();
    let case = Case::noise();
    let options = MeshOptions::new();
    let expected = case.mesh(&mut mesher, options);
    assert!(expected.quads().len() > 100);

    let mut mesh = Mesh::new();
    let blocks: Vec<BlockId> = case.ids.iter().copied().map(BlockId).collect();
    mesher.mesh(&blocks, case.shape, &case.table, options, &mut mesh).unwrap();
    assert!(mesh == expected);

    let names: Vec<String> = case.ids.iter().map(u16::to_string).collect();
    let id_of = |name: &String| name.parse().unwrap();
    let mut mesh = Mesh::new();
    mesher.mesh_mapped(&names, id_of, case.shape, &case.table, options, &mut mesh).unwrap();
    assert!(mesh == expected);
}

#[test]
fn a_wrong_size_or_length_is_refused_and_the_mesh_is_kept() {
    let mut mesher = ArrayMesher::new();
    let case = Case::noise();
    let options = MeshOptions::new();
    let mut mesh = case.mesh(&mut mesher, options);
    let mut refusal = |size, length| {
        let shape = ArrayShape::new(size, AxisOrder::Xyz);
        let ids = vec![1u8; length];
        let error = mesher.mesh(&ids, shape, &case.table, options, &mut mesh).unwrap_err();
        let id_of = |_: &u8| panic!("a refused array is not read");
        assert_eq!(
            mesher.mesh_mapped(&ids, id_of, shape, &case.table, options, &mut mesh),
            Err(error)
        );
        error
    };
    for size in [[0, 4, 4], [4, 65, 4], [4, 4, usize::MAX]] {
        assert_eq!(refusal(size, 72), ArrayError::Size { size });
    }
    for found in [0, 16 * 16 * 16, 18 * 18 * 18 + 1] {
        assert_eq!(refusal([16; 3], found), ArrayError::Length { expected: 5832, found });
    }
    assert!(mesh == case.mesh(&mut mesher, options));
}

#[test]
fn a_table_keeps_the_last_opacity_given_to_an_id() {
    let changed = OpacityTable::new().with(900, Opacity::Empty).with(9, Opacity::Cutout);
    let copy = changed.clone().with(900, Opacity::Opaque).with(9, Opacity::Opaque);
    assert_eq!(copy, OpacityTable::new());
    assert_eq!([9, 900].map(|id| changed.get(id)), [Opacity::Cutout, Opacity::Empty]);
    let listed: OpacityTable = OPACITIES.into_iter().collect();
    assert_eq!([0, 1, 2, 3].map(|id| listed.get(id)), OPACITIES);
}

#[test]
fn a_warm_mesher_allocates_nothing() {
    let mut rng = Rng::with_seed(1);
    let cases = [64, 16, 62, 1, 32, 40].map(|side| Case::random(&mut rng, [side; 3], 1000));
    let mut mesher = ArrayMesher::new();
    let mut mesh = Mesh::new();
    let mut quads = 0;
    let mut mesh_everything = || {
        for (Case { ids, shape, table }, simd) in
            cases.iter().flat_map(|case| Simd::available().map(move |simd| (case, simd)))
        {
            let options = MeshOptions::new().simd(simd);
            mesher.mesh(ids, *shape, table, options, &mut mesh).unwrap();
            mesher.mesh_mapped(ids, |id| id % 256, *shape, table, options, &mut mesh).unwrap();
            quads += mesh.quads().len();
        }
    };
    let cold = allocation_counter::measure(&mut mesh_everything);
    let warm = allocation_counter::measure(&mut mesh_everything);
    assert!(cold.count_total > 0 && quads > 10_000);
    assert_eq!(warm.count_total, 0);
}
