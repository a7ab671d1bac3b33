//! The consuming application's SQLite database: its effects, and the inbox that guards them.

use std::path::Path;

use anyhow::anyhow;
use parking_lot::Mutex;
use rusqlite::{Connection, Result, params};

use super::process::PolledRecord;
use crate::catalogue::Inbox;
use crate::history::{Event, ProcessId, RecordId};

/// Only clients are killed, never the process that holds the database, so it needs no fsync.
const SCHEMA: &str = "
    PRAGMA journal_mode = MEMORY;
    PRAGMA synchronous = OFF;
    CREATE TABLE effect (record INTEGER, process INTEGER, part INTEGER, position INTEGER);
    CREATE TABLE inbox (message TEXT PRIMARY KEY);";

pub(super) struct Database {
    connection: Mutex<Connection>,
    inbox: Inbox,
}

impl Database {
    pub fn create(path: &Path, inbox: Inbox) -> anyhow::Result<Self> {
        let created = Connection::open(path).and_then(|it| it.execute_batch(SCHEMA).map(|()| it));
        // The error's own cause only repeats it.
        let connection =
            created.map_err(|error| anyhow!("cannot write {}: {error}", path.display()))?;
        Ok(Self { connection: Mutex::new(connection), inbox })
    }

    /// Writes the effect of a record, unless the inbox has it. Returns whether the inbox had it.
    pub fn apply(&self, process: ProcessId, record: RecordId, read: &PolledRecord) -> Result<bool> {
        let message = match self.inbox {
            Inbox::None => None,
            Inbox::Id => Some(record.to_string()),
            Inbox::Offset => Some(format!("{}/{}/{}", read.topic, read.partition, read.offset)),
        };
        let mut connection = self.connection.lock();
        let transaction = connection.transaction()?;
        if let Some(message) = message {
            let mut insert =
                transaction.prepare_cached("INSERT OR IGNORE INTO inbox VALUES (?)")?;
            if insert.execute([message])? == 0 {
                return Ok(true);
            }
        }
        let row = params![record as i64, process, read.partition, read.offset];
        transaction.prepare_cached("INSERT INTO effect VALUES (?, ?, ?, ?)")?.execute(row)?;
        transaction.commit().map(|()| false)
    }

    pub fn for_each_row(&self, mut sink: impl FnMut(Event)) -> Result<()> {
        let connection = self.connection.lock();
        let mut statement = connection.prepare("SELECT * FROM effect ORDER BY rowid")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let (record, process, partition, offset) = <(i64, _, _, _)>::try_from(row)?;
            sink(Event::Row { record: record as RecordId, process, partition, offset });
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Record 7 arrives twice at offset 0, and once more at offset 1.
    fn count_rows(inbox: Inbox) -> usize {
        let database = Database::create(Path::new(":memory:"), inbox).unwrap();
        for offset in [0, 0, 1] {
            database
                .apply(1, 7, &PolledRecord { topic: 0, partition: 0, offset, record: Some(7) })
                .unwrap();
        }
        let mut rows = 0;
        database.for_each_row(|_| rows += 1).unwrap();
        rows
    }

    #[test]
    fn each_inbox_absorbs_the_repeats_that_it_can_recognise() {
        assert_eq!([Inbox::None, Inbox::Offset, Inbox::Id].map(count_rows), [3, 2, 1]);
    }
}
