//! Sharing the server's time fairly among addresses: for reading their input, and for searches.

mod reads;
mod searches;
mod step_queue;

pub use reads::{FairQueue, ReadBudget, SharedBudget};
pub use searches::{SearchHandle, SearchQueue, SearchScheduler};
