//! A folder that keeps the far columns of sources on disk from one run to the next.
//!
//! Each file is a list of parts, coarsest level first, so a distant region reads only its start:
//!
//! ```text
//! length, 4 bytes │ CRC-32, 4 bytes │ the part │ length …
//! ```
//!
//! All of it can be made again, so a file that cannot be read or written only costs time.

use std::{
    fs::{self, File},
    io::{self, BufReader, BufWriter, Read, Write},
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
    time::SystemTime,
};

use cuesta_world::internal::SheetCache;

const EXTENSION: &str = "cuesta-far";

/// Where far tiles that were made from chunks are kept between runs, for a source that
/// [stamps](cuesta_world::Generator::stamp) its columns. What has been used least lately goes first.
#[derive(Clone, Debug)]
pub struct FarCache {
    folder: PathBuf,
    limit: u64,
    /// The size of its files, once they have been counted. Files that are replaced count twice until the
    /// next count.
    bytes: Arc<Mutex<Option<u64>>>,
}

impl FarCache {
    /// A folder whose files may take so many bytes. It is made when it is first written to, and files in it
    /// that are not the cache's are left alone.
    pub fn new(folder: impl Into<PathBuf>, limit: u64) -> Self {
        Self { folder: folder.into(), limit, bytes: Arc::default() }
    }

    /// The default: `cuesta/far` in the user's cache folder, up to 1 GiB.
    pub(super) fn of_user() -> Option<Self> {
        Some(Self::new(dirs::cache_dir()?.join("cuesta").join("far"), 1 << 30))
    }

    fn path(&self, key: u64) -> PathBuf {
        self.folder.join(format!("{key:016x}.{EXTENSION}"))
    }

    fn read_parts(&self, key: u64, count: usize) -> io::Result<Vec<Vec<u8>>> {
        let file = File::options().read(true).write(true).open(self.path(key))?;
        file.set_modified(SystemTime::now())?;
        let mut left = file.metadata()?.len();
        let mut file = BufReader::new(file);
        let read_part = |_| {
            let mut header = [[0; 4]; 2];
            file.read_exact(header.as_flattened_mut())?;
            let [length, checksum] = header.map(u32::from_le_bytes);
            left = left.checked_sub(length.into()).ok_or(io::ErrorKind::InvalidData)?;
            let mut part = vec![0; length as usize];
            file.read_exact(&mut part)?;
            if crc32fast::hash(&part) == checksum {
                Ok(part)
            } else {
                Err(io::ErrorKind::InvalidData.into())
            }
        };
        (0..count).map(read_part).collect()
    }

    fn write_parts(&self, key: u64, parts: &[Vec<u8>]) -> io::Result<()> {
        let length = parts.iter().map(|part| 8 + part.len() as u64).sum();
        let Some(room) = self.limit.checked_sub(length) else { return Ok(()) };
        let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        let others = match *bytes {
            Some(bytes) if bytes <= room => bytes,
            // Some more go, so that the folder is not listed again for the next file.
            _ => self.trim_to(room - room / 8)?,
        };
        *bytes = Some(others + length);
        drop(bytes);

        let mut file = BufWriter::new(File::create(self.path(key))?);
        for part in parts {
            file.write_all(
                [part.len() as u32, crc32fast::hash(part)].map(u32::to_le_bytes).as_flattened(),
            )?;
            file.write_all(part)?;
        }
        file.flush()
    }

    /// Returns the size of what is left.
    fn trim_to(&self, limit: u64) -> io::Result<u64> {
        fs::create_dir_all(&self.folder)?;
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            let path = entry?.path();
            // Another program may be trimming too.
            if let Some(data) =
                path.metadata().ok().filter(|_| path.extension() == Some(EXTENSION.as_ref()))
            {
                files.push((data.modified()?, data.len(), path));
            }
        }
        files.sort_unstable();
        let mut bytes = files.iter().map(|(_, length, _)| length).sum();
        for (_, length, path) in files {
            if bytes > limit && (fs::remove_file(&path).is_ok() || !path.exists()) {
                bytes -= length;
            }
        }
        Ok(bytes)
    }
}

/// Keeps the trait out of the public type's interface.
pub(super) struct OnDisk(pub(super) FarCache);

impl SheetCache for OnDisk {
    fn read(&self, key: u64, count: usize) -> Option<Vec<Vec<u8>>> {
        self.0.read_parts(key, count).ok()
    }

    fn write(&self, key: u64, parts: &[Vec<u8>]) {
        if let Err(error) = self.0.write_parts(key, parts) {
            tracing::debug!(folder = %self.0.folder.display(), %error, "far tiles are not cached");
        }
    }
}
