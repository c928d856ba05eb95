//! The states that a block can be in, and which keys hold in each.

use super::fields::{Item, Problem, unknown};
use crate::blocks::states::State;

/// The most states of one block.
const MAX_STATES: usize = 1024;

/// One key of a block's state, with its values. The first is the default.
pub(super) struct Choice<'a> {
    key: &'a str,
    values: Vec<String>,
}

/// One value for each of a block's choices.
pub(super) struct Chosen<'a> {
    pub(super) choices: &'a [Choice<'a>],
    /// The place of each value among its choice's.
    picks: Vec<usize>,
}

fn is_plain_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_lowercase() || c.is_numeric() || "_-".contains(c))
}

/// From a table such as `{ open = [false, true] }`.
pub(super) fn choices(table: Item<'_>) -> Result<Vec<Choice<'_>>, Problem> {
    let mut choices = Vec::new();
    let mut states = 1;
    for (key, item) in table.entries()? {
        let values = item.list("list its values, with the default first, as in [false, true]")?;
        states *= values.len();
        if !(1..=MAX_STATES).contains(&states) || choices.len() == MAX_STATES.ilog2() as usize {
            return Err(
                item.problem(format!("a block has 1 to {MAX_STATES} states, with up to 10 keys"))
            );
        }
        let values: Vec<_> = values.into_iter().map(Item::word).collect::<Result<_, _>>()?;
        if !is_plain_word(key) || !values.iter().all(|value| is_plain_word(value)) {
            return Err(item.problem("write states in small letters, digits, _ and -"));
        }
        if (1..values.len()).any(|at| values[..at].contains(&values[at])) {
            return Err(item.problem("a value is given twice; keep one"));
        }
        choices.push(Choice { key, values });
    }
    Ok(choices)
}

impl<'a> Chosen<'a> {
    /// Every state, with the default one first.
    pub(super) fn all(choices: &'a [Choice<'a>]) -> impl Iterator<Item = Self> {
        let count = choices.iter().map(|choice| choice.values.len()).product();
        (0..count).map(move |mut rest: usize| {
            let pick = |choice: &Choice| {
                let place = rest % choice.values.len();
                rest /= choice.values.len();
                place
            };
            Self { choices, picks: choices.iter().map(pick).collect() }
        })
    }

    fn values(&self) -> impl Iterator<Item = (&'a Choice<'a>, &'a str)> {
        self.choices
            .iter()
            .zip(&self.picks)
            .map(|(choice, &pick)| (choice, choice.values[pick].as_str()))
    }

    pub(super) fn get(&self, key: &str) -> Option<&'a str> {
        self.values().find(|(choice, _)| choice.key == key).map(|(_, value)| value)
    }

    /// What its name says: the keys that do not have their defaults.
    pub(super) fn named(&self) -> State<'a> {
        let changed = self.values().filter(|(choice, value)| choice.values[0] != *value);
        changed.map(|(choice, value)| (choice.key, value)).collect()
    }

    pub(super) fn defaults(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.choices.iter().map(|choice| (choice.key, choice.values[0].as_str()))
    }
}

/// Some of a block's states.
pub(super) struct When {
    /// For each key that it names, that choice's place among the block's, and whether each value is allowed.
    allowed: Vec<(usize, Vec<bool>)>,
}

impl When {
    /// From a table such as `{ open = true, facing = ["east", "west"] }`.
    pub(super) fn read(table: Item, choices: &[Choice]) -> Result<Self, Problem> {
        let read_key = |(key, item): (&str, Item)| {
            let Some(place) = choices.iter().position(|choice| choice.key == key) else {
                let keys: Vec<_> = choices.iter().map(|choice| choice.key).collect();
                return Err(item.problem(match keys.is_empty() {
                    true => {
                        format!("{key:?} is not a state of this block; declare it in its states")
                    }
                    false => unknown(key, &keys),
                }));
            };
            Ok((place, choices[place].among(item)?))
        };
        Ok(Self { allowed: table.entries()?.map(read_key).collect::<Result<_, _>>()? })
    }

    pub(super) fn holds(&self, state: &Chosen) -> bool {
        self.allowed.iter().all(|(choice, values)| values[state.picks[*choice]])
    }
}

impl Choice<'_> {
    /// For each of its values, whether an item is that or lists it.
    fn among(&self, item: Item) -> Result<Vec<bool>, Problem> {
        let mut is_listed = vec![false; self.values.len()];
        for wanted in item.one_or_many() {
            let word = wanted.word()?;
            let known = || self.values.iter().map(String::as_str).collect::<Vec<_>>();
            let place = self.values.iter().position(|value| *value == word);
            is_listed[place.ok_or_else(|| wanted.problem(unknown(&word, &known())))?] = true;
        }
        Ok(is_listed)
    }
}
