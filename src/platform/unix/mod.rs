//! Linux and macOS.

#[cfg(feature = "store")]
pub mod files;
#[cfg(feature = "store")]
pub mod local_socket;
#[cfg(feature = "cli")]
pub mod process;
pub mod sockets;
