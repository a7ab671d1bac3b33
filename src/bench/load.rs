//! Drives one producer for one measurement.

use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use hdrhistogram::Histogram;
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::oneshot;

use crate::client::{self, Client, Delivery, Library, Outgoing, Remedy, Settings};
use crate::report::cost::Setup;

const PATIENCE: Duration = Duration::from_secs(30);

/// Enough for Kafka to finish a transaction after its commit has returned, so that the next one is
/// not sent into a backoff.
const MARKER_TIME: Duration = Duration::from_millis(50);

/// The token of a record whose delivery report is not timed. Any other token is the time when the
/// record was due, in microseconds since the load began.
const UNTIMED: u64 = i64::MAX as u64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    Unthrottled,
    /// Records fall due at this rate, however the producer fares. Timing them from then, and not
    /// from when they could be sent, charges a stall to every record that it held up.
    PerSecond(u64),
}

pub(super) struct Load {
    pub library: Library,
    pub bootstrap: String,
    pub topic: String,
    pub value: String,
    pub duration: Duration,
    pub setup: Setup,
    pub pace: Pace,
}

pub(super) struct Outcome {
    /// With the one record that was sent before the measurement.
    pub sent: u64,
    pub records_per_second: f64,
    /// Of a paced load.
    pub latency: Option<Latency>,
}

pub(super) struct Latency {
    pub p50_ms: f64,
    pub p99_ms: f64,
    pub p999_ms: f64,
}

/// What the delivery reports said.
struct Reports {
    epoch: Instant,
    micros: Mutex<Histogram<u64>>,
    failure: OnceLock<String>,
}

impl Reports {
    fn new() -> Result<Self> {
        let micros = Mutex::new(Histogram::new(3)?);
        Ok(Self { epoch: Instant::now(), micros, failure: OnceLock::new() })
    }

    fn receive(&self, delivery: Delivery) {
        if let Err(cause) = delivery.result {
            self.failure.get_or_init(|| cause);
        } else if delivery.token != UNTIMED {
            self.delivered(self.epoch + Duration::from_micros(delivery.token));
        }
    }

    fn delivered(&self, due: Instant) {
        *self.micros() += due.elapsed().as_micros() as u64;
    }

    fn latency(&self) -> Option<Latency> {
        let micros = self.micros();
        let ms = |quantile| micros.value_at_quantile(quantile) as f64 / 1000.0;
        let latency = Latency { p50_ms: ms(0.5), p99_ms: ms(0.99), p999_ms: ms(0.999) };
        (!micros.is_empty()).then_some(latency)
    }

    fn micros(&self) -> MutexGuard<'_, Histogram<u64>> {
        self.micros.lock()
    }
}

impl Load {
    /// Runs on a thread, which unlike a blocking task cannot keep the program from ending.
    pub async fn spawn(self) -> Result<Outcome> {
        let ((sender, receiver), setup) = (oneshot::channel(), self.setup);
        thread::spawn(move || sender.send(self.run()));
        receiver.await?.with_context(|| format!("cannot measure {setup}"))
    }

    fn run(&self) -> Result<Outcome> {
        let reports = Arc::new(Reports::new()?);
        let client = &mut *self.connect(reports.clone())?;
        let (began, mut sent) = (Instant::now(), 0);
        loop {
            let due = match self.pace {
                Pace::Unthrottled => Instant::now(),
                Pace::PerSecond(rate) => began + Duration::from_secs_f64(sent as f64 / rate as f64),
            };
            if sent > 0 && due >= began + self.duration {
                break;
            }
            let timed = self.pace != Pace::Unthrottled;
            if timed {
                thread::sleep(due.saturating_duration_since(Instant::now()));
            }
            if let Setup::Transaction(size) = self.setup {
                self.transact(client, size)?;
                sent += u64::from(size);
                if timed {
                    reports.delivered(due);
                }
            } else {
                let token = if timed { (due - reports.epoch).as_micros() as u64 } else { UNTIMED };
                self.send(client, token)?;
                sent += 1;
            }
        }
        client.flush(PATIENCE)?;
        let records_per_second = sent as f64 / began.elapsed().as_secs_f64();
        if let Some(cause) = reports.failure.get() {
            bail!("a record was not delivered: {cause}");
        }
        Ok(Outcome { sent: sent + 1, records_per_second, latency: reports.latency() })
    }

    /// Starts a producer, and has it deliver a record so that connecting is not measured.
    fn connect(&self, reports: Arc<Reports>) -> Result<Box<dyn Client>> {
        let spec = client::Spec { producer: Some(self.settings()), ..client::Spec::default() };
        let mut client = self.library.start(&spec, Arc::new(move |it| reports.receive(it)))?;
        if let Setup::Transaction(_) = self.setup {
            client.init_transactions(PATIENCE)?;
            self.transact(&mut *client, 1)?;
            thread::sleep(MARKER_TIME);
        } else {
            self.send(&mut *client, UNTIMED)?;
            client.flush(PATIENCE)?;
        }
        Ok(client)
    }

    fn settings(&self) -> Settings {
        let (acks, idempotence) = match self.setup {
            Setup::Acks0 => ("0", "false"),
            Setup::Acks1 => ("1", "false"),
            Setup::AcksAll => ("all", "false"),
            Setup::Idempotent | Setup::Transaction(_) => ("all", "true"),
        };
        let mut settings = vec![
            ("bootstrap.servers", self.bootstrap.as_str()),
            ("acks", acks),
            ("enable.idempotence", idempotence),
            ("batch.size", "262144"),
            ("max.in.flight.requests.per.connection", "5"),
            ("linger.ms", if self.pace == Pace::Unthrottled { "5" } else { "0" }),
        ];
        if let Setup::Transaction(_) = self.setup {
            settings.push(("transactional.id", &self.topic));
        }
        settings.into_iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
    }

    fn transact(&self, client: &mut dyn Client, records: u32) -> Result<()> {
        client.begin()?;
        (0..records).try_for_each(|_| self.send(client, UNTIMED))?;
        Ok(client.commit_transaction(PATIENCE)?)
    }

    /// Sends a record, waiting for as long as the producer's queue is full.
    fn send(&self, client: &mut dyn Client, token: u64) -> Result<()> {
        let (topic, value) = (self.topic.as_str(), self.value.as_str());
        let record = Outgoing { token, topic, partition: Some(0), key: None, value };
        let mut refused_at = None;
        loop {
            match client.send(record) {
                Err(error)
                    if error.remedy == Remedy::Retry
                        && refused_at.get_or_insert_with(Instant::now).elapsed() < PATIENCE => {}
                outcome => return Ok(outcome?),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::Delivered;

    const DELIVERED: Delivered = Delivered { partition: 0, offset: None, broker: None };

    #[test]
    fn latency_runs_from_when_a_record_was_due() {
        let epoch = Instant::now() - Duration::from_secs(3);
        let reports = Reports { epoch, ..Reports::new().unwrap() };
        reports.receive(Delivery { token: UNTIMED, result: Ok(DELIVERED) });
        assert!(reports.latency().is_none());
        reports.receive(Delivery { token: 1_000_000, result: Ok(DELIVERED) });
        assert!(reports.latency().unwrap().p50_ms >= 2000.0);
    }

    #[test]
    fn a_failed_record_is_never_a_latency() {
        let reports = Reports::new().unwrap();
        reports.receive(Delivery { token: 0, result: Err("timed out".to_owned()) });
        assert!(reports.latency().is_none());
        assert_eq!(reports.failure.get().unwrap(), "timed out");
    }
}
