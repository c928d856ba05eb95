//! Far tiles and height grids, against brute force.

use std::collections::BTreeSet;

use cuesta_mesher::{HeightGrid, Layer, Mesher};
use cuesta_world::{Face, FarGenerator, Samples, Span, Spans, TilePos, glam::Vec3};
use fastrand::Rng;

/// Ground, and over it in places water, a bridge, both or nothing at all. A plain one has only
/// ground and water, and takes the quick path.
struct Jumble {
    plain: bool,
}

fn column(plain: bool, [x, z]: [i64; 2]) -> Vec<Span> {
    let mut rng = Rng::with_seed(((x / 64) << 32 ^ z) as u64);
    let span = |bottom: i32, top: i32, alpha| Span {
        bottom: bottom as f32,
        top: top as f32,
        color: [200, 100, 50, alpha],
        side_color: [9; 3],
    };
    let ground = if rng.u8(..200) == 0 { 700 } else { rng.i32(-4..6) };
    let water = (ground < 0).then(|| span(ground, 0, 128));
    let bridge =
        (!plain && ground < 6 && rng.bool()).then(|| span(rng.i32(5..9), rng.i32(9..12), 255));
    if !plain && rng.u8(..20) == 0 {
        Vec::new()
    } else {
        [Some(span(-9, ground, 255)), water, bridge].into_iter().flatten().collect()
    }
}

impl FarGenerator for Jumble {
    fn survey(&self, samples: Samples, spans: &mut Spans) {
        for i in 0..samples.count() {
            column(self.plain, samples.place(i % samples.size[0], i / samples.size[0]))
                .into_iter()
                .for_each(|span| spans.push(span));
            spans.end_column();
        }
    }
}

#[test]
fn a_far_tile_has_each_exposed_face_of_its_spans_once() {
    check_far_tile(false);
    check_far_tile(true);
}

fn check_far_tile(plain: bool) {
    let tile = TilePos::new(3, -2, 5);
    let at = |x: i32, z: i32| {
        column(
            plain,
            [tile.origin()[0] + 8 * i64::from(x) + 4, tile.origin()[1] + 8 * i64::from(z) + 4],
        )
    };
    let is_liquid = |spans: &[Span], y: i32| {
        spans.iter().find(|s| (s.bottom..s.top).contains(&(y as f32))).map(|s| s.color[3] < 255)
    };
    let mut expected = BTreeSet::new();
    for (x, z, face) in (0..64 * 64).flat_map(|i| Face::ALL.map(|face| (i % 64, i / 64, face))) {
        let [dx, dy, dz] = face.normal();
        let own = at(x, z);
        let front = at(x + dx, z + dz);
        for y in -9..own.last().map_or(-9, |span| span.top as i32) {
            if let (Some(liquid), None) | (Some(liquid @ false), Some(true)) =
                (is_liquid(&own, y), is_liquid(&front, y + dy))
            {
                expected.insert((x, y, z, face, liquid));
            }
        }
    }

    let mesh = Mesher::new().far_tile(tile, &Jumble { plain }).0;
    let mut found = BTreeSet::new();
    for (layer, face) in
        Layer::ALL.into_iter().flat_map(|layer| Face::ALL.map(|face| (layer, face)))
    {
        for quad in &mesh.quads()[mesh.range(layer, face)] {
            let [x, z] = quad.column().map(i32::from);
            let y = mesh.heights().start + quad.y() as i32;
            let color = if face == Face::PosY { [200, 100, 50] } else { [9; 3] };
            assert!(
                quad.face() == face
                    && quad.color().iter().zip(color).all(|(a, b)| a.abs_diff(b) <= 4)
            );
            for step in 0..quad.length() as i32 {
                let (x, y) = if face.axis() == 1 {
                    (x + step, y - i32::from(face.is_positive()))
                } else {
                    (x, y + step)
                };
                assert!(found.insert((x, y, z, face, layer == Layer::Translucent)));
            }
        }
    }
    assert!(found == expected);
    let tops = expected.iter().filter(|face| face.3 == Face::PosY && !face.4).count();
    let quads = mesh.range(Layer::Opaque, Face::PosY).len();
    assert!(quads < if plain { tops / 2 } else { tops }, "level tops merge");
}

#[test]
fn a_grid_of_16_by_16_has_289_vertices_and_1536_indices_counter_clockwise_from_above() {
    for (cells, counts) in [([16, 16], (289, 1536)), ([5, 2], (18, 60))] {
        let grid = HeightGrid::new(cells, 32.0).unwrap();
        let vertices: Vec<_> = grid
            .vertices(|x, z| (24 * x - 8 * z) as f32, |x, z| [x as u8, z as u8, 0, 255])
            .collect();
        let indices: Vec<u32> = grid.indices().collect();
        assert_eq!((vertices.len(), indices.len()), counts);

        let normal = Vec3::new(-24.0, 32.0, 8.0).normalize();
        let mut area = 0.0;
        for triangle in indices.chunks(3) {
            let [a, b, c] = [0, 1, 2].map(|i| Vec3::from(vertices[triangle[i] as usize].position));
            assert!((b - a).cross(c - a).normalize().abs_diff_eq(normal, 1e-5));
            area += (b - a).cross(c - a).y / 2.0;
        }
        assert_eq!(area, (cells[0] * cells[1] * 32 * 32) as f32);
        for vertex in vertices {
            assert!(
                (Vec3::from_slice(&vertex.normal.map(f32::from)) / 127.0)
                    .abs_diff_eq(normal, 0.005)
            );
            assert_eq!(
                [0, 1].map(|i| f32::from(vertex.color[i]) * 32.0),
                [vertex.position[0], vertex.position[2]]
            );
        }
    }
    assert!(
        [([0, 1], 1.0), ([1, 99_999], 1.0), ([1, 1], 0.0), ([1, 1], f32::NAN)]
            .iter()
            .all(|&(c, s)| HeightGrid::new(c, s).is_err())
    );
}
