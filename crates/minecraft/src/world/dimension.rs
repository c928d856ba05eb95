//! A dimension's name, and the folders that may hold its regions.

use std::{borrow::Cow, fmt, str::FromStr};

use crate::Cause;

/// One of a world's dimensions. It parses from `overworld`, `nether`, `end` or `namespace:name`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dimension(Cow<'static, str>);

impl Dimension {
    /// Where a game starts.
    pub const OVERWORLD: Self = Self(Cow::Borrowed("minecraft:overworld"));
    /// The Nether.
    pub const NETHER: Self = Self(Cow::Borrowed("minecraft:the_nether"));
    /// The End.
    pub const END: Self = Self(Cow::Borrowed("minecraft:the_end"));

    /// Within the world's folder, the newest layout first: from 26.1, every dimension is under `dimensions`.
    pub(super) fn folders(&self) -> Vec<String> {
        let older: &[&str] = match &*self.0 {
            // The user may also have named the folder of regions itself.
            "minecraft:overworld" => &["region/", ""],
            "minecraft:the_nether" => &["DIM-1/region/"],
            "minecraft:the_end" => &["DIM1/region/"],
            _ => &[],
        };
        let newest = format!("dimensions/{}/region/", self.0.replace(':', "/"));
        [newest].into_iter().chain(older.iter().copied().map(String::from)).collect()
    }
}

impl FromStr for Dimension {
    type Err = Cause;

    fn from_str(name: &str) -> Result<Self, Cause> {
        // The name becomes a path, which must stay inside the world.
        let is_part = |part: &str| {
            let is_allowed = |letter| matches!(letter, 'a'..='z' | '0'..='9' | '_' | '-' | '.');
            part.chars().all(is_allowed) && !matches!(part, "" | "." | "..")
        };
        match (name, name.split_once(':')) {
            ("overworld", _) => Ok(Self::OVERWORLD),
            ("nether" | "the_nether", _) => Ok(Self::NETHER),
            ("end" | "the_end", _) => Ok(Self::END),
            (_, Some((namespace, path))) if is_part(namespace) && path.split('/').all(is_part) => {
                Ok(Self(name.to_owned().into()))
            }
            _ => Err(Cause::Unsupported(format!(
                "{name:?} is not a dimension: give overworld, nether, end or namespace:name"
            ))),
        }
    }
}

impl fmt::Display for Dimension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
