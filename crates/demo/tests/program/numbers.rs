//! Absurd numbers in every option and edit command, and readers that go away.

use std::process::Stdio;

use crate::Desk;

const ABSURD: [&str; 10] = [
    "nan",
    "inf",
    "-inf",
    "0",
    "-1",
    "1e308",
    "1e-308",
    "2147483647",
    "-2147483648",
    "18446744073709551615",
];

#[test]
fn no_option_panics_or_hangs_whatever_its_number() {
    let desk = Desk::new();
    desk.write("h.csv", "5,9\n7,3");
    desk.write("h.r16", [0; 8]);
    let drawn = [
        "--distance #",
        "--detail #",
        "--leaf #",
        "--memory #",
        "--workers #",
        "--fov #",
        "--time #",
        "--msaa #",
        "--eye #,#,#",
        "--eye 0,#,0",
        "--target #,1,#",
        "--seed #",
    ];
    let others = [
        "render h.csv -o a.png --size #x#",
        "mesh ground --cells #",
        "mesh ground --cell-size #",
        "mesh h.csv --height-scale #",
        "mesh h.csv --height-range #",
        "mesh h.csv --spacing #",
        "mesh h.csv --sea-level #",
        "mesh h.r16 --raw-size #x#",
        "mesh hills --region #,#,#,#,#,#",
        "mesh hills --region 0,0,0,#,9,9",
        "mesh hills --region 0,0,0,1,1,1 --seed #",
        "bench noise --rounds #",
    ];
    let drawn =
        drawn.map(|option| format!("render h.csv -o a.png --size 4x4 --view albedo {option}"));
    for pattern in drawn.iter().map(String::as_str).chain(others) {
        for args in ABSURD.map(|number| pattern.replace('#', number)) {
            let output = desk.command(&args).output().unwrap();
            let stderr = String::from_utf8(output.stderr).unwrap();
            let errors = stderr.lines().filter(|line| line.starts_with("error: ")).count();
            assert!(
                matches!((output.status.code(), errors), (Some(0), 0) | (Some(1 | 2), 1)),
                "{args}: {stderr}"
            );
            assert!(errors == 1 || !args.contains("nan") && !args.contains("inf"), "{args}");
        }
    }
}

#[test]
fn every_edit_command_answers_whatever_its_numbers() {
    let commands = [
        "set # # # rock",
        "set 0 # 0 rock",
        "fill # 0 0 # 1 1 rock",
        "sphere # 0 0 3 rock",
        "sphere 0 0 0 # rock",
        "get # # #",
        "height # #",
        "ray # # # 1 0 0 9",
        "ray 0 9 0 # # # 9",
        "ray 0 9 0 0 -1 0 #",
        "stamp m.vox # # #",
        "paint # # path",
        "place well # #",
        "place well 0 0 #",
        "move 1 # # #",
        "move # 9 9",
        "remove #",
        "occupancy # #",
        "discard # # #",
    ];
    // The last two are the edges of the world.
    let numbers = || ABSURD.into_iter().chain(["1073741823", "-1073741824"]);
    let script: Vec<_> =
        commands.iter().flat_map(|line| numbers().map(|n| line.replace('#', n))).collect();
    let desk = Desk::new();
    desk.write("m.vox", crate::vox(&[[0, 0, 0, 1], [9, 9, 9, 1]]));
    for source in ["hills", "ground", "m.vox"] {
        let answers = desk.edit(source, &script.join("\n"));
        assert_eq!(answers.len(), script.len(), "{source}: {}", script[answers.len()]);
        assert!(
            script
                .iter()
                .zip(answers)
                .all(|(line, answer)| answer["ok"] == false || !line.contains("nan"))
        );
    }
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    let desk = Desk::new();
    desk.write("h.csv", "5,9\n7,3");
    for args in [
        "--help",
        "completions bash",
        "inspect h.csv",
        "mesh h.csv",
        "doctor",
        "bench noise --rounds 1",
        "new w.cuesta",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(args).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{args}: {output:?}");
    }
    let script = desk.command("completions fish").output().unwrap().stdout;
    assert!(str::from_utf8(&script).unwrap().contains("-l height-scale"));
}
