//! Linux and macOS.

#[cfg(feature = "store")]
pub mod files;
#[cfg(feature = "cli")]
pub mod process;
pub mod sockets;
