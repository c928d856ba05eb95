//! The boxes and planes of a block's model.

use super::{
    fields::{Item, Problem},
    looks::{Looks, color, keys_with},
    variants::{Chosen, When},
};
use crate::{BlockModel, Face, FaceLook, Part};

const KEYS: [&str; 11] = [
    "from", "to", "tilt", "turn", "joined", "unjoined", "when", "solid", "visible", "shaded",
    "color",
];

const AXES: [(&str, Face); 3] = [("x", Face::PosX), ("y", Face::PosY), ("z", Face::PosZ)];

/// `None` is each of the four sides, for a part that is written for the north.
const SIDES: [(&str, Option<Face>); 7] = [
    ("sides", None),
    ("north", Some(Face::NegZ)),
    ("south", Some(Face::PosZ)),
    ("west", Some(Face::NegX)),
    ("east", Some(Face::PosX)),
    ("top", Some(Face::PosY)),
    ("bottom", Some(Face::NegY)),
];

/// The parts in a list that a block has in one state. Their faces start as the block's own.
pub(super) fn read(
    list: Item,
    faces: [Option<FaceLook>; 6],
    state: &Chosen,
    looks: &mut Looks,
) -> Result<Vec<Part>, Problem> {
    let items = list.list(
        "write a model as a list of parts, such as [{ from = [0, 0, 0], to = [16, 8, 16] }]",
    )?;
    if items.len() > BlockModel::MAX_PARTS {
        return Err(list.problem(format!("a model has at most {} parts", BlockModel::MAX_PARTS)));
    }
    let mut parts = Vec::new();
    for item in items {
        add_part(item, faces, state, looks, &mut parts)?;
    }
    Ok(parts)
}

fn add_part(
    item: Item,
    faces: [Option<FaceLook>; 6],
    state: &Chosen,
    looks: &mut Looks,
    parts: &mut Vec<Part>,
) -> Result<(), Problem> {
    let fields = item.fields(&keys_with(&KEYS))?;
    if fields
        .read("when", |when| When::read(when, state.choices))?
        .is_some_and(|when| !when.holds(state))
    {
        return Ok(());
    }
    let Some((from, to)) = fields.read("from", point)?.zip(fields.read("to", point)?) else {
        return Err(
            item.problem("give the part its corners, as from = [X, Y, Z] and to = [X, Y, Z]")
        );
    };
    let flag = |key| Ok::<_, Problem>(fields.read(key, Item::flag)?.unwrap_or(true));
    let mut part = Part::new(from, to).solid(flag("solid")?).shaded(flag("shaded")?);
    if flag("visible")? {
        let plain = fields.read("color", color)?.map(|color| [Some(FaceLook::colored(color)); 6]);
        part.faces = looks.faces(&fields, plain.unwrap_or(faces))?;
        if part.faces == [None; 6] {
            return Err(
                item.problem("this part has no look; give it or its block a texture or a color")
            );
        }
    }
    if let Some(tilt) = fields.get("tilt") {
        part = tilted(part, tilt)?;
    }
    for (axis, quarters) in fields.read("turn", turns)?.unwrap_or_default() {
        part = part.turned(axis, quarters);
    }

    let mut copies = 1;
    for (key, is_joined) in [("joined", true), ("unjoined", false)] {
        if let Some(side) = fields.read(key, |item| item.choice(&SIDES))? {
            part = part.when_joined(side.unwrap_or(Face::NegZ), is_joined);
            copies = if side.is_none() { 4 } else { copies };
        }
    }
    parts.extend((0..copies).map(|quarters| part.clone().turned(Face::PosY, quarters)));
    Ok(())
}

fn point(item: Item) -> Result<[f32; 3], Problem> {
    item.numbers(-16.0..=32.0)
}

fn tilted(part: Part, tilt: Item) -> Result<Part, Problem> {
    let fields = tilt.fields(&["x", "y", "z", "origin"])?;
    let origin = fields.read("origin", point)?.unwrap_or([8.0; 3]);
    AXES.into_iter().try_fold(part, |part, (key, axis)| {
        Ok(match fields.read(key, |item| item.number(-360.0..=360.0))? {
            Some(degrees) => part.tilted(axis, degrees, origin),
            None => part,
        })
    })
}

/// From a table such as `{ x = 90, y = 180 }`: each axis with its quarter turns, in the order x, y, z.
pub(super) fn turns(item: Item) -> Result<Vec<(Face, i32)>, Problem> {
    let fields = item.fields(&["x", "y", "z"])?;
    let turn = |(key, axis)| Ok((axis, fields.read(key, Item::quarters)?.unwrap_or(0)));
    AXES.into_iter().map(turn).collect()
}
