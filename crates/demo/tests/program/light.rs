//! Pictures of light and shadow.

use crate::Desk;

fn mean(picture: &image::RgbImage) -> f64 {
    picture.iter().map(|&byte| f64::from(byte)).sum::<f64>() / picture.len() as f64
}

#[test]
fn a_sealed_room_is_nearly_black_until_lava_or_a_hole_in_its_roof_lights_it() {
    let desk = Desk::new();
    desk.json("new w.cuesta ground");
    desk.edit("w.cuesta", "fill -7 0 -7 7 6 7 #e0e0e0\nfill -6 1 -6 6 5 6 air");
    // The lava and the hole are behind the camera.
    let room =
        || desk.picture("w.cuesta --eye 0.5,3.5,-0.5 --target 0.5,3,-7 --fov 90 --size 96x54");
    assert!(room().iter().all(|&byte| byte < 14));
    desk.edit("w.cuesta", "set 0 1 0 lava");
    let lit = room();
    assert!(mean(&lit) >= 40.0 && lit.pixels().all(|pixel| pixel[0] >= pixel[2]), "{}", mean(&lit));
    desk.edit("w.cuesta", "set 0 1 0 air\nfill 0 6 0 1 6 1 glass");
    assert!(mean(&room()) > 35.0, "{}", mean(&room()));
}

#[test]
fn a_tower_shades_the_side_away_from_the_sun_near_by_and_far_away() {
    for (scale, distance) in [(1, 0), (40, 6000)] {
        let desk = Desk::new();
        desk.json("new w.cuesta ground --cells 4000");
        desk.edit("w.cuesta", &format!("fill -{0} 0 -{0} {0} {1} {0} rock", 2 * scale, 20 * scale));
        let view = format!(
            "w.cuesta --eye 0,{},0.001 --target 0,0,0 --size 64x64 --grid no --detail 2",
            (90 * scale).max(distance)
        );
        // In the morning the sun is east of south, so shadows fall west and a little north.
        for (time, shaded, sunny) in [(8, (26, 32), (38, 32)), (16, (36, 27), (28, 37))] {
            let picture = desk.picture(&format!("{view} --time {time}"));
            assert!(
                picture[shaded][1] + 15 < picture[sunny][1],
                "{scale} {time}: {:?} {:?}",
                picture[shaded],
                picture[sunny]
            );
        }
    }
}
