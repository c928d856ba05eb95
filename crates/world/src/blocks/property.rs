//! A game's own facts about a kind of block.

/// The value of something like `hardness`, which Cuesta carries and never reads.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Property {
    /// True or false.
    Flag(bool),
    /// A number, whole or not.
    Number(f64),
    /// Any text.
    Text(String),
    /// Several values.
    List(Vec<Property>),
}

impl Property {
    /// Its value, if it is true or false.
    pub fn as_flag(&self) -> Option<bool> {
        if let Self::Flag(flag) = self { Some(*flag) } else { None }
    }

    /// Its value, if it is a number.
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// Its value, if it is text.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

/// Numbers are equal if their bits are.
impl PartialEq for Property {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Flag(ours), Self::Flag(theirs)) => ours == theirs,
            (Self::Number(ours), Self::Number(theirs)) => ours.to_bits() == theirs.to_bits(),
            (Self::Text(ours), Self::Text(theirs)) => ours == theirs,
            (Self::List(ours), Self::List(theirs)) => ours == theirs,
            _ => false,
        }
    }
}

impl Eq for Property {}
