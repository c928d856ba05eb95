//! The keys that put pictures and colours on the faces of a block or of one of its parts.

use super::{
    fields::{Fields, Item, Problem},
    textures::{Picture, Textures},
};
use crate::{Face, FaceLook, PlaceTint, Registry, Tint, blocks::registry::parse_color};

/// Each key with the faces that it covers. Later ones win.
const FACES: [(&str, &[Face]); 8] = [
    ("texture", &Face::ALL),
    ("side", &[Face::NegX, Face::PosX, Face::NegZ, Face::PosZ]),
    ("top", &[Face::PosY]),
    ("bottom", &[Face::NegY]),
    ("west", &[Face::NegX]),
    ("east", &[Face::PosX]),
    ("north", &[Face::NegZ]),
    ("south", &[Face::PosZ]),
];

const PLACE_TINTS: [(&str, PlaceTint); 3] =
    [("grass", PlaceTint::Grass), ("foliage", PlaceTint::Foliage), ("water", PlaceTint::Water)];

/// Those keys, and some others.
pub(super) fn keys_with(others: &[&'static str]) -> Vec<&'static str> {
    FACES.iter().map(|(key, _)| *key).chain(["tint"]).chain(others.iter().copied()).collect()
}

pub(super) fn color(item: Item) -> Result<[u8; 4], Problem> {
    let text = format!("#{}", item.text()?.trim_start_matches('#'));
    parse_color(&text).ok_or_else(|| item.problem("write a colour as \"#rrggbb\" or \"#rrggbbaa\""))
}

fn tint(item: Item) -> Result<Tint, Problem> {
    match color(item) {
        Ok([red, green, blue, _]) => Ok(Tint::Fixed([red, green, blue])),
        Err(problem) if item.text()?.starts_with('#') => Err(problem),
        Err(_) => item.choice(&PLACE_TINTS).map(Tint::ByPlace),
    }
}

/// What the looks of one entry of a pack are read with.
pub(super) struct Looks<'a, 'b, 'r> {
    pub(super) registry: &'a mut Registry,
    pub(super) textures: &'a mut Textures<'b, 'r>,
    pub(super) picture: Picture,
}

impl Looks<'_, '_, '_> {
    /// Each face's look: what it is in `faces`, changed by the keys that cover it.
    pub(super) fn faces(
        &mut self,
        fields: &Fields,
        mut faces: [Option<FaceLook>; 6],
    ) -> Result<[Option<FaceLook>; 6], Problem> {
        let tint = fields.read("tint", tint)?;
        faces.iter_mut().flatten().for_each(|look| look.tint = tint.or(look.tint));
        for (key, covered) in FACES {
            let Some(item) = fields.get(key) else { continue };
            for face in covered {
                faces[face.index()] = self.look(item, faces[face.index()], tint)?;
            }
        }
        Ok(faces)
    }

    /// A picture, `false` for no face, or a table. One that names no picture changes the `old` look.
    fn look(
        &mut self,
        item: Item,
        old: Option<FaceLook>,
        shared_tint: Option<Tint>,
    ) -> Result<Option<FaceLook>, Problem> {
        let fresh = |look| FaceLook { tint: shared_tint, ..look };
        if matches!(item.flag(), Ok(false)) {
            return Ok(None);
        }
        if !item.is_table() {
            return Ok(Some(fresh(FaceLook::textured(self.tile(item)?))));
        }
        let fields = item.fields(&["texture", "color", "uv", "turn", "tint", "overlay"])?;
        let tile = fields.read("texture", |item| self.tile(item))?;
        let mut look = match (tile, fields.read("color", color)?) {
            (None, None) => old.ok_or_else(|| item.problem("give it a texture or a color"))?,
            (tile, color) => {
                fresh(FaceLook { tile, ..FaceLook::colored(color.unwrap_or([255; 4])) })
            }
        };
        look.uv = fields.read("uv", |item| item.numbers(0.0..=16.0))?.or(look.uv);
        look.tint = fields.read("tint", tint)?.or(look.tint);
        look.overlay = fields.read("overlay", |item| self.tile(item))?.or(look.overlay);
        Ok(Some(look.turned(fields.read("turn", Item::quarters)?.unwrap_or(0))))
    }

    fn tile(&mut self, item: Item) -> Result<crate::AtlasTile, Problem> {
        self.textures.get(item, self.picture, self.registry)
    }
}
