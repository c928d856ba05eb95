//! A region file, `r.X.Z.mca`: 32×32 chunks in sectors of 4 KiB, of which the first says where each is.

use std::io::{self, Read, SeekFrom};

use super::compression::{CHUNK_BYTES, Unpacker};
use crate::{
    Cause,
    files::{Files, ReadAndSeek, is_absent},
};

const SECTOR: u64 = 4096;
/// Set in a chunk's method if it is too large for the region, and is in a file of its own.
const IS_OUTSIDE: u8 = 0x80;

/// The x and z of the region that a file's name gives.
pub(super) fn position_in_name(name: &str) -> Option<[i32; 2]> {
    let name = name.to_ascii_lowercase();
    let (x, z) = name.strip_prefix("r.")?.strip_suffix(".mca")?.split_once('.')?;
    Some([x.parse().ok()?, z.parse().ok()?])
}

/// The sector at which each chunk starts, or 0 if there is none, with x running fastest.
pub(super) struct Header(Vec<u32>);

impl Header {
    pub(super) fn read(files: &Files, name: &str) -> Result<Self, Cause> {
        Self::parse(&files.start(name, SECTOR)?)
    }

    fn parse(bytes: &[u8]) -> Result<Self, Cause> {
        // The game leaves empty files behind.
        if !bytes.is_empty() && bytes.len() < SECTOR as usize {
            return Err(Cause::damaged("its header is cut short"));
        }
        Ok(Self(bytes.as_chunks().0.iter().map(|&entry| u32::from_be_bytes(entry) >> 8).collect()))
    }

    /// The x and z of each chunk that the region has.
    pub(super) fn chunks(&self, [x, z]: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
        let present = (0..).zip(&self.0).filter(|&(_, &sector)| sector != 0);
        present.map(move |(place, _)| [32 * x + place % 32, 32 * z + place / 32])
    }

    fn sector(&self, [x, z]: [i32; 2]) -> Option<u64> {
        let sector = *self.0.get((x & 31) as usize + 32 * (z & 31) as usize)?;
        (sector != 0).then_some(sector.into())
    }
}

pub(super) struct Region<'a> {
    files: &'a Files,
    /// The folder that it is in.
    folder: &'a str,
    file: Box<dyn ReadAndSeek>,
    header: Header,
}

impl<'a> Region<'a> {
    pub(super) fn open(files: &'a Files, name: &'a str) -> Result<Self, Cause> {
        let mut file = files.open(name)?;
        let mut start = Vec::with_capacity(SECTOR as usize);
        file.by_ref().take(SECTOR).read_to_end(&mut start)?;
        let header = Header::parse(&start)?;
        let folder = &name[..name.rfind('/').map_or(0, |slash| slash + 1)];
        Ok(Self { files, folder, file, header })
    }

    /// A chunk's NBT, if the region has that chunk.
    pub(super) fn chunk<'b>(
        &mut self,
        chunk: [i32; 2],
        unpacker: &'b mut Unpacker,
    ) -> Result<Option<&'b [u8]>, Cause> {
        let Some(sector) = self.header.sector(chunk) else { return Ok(None) };
        self.file.seek(SeekFrom::Start(sector * SECTOR))?;
        let mut start = [0; 5];
        self.read(&mut start)?;
        let [length @ .., method] = start;
        let bytes = if method & IS_OUTSIDE == 0 {
            // The length counts the method's byte.
            let length = u32::from_be_bytes(length).checked_sub(1);
            let length = length.ok_or_else(|| Cause::damaged("its length is 0"))?;
            CHUNK_BYTES.check(length.into())?;
            let mut bytes = vec![0; length as usize];
            self.read(&mut bytes)?;
            bytes
        } else {
            self.read_outside(chunk)?
        };
        unpacker.unpack(method & !IS_OUTSIDE, bytes).map(Some)
    }

    fn read(&mut self, bytes: &mut [u8]) -> Result<(), Cause> {
        self.file.read_exact(bytes).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => Cause::damaged("it lies past the end of the file"),
            _ => Cause::Io(error),
        })
    }

    fn read_outside(&self, [x, z]: [i32; 2]) -> Result<Vec<u8>, Cause> {
        match self.files.open(&format!("{}c.{x}.{z}.mcc", self.folder)) {
            Err(Cause::Io(error)) if is_absent(&error) => {
                Err(Cause::damaged(format!("its file c.{x}.{z}.mcc is missing")))
            }
            file => CHUNK_BYTES.read(file?),
        }
    }
}
