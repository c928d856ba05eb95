//! The built-in buildings. Each is a short program that lays blocks, with its front to the south.
//!
//! `plan` has the shapes that they are drawn with. The other files have the buildings, by kind.

mod defences;
mod dwellings;
mod plan;
mod yards;

use self::plan::Plan;

type Draw = fn(&mut Plan);

const ALL: [(&str, Draw); 14] = [
    ("house", dwellings::house),
    ("cottage", dwellings::cottage),
    ("hall", dwellings::hall),
    ("barn", dwellings::barn),
    ("windmill", dwellings::windmill),
    ("farm", yards::farm),
    ("market", yards::market),
    ("well", yards::well),
    ("tower", defences::tower),
    ("wall", defences::wall),
    ("gate", defences::gate),
    ("lantern", yards::lantern),
    ("oak", yards::oak),
    ("pine", yards::pine),
];

/// A built-in building.
pub(crate) struct Design {
    pub(crate) name: &'static str,
    pub(crate) plan: Plan,
}

pub(crate) fn names() -> impl ExactSizeIterator<Item = &'static str> {
    ALL.iter().map(|&(name, _)| name)
}

/// Draws the building of a name, in any letter case.
pub(crate) fn find(name: &str) -> Option<Design> {
    let &(name, draw) = ALL.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    let mut plan = Plan::default();
    draw(&mut plan);
    Some(Design { name, plan })
}
