//! The benchmark, which reads its figures from `/proc`.

/// The benchmark of reviews needs more of this module than the library exports.
#[cfg(target_os = "linux")]
#[path = "../../src/game/mod.rs"]
#[allow(unused)]
mod game;
#[cfg(target_os = "linux")]
mod linux;

#[cfg(target_os = "linux")]
use linux::main;

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("The benchmark needs Linux.");
}
