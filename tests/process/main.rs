//! The real program, run as a process and reached over loopback.

// Helpers that only the Linux tests use are not gated item by item.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

#[path = "../support/client.rs"]
mod client;
mod console;
#[path = "../support/frames.rs"]
mod frames;
mod games;
mod listening;
mod proxy;
mod seats;
mod settings;
mod store;
mod support;
mod transcript;
#[cfg(feature = "web")]
mod web;

// These send signals.
#[cfg(unix)]
mod admin;
#[cfg(unix)]
mod hangup;
#[cfg(unix)]
mod hosting;

// These count on the kernel's buffers, its way of sharing a port, `/proc` or systemd.
#[cfg(target_os = "linux")]
mod handover;
#[cfg(target_os = "linux")]
mod installed_tools;
#[cfg(target_os = "linux")]
mod outages;
#[cfg(target_os = "linux")]
mod slow_readers;
#[cfg(target_os = "linux")]
mod soak;
