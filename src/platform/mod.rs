//! Everything that differs between operating systems. Each has the same modules, with the same
//! items.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// One of two listeners that share a port, by the order in which they began to listen.
pub enum Preferred {
    Earlier = 0,
    Later = 1,
}
