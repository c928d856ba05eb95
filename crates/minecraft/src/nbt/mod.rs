//! Reading NBT within limits. `fastnbt` does the reading, but it would recurse as deep as a file asks and
//! make as many values, so the bytes are walked once first.

use std::{borrow::Cow, fmt, marker::PhantomData};

use fastnbt::Tag;
use serde::{Deserialize, Deserializer, de};

use crate::{Cause, error::Limit};

/// The game's own limit.
const DEPTH: Limit = Limit { most: 512, what: "levels of nesting" };

/// Bytes that are one whole compound, within the limits.
#[derive(Clone, Copy)]
pub(crate) struct Nbt<'a>(&'a [u8]);

impl<'a> Nbt<'a> {
    pub(crate) fn new(bytes: &'a [u8], values: Limit) -> Result<Self, Cause> {
        let mut walk = Walk { rest: bytes, values: 0, limit: values };
        if walk.tag()? != Tag::Compound {
            return Err(Cause::damaged("it does not start with an NBT compound"));
        }
        walk.skip(Tag::String, 0)?;
        walk.skip(Tag::Compound, 0)?;
        Ok(Self(bytes))
    }

    pub(crate) fn parse<T: Deserialize<'a>>(self) -> Result<T, Cause> {
        fastnbt::from_bytes(self.0).map_err(Cause::damaged)
    }
}

struct Walk<'a> {
    rest: &'a [u8],
    values: u64,
    limit: Limit,
}

impl Walk<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N], Cause> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(cut_short)?;
        self.rest = rest;
        Ok(*bytes)
    }

    fn advance(&mut self, bytes: usize) -> Result<(), Cause> {
        self.rest = self.rest.get(bytes..).ok_or_else(cut_short)?;
        Ok(())
    }

    fn tag(&mut self) -> Result<Tag, Cause> {
        let [tag] = self.take()?;
        Tag::try_from(tag).map_err(|()| Cause::damaged(format!("NBT has no tag {tag}")))
    }

    fn length(&mut self) -> Result<usize, Cause> {
        usize::try_from(i32::from_be_bytes(self.take()?))
            .map_err(|_| Cause::damaged("a length is negative"))
    }

    fn skip_string(&mut self) -> Result<(), Cause> {
        let length = u16::from_be_bytes(self.take()?);
        self.advance(length.into())
    }

    fn skip_array(&mut self, item_bytes: usize) -> Result<(), Cause> {
        let length = self.length()?;
        self.advance(length.saturating_mul(item_bytes))
    }

    fn skip(&mut self, tag: Tag, depth: u64) -> Result<(), Cause> {
        self.values += 1;
        self.limit.check(self.values)?;
        DEPTH.check(depth)?;
        match tag {
            Tag::End => Err(Cause::damaged("a list has items of no type")),
            Tag::Byte => self.advance(1),
            Tag::Short => self.advance(2),
            Tag::Int | Tag::Float => self.advance(4),
            Tag::Long | Tag::Double => self.advance(8),
            Tag::ByteArray => self.skip_array(1),
            Tag::IntArray => self.skip_array(4),
            Tag::LongArray => self.skip_array(8),
            Tag::String => self.skip_string(),
            Tag::List => {
                let item = self.tag()?;
                (0..self.length()?).try_for_each(|_| self.skip(item, depth + 1))
            }
            Tag::Compound => loop {
                let item = self.tag()?;
                if item == Tag::End {
                    return Ok(());
                }
                self.skip_string()?;
                self.skip(item, depth + 1)?;
            },
        }
    }
}

fn cut_short() -> Cause {
    Cause::damaged("its NBT is cut short")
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
