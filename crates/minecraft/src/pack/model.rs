//! A file in `models`. It takes from its parents the boxes and the textures that it does not give itself.

use std::{collections::BTreeMap, io};

use serde::Deserialize;

use super::Resources;

/// How many parents of a model are followed, and how many textures that only name another.
const MAX_STEPS: usize = 32;

#[derive(Default, Deserialize)]
pub(crate) struct Model {
    parent: Option<String>,
    /// By the names that its faces call them.
    #[serde(default)]
    textures: BTreeMap<String, Sprite>,
    /// There are none if the game draws the block by code, or the parent that has them is missing.
    pub(crate) elements: Option<Vec<Element>>,
}

/// A texture's location, or `#` and the name of another.
#[derive(Deserialize)]
#[serde(untagged)]
enum Sprite {
    Plain(String),
    WithSettings { sprite: String },
}

/// A box, in sixteenths.
#[derive(Deserialize)]
pub(crate) struct Element {
    pub(crate) from: [f32; 3],
    pub(crate) to: [f32; 3],
    pub(crate) rotation: Option<Rotation>,
    pub(crate) shade: Option<bool>,
    #[serde(default)]
    pub(crate) faces: BTreeMap<Side, ElementFace>,
}

/// In degrees, counter-clockwise: about one axis, or about x, y and z in turn.
#[derive(Default, Deserialize, PartialEq)]
#[serde(default)]
pub(crate) struct Rotation {
    pub(crate) origin: Option<[f32; 3]>,
    pub(crate) axis: Option<Axis>,
    pub(crate) angle: f32,
    pub(crate) x: f32,
    pub(crate) y: f32,
    pub(crate) z: f32,
    /// Whether it is stretched to reach as far as it did.
    pub(crate) rescale: bool,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Axis {
    X,
    Y,
    Z,
}

/// In the order of Cuesta's faces.
#[derive(Clone, Copy, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    West,
    East,
    #[serde(alias = "bottom")]
    Down,
    Up,
    North,
    South,
}

#[derive(Deserialize)]
pub(crate) struct ElementFace {
    pub(crate) texture: String,
    pub(crate) uv: Option<[f32; 4]>,
    /// Degrees clockwise.
    #[serde(default)]
    pub(crate) rotation: i32,
    tintindex: Option<i32>,
}

impl ElementFace {
    pub(crate) fn is_tinted(&self) -> bool {
        self.tintindex.is_some_and(|index| index >= 0)
    }
}

impl Resources {
    /// With all that it inherits. One that is missing has nothing.
    pub(crate) fn model(&self, location: &str) -> io::Result<Model> {
        let mut model = Model { parent: Some(location.to_owned()), ..Model::default() };
        for _ in 0..=MAX_STEPS {
            let Some(location) = model.parent.take() else { break };
            let Some(mut parent) = self.model_file(&location)? else { break };
            parent.textures.append(&mut model.textures);
            model = Model { elements: model.elements.or(parent.elements), ..parent };
        }
        Ok(model)
    }

    /// Before 1.13, block states left out the folder.
    fn model_file(&self, location: &str) -> io::Result<Option<Model>> {
        self.json(if location.contains('/') { "models" } else { "models/block" }, location)
    }
}

impl Model {
    /// The location of the texture that it calls by a name.
    pub(crate) fn texture(&self, name: &str) -> Option<&str> {
        let follow = |name: &str| {
            let (Sprite::Plain(sprite) | Sprite::WithSettings { sprite }) =
                self.textures.get(name.trim_start_matches('#'))?;
            Some(&**sprite)
        };
        let steps = std::iter::successors(follow(name), |name| follow(name));
        steps.take(MAX_STEPS).find(|location| !location.starts_with('#'))
    }
}
