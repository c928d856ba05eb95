//! `cuesta edit`

use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use serde_json::{Value, json};

use crate::Desk;

fn answers(script: impl AsRef<[u8]>) -> (Vec<Value>, Option<i32>) {
    let desk = Desk::new();
    desk.write("script.txt", script);
    let output = desk.command("edit hills script.txt --json").output().unwrap();
    let lines = String::from_utf8(output.stdout).unwrap();
    (lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect(), output.status.code())
}

#[test]
fn every_command_gives_its_answer() {
    let steps = [
        ("fill -2 5000 -2 2 5001 2 rock", json!({ "changed": 50 })),
        ("set 0 5001 0 #A0522D", json!({ "changed": 1 })),
        ("set 0 5001 0 #a0522d", json!({ "changed": 0 })),
        ("get 0 5001 0", json!({ "block": "#a0522d" })),
        ("height -2 2", json!({ "height": 5002 })),
        ("ray 200.5 5000.5 0.5 -1 0 0 500", json!({ "hit": [2, 5000, 0], "normal": [1, 0, 0] })),
        ("ray 0 6000 0 0 1 0 500", json!({ "hit": null, "normal": null })),
        ("sphere 1000000000 -4000 -1000000000 1 air", json!({ "changed": 7 })),
        ("undo", json!({})),
        ("get 1000000000 -4000 -1000000000", json!({ "block": "rock" })),
        ("redo", json!({})),
        ("get 1000000000 -4001 -1000000000", json!({ "block": "air" })),
    ];
    let (found, status) =
        answers(steps.iter().map(|step| format!("{}\n", step.0)).collect::<String>());
    for ((command, mut expected), found) in steps.into_iter().zip(&found) {
        expected["ok"] = json!(true);
        assert_eq!(*found, expected, "{command}");
    }
    assert_eq!((found.len(), status), (12, Some(0)));
}

#[test]
fn a_refused_command_says_why_changes_nothing_and_does_not_stop_the_script() {
    let long = format!("get {}", "1".repeat(9000));
    let refused = [
        ("undo", "nothing to undo"),
        ("dig 1 2 3", "no command \"dig\""),
        ("set 1 2", "set X Y Z BLOCK"),
        ("set 1 2,5 3 rock", "Y must be a whole number"),
        ("set 1 2 3 \"it's \\ odd\"", "no block named"),
        ("set 1 2 3 \"rock", "quote"),
        ("fill 0 0 0 999999 9 9 rock", "limit is 2048"),
        ("sphere 0 0 0 nan rock", "radius"),
        ("sphere 0 0 0 1,000 rock", "such as 2.5"),
        ("get 0 999999 0", "not within the world"),
        ("ray 0 0 0 0 0 0 5", "direction"),
        ("ray 0 0 0 1 0 0 inf", "reach"),
        (&long, "limit of 4096"),
        ("undo", "nothing to undo"),
    ];
    let (found, status) = answers(refused.map(|step| step.0).join("\n"));
    assert_eq!((found.len(), status), (refused.len(), Some(1)));
    for (line, ((_, cause), found)) in (1..).zip(refused.iter().zip(found)) {
        let error = found["error"].as_str().unwrap();
        assert!(
            found["ok"] == false
                && error.starts_with(&format!("line {line}: "))
                && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_script_saved_another_way_gives_the_same_answers() {
    let plain = "# café\nset 1 5000 3 glass\n\nget 1 5000 3\n";
    let expected = (
        vec![json!({ "ok": true, "changed": 1 }), json!({ "ok": true, "block": "glass" })],
        Some(0),
    );
    let marked = format!("\u{feff}{}", plain.replace('\n', "\r\n"));
    for script in [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into_bytes(),
        plain.replace('\n', "\r").into_bytes(),
        plain.chars().map(|c| c as u8).collect(),
        "\"# café\";;\n;;;\nset;1;5000;3;glass;\nget;1;5000;3;;\n".into(),
        "set,1,5000,3,“glass”,\n,,,,\nget 1, 5000, 3".into(),
        plain.to_uppercase().replace(' ', " \t").trim_end().into(),
    ] {
        assert_eq!(answers(script), expected);
    }
}

#[test]
fn accented_names_in_windows_1252_are_read_and_what_is_not_text_is_refused() {
    let desk = Desk::new();
    for name in ["château", "niño", "crème", "Größe", "å", "são", "þing", "Ø", "é", "città"]
    {
        desk.write(&format!("{name}.vox"), crate::vox(&[[0, 0, 0, 1]]));
        desk.write(
            "s.txt",
            format!("stamp {name}.vox 0 9 0").chars().map(|c| c as u8).collect::<Vec<_>>(),
        );
        assert_eq!(desk.json("edit ground s.txt")["changed"], 1, "{name}");
    }
    desk.write("s.txt", b"get\0 1 2 3");
    assert!(
        crate::failure(&mut desk.command("edit ground s.txt")).contains("save the script as UTF-8")
    );
}

#[test]
fn each_answer_comes_before_the_next_command_is_sent() {
    let desk = Desk::new();
    let mut child = desk
        .command("edit blockland --json")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    for (command, answer) in [
        ("get 0 300 0", r#"{"ok":true,"block":"air"}"#),
        ("height -1 0", r#"{"ok":true,"height":null}"#),
    ] {
        writeln!(input, "{command}").unwrap();
        assert_eq!(output.next().unwrap().unwrap(), answer);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_decimal_comma_and_a_path_with_spaces_and_accents_are_read() {
    let desk = Desk::new();
    desk.write("mon château.VOX", crate::vox(&[[0, 0, 0, 1], [1, 0, 0, 1]]));
    let found = desk.edit("ground", "sphere;0;50;0;1,5;rock\nstamp “mon château.VOX” 0 9 0");
    assert!(found.iter().map(|answer| &answer["changed"]).eq(&[19, 2]), "{found:?}");
}
