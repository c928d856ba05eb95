//! Heightmaps in zip and gzip files.

use std::io::{Cursor, Write};

use cuesta_formats::{Heightmap, HeightmapError};
use flate2::write::GzEncoder;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{assert_refused, assert_spacing, land, read};

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

fn tile() -> Vec<u8> {
    land()[..256].iter().flat_map(|&height| (height as i16).to_be_bytes()).collect()
}

#[test]
fn a_packed_map_is_the_same_as_a_bare_one() {
    let tile = tile();
    let bare = read(&tile, "N47E010.hgt");
    let download = zip(&[
        ("readme.txt", b"Tile 7"),
        ("__MACOSX/srtm/._N47E010.hgt", b"fork"),
        ("srtm/N47E010.HGT", &tile),
    ]);
    assert!(bare.is_ok());
    assert_eq!(read(download, "download.zip"), bare);
    assert_eq!(read(gzip(&tile), "N47E010.hgt.gz"), bare);
    assert_eq!(read([gzip(&tile[..99]), gzip(&tile[99..])].concat(), "N47E010.HGT.GZ"), bare);

    let grid = zip(&[("a.prj", b"Units FEET"), ("a.asc", b"ncols 2 nrows 1 cellsize 10 5 6")]);
    assert_spacing(&read(grid, "zip").unwrap(), [3.048; 2]);
    assert!(["a.hgt.zip", "a.asc.GZ", "a.xyz"].iter().all(Heightmap::is_heightmap));
    assert!(!["a.tar.gz", "gz", "zip"].iter().any(Heightmap::is_heightmap));
}

#[test]
fn an_archive_that_is_damaged_ambiguous_or_too_large_is_refused() {
    let tile = tile();
    let (zipped, gzipped) = (zip(&[("a.hgt", &tile)]), gzip(&tile));
    assert_refused(read(&zipped[..zipped.len() / 2], "zip"), "cut short");
    assert_refused(read(&gzipped[..gzipped.len() - 3], "hgt.gz"), "cut short");
    assert_refused(
        read(zip(&[("a.hgt", &tile), ("b.hgt", &tile)]), "zip"),
        r#""a.hgt" and "b.hgt""#,
    );
    assert_refused(read(zip(&[("a.zip", &zipped)]), "zip"), "no heightmap");

    let bomb = gzip(&vec![0; 1 << 20]).repeat(513);
    assert_eq!(read(bomb, "hgt.gz"), Err(HeightmapError::ArchiveTooLarge));
    let claiming = |length: u32| {
        let mut file = zipped.clone();
        let directory = file.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
        file[directory + 24..][..4].copy_from_slice(&length.to_le_bytes());
        read(file, "zip")
    };
    assert_eq!(claiming(1 << 30), Err(HeightmapError::ArchiveTooLarge));
    assert_refused(claiming(2), "corrupt");
}
