//! A block pack's files: finding them, and keeping them so that a world can carry them.

use std::{
    collections::BTreeMap,
    fs,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use cuesta_world::{PackError, Registry};

use crate::{FileError, error, text};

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
        let bytes = error::read(path, Self::MAX_TEXT)?;
        let not_text = || {
            let cause = format!("a block pack is a TOML file, and {}", text::NOT_TEXT);
            FileError::io(path, std::io::Error::other(cause))
        };
        let toml = text::decode_file(&bytes).ok_or_else(not_text)?.into_owned();
        let (mut pictures, mut paths, mut room) =
            (BTreeMap::new(), vec![path.to_owned()], Self::MAX_PICTURES);
        let read = |name: &str| {
            let bytes = match find(path.parent().unwrap_or(Path::new("")), name) {
                Ok(found) => {
                    error::read(paths.push_mut(found), room).map_err(|error| error.to_string())?
                }
                Err(advice) => cuesta_assets::file(name).ok_or(advice)?.to_vec(),
            };
            if pictures.insert(name.to_owned(), bytes.as_slice().into()).is_none() {
                room = room.saturating_sub(bytes.len() as u64);
            }
            Ok(bytes)
        };
        let added = Registry::standard().add_pack(&toml, read);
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
        let read = |name: &str| {
            self.pictures
                .get(name)
                .map(|bytes| bytes.to_vec())
                .ok_or_else(|| format!("{name:?} is missing"))
        };
        registry.add_pack(&self.toml, read).map(|()| registry)
    }
}

/// The file that a name means, with either kind of slash, or else advice.
fn find(folder: &Path, name: &str) -> Result<PathBuf, String> {
    let mut path = folder.to_owned();
    for part in Path::new(&name.replace('\\', "/")).components() {
        let (Component::Normal(wanted), false) = (part, path.join(part).exists()) else {
            path.push(part);
            continue;
        };
        let wanted = wanted.to_string_lossy().to_lowercase();
        let entries = fs::read_dir(path.join(".")).into_iter().flatten().flatten();
        let mut scored: Vec<(f64, String)> = entries
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .map(|other| (strsim::normalized_levenshtein(&wanted, &other.to_lowercase()), other))
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        match scored.as_slice() {
            [(1.0, a), (1.0, b), ..] => {
                return Err(format!("{name:?} could be {a:?} or {b:?}; write one exactly"));
            }
            [(1.0, same), ..] => path.push(same),
            [(0.6.., near), ..] => {
                return Err(format!("there is no {name:?}; did you mean {near:?}?"));
            }
            _ => return Err(format!("there is no {name:?}; give its path from the pack's folder")),
        }
    }
    Ok(path)
}
