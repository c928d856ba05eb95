//! `level.dat`, of which only the spawn is read.

use cuesta_world::BlockPos;
use fastnbt::IntArray;
use flate2::bufread::GzDecoder;
use serde::Deserialize;

use super::Dimension;
use crate::{Cause, MinecraftError, error::Limit, files::Files, nbt::Nbt};

const BYTES: Limit = Limit { most: 32 << 20, what: "bytes in level.dat" };
const VALUES: Limit = Limit { most: 1 << 21, what: "values in level.dat" };

#[derive(Deserialize)]
struct Level {
    #[serde(rename = "Data")]
    data: Data,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Data {
    spawn_x: Option<i32>,
    spawn_y: Option<i32>,
    spawn_z: Option<i32>,
    /// In place of those, from 1.21.9.
    #[serde(rename = "spawn")]
    spawn: Option<Spawn>,
}

#[derive(Deserialize)]
struct Spawn {
    pos: IntArray,
    dimension: Option<String>,
}

/// `None` if there is no such file, or the spawn is in another dimension. Damage only gets a warning, since the
/// blocks do not depend on it.
pub(super) fn spawn(
    files: &Files,
    name: &str,
    dimension: &Dimension,
) -> Result<Option<BlockPos>, MinecraftError> {
    read(files, name, dimension).map_err(|cause| cause.in_file(files.path(name))).or_else(|error| {
        if matches!(error.cause, Cause::Io(_)) {
            return Err(error);
        }
        tracing::warn!("{error}; the spawn is not known");
        Ok(None)
    })
}

fn read(files: &Files, name: &str, dimension: &Dimension) -> Result<Option<BlockPos>, Cause> {
    let Some(packed) = files.read(name, BYTES)? else { return Ok(None) };
    let bytes = BYTES.unpack(GzDecoder::new(&*packed))?;
    let Level { data } = Nbt::new(&bytes, VALUES)?.parse()?;
    let (pos, its_dimension) = match data.spawn {
        Some(Spawn { pos, dimension }) => (pos.first_chunk().copied(), dimension),
        None => {
            (data.spawn_x.zip(data.spawn_y).zip(data.spawn_z).map(|((x, y), z)| [x, y, z]), None)
        }
    };
    let is_here =
        its_dimension.unwrap_or(Dimension::OVERWORLD.to_string()) == dimension.to_string();
    Ok(pos.filter(|_| is_here).map(BlockPos::from))
}
