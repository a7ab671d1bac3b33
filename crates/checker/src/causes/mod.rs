//! Clauses that say why an anomaly happened, where the history shows it.
//!
//! They run for a bounded number of each anomaly's occurrences, so they may scan whole tables.
//! None affects a count or a status. The named causes that they carry decide what is excused.

mod consumers;
mod name;
mod producers;
mod transactions;

pub use consumers::{of_second_effect, of_second_output, of_skip};
pub use name::AnomalyCause;
pub use producers::{
    broker_trouble, copies, describe_broker_fault, fault_during, find_controller_outage,
    find_refused_first_batch, key_moved, of_duplicate, of_reorder,
};
pub use transactions::{skipped_marker, wrong_marker};
