//! A window onto the text of a history, and the limits on what it may hold.

use std::io::{ErrorKind, Read};

use super::Line;

/// The most text that a history may have, after decompression.
pub const MAX_FILE_BYTES: u64 = 32 << 30;
/// The longest line of JSON, or operation of EDN.
pub const MAX_LINE_BYTES: usize = 16 << 20;
/// How deep EDN collections may nest. The JSON parser has the same limit.
pub const MAX_NESTING: usize = 128;
/// The most entries in a history, which keeps the checker's indices at four bytes.
pub const MAX_ENTRIES: u64 = 1_000_000_000;

/// Small enough to stay in the processor's cache between being read and being parsed.
const BLOCK_BYTES: usize = 512 << 10;

/// What is wrong with a history, and where.
#[derive(Debug)]
pub struct Flaw {
    pub line: Option<Line>,
    pub cause: String,
}

impl Flaw {
    pub fn at(line: Line, cause: impl Into<String>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }

    pub fn of_file(cause: impl ToString) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    pub fn too_large() -> Self {
        Self::of_file(format!("a history may have at most {} GiB of text", MAX_FILE_BYTES >> 30))
    }

    pub fn too_long(line: Line) -> Self {
        let limit = MAX_LINE_BYTES >> 20;
        Self::at(line, format!("what starts here does not end within the limit of {limit} MiB"))
    }
}

pub struct Input {
    source: Box<dyn Read + Send>,
    buffer: Vec<u8>,
    start: usize,
    bytes_read: u64,
    /// The line on which `text` starts.
    pub line: Line,
    /// `text` runs to the end of the file.
    pub at_end: bool,
    /// The compressed stream stopped short.
    pub cut_off: bool,
}

impl Input {
    pub fn new(source: impl Read + Send + 'static) -> Self {
        let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        let source = Box::new(decoder.utf8_passthru(true).strip_bom(true).build(source));
        let buffer = Vec::new();
        Self { source, buffer, start: 0, bytes_read: 0, line: 1, at_end: false, cut_off: false }
    }

    /// What has been read and not yet consumed.
    pub fn text(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// The line of the byte at `position` in `text`.
    pub fn line_at(&self, position: usize) -> Line {
        self.line + memchr::memchr_iter(b'\n', &self.text()[..position]).count() as Line
    }

    pub fn consume(&mut self, bytes: usize) {
        self.line = self.line_at(bytes);
        self.start += bytes;
    }

    /// Reads on. The window at least doubles, so a long item is parsed only a few times over.
    pub fn extend(&mut self) -> Result<(), Flaw> {
        if self.text().len() > MAX_LINE_BYTES {
            return Err(Flaw::too_long(self.line));
        }
        self.buffer.drain(..std::mem::take(&mut self.start));
        let held = self.buffer.len();
        let wanted = held.max(BLOCK_BYTES).min(MAX_LINE_BYTES + 1 - held);
        self.buffer.reserve(wanted);
        match self.source.by_ref().take(wanted as u64).read_to_end(&mut self.buffer) {
            Ok(read) => self.at_end = read < wanted,
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                (self.at_end, self.cut_off) = (true, true);
            }
            Err(error) => return Err(Flaw::of_file(error)),
        }
        self.bytes_read += (self.buffer.len() - held) as u64;
        if self.bytes_read > MAX_FILE_BYTES { Err(Flaw::too_large()) } else { Ok(()) }
    }

    /// Consumes white space, up to the next text or the end of the file.
    pub fn skip_blanks(&mut self) -> Result<(), Flaw> {
        loop {
            self.consume(self.text().len() - self.text().trim_ascii_start().len());
            if !self.text().is_empty() || self.at_end {
                return Ok(());
            }
            self.extend()?;
        }
    }

    /// The length of the whole lines at the start of `text`, of which there is at least one unless
    /// the file has ended. Its last line needs no line break.
    pub fn whole_lines(&mut self) -> Result<usize, Flaw> {
        while !self.at_end {
            match memchr::memrchr(b'\n', self.text()) {
                Some(last) => return Ok(last + 1),
                None => self.extend()?,
            }
        }
        Ok(self.text().len())
    }
}
