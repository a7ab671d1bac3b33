//! Log compaction, which runs only on request.

use rustc_hash::FxHashMap;

use super::{Content, Entry, Log};

impl Log {
    /// Below the last stable offset, removes aborted records and each record whose key has a later
    /// committed one. Tombstones and markers stay, as does the header of every batch, from which
    /// producer state is rebuilt. Returns the number of records removed.
    pub fn compact(&mut self) -> usize {
        let entries = self.range(0, self.stable_offset());
        let aborted = self.find_aborted(entries.len());
        let mut latest_offsets = FxHashMap::default();
        for (entry, _) in entries.iter().zip(&aborted).filter(|(_, is_aborted)| !**is_aborted) {
            if let Content::Records = entry.content {
                // Every batch was scanned without an error when it was appended.
                let _ = entry.batch.scan(|record| {
                    let offset = entry.offset + record.offset_delta;
                    latest_offsets.extend(record.key.map(|key| (key.to_vec(), offset)));
                });
            }
        }
        let mut removed_count = 0;
        for (entry, is_aborted) in self.entries.iter_mut().zip(aborted) {
            let Content::Records = entry.content else { continue };
            let compacted = entry.batch.retain_records(|record| {
                let latest = record.key.and_then(|key| latest_offsets.get(key));
                !is_aborted && latest == Some(&(entry.offset + record.offset_delta))
            });
            let Ok(batch) = compacted else { continue };
            removed_count += (entry.batch.record_count() - batch.record_count()) as usize;
            entry.batch = batch;
        }
        self.size = self.entries.iter().map(Entry::size).sum();
        removed_count
    }

    /// Whether each of the first `count` entries is in a transaction that the next marker of its producer aborts.
    fn find_aborted(&self, count: usize) -> Vec<bool> {
        let mut next_is_abort = FxHashMap::default();
        let flags = self.entries.iter().rev().map(|entry| {
            let producer = entry.batch.producer().filter(|_| entry.batch.is_transactional());
            let Some(producer) = producer else { return false };
            if let Content::Marker(marker) = entry.content {
                next_is_abort.insert(producer.id, !marker.commit);
            }
            next_is_abort.get(&producer.id) == Some(&true)
        });
        let flags: Vec<_> = flags.collect();
        flags.into_iter().rev().take(count).collect()
    }
}
