//! The subdivided box.

use cuesta_mesher::GridBox;
use cuesta_world::glam::{Vec2, Vec3};

#[test]
fn a_box_has_its_counts_and_is_closed_with_outward_faces_and_alternating_uvs() {
    for (size, cuts, counts) in [
        ([300.0, 30.0, 300.0], [10, 0, 10], (384, 1716)),
        ([6000.0, 30.0, 6000.0], [200, 0, 200], (83_224, 489_636)),
        (
            [40.0, 9.0, 100.0],
            [3, 2, 7],
            (2 * (5 * 9 + 5 * 4 + 9 * 4), 12 * (4 * 8 + 4 * 3 + 8 * 3)),
        ),
    ] {
        let grid = GridBox::new(size, cuts).unwrap();
        let (vertices, indices): (Vec<_>, Vec<_>) =
            (grid.vertices().collect(), grid.indices().collect());
        assert_eq!((vertices.len(), indices.len()), counts);
        let mut volume = 0.0;
        for triangle in indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| vertices[index as usize]);
            let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
            let normal = (b - a).cross(c - a).normalize();
            assert!(corners.iter().all(|corner| normal.abs_diff_eq(corner.normal.into(), 1e-6)));
            assert!((normal.dot(a) - normal.abs().dot(size.into()) / 2.0).abs() < 1e-2);
            let [s, t, u] = corners.map(|corner| Vec2::from(corner.uv));
            assert_eq!((t - s).perp_dot(u - s).abs(), 1.0);
            volume += a.as_dvec3().dot(b.as_dvec3().cross(c.as_dvec3())) / 6.0;
        }
        assert!((volume / f64::from(size[0] * size[1] * size[2]) - 1.0).abs() < 1e-6);
    }
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(GridBox::new([1.0, bad, 1.0], [0; 3]).is_err());
    }
    assert!(GridBox::new([1.0; 3], [0, u32::MAX, 0]).is_err());
}
