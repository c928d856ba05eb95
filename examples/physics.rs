//! Rapier drops crates on the hills, and then the ground is dug from under them. There is no camera and no Vulkan.
//!
//! `cargo run --example physics` prints where each crate comes to rest, before and after.

use std::collections::HashMap;

use anyhow::{Context, ensure};
use cuesta_terrain::Landscape;
use cuesta_world::{BlockBox, BlockId, BlockPos, ChunkPos, Colliders, Registry, World};
use rapier3d::prelude::*;

/// The x and z over which each crate is dropped. Two are over the borders of chunks.
const PLACES: [[i32; 2]; 4] = [[10, 10], [63, 40], [-40, 0], [130, -90]];
const PIT_DEPTH: i32 = 6;

struct Game {
    world: World,
    physics: PhysicsWorld,
    crates: Vec<RigidBodyHandle>,
    colliders: Colliders,
    /// Rapier's collider for each chunk.
    ground: HashMap<ChunkPos, ColliderHandle>,
}

impl Game {
    fn block_of(&self, body: RigidBodyHandle) -> BlockPos {
        BlockPos::containing(self.physics.bodies[body].translation().to_array().map(f64::from))
    }

    /// Gives rapier the ground round the crates, as it is now.
    fn update_ground(&mut self) -> anyhow::Result<()> {
        let surroundings = |&body| BlockBox::new(self.block_of(body), self.block_of(body)).grown(8);
        let regions: Vec<BlockBox> = self.crates.iter().map(surroundings).collect();
        for chunk in self.colliders.update(&mut self.world, &regions)? {
            // Removing a collider wakes the bodies that rest on it.
            if let Some(old) = self.ground.remove(&chunk) {
                self.physics.remove_collider(old);
            }
            let boxes = self.colliders.boxes(chunk);
            if !boxes.is_empty() {
                let origin = Vector::from(chunk.origin().to_array().map(|c| c as f32));
                let compound = ColliderBuilder::compound(boxes.iter().map(cuboid).collect());
                self.ground.insert(
                    chunk,
                    self.physics.insert_collider(compound.translation(origin), None),
                );
            }
        }
        Ok(())
    }

    /// Runs until every crate is asleep, and prints the height of each one's base.
    fn settle(&mut self, title: &str) -> anyhow::Result<()> {
        let mut steps = 0;
        while steps == 0 || self.crates.iter().any(|&body| !self.physics.bodies[body].is_sleeping())
        {
            self.update_ground()?;
            self.physics.step();
            steps += 1;
            ensure!(steps < 60 * 60, "the crates are still moving after a minute");
        }
        for &body in &self.crates {
            let BlockPos { x, z, .. } = self.block_of(body);
            let base = self.physics.bodies[body].translation().y - 0.4;
            println!("{title}: the crate at {x} {z} rests at {base:.1}");
        }
        Ok(())
    }
}

/// Rapier may have another version of glam, so vectors cross as arrays.
fn cuboid(&[low, high]: &[glam::Vec3; 2]) -> (Pose, SharedShape) {
    let half = (high - low) / 2.0;
    let centre = Vector::from((low + half).to_array());
    (Pose::from_translation(centre), SharedShape::cuboid(half.x, half.y, half.z))
}

fn main() -> anyhow::Result<()> {
    let registry = Registry::standard();
    let mut game = Game {
        world: World::generated(registry.clone(), Landscape::hills(6, &registry)?),
        physics: PhysicsWorld::new(),
        crates: Vec::new(),
        colliders: Colliders::new(),
        ground: HashMap::new(),
    };
    for [x, z] in PLACES {
        game.world.try_load(BlockPos::new(x, 0, z).chunk().column())?;
        let top = game.world.height(x, z).flatten().context("the hills have ground everywhere")?;
        let start = Vector::new(x as f32 + 0.5, top as f32 + 10.0, z as f32 + 0.5);
        let body = RigidBodyBuilder::dynamic().translation(start);
        game.crates.push(game.physics.insert(body, ColliderBuilder::cuboid(0.4, 0.4, 0.4)).0);
    }
    game.settle("dropped")?;

    for body in game.crates.clone() {
        let place = game.block_of(body);
        let pit = BlockBox::new(place.offset([-1, -PIT_DEPTH, -1]), place.offset([1, 0, 1]));
        game.world.fill(pit, BlockId::AIR)?;
    }
    game.settle("dug under")
}
