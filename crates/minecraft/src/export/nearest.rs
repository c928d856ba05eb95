//! The nearest of Minecraft's blocks to one of Cuesta's.

use cuesta_world::{BlockId, BlockKind, Face, Registry};

use crate::{look::color_of, state::State, tables::look_up, vanilla::Vanilla};

const BY_NAME: &str = include_str!("../../data/nearest.txt");
const DYES: [&str; 16] = [
    "white",
    "orange",
    "magenta",
    "light_blue",
    "yellow",
    "lime",
    "pink",
    "gray",
    "light_gray",
    "cyan",
    "purple",
    "blue",
    "brown",
    "green",
    "red",
    "black",
];
/// Plain cubes that neither fall nor change, besides the dyed ones.
const UNDYED: [&str; 14] = [
    "stone",
    "andesite",
    "diorite",
    "granite",
    "sandstone",
    "red_sandstone",
    "terracotta",
    "clay",
    "coarse_dirt",
    "oak_planks",
    "spruce_planks",
    "birch_planks",
    "dark_oak_planks",
    "packed_ice",
];
const LAMPS: [&str; 3] = ["glowstone", "sea_lantern", "shroomlight"];

pub(super) fn name(registry: &Registry, id: BlockId) -> String {
    let Some(block) = registry.get(id).filter(|_| id != BlockId::AIR) else {
        return "minecraft:air".into();
    };
    let stem = block.name().split('[').next().unwrap_or_default();
    // The game has no namespace for the numeric ids that it never had.
    if stem.contains(':') && !stem.starts_with("legacy:") {
        return block.name().to_owned();
    }
    let state = match look_up(BY_NAME, stem) {
        Some(theirs) => with_state_of(State::parse(theirs), registry, id),
        None => State::parse(&by_color(registry, id)),
    };
    state.name().to_owned()
}

/// Gives it those values of a block of ours that it has keys for.
fn with_state_of(theirs: State, registry: &Registry, id: BlockId) -> State {
    let ours = |key| registry.state(id, key);
    let theirs = match (theirs.block(), ours("facing")) {
        // One of ours faces the wall that it is on, and one of theirs away from it.
        ("minecraft:torch", Some(facing)) if facing != "up" => {
            return State::new("wall_torch", vec![("facing", opposite(facing))]);
        }
        ("minecraft:ladder", Some(facing)) => return theirs.with("facing", opposite(facing)),
        (block, None) if block.ends_with("_stairs") => theirs.with("facing", "north"),
        _ => theirs,
    };
    let has_key =
        |key: &&str| Vanilla::of(&theirs).is_some_and(|vanilla| vanilla.get(key).is_some());
    let keys = ["axis", "facing", "half", "level", "open"].into_iter().filter(has_key);
    keys.filter_map(|key| Some((key, ours(key)?)))
        .fold(theirs.clone(), |state, (key, value)| state.with(key, value))
}

fn opposite(facing: &str) -> &'static str {
    match facing {
        "north" => "south",
        "east" => "west",
        "west" => "east",
        _ => "north",
    }
}

fn by_color(registry: &Registry, id: BlockId) -> String {
    let dyed = |kind| DYES.map(|dye| format!("{dye}_{kind}"));
    let choices: Vec<String> = match registry.kind(id) {
        BlockKind::Liquid => return "water".into(),
        BlockKind::Cross => return "fern".into(),
        _ if registry.get(id).is_some_and(|block| block.glows()) => LAMPS.map(String::from).into(),
        BlockKind::Translucent => dyed("stained_glass").into(),
        _ => [dyed("concrete"), dyed("terracotta")]
            .concat()
            .into_iter()
            .chain(UNDYED.map(String::from))
            .collect(),
    };
    let ours = registry.mean_color(id, Face::PosY);
    // The eye tells greens apart best.
    let distance = |name: &String| {
        let theirs = color_of(name).unwrap_or_default();
        (0..3)
            .map(|channel| {
                [3, 4, 2][channel] * u32::from(ours[channel].abs_diff(theirs[channel])).pow(2)
            })
            .sum::<u32>()
    };
    choices.into_iter().min_by_key(distance).unwrap_or_default()
}
