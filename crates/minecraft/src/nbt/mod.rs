//! Reading NBT within limits. `fastnbt` does the reading, but it would recurse as deep as a file asks and
//! make as many values, so a [`Walk`] goes over the bytes first.

mod walk;

use std::{borrow::Cow, fmt, marker::PhantomData};

use serde::{Deserialize, Deserializer, de};

pub(crate) use self::walk::{Raw, Walk};
use crate::{Cause, error::Limit};

/// Bytes that are one whole compound, within the limits.
#[derive(Clone, Copy)]
pub(crate) struct Nbt<'a>(&'a [u8]);

impl<'a> Nbt<'a> {
    pub(crate) fn new(bytes: &'a [u8], values: Limit) -> Result<Self, Cause> {
        Walk::at_root(bytes, values)?.skip().map(|()| Self(bytes))
    }

    pub(crate) fn parse<T: Deserialize<'a>>(self) -> Result<T, Cause> {
        fastnbt::from_bytes(self.0).map_err(Cause::damaged)
    }
}

/// A string that is borrowed from the file, unless Java encodes it otherwise than UTF-8 does.
#[derive(Deserialize)]
#[serde(transparent)]
pub(crate) struct Text<'a>(#[serde(borrow)] pub(crate) Cow<'a, str>);

/// The entries of a compound, in the file's order.
pub(crate) struct Entries<K, V>(pub(crate) Vec<(K, V)>);

impl<K, V> Default for Entries<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Deserialize<'de> for Entries<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(EntriesVisitor(PhantomData))
    }
}

struct EntriesVisitor<K, V>(PhantomData<(K, V)>);

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> de::Visitor<'de> for EntriesVisitor<K, V> {
    type Value = Entries<K, V>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a compound")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Entries)
    }
}
