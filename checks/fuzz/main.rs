//! libFuzzer over the target that `CUESTA_FUZZ` names. `scripts/fuzz` builds and runs it.
#![no_main]

mod targets;

use std::{env, fs, sync::LazyLock};

use self::targets::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("CUESTA_FUZZ").expect("CUESTA_FUZZ names a target");
    TARGETS.iter().find(|target| target.name == name).expect("there is such a target")
});

fn sow() {
    let corpus = env::args().next_back().expect("the last argument is the corpus");
    for (number, seed) in (TARGET.seeds)().into_iter().enumerate() {
        // When one input is run again, the argument is that file and not a folder.
        let _ = fs::write(format!("{corpus}/seed-{number}"), seed);
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |input: &[u8]| {
    (TARGET.run)(input);
});
