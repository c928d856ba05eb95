//! Values out of TOML, with errors that say where they are and what was probably meant.

use std::{fmt, ops::RangeInclusive};

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::{Property, RegistryError};

pub(super) struct Problem {
    /// In bytes from the start of the text.
    pub(super) at: usize,
    pub(super) text: String,
    /// What the registry said, if that is the cause.
    pub(super) refusal: Option<RegistryError>,
}

impl Problem {
    pub(super) fn new(at: usize, text: impl fmt::Display) -> Self {
        Self { at, text: text.to_string(), refusal: None }
    }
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

pub(super) fn unknown(word: &str, choices: &[&str]) -> String {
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
#[derive(Clone)]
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
                    return Err(Problem::new(at, format!("{known:?} is given twice; keep one")));
                }
                None => return Err(Problem::new(at, unknown(given, keys))),
            }
        }
        Ok(fields)
    }

    pub(super) fn get(&self, key: &str) -> Option<Item<'a>> {
        self.0.iter().find(|(known, _)| *known == key).map(|(_, item)| *item)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Takes the keys of another table, in place of its own of the same names.
    pub(super) fn overlay(&mut self, other: &Self) {
        self.0.retain(|(key, _)| other.get(key).is_none());
        self.0.extend(&other.0);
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
        Problem::new(self.0.span().start, text)
    }

    pub(super) fn refusal(self, error: RegistryError) -> Problem {
        Problem { refusal: Some(error.clone()), ..self.problem(error) }
    }

    pub(super) fn is_table(self) -> bool {
        self.0.get_ref().is_table()
    }

    pub(super) fn list(self, advice: &str) -> Result<Vec<Self>, Problem> {
        let items = self.0.get_ref().as_array().ok_or_else(|| self.problem(advice))?;
        Ok(items.iter().map(Self).collect())
    }

    /// The items of a list, or any other value as a list of one.
    pub(super) fn one_or_many(self) -> Vec<Self> {
        self.list("").unwrap_or_else(|_| vec![self])
    }

    /// A number, whole or not.
    fn as_number(self) -> Option<f64> {
        match self.0.get_ref() {
            DeValue::Integer(digits) => {
                i64::from_str_radix(digits.as_str(), digits.radix()).ok().map(|whole| whole as f64)
            }
            DeValue::Float(digits) => digits.as_str().parse().ok(),
            _ => None,
        }
    }

    pub(super) fn number(self, range: RangeInclusive<f32>) -> Result<f32, Problem> {
        self.as_number()
            .map(|number| number as f32)
            .filter(|number| range.contains(number))
            .ok_or_else(|| {
                self.problem(format!("write a number from {} to {}", range.start(), range.end()))
            })
    }

    pub(super) fn numbers<const N: usize>(
        self,
        range: RangeInclusive<f32>,
    ) -> Result<[f32; N], Problem> {
        let advice = format!("write {N} numbers in square brackets, with commas between them");
        let numbers = self.list(&advice)?.into_iter().map(|item| item.number(range.clone()));
        numbers.collect::<Result<Vec<_>, _>>()?.try_into().map_err(|_| self.problem(advice))
    }

    /// Degrees, as quarter turns.
    pub(super) fn quarters(self) -> Result<i32, Problem> {
        let degrees =
            self.as_number().filter(|degrees| degrees.abs() <= 360.0 && degrees % 90.0 == 0.0);
        let degrees = degrees.ok_or_else(|| self.problem("write a turn as 90, 180 or 270"))?;
        Ok((degrees / 90.0) as i32)
    }

    /// The value of a state, as it stands in a name.
    pub(super) fn word(self) -> Result<String, Problem> {
        match (self.flag(), self.as_number()) {
            (Ok(flag), _) => Ok(flag.to_string()),
            (_, Some(number)) => Ok(number.to_string()),
            _ => self.text().map(String::from),
        }
    }

    pub(super) fn property(self) -> Result<Property, Problem> {
        let advice = "a property is a number, text, true or false, or a list of those";
        match (self.flag(), self.as_number(), self.text()) {
            (Ok(flag), ..) => Ok(Property::Flag(flag)),
            (_, Some(number), _) => Ok(Property::Number(number)),
            (.., Ok(text)) => Ok(Property::Text(text.to_owned())),
            _ => self
                .list(advice)?
                .into_iter()
                .map(Self::property)
                .collect::<Result<_, _>>()
                .map(Property::List),
        }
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
