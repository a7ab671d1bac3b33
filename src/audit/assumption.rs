//! What a verdict depends on that a client's file does not say.

use clap::ValueEnum;
use serde::Serialize;

use super::dialect::UnappliedKey;
use super::part::Part;
use super::source::Entry;
use crate::client::Side;
use crate::history::Guarantee;
use crate::report::text;

/// When the application commits a record's offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Commit {
    /// Never: it leaves that to auto-commit
    Auto,
    /// Before it handles the record
    Before,
    /// After it has handled the record
    After,
    /// After it has handled all the records of a poll
    AfterBatch,
    /// It stores the offset after handling the record, for librdkafka's auto-commit
    Store,
    /// In the transaction that holds the record's output
    Transaction,
}

impl Commit {
    /// Completes "the application ...".
    pub fn habit(self) -> &'static str {
        match self {
            Commit::Auto => "handles each record before it polls again, and never commits",
            Commit::Before => "commits before it handles a record",
            Commit::After => "commits after it has handled a record",
            Commit::AfterBatch => "commits after it has handled all the records of a poll",
            Commit::Store => "stores a record's offset after it has handled the record",
            Commit::Transaction => {
                "commits offsets in the transaction that holds its output, and rewinds on an abort"
            }
        }
    }

    pub fn option(self) -> String {
        let value = self.to_possible_value().expect("no value is hidden");
        format!("--commit {}", value.get_name())
    }
}

/// What no file can show. It is printed with every audit, and never changes the exit code.
pub const CODE_ASSUMPTION: &str = "the code passes these settings to the client unchanged, waits \
    for its sends and does not swallow errors; no file can show that, and `ackaudit test` tests it";

/// The broken guarantees that a wrong assumption could account for.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Blame {
    Nothing,
    /// A consumer's repeats, which committing earlier would avoid.
    Repeats,
    /// Anything in the consumer or the reader.
    Consumer,
    /// Anything but a producer's loss or a stated partitioner, which no default decides.
    ClientDefaults,
    Anything,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Assumption {
    pub what: String,
    /// The option that confirms it or, with another value, changes it. Empty if there is none.
    pub option: String,
    /// The option or the part of the file that vouches for it. No gate passes without one.
    pub confirmed_by: Option<String>,
    #[serde(skip)]
    blame: Blame,
    /// The only guarantee that rests on it, if there is just one.
    #[serde(skip)]
    guarantee: Option<Guarantee>,
}

impl Assumption {
    /// An assumption that is favourable, so that what breaks under it would break without it.
    pub fn new(what: String, option: &str, confirmed_by: Option<String>) -> Assumption {
        let option = option.to_owned();
        Assumption { what, option, confirmed_by, blame: Blame::Nothing, guarantee: None }
    }

    /// Whether it is unconfirmed, and one of `required` rests on it. An empty list means any.
    pub fn is_open(&self, required: &[Guarantee]) -> bool {
        let is_required =
            |own| required.is_empty() || required.iter().any(|it| it.parts().contains(&own));
        self.confirmed_by.is_none() && self.guarantee.is_none_or(is_required)
    }

    /// Whether `guarantee` might have broken in `part` only because this is wrong.
    pub fn may_explain(&self, part: Part, guarantee: Guarantee) -> bool {
        self.confirmed_by.is_none()
            && match self.blame {
                Blame::Nothing => false,
                Blame::Repeats => (part, guarantee) == (Part::Consumer, Guarantee::AtMostOnce),
                Blame::Consumer => part.side() == Side::Consumer,
                Blame::ClientDefaults => {
                    part != Part::Partitioner
                        && (part, guarantee) != (Part::Producer, Guarantee::AtLeastOnce)
                }
                Blame::Anything => true,
            }
    }

    pub fn for_commit(commit: Commit, confirmed_by: Option<String>) -> Assumption {
        let what = format!("the application {}", commit.habit());
        Assumption {
            blame: Blame::Repeats,
            ..Assumption::new(what, &commit.option(), confirmed_by)
        }
    }

    /// `others` would change the settings. `is_likely` says that `active` is a deliberate default.
    pub fn for_profiles(
        framework: &str,
        active: &[String],
        others: &[String],
        confirmed_by: Option<String>,
        is_likely: bool,
    ) -> Assumption {
        let mut what = format!("{framework} runs with the profile {}", text::list(active));
        if !others.is_empty() {
            what += &format!(", and without {}", text::list(others));
        }
        let option = format!("--profile {}", text::shell_word(&active.join(",")));
        let blame = if is_likely { Blame::Nothing } else { Blame::Anything };
        Assumption { blame, ..Assumption::new(what, &option, confirmed_by) }
    }

    /// `entry` makes the framework load configuration that the audit cannot read.
    pub fn for_imports(entry: &Entry, has_overlays: bool) -> Assumption {
        let what = format!("what {} ({}) loads changes nothing more", entry.key, entry.location);
        let confirmed_by = has_overlays.then(|| "--overlay".to_owned());
        Assumption {
            blame: Blame::Anything,
            ..Assumption::new(what, "--overlay FILE", confirmed_by)
        }
    }

    pub fn for_client() -> Assumption {
        let what = "the application uses librdkafka, whose defaults other clients do not share";
        let assumption = Assumption::new(what.to_owned(), "--client librdkafka", None);
        Assumption { blame: Blame::ClientDefaults, ..assumption }
    }

    pub fn for_micronaut() -> Assumption {
        let what = "Micronaut's @KafkaClient and @KafkaListener annotations override nothing, which \
            only `ackaudit test` can confirm";
        Assumption { blame: Blame::Consumer, ..Assumption::new(what.to_owned(), "", None) }
    }

    pub fn for_unapplied_key(key: &UnappliedKey, confirmed_by: Option<String>) -> Assumption {
        let what = format!(
            "delivery does not depend on {} ({}), which {}",
            key.key, key.location, key.cause
        );
        let option = format!("--ignore-key {}", text::shell_word(&key.key));
        Assumption { guarantee: key.guarantee, ..Assumption::new(what, &option, confirmed_by) }
    }
}
