//! A block pack's files: finding them, and keeping them so that a world can carry them.
//!
//! `cuesta-world` reads the TOML itself. `lookup` finds the pictures that it names.

mod lookup;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use cuesta_world::{PackError, Registry};

use crate::{FileError, files, text};

/// A pack's TOML and every picture that it names. Its blocks lie over those of the default pack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockPack {
    pub(crate) toml: String,
    pub(crate) pictures: BTreeMap<String, Arc<[u8]>>,
    pub(crate) paths: Vec<PathBuf>,
}

impl BlockPack {
    /// The largest TOML file, in bytes.
    pub const MAX_TEXT: u64 = 16 << 20;
    /// The most bytes of pictures, all together.
    pub const MAX_PICTURES: u64 = 256 << 20;

    /// Reads and checks a pack. Pictures are found from its folder, in any letter case; a name of
    /// the default pack's that is not there gives that pack's picture.
    ///
    /// # Errors
    /// With the file, the line and what to do.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let bytes = files::read(path, Self::MAX_TEXT)?;
        let not_text = || {
            let cause = format!("a block pack is a TOML file, and {}", text::NOT_TEXT);
            FileError::io(path, std::io::Error::other(cause))
        };
        let toml = text::decode_file(&bytes).ok_or_else(not_text)?.into_owned();
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut pictures = BTreeMap::new();
        let mut paths = vec![path.to_owned()];
        let mut bytes_left = Self::MAX_PICTURES;
        let read_picture = |name: &str| {
            let bytes = match lookup::find_file(folder, name) {
                Ok(found) => {
                    let bytes =
                        files::read(&found, bytes_left).map_err(|error| error.to_string())?;
                    paths.push(found);
                    bytes
                }
                Err(advice) => cuesta_assets::file(name).ok_or(advice)?.to_vec(),
            };
            if pictures.insert(name.to_owned(), bytes.as_slice().into()).is_none() {
                bytes_left = bytes_left.saturating_sub(bytes.len() as u64);
            }
            Ok(bytes)
        };
        let added = Registry::standard().add_pack(&toml, read_picture);
        added.map_err(|cause| FileError::Pack { path: path.to_owned(), cause })?;
        Ok(Self { toml, pictures, paths })
    }

    /// The files that it was read from, to watch for changes. One from a saved world has none.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// The default blocks with this pack over them.
    ///
    /// # Errors
    /// Only for a pack from a saved world that has been tampered with.
    pub fn registry(&self) -> Result<Registry, PackError> {
        let mut registry = Registry::standard();
        let read_picture = |name: &str| match self.pictures.get(name) {
            Some(bytes) => Ok(bytes.to_vec()),
            None => Err(format!("{name:?} is missing")),
        };
        registry.add_pack(&self.toml, read_picture)?;
        Ok(registry)
    }
}
