//! The real program, run as a process and reached over loopback.

mod console;
mod games;
mod hosting;
mod installed_tools;
mod listening;
mod slow_readers;
mod soak;
mod support;
mod transcript;
