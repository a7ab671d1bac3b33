//! Reads a history back, in either format, one entry at a time.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use super::input::{Flaw, Input, MAX_ENTRIES, MAX_FILE_BYTES};
use super::{Entry, Error, Header, Line, edn, is_compressed, jsonl};

/// How far parsing may run ahead of the caller.
const BATCHES_AHEAD: usize = 16;

pub(super) type Batch = Vec<(Line, Entry)>;

/// Where a parser sends its entries.
pub(super) struct Outlet {
    sender: SyncSender<Batch>,
    entries: u64,
}

impl Outlet {
    pub(super) fn send(&mut self, batch: Batch) -> Result<(), Flaw> {
        self.entries += batch.len() as u64;
        if self.entries > MAX_ENTRIES {
            return Err(Flaw::of_file(format!("a history may have at most {MAX_ENTRIES} events")));
        }
        self.sender.send(batch).map_err(Flaw::of_file)
    }
}

/// The entries of a history with their line numbers, parsed ahead on another thread. It ends after
/// its first error. A last line that was cut off is no error: the history just lacks its `Finished`.
pub struct Reader {
    path: PathBuf,
    header: Header,
    batch: std::vec::IntoIter<(Line, Entry)>,
    batches: Receiver<Batch>,
    parser: Option<JoinHandle<Result<(), Flaw>>>,
}

impl Reader {
    /// Opens JSON Lines or Jepsen's EDN, compressed if `path` ends in `.zst`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let unreadable = |error| Error::new(path, Flaw::of_file(error));
        let file = File::open(path).map_err(unreadable)?;
        if file.metadata().map_err(unreadable)?.len() > MAX_FILE_BYTES {
            Err(Error::new(path, Flaw::too_large()))
        } else if is_compressed(path) {
            Self::new(path, zstd::Decoder::new(file).map_err(unreadable)?)
        } else {
            Self::new(path, file)
        }
    }

    /// Reads uncompressed text from anywhere. Errors call it `name`.
    pub fn new(name: impl AsRef<Path>, text: impl Read + Send + 'static) -> Result<Self, Error> {
        let path = name.as_ref().to_owned();
        let mut input = Input::new(text);
        let native = read_header(&mut input).map_err(|flaw| Error::new(&path, flaw))?;
        let parse = if native.is_some() { jsonl::read_entries } else { edn::read_entries };
        let header = native.unwrap_or_else(edn::header);
        let (sender, batches) = sync_channel(BATCHES_AHEAD);
        let parser = thread::spawn(move || parse(input, Outlet { sender, entries: 0 }));
        Ok(Self { path, header, batch: Vec::new().into_iter(), batches, parser: Some(parser) })
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    #[cold]
    fn next_batch(&mut self) -> Option<Result<(Line, Entry), Error>> {
        for batch in &self.batches {
            self.batch = batch.into_iter();
            if let Some(entry) = self.batch.next() {
                return Some(Ok(entry));
            }
        }
        let outcome = self.parser.take()?.join();
        let outcome = outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        outcome.err().map(|flaw| Err(Error::new(&self.path, flaw)))
    }
}

impl Iterator for Reader {
    type Item = Result<(Line, Entry), Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.batch.next().map(Ok).or_else(|| self.next_batch())
    }
}

/// The header of one of our own histories. Their keys are strings, and Jepsen's are keywords.
fn read_header(input: &mut Input) -> Result<Option<Header>, Flaw> {
    input.skip_blanks()?;
    match input.text() {
        [] => Err(Flaw::of_file("the file is empty")),
        [b'{', rest @ ..] if rest.trim_ascii_start().starts_with(b"\"") => {
            jsonl::read_header(input).map(Some)
        }
        _ => Ok(None),
    }
}
