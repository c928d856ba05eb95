#[test]
fn a_world_from_a_density() -> super::Outcome {
    use cuesta_terrain::{Density, Fbm, Fbm3, HeightSource, Samples3, Spot, Volume};
    use cuesta_world::{GeneratorId, Registry, World};

    struct Skylands {
        ground: Fbm,
        islands: Fbm,
        crags: Fbm3,
    }

    impl Density for Skylands {
        fn fill(&self, samples: Samples3, values: &mut [f32]) {
            // Each noise fills a whole grid at once. The flat ones are the same in every layer.
            let mut ground = vec![0.0; samples.ground.count()];
            let mut islands = ground.clone();
            self.ground.fill(samples.ground, &mut ground);
            self.islands.fill(samples.ground, &mut islands);
            self.crags.fill(samples, values);

            for (y, layer) in samples.by_layer(values) {
                let y = y as f32;
                // Islands are nearly flat over y = 190, and taper slowly under it.
                let taper = (5.0 * (y - 190.0)).max(0.8 * (190.0 - y));
                for ((value, ground), island) in layer.iter_mut().zip(&ground).zip(&islands) {
                    *value = (ground - y + *value).max(island - 80.0 - taper + *value);
                }
            }
        }
    }

    fn skylands(seed: u64) -> Result<World, Box<dyn std::error::Error>> {
        let density = Skylands {
            ground: Fbm::builder(seed)
                .octaves(3)
                .frequency(1.0 / 1400.0)
                .amplitude(110.0)
                .build()?,
            islands: Fbm::builder(seed ^ 1)
                .octaves(3)
                .frequency(1.0 / 330.0)
                .amplitude(230.0)
                .build()?,
            crags: Fbm::builder(seed ^ 2)
                .octaves(4)
                .frequency(1.0 / 90.0)
                .amplitude(60.0)
                .build_3d()?,
        };
        let mut registry = Registry::standard();
        let [grass, soil, rock, sand, water] =
            ["grass", "soil", "rock", "sand", "water"].map(|name| registry.resolve(name));
        let (grass, soil, rock, sand, water) = (grass?, soil?, rock?, sand?, water?);
        let rule = move |spot: Spot| match spot.depth {
            3.. => rock,
            _ if spot.slope > 1 || spot.headroom.is_some_and(|gap| gap < 12) => rock,
            _ if spot.pos.y < 2 => sand,
            0 => grass,
            _ => soil,
        };
        let volume = Volume::new(density, -64..256, rule, &registry)?
            .with_step(2)
            .with_bedrock(rock)
            .with_sea(0, water)
            .with_identity(GeneratorId::new(format!("skylands {seed}"), 1));
        Ok(World::generated(registry, volume))
    }

    let mut world = skylands(1)?;
    world.try_load(cuesta_world::ColumnPos::new(0, 0))?;
    assert_eq!(world.get([0, -100, 0]), world.registry().find("rock"));
    Ok(())
}

#[test]
fn chunks_from_elsewhere() -> super::Outcome {
    use std::{collections::HashMap, sync::Mutex};

    use cuesta_world::*;

    /// The network thread puts each column's bytes here: one chunk, with a byte for each block.
    #[derive(Default)]
    struct Inbox(Mutex<HashMap<ColumnPos, Vec<u8>>>);

    impl Generator for Inbox {
        fn try_generate(&self, column: ColumnPos) -> Generated {
            let Some(bytes) = self.0.lock().unwrap().get(&column).cloned() else {
                return Generated::NotYet; // and send for it, unless that has been done
            };
            match Chunk::from_slice(&bytes, AxisOrder::Xzy) {
                Ok(chunk) => Generated::Ready(Column::from_chunks(BlockId::AIR, 0, vec![chunk])),
                Err(error) => Generated::Damaged(error.into()),
            }
        }

        fn generate(&self, _: ColumnPos) -> Column {
            Column::EMPTY // a world never calls this
        }
    }

    let inbox = std::sync::Arc::new(Inbox::default());
    let mut world = World::generated(Registry::standard(), inbox.clone());
    let column = ColumnPos::new(0, 0);
    assert!(world.try_load(column).is_err_and(|error| error.is_late()));

    inbox.0.lock().unwrap().insert(column, vec![3; 64 * 64 * 64]);
    world.try_load(column)?;
    assert_eq!(world.get([1, 2, 3]), Some(BlockId(3)));
    Ok(())
}

/// This has only to compile.
mod far_tiles_from_chunks {
    use std::{
        fs,
        hash::{DefaultHasher, Hash, Hasher},
        io::ErrorKind,
        path::PathBuf,
    };

    use cuesta_world::*;

    /// 128×128 columns, each a file from `Chunk::to_bytes`.
    struct Folder(PathBuf);

    impl Folder {
        fn file(&self, column: ColumnPos) -> PathBuf {
            self.0.join(format!("{}.{}.chunk", column.x, column.z))
        }
    }

    impl Generator for Folder {
        fn try_generate(&self, column: ColumnPos) -> Generated {
            let mut names = Registry::standard();
            match fs::read(self.file(column)).map(|bytes| Chunk::from_bytes(&bytes, &mut names)) {
                Ok(Ok(chunk)) => {
                    Generated::Named(Column::from_chunks(BlockId::AIR, 0, vec![chunk]), names)
                }
                Ok(Err(error)) => Generated::Damaged(error.into()),
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    Generated::Ready(Column::EMPTY)
                }
                Err(error) => Generated::Failed(error.into()),
            }
        }

        fn stamp(&self, column: ColumnPos) -> Option<u64> {
            let path = self.file(column);
            let written = fs::metadata(&path).ok().map(|data| (data.len(), data.modified().ok()));
            let mut hasher = DefaultHasher::new();
            (path, written).hash(&mut hasher);
            Some(hasher.finish())
        }

        fn bounds(&self) -> Option<BlockBox> {
            Some(BlockBox::new([0; 3], [8191, 63, 8191]))
        }

        fn generate(&self, _: ColumnPos) -> Column {
            Column::EMPTY
        }
    }
}
