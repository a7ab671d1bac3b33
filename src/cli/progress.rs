//! Shows how a run is going, on standard error: as a bar on a terminal, and as lines elsewhere.

use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};

use crate::report::Trial;
use crate::report::text::plain;
use crate::trial::Progress;

const LINE_INTERVAL: Duration = Duration::from_secs(10);

pub struct Display {
    bar: ProgressBar,
    activity: String,
    acknowledged: u64,
    unexpected_count: usize,
    last_line: Instant,
}

impl Display {
    pub fn new(trials: usize) -> Self {
        let style = ProgressStyle::with_template(
            "{spinner} {elapsed:>3} [{bar:24}] {pos}/{len} trials  {wide_msg}",
        );
        let style = style.expect("the template is well formed").progress_chars("=> ");
        let bar =
            ProgressBar::new(trials as u64).with_style(style).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(120));
        Self {
            bar,
            activity: String::new(),
            acknowledged: 0,
            unexpected_count: 0,
            last_line: Instant::now(),
        }
    }

    pub fn show(&mut self, progress: Progress) {
        match progress {
            Progress::StartingCluster => self.activity = "starting Kafka".to_owned(),
            Progress::RunningNemesis(nemesis) => self.activity = plain(&nemesis).to_string(),
            Progress::Acknowledged(more) => self.acknowledged += more,
            Progress::SlowWait { trial, description } => {
                self.bar.suspend(|| eprintln!("{}: waiting for {description}", plain(&trial)))
            }
            Progress::Observing => self.bar.suspend(|| eprintln!("Observing: start the drill now")),
            Progress::Finished(_) => {}
        }
        self.refresh();
    }

    pub fn count_trial(&mut self, trial: &Trial) {
        self.unexpected_count += usize::from(trial.judgement.conclusion.exit_code() != 0);
        self.bar.inc(1);
        self.refresh();
    }

    /// Hides the progress bar while `print` runs.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }

    fn refresh(&mut self) {
        let unexpected_count = match self.unexpected_count {
            0 => String::new(),
            count => format!(", {count} failed or inconclusive"),
        };
        let message = format!(
            "{}, {} records acknowledged{unexpected_count}",
            self.activity,
            HumanCount(self.acknowledged)
        );
        if self.bar.is_hidden() && self.last_line.elapsed() >= LINE_INTERVAL {
            self.last_line = Instant::now();
            let (seconds, total) =
                (self.bar.elapsed().as_secs(), self.bar.length().unwrap_or_default());
            eprintln!("{seconds:>4}s {}/{total} trials  {message}", self.bar.position());
        }
        self.bar.set_message(message);
    }
}
