//! Linux and macOS.

#[cfg(feature = "cli")]
pub mod process;
pub mod sockets;
