//! What keys do, and the preferences that are remembered from run to run.

use std::{collections::BTreeMap, fs, path::PathBuf};

use serde::{Deserialize, Serialize};
use winit::keyboard::KeyCode as K;

use crate::output::note;

/// Something that a key can be bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) enum Action {
    Forward,
    Back,
    Left,
    Right,
    Rise,
    Sink,
    Hurry,
    Walk,
    Build,
    Turn,
    Demolish,
    Occupancy,
    Console,
    Save,
    Screenshot,
    Panel,
    Help,
    Freeze,
    View,
    Open,
}

/// Each action's default key, and what it is called.
pub(super) const ACTIONS: [(Action, K, &str); 20] = [
    (Action::Forward, K::KeyW, "Forward"),
    (Action::Back, K::KeyS, "Back"),
    (Action::Left, K::KeyA, "Left"),
    (Action::Right, K::KeyD, "Right"),
    (Action::Rise, K::Space, "Rise, jump"),
    (Action::Sink, K::ShiftLeft, "Sink"),
    (Action::Hurry, K::ControlLeft, "Hurry"),
    (Action::Walk, K::KeyG, "Walk or fly"),
    (Action::Build, K::KeyB, "Build mode"),
    (Action::Turn, K::KeyR, "Turn a building"),
    (Action::Demolish, K::Delete, "Remove a building"),
    (Action::Occupancy, K::KeyO, "Show occupancy"),
    (Action::Console, K::KeyT, "Console"),
    (Action::Save, K::F5, "Save"),
    (Action::Screenshot, K::F2, "Screenshot"),
    (Action::Panel, K::F3, "Figures and settings"),
    (Action::Help, K::F1, "Help"),
    (Action::Freeze, K::KeyF, "Freeze the quadtree"),
    (Action::View, K::KeyV, "Change the view"),
    (Action::Open, K::F4, "Open a file"),
];

/// Keys that also work, unless they have been bound to something else.
const SECOND_KEYS: [(Action, K); 8] = [
    (Action::Forward, K::ArrowUp),
    (Action::Back, K::ArrowDown),
    (Action::Left, K::ArrowLeft),
    (Action::Right, K::ArrowRight),
    (Action::Sink, K::ShiftRight),
    (Action::Hurry, K::ControlRight),
    (Action::Demolish, K::Backspace),
    (Action::Console, K::Backquote),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Preferences {
    pub(super) vsync: bool,
    pub(super) mouse_speed: f64,
    pub(super) invert_look: bool,
    pub(super) has_seen_help: bool,
    /// Those that are not the default.
    pub(super) keys: BTreeMap<Action, K>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            vsync: true,
            mouse_speed: 1.0,
            invert_look: false,
            has_seen_help: false,
            keys: BTreeMap::new(),
        }
    }
}

fn path() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("cuesta").join("preferences.json"))
}

impl Preferences {
    pub(super) fn load() -> Self {
        let Some((path, text)) =
            path().and_then(|path| Some((path.clone(), fs::read_to_string(path).ok()?)))
        else {
            return Self::default();
        };
        let read = serde_json::from_str(text.trim_start_matches('\u{feff}'));
        let read: Self = read
            .inspect_err(|error| note(&format!("{}: {error}; using the defaults", path.display())))
            .unwrap_or_default();
        Self { mouse_speed: read.mouse_speed.clamp(0.1, 10.0), ..read }
    }

    pub(super) fn store(&self) -> anyhow::Result<()> {
        let Some(path) = path() else { return Ok(()) };
        let _ = path.parent().map(fs::create_dir_all);
        Ok(cuesta_formats::write_whole(path, &serde_json::to_vec_pretty(self)?)?)
    }

    fn key(&self, action: Action) -> K {
        self.keys.get(&action).copied().unwrap_or(ACTIONS[action as usize].1)
    }

    pub(super) fn key_name(&self, action: Action) -> String {
        format!("{:?}", self.key(action))
            .replace("Key", "")
            .replace("Digit", "")
            .replace("Control", "Ctrl")
    }

    pub(super) fn action(&self, key: K) -> Option<Action> {
        let bound = ACTIONS.iter().map(|&(action, ..)| (action, self.key(action)));
        bound.chain(SECOND_KEYS).find(|&(_, bound)| bound == key).map(|(action, _)| action)
    }

    /// An action that had the key takes this one's, so none is ever left without.
    pub(super) fn bind(&mut self, action: Action, key: K) {
        if let Some(other) = self.action(key).filter(|&other| self.key(other) == key) {
            self.keys.insert(other, self.key(action));
        }
        self.keys.insert(action, key);
        self.keys.retain(|&action, key| ACTIONS[action as usize].1 != *key);
    }
}

/// The actions whose keys are down.
#[derive(Default)]
pub(super) struct Held(std::collections::HashMap<K, Action>);

impl Held {
    pub(super) fn set(&mut self, key: K, action: Option<Action>) {
        match action {
            Some(action) => self.0.insert(key, action),
            None => self.0.remove(&key),
        };
    }

    pub(super) fn has(&self, action: Action) -> bool {
        self.0.values().any(|&held| held == action)
    }

    /// From −1 to 1: to the right, upwards, and forwards.
    pub(super) fn wish(&self) -> glam::DVec3 {
        let pairs = [
            (Action::Right, Action::Left),
            (Action::Rise, Action::Sink),
            (Action::Forward, Action::Back),
        ];
        pairs
            .map(|(more, less)| f64::from(i8::from(self.has(more)) - i8::from(self.has(less))))
            .into()
    }
}
