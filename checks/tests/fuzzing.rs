//! A short, seeded run of each fuzz target, and of damage to a whole file.

#[path = "../fuzz/targets.rs"]
mod targets;

use std::{fs, path::Path, sync::Arc};

use cuesta_formats::{Recipe, WorldFile};
use fastrand::Rng;

use self::targets::TARGETS;

fn scramble(bytes: &mut [u8], rng: &mut Rng) {
    for _ in 0..rng.usize(1..4).min(bytes.len()) {
        let at = rng.usize(..bytes.len());
        bytes[at] = [0, 127, 255, bytes[at] ^ 1, rng.u8(..)][rng.usize(..5)];
    }
}

#[test]
fn every_target_accepts_its_seeds_and_survives_their_scrambles() {
    for target in &TARGETS {
        let seeds = (target.seeds)();
        let mut rng = Rng::with_seed(1);
        let accepted = seeds.iter().filter(|seed| (target.run)(seed)).count();
        assert!(4 * accepted >= 3 * seeds.len(), "{}: {accepted} of {}", target.name, seeds.len());
        for seed in seeds.iter().cycle().take(1500) {
            let mut input = seed.clone();
            scramble(&mut input, &mut rng);
            (target.run)(&input);
        }
    }
}

#[test]
fn a_world_file_with_changed_bytes_gives_an_error_or_the_right_block() {
    let folder = tempfile::tempdir().unwrap();
    let mut rng = Rng::with_seed(1);
    let path = folder.path().join("w.cuesta");
    let sound =
        fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("frozen/format1.cuesta")).unwrap();
    let read = || -> anyhow::Result<Option<String>> {
        let file = WorldFile::open_read_only(&path)?;
        let mut world = Recipe::read(&file)?.world(Default::default())?;
        world.attach(Arc::new(file))?;
        anyhow::ensure!(world.audit()?.damage.is_empty());
        world.load(Default::default());
        Ok(world.get([1, 200, 3]).map(|id| world.registry().get(id).unwrap().name().to_owned()))
    };
    let mut refused = 0;
    for _ in 0..1000 {
        let mut bytes = sound.clone();
        scramble(&mut bytes, &mut rng);
        fs::write(&path, bytes).unwrap();
        match read() {
            Ok(block) => assert_eq!(block.as_deref(), Some("jade")),
            Err(_) => refused += 1,
        }
    }
    assert!((30..970).contains(&refused), "{refused}");
}
