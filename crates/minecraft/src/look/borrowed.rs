//! A pack's textures as tiles, and as materials for the built-in shapes.

use std::io;

use cuesta_world::{AtlasTile, FaceLook, Registry};
use image::RgbaImage;
use rustc_hash::FxHashMap;

use super::material::{Material, tint_of};
use crate::{
    Cause, Resources,
    pack::{Model, Texture},
    tables::{fits, rewrite},
    vanilla::Vanilla,
};

const OTHER_NAMES: &str = include_str!("../../data/pack_textures.txt");
/// The game blends these textures. In any other of its own, a texel is either there or not.
const BLENDED: [&str; 7] =
    ["*stained_glass*", "*tinted_glass*", "*ice*", "*slime*", "*honey*", "*portal*", "*water_*"];
/// Blocks whose underside is that of dirt.
const ON_DIRT: [&str; 4] = ["grass_block", "podzol", "mycelium", "dirt_path"];

/// What the game's own models call the textures of a side, the top, the bottom and the front.
const MODEL_NAMES: [&[&str]; 4] = [
    &[
        "side", "all", "texture", "cross", "crop", "plant", "wall", "pane", "wool", "rail",
        "torch", "pattern",
    ],
    &["top", "end", "up"],
    &["bottom", "end", "down"],
    &["front"],
];

/// Those that a registry has been given.
pub(super) struct Borrowed {
    resources: Resources,
    /// By location, with those that no pack has.
    tiles: FxHashMap<String, Option<AtlasTile>>,
}

impl Borrowed {
    pub(super) fn new(resources: Resources) -> Self {
        Self { resources, tiles: FxHashMap::default() }
    }

    pub(super) fn tile(
        &mut self,
        location: &str,
        registry: &mut Registry,
    ) -> Result<Option<AtlasTile>, Cause> {
        let location = location.trim_start_matches("minecraft:");
        if let Some(&tile) = self.tiles.get(location) {
            return Ok(tile);
        }
        let add = |Texture { frames, rate }| match &*frames {
            [only] => registry.add_picture(only),
            _ => registry.add_animation(&frames, rate),
        };
        let tile = self.texture(location)?.map(add).transpose()?;
        self.tiles.insert(location.to_owned(), tile);
        Ok(tile)
    }

    fn texture(&self, location: &str) -> io::Result<Option<Texture>> {
        let mut texture = self.resources.texture(location)?;
        if !location.contains(':') && !BLENDED.iter().any(|pattern| fits(pattern, location)) {
            texture.iter_mut().flat_map(|texture| &mut texture.frames).for_each(cut_out);
        }
        Ok(texture)
    }

    /// The textures of a model whose boxes are missing.
    pub(super) fn material_of_model(
        &mut self,
        block: &str,
        model: &Model,
        registry: &mut Registry,
    ) -> Result<Option<Material>, Cause> {
        let locations = |names: &[&str]| {
            names.iter().filter_map(|name| model.texture(name)).map(String::from).collect()
        };
        self.material(block, MODEL_NAMES.map(locations), registry)
    }

    /// The textures that the game's own model of a block would name. A part of it may look like another `block`.
    pub(super) fn material_by_name(
        &mut self,
        block: &str,
        vanilla: &Vanilla,
        registry: &mut Registry,
    ) -> Result<Option<Material>, Cause> {
        if self.resources.is_built_in() {
            return Ok(None);
        }
        let names = if block == vanilla.name { vanilla.names().collect() } else { vec![block] };
        for name in names.into_iter().flat_map(|name| texture_names(name, 3)) {
            if let Some(material) = self.material(block, locations(&name, vanilla), registry)? {
                return Ok(Some(material));
            }
        }
        Ok(None)
    }

    /// From the locations to try for a side, the top, the bottom and the front.
    fn material(
        &mut self,
        block: &str,
        [side, top, bottom, front]: [Vec<String>; 4],
        registry: &mut Registry,
    ) -> Result<Option<Material>, Cause> {
        let mut first = |locations: &[String]| {
            let tiles = locations.iter().map(|location| self.tile(location, registry));
            tiles.filter_map(Result::transpose).next().transpose()
        };
        let Some(side) = first(&side)? else { return Ok(None) };
        let top = first(&top)?.unwrap_or(side);
        let dirt = first(ON_DIRT.contains(&block).then(|| "block/dirt".to_owned()).as_slice())?;
        let bottom = first(&bottom)?.or(dirt).unwrap_or(top);
        let tinted = |look: FaceLook| tint_of(block).map_or(look, |tint| look.tint(tint));
        let look = |tile| tinted(FaceLook::textured(tile));
        let mut material = Material {
            side: look(side),
            top: look(top),
            bottom: look(bottom),
            front: first(&front)?.map(look),
        };
        if block == "grass_block" {
            let [side, bottom] = [side, bottom].map(FaceLook::textured);
            let fringe = first(&["block/grass_block_side_overlay".to_owned()])?;
            (material.side, material.bottom) =
                (fringe.map_or(side, |it| tinted(side.overlay(it))), bottom);
        }
        Ok(Some(material))
    }
}

fn cut_out(frame: &mut RgbaImage) {
    frame.pixels_mut().for_each(|pixel| pixel[3] = if pixel[3] < 128 { 0 } else { 255 });
}

/// The names that a block's textures may start with, by so many steps through the table at most.
fn texture_names(block: &str, steps: u8) -> Vec<String> {
    match rewrite(OTHER_NAMES, block).filter(|_| steps > 0).as_deref() {
        Some("-") => Vec::new(),
        Some(others) => {
            others.split('|').flat_map(|other| texture_names(other, steps - 1)).collect()
        }
        None => vec![block.to_owned()],
    }
}

/// Those to try for a side, the top, the bottom and the front.
fn locations(name: &str, vanilla: &Vanilla) -> [Vec<String>; 4] {
    let is_on = ["lit", "powered"].iter().any(|key| vanilla.get(key) == Some("true"));
    let with = |endings: &[&str]| -> Vec<String> {
        let states = if is_on { &["_on", ""][..] } else { &[""] };
        let all = endings.iter().flat_map(|ending| states.iter().map(move |state| (ending, state)));
        all.map(|(ending, state)| format!("block/{name}{ending}{state}")).collect()
    };
    // A crop may have fewer pictures than ages.
    let age = vanilla.get("age").and_then(|age| age.parse::<u8>().ok());
    let stages = age
        .into_iter()
        .flat_map(|age| (0..=age.min(7)).rev())
        .map(|stage| format!("block/{name}_stage{stage}"));
    match vanilla.get("half") {
        Some("upper") => [with(&["_top"]), vec![], vec![], vec![]],
        Some("lower") => [with(&["_bottom"]), vec![], vec![], vec![]],
        _ if vanilla.name.ends_with("_wood") || vanilla.name.ends_with("_hyphae") => {
            [with(&[""]), vec![], vec![], vec![]]
        }
        _ => [
            stages.chain(with(&["_side", "", "_side1"])).collect(),
            with(&["_top", "_end"]),
            with(&["_bottom"]),
            with(&["_front"]),
        ],
    }
}
