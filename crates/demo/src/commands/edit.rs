//! `cuesta edit`

use std::{
    fs::File,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::{Context, bail};
use cuesta_engine::{Answer, COMMANDS, Document, is_blank_line, script_lines};
use serde_json::{Map, Value, json};

use crate::{
    cli::Options,
    document::{self, Access, LAST_WAIT},
    interrupt,
    source::Purpose,
};

#[derive(clap::Args)]
#[command(after_help = format!("Commands, one a line; # at the start of a line is a comment:\n  {}", COMMANDS.join("\n  ")))]
pub(crate) struct Args {
    /// A .cuesta world, which is saved at the end, or any other source, which is not changed
    source: PathBuf,
    /// A file of commands [default: standard input]
    script: Option<PathBuf>,
}

struct Script<'a> {
    name: String,
    folder: &'a Path,
    input: Box<dyn Read>,
    /// Such a one is run to its end, even if nobody reads the answers any more.
    is_finite: bool,
}

pub(crate) fn run(args: &Args, options: &Options) -> anyhow::Result<()> {
    let path = args.script.as_deref().filter(|path| path.as_os_str() != "-");
    let name = path.map_or("standard input".to_owned(), |path| path.display().to_string());
    let (input, is_finite): (Box<dyn Read>, _) = match path {
        Some(path) => (Box::new(File::open(path).context(name.clone())?), path.is_file()),
        None => (Box::new(io::stdin()), false),
    };
    let document = document::open(&args.source, options, Access::Write, Purpose::Script)?;
    let file = document.file().map(Arc::downgrade).unwrap_or_default();
    let document = Arc::new(Mutex::new(document));
    let on_interrupt = Arc::downgrade(&document);
    // The lock keeps an interrupt from saving half a command.
    interrupt::catch(move || {
        file.upgrade().inspect(|file| file.set_timeout(LAST_WAIT));
        let document = on_interrupt.upgrade();
        let mut locked = document
            .as_ref()
            .map(|document| document.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(Err(error)) = locked.as_deref_mut().map(finish) {
            let _ = writeln!(io::stderr(), "error: {error:#}");
        }
        std::process::exit(130);
    })?;
    let folder = path.and_then(Path::parent).unwrap_or(Path::new(""));
    let result = run_script(&document, Script { name, folder, input, is_finite }, options.json);
    finish(&mut document.lock().unwrap_or_else(PoisonError::into_inner)).and(result)
}

fn finish(document: &mut Document) -> anyhow::Result<()> {
    if document.file().is_none() {
        return Ok(());
    }
    document.save().map_err(|error| document.rescue(error).into())
}

fn run_line(document: &Mutex<Document>, line: &str, folder: &Path) -> anyhow::Result<Answer> {
    let mut document = document.lock().unwrap_or_else(PoisonError::into_inner);
    let answer = document::run(&mut document, line, folder);
    document::note_damage(&mut document);
    answer
}

fn run_script(
    document: &Mutex<Document>,
    Script { name, folder, input, is_finite }: Script,
    json: bool,
) -> anyhow::Result<()> {
    let mut refused = 0;
    let mut first_refusal = None;
    for (number, line) in (1..).zip(script_lines(input)) {
        let line = line.with_context(|| format!("{name}, line {number}"))?;
        if is_blank_line(&line) {
            continue;
        }
        let answer = run_line(document, &line, folder);
        let answer = answer.map_err(|error| format!("line {number}: {error:#}"));
        if let Err(error) = &answer {
            refused += 1;
            first_refusal.get_or_insert(error.clone());
        }
        match print(json, answer) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(error.into()),
            Err(_) if !is_finite => break,
            _ => {}
        }
    }
    match first_refusal {
        Some(first) if refused == 1 => bail!("{name}, {first}"),
        Some(first) => bail!("{name}, {first} ({refused} commands were refused in all)"),
        None => Ok(()),
    }
}

fn print(json: bool, answer: Result<Answer, String>) -> io::Result<()> {
    let line = match answer {
        Ok(answer) if json => {
            let mut fields = Map::from_iter([("ok".to_owned(), json!(true))]);
            if let Value::Object(more) = answer.to_json() {
                fields.extend(more);
            }
            Value::Object(fields).to_string()
        }
        Ok(answer) => answer.to_string(),
        Err(error) if json => json!({ "ok": false, "error": error }).to_string(),
        Err(error) => format!("refused, {error}"),
    };
    let mut out = io::stdout().lock();
    writeln!(out, "{line}")?;
    out.flush()
}
