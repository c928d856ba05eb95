//! TIFF, and OpenEXR.

use std::io::Cursor;

use cuesta_formats::Heightmap;
use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, WritableImage, f16};
use tiff_reader::{
    ExtraSample, Tag, TagValue,
    constants::{Compression, PhotometricInterpretation, PlanarConfiguration, Predictor},
};
use tiff_writer::{ImageBuilder, TiffWriteSample, TiffWriter};

use crate::{HEIGHT, WIDTH, assert_refused, assert_spacing, hill, known, land, read};

type Writer = TiffWriter<Cursor<Vec<u8>>>;

fn writer() -> Writer {
    TiffWriter::new(Cursor::new(Vec::new()), Default::default()).unwrap()
}

/// An image of one strip.
fn image() -> ImageBuilder {
    ImageBuilder::new(WIDTH as u32, HEIGHT as u32).strips(HEIGHT as u32)
}

fn add<T: TiffWriteSample>(writer: &mut Writer, image: ImageBuilder, samples: &[T]) {
    let image = writer.add_image(image.sample_type::<T>()).unwrap();
    writer.write_block(&image, 0, samples).unwrap();
}

fn write<T: TiffWriteSample>(image: ImageBuilder, samples: &[T]) -> Vec<u8> {
    let mut writer = writer();
    add(&mut writer, image, samples);
    writer.finish().unwrap().into_inner()
}

fn doubles(code: u16, values: &[f64]) -> Tag {
    Tag::new(code, TagValue::Double(values.to_vec()))
}

fn text(code: u16, text: &str) -> Tag {
    Tag::new(code, TagValue::Ascii(text.to_owned()))
}

fn keys(keys: &[(u16, u16)]) -> Tag {
    let entries = keys.iter().flat_map(|&(key, value)| [key, 0, 1, value]);
    Tag::new(
        34_735,
        TagValue::Short([1, 1, 0, keys.len() as u16].into_iter().chain(entries).collect()),
    )
}

fn located(step: [f64; 2], north: f64, geo_keys: &[(u16, u16)]) -> ImageBuilder {
    image()
        .tag(doubles(33_550, &[step[0], step[1], 0.0]))
        .tag(doubles(33_922, &[0.0, 0.0, 0.0, 10.0, north, 0.0]))
        .tag(keys(geo_keys))
}

fn utm() -> ImageBuilder {
    located([30.0; 2], 5e6, &[(1024, 1), (3072, 32_632)])
}

#[test]
fn spacing_and_heights_are_in_metres_whatever_the_units() {
    let second = 1.0 / 3600.0;
    let in_feet = text(42_112, r#"<a><Item sample="0" role="unittype">ft</Item></a>"#);
    // At 60° a degree of longitude is 55,800 m and one of latitude 111,412; at 0°, 111,320 and 110,574.
    for (image, spacing, unit) in [
        (located([0.5, 0.25], 5e6, &[(1024, 1), (3076, 9001)]), [0.5, 0.25], 1.0),
        (located([10.0; 2], 2e6, &[(1024, 1), (3076, 9002)]), [3.048; 2], 0.3048),
        (located([10.0; 2], 2e6, &[(1024, 1), (3072, 2227)]), [3.048; 2], 0.3048),
        (located([10.0; 2], 2e6, &[(3072, 2227), (4096, 5703)]), [3.048; 2], 1.0),
        (located([3.0; 2], 2e6, &[(3072, 32_632), (4096, 6360)]), [3.0; 2], 0.3048),
        (located([3.0; 2], 2e6, &[(3072, 32_632), (4099, 9002)]), [3.0; 2], 0.3048),
        (utm().tag(in_feet), [30.0; 2], 0.3048),
        (located([second; 2], 60.0, &[(1024, 2)]), [15.5, 30.948], 1.0),
        (located([2.0 * second, second], -60.0, &[]), [31.0, 30.948], 1.0),
        (located([1.0; 2], 8.0, &[(1024, 2)]), [111_320.0, 110_574.0], 1.0),
        (located([10.0; 2], 8_399_738.0, &[(1024, 1), (3072, 3857)]), [5.0; 2], 1.0),
        (located([10.0; 2], 8_399_738.0, &[(1024, 1), (3072, 32_767), (3075, 7)]), [5.0; 2], 1.0),
    ] {
        let map = read(write(image, &land()), "tif").unwrap();
        assert_spacing(&map, spacing);
        assert!((map.metres_per_unit() - unit).abs() < 1e-5);
        assert_eq!(map.values(), land());
        let field = map.into_field(2.0, 1.0).unwrap().unwrap();
        assert!((f64::from(field.parts().1[0] / land()[0]) - unit / 2.0).abs() < 1e-5);
    }
    assert_eq!(read(write(image(), &land()), "tif").unwrap().spacing(), None);
}

#[test]
fn every_way_round_is_turned_north_up() {
    for way in 0..8 {
        let [is_mirrored, is_south_up, is_transposed] = [1, 2, 4].map(|bit| way & bit != 0);
        let [width, height] = if is_transposed { [HEIGHT, WIDTH] } else { [WIDTH, HEIGHT] };
        let sample = |at: usize| {
            let (x, z) =
                if is_transposed { (at / width, at % width) } else { (at % width, at / width) };
            let x = if is_mirrored { WIDTH - 1 - x } else { x };
            land()[WIDTH * if is_south_up { HEIGHT - 1 - z } else { z } + x]
        };
        let east = if is_mirrored { -30.0 } else { 30.0 };
        let north = if is_south_up { 20.0 } else { -20.0 };
        let mut matrix = [0.0; 16];
        (matrix[usize::from(is_transposed)], matrix[5 - usize::from(is_transposed)]) =
            (east, north);
        let image = ImageBuilder::new(width as u32, height as u32).strips(height as u32);
        let samples: Vec<f32> = (0..WIDTH * HEIGHT).map(sample).collect();
        let map = read(write(image.tag(doubles(34_264, &matrix)), &samples), "tif").unwrap();
        assert_eq!((map.values(), map.spacing()), (&*land(), Some([30.0, 20.0])), "{way}");
    }
}

#[test]
fn scale_and_offset_apply_to_all_but_no_data() {
    let xml = r#"<GDALMetadata><Item sample="0" role="offset">500</Item>
        <Item sample="1" role="scale">9</Item><Item sample="0" role="scale">0.25</Item></GDALMetadata>"#;
    let mut samples: Vec<i16> =
        land().iter().map(|height| (4.0 * (height - 500.0)) as i16).collect();
    let mut expected = known(&land());
    (samples[5], expected[5]) = (7, None);
    (samples[6], expected[6]) = (-9999, Some(-1999.75));
    let file = write(image().tag(text(42_112, xml)).tag(text(42_113, "7")), &samples);
    assert_eq!(known(read(file, "tif").unwrap().values()), expected);
    let file = write(image().tag(text(42_112, &xml.replace("0.25", "much"))), &samples);
    assert_refused(read(file, "tif"), "scale and offset");
}

#[test]
fn an_alpha_band_or_a_mask_inside_or_beside_the_file_marks_no_data() {
    let mask: Vec<u8> =
        (0..WIDTH * HEIGHT).map(|at| if at % WIDTH < 5 { 0 } else { 255 }).collect();
    let expected: Vec<_> =
        land().into_iter().zip(&mask).map(|(h, &m)| (m > 0).then_some(h)).collect();
    let pairs: Vec<u16> =
        land().iter().zip(&mask).flat_map(|(&h, &m)| [h as u16, m.into()]).collect();
    let with_alpha = utm().samples_per_pixel(2).extra_samples(vec![ExtraSample::UnassociatedAlpha]);
    assert_eq!(known(read(write(with_alpha, &pairs), "tif").unwrap().values()), expected);

    let mut writer = writer();
    add(&mut writer, utm(), &land());
    add(&mut writer, image().overview(), &mask);
    let mut file = writer.finish().unwrap().into_inner();
    assert_eq!(read(&file, "tif").unwrap().values(), land());
    set_tag(&mut file, [254, 4], 1, 4);
    assert_eq!(known(read(file, "tif").unwrap().values()), expected);

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.tif"), write(utm(), &land())).unwrap();
    std::fs::write(folder.path().join("a.tif.msk"), write(image(), &mask)).unwrap();
    let map = Heightmap::open(folder.path().join("a.tif"), Default::default()).unwrap();
    assert_eq!(known(map.values()), expected);
}

/// Changes a tag of one value, known by its code and its type, to what the writer does not offer.
fn set_tag(file: &mut [u8], [code, kind]: [u16; 2], old: u16, new: u16) {
    let entry = [code, kind, 1, 0, old].map(u16::to_le_bytes).concat();
    let start = file.windows(entry.len()).position(|bytes| bytes == entry).unwrap();
    file[start + 8..][..2].copy_from_slice(&new.to_le_bytes());
}

#[test]
fn of_several_bands_the_first_is_the_heights() {
    let triples: Vec<f32> = land().into_iter().flat_map(|height| [height, 0.0, 9.0]).collect();
    let bands = utm().samples_per_pixel(3).extra_samples(vec![ExtraSample::Unspecified; 2]);
    let colours = image().samples_per_pixel(3).photometric(PhotometricInterpretation::Rgb);
    let mut planes = writer();
    let apart = bands.clone().planar_configuration(PlanarConfiguration::Planar);
    let apart = planes.add_image(apart.sample_type::<f32>()).unwrap();
    for (band, samples) in [land(), hill([WIDTH, HEIGHT]), hill([WIDTH, HEIGHT])].iter().enumerate()
    {
        planes.write_block(&apart, band, samples).unwrap();
    }
    for file in
        [write(bands, &triples), write(colours, &triples), planes.finish().unwrap().into_inner()]
    {
        let map = read(file, "tif").unwrap();
        assert_eq!(map.values(), land());
        assert!(map.notes()[0].contains("3 bands"));
    }
}

#[test]
fn half_floats_and_inverted_greys_are_read() {
    let bits: Vec<u16> = land().into_iter().map(|height| f16::from_f32(height).to_bits()).collect();
    let mut file = write(image(), &bits);
    set_tag(&mut file, [339, 3], 1, 3);
    assert_eq!(read(file, "tif").unwrap().values(), land());

    let inverted: Vec<u16> = land().into_iter().map(|height| u16::MAX - height as u16).collect();
    let file = write(image().photometric(PhotometricInterpretation::MinIsWhite), &inverted);
    assert_eq!(read(file, "tif").unwrap().into_heights(1.0, 65_535.0), land());
}

#[test]
fn seeded_tiled_files_of_every_compression_give_their_values_with_absent_tiles_as_no_data() {
    use Compression::{Deflate, Lerc, Lzw, Zstd};
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..48 {
        let compression = [Lzw, Lzw, Lzw, Lzw, Deflate, Zstd, Lerc, Compression::None][round % 8];
        let tile = if compression == Lzw { [16, 128, 256, 256][rng.usize(..4)] } else { 32 };
        let [width, height] = [0; 2].map(|_| rng.usize(1..3 * tile));
        let has_mark = rng.bool();
        let mut image = ImageBuilder::new(width as u32, height as u32).sample_type::<i16>();
        image = image.tiles(tile as u32, tile as u32).compression(compression);
        if compression == Lzw && rng.bool() {
            image = image.predictor(Predictor::Horizontal);
        }
        if has_mark {
            image = image.tag(text(42_113, "-1"));
        }
        // Land with a flat sea, whose long runs make long LZW codes.
        let heights = hill([width, height]).into_iter();
        let mut heights: Vec<f32> = heights.map(|h| (900.0 * h - 300.0).max(0.0).round()).collect();

        let mut writer = writer();
        let image = writer.add_image(image).unwrap();
        let across = width.div_ceil(tile);
        for block in 0..across * height.div_ceil(tile) {
            let index = |at: usize| {
                let (x, z) = (block % across * tile + at % tile, block / across * tile + at / tile);
                (x < width && z < height).then_some(z * width + x)
            };
            if block > 0 && rng.u8(..5) == 0 {
                writer.write_block_sparse(&image, block).unwrap();
                let absent = if has_mark { f32::NAN } else { 0.0 };
                (0..tile * tile).filter_map(index).for_each(|at| heights[at] = absent);
            } else {
                let samples =
                    (0..tile * tile).map(|at| index(at).map_or(0, |at| heights[at] as i16));
                writer.write_block(&image, block, &samples.collect::<Vec<_>>()).unwrap();
            }
        }
        let map = read(writer.finish().unwrap().into_inner(), "tif").unwrap();
        assert!(known(map.values()) == known(&heights), "round {round}");
    }
}

#[test]
fn what_is_not_decoded_is_named_in_plain_words() {
    for (code, words) in [(34_925, "LZMA"), (7, "JPEG"), (12_345, "a rare kind of compression")] {
        let mut file = write(utm(), &land());
        set_tag(&mut file, [259, 3], 1, code);
        assert_refused(read(&file, "tif"), words);
        assert_refused(read(&file, "tif"), "gdal_translate");
    }
    assert_refused(read(&write(utm(), &land())[..900], "tif"), "cut short");
}

#[test]
fn open_exr_gives_its_grey_or_red_channel() {
    let heights = || FlatSamples::F32(land());
    let flat = |value| FlatSamples::F32(vec![value; WIDTH * HEIGHT]);
    let halves = FlatSamples::F16(land().into_iter().map(f16::from_f32).collect());
    for (channels, notes) in [
        (vec![("Y", heights())], 0),
        (vec![("height", halves)], 0),
        (vec![("A", flat(1.0)), ("B", heights()), ("G", heights()), ("R", heights())], 0),
        (vec![("B", flat(0.0)), ("G", flat(0.0)), ("R", heights())], 1),
    ] {
        let channels = channels.into_iter().map(|(name, samples)| AnyChannel::new(name, samples));
        let image = Image::from_channels((WIDTH, HEIGHT), AnyChannels::sort(channels.collect()));
        let mut file = Cursor::new(Vec::new());
        image.write().to_buffered(&mut file).unwrap();
        let file = file.into_inner();
        let map = read(&file, "exr").unwrap();
        assert_eq!((map.values(), map.notes().len()), (&*land(), notes));
        assert_refused(read(&file[..file.len() - 9], "exr"), "damaged");
    }
}
