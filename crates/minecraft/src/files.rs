//! The files of a world or a resource pack, in a folder or in a zip. Their names are relative, with `/` between the parts.

use std::{
    collections::{BTreeMap, VecDeque},
    fs::{self, File},
    hash::Hash,
    io::{self, BufReader, Cursor, Read, Seek},
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;
use zip::{ZipArchive, result::ZipError};

use crate::{Cause, error::Limit};

const ENTRIES: Limit = Limit { most: 1 << 20, what: "files" };
const UNPACKED: Limit = Limit { most: 256 << 20, what: "bytes in one file of a zip" };
/// How much of a zip is kept unpacked, in bytes, besides the newest file.
const KEPT: usize = 128 << 20;

pub(crate) trait ReadAndSeek: Read + Seek {}

impl<T: Read + Seek> ReadAndSeek for T {}

pub(crate) struct Files {
    /// The folder or the zip.
    root: PathBuf,
    zip: Option<Mutex<Zip>>,
}

struct Zip {
    archive: ZipArchive<BufReader<File>>,
    /// Each name, with its separators mended, and its place in the archive.
    names: BTreeMap<String, usize>,
    /// A packed file cannot be read from its middle, so those last used are kept, the newest first.
    unpacked: VecDeque<(String, Arc<[u8]>)>,
}

fn zip_failure(error: ZipError) -> Cause {
    match error {
        ZipError::Io(error) if error.raw_os_error().is_some() => Cause::Io(error),
        ZipError::Io(_) | ZipError::InvalidArchive(_) => {
            Cause::damaged("the zip is cut short or corrupt")
        }
        _ => Cause::Unsupported(
            "the zip is encrypted, or not compressed by Deflate; unpack it first".into(),
        ),
    }
}

impl Files {
    pub(crate) fn folder(path: &Path) -> Self {
        let root = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        Self { root: root.to_owned(), zip: None }
    }

    pub(crate) fn zip(path: &Path) -> Result<Self, Cause> {
        let archive = ZipArchive::new(BufReader::new(File::open(path)?)).map_err(zip_failure)?;
        ENTRIES.check(archive.len() as u64)?;
        // Some Windows programs write their own separator.
        let names = archive
            .file_names()
            .zip(0..)
            .map(|(name, index)| Ok((name?.replace('\\', "/"), index)));
        let names = names.collect::<Result<_, _>>().map_err(zip_failure)?;
        let zip = Zip { archive, names, unpacked: VecDeque::new() };
        Ok(Self { root: path.to_owned(), zip: Some(Mutex::new(zip)) })
    }

    /// What to call a file in a message.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// The file on disk that changes when this one does.
    fn on_disk(&self, name: &str) -> PathBuf {
        if self.zip.is_some() { self.root.clone() } else { self.path(name) }
    }

    /// What changes when a file does, and differs from place to place.
    pub(crate) fn stamp(&self, name: &str) -> Option<impl Hash + use<>> {
        let path = std::path::absolute(self.on_disk(name)).ok()?;
        let data = path.metadata().ok().filter(fs::Metadata::is_file)?;
        Some((path, name.to_owned(), data.len(), data.modified().ok()?))
    }

    /// Every name in a zip. A folder gives none.
    pub(crate) fn zipped_names(&self) -> Vec<String> {
        self.zip.as_ref().map(|zip| zip.lock().names.keys().cloned().collect()).unwrap_or_default()
    }

    /// The last parts of the names in a folder, which is `""` or ends with `/`. One that is not there has none.
    pub(crate) fn list(&self, folder: &str) -> Result<Vec<String>, Cause> {
        if let Some(zip) = &self.zip {
            let zip = zip.lock();
            let inside = zip.names.keys().filter_map(|name| name.strip_prefix(folder));
            return Ok(inside.filter(|name| !name.contains('/')).map(String::from).collect());
        }
        let entries = match fs::read_dir(self.path(folder)) {
            Err(error) if is_absent(&error) => return Ok(Vec::new()),
            entries => entries?,
        };
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }

    pub(crate) fn open(&self, name: &str) -> Result<Box<dyn ReadAndSeek>, Cause> {
        Ok(match &self.zip {
            Some(zip) => Box::new(Cursor::new(zip.lock().unpack(name)?)),
            None => Box::new(File::open(self.path(name))?),
        })
    }

    /// All of a file, unless there is none of that name.
    pub(crate) fn read(&self, name: &str, limit: Limit) -> Result<Option<Vec<u8>>, Cause> {
        match self.start(name, limit.most + 1) {
            Err(Cause::Io(error)) if is_absent(&error) => Ok(None),
            Err(cause) => Err(cause),
            Ok(bytes) => limit.check(bytes.len() as u64).map(|()| Some(bytes)),
        }
    }

    /// The first bytes of a file, or all that it has. In a zip, no more than those are unpacked.
    pub(crate) fn start(&self, name: &str, length: u64) -> Result<Vec<u8>, Cause> {
        let Some(zip) = &self.zip else { return UNPACKED.read(self.open(name)?.take(length)) };
        UNPACKED.unpack(zip.lock().entry(name)?.take(length))
    }
}

pub(crate) fn is_absent(error: &io::Error) -> bool {
    use io::ErrorKind::{InvalidFilename, IsADirectory, NotADirectory, NotFound};
    matches!(error.kind(), NotFound | NotADirectory | IsADirectory | InvalidFilename)
}

impl Zip {
    fn entry(&mut self, name: &str) -> Result<impl Read, Cause> {
        let index = *self.names.get(name).ok_or(io::Error::from(io::ErrorKind::NotFound))?;
        let entry = self.archive.by_index(index).map_err(zip_failure)?;
        UNPACKED.check(entry.size())?;
        Ok(entry)
    }

    fn unpack(&mut self, name: &str) -> Result<Arc<[u8]>, Cause> {
        let kept = self.unpacked.iter().position(|(other, _)| other == name);
        let bytes = match kept.and_then(|index| self.unpacked.remove(index)) {
            Some((_, bytes)) => bytes,
            None => UNPACKED.unpack(self.entry(name)?)?.into(),
        };
        let mut total = 0;
        self.unpacked.retain(|(_, bytes)| {
            total += bytes.len();
            total <= KEPT
        });
        self.unpacked.push_front((name.to_owned(), bytes.clone()));
        Ok(bytes)
    }
}
