//! Writes a trial's events to its history as they happen, from any thread.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use crate::history::{Entry, Event, Header, Writer};

#[derive(Clone)]
pub struct Recorder(Arc<Mutex<Inner>>);

struct Inner {
    start: Instant,
    /// Gone after the first error, so that a history never has a hole in it.
    writer: Option<Writer>,
    error: Option<io::Error>,
    listener: Option<Box<dyn Fn(Event) + Send>>,
}

impl Recorder {
    pub fn create(path: &Path, header: &Header) -> io::Result<Self> {
        let writer = Some(Writer::create(path, header)?);
        let inner = Inner { start: Instant::now(), writer, error: None, listener: None };
        Ok(Self(Arc::new(Mutex::new(inner))))
    }

    /// Passes each event to `listener`, and writes no history.
    pub fn from_listener(listener: impl Fn(Event) + Send + 'static) -> Self {
        let listener = Some(Box::new(listener) as _);
        Self(Arc::new(Mutex::new(Inner {
            start: Instant::now(),
            writer: None,
            error: None,
            listener,
        })))
    }

    /// The time is read under the lock, so that times never go back from one line to the next.
    pub fn record(&self, event: Event) {
        let mut inner = self.0.lock();
        if let Some(listener) = &inner.listener {
            return listener(event);
        }
        let t = inner.start.elapsed().as_micros() as u64;
        inner.attempt(|writer| writer.write(&Entry { t, event }));
    }

    /// Puts what has been recorded on disk, and returns the first error that writing has met.
    pub fn flush(&self) -> io::Result<()> {
        let mut inner = self.0.lock();
        inner.attempt(Writer::flush);
        inner.error.take().map_or(Ok(()), Err)
    }

    /// Closes the file. Whatever is recorded afterwards is dropped.
    pub fn close(&self) -> io::Result<()> {
        let mut inner = self.0.lock();
        let closed = inner.writer.take().map_or(Ok(()), Writer::finish);
        inner.error.take().map_or(closed, Err)
    }
}

impl Inner {
    fn attempt(&mut self, write: impl FnOnce(&mut Writer) -> io::Result<()>) {
        if let Some(Err(error)) = self.writer.as_mut().map(write) {
            (self.writer, self.error) = (None, Some(error));
        }
    }
}
