//! How a console command can go wrong.

use std::io;

/// Why a console command did not succeed.
#[derive(Debug)]
pub enum Failure {
    /// The user has been told what was wrong with the board or the moves.
    BadInput,
    InputEnded,
    Io(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Io(error)
    }
}
