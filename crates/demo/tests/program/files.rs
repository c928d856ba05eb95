//! `inspect`, `mesh` and `render` on models made here, against brute force.

use std::collections::HashMap;

use fastrand::Rng;
use glam::{DVec3, IVec3};
use serde_json::json;

use crate::{Desk, vox};

/// Writes `model.vox`, a heap of coloured balls 90 across. Returns its voxels with y up.
pub(crate) fn write_model(desk: &Desk) -> HashMap<IVec3, u8> {
    let mut rng = Rng::with_seed(3);
    let mut voxels = HashMap::from([(IVec3::ZERO, 1), (IVec3::splat(89), 255)]);
    for _ in 0..40 {
        let (centre, color) = (IVec3::from([(); 3].map(|()| rng.i32(12..78))), rng.u8(1..));
        let cube = (0..23 * 23 * 23).map(|i| IVec3::new(i % 23, i / 23 % 23, i / 529) - 11);
        voxels.extend(cube.filter(|v| v.length_squared() < 110).map(|v| (centre + v, color)));
    }
    let listed: Vec<_> =
        voxels.iter().map(|(p, &color)| [p.x as u8, 89 - p.z as u8, p.y as u8, color]).collect();
    desk.write("model.vox", vox(&listed));
    voxels
}

#[test]
fn counts_agree_with_brute_force_for_every_mode_kernel_and_number_of_workers() {
    let desk = Desk::new();
    let voxels = write_model(&desk);
    let mut colors: Vec<u8> = voxels.values().copied().collect();
    colors.sort_unstable();
    colors.dedup();
    let expected = json!({ "kind": "vox", "size": [90, 90, 90], "voxels": voxels.len(), "colors": colors.len() });
    assert_eq!(desk.json("inspect model.vox"), expected);

    let fronts =
        voxels.keys().flat_map(|&p| IVec3::AXES.into_iter().flat_map(move |a| [p + a, p - a]));
    let faces = fronts.filter(|front| !voxels.contains_key(front)).count();
    for options in
        ["", "--no-ao --workers 0", "--simd portable --workers 3 --repeat 2", "--mode culled"]
    {
        let report = desk.json(&format!("mesh model.vox {options}"));
        assert_eq!((&report["faces"], &report["voxels"]), (&json!(faces), &json!(voxels.len())));
        let quads = report["quads"].as_u64().unwrap();
        assert_eq!(
            (quads == faces as u64, &report["bytes"]),
            (options == "--mode culled", &json!(8 * quads))
        );
    }
    // The two corner voxels each have three faces on the box.
    assert_eq!(desk.json("mesh model.vox --edges closed")["faces"], json!(faces - 6));
}

#[test]
fn a_region_cuts_a_finite_piece_from_any_source() {
    let desk = Desk::new();
    let deep = "mesh hills --region -5,-3000,-70,4,-2991,9";
    assert_eq!(desk.json(deep)["faces"], json!(2 * (10 * 10 + 2 * 10 * 80)));
    assert_eq!(desk.json(&format!("{deep} --edges closed"))["faces"], json!(0));
    assert_eq!(
        desk.json("mesh blockland --region 250,0,250,300,9,300")["voxels"],
        json!(6 * 10 * 6)
    );
    let seeds = ["1", "-1"]
        .map(|seed| desk.json(&format!("mesh blockland --seed {seed}"))["voxels"].clone());
    assert_ne!(seeds[0], seeds[1]);
}

#[test]
fn albedo_matches_a_ray_cast_on_99_percent_of_the_models_pixels() {
    let desk = Desk::new();
    let voxels = write_model(&desk);
    let image = desk.picture("model.vox --view albedo --background 102030 --size 240x180 --fov 50 --eye -35,100,125 --target 45,40,45");

    let eye = DVec3::new(-35.0, 100.0, 125.0);
    let ahead = (DVec3::new(45.0, 40.0, 45.0) - eye).normalize();
    let right = ahead.cross(DVec3::Y).normalize();
    let mut model_pixels = 0;
    let mut wrong = 0;
    for (x, y, pixel) in image.enumerate_pixels() {
        let scale = 25f64.to_radians().tan() / 90.0;
        let ray = ahead
            + right * (f64::from(x) - 119.5) * scale
            + right.cross(ahead) * (89.5 - f64::from(y)) * scale;
        // Visit the middle of every stretch between two of the planes that bound voxels.
        let crossings =
            (0..=90).flat_map(|plane| ((DVec3::splat(plane.into()) - eye) / ray).to_array());
        let mut crossings: Vec<f64> = crossings.filter(|&t| t > 0.0).collect();
        crossings.sort_by(f64::total_cmp);
        let cells =
            crossings.windows(2).map(|t| (eye + ray * t[0].midpoint(t[1])).floor().as_ivec3());
        let hit = cells
            .filter(|cell| cell.min_element() >= 0 && cell.max_element() < 90)
            .find_map(|cell| voxels.get(&cell));
        model_pixels += u32::from(hit.is_some());
        wrong += u32::from(pixel.0 != hit.map_or([0x10, 0x20, 0x30], |&i| [i, 255 - i, 128]));
    }
    assert!(model_pixels > 8000 && wrong * 100 < model_pixels, "{wrong} of {model_pixels}");
}

#[test]
fn the_default_camera_shows_a_whole_model() {
    let desk = Desk::new();
    write_model(&desk);
    for size in ["160x90", "60x160"] {
        let image = desk.picture(&format!("model.vox --size {size} --background ff00ff"));
        let drawn: Vec<_> = image.enumerate_pixels().filter(|p| p.2.0 != [255, 0, 255]).collect();
        assert!(drawn.len() > 500);
        assert!(
            drawn.iter().all(|(x, y, _)| (1..image.width() - 1).contains(x)
                && (1..image.height() - 1).contains(y))
        );
    }
}

#[test]
fn hills_have_no_hole_and_are_the_same_picture_on_any_kernel_and_number_of_workers() {
    let desk = Desk::new();
    let view = "--distance 400 --size 128x128 --fov 8 --eye -500,3000,70 --target -500,0,70 --background ff00ff";
    let first = desk.picture(&format!("{view} --workers 0 --simd portable"));
    assert!(first.pixels().all(|pixel| pixel.0 != [255, 0, 255]));
    assert!(first == desk.picture(&format!("{view} --workers 3")));
}
