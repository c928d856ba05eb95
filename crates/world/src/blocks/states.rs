//! A block's state, which is in its name: `door[facing=east,open=true]`.
//!
//! Keys are sorted, and one that has its default value is left out.

use std::collections::BTreeMap;

use crate::{BlockId, Registry};

/// The ways that a block can face, counter-clockwise from above.
pub(crate) const FACINGS: [&str; 4] = ["north", "west", "south", "east"];

/// The value of each key.
pub(crate) type State<'a> = BTreeMap<&'a str, &'a str>;

/// A name's stem, and what it says of its state.
pub(crate) fn split(name: &str) -> (&str, State<'_>) {
    let parts = name.strip_suffix(']').and_then(|name| name.rsplit_once('['));
    let parsed = parts.and_then(|(stem, pairs)| {
        let pair = |text| str::split_once(text, '=').map(|(key, value)| (key.trim(), value.trim()));
        Some((stem, pairs.split(',').map(pair).collect::<Option<_>>()?))
    });
    parsed.unwrap_or((name, State::new()))
}

pub(crate) fn join(stem: &str, state: &State) -> String {
    if state.is_empty() {
        return stem.to_owned();
    }
    let pairs: Vec<_> = state.iter().map(|(key, value)| format!("{key}={value}")).collect();
    format!("{stem}[{}]", pairs.join(","))
}

impl Registry {
    /// The block of this stem and state, in any letter case, whether or not defaults are given.
    pub(super) fn find_state(&self, stem: &str, mut state: State) -> Option<BlockId> {
        self.find_in_any_case(&join(stem, &state)).or_else(|| {
            for (key, default) in self.default_state(stem) {
                state.retain(|given, value| {
                    !(given.eq_ignore_ascii_case(key) && value.eq_ignore_ascii_case(default))
                });
            }
            self.find_in_any_case(&join(stem, &state))
        })
    }

    fn full_state(&self, id: BlockId) -> Option<(&str, State<'_>)> {
        let (stem, mut state) = split(self.get(id)?.name());
        for (key, default) in self.default_state(stem) {
            state.entry(key).or_insert(default);
        }
        Some((stem, state))
    }

    /// The value of one key of a block's state, such as `"true"` for the `"open"` of a door.
    pub fn state(&self, id: BlockId, key: &str) -> Option<&str> {
        self.full_state(id)?.1.get(key).copied()
    }

    /// The block that differs from this one only in having that value, if there is one.
    pub fn with_state(&self, id: BlockId, key: &str, value: &str) -> Option<BlockId> {
        let (stem, mut state) = self.full_state(id)?;
        state.insert(key, value);
        self.find_state(stem, state)
    }

    /// A block as it is after quarter turns, counter-clockwise from above. That changes its `facing`, its
    /// `axis`, and which of the keys `north`, `west`, `south` and `east` has each value.
    pub fn turned(&self, id: BlockId, turns: i32) -> BlockId {
        let turn = |way| match FACINGS.iter().position(|&known| known == way) {
            Some(from) => FACINGS[(from + (turns & 3) as usize) % 4],
            None => way,
        };
        let turn_pair = |(key, value)| match (key, value) {
            ("facing", _) => (key, turn(value)),
            ("axis", "x") if turns & 1 == 1 => (key, "z"),
            ("axis", "z") if turns & 1 == 1 => (key, "x"),
            _ => (turn(key), value),
        };
        let turned = self.full_state(id).and_then(|(stem, state)| {
            let turned: State = state.clone().into_iter().map(turn_pair).collect();
            (turned != state).then(|| self.find_state(stem, turned))?
        });
        turned.unwrap_or(id)
    }
}
