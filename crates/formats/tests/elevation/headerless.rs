//! Files that are only samples.

use cuesta_formats::{ByteOrder, Heightmap, HeightmapOptions};

use crate::{assert_spacing, hill, read};

type Encoder = fn(f32) -> Vec<u8>;

#[test]
fn land_is_told_from_noise_in_every_type_and_byte_order() {
    // The extension, the lowest height and the rise, the samples, and what the note must say.
    let forms: [(&str, [f32; 2], Encoder, Option<&str>); 14] = [
        ("raw", [0.0, 255.0], |h| vec![h as u8], None),
        ("raw", [90.0, 6.0], |h| vec![h as u8], None),
        ("raw", [0.0, 65_535.0], |h| (h as u16).to_le_bytes().into(), None),
        ("r16", [400.0, 120.0], |h| (h as u16).to_le_bytes().into(), None),
        ("r16", [0.0, 200.0], |h| (h as u16).to_le_bytes().into(), None),
        ("r32", [-50.0, 900.0], |h| h.to_le_bytes().into(), None),
        ("raw", [0.0, 65_535.0], |h| (h as u16).to_be_bytes().into(), Some("big-endian 16")),
        ("r16", [400.0, 120.0], |h| (h as u16).to_be_bytes().into(), Some("big-endian 16")),
        ("raw", [0.0, 3000.0], |h| (h as u16).to_be_bytes().into(), Some("big-endian 16")),
        ("raw", [-300.0, 900.0], |h| (h as i16).to_be_bytes().into(), Some("big-endian signed")),
        ("raw", [-300.0, 900.0], |h| (h as i16).to_le_bytes().into(), Some("little-endian signed")),
        ("raw", [0.0, 900.0], |h| h.to_le_bytes().into(), Some("little-endian floats")),
        ("raw", [400.0, 120.0], |h| h.to_be_bytes().into(), Some("big-endian floats")),
        ("r32", [400.0, 120.0], |h| h.to_be_bytes().into(), Some("big-endian floats")),
    ];
    for side in [16, 33, 128, 513] {
        for (form, (extension, [lowest, rise], encode, note)) in forms.into_iter().enumerate() {
            let heights = hill([side; 2]).into_iter().map(|h| (lowest + rise * h).round());
            let heights: Vec<f32> = heights.collect();
            let map = read(heights.iter().copied().flat_map(encode).collect::<Vec<_>>(), extension);
            let map = map.unwrap();
            assert!(map.values() == heights, "form {form}, {side} a side: {:?}", map.notes());
            assert_eq!(map.notes().len(), note.iter().len(), "form {form}, {side} a side");
            assert!(note.is_none_or(|note| map.notes()[0].contains(note)), "{:?}", map.notes());
        }
    }
}

#[test]
fn what_is_land_both_ways_or_neither_is_little_endian_unless_that_is_given() {
    let mut rng = fastrand::Rng::with_seed(1);
    let shifted: Vec<u8> = hill([32; 2]).iter().flat_map(|h| [0, (200.0 * h) as u8]).collect();
    let noise = (0..200).map(|_| (0..128).map(|_| rng.u8(..)).collect());
    let full: Vec<u8> =
        hill([32; 2]).iter().flat_map(|h| ((6e4 * h) as u16).to_le_bytes()).collect();
    for file in noise.chain([shifted, full]) {
        let values = |decode: fn([u8; 2]) -> u16| -> Vec<f32> {
            file.as_chunks().0.iter().map(|&pair| decode(pair).into()).collect()
        };
        assert_eq!(read(&file, "raw").unwrap().values(), values(u16::from_le_bytes));
        let mut options = HeightmapOptions::default();
        options.byte_order = Some(ByteOrder::Big);
        let map = Heightmap::from_bytes(&file, "r16", options).unwrap();
        assert_eq!(map.values(), values(u16::from_be_bytes));
    }
}

#[test]
fn an_srtm_tile_has_the_spacing_of_the_latitude_in_its_name() {
    let file = vec![1; 2 * 121 * 121];
    // At 59.5° a degree of longitude is 56,641 m, and one of latitude 111,404.
    for name in ["N59E010.hgt", "s60w072.SRTMGL3.HGT", "copy of N59E010 (2).hgt"] {
        assert_spacing(&read(&file, name).unwrap(), [56_641.0 / 120.0, 111_404.0 / 120.0]);
    }
    let unnamed = read(&file, "hgt").unwrap();
    assert!(unnamed.spacing().is_none() && unnamed.notes()[0].contains("N44W072"));
}
