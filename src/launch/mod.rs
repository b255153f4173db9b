//! Setting a server up and starting it, for the library's users and the command line alike.

mod bound_ports;
mod builder;
mod handle;
mod listening;
mod ports;
mod prepared;
mod runtime;
mod start_error;
#[cfg(feature = "store")]
mod storage;

pub use bound_ports::Addresses;
pub use builder::Builder;
pub use handle::Server;
pub use runtime::runtime;
pub use start_error::StartError;
#[cfg(feature = "cli")]
pub use storage::{Storage, StorageSettings};
