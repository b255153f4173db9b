//! Sharing the server's time fairly among addresses: for reading their input, and for searches.

mod reads;
mod round;
mod searches;

pub use reads::{FairQueue, ReadBudget, SharedBudget};
pub use round::next_round;
pub use searches::{Search, SearchQueue, SearchScheduler};
