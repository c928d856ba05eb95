//! Random block models against a plain reference: in pictures, under rays, and in collisions.

use std::collections::BTreeMap;

use cuesta_renderer::glam::{DMat3, DVec3, IVec3};
use cuesta_world::{Block, BlockModel, Face, FaceLook, Part, Registry, World};
use fastrand::Rng;

use crate::{
    Shot,
    host::{BACKGROUND, Host, PLAIN, SIZE},
};

/// One box of a model, in sixteenths.
#[derive(Clone)]
struct Piece {
    low: IVec3,
    high: IVec3,
    /// About the middle of the block: an axis and degrees. A turn about y comes after it.
    tilt: Option<(usize, i32)>,
    quarter_turns: i32,
    /// The side, before the turn, on which the block must be joined, or must not be.
    when: Option<(Face, bool)>,
    colors: [[u8; 4]; 6],
}

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Rock,
    Model(usize),
}

const ROCK: [u8; 4] = [120, 120, 120, 255];

/// The reference. It knows nothing of culling: every piece is a whole box.
struct Scene {
    models: Vec<Vec<Piece>>,
    cells: BTreeMap<[i32; 3], Cell>,
}

/// A piece in its place.
struct Solid {
    cell: IVec3,
    ends: [DVec3; 2],
    rotation: DMat3,
    colors: [[u8; 4]; 6],
}

struct Hit {
    distance: f64,
    cell: IVec3,
    color: [u8; 4],
}

impl Piece {
    /// Upright ones often reach the block's sides, where they are culled. Tilted ones stay within it.
    fn random(rng: &mut Rng) -> Self {
        let tilt = (rng.u8(..3) == 0).then(|| (rng.usize(..3), rng.i32(-80..80)));
        let mut low = IVec3::from([(); 3].map(|()| rng.i32(-4..8).max(0)));
        let mut high = IVec3::from([(); 3].map(|()| rng.i32(9..21).min(16)));
        if tilt.is_some() {
            (low, high) = (low.max(IVec3::splat(3)), high.min(IVec3::splat(13)));
        }
        if rng.u8(..6) == 0 {
            let axis = rng.usize(..3);
            low[axis] = 8;
            high[axis] = 8;
        }
        let when = rng.bool().then(|| (Face::ALL[rng.usize(..6)], rng.bool()));
        let colors = [(); 6].map(|()| [rng.u8(..), rng.u8(..), rng.u8(..), 255]);
        Self { low, high, tilt, quarter_turns: rng.i32(0..4), when, colors }
    }

    fn part(&self) -> Part {
        let mut part = Part::new(self.low.as_vec3().into(), self.high.as_vec3().into());
        for (face, color) in Face::ALL.into_iter().zip(self.colors) {
            part = part.face(face, FaceLook::colored(color));
        }
        if let Some((axis, degrees)) = self.tilt {
            part = part.tilted(Face::ALL[2 * axis + 1], degrees as f32, [8.0; 3]);
        }
        if let Some((side, is_joined)) = self.when {
            part = part.when_joined(side, is_joined);
        }
        part.turned(Face::PosY, self.quarter_turns)
    }

    fn turn(&self) -> DMat3 {
        DMat3::from_rotation_y(f64::from(90 * self.quarter_turns).to_radians())
    }
}

impl Scene {
    /// Round the origin, where eight chunks meet.
    fn random(rng: &mut Rng) -> Self {
        let model = |rng: &mut Rng| (0..rng.u8(1..5)).map(|_| Piece::random(rng)).collect();
        let models: Vec<_> = (0..5).map(|_| model(rng)).collect();
        let cell = |index: i32| {
            let cell = match rng.usize(..12) {
                0 => Cell::Rock,
                number @ 1..=5 => Cell::Model(number - 1),
                _ => return None,
            };
            Some(([index % 4 - 2, index / 4 % 4 - 2, index / 16 - 2], cell))
        };
        Self { cells: (0..64).filter_map(cell).collect(), models }
    }

    /// All the models are in one group, so they join whatever is not air.
    fn world(&self) -> World {
        let mut registry = Registry::new();
        let rock = registry.color(ROCK).unwrap();
        let add = |(number, pieces): (usize, &Vec<Piece>)| {
            let model = BlockModel::new(pieces.iter().map(Piece::part)).joins("all");
            registry.add(Block::modelled(format!("model {number}"), model)).unwrap()
        };
        let ids: Vec<_> = self.models.iter().enumerate().map(add).collect();
        let mut world = World::new(registry);
        for (&pos, &cell) in &self.cells {
            world
                .set(pos, if let Cell::Model(number) = cell { ids[number] } else { rock })
                .unwrap();
        }
        world
    }

    fn solids(&self) -> Vec<Solid> {
        let mut solids = Vec::new();
        for (&pos, &kind) in &self.cells {
            let cell = IVec3::from(pos);
            let Cell::Model(number) = kind else {
                let ends = [DVec3::splat(-0.5), DVec3::splat(0.5)];
                solids.push(Solid { cell, ends, rotation: DMat3::IDENTITY, colors: [ROCK; 6] });
                continue;
            };
            for piece in &self.models[number] {
                let is_there = piece.when.is_none_or(|(side, is_joined)| {
                    let step = (piece.turn() * IVec3::from(side.normal()).as_dvec3()).round();
                    self.cells.contains_key(&(cell + step.as_ivec3()).to_array()) == is_joined
                });
                let tilt = piece.tilt.map_or(DMat3::IDENTITY, |(axis, degrees)| {
                    DMat3::from_axis_angle(DVec3::AXES[axis], f64::from(degrees).to_radians())
                });
                let ends = [piece.low, piece.high].map(|end| end.as_dvec3() / 16.0 - 0.5);
                let rotation = piece.turn() * tilt;
                solids.extend(is_there.then_some(Solid {
                    cell,
                    ends,
                    rotation,
                    colors: piece.colors,
                }));
            }
        }
        solids
    }
}

impl Solid {
    /// Each face that looks at the ray is tried as a rectangle in its plane.
    fn hits(&self, origin: DVec3, direction: DVec3) -> impl Iterator<Item = Hit> {
        let origin = self.rotation.transpose() * (origin - self.cell.as_dvec3() - 0.5);
        let direction = self.rotation.transpose() * direction;
        (0..3).filter_map(move |axis| {
            let side = usize::from(direction[axis] < 0.0);
            let distance = (self.ends[side][axis] - origin[axis]) / direction[axis];
            let point = origin + direction * distance;
            let is_within =
                |other: usize| (self.ends[0][other]..self.ends[1][other]).contains(&point[other]);
            let is_hit = distance > 0.0 && (0..3).all(|other| other == axis || is_within(other));
            is_hit.then_some(Hit { distance, cell: self.cell, color: self.colors[2 * axis + side] })
        })
    }

    /// The upright box round it, in the world.
    fn bounds(&self) -> [DVec3; 2] {
        let middle =
            self.cell.as_dvec3() + 0.5 + self.rotation * self.ends[0].midpoint(self.ends[1]);
        let half = self.rotation.abs() * (self.ends[1] - self.ends[0]) / 2.0;
        [middle - half, middle + half]
    }
}

/// The nearest hit, and any others in the same plane.
fn nearest(solids: &[Solid], origin: DVec3, direction: DVec3) -> Vec<Hit> {
    let mut hits: Vec<_> = solids.iter().flat_map(|solid| solid.hits(origin, direction)).collect();
    let least = hits.iter().map(|hit| hit.distance).fold(f64::INFINITY, f64::min);
    hits.retain(|hit| hit.distance < least + 1e-4);
    hits
}

fn point(rng: &mut Rng, reach: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| (2.0 * rng.f64() - 1.0) * reach))
}

#[test]
fn pictures_of_random_models_agree_with_the_reference() {
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let scene = Scene::random(&mut rng);
        let solids = scene.solids();
        let mut host = Host::showing(PLAIN, &mut scene.world());
        for _ in 0..4 {
            let shot = Shot::new(5.5 * point(&mut rng, 1.0).normalize(), point(&mut rng, 0.5));
            let image = host.draw(&shot.camera()).0;
            let pixels = image.enumerate_pixels().step_by(7);
            let (mut wrong, mut drawn) = (0, 0);
            for (x, y, pixel) in pixels {
                // A rasteriser places an edge to within a small part of a pixel.
                let centre = shot.ray(x, y);
                let [right, down] =
                    [shot.ray(x + 1, y), shot.ray(x, y + 1)].map(|it| (it - centre) / 8.0);
                let agrees = |aside: DVec3| match &*nearest(&solids, shot.eye, centre + aside) {
                    [] => pixel.0 == BACKGROUND,
                    hits => hits.iter().any(|hit| hit.color == pixel.0),
                };
                wrong +=
                    u32::from(![DVec3::ZERO, right, -right, down, -down].into_iter().any(agrees));
                drawn += u32::from(pixel.0 != BACKGROUND);
            }
            assert!(
                drawn > SIZE[0] * SIZE[1] / 7 / 5 && wrong <= 1,
                "seed {seed}: {wrong} of {drawn}"
            );
        }
    }
}

#[test]
fn rays_at_random_models_agree_with_the_reference() {
    let mut hits = 0;
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let scene = Scene::random(&mut rng);
        let (solids, world) = (scene.solids(), scene.world());
        for _ in 0..200 {
            let origin = 6.0 * point(&mut rng, 1.0).normalize();
            let direction = (point(&mut rng, 2.0) - origin).normalize();
            let expected = nearest(&solids, origin, direction);
            let Some(found) = world.ray(origin, direction, 20.0, |_| true).unwrap() else {
                assert!(expected.is_empty(), "seed {seed}");
                continue;
            };
            let is_it = |hit: &Hit| {
                hit.cell == found.pos.into() && (hit.distance - found.distance).abs() < 1e-4
            };
            assert!(expected.iter().any(is_it), "seed {seed}: {found:?}");
            hits += 1;
        }
    }
    assert!(hits > 3000);
}

#[test]
fn boxes_that_move_among_random_models_stop_where_the_reference_does() {
    let mut stopped = 0;
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let scene = Scene::random(&mut rng);
        let (solids, world) = (scene.solids(), scene.world());
        for _ in 0..100 {
            let (axis, sign) = (rng.usize(..3), if rng.bool() { 1.0 } else { -1.0 });
            let mut low = point(&mut rng, 2.0);
            low[axis] = -4.0 * sign;
            let high = low + point(&mut rng, 0.6).abs() + 0.01;
            let gap = |[from, to]: [DVec3; 2]| {
                let is_in_line =
                    (0..3).all(|it| it == axis || (from[it] < high[it] && low[it] < to[it]));
                is_in_line.then_some(if sign > 0.0 {
                    from[axis] - high[axis]
                } else {
                    low[axis] - to[axis]
                })
            };
            let room = solids.iter().map(Solid::bounds).filter_map(gap).fold(8.0, f64::min);
            let sweep = world.sweep(low, high, DVec3::AXES[axis] * 8.0 * sign).unwrap();
            assert!(
                (sweep.moved[axis] * sign - room).abs() < 1e-5,
                "seed {seed}: {sweep:?}, not {room}"
            );
            stopped += u32::from(room < 8.0);
        }
    }
    assert!(stopped > 1500);
}
