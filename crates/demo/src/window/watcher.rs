//! Notices when a block pack's files change.
//!
//! A pack is a few dozen files, so looking at them twice a second is cheap, and it works with editors
//! that save by renaming and on network drives.

use std::{
    path::PathBuf,
    time::{Duration, Instant, SystemTime},
};

use cuesta_formats::{BlockPack, FileError};

pub(super) struct Watcher {
    /// The TOML, and then its pictures.
    paths: Vec<PathBuf>,
    seen: Vec<Option<(SystemTime, u64)>>,
    looked: Instant,
    /// The last error. A picture that is missing cannot be watched, so a broken pack is read each time.
    problem: Option<String>,
}

impl Watcher {
    pub(super) fn new(pack: Option<&BlockPack>) -> Self {
        let paths = pack.map(|pack| pack.paths().to_vec()).unwrap_or_default();
        let watcher = Self { paths, seen: Vec::new(), looked: Instant::now(), problem: None };
        Self { seen: watcher.look(), ..watcher }
    }

    fn look(&self) -> Vec<Option<(SystemTime, u64)>> {
        let stamp = |path: &PathBuf| {
            path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()
        };
        self.paths.iter().map(stamp).collect()
    }

    /// The pack or what is wrong with it, if that is news.
    pub(super) fn poll(&mut self) -> Option<Result<BlockPack, FileError>> {
        if self.looked.elapsed() < Duration::from_millis(500) {
            return None;
        }
        let now = self.look();
        self.looked = Instant::now();
        if std::mem::replace(&mut self.seen, now) == self.seen && self.problem.is_none() {
            return None;
        }
        match BlockPack::open(self.paths.first()?) {
            Ok(pack) => {
                // If the list has changed, the next look differs and reads once more, which is harmless.
                self.paths = pack.paths().to_vec();
                self.problem = None;
                Some(Ok(pack))
            }
            Err(error) => {
                (self.problem.replace(error.to_string()) != self.problem).then_some(Err(error))
            }
        }
    }
}
