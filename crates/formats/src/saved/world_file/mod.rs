//! A `.cuesta` file: one SQLite table of checksummed records.
//!
//! ```text
//! create     making a new file
//! header     telling a world from other files, before SQLite touches it
//! database   the table, and the statements on it
//! fault      why a call failed, and whether that is damage
//! lock       one writer at a time
//! watch      noticing that the file has been moved or replaced
//! rescue     a file of only the unsaved edits
//! ```

mod create;
mod database;
mod fault;
mod header;
mod lock;
mod rescue;
mod watch;

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use cuesta_world::{Records, Store, StoreError};
use rusqlite::{Connection, TransactionBehavior};

use self::{fault::Fault, lock::Lock, watch::Watch};
use crate::FileError;

/// How long to sleep between tries at a file that is locked.
const RETRY_INTERVAL: Duration = Duration::from_millis(2);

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
    state: Mutex<State>,
    timeout_ms: AtomicU64,
}

/// Fields are dropped in order: the connection goes before the lock does.
#[derive(Debug)]
struct State {
    connection: Connection,
    format: u32,
    /// Only a writer has these.
    watch: Option<Watch>,
    lock: Option<Lock>,
}

impl WorldFile {
    /// The version of the format that is written. A file of an older one is brought up to it by its
    /// first save, and not by reading.
    pub const FORMAT: u32 = 2;
    /// How long a call waits at first for a file that another program has locked.
    pub const TIMEOUT: Duration = Duration::from_secs(30);

    /// Opens a world to be changed. Until it is dropped, nobody else can, by any name of the file.
    ///
    /// # Errors
    /// If the file is of another kind or a newer format, or is open for writing elsewhere. It is
    /// then untouched.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let file = Self::open_read_only(path)?;
        let unwritable = |cause| FileError::unwritable(path, cause);
        if file.state().connection.is_readonly("main") == Ok(true) {
            return Err(unwritable(io::ErrorKind::PermissionDenied.into()));
        }
        let handle = File::options().read(true).write(true).open(path).map_err(unwritable)?;
        let handle = Arc::new(handle);
        let Some(lock) = Lock::take(path, handle.clone()).map_err(unwritable)? else {
            return Err(FileError::InUse { path: path.to_owned() });
        };
        file.state().lock = Some(lock);

        let start_watching = |state: &mut State| {
            Watch::new(std::path::absolute(path)?, handle.clone(), &state.connection)
        };
        let watch = file
            .retry_while_busy(start_watching)
            .map_err(|fault| FileError::world(path, StoreError::from(fault)))?;
        file.state().watch = Some(watch);
        Ok(file)
    }

    /// Opens a world to be looked at, even while it is open for writing elsewhere. Each read sees the
    /// latest save; for many reads of one save, [take a snapshot](WorldFile::begin_snapshot).
    ///
    /// # Errors
    /// If the file is of another kind or a newer format, is busy, or its table is damaged.
    pub fn open_read_only(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        header::check(path)?;
        let failed = |fault: Fault| FileError::world(path, StoreError::from(fault));
        let connection = database::connect(path).map_err(failed)?;
        let file = Self {
            path: path.to_owned(),
            state: Mutex::new(State { connection, format: Self::FORMAT, watch: None, lock: None }),
            timeout_ms: AtomicU64::new(Self::TIMEOUT.as_millis() as u64),
        };
        let prepare = |state: &mut State| {
            database::configure(&state.connection)?;
            state.format = database::format(&state.connection)?;
            database::check_schema(&state.connection)
        };
        file.retry_while_busy(prepare).map_err(failed)?;
        Ok(file)
    }

    /// The path that it was opened by.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The version of the format that the file is in.
    pub fn format(&self) -> u32 {
        self.state().format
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
        Ok(self.retry_while_busy(|state| {
            if state.lock.is_none() && state.connection.is_autocommit() {
                state.connection.execute_batch("BEGIN")?;
            }
            // The snapshot starts with its first read.
            database::format(&state.connection).map(drop)
        })?)
    }

    /// Lets reads see later saves again, and writers make them.
    pub fn end_snapshot(&self) {
        // It fails only if there is none.
        let _ = self.state().connection.execute_batch("ROLLBACK");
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

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a call, again and again while another program has the file locked.
    fn retry_while_busy<T>(
        &self,
        mut call: impl FnMut(&mut State) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut busy_since = None;
        loop {
            let mut state = self.state();
            let result = call(&mut state).map_err(|fault| fault.explained(&state.connection));
            drop(state);
            let Err(Fault::Busy) = result else { return result };
            let timeout = Duration::from_millis(self.timeout_ms.load(Ordering::Relaxed));
            if busy_since.get_or_insert_with(Instant::now).elapsed() >= timeout {
                return result;
            }
            std::thread::sleep(RETRY_INTERVAL);
        }
    }

    /// Makes a read. Whoever caused it may not know that it was of this file, so a transient error
    /// names the file.
    fn query<T>(&self, query: impl Fn(&Connection) -> Result<T, Fault>) -> Result<T, StoreError> {
        let result = self.retry_while_busy(|State { connection, watch, .. }| {
            if let Some(watch) = watch {
                watch.check_contents(connection)?;
            }
            query(connection)
        });
        result.map_err(|fault| match fault {
            Fault::Damaged(_) => fault.into(),
            _ => StoreError::transient(format!("{}: {fault}", self.path.display())),
        })
    }

    /// Makes writes as one transaction, which also brings the file up to the newest format.
    fn transaction(
        &self,
        writes: impl Fn(&Connection) -> Result<(), Fault>,
    ) -> Result<(), StoreError> {
        let write = |State { connection, format, watch, .. }: &mut State| {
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
            watch.before_commit(&transaction)?;
            transaction.commit()?;
            watch.after_commit();
            *format = Self::FORMAT;
            Ok(())
        };
        Ok(self.retry_while_busy(write)?)
    }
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

    fn write_records(&self, records: &Records) -> Result<(), StoreError> {
        self.transaction(|connection| {
            records.iter().try_for_each(|(key, data)| database::write(connection, key, data))
        })
    }
}
