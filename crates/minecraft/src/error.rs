//! Why a world or a schematic could not be read.

use std::{
    io,
    path::{Path, PathBuf},
};

use cuesta_world::RegistryError;

/// A file, or one chunk in it, could not be read. The message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error(
    "{}{}: {cause}",
    path.display(),
    chunk.map(|[x, z]| format!(", chunk {x}, {z}")).unwrap_or_default()
)]
#[non_exhaustive]
pub struct MinecraftError {
    /// The file. One in a zip is named as if the zip were a folder.
    pub path: PathBuf,
    /// The x and z of Minecraft's own chunk, which is 16 blocks wide, if the fault is in one.
    pub chunk: Option<[i32; 2]>,
    /// What went wrong.
    pub cause: Cause,
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The system could not read it. Another try may succeed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Its bytes make no sense.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// It is past a limit.
    #[error("it has more than the limit of {limit} {what}")]
    Limit {
        /// What there is too much of.
        what: &'static str,
        /// The most that is allowed.
        limit: u64,
    },
    /// It is a folder or a zip, but has nothing that a world has.
    #[error("it is no Minecraft world, since it has no level.dat and no regions")]
    NoWorld,
    /// It is a world of the other edition.
    #[error("it is a world of Bedrock Edition, and only Java Edition can be read")]
    Bedrock,
    /// It is sound, but not what can be read, or not clearly one thing.
    #[error("{0}")]
    Unsupported(String),
    /// The registry refused one of its blocks.
    #[error(transparent)]
    Block(#[from] RegistryError),
}

impl Cause {
    pub(crate) fn damaged(problem: impl ToString) -> Self {
        Self::Damaged(problem.to_string())
    }

    pub(crate) fn in_file(self, path: impl AsRef<Path>) -> MinecraftError {
        MinecraftError { path: path.as_ref().to_owned(), chunk: None, cause: self }
    }
}

/// The most of something that a file may have.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub(crate) most: u64,
    pub(crate) what: &'static str,
}

impl Limit {
    pub(crate) fn check(self, count: u64) -> Result<(), Cause> {
        if count > self.most {
            return Err(Cause::Limit { what: self.what, limit: self.most });
        }
        Ok(())
    }

    /// Reads a stream to its end, unless it has too many bytes.
    pub(crate) fn read(self, stream: impl io::Read) -> Result<Vec<u8>, Cause> {
        let mut bytes = Vec::new();
        io::Read::read_to_end(&mut stream.take(self.most + 1), &mut bytes)?;
        self.check(bytes.len() as u64)?;
        Ok(bytes)
    }

    /// The same for a decompressor, whose own errors mean damage.
    pub(crate) fn unpack(self, stream: impl io::Read) -> Result<Vec<u8>, Cause> {
        self.read(stream).map_err(|cause| match cause {
            Cause::Io(error) if error.raw_os_error().is_none() => Cause::damaged(error),
            cause => cause,
        })
    }
}
