//! Writes a history while its trial runs.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use super::{Entry, Header, is_compressed, jsonl};

/// Whole lines gather until there are this many bytes of them.
const BATCH_BYTES: usize = 64 * 1024;
/// Histories repeat themselves so much that higher levels only cost time.
const ZSTD_LEVEL: i32 = 1;

pub struct Writer {
    lines: Vec<u8>,
    sink: Sink,
}

impl Writer {
    /// Starts a history that must not exist yet, compressed if `path` ends in `.zst`. The header is
    /// saved at once, without its secrets.
    pub fn create(path: impl AsRef<Path>, header: &Header) -> io::Result<Self> {
        let mut writer = Self { lines: Vec::new(), sink: Sink::create(path.as_ref())? };
        jsonl::write_header(&mut writer.lines, &header.redacted())?;
        writer.flush()?;
        Ok(writer)
    }

    pub fn write(&mut self, entry: &Entry) -> io::Result<()> {
        jsonl::write_entry(&mut self.lines, entry)?;
        if self.lines.len() >= BATCH_BYTES { self.drain() } else { Ok(()) }
    }

    /// Makes everything written so far readable, even if this process is then killed.
    pub fn flush(&mut self) -> io::Result<()> {
        self.drain()?;
        self.sink.flush()
    }

    /// Closes the file. It writes no [`Finished`](super::Event::Finished) of its own.
    pub fn finish(mut self) -> io::Result<()> {
        self.drain()?;
        self.sink.finish()
    }

    fn drain(&mut self) -> io::Result<()> {
        if self.lines.is_empty() {
            return Ok(());
        }
        let written = self.sink.write_all(&self.lines);
        // Part of a failed batch may be on disk, and writing it again would forge events.
        self.lines.clear();
        written
    }
}

impl Drop for Writer {
    /// Keeps what a trial had recorded when an error or a panic ended it.
    fn drop(&mut self) {
        let _ = self.flush();
    }
}

/// A new file, compressed if its name ends in `.zst`.
pub(super) enum Sink {
    Plain(File),
    Compressed(zstd::Encoder<'static, File>),
}

impl Sink {
    pub(super) fn create(path: &Path) -> io::Result<Self> {
        let file = File::create_new(path)?;
        if is_compressed(path) {
            let mut encoder = zstd::Encoder::new(file, ZSTD_LEVEL)?;
            encoder.include_checksum(true)?;
            Ok(Self::Compressed(encoder))
        } else {
            Ok(Self::Plain(file))
        }
    }

    pub(super) fn finish(&mut self) -> io::Result<()> {
        match self {
            Self::Plain(_) => Ok(()),
            Self::Compressed(encoder) => encoder.do_finish(),
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(file) => file.write(bytes),
            Self::Compressed(encoder) => encoder.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Plain(file) => file.flush(),
            Self::Compressed(encoder) => encoder.flush(),
        }
    }
}
