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
    choices: &'a [Choice<'a>],
    /// Counts through every combination, with the first choice running fastest.
    number: usize,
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
        (0..count).map(move |number| Self { choices, number })
    }

    fn values(&self) -> impl Iterator<Item = (&'a Choice<'a>, &'a str)> {
        let mut rest = self.number;
        self.choices.iter().map(move |choice| {
            let value = &choice.values[rest % choice.values.len()];
            rest /= choice.values.len();
            (choice, value.as_str())
        })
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

/// Whether a state is one of those in a table such as `{ open = true, facing = ["east", "west"] }`.
pub(super) fn matches(when: Item, state: &Chosen) -> Result<bool, Problem> {
    let mut all_match = true;
    for (key, item) in when.entries()? {
        let Some((choice, value)) = state.values().find(|(choice, _)| choice.key == key) else {
            let keys: Vec<_> = state.choices.iter().map(|choice| choice.key).collect();
            return Err(item.problem(match keys.is_empty() {
                true => format!("{key:?} is not a state of this block; declare it in its states"),
                false => unknown(key, &keys),
            }));
        };
        let mut is_among = false;
        for wanted in item.one_or_many() {
            let word = wanted.word()?;
            if !choice.values.contains(&word) {
                let values: Vec<_> = choice.values.iter().map(String::as_str).collect();
                return Err(wanted.problem(unknown(&word, &values)));
            }
            is_among |= word == value;
        }
        all_match &= is_among;
    }
    Ok(all_match)
}
