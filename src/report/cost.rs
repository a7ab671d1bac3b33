//! What each guarantee costs in throughput and latency, as `ackaudit bench` measures it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::ratio::{self, Ratio};
use super::{matrix, terminal, text};
use crate::catalogue::claims::Measure;

/// One benchmark of one cluster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    /// `embedded`, `docker` or `compose`.
    pub target: String,
    pub image: Option<String>,
    pub kafka_version: String,
    pub client: String,
    pub client_version: String,
    pub record_bytes: usize,
    /// How it was measured, in a few plain sentences: topic, warm-up, repeats, batching, timers.
    pub method: String,
    pub rows: Vec<CostRow>,
}

impl Cost {
    pub(super) const COLUMNS: [&str; 6] =
        ["Producer", "Records/s", "Offered/s", "p50 ms", "p99 ms", "p99.9 ms"];
    pub(super) const RATIO_COLUMNS: [&str; 4] =
        ["Producer", "Compared with", "Measure", "Ratio (95% confidence interval)"];

    /// What was measured, with a warning if that was not Kafka.
    pub(super) fn title(&self) -> String {
        let brokers = matrix::brokers(&self.target, &self.kafka_version);
        let warning = if matrix::is_embedded(&self.target) { " (not Kafka's figures)" } else { "" };
        let Self { client, client_version, record_bytes, .. } = self;
        text::plain(&format!(
            "{brokers}{warning}, {client} {client_version}, records of {record_bytes} bytes"
        ))
    }

    /// Each figure as its median, and the range over the repeats where there is one.
    pub(super) fn cells(&self) -> Vec<[(String, String); 6]> {
        let row = |row: &CostRow| {
            [
                (row.setup.to_string(), String::new()),
                row.records_per_second.words(),
                (text::number(row.offered_rate), String::new()),
                row.p50_ms.words(),
                row.p99_ms.words(),
                row.p999_ms.words(),
            ]
        };
        self.rows.iter().map(row).collect()
    }

    /// Compares each setup with the previous one of its kind: transactional or not.
    pub fn list_ratios(&self) -> Vec<SetupRatio> {
        let is_transactional = |row: &CostRow| matches!(row.setup, Setup::Transaction(_));
        let mut ratios = Vec::new();
        for (from, to) in self.rows.iter().zip(self.rows.iter().skip(1)) {
            if is_transactional(from) != is_transactional(to) {
                continue;
            }
            for measure in [Measure::Throughput, Measure::P50] {
                ratios.extend(to.compare_with(from, measure).map(|ratio| SetupRatio {
                    baseline: from.setup,
                    setup: to.setup,
                    measure,
                    ratio,
                }));
            }
        }
        ratios
    }

    pub(super) fn format_ratio_rows(&self) -> Vec<[String; 4]> {
        let format_row = |SetupRatio { baseline, setup, measure, ratio }| {
            let measure = Measure::get_name(measure).to_owned();
            [
                Setup::to_string(&setup),
                Setup::to_string(&baseline),
                measure,
                Ratio::to_string(&ratio),
            ]
        };
        self.list_ratios().into_iter().map(format_row).collect()
    }

    /// The title, the tables and the method, for a terminal.
    pub fn terminal(&self) -> String {
        let stack = |(median, range): (String, String)| format!("{median}\n{range}").trim().into();
        let rows = self.cells().into_iter().map(|row| row.map(stack));
        let method = format!("Medians, with the range below. {}", text::plain(&self.method));
        let mut blocks = vec![self.title(), terminal::table(Self::COLUMNS, rows)];
        let ratio_rows = self.format_ratio_rows();
        if !ratio_rows.is_empty() {
            blocks.push(terminal::table(Self::RATIO_COLUMNS, ratio_rows.into_iter()));
        }
        blocks.push(terminal::wrap(&method, 0));
        blocks.join("\n") + "\n"
    }
}

/// One measure of `setup`, divided by that of `baseline`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SetupRatio {
    pub baseline: Setup,
    pub setup: Setup,
    pub measure: Measure,
    #[serde(flatten)]
    pub ratio: Ratio,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CostRow {
    pub setup: Setup,
    /// With the producer unthrottled.
    pub records_per_second: Spread,
    /// The fixed rate, in records a second, at which the latencies were measured.
    pub offered_rate: u64,
    pub p50_ms: Spread,
    pub p99_ms: Spread,
    pub p999_ms: Spread,
    /// The measurements of each round, in order. Runs of release 0.1.0 have none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rounds: Vec<RoundSample>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoundSample {
    pub records_per_second: f64,
    pub p50_ms: f64,
    pub p99_ms: f64,
    pub p999_ms: f64,
}

impl CostRow {
    /// Returns `None` if `rounds` is empty.
    pub fn new(setup: Setup, offered_rate: u64, rounds: &[RoundSample]) -> Option<Self> {
        let summarize =
            |get: fn(&RoundSample) -> f64| Spread::of(&rounds.iter().map(get).collect::<Vec<_>>());
        let round_sample = |sample: &RoundSample| RoundSample {
            records_per_second: round_figure(sample.records_per_second),
            p50_ms: round_figure(sample.p50_ms),
            p99_ms: round_figure(sample.p99_ms),
            p999_ms: round_figure(sample.p999_ms),
        };
        Some(Self {
            setup,
            records_per_second: summarize(|it| it.records_per_second)?,
            offered_rate,
            p50_ms: summarize(|it| it.p50_ms)?,
            p99_ms: summarize(|it| it.p99_ms)?,
            p999_ms: summarize(|it| it.p999_ms)?,
            rounds: rounds.iter().map(round_sample).collect(),
        })
    }

    /// Divides `measure` by that of `baseline` in each round. The error says why it cannot.
    pub(super) fn compare_with(&self, baseline: &Self, measure: Measure) -> Result<Ratio, String> {
        let setups = format!("{} and {}", baseline.setup, self.setup);
        if measure != Measure::Throughput && self.offered_rate != baseline.offered_rate {
            return Err(format!("{setups} were offered different rates"));
        }
        let get_value = |sample: &RoundSample| match measure {
            Measure::Throughput => sample.records_per_second,
            Measure::P50 => sample.p50_ms,
            Measure::P99 => sample.p99_ms,
        };
        let pairs = self.rounds.iter().zip(&baseline.rounds);
        let ratios: Vec<_> = pairs.map(|(own, other)| get_value(own) / get_value(other)).collect();
        Ratio::estimate(&ratios).ok_or_else(|| {
            let (min, max) = ratio::SAMPLE_COUNTS.into_inner();
            format!("{setups} need {min} to {max} rounds, each with values above zero")
        })
    }
}

/// Three decimals survive JSON unchanged.
fn round_figure(figure: f64) -> f64 {
    (figure * 1000.0).round() / 1000.0
}

/// How the producer was configured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Setup {
    #[serde(rename = "acks-0")]
    Acks0,
    #[serde(rename = "acks-1")]
    Acks1,
    AcksAll,
    Idempotent,
    /// Transactions of this many records.
    Transaction(u32),
}

impl fmt::Display for Setup {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Acks0 => formatter.write_str("acks=0"),
            Self::Acks1 => formatter.write_str("acks=1"),
            Self::AcksAll => formatter.write_str("acks=all"),
            Self::Idempotent => formatter.write_str("idempotent"),
            Self::Transaction(records) => write!(formatter, "transactions of {records}"),
        }
    }
}

/// One figure over the repeats of a measurement.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub min: f64,
    pub median: f64,
    pub max: f64,
}

impl Spread {
    /// `None` without samples.
    pub fn of(samples: &[f64]) -> Option<Self> {
        let mut sorted = samples.to_vec();
        sorted.sort_by(f64::total_cmp);
        let (min, max) = (*sorted.first()?, *sorted.last()?);
        let median = sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2]);
        Some(Self { min: round_figure(min), median: round_figure(median), max: round_figure(max) })
    }

    /// The median, and the range unless it is a single figure.
    pub(super) fn words(self) -> (String, String) {
        let [min, median, max] = [self.min, self.median, self.max].map(|figure| match figure {
            ..10.0 => format!("{figure:.2}"),
            10.0..100.0 => format!("{figure:.1}"),
            _ => text::number(figure.round() as u64),
        });
        (median, if min == max { String::new() } else { format!("{min}–{max}") })
    }
}
