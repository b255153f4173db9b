//! Setting a server up and starting it, for the library's users and the command line alike.

mod builder;
mod handle;
mod ports;
mod runtime;

pub use builder::Builder;
pub use handle::Server;
pub use ports::{Addresses, StartError};
pub use runtime::runtime;
