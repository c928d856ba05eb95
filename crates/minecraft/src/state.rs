//! One name for a block state, however a file writes it.

use std::fmt;

use serde::{Deserialize, Deserializer, de};

use crate::nbt::{Entries, Text};

/// `namespace:block[key=value,…]`, with the keys sorted.
#[derive(Clone)]
pub(crate) struct State(String);

impl State {
    pub(crate) fn new(block: &str, mut properties: Vec<(&str, &str)>) -> Self {
        properties.sort_unstable();
        let mut name = String::with_capacity(128);
        name.extend([if block.contains(':') { "" } else { "minecraft:" }, block]);
        for (index, (key, value)) in properties.iter().enumerate() {
            name.extend([if index == 0 { "[" } else { "," }, key, "=", value]);
        }
        name.extend((!properties.is_empty()).then_some(']'));
        Self(name)
    }

    /// From the same form with the keys in any order, and perhaps no namespace.
    pub(crate) fn parse(text: &str) -> Self {
        let (block, properties) = text.split_once('[').unwrap_or((text, ""));
        let pairs = properties.trim_end_matches(']').split(',').filter(|pair| !pair.is_empty());
        let pairs = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        Self::new(block, pairs.map(|(key, value)| (key.trim(), value.trim())).collect())
    }

    pub(crate) fn name(&self) -> &str {
        &self.0
    }

    /// The name without the properties.
    pub(crate) fn block(&self) -> &str {
        self.0.split_once('[').map_or(&self.0, |(block, _)| block)
    }

    pub(crate) fn properties(&self) -> impl Iterator<Item = (&str, &str)> {
        let pairs = self.0[self.block().len()..].trim_matches(['[', ']']).split(',');
        pairs.filter_map(|pair| pair.split_once('='))
    }

    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        self.properties().find(|&(other, _)| other == key).map(|(_, value)| value)
    }

    pub(crate) fn with(&self, key: &str, value: &str) -> Self {
        let others = self.properties().filter(|&(other, _)| other != key);
        Self::new(self.block(), others.chain([(key, value)]).collect())
    }

    pub(crate) fn is_air(&self) -> bool {
        let vanilla = self.0.strip_prefix("minecraft:");
        matches!(vanilla, Some("air" | "cave_air" | "void_air" | "structure_void"))
    }
}

/// A state as a palette spells it with a compound. In a list that mixes strings with compounds, a string is
/// wrapped as `{"": name}`.
#[derive(Deserialize)]
struct Spelling<'a> {
    #[serde(borrow, alias = "Name", alias = "")]
    id: Text<'a>,
    #[serde(borrow, default, alias = "Properties")]
    properties: Entries<Text<'a>, Text<'a>>,
}

impl<'de> Deserialize<'de> for State {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StateVisitor)
    }
}

struct StateVisitor;

impl<'de> de::Visitor<'de> for StateVisitor {
    type Value = State;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a block state")
    }

    fn visit_str<E>(self, text: &str) -> Result<State, E> {
        Ok(State::parse(text))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<State, A::Error> {
        let Spelling { id, properties: Entries(pairs) } =
            Spelling::deserialize(de::value::MapAccessDeserializer::new(map))?;
        if pairs.is_empty() {
            return Ok(State::parse(&id.0));
        }
        Ok(State::new(&id.0, pairs.iter().map(|(key, value)| (&*key.0, &*value.0)).collect()))
    }
}
