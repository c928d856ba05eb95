//! A block's file in `blockstates`: one model for each of its variants, or several that each have a condition.

use std::io;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::Resources;
use crate::nbt::Entries;

#[derive(Deserialize)]
pub(crate) struct BlockStates {
    /// By `key=value,…`.
    #[serde(default)]
    variants: Entries<String, Choice>,
    #[serde(default)]
    multipart: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    #[serde(default)]
    when: Map<String, Value>,
    apply: Choice,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Choice {
    One(Placement),
    Random(Vec<Placement>),
}

/// A model, and how it is turned.
#[derive(Clone, Deserialize, PartialEq)]
pub(crate) struct Placement {
    pub(crate) model: String,
    /// Degrees clockwise, as seen from the east. It comes before the turn about y.
    #[serde(default)]
    pub(crate) x: i32,
    /// Degrees clockwise, as seen from above.
    #[serde(default)]
    pub(crate) y: i32,
    /// Whether the textures stay as they would lie on a cube.
    #[serde(default)]
    pub(crate) uvlock: bool,
    weight: Option<u32>,
}

/// Gives the value of a state's key.
type Values<'a> = dyn Fn(&str) -> Option<&'a str> + 'a;

impl Resources {
    pub(crate) fn block_states(&self, block: &str) -> io::Result<Option<BlockStates>> {
        self.json("blockstates", block)
    }
}

impl BlockStates {
    /// The models of one state.
    pub(crate) fn placements(&self, values: &Values) -> Vec<Placement> {
        let fits = |variant: &str| {
            let mut pairs = variant.split(',').filter_map(|pair| pair.split_once('='));
            pairs.all(|(key, wanted)| values(key).is_none_or(|value| is_same(value, wanted)))
        };
        let variant = self.variants.0.iter().find(|(variant, _)| fits(variant));
        let cases = self.multipart.iter().filter(|case| holds(&case.when, values));
        let choices =
            variant.map(|(_, choice)| choice).into_iter().chain(cases.map(|case| &case.apply));
        choices.filter_map(Choice::likeliest).cloned().collect()
    }
}

impl Choice {
    /// The game picks one by chance for each place. One for all lets their faces merge.
    fn likeliest(&self) -> Option<&Placement> {
        match self {
            Self::One(only) => Some(only),
            Self::Random(all) => {
                all.iter().rev().max_by_key(|placement| placement.weight.unwrap_or(1))
            }
        }
    }
}

fn holds(condition: &Map<String, Value>, values: &Values) -> bool {
    condition.iter().all(|(key, wanted)| {
        let mut inner = wanted.as_array().into_iter().flatten().filter_map(Value::as_object);
        match &**key {
            "OR" => inner.any(|condition| holds(condition, values)),
            "AND" => inner.all(|condition| holds(condition, values)),
            _ => {
                // `true` and numbers may be written with quotes or without.
                let wanted = wanted.as_str().map_or_else(|| wanted.to_string(), String::from);
                let mut choices = wanted.trim_start_matches('!').split('|');
                let is_among =
                    values(key).is_some_and(|value| choices.any(|it| is_same(value, it)));
                is_among != wanted.starts_with('!')
            }
        }
    })
}

/// The sides of walls were `true` or `false` until 1.16, and a pack may be older or newer than a world.
fn is_same(value: &str, wanted: &str) -> bool {
    value == wanted
        || matches!(
            (value, wanted),
            ("true", "low") | ("low" | "tall", "true") | ("false", "none") | ("none", "false")
        )
}
