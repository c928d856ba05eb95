//! A `.cuesta` file: one SQLite table of checksummed records.

mod database;
mod lock;
mod rescue;
mod watch;

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use cuesta_world::{Store, StoreError};
use rusqlite::{Connection, TransactionBehavior};

use self::{
    database::{Fault, MIRROR, TABLE},
    lock::Lock,
    watch::Watch,
};
use crate::{FileError, Recipe, whole};

const APPLICATION_ID: [u8; 4] = *b"CUES";
/// How long to sleep between tries at a file that is locked.
const POLL: Duration = Duration::from_millis(2);

/// A saved world, as a [`Store`].
///
/// ```
/// # use std::sync::Arc;
/// use cuesta_formats::{Recipe, Source, WorldFile};
/// use cuesta_mesher::Simd;
/// use cuesta_world::BlockId;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("home.cuesta");
/// WorldFile::create(&path, &Recipe::new(Source::Hills(7, Default::default())))?;
///
/// let file = WorldFile::open(&path)?;
/// let mut world = Recipe::read(&file)?.world(Simd::detect())?;
/// world.attach(Arc::new(file))?;
/// world.set([0, 500, 0], BlockId(3))?;
/// world.save().expect("it has a store").write()?; // on any thread
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct WorldFile {
    path: PathBuf,
    open: Mutex<Open>,
    timeout_ms: AtomicU64,
}

/// Fields are dropped in order: the connection goes before the lock does.
#[derive(Debug)]
struct Open {
    connection: Connection,
    format: u32,
    /// Only a writer has these.
    watch: Option<Watch>,
    lock: Option<Lock>,
}

impl From<Fault> for StoreError {
    fn from(fault: Fault) -> Self {
        if matches!(fault, Fault::Damaged(_) | Fault::ReadOnly) {
            Self::new(fault)
        } else {
            Self::transient(fault)
        }
    }
}

/// Looks at the header by hand, so that SQLite never touches a file that is not ours.
fn check_header(path: &Path) -> Result<(), FileError> {
    let (mut header, path) = (Vec::new(), path.to_owned());
    let read = File::open(&path).and_then(|file| file.take(100).read_to_end(&mut header));
    read.map_err(|cause| FileError::io(&path, cause))?;
    let word = |at: usize| header.get(at..)?.first_chunk::<4>().copied();
    if !header.starts_with(b"SQLite format 3\0") || word(68) != Some(APPLICATION_ID) {
        return Err(FileError::NotAWorld { path });
    }
    match word(60).map_or(0, u32::from_be_bytes) {
        0 => Err(FileError::NotAWorld { path }),
        1..=WorldFile::FORMAT => Ok(()),
        format => Err(FileError::NewerFormat { path, format }),
    }
}

impl WorldFile {
    /// The version of the format that is written. A file of an older one is brought up to it by its
    /// first save, and not by reading.
    pub const FORMAT: u32 = 2;
    /// How long a call waits at first for a file that another program has locked.
    pub const TIMEOUT: Duration = Duration::from_secs(30);

    /// Makes a world with no edits. The file appears whole or not at all, and never replaces one.
    ///
    /// # Errors
    /// If the name is taken, or the file cannot be written.
    pub fn create(path: impl AsRef<Path>, recipe: &Recipe) -> Result<(), FileError> {
        Self::create_with(path.as_ref(), |file| recipe.write(file))
    }

    /// The same with no recipe, for a world whose generator is the host's own. Let that
    /// [name itself](cuesta_world::Generator::identity), and the file opens over no other.
    ///
    /// # Errors
    /// If the name is taken, or the file cannot be written.
    pub fn create_empty(path: impl AsRef<Path>) -> Result<(), FileError> {
        Self::create_with(path.as_ref(), |_| Ok(()))
    }

    fn create_with(
        path: &Path,
        fill: impl FnOnce(&Self) -> Result<(), StoreError>,
    ) -> Result<(), FileError> {
        if path.symlink_metadata().is_ok() {
            return Err(FileError::Exists { path: path.to_owned() });
        }
        let temporary = whole::temporary_beside(path)?.into_temp_path();
        let make = || -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
            create_table(&temporary)?;
            Ok(fill(&Self::open(&temporary)?)?)
        };
        make().map_err(|cause| FileError::unwritable(path, io::Error::other(cause)))?;
        // SQLite would play the journal of a deleted world of this name back into the new one.
        let mut journal = path.as_os_str().to_owned();
        journal.push("-journal");
        let _ = std::fs::remove_file(journal);
        temporary
            .persist_noclobber(path)
            .map_err(|error| FileError::unwritable(path, error.error))?;
        whole::sync_folder(path);
        Ok(())
    }

    /// Opens a world to be changed. Until it is dropped, nobody else can, by any name of the file.
    ///
    /// # Errors
    /// If the file is of another kind or a newer format, or is open for writing elsewhere. It is
    /// then untouched.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let file = Self::open_read_only(path)?;
        let unwritable = |cause| FileError::unwritable(path, cause);
        if file.locked().connection.is_readonly("main") == Ok(true) {
            return Err(unwritable(io::ErrorKind::PermissionDenied.into()));
        }
        let handle =
            Arc::new(File::options().read(true).write(true).open(path).map_err(unwritable)?);
        let lock = Lock::take(path, handle.clone()).map_err(unwritable)?;
        file.locked().lock = Some(lock.ok_or_else(|| FileError::InUse { path: path.to_owned() })?);
        let watch = file.patiently(|open| {
            Watch::new(std::path::absolute(path)?, handle.clone(), &open.connection)
        });
        file.locked().watch =
            Some(watch.map_err(|fault| FileError::world(path, StoreError::from(fault)))?);
        Ok(file)
    }

    /// Opens a world to be looked at, even while it is open for writing elsewhere. Each read sees the
    /// latest save; for many reads of one save, [take a snapshot](WorldFile::begin_snapshot).
    ///
    /// # Errors
    /// If the file is of another kind or a newer format, is busy, or its table is damaged.
    pub fn open_read_only(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        check_header(path)?;
        let failed = |fault: Fault| FileError::world(path, StoreError::from(fault));
        let connection = database::connect(path).map_err(failed)?;
        let file = Self {
            path: path.to_owned(),
            open: Mutex::new(Open { connection, format: Self::FORMAT, watch: None, lock: None }),
            timeout_ms: AtomicU64::new(Self::TIMEOUT.as_millis() as u64),
        };
        let prepare = |open: &mut Open| {
            database::configure(&open.connection)?;
            open.format = database::format(&open.connection)?;
            database::check_schema(&open.connection)
        };
        file.patiently(prepare).map_err(failed)?;
        Ok(file)
    }

    /// The path that it was opened by.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The version of the format that the file is in.
    pub fn format(&self) -> u32 {
        self.locked().format
    }

    /// Sets how long a call waits for a file that another program has locked, before it fails as
    /// [transient](StoreError::transient). A program that draws frames wants a few milliseconds. It
    /// applies to calls that are waiting already.
    pub fn set_timeout(&self, timeout: Duration) {
        let milliseconds = timeout.as_millis().try_into().unwrap_or(u64::MAX);
        self.timeout_ms.store(milliseconds, Ordering::Relaxed);
    }

    /// Makes every read until [`WorldFile::end_snapshot`] see the same save, as an export needs. A
    /// writer's saves wait meanwhile, so end it soon. A writer has no need of one.
    ///
    /// # Errors
    /// If the file is busy, or cannot be read.
    pub fn begin_snapshot(&self) -> Result<(), StoreError> {
        Ok(self.patiently(|open| {
            if open.lock.is_none() && open.connection.is_autocommit() {
                open.connection.execute_batch("BEGIN")?;
            }
            // The snapshot starts with its first read.
            database::format(&open.connection).map(drop)
        })?)
    }

    /// Lets reads see later saves again, and writers make them.
    pub fn end_snapshot(&self) {
        // It fails only if there is none.
        let _ = self.locked().connection.execute_batch("ROLLBACK");
    }

    /// Copies every record of another file, as one transaction. One that is damaged there is damaged
    /// here too, unless this file has a record of its own under the key.
    ///
    /// # Errors
    /// If either file fails. This one is then as it was.
    pub fn copy_from(&self, other: &Self) -> Result<(), StoreError> {
        if std::ptr::eq(self, other) {
            return Ok(());
        }
        let keys = other.keys("")?;
        self.transaction(|connection| {
            for key in &keys {
                match other.read(key) {
                    Ok(record) => database::write(connection, key, record.as_deref())?,
                    Err(error) if error.is_transient() => {
                        return Err(io::Error::other(error).into());
                    }
                    Err(_) => database::write_damaged(connection, key)?,
                }
            }
            Ok(())
        })
    }

    fn locked(&self) -> MutexGuard<'_, Open> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a call, again and again while another program has the file locked.
    fn patiently<T>(
        &self,
        mut call: impl FnMut(&mut Open) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut busy_since = None;
        loop {
            let mut open = self.locked();
            let result = call(&mut open).map_err(|fault| fault.explained(&open.connection));
            drop(open);
            let Err(Fault::Busy) = result else { return result };
            let timeout = Duration::from_millis(self.timeout_ms.load(Ordering::Relaxed));
            if busy_since.get_or_insert_with(Instant::now).elapsed() >= timeout {
                return result;
            }
            std::thread::sleep(POLL);
        }
    }

    /// Whoever caused a read may not know that it was of this file, so a passing fault names it.
    fn query<T>(&self, query: impl Fn(&Connection) -> Result<T, Fault>) -> Result<T, StoreError> {
        let result = self.patiently(|Open { connection, watch, .. }| {
            watch.iter_mut().try_for_each(|watch| watch.check_contents(connection))?;
            query(connection)
        });
        result.map_err(|fault| match fault {
            Fault::Damaged(_) => fault.into(),
            _ => StoreError::transient(format!("{}: {fault}", self.path.display())),
        })
    }

    fn transaction(
        &self,
        writes: impl Fn(&Connection) -> Result<(), Fault>,
    ) -> Result<(), StoreError> {
        let write = |Open { connection, format, watch, .. }: &mut Open| {
            let watch = watch.as_mut().ok_or(Fault::ReadOnly)?;
            watch.check_name()?;
            watch.check_contents(connection)?;
            // With every lock taken at the start, no work is done only to find the file busy.
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Exclusive)?;
            writes(&transaction)?;
            if *format < Self::FORMAT {
                // Format 2 only adds kinds of record.
                transaction.pragma_update(None, "user_version", Self::FORMAT)?;
            }
            watch.expect(&transaction)?;
            transaction.commit()?;
            watch.committed();
            *format = Self::FORMAT;
            Ok(())
        };
        Ok(self.patiently(write)?)
    }
}

fn create_table(path: &Path) -> Result<(), Fault> {
    let connection = database::connect(path)?;
    database::configure(&connection)?;
    let id = u32::from_be_bytes(APPLICATION_ID);
    let format = WorldFile::FORMAT;
    let schema = format!(
        "BEGIN; PRAGMA application_id = {id}; PRAGMA user_version = {format}; {TABLE}; {MIRROR}; COMMIT"
    );
    connection.execute_batch(&schema).map_err(|error| Fault::from(error).explained(&connection))
}

impl Store for WorldFile {
    fn read(&self, key: &str) -> Result<Option<Vec<u8>>, StoreError> {
        self.query(|connection| database::read(connection, key))
    }

    fn keys(&self, prefix: &str) -> Result<Vec<String>, StoreError> {
        self.query(|connection| database::keys(connection, prefix))
    }

    fn write(&self, records: &[(String, Option<Vec<u8>>)]) -> Result<(), StoreError> {
        self.transaction(|connection| {
            records
                .iter()
                .try_for_each(|(key, data)| database::write(connection, key, data.as_deref()))
        })
    }
}
