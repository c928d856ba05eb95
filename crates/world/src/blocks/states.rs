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

    /// A block as it is after quarter turns, counter-clockwise from above: the one that has its
    /// [turned name](Registry::turned_name), or if there is none, itself.
    pub fn turned(&self, id: BlockId, turns: i32) -> BlockId {
        let turned = self.turned_name(id, turns).and_then(|name| {
            let (stem, state) = split(&name);
            self.find_state(stem, state)
        });
        turned.unwrap_or(id)
    }

    /// A block's name after those turns, unless they leave it the same. They change its `facing`, its `axis`,
    /// a `rotation` in sixteenths of a turn clockwise, a `shape` that is made of directions as `north_east` is,
    /// and which of the keys `north`, `west`, `south` and `east` has each value.
    pub fn turned_name(&self, id: BlockId, turns: i32) -> Option<String> {
        let (stem, state) = self.full_state(id)?;
        let turns = (turns & 3) as usize;
        let turn = |(key, value): (&&str, &&str)| {
            (turn_direction(key, turns).to_owned(), turn_value(key, value, turns))
        };
        let pairs: Vec<(String, String)> = state.iter().map(turn).collect();
        let turned: State = pairs.iter().map(|(key, value)| (&**key, &**value)).collect();
        (turned != state).then(|| join(stem, &turned))
    }
}

/// Any other word stays as it is.
fn turn_direction(word: &str, turns: usize) -> &str {
    let from = FACINGS.iter().position(|&known| known == word);
    from.map_or(word, |from| FACINGS[(from + turns) % 4])
}

fn turn_value(key: &str, value: &str, turns: usize) -> String {
    match (key, value, value.parse::<usize>()) {
        ("facing", ..) => turn_direction(value, turns).to_owned(),
        ("axis", "x", _) if turns % 2 == 1 => "z".to_owned(),
        ("axis", "z", _) if turns % 2 == 1 => "x".to_owned(),
        ("rotation", _, Ok(sixteenths @ 0..16)) => ((sixteenths + 16 - 4 * turns) % 16).to_string(),
        ("shape", ..) => {
            let mut words: Vec<&str> =
                value.split('_').map(|it| turn_direction(it, turns)).collect();
            words.sort_by_key(|word| {
                ["north", "south", "east", "west"].iter().position(|it| it == word)
            });
            words.join("_")
        }
        _ => value.to_owned(),
    }
}
