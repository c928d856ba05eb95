//! A world's files, in a folder or in a zip. Their names are relative, with `/` between the parts.

use std::{
    collections::VecDeque,
    fs::{self, File},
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

pub(super) trait ReadAndSeek: Read + Seek {}

impl<T: Read + Seek> ReadAndSeek for T {}

pub(super) struct Files {
    /// The folder or the zip.
    root: PathBuf,
    zip: Option<Mutex<Zip>>,
}

struct Zip {
    archive: ZipArchive<BufReader<File>>,
    /// With their separators mended, in the archive's order.
    names: Vec<String>,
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
    pub(super) fn folder(path: &Path) -> Self {
        let root = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        Self { root: root.to_owned(), zip: None }
    }

    pub(super) fn zip(path: &Path) -> Result<Self, Cause> {
        let archive = ZipArchive::new(BufReader::new(File::open(path)?)).map_err(zip_failure)?;
        ENTRIES.check(archive.len() as u64)?;
        // Some Windows programs write their own separator.
        let names = archive.file_names().map(|name| Ok(name?.replace('\\', "/")));
        let names = names.collect::<Result<_, _>>().map_err(zip_failure)?;
        let zip = Zip { archive, names, unpacked: VecDeque::new() };
        Ok(Self { root: path.to_owned(), zip: Some(Mutex::new(zip)) })
    }

    /// What to call a file in a message.
    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// The file on disk that changes when this one does.
    pub(super) fn on_disk(&self, name: &str) -> PathBuf {
        if self.zip.is_some() { self.root.clone() } else { self.path(name) }
    }

    /// Every name in a zip. A folder gives none.
    pub(super) fn zipped_names(&self) -> Vec<String> {
        self.zip.as_ref().map(|zip| zip.lock().names.clone()).unwrap_or_default()
    }

    /// The last parts of the names in a folder, which is `""` or ends with `/`. One that is not there has none.
    pub(super) fn list(&self, folder: &str) -> Result<Vec<String>, Cause> {
        if let Some(zip) = &self.zip {
            let zip = zip.lock();
            let inside = zip.names.iter().filter_map(|name| name.strip_prefix(folder));
            return Ok(inside.filter(|name| !name.contains('/')).map(String::from).collect());
        }
        let entries = match fs::read_dir(self.path(folder)) {
            Err(error) if is_absent(&error) => return Ok(Vec::new()),
            entries => entries?,
        };
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }

    pub(super) fn open(&self, name: &str) -> Result<Box<dyn ReadAndSeek>, Cause> {
        Ok(match &self.zip {
            Some(zip) => Box::new(Cursor::new(zip.lock().unpack(name)?)),
            None => Box::new(File::open(self.path(name))?),
        })
    }

    /// The first bytes of a file, or all that it has. In a zip, no more than those are unpacked.
    pub(super) fn start(&self, name: &str, length: u64) -> Result<Vec<u8>, Cause> {
        let Some(zip) = &self.zip else { return UNPACKED.read(self.open(name)?.take(length)) };
        UNPACKED.unpack(zip.lock().entry(name)?.take(length))
    }
}

pub(super) fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

impl Zip {
    fn entry(&mut self, name: &str) -> Result<impl Read, Cause> {
        let index = self.names.iter().position(|other| other == name);
        let index = index.ok_or(io::Error::from(io::ErrorKind::NotFound))?;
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
