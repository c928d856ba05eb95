//! One small map in every format and spelling, and files that must be refused.

use std::io::Cursor;

use cuesta_formats::{Encoding, Heightmap, HeightmapError, HeightmapOptions};
use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, Rgb};
use tiff::{
    encoder::{Compression, TiffEncoder, colortype},
    tags::Tag,
};

const ROWS: [[u8; 4]; 3] = [[90, 92, 95, 99], [91, 94, 98, 103], [93, 97, 102, 108]];

fn plain() -> Vec<f32> {
    ROWS.as_flattened().iter().map(|&value| value.into()).collect()
}

fn read(bytes: impl AsRef<[u8]>, extension: &str) -> Result<Heightmap, HeightmapError> {
    Heightmap::from_bytes(bytes.as_ref(), extension, HeightmapOptions::default())
}

fn encode(image: DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The rows as text, each cell and each row passed through a function.
fn table(
    cell: impl Fn(u8) -> String,
    between: &str,
    row: impl Fn(usize, String) -> String,
) -> String {
    ROWS.iter()
        .enumerate()
        .map(|(n, values)| row(n, values.map(&cell).join(between)) + "\n")
        .collect()
}

#[test]
fn a_table_saved_any_way_gives_the_same_map() {
    let (digits, as_is) = (|value: u8| value.to_string(), |_, row| row);
    let csv = table(digits, ",", as_is);
    let indexed = |first: usize| table(digits, ",", |n, row| format!("{},{row}", n + first));
    let texts = [
        csv.clone(),
        format!("\u{feff}{}", csv.replace('\n', "\r\n")),
        csv.replace('\n', "\r"),
        format!("Höhen, in metres\n# surveyed\n\nV1,V2,V3,V4\n{csv},,,\n\n"),
        format!("0,1,2,3\n{csv}"),
        format!(",0,1,2,3\n{}", indexed(0)),
        format!("z\\x,0,1,2,3\n{}", indexed(0)),
        format!("\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n{}", indexed(1)),
        format!("V1 V2 V3 V4\n{}", indexed(1).replace(',', " ")),
        indexed(1),
        format!("Heights,in,metres\n{csv}"),
        format!(",Heights,,\n{csv}"),
        format!("Heights,,,\n0,1,2,3\n{csv}"),
        format!("a,b,c,d\n-,-,-,-\n{csv}"),
        format!(",10,20,30,40\n{}", table(digits, ",", |n, row| format!("{},{row}", 500 - 5 * n))),
        table(digits, ",", |n, row| format!("row {n},{row}")),
        table(digits, ",", |_, row| format!(",{row},")),
        table(digits, "\t", as_is),
        table(digits, " , ", as_is),
        table(|value| format!("{value:6}"), "", as_is),
        table(|value| format!("\"{value}\""), ",", as_is),
        table(|value| format!("{value},0"), ";", as_is),
        table(|value| format!("{value},00"), " ", as_is),
        table(|value| format!("\"{value},0\""), ",", as_is),
        table(|value| format!("{:e}", f32::from(value)), ",", as_is),
        format!("NCOLS 4\nnrows\t3\ncellsize 0,5\n{}", csv.replace([',', '\n'], " ")),
    ];
    let wide: Vec<u8> =
        format!("\u{feff}{csv}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows: Vec<u8> = texts[3].chars().map(|c| c as u8).collect();
    for bytes in texts.into_iter().map(String::into_bytes).chain([wide, windows]) {
        let found = read(&bytes, "CSV").map(|map| (map.size(), map.values().to_vec()));
        assert_eq!(found, Ok(([4, 3], plain())), "{}", String::from_utf8_lossy(&bytes));
    }
    assert_eq!(
        read("\"1,234.5\",\"2,000.0\"\n1.5,\"1 300\"", "csv").unwrap().values(),
        [1234.5, 2000.0, 1.5, 1300.0]
    );
}

#[test]
fn a_ramp_is_not_taken_for_labels_and_a_doubtful_one_is_asked_about() {
    assert_eq!(read("0,1,2\n0,1,2\n0,1,2", "csv").unwrap().size(), [3, 3]);
    assert_eq!(read("0,1,2\n1,2,3\n2,3,4", "csv").unwrap().size(), [3, 3]);
    let doubtful = "0,1,2\n2,2,5\n2,3,6\n9,9,9";
    assert_eq!(read(doubtful, "csv"), Err(HeightmapError::NeedsHeader));
    for (header, rows) in [(true, 3), (false, 4)] {
        let mut options = HeightmapOptions::default();
        options.header = Some(header);
        assert_eq!(
            Heightmap::from_bytes(doubtful.as_bytes(), "csv", options).unwrap().size(),
            [3, rows]
        );
    }
}

#[test]
fn every_tiny_table_is_a_map_or_an_error_whatever_is_said_of_its_labels() {
    let said = [None, Some(false), Some(true)];
    for (number, choice) in (0..6usize.pow(5)).flat_map(|n| (0..9).map(move |c| (n, c))) {
        let text = [1, 6, 36, 216, 1296].map(|place| b"1,\na\" "[number / place % 6]);
        let mut options = HeightmapOptions::default();
        options.header = said[choice % 3];
        options.index_column = said[choice / 3];
        if let Ok(map) = Heightmap::from_bytes(&text, "csv", options) {
            assert!(!map.values().is_empty() && map.summary().min.is_finite(), "{text:?}");
        }
    }
    let mut options = HeightmapOptions::default();
    options.header = Some(true);
    assert_eq!(Heightmap::from_bytes(b"9", "csv", options), Err(HeightmapError::Empty));
}

#[test]
fn no_data_is_not_a_pit_and_not_in_the_minimum() {
    let hgt: Vec<u8> =
        [5i16, -32768, -32768, 7].iter().flat_map(|value| value.to_be_bytes()).collect();
    let asc = "ncols 2\nnrows 2\nNODATA_value -1\n5 -1\n-9999 7";
    for map in [
        read(hgt, "hgt"),
        read(asc, "asc"),
        read("5,\nNA,7", "csv"),
        read("5;-9999\n-32768;7", "txt"),
    ] {
        let summary = map.unwrap().summary();
        assert_eq!((summary.min, summary.max, summary.mean, summary.missing), (5.0, 7.0, 6.0, 2));
    }
}

#[test]
fn a_border_of_no_data_keeps_its_place() {
    let no_data = "-1.7976931348623157e+308";
    for text in [
        "NA,6,NA\nNA,7,NA".to_owned(),
        "a,b,c\n,6,\n,7,".to_owned(),
        format!("{no_data}\t6\tnan\n\t7\t"),
    ] {
        let map = read(&text, "csv").unwrap();
        assert_eq!((map.size(), map.summary().missing), ([3, 2], 4), "{text}");
    }
    assert_eq!(read("5\t6\t7\n5\t\t\n5\t6\t7", "tsv").unwrap().size(), [3, 3]);
}

#[test]
fn pictures_of_any_depth_and_colour_type_give_the_same_heights() {
    let grey =
        DynamicImage::from(ImageBuffer::from_fn(4, 3, |x, y| Luma([ROWS[y as usize][x as usize]])));
    let pngs: [DynamicImage; 8] = [
        grey.clone(),
        grey.to_luma_alpha8().into(),
        grey.to_rgb8().into(),
        grey.to_rgba8().into(),
        grey.to_luma16().into(),
        grey.to_luma_alpha16().into(),
        grey.to_rgb16().into(),
        grey.to_rgba16().into(),
    ];
    for bytes in pngs
        .map(|image| encode(image, ImageFormat::Png))
        .into_iter()
        .chain([encode(grey, ImageFormat::Bmp)])
    {
        assert_eq!(read(bytes, "png").unwrap().into_heights(7.0, 255.0), plain());
    }
}

#[test]
fn a_gentle_16_bit_slope_has_no_terraces() {
    let ramp = ImageBuffer::from_fn(300, 1, |x, _| Luma([30_000 + x as u16]));
    let heights =
        read(encode(ramp.into(), ImageFormat::Png), "png").unwrap().into_heights(1.0, 65_535.0);
    assert!(heights.into_iter().eq((30_000..30_300).map(|height| height as f32)));
}

#[test]
fn elevation_tiles_need_their_encoding() {
    let tile = encode(ImageBuffer::from_pixel(2, 2, Rgb([130u8, 10, 64])).into(), ImageFormat::Png);
    assert_eq!(read(&tile, "png"), Err(HeightmapError::NeedsEncoding));
    for (encoding, metres) in [(Encoding::Terrarium, 522.25), (Encoding::Mapbox, 842_230.4)] {
        let mut options = HeightmapOptions::default();
        options.encoding = Some(encoding);
        assert_eq!(
            Heightmap::from_bytes(&tile, "png", options).unwrap().into_heights(1.0, 9.0),
            [metres; 4]
        );
    }
}

#[test]
fn tiffs_of_floats_and_integers_are_elevations_with_their_own_no_data() {
    for compression in [
        Compression::Uncompressed,
        Compression::Lzw,
        Compression::Deflate(Default::default()),
        Compression::Packbits,
    ] {
        let mut files = [Cursor::new(Vec::new()), Cursor::new(Vec::new())];
        let [floats, integers] = files
            .each_mut()
            .map(|file| TiffEncoder::new(file).unwrap().with_compression(compression));
        { floats }.write_image::<colortype::Gray32Float>(2, 2, &[1.5, f32::MIN, 3.0, 4.5]).unwrap();
        let mut integers = integers;
        let mut image = integers.new_image::<colortype::Gray16>(2, 2).unwrap();
        image.encoder().write_tag(Tag::GdalNodata, "65535").unwrap();
        image.write_data(&[1, 65_535, 3, 5]).unwrap();
        for file in files {
            let map = read(file.into_inner(), "tif").unwrap();
            assert_eq!((map.summary().mean, map.summary().missing), (3.0, 1));
            assert_eq!(map.into_heights(2.0, 255.0)[2], 6.0);
        }
    }
}

#[test]
fn a_tiled_tiff_is_put_together() {
    // 20×16 bytes in two tiles of 16×16, written by hand since the encoder makes only strips.
    let entries: [(u16, u32, u32); 9] = [
        (256, 1, 20),
        (257, 1, 16),
        (258, 1, 8),
        (259, 1, 1),
        (262, 1, 1),
        (322, 1, 16),
        (323, 1, 16),
        (324, 2, 8),
        (325, 2, 16),
    ];
    let mut file = b"II*\0".to_vec();
    file.extend([536u32, 24, 280, 256, 256].iter().flat_map(|word| word.to_le_bytes()));
    file.extend((0..512).map(|i| (i / 256 * 16 + i % 16) as u8));
    file.extend(9u16.to_le_bytes());
    for (tag, count, value) in entries {
        file.extend(
            [
                &tag.to_le_bytes()[..],
                &4u16.to_le_bytes(),
                &count.to_le_bytes(),
                &value.to_le_bytes(),
            ]
            .concat(),
        );
    }
    file.extend([0; 4]);
    assert!(
        read(file, "tiff").unwrap().values().iter().copied().eq((0..320).map(|i| (i % 20) as f32))
    );
}

#[test]
fn raw_files_are_squares_unless_their_size_is_given() {
    let words: Vec<u8> = ROWS.as_flattened().iter().flat_map(|&value| [value, 0]).collect();
    assert_eq!(read(&words, "r16"), Err(HeightmapError::NeedsSize { bytes: 24 }));
    assert_eq!(read(&words[..18], "raw").unwrap().values(), &plain()[..9]);
    assert_eq!(read(&ROWS.as_flattened()[..9], "raw").unwrap().values(), &plain()[..9]);
    let mut options = HeightmapOptions::default();
    options.raw_size = Some([4, 3]);
    assert_eq!(Heightmap::from_bytes(&words, "raw", options).unwrap().values(), plain());
    assert!(Heightmap::from_bytes(&words[..22], "raw", options).is_err());
}

#[test]
fn bad_files_are_refused_with_the_place_and_the_cause() {
    let mut huge = encode(DynamicImage::new_luma8(1, 1), ImageFormat::Bmp);
    huge[18..26].copy_from_slice(&[20_000u32.to_le_bytes(); 2].concat());
    let png = encode(DynamicImage::new_luma8(90, 90), ImageFormat::Png);
    let cases: [(Vec<u8>, &str, &str); 19] = [
        ("5,6,7\n#REF!,6,7\n5,6,7".into(), "csv", "line 2: column 1"),
        ("5m,6m,7m\n7,8,9".into(), "csv", "line 1: column 2"),
        ("1.234;1.250,5\n6;7".into(), "csv", "line 1: the point in \"1.234\""),
        ("lat,lon,elev,\n45.1,6.1,500,\n45.2,6.1,600,".into(), "csv", "lists points"),
        ("5,6,7\n5,6\n5,6,7".into(), "csv", "line 2: the row has 2 values, but the first has 3"),
        ("5,6,7\n\n5,6,7,8".into(), "csv", "line 3: the row has 4 values"),
        ("5,6,7\n5,six,7".into(), "csv", "line 2: column 2: \"six\" is not a number"),
        ("5,x6,7\n5,6,7".into(), "csv", "line 1: column 2"),
        ("5,6,7\nfive,6,7\n5,6,7".into(), "csv", "line 2: column 1"),
        ("five,6,7\n5,6,7\n5,6,7".into(), "csv", "line 1: column 1"),
        ("1,234;5\n6;7".into(), "csv", "line 1: the comma in \"1,234\""),
        ("x,y,z\n0,0,5\n1,0,6".into(), "csv", "lists points"),
        ("a,b\n".into(), "csv", "no heights"),
        ("7,".repeat(20_000).into(), "csv", "limit is 16384"),
        ("ncols 99999\nnrows 99999\n1".into(), "asc", "limit is 16384"),
        ("ncols 2\nnrows 2\n1 2 3".into(), "asc", "ends in row 2 of 2"),
        (huge, "bmp", "limit is 16384"),
        (png[..png.len() / 2].into(), "png", "damaged"),
        ("hello".into(), "png", "not a heightmap"),
    ];
    for (bytes, extension, cause) in cases {
        let error = read(bytes, extension).unwrap_err().to_string();
        assert!(error.contains(cause), "{error:?} lacks {cause:?}");
    }
}

#[test]
fn any_scramble_of_a_table_gives_a_map_or_an_error() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pieces = [
        "0", "1", "2", "7.5", ",", ",", ";", " ", "\t", "\n", "\n", "\"", "x", "-", "NA", "ncols ",
        "nrows ", "é",
    ];
    let read_some = (0..60_000).filter(|_| {
        let text: String = (0..rng.u8(..24)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        read(text, "csv").is_ok_and(|map| map.values().len() == map.size()[0] * map.size()[1])
    });
    assert!(read_some.count() > 1000);
}
