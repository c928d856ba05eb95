//! The quadtree as a pure function.

use cuesta_terrain::{Leaf, Quadtree};
use fastrand::Rng;

fn holds(leaf: &Leaf, point: [f64; 2]) -> bool {
    (0..2).all(|axis| (0.0..leaf.width as f64).contains(&(point[axis] - leaf.origin[axis] as f64)))
}

#[test]
fn leaves_of_500_at_detail_1_cover_32_km_with_about_70_and_never_over_100() {
    let (tree, mut rng) = (Quadtree::new(500, 1.0, 32_000.0).unwrap(), Rng::with_seed(1));
    // On a grid of 250, so that viewers stand on corners and centres too.
    let mut coordinate =
        || f64::from(rng.i32(-4000..4000) * 250) + f64::from(rng.u8(..2)) * rng.f64() * 250.0;
    let counts: Vec<usize> =
        (0..20_000).map(|_| tree.leaves(&[[coordinate(), 0.0, coordinate()]]).len()).collect();
    let mean = counts.iter().sum::<usize>() / counts.len();
    assert!(
        (60..=80).contains(&mean) && counts.iter().all(|&count| count <= 100),
        "{mean}, {:?}",
        counts.iter().max()
    );
}

#[test]
fn every_point_in_range_of_any_viewer_is_in_one_leaf_of_the_right_size() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        let size = rng.u32(64..600);
        let detail = 0.5 + rng.f64() * 4.0;
        let distance = 10f64.powf(2.0 + rng.f64() * 4.0);
        let spread = [1e3, 1e5, 2e9][rng.usize(..3)];
        let viewers: Vec<[f64; 3]> =
            (0..rng.u8(1..4)).map(|_| [(); 3].map(|()| (rng.f64() - 0.5) * spread)).collect();
        let leaves = Quadtree::new(size, detail, distance).unwrap().leaves(&viewers);
        for _ in 0..100 {
            let viewer = viewers[rng.usize(..viewers.len())];
            let (sin, cos) = (rng.f64() * 6.3).sin_cos();
            let reach = distance * rng.f64().powi(3) * 0.9999;
            let point = [viewer[0] + reach * cos, viewer[2] + reach * sin];
            assert_eq!(leaves.iter().filter(|leaf| holds(leaf, point)).count(), 1);
        }
        for leaf in &leaves {
            let centre = leaf.origin.map(|c| c as f64 + leaf.width as f64 / 2.0);
            let nearest = viewers
                .iter()
                .map(|v| (v[0] - centre[0]).hypot(v[2] - centre[1]))
                .fold(f64::MAX, f64::min);
            assert!(leaf.level == 0 || nearest >= detail * leaf.width as f64 - 1e-6);
            assert_eq!(
                (leaf.width, leaf.origin.map(|c| c % leaf.width)),
                (i64::from(size) << leaf.level, [0; 2])
            );
        }
    }
}

#[test]
fn bad_settings_are_refused_and_bad_viewers_ignored() {
    for (leaf, detail, distance) in [
        (0, 1.0, 9.0),
        (64, 0.0, 9.0),
        (64, f64::NAN, 9.0),
        (64, 1.0, f64::INFINITY),
        (64, 1.0, 0.0),
    ] {
        assert!(Quadtree::new(leaf, detail, distance).is_err());
    }
    let tree = Quadtree::new(64, 2.0, 5000.0).unwrap();
    assert_eq!(tree.leaves(&[[f64::NAN; 3], [0.0; 3], [1e300; 3]]), tree.leaves(&[[0.0; 3]]));
}
