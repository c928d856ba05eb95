//! A `.cuesta` file: one SQLite table of checksummed records.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use cuesta_world::{Store, StoreError};
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use crate::{FileError, Recipe, lock::Lock, whole};

const APPLICATION_ID: [u8; 4] = *b"CUES";
const TABLE: &str = "CREATE TABLE records (key TEXT PRIMARY KEY NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL)";
/// No checksum covers an index, so damage to one would make a record seem never to have been written.
/// Keys are therefore indexed twice, and one that is in only one index is damaged.
const MIRROR: &str = "CREATE INDEX mirror ON records (key)";
const INDICES: [&str; 2] = ["sqlite_autoindex_records_1", "mirror"];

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
    /// Apart from the writer, so that loading goes on while a save is being made.
    reader: Mutex<Connection>,
    writer: Option<(Mutex<Connection>, Lock)>,
}

fn checksum(key: &str, data: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(key.as_bytes());
    hasher.update(data);
    hasher.finalize()
}

fn locked(connection: &Mutex<Connection>) -> MutexGuard<'_, Connection> {
    connection.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Even a reader may have to roll back a save that was killed, so it too asks to write.
fn connect(path: &Path) -> Result<Mutex<Connection>, FileError> {
    // A name that starts with `file:` would be taken for a URI.
    let whole_path = std::path::absolute(path).map_err(|cause| FileError::io(path, cause))?;
    let open = || {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(whole_path, flags)?;
        connection.busy_timeout(Duration::from_secs(30))?;
        connection.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA trusted_schema = OFF")?;
        Ok(Mutex::new(connection))
    };
    open().map_err(|error: rusqlite::Error| FileError::world(path, StoreError::new(error)))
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
        WorldFile::FORMAT => Ok(()),
        format => Err(FileError::NewerFormat { path, format }),
    }
}

impl WorldFile {
    /// The version of the format that is written.
    pub const FORMAT: u32 = 1;

    /// Makes a world with no edits. The file appears whole or not at all, and never replaces one.
    ///
    /// # Errors
    /// If the name is taken, or the file cannot be written.
    pub fn create(path: impl AsRef<Path>, recipe: &Recipe) -> Result<(), FileError> {
        let path = path.as_ref();
        if path.symlink_metadata().is_ok() {
            return Err(FileError::Exists { path: path.to_owned() });
        }
        let temporary = whole::temporary_beside(path)?.into_temp_path();
        let fill = || -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
            let (id, format, writer) =
                (u32::from_be_bytes(APPLICATION_ID), Self::FORMAT, connect(&temporary)?);
            let schema = format!(
                "BEGIN; PRAGMA application_id = {id}; PRAGMA user_version = {format}; {TABLE}; {MIRROR}; COMMIT"
            );
            locked(&writer).execute_batch(&schema)?;
            drop(writer);
            Ok(recipe.write(&Self::open(&temporary)?)?)
        };
        fill().map_err(|cause| FileError::unwritable(path, io::Error::other(cause)))?;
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

    /// Opens a world to be changed. Until it is dropped, nobody else can.
    ///
    /// # Errors
    /// If the file is of another kind or a newer format, or is open for writing elsewhere. It is
    /// then untouched.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let (path, file) = (path.as_ref(), Self::open_read_only(&path)?);
        if locked(&file.reader).is_readonly("main") == Ok(true) {
            return Err(FileError::unwritable(path, io::ErrorKind::PermissionDenied.into()));
        }
        let lock = Lock::take(path).map_err(|cause| FileError::unwritable(path, cause))?;
        let lock = lock.ok_or_else(|| FileError::InUse { path: path.to_owned() })?;
        Ok(Self { writer: Some((connect(path)?, lock)), ..file })
    }

    /// Opens a world to be looked at, even while it is open for writing elsewhere.
    ///
    /// # Errors
    /// If the file is of another kind or a newer format, or its table is damaged.
    pub fn open_read_only(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        check_header(path)?;
        let reader = connect(path)?;
        // A view or a trigger could run for ever.
        let query = "SELECT group_concat(sql) FROM sqlite_schema WHERE tbl_name = 'records'";
        let schema = locked(&reader).query_row(query, [], |row| row.get::<_, Option<String>>(0));
        match schema.map_err(|error| FileError::world(path, StoreError::new(error)))? {
            Some(schema) if schema == format!("{TABLE},{MIRROR}") => {
                Ok(Self { path: path.to_owned(), reader, writer: None })
            }
            _ => Err(FileError::world(path, StoreError::new("its table is damaged"))),
        }
    }

    /// The path that it was opened by.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Store for WorldFile {
    fn read(&self, key: &str) -> Result<Option<Vec<u8>>, StoreError> {
        let [first, second] = INDICES;
        // One statement sees one moment, whatever is being saved.
        let query = format!(
            "SELECT checksum, data, EXISTS (SELECT 1 FROM records INDEXED BY {second} WHERE key = ?1) \
             FROM (SELECT 1) LEFT JOIN records INDEXED BY {first} ON key = ?1"
        );
        let read = |reader: &Connection| {
            reader
                .prepare_cached(&query)?
                .query_row([key], |row| <(Option<u32>, Option<Vec<u8>>, bool)>::try_from(row))
        };
        match read(&locked(&self.reader)).map_err(StoreError::new)? {
            (None, None, false) => Ok(None),
            (Some(sum), Some(data), true) if sum == checksum(key, &data) => Ok(Some(data)),
            (Some(_), Some(_), true) => Err(StoreError::new("the checksum does not match")),
            _ => Err(StoreError::new("the file's indices disagree about it")),
        }
    }

    fn keys(&self, prefix: &str) -> Result<Vec<String>, StoreError> {
        // No UTF-8 has the byte FF, so that is past every key with the prefix.
        let within = |index| {
            format!(
                "SELECT key FROM records INDEXED BY {index} WHERE key >= ?1 AND key < ?1 || CAST(x'FF' AS TEXT)"
            )
        };
        let query = INDICES.map(within).join(" UNION ");
        let read = |reader: &Connection| {
            reader
                .prepare_cached(&query)?
                .query_map([prefix], |row| row.get(0))?
                .collect::<Result<_, _>>()
        };
        read(&locked(&self.reader)).map_err(StoreError::new)
    }

    fn write(&self, records: &[(String, Option<Vec<u8>>)]) -> Result<(), StoreError> {
        let (writer, _) =
            self.writer.as_ref().ok_or_else(|| StoreError::new("it is open only for reading"))?;
        let write = |writer: &mut Connection| {
            let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let mut put = transaction.prepare_cached("REPLACE INTO records VALUES (?, ?, ?)")?;
            let mut delete = transaction.prepare_cached("DELETE FROM records WHERE key = ?")?;
            for (key, data) in records {
                match data {
                    Some(data) => put.execute((key, checksum(key, data), data))?,
                    None => delete.execute([key])?,
                };
            }
            drop((put, delete));
            transaction.commit()
        };
        write(&mut locked(writer)).map_err(StoreError::new)
    }
}
