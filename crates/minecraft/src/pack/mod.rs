//! Reading resource packs. What their files mean for a block is in `look`.
//!
//! ```text
//! block_states   `blockstates/*.json`: which models a state has, and how they are turned
//! model          `models/**.json`: boxes and textures, with parents
//! texture        `textures/**.png`, and the animations beside them
//! ```

mod block_states;
mod model;
mod texture;

use std::{
    fmt, fs,
    hash::Hash,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::de::DeserializeOwned;

pub(crate) use self::{
    block_states::{BlockStates, Placement},
    model::{Axis, Element, ElementFace, Model, Side},
    texture::Texture,
};
use crate::{Cause, MinecraftError, error::Limit, files::Files};

const JSON_BYTES: Limit = Limit { most: 4 << 20, what: "bytes in a JSON file" };

/// What blocks look like: resource packs, and under them the built-in look, which gives all that they lack.
///
/// A file of a pack is read when a block first needs it. One that is damaged counts as missing, with a warning
/// through `tracing`.
#[derive(Clone, Default)]
pub struct Resources {
    /// The lowest first.
    packs: Arc<[Pack]>,
}

struct Pack {
    files: Files,
    /// The name of its folder `assets`, with a `/` at the end.
    assets: String,
}

/// A file of one of the packs.
struct Asset<'a> {
    pack: &'a Pack,
    name: String,
    bytes: Vec<u8>,
}

impl Resources {
    /// No packs, so none of the game's files are needed.
    pub fn built_in() -> Self {
        Self::default()
    }

    /// Resource packs or a game's jar, each as a folder or a zip. Later ones lie on top.
    ///
    /// # Errors
    /// If one cannot be read, or has no folder `assets`.
    pub fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, MinecraftError> {
        let open = |path: &Path| Pack::open(path).map_err(|cause| cause.in_file(path));
        let packs = paths.into_iter().map(|path| open(path.as_ref()));
        Ok(Self { packs: packs.collect::<Result<_, _>>()? })
    }

    /// What changes when a pack does. A folder has no such thing.
    pub(crate) fn stamp(&self) -> Option<Vec<impl Hash>> {
        self.packs.iter().map(|pack| pack.files.stamp("")).collect()
    }

    /// From the highest pack that has it.
    pub(crate) fn is_built_in(&self) -> bool {
        self.packs.is_empty()
    }

    fn asset(&self, name: Option<String>, limit: Limit) -> io::Result<Option<Asset<'_>>> {
        let Some(name) = name else { return Ok(None) };
        self.packs.iter().rev().find_map(|pack| pack.asset(&name, limit).transpose()).transpose()
    }

    fn json<T: DeserializeOwned>(&self, folder: &str, location: &str) -> io::Result<Option<T>> {
        let asset = self.asset(file_name(folder, location, "json"), JSON_BYTES)?;
        Ok(asset.and_then(|asset| asset.json()))
    }
}

impl Pack {
    fn open(path: &Path) -> Result<Self, Cause> {
        let no_assets =
            || Cause::Unsupported("it is no resource pack, since it has no folder `assets`".into());
        if fs::metadata(path)?.is_dir() {
            let pack = Self { files: Files::folder(path), assets: "assets/".into() };
            return path.join("assets").is_dir().then_some(pack).ok_or_else(no_assets);
        }
        let files = Files::zip(path)?;
        let names = files.zipped_names();
        // People often zip the pack's folder instead of what is in it.
        let tops = names.iter().filter_map(|name| Some(name.split_once("assets/")?.0));
        let tops = tops.filter(|top| top.is_empty() || top.find('/') == Some(top.len() - 1));
        let top = tops.filter(|&top| top != "__MACOSX/").min().ok_or_else(no_assets)?;
        Ok(Self { assets: format!("{top}assets/"), files })
    }

    /// A failure of the system is an error, since it may pass.
    fn asset(&self, name: &str, limit: Limit) -> io::Result<Option<Asset<'_>>> {
        match self.files.read(&format!("{}{name}", self.assets), limit) {
            Ok(bytes) => Ok(bytes.map(|bytes| Asset { pack: self, name: name.to_owned(), bytes })),
            Err(Cause::Io(error)) => {
                Err(io::Error::other(Cause::Io(error).in_file(self.path(name))))
            }
            Err(cause) => Ok(self.pass_over(name, cause)),
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.files.path(&self.assets).join(name)
    }

    fn pass_over<T>(&self, name: &str, cause: Cause) -> Option<T> {
        tracing::warn!("{}; the built-in look fills in", cause.in_file(self.path(name)));
        None
    }
}

impl Asset<'_> {
    fn json<T: DeserializeOwned>(&self) -> Option<T> {
        let text = cuesta_formats::decode_text(&self.bytes)
            .ok_or_else(|| Cause::damaged("it is not text"));
        self.unless_damaged(
            text.and_then(|text| serde_json::from_str(&text).map_err(Cause::damaged)),
        )
    }

    fn unless_damaged<T>(&self, read: Result<T, Cause>) -> Option<T> {
        read.map_or_else(|cause| self.pack.pass_over(&self.name, cause), Some)
    }
}

/// The file under `assets` of `namespace:path`, unless that would lead out of the pack.
fn file_name(folder: &str, location: &str, extension: &str) -> Option<String> {
    let (namespace, path) = location.split_once(':').unwrap_or(("minecraft", location));
    let name = format!("{namespace}/{folder}/{path}.{extension}");
    let is_plain =
        |part: &str| !part.trim_matches(['.', ' ']).is_empty() && !part.contains([':', '\\', '\0']);
    name.split('/').all(is_plain).then_some(name)
}

impl fmt::Debug for Resources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.packs.iter().map(|pack| pack.files.path(""))).finish()
    }
}
