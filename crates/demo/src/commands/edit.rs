//! `cuesta edit`

use std::{
    fs::File,
    io::{self, BufReader, Read, Write},
    path::PathBuf,
};

use anyhow::{Context, anyhow, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::{Map, Value, json};

use crate::{cli::Options, output, script, source::Source};

/// The longest line of a script, in bytes.
const MAX_LINE: usize = 4096;

#[derive(clap::Args)]
#[command(after_help = "Commands, one a line; # at the start of a line is a comment:
  set X Y Z BLOCK      fill X0 Y0 Z0 X1 Y1 Z1 BLOCK      sphere X Y Z R BLOCK
  get X Y Z            height X Z                        ray X Y Z DX DY DZ REACH
  undo                 redo")]
pub(crate) struct Args {
    /// hills, blockland, a .vox file or a heightmap; it is not changed
    source: PathBuf,
    /// A file of commands [default: standard input]
    script: Option<PathBuf>,
}

pub(crate) fn run(args: &Args, options: &Options) -> anyhow::Result<()> {
    let (name, input): (String, Box<dyn Read>) =
        match args.script.as_ref().filter(|path| path.as_os_str() != "-") {
            Some(path) => {
                let name = path.display().to_string();
                (name.clone(), Box::new(File::open(path).context(name)?))
            }
            None => ("standard input".to_owned(), Box::new(io::stdin())),
        };
    let mut world = Source::open(&args.source, options)?.world;

    let (mut refused, mut first_refusal) = (0, None);
    for (number, line) in (1..).zip(lines(input)) {
        let line = line.with_context(|| format!("{name}, line {number}"))?;
        let answer = match line.len() {
            _ if script::is_blank(&line) => continue,
            ..=MAX_LINE => script::run(&mut world, &line),
            _ => Err(anyhow!("the line is longer than the limit of {MAX_LINE} bytes")),
        };
        let answer = answer.map_err(|error| format!("line {number}: {error:#}"));
        if let Err(error) = &answer {
            refused += 1;
            first_refusal.get_or_insert(error.clone());
        }
        print(options.json, answer)?;
    }
    match first_refusal {
        Some(first) if refused == 1 => bail!("{name}, {first}"),
        Some(first) => bail!("{name}, {first} ({refused} commands were refused in all)"),
        None => Ok(()),
    }
}

fn print(json: bool, answer: Result<Value, String>) -> io::Result<()> {
    let mut fields = Map::from_iter([("ok".to_owned(), json!(answer.is_ok()))]);
    let line = match answer {
        Ok(Value::Object(more)) if json => {
            fields.extend(more);
            Value::Object(fields).to_string()
        }
        Ok(Value::Object(more)) if !more.is_empty() => {
            let each = more.iter().map(|(name, value)| format!("{name} {}", output::plain(value)));
            each.collect::<Vec<_>>().join(", ")
        }
        Ok(_) => "ok".to_owned(),
        Err(error) if json => json!({ "ok": false, "error": error }).to_string(),
        Err(error) => format!("refused, {error}"),
    };
    let mut out = io::stdout().lock();
    writeln!(out, "{line}")?;
    out.flush()
}

/// The lines of UTF-8, of UTF-16 with a byte order mark, or of Windows-1252, with any line ends.
/// Each is given as soon as it ends, and one that is too long is cut just past the limit.
fn lines(input: impl Read) -> impl Iterator<Item = io::Result<String>> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let (mut bytes, mut previous) = (BufReader::new(decoded).bytes(), 0);
    std::iter::from_fn(move || {
        let (mut line, mut length) = (Vec::new(), 0);
        loop {
            let byte = match bytes.next() {
                Some(Ok(byte)) => byte,
                Some(Err(error)) => return Some(Err(error)),
                None if line.is_empty() => return None,
                None => break,
            };
            match (std::mem::replace(&mut previous, byte), byte) {
                (b'\r', b'\n') => {}
                (_, b'\r' | b'\n') => break,
                _ if byte == 0 || length > 1 << 24 => {
                    return Some(Err(io::Error::other(
                        "this is not text; save the script as UTF-8",
                    )));
                }
                _ => line.extend((length <= MAX_LINE).then_some(byte)),
            }
            length = if line.is_empty() { 0 } else { length + 1 };
        }
        let windows = |error: std::string::FromUtf8Error| {
            encoding_rs::WINDOWS_1252.decode(error.as_bytes()).0.into_owned()
        };
        Some(Ok(String::from_utf8(line).unwrap_or_else(windows)))
    })
}
