//! Every mesher on one scene: checked against a brute-force answer, and then timed.

use std::hint::black_box;

use anyhow::ensure;
use cuesta_benches::{Runner, Scene, Timing, race};
use cuesta_mesher::{Mesh, MeshOptions, Mesher, Mode, Simd};
use cuesta_world::{
    BlockId,
    internal::{Plane, Planes, entry_bit, planes_of},
};
use serde::Serialize;

use crate::{
    binary_greedy, block_mesher,
    dense::{Coverage, Dense},
};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Greedy,
    GreedyWithOcclusion,
    Culled,
    Portable,
    /// The same scene with its see-through blocks taken as opaque.
    AllOpaque,
    GreedyPeer,
    CulledPeer,
    Floor,
}

pub(crate) struct Entry<'a> {
    pub(crate) name: String,
    pub(crate) role: Role,
    pub(crate) quad_bytes: u64,
    pub(crate) coverage: Coverage,
    pub(crate) runner: Runner<'a>,
}

#[derive(Clone, Serialize)]
pub(crate) struct Row {
    pub(crate) mesher: String,
    pub(crate) role: Role,
    pub(crate) best_ms: f64,
    pub(crate) median_ms: f64,
    pub(crate) quads: u64,
    pub(crate) bytes: u64,
}

#[derive(Serialize)]
pub(crate) struct Outcome {
    pub(crate) scene: String,
    pub(crate) is_model: bool,
    pub(crate) faces: u64,
    pub(crate) stored_bytes_per_voxel: f64,
    pub(crate) rows: Vec<Row>,
}

impl Outcome {
    pub(crate) fn fastest(&self, role: Role) -> Option<&Row> {
        self.rows
            .iter()
            .filter(|row| row.role == role)
            .min_by(|a, b| a.best_ms.total_cmp(&b.best_ms))
    }

    /// How many times as fast a row is as the fastest peer that does the same job.
    pub(crate) fn speed(&self, row: &Row) -> f64 {
        let culled = matches!(row.role, Role::Culled | Role::CulledPeer);
        let peer = self.fastest(if culled { Role::CulledPeer } else { Role::GreedyPeer });
        peer.map_or(f64::NAN, |peer| peer.best_ms / row.best_ms)
    }

    pub(crate) fn speed_of(&self, role: Role) -> f64 {
        self.fastest(role).map_or(f64::NAN, |row| self.speed(row))
    }
}

pub(crate) fn run(scene: &Scene, is_model: bool, rounds: usize) -> anyhow::Result<Outcome> {
    let dense = Dense::new(scene, is_model);
    let expected = dense.exposed();
    let inputs = binary_greedy::prepare(&dense);

    let plain = MeshOptions::new().ambient_occlusion(false).all_opaque(is_model);
    let mut entries = vec![
        cuesta(scene, "cuesta", Role::Greedy, plain),
        cuesta(
            scene,
            "cuesta with occlusion",
            Role::GreedyWithOcclusion,
            plain.ambient_occlusion(true),
        ),
        cuesta(scene, "cuesta portable", Role::Portable, plain.simd(Simd::PORTABLE)),
        cuesta(scene, "cuesta culled", Role::Culled, plain.mode(Mode::Culled)),
    ];
    entries.extend(binary_greedy::entries(&dense, &inputs));
    entries.extend(block_mesher::entries(&dense));
    for Entry { name, coverage, .. } in &entries {
        ensure!(
            *coverage == expected,
            "{}: {name} covers {coverage:?}, not {expected:?}",
            scene.name
        );
    }
    if !dense.see_through.is_empty() {
        entries.push(cuesta(scene, "cuesta, all opaque", Role::AllOpaque, plain.all_opaque(true)));
    }
    entries.push(floor(scene, plain));

    // One heat finds the peers that could be the fastest. Those and Cuesta then race many times.
    let heat = time(entries.iter_mut().collect(), 1);
    let fastest = |role| {
        heat.iter().filter(|row| row.role == role).map(|row| row.best_ms).fold(f64::MAX, f64::min)
    };
    let in_final = |row: &Row| row.best_ms <= 1.6 * fastest(row.role);
    let finalists =
        entries.iter_mut().zip(&heat).filter(|(_, row)| in_final(row)).map(|(entry, _)| entry);
    let mut finals = time(finalists.collect(), rounds).into_iter();
    let rows =
        heat.iter().filter_map(|row| if in_final(row) { finals.next() } else { Some(row.clone()) });
    Ok(Outcome {
        scene: scene.name.clone(),
        is_model,
        faces: expected.faces,
        stored_bytes_per_voxel: scene.stored_bytes() as f64 / scene.volume() as f64,
        rows: rows.collect(),
    })
}

fn time(entries: Vec<&mut Entry>, rounds: usize) -> Vec<Row> {
    let labels: Vec<_> =
        entries.iter().map(|entry| (entry.name.clone(), entry.role, entry.quad_bytes)).collect();
    let mut runners: Vec<Runner> =
        entries.into_iter().map(|entry| Box::new(&mut entry.runner) as Runner).collect();
    let row = |((mesher, role, quad_bytes), Timing { best, median, count })| Row {
        mesher,
        role,
        best_ms: best * 1e3,
        median_ms: median * 1e3,
        quads: count,
        bytes: u64::saturating_mul(count, quad_bytes),
    };
    labels.into_iter().zip(race(&mut runners, rounds)).map(row).collect()
}

fn cuesta<'a>(scene: &'a Scene, name: &str, role: Role, options: MeshOptions) -> Entry<'a> {
    let mut coverage = Coverage::default();
    scene.mesh(&mut Mesher::new(), &mut Mesh::new(), options, |pos, mesh| {
        for quad in mesh.quads() {
            coverage.add(
                pos.block(quad.min()).to_array(),
                quad.size().map(i32::from),
                quad.face(),
                quad.block().0,
            );
        }
    });
    Entry { name: name.to_owned(), role, quad_bytes: 8, coverage, runner: scene.mesher(options) }
}

/// What no mesher on this storage can beat: reading the layers that hold both air and blocks, and writing as many
/// quads as it has.
fn floor(scene: &Scene, options: MeshOptions) -> Entry<'_> {
    let mut counts = Vec::new();
    let mut quads = Vec::new();
    scene.mesh(&mut Mesher::new(), &mut Mesh::new(), options, |_, mesh| {
        counts.push(mesh.quads().len())
    });
    let runner = Box::new(move || {
        for ((_, chunk), &count) in scene.world.chunks().zip(&counts) {
            let Planes { palette, planes, layers: summaries } = planes_of(chunk);
            let air = palette.iter().position(|&block| block == BlockId::AIR).map_or(0, entry_bit);
            let layers = (0..64).filter(|&y| summaries[y] & air != 0 && summaries[y] != air);
            let layers = layers.flat_map(|y| {
                planes.iter().map(move |plane| &plane.0[Plane::ROWS + 64 * y..][..64])
            });
            let read = layers.fold(0, |all, layer| layer.iter().fold(all, |all, row| all ^ row));
            quads.clear();
            quads.resize(count, read);
            black_box(&quads);
        }
        counts.iter().sum::<usize>() as u64
    });
    Entry {
        name: "memory floor".to_owned(),
        role: Role::Floor,
        quad_bytes: 8,
        coverage: Coverage::default(),
        runner,
    }
}
