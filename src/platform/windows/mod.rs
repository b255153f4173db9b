//! Windows. The Unix modules say what each item is for.

#[cfg(feature = "cli")]
pub mod process;
pub mod sockets;
