//! The three jobs, and who enters each.

use std::fmt;

use anyhow::{Context, ensure};
use cuesta_benches::{Scene, opacity_table};
use cuesta_mesher::{AxisOrder, MeshOptions, Mode, Simd};
use serde::Serialize;

use crate::{
    binary_greedy::{self, Masks},
    block_mesher::{self, Call, Id},
    contest::{self, Entry, Length, Outcome, Role},
    inputs::{Cut, PeerInput},
    ours,
};

/// The peers are compiled for these.
pub(crate) const EDGES: [u8; 3] = [62, 32, 16];

/// y is the axis that differs, so it is tried in the middle, as the slowest, and as the fastest.
const ORDERS: [AxisOrder; 3] = [AxisOrder::Xyz, AxisOrder::Zxy, AxisOrder::Yxz];

/// These scenes are alike along every axis, so one order is enough.
const ISOTROPIC: [&str; 3] = ["sphere", "random", "checker"];

/// About the most faces that are made into vertices in one run. All of checker's would be 7 GB.
const MAX_VERTEX_FACES: u64 = 4_000_000;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case", tag = "job")]
pub(crate) enum Race {
    Stored,
    Arrays { edge: u8 },
    Vertices { edge: u8 },
}

impl fmt::Display for Race {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stored => write!(f, "Stored chunks to quads"),
            Self::Arrays { edge } => write!(f, "Arrays to quads, edge {edge}"),
            Self::Vertices { edge } => write!(f, "Arrays to vertices, edge {edge}"),
        }
    }
}

/// What the command line asks of every race.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub(crate) length: Length,
    /// Whether to race the calls that another peer beats, on terrain several times over.
    pub(crate) slow_peers: bool,
}

/// Runs these races on one scene, and hands over each outcome. A model's voxels all count as opaque.
pub(crate) fn run(
    scene: &Scene,
    is_model: bool,
    races: &[Race],
    settings: Settings,
    mut each: impl FnMut(Race, Outcome),
) -> anyhow::Result<()> {
    let table = opacity_table(scene.world.registry(), is_model);
    let cuts = EDGES.iter().map(|&edge| Cut::new(&scene.world, edge, &table));
    let cuts = cuts.collect::<anyhow::Result<Vec<_>>>()?;
    ensure!(cuts[0].expected.faces > 0, "it has no faces");
    ensure!(
        cuts.iter().all(|cut| cut.expected == cuts[0].expected),
        "its faces differ from edge to edge"
    );

    let cut_at = |edge| cuts.iter().find(|cut| cut.edge == edge).context("no peer has that edge");
    let orders = if ISOTROPIC.contains(&scene.name.as_str()) { &ORDERS[..1] } else { &ORDERS };
    let rules = Rules { orders, settings };
    for &race in races {
        let outcome = match race {
            Race::Stored => rules.stored(scene, is_model, &cuts),
            Race::Arrays { edge } => rules.arrays(cut_at(edge)?),
            Race::Vertices { edge } => rules.vertices(cut_at(edge)?),
        };
        each(race, outcome.context(race)?);
    }
    Ok(())
}

fn without_occlusion() -> MeshOptions {
    MeshOptions::new().ambient_occlusion(false)
}

struct Rules {
    /// The fast peers race in each of these. Those that are several times slower use the first.
    orders: &'static [AxisOrder],
    settings: Settings,
}

impl Rules {
    fn inputs<I: Id>(&self, cut: &Cut) -> Vec<PeerInput<I>> {
        self.orders.iter().map(|&order| cut.for_peers(order)).collect()
    }

    /// Each mesher starts from the storage that suits it best, so a peer may have any edge, ready
    /// masks, and one byte a voxel.
    fn stored(&self, scene: &Scene, is_model: bool, cuts: &[Cut]) -> anyhow::Result<Outcome> {
        let words: Vec<PeerInput<u16>> = cuts.iter().flat_map(|cut| self.inputs(cut)).collect();
        let bytes: Vec<Vec<PeerInput<u8>>> = cuts.iter().map(|cut| self.inputs(cut)).collect();

        let plain = without_occlusion().all_opaque(is_model);
        let cuesta =
            |name, role, options| Entry::new(name, role, ours::Stored::new(&scene.world, options));
        let mut entries = vec![
            cuesta("cuesta", Role::Greedy, plain),
            cuesta(
                "cuesta with occlusion",
                Role::GreedyWithOcclusion,
                plain.ambient_occlusion(true),
            ),
            cuesta("cuesta culled", Role::Culled, plain.mode(Mode::Culled)),
            cuesta("cuesta portable", Role::Portable, plain.simd(Simd::PORTABLE)),
        ];
        if Simd::detect().is_avx512() {
            entries.push(cuesta("cuesta avx2", Role::Avx2, plain.simd(Simd::avx2()?)));
        }
        if words[0].has_see_through {
            entries.push(cuesta("cuesta, all opaque", Role::AllOpaque, plain.all_opaque(true)));
        }
        entries.push(Entry::new(
            "memory floor",
            Role::Floor,
            ours::Floor::new(&scene.world, plain),
        ));

        entries.extend(words.iter().map(|input| binary_greedy::entry(input, Masks::Ready, false)));
        for orders in &bytes {
            for call in [Call::Binary, Call::BinaryAoSafe] {
                entries.extend(orders.iter().map(|input| block_mesher::entry(input, call, false)));
            }
            entries.push(block_mesher::entry(&orders[0], Call::VisibleFaces, false));
            if self.settings.slow_peers {
                entries.push(block_mesher::entry(&orders[0], Call::Greedy, false));
            }
        }
        contest::run(entries, cuts[0].expected, self.settings.length)
    }

    /// Everyone starts from 16-bit ids, and makes any masks on the clock.
    fn arrays(&self, cut: &Cut) -> anyhow::Result<Outcome> {
        let inputs = self.inputs::<u16>(cut);
        let mut entries = vec![
            Entry::new("cuesta", Role::Greedy, ours::Arrays::new(cut, without_occlusion())),
            Entry::new(
                "cuesta with occlusion",
                Role::GreedyWithOcclusion,
                ours::Arrays::new(cut, MeshOptions::new()),
            ),
        ];
        for input in &inputs {
            entries.push(binary_greedy::entry(input, Masks::Vectorized, false));
            entries.push(block_mesher::entry(input, Call::Binary, false));
            entries.push(block_mesher::entry(input, Call::BinaryAoSafe, false));
        }
        if self.settings.slow_peers {
            entries.push(binary_greedy::entry(&inputs[0], Masks::Helpers, false));
            entries.push(binary_greedy::entry(&inputs[0], Masks::None, false));
            entries.push(block_mesher::entry(&inputs[0], Call::Greedy, false));
        }
        contest::run(entries, cut.expected, self.settings.length)
    }

    /// The same, and then everyone fills the same vertex and index buffers.
    fn vertices(&self, whole: &Cut) -> anyhow::Result<Outcome> {
        let step = whole.expected.faces.div_ceil(MAX_VERTEX_FACES) as usize;
        let thinned = (step > 1).then(|| whole.thinned(step)).transpose()?;
        let cut = thinned.as_ref().unwrap_or(whole);

        let inputs = self.inputs::<u16>(cut);
        let mut entries =
            vec![Entry::new("cuesta", Role::Greedy, ours::Vertices::new(cut, without_occlusion()))];
        for input in &inputs {
            entries.push(binary_greedy::entry(input, Masks::Vectorized, true));
            entries.push(block_mesher::entry(input, Call::Binary, true));
        }
        if self.settings.slow_peers {
            entries.push(block_mesher::entry(&inputs[0], Call::Greedy, true));
        }
        contest::run(entries, cut.expected, self.settings.length)
    }
}
