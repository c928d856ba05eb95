//! Writing Minecraft's files, in the plainest way.

use std::{
    fs,
    io::{Cursor, Write},
    path::Path,
};

use fastnbt::{ByteArray, LongArray, Value, nbt};
use flate2::{
    Compression,
    write::{GzEncoder, ZlibEncoder},
};
use twox_hash::XxHash32;
use zip::{ZipWriter, write::SimpleFileOptions};

pub(crate) const ZLIB: u8 = 2;

pub(crate) fn bytes(value: &Value) -> Vec<u8> {
    fastnbt::to_bytes(value).unwrap()
}

pub(crate) fn byte_array(bytes: &[u8]) -> Value {
    Value::ByteArray(ByteArray::new(bytes.iter().map(|&byte| byte as i8).collect()))
}

/// Packs indices one bit at a time.
pub(crate) fn words(indices: &[usize], bits: usize, is_padded: bool) -> Value {
    let mut stream = Vec::new();
    for index in indices {
        if is_padded && stream.len() % 64 + bits > 64 {
            stream.resize(stream.len().next_multiple_of(64), 0);
        }
        stream.extend((0..bits).map(|bit| (index >> bit & 1) as i64));
    }
    let word = |bits: &[i64]| bits.iter().rev().fold(0, |word, bit| word << 1 | bit);
    Value::LongArray(LongArray::new(stream.chunks(64).map(word).collect()))
}

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Blocks that are in turn compressed and stored, and then an empty one.
fn lz4_stream(bytes: &[u8]) -> Vec<u8> {
    let mut stream = Vec::new();
    for (index, block) in bytes.chunks(100).chain([&[][..]]).enumerate() {
        let mut packed = vec![0; 1024];
        let length = lz4_flex::block::compress_into(block, &mut packed).unwrap();
        let (method, packed) = if index % 2 == 0 && !block.is_empty() {
            (0x20, &packed[..length])
        } else {
            (0x10, block)
        };
        let checksum = XxHash32::oneshot(0x9747_b28c, block) & 0x0fff_ffff;
        stream.extend(b"LZ4Block".iter().chain(&[method]));
        stream.extend(
            [packed.len() as u32, block.len() as u32, checksum].map(u32::to_le_bytes).concat(),
        );
        stream.extend(packed);
    }
    stream
}

pub(crate) fn compress(method: u8, bytes: &[u8]) -> Vec<u8> {
    match method {
        1 => gzip(bytes),
        ZLIB => {
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(bytes).unwrap();
            encoder.finish().unwrap()
        }
        4 => lz4_stream(bytes),
        _ => bytes.to_vec(),
    }
}

/// From each chunk's position, method and NBT. The last sector is not padded.
pub(crate) fn region(chunks: &[([i32; 2], u8, Vec<u8>)]) -> Vec<u8> {
    let mut file = vec![0; 8192];
    for ([x, z], method, nbt) in chunks {
        file.resize(file.len().next_multiple_of(4096), 0);
        let packed = compress(*method, nbt);
        let entry = (file.len() / 4096) << 8 | (packed.len() + 5).div_ceil(4096).min(255);
        let place = 4 * (x.rem_euclid(32) + 32 * z.rem_euclid(32)) as usize;
        file[place..place + 4].copy_from_slice(&(entry as u32).to_be_bytes());
        file.extend((packed.len() as u32 + 1).to_be_bytes());
        file.push(*method);
        file.extend(packed);
    }
    file
}

/// As from 1.18.
pub(crate) fn chunk([x, z]: [i32; 2], status: &str, sections: Vec<Value>) -> Vec<u8> {
    bytes(
        &nbt!({ "DataVersion": 3955, "xPos": x, "zPos": z, "Status": status, "sections": sections }),
    )
}

/// One block of a palette's second entry, in the lowest corner of section 0.
pub(crate) fn corner_section(palette: Value) -> Value {
    let mut indices = [0; 4096];
    indices[0] = 1;
    nbt!({ "Y": 0_i8, "block_states": { "palette": palette, "data": words(&indices, 4, true) } })
}

pub(crate) fn one_block(pos: [i32; 2], name: &str) -> Vec<u8> {
    let palette = nbt!([{ "Name": "minecraft:air" }, { "Name": name }]);
    chunk(pos, "minecraft:full", vec![corner_section(palette)])
}

pub(crate) fn one_block_region(pos: [i32; 2], name: &str) -> Vec<u8> {
    region(&[(pos, ZLIB, one_block(pos, name))])
}

pub(crate) fn file(folder: &Path, name: &str, bytes: &[u8]) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

pub(crate) fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub(crate) fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let picture = image::RgbaImage::from_fn(width, height, |x, y| pixel(x, y).into());
    picture.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}
