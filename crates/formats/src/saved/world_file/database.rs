//! The SQLite table under a world file, and the statements on it.

use std::{path::Path, time::Duration};

use rusqlite::{Connection, OpenFlags};

use super::{fault::Fault, header::APPLICATION_ID};

const TABLE: &str = "CREATE TABLE records (key TEXT PRIMARY KEY NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL)";
/// No checksum covers an index, so damage to one would make a record seem never to have been written.
/// Keys are therefore indexed twice, and one that is in only one index is damaged.
const MIRROR: &str = "CREATE INDEX mirror ON records (key)";
const INDICES: [&str; 2] = ["sqlite_autoindex_records_1", "mirror"];

/// Even a reader may have to roll back a save that was killed, so it too asks to write.
pub(super) fn connect(path: &Path) -> Result<Connection, Fault> {
    // A name that starts with `file:` would be taken for a URI.
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(std::path::absolute(path)?, flags)?;
    // The caller waits for locks, so that it need not hold the connection meanwhile.
    connection.busy_timeout(Duration::ZERO)?;
    Ok(connection)
}

pub(super) fn configure(connection: &Connection) -> Result<(), Fault> {
    // On macOS, a sync reaches the disk itself only with `fullfsync`.
    let pragmas = "PRAGMA trusted_schema = OFF; PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON";
    Ok(connection.execute_batch(pragmas)?)
}

/// Marks an empty database as a world of a format, and gives it its table.
pub(super) fn create_schema(connection: &Connection, format: u32) -> Result<(), Fault> {
    let schema = format!(
        "BEGIN; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {format}; {TABLE}; {MIRROR}; COMMIT"
    );
    connection.execute_batch(&schema).map_err(|error| Fault::from(error).explained(connection))
}

/// Checks that the table is ours. A view or a trigger could run for ever.
pub(super) fn check_schema(connection: &Connection) -> Result<(), Fault> {
    let query = "SELECT group_concat(sql) FROM sqlite_schema WHERE tbl_name = 'records'";
    match connection.query_row(query, [], |row| row.get::<_, Option<String>>(0))? {
        Some(schema) if schema == format!("{TABLE},{MIRROR}") => Ok(()),
        _ => Err(Fault::Damaged("its table is damaged".to_owned())),
    }
}

pub(super) fn format(connection: &Connection) -> Result<u32, Fault> {
    Ok(connection.pragma_query_value(None, "user_version", |row| row.get(0))?)
}

fn checksum(key: &str, data: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(key.as_bytes());
    hasher.update(data);
    hasher.finalize()
}

pub(super) fn read(connection: &Connection, key: &str) -> Result<Option<Vec<u8>>, Fault> {
    let [primary, mirror] = INDICES;
    // One statement sees one moment, whatever is being saved.
    let query = format!(
        "SELECT checksum, data, EXISTS (SELECT 1 FROM records INDEXED BY {mirror} WHERE key = ?1) \
         FROM (SELECT 1) LEFT JOIN records INDEXED BY {primary} ON key = ?1"
    );
    let (stored_checksum, data, is_in_mirror): (Option<u32>, Option<Vec<u8>>, bool) =
        connection.prepare_cached(&query)?.query_row([key], |row| row.try_into())?;
    match (stored_checksum, data) {
        (None, None) if !is_in_mirror => Ok(None),
        (Some(stored_checksum), Some(data)) if is_in_mirror => {
            if stored_checksum != checksum(key, &data) {
                return Err(Fault::Damaged("the checksum does not match".to_owned()));
            }
            Ok(Some(data))
        }
        _ => Err(Fault::Damaged("the file's indices disagree about it".to_owned())),
    }
}

/// The keys that start with a prefix, in either index.
pub(super) fn keys(connection: &Connection, prefix: &str) -> Result<Vec<String>, Fault> {
    // No UTF-8 has the byte FF, so that is past every key with the prefix.
    let within = |index| {
        format!(
            "SELECT key FROM records INDEXED BY {index} WHERE key >= ?1 AND key < ?1 || CAST(x'FF' AS TEXT)"
        )
    };
    let mut statement = connection.prepare_cached(&INDICES.map(within).join(" UNION "))?;
    Ok(statement.query_map([prefix], |row| row.get(0))?.collect::<Result<_, _>>()?)
}

/// Writes a record, or with `None` deletes it.
pub(super) fn write(connection: &Connection, key: &str, data: Option<&[u8]>) -> Result<(), Fault> {
    match data {
        Some(data) => {
            let mut put = connection.prepare_cached("REPLACE INTO records VALUES (?, ?, ?)")?;
            put.execute((key, checksum(key, data), data))?
        }
        None => connection.prepare_cached("DELETE FROM records WHERE key = ?")?.execute([key])?,
    };
    Ok(())
}

/// Writes a record that reads as damaged, unless there is one under the key.
pub(super) fn write_damaged(connection: &Connection, key: &str) -> Result<(), Fault> {
    let mut put = connection.prepare_cached("INSERT OR IGNORE INTO records VALUES (?, ?, x'')")?;
    put.execute((key, !checksum(key, &[])))?;
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_sync_reaches_the_disk_on_macos_too() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let connection = super::connect(file.path()).unwrap();
        super::configure(&connection).unwrap();
        assert_eq!(connection.pragma_query_value(None, "fullfsync", |row| row.get(0)), Ok(true));
    }
}
