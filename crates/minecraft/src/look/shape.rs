//! A block's boxes, from its family in `data/shapes.txt`, which also explains its own form.

use std::sync::LazyLock;

use cuesta_world::{Block, BlockModel, Face, Part};

use super::material::Material;
use crate::{
    Cause,
    state::State,
    tables::{fits, rows},
    vanilla::Vanilla,
};

/// In the order of quarter turns, counter-clockwise from above.
pub(super) const SIDES: [&str; 4] = ["north", "west", "south", "east"];
const MIDDLE: [f32; 3] = [8.0; 3];

/// Finds the material of a block by its name.
type Materials<'a> = dyn FnMut(&str) -> Result<Material, Cause> + 'a;

pub(super) struct Family {
    /// Its patterns and flags.
    heading: &'static str,
    /// A cube has no list, and what cannot be seen has an empty one.
    pieces: Option<Vec<Piece>>,
}

#[derive(Default)]
struct Piece {
    /// Each key, with the values for which it is there.
    when: Vec<(&'static str, &'static str)>,
    corners: Vec<f32>,
    turn: i32,
    tilt: f32,
    spin: f32,
    looks_as: Option<&'static str>,
    is_cross: bool,
}

static FAMILIES: LazyLock<Vec<Family>> = LazyLock::new(|| {
    let rows: Vec<&str> = rows(include_str!("../../data/shapes.txt")).collect();
    let family = |rows: &[&'static str]| {
        let pieces = rows[1..].iter().map(|row| Piece::parse(row).expect("the table is sound"));
        Family { heading: rows[0], pieces: Some(pieces.collect()) }
    };
    rows.chunk_by(|_, next| next.starts_with(' ')).map(family).collect()
});

impl Family {
    const CUBE: Self = Self { heading: "* +points", pieces: None };

    pub(super) fn of(name: &str) -> &'static Self {
        let has_name =
            |family: &&Self| family.heading.split(' ').any(|pattern| fits(pattern, name));
        FAMILIES.iter().find(has_name).unwrap_or(const { &Self::CUBE })
    }

    pub(super) fn has(&self, flag: &str) -> bool {
        self.heading.split(" +").skip(1).any(|other| other == flag)
    }

    /// Whether its state leaves it to the neighbours which sides are joined.
    pub(super) fn joins_by_itself(&self, vanilla: &Vanilla) -> bool {
        self.has("joins")
            && SIDES.iter().all(|side| matches!(vanilla.get(side), Some("false" | "none")))
    }

    /// A block of these parts, or of a pack's, that behaves as the family does.
    pub(super) fn block(&self, state: &State, parts: Vec<Part>) -> Block {
        let is_loose = self.has("loose") || self.has("plant");
        let parts = parts.into_iter().map(|part| if is_loose { part.solid(false) } else { part });
        let mut model = BlockModel::new(parts);
        if self.has("joins") {
            model = model.joins(self.heading);
        }
        let mut block = Block::modelled(state.name(), model);
        if self.has("plant") || state.block().ends_with("_leaves") {
            block = block.into_plant();
        }
        if self.has("climb") { block.into_climbable() } else { block }
    }

    pub(super) fn parts(
        &self,
        vanilla: &Vanilla,
        materials: &mut Materials,
    ) -> Result<Vec<Part>, Cause> {
        let Some(pieces) = &self.pieces else {
            let material = materials(vanilla.name)?;
            let facing = material.front.and(vanilla.get("facing"));
            return Ok(vec![self.oriented(material.paint(Part::cube()), vanilla, facing)]);
        };
        let mut parts = self.unturned_parts(pieces, vanilla, materials)?;
        if parts.is_empty() {
            parts.push(Part::cube().solid(pieces.is_empty()));
        }
        Ok(parts
            .into_iter()
            .map(|part| self.oriented(part, vanilla, vanilla.get("facing")))
            .collect())
    }

    fn unturned_parts(
        &self,
        pieces: &[Piece],
        vanilla: &Vanilla,
        materials: &mut Materials,
    ) -> Result<Vec<Part>, Cause> {
        let is_top = |key| vanilla.get(key) == Some("top");
        let is_flipped = self.has("flips") && (is_top("half") || is_top("type"));
        let joins_by_itself = self.joins_by_itself(vanilla);
        let holds =
            |key, values: &str| values.split('|').any(|value| vanilla.get(key) == Some(value));
        let mut parts = Vec::new();
        for piece in pieces {
            if !piece.when.iter().all(|&(key, values)| key == "sides" || holds(key, values)) {
                continue;
            }
            let own = piece.parts(materials(piece.looks_as.unwrap_or(vanilla.name))?, is_flipped);
            let Some(&(_, values)) = piece.when.iter().find(|(key, _)| *key == "sides") else {
                parts.extend(own);
                continue;
            };
            for (quarters, side) in (0..).zip(SIDES) {
                let on_side = |part: Part| part.turned(Face::PosY, quarters);
                if holds(side, values) {
                    parts.extend(own.iter().cloned().map(on_side));
                } else if joins_by_itself && values.starts_with("true") {
                    parts.extend(
                        own.iter().map(|part| on_side(part.clone().when_joined(Face::NegZ, true))),
                    );
                }
            }
        }
        Ok(parts)
    }

    /// Turns a part from facing north, or from standing upright, as the state says.
    fn oriented(&self, part: Part, vanilla: &Vanilla, facing: Option<&str>) -> Part {
        let part = match (vanilla.get("axis"), vanilla.get("face"), facing) {
            (Some("x"), ..) => part.turned(Face::PosZ, 1),
            (Some("z"), ..) => part.turned(Face::PosX, 1),
            (_, Some("floor"), _) => part.turned(Face::PosX, 1),
            (_, Some("ceiling"), _) => part.turned(Face::PosX, -1),
            (.., Some("up")) if self.has("points") => part.turned(Face::PosX, 1),
            (.., Some("down")) if self.has("points") => part.turned(Face::PosX, -1),
            _ => part,
        };
        // It counts sixteenths of a turn, clockwise from the south.
        if let Some(rotation) = vanilla.get("rotation").and_then(|text| text.parse::<u8>().ok()) {
            return part.tilted(Face::PosY, 180.0 - 22.5 * f32::from(rotation), MIDDLE);
        }
        part.turned(
            Face::PosY,
            SIDES.iter().position(|&side| facing == Some(side)).unwrap_or(0) as i32,
        )
    }
}

impl Piece {
    fn parse(row: &'static str) -> Option<Self> {
        let mut piece = Self::default();
        for word in row.split_ascii_whitespace() {
            match (word.split_once('='), word.split_once(':')) {
                (Some(condition), _) => piece.when.push(condition),
                (_, Some(("turn", quarters))) => piece.turn = quarters.parse().ok()?,
                (_, Some(("tilt", degrees))) => piece.tilt = degrees.parse().ok()?,
                (_, Some(("spin", degrees))) => piece.spin = degrees.parse().ok()?,
                (_, Some(("as", block))) => piece.looks_as = Some(block),
                _ if word == "cross" => piece.is_cross = true,
                _ => piece.corners.push(word.parse().ok()?),
            }
        }
        (piece.corners.len() == 6).then_some(piece)
    }

    fn parts(&self, material: Material, is_flipped: bool) -> Vec<Part> {
        let corners = self.corners.as_chunks().0;
        let [low, high] =
            [corners[0], corners[1]].map(|[x, y, z]| [x, if is_flipped { 16.0 - y } else { y }, z]);
        if self.is_cross {
            let look = material.on(Face::NegZ).uv([0.0, 0.0, 16.0, 16.0]);
            let plane = Part::new([low[0], low[1], 8.0], [high[0], high[1], 8.0]).faces(look);
            let plane = plane.shaded(false).solid(false);
            return [45.0, -45.0]
                .map(|degrees| plane.clone().tilted(Face::PosY, degrees, MIDDLE))
                .into();
        }
        let middle = [0, 1, 2].map(|axis| low[axis].midpoint(high[axis]));
        let part = if (self.tilt, self.spin) == (0.0, 0.0) {
            material.paint(Part::new(low, high))
        } else {
            // It is painted as if it stood in the middle of the floor, where a torch's picture is.
            let [wide, tall] = [0, 1].map(|axis| high[axis] - low[axis]);
            let look = material.on(Face::NegZ);
            let look = look.uv([
                8.0 - wide / 2.0,
                if tall == 0.0 { 0.0 } else { 16.0 - tall },
                8.0 + wide / 2.0,
                16.0,
            ]);
            Part::new(low, high).faces(look).tilted(Face::PosX, self.tilt, middle).tilted(
                Face::PosY,
                self.spin,
                middle,
            )
        };
        vec![part.turned(Face::PosY, self.turn)]
    }
}
