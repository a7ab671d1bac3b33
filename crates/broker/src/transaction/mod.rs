//! The transaction coordinator, for both versions of the protocol.
//!
//! In V1 a producer keeps its epoch from one transaction to the next, so the coordinator cannot
//! tell a late EndTxn from a timely one, and lets it end the next transaction. V2 raises the epoch
//! with every decision, which closes that hole.

mod coordinator;
mod state;

pub use coordinator::{TransactionCoordinator, TransactionKey};
pub use state::{Ending, Transaction};
