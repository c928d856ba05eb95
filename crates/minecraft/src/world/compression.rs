//! The four ways in which a region stores a chunk.

use flate2::{Decompress, FlushDecompress, Status, bufread::GzDecoder};
use twox_hash::XxHash32;

use crate::{Cause, error::Limit};

pub(super) const CHUNK_BYTES: Limit = Limit { most: 32 << 20, what: "bytes in a chunk" };

/// It keeps its memory from one chunk to the next.
pub(super) struct Unpacker {
    zlib: Decompress,
    /// The last chunk's NBT is at its start.
    bytes: Vec<u8>,
}

impl Default for Unpacker {
    fn default() -> Self {
        Self { zlib: Decompress::new(true), bytes: Vec::new() }
    }
}

impl Unpacker {
    pub(super) fn unpack(&mut self, method: u8, packed: Vec<u8>) -> Result<&[u8], Cause> {
        self.bytes = match method {
            1 => CHUNK_BYTES.unpack(GzDecoder::new(&*packed))?,
            2 => return self.unpack_zlib(&packed),
            3 => packed,
            4 => unpack_lz4(&packed)?,
            _ => {
                return Err(Cause::Unsupported(format!("it has the unknown compression {method}")));
            }
        };
        Ok(&self.bytes)
    }

    /// Nearly every chunk is of this kind. It is fastest in one call, into room that is large enough.
    fn unpack_zlib(&mut self, packed: &[u8]) -> Result<&[u8], Cause> {
        self.zlib.reset(true);
        loop {
            let (read, written) = (self.zlib.total_in() as usize, self.zlib.total_out() as usize);
            if written == self.bytes.len() {
                self.bytes.resize((2 * written).clamp(1 << 17, CHUNK_BYTES.most as usize + 1), 0);
            }
            let status = self.zlib.decompress(
                &packed[read..],
                &mut self.bytes[written..],
                FlushDecompress::None,
            );
            let written = self.zlib.total_out() as usize;
            CHUNK_BYTES.check(written as u64)?;
            match status.map_err(Cause::damaged)? {
                Status::StreamEnd => return Ok(&self.bytes[..written]),
                _ if written < self.bytes.len() => {
                    return Err(Cause::damaged("its zlib stream is cut short"));
                }
                _ => {}
            }
        }
    }
}

/// Not LZ4's own frames, but the block stream of the library lz4-java. Each block has `LZ4Block`, a byte
/// for its method, its packed and unpacked lengths and a checksum. An empty one ends the stream.
fn unpack_lz4(mut rest: &[u8]) -> Result<Vec<u8>, Cause> {
    const STORED: u8 = 0x10;
    const CHECKSUM_SEED: u32 = 0x9747_b28c;
    let corrupt = || Cause::damaged("its LZ4 stream is cut short or corrupt");
    let mut bytes = Vec::new();
    loop {
        let block = rest.strip_prefix(b"LZ4Block").and_then(<[u8]>::split_first_chunk::<13>);
        let ([method, numbers @ ..], after) = block.ok_or_else(corrupt)?;
        let [packed_length, length, checksum] =
            [0, 1, 2].map(|index| u32::from_le_bytes(numbers.as_chunks().0[index]));
        if length == 0 {
            return Ok(bytes);
        }
        let start = bytes.len();
        CHUNK_BYTES.check(start as u64 + u64::from(length))?;
        let packed;
        (packed, rest) = after.split_at_checked(packed_length as usize).ok_or_else(corrupt)?;
        if method & 0xf0 == STORED {
            bytes.extend(packed);
        } else {
            bytes.resize(start + length as usize, 0);
            lz4_flex::block::decompress_into(packed, &mut bytes[start..]).map_err(|_| corrupt())?;
        }
        // The library keeps only 28 bits of the hash.
        if XxHash32::oneshot(CHECKSUM_SEED, &bytes[start..]) & 0x0fff_ffff != checksum {
            return Err(corrupt());
        }
    }
}
