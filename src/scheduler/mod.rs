//! Sharing the server's time fairly among addresses: for reading their input, and for searches.

mod reads;
mod searches;

pub use reads::{FairQueue, ReadBudget, SharedBudget};
pub use searches::{AddressLock, SearchHandle, SearchQueue, SearchScheduler};
