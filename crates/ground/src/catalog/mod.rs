//! The built-in buildings. Each is a short program that lays blocks, with its front to the south.

mod defences;
mod dwellings;
mod plan;
mod yards;

use cuesta_world::{Model, Registry};

use self::plan::Plan;
use crate::GroundError;

pub(crate) type Design = fn(&mut Plan);

pub(crate) const ALL: [(&str, Design); 14] = [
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

pub(crate) fn build(design: Design, registry: &mut Registry) -> Result<Model, GroundError> {
    let mut plan = Plan::default();
    design(&mut plan);
    let blocks = plan.blocks().map(|(pos, name)| Ok((pos.into(), registry.resolve(name)?)));
    Ok(Model::new(blocks.collect::<Result<Vec<_>, GroundError>>()?)?)
}
