//! From the path that a user gives to the region files of one dimension.

use std::{collections::BTreeMap, fs, path::Path};

use super::{
    Dimension,
    chunk::ChunkNbt,
    compression::Unpacker,
    region::{Header, Region, position_in_name},
};
use crate::{Cause, error::Limit, files::Files};

const REGIONS: Limit = Limit { most: 1 << 16, what: "regions" };
/// The game's world ends at 30 million.
const REACH: Limit = Limit { most: 1 << 26, what: "blocks between a region and the origin" };

/// Each region's file, by its x and z.
pub(super) type RegionNames = BTreeMap<[i32; 2], String>;

pub(super) struct Found {
    pub(super) files: Files,
    pub(super) regions: RegionNames,
    /// The name that its `level.dat` would have. One region has none.
    pub(super) level: Option<String>,
}

pub(super) fn regions(path: &Path, dimension: &Dimension) -> Result<Found, Cause> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let beside = || Files::folder(path.parent().unwrap_or(Path::new("")));
    let is_folder = fs::metadata(path)?.is_dir();
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let found = match extension.to_str() {
        _ if is_folder => in_world(Files::folder(path), dimension)?,
        Some("dat" | "dat_old") => in_world(beside(), dimension)?,
        Some("zip" | "mcworld") => in_world(Files::zip(path)?, dimension)?,
        Some("mca") => {
            let files = beside();
            let position =
                position_in_name(&name).map_or_else(|| position_inside(&files, &name), Ok)?;
            Found {
                files,
                regions: RegionNames::from([(position, name.into_owned())]),
                level: None,
            }
        }
        Some("mcr") => return Err(too_old()),
        _ => {
            let hint =
                "it is not a world: give its folder, its level.dat, a .zip of it or one .mca file";
            return Err(Cause::Unsupported(hint.into()));
        }
    };
    REGIONS.check(found.regions.len() as u64)?;
    found
        .regions
        .keys()
        .flatten()
        .try_for_each(|it| REACH.check(512 * u64::from(it.unsigned_abs())))?;
    Ok(found)
}

fn too_old() -> Cause {
    Cause::Unsupported(
        "it is from before Minecraft 1.2; open it once in the game to convert it".into(),
    )
}

fn in_world(files: Files, dimension: &Dimension) -> Result<Found, Cause> {
    let world = world_in_zip(&files.zipped_names())?;
    for folder in dimension.folders() {
        let names = files.list(&format!("{world}{folder}"))?;
        let region =
            |name: &String| Some((position_in_name(name)?, format!("{world}{folder}{name}")));
        let regions: RegionNames = names.iter().filter_map(region).collect();
        if !regions.is_empty() {
            return Ok(Found { files, regions, level: Some(format!("{world}level.dat")) });
        }
        if names.iter().any(|name| name.ends_with(".mcr")) {
            return Err(too_old());
        }
    }
    // That edition keeps its chunks in a LevelDB database.
    if files.list(&format!("{world}db/"))?.iter().any(|name| name == "CURRENT") {
        return Err(Cause::Bedrock);
    }
    let has = |folder: &str| files.list(&format!("{world}{folder}"));
    if has("region/")?.is_empty() && !has("")?.iter().any(|name| name == "level.dat") {
        return Err(Cause::NoWorld);
    }
    Err(Cause::Unsupported(format!("it has no regions of the dimension {dimension}")))
}

/// The folder of the world in a zip: the outermost that has a `level.dat`, or failing that, a `region`.
fn world_in_zip(names: &[String]) -> Result<String, Cause> {
    let names = || names.iter().filter(|name| !name.starts_with("__MACOSX/"));
    let is_folder = |folder: &&str| folder.is_empty() || folder.ends_with('/');
    let mut worlds: Vec<&str> =
        names().filter_map(|name| name.strip_suffix("level.dat")).filter(is_folder).collect();
    if worlds.is_empty() {
        worlds.extend(
            names().filter_map(|name| Some(name.rsplit_once("region/r.")?.0)).filter(is_folder),
        );
    }
    let depth = |folder: &str| folder.matches('/').count();
    worlds.sort_by_key(|&folder| (depth(folder), folder));
    worlds.dedup();
    match worlds[..] {
        [first, second, ..] if depth(first) == depth(second) => Err(Cause::Unsupported(format!(
            "it has several worlds, such as {first} and {second}; unpack it and give one of them"
        ))),
        _ => Ok(worlds.first().copied().unwrap_or_default().to_owned()),
    }
}

/// Where a region belongs whose file has been renamed: its chunks know.
fn position_inside(files: &Files, name: &str) -> Result<[i32; 2], Cause> {
    let mut region = Region::open(files, name)?;
    let mut unpacker = Unpacker::default();
    let mut first_fault = None;
    for chunk in Header::read(files, name)?.chunks([0, 0]) {
        let parsed = region
            .chunk(chunk, &mut unpacker)
            .and_then(|bytes| bytes.map(ChunkNbt::parse).transpose());
        match parsed.map(|chunk| chunk?.position()) {
            Ok(Some(position)) => return Ok(position.map(|it| it >> 5)),
            Ok(None) => {}
            Err(cause) => first_fault = first_fault.or(Some(cause)),
        }
    }
    first_fault.map_or(Ok([0, 0]), Err)
}
