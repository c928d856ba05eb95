//! Values out of TOML, with errors that say where they are and what was probably meant.

use std::{fmt, ops::RangeInclusive};

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

pub(super) struct Problem {
    /// In bytes from the start of the text.
    pub(super) at: usize,
    pub(super) text: String,
}

/// The choice that a word is most likely a slip for, if it is near any.
pub(crate) fn most_similar<'a>(
    word: &str,
    choices: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let scored =
        choices.map(|choice| (strsim::jaro_winkler(&word, &choice.to_lowercase()), choice));
    scored
        .filter(|(score, _)| *score > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, best)| best)
}

fn unknown(word: &str, choices: &[&str]) -> String {
    match most_similar(word, choices.iter().copied()) {
        Some(similar) => format!("{word:?} is not known here; did you mean {similar:?}?"),
        None => format!("{word:?} is not known here; use one of {}", choices.join(", ")),
    }
}

/// Letter case, dashes and the spelling of "colour" do not matter in keys and choices.
fn is_word(given: &str, word: &str) -> bool {
    let plain = |text: &str| text.to_lowercase().replace(['-', '_'], "").replace("colour", "color");
    plain(given) == plain(word)
}

#[derive(Clone, Copy)]
pub(super) struct Item<'a>(&'a Spanned<DeValue<'a>>);

/// A table whose keys are all known.
pub(super) struct Fields<'a>(Vec<(&'static str, Item<'a>)>);

impl<'a> Fields<'a> {
    pub(super) fn of_table(table: &'a DeTable<'a>, keys: &[&'static str]) -> Result<Self, Problem> {
        let mut fields = Self(Vec::new());
        for (key, value) in table {
            let at = key.span().start;
            let given = key.get_ref();
            match keys.iter().find(|known| is_word(given, known)) {
                Some(known) if fields.get(known).is_none() => fields.0.push((known, Item(value))),
                Some(known) => {
                    return Err(Problem {
                        at,
                        text: format!("{known:?} is given twice; keep one"),
                    });
                }
                None => return Err(Problem { at, text: unknown(given, keys) }),
            }
        }
        Ok(fields)
    }

    pub(super) fn get(&self, key: &str) -> Option<Item<'a>> {
        self.0.iter().find(|(known, _)| *known == key).map(|(_, item)| *item)
    }

    pub(super) fn read<T>(
        &self,
        key: &str,
        parse: impl FnOnce(Item<'a>) -> Result<T, Problem>,
    ) -> Result<Option<T>, Problem> {
        self.get(key).map(parse).transpose()
    }
}

impl<'a> Item<'a> {
    pub(super) fn problem(self, text: impl fmt::Display) -> Problem {
        Problem { at: self.0.span().start, text: text.to_string() }
    }

    fn table(self) -> Result<&'a DeTable<'a>, Problem> {
        let advice =
            "this should be a table, such as [blocks.NAME] with its keys on the next lines";
        self.0.get_ref().as_table().ok_or_else(|| self.problem(advice))
    }

    pub(super) fn fields(self, keys: &[&'static str]) -> Result<Fields<'a>, Problem> {
        Fields::of_table(self.table()?, keys)
    }

    /// A table's keys and values, in the order of the file.
    pub(super) fn entries(self) -> Result<impl Iterator<Item = (&'a str, Self)>, Problem> {
        Ok(self.table()?.iter().map(|(key, value)| (key.get_ref().as_ref(), Self(value))))
    }

    pub(super) fn pair(self) -> Option<[Self; 2]> {
        let [a, b] = &self.0.get_ref().as_array()?[..] else { return None };
        Some([Self(a), Self(b)])
    }

    pub(super) fn text(self) -> Result<&'a str, Problem> {
        self.0
            .get_ref()
            .as_str()
            .ok_or_else(|| self.problem("write this as text, in double quotes"))
    }

    pub(super) fn flag(self) -> Result<bool, Problem> {
        self.0
            .get_ref()
            .as_bool()
            .ok_or_else(|| self.problem("write true or false, with no quotes"))
    }

    pub(super) fn integer(self, range: RangeInclusive<u32>) -> Result<u32, Problem> {
        let digits = self.0.get_ref().as_integer();
        let value =
            digits.and_then(|digits| u32::from_str_radix(digits.as_str(), digits.radix()).ok());
        value.filter(|value| range.contains(value)).ok_or_else(|| {
            self.problem(format!("write a whole number from {} to {}", range.start(), range.end()))
        })
    }

    pub(super) fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T, Problem> {
        let given = self.text()?;
        let found = choices.iter().find(|(word, _)| is_word(given, word));
        let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
        found.map(|(_, value)| *value).ok_or_else(|| self.problem(unknown(given, &words)))
    }
}
