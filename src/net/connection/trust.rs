//! When a close may go without a check that all output has arrived.
//!
//! The check is two system calls, a fortieth of the cost of a game. So once thousands in a row have
//! passed, only some are made, at random. The first that fails brings them all back, and whoever
//! leaves output behind on purpose has got away with a handful of small buffers.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const PASSES_NEEDED: usize = 4096;
const ONE_IN: u8 = 16;

/// Output that is left behind counts against the process, so all of its servers share this.
pub static TRUST: Trust = Trust::new();

pub struct Trust {
    passed_in_a_row: AtomicUsize,
}

impl Trust {
    const fn new() -> Trust {
        Trust { passed_in_a_row: AtomicUsize::new(0) }
    }

    pub fn spares_a_check(&self) -> bool {
        self.passed_in_a_row.load(Relaxed) >= PASSES_NEEDED && fastrand::u8(..ONE_IN) != 0
    }

    pub fn check_passed(&self) {
        self.passed_in_a_row.fetch_add(1, Relaxed);
    }

    pub fn check_failed(&self) {
        self.passed_in_a_row.store(0, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checks_are_spared_only_after_a_long_run_without_a_failure_and_never_all() {
        fastrand::seed(1);
        let trust = Trust::new();
        let checks = || (0..1600).filter(|_| !trust.spares_a_check()).count();
        (1..PASSES_NEEDED).for_each(|_| trust.check_passed());
        assert_eq!(checks(), 1600);
        trust.check_passed();
        assert!((50..150).contains(&checks()));
        trust.check_failed();
        assert_eq!(checks(), 1600);
    }
}
