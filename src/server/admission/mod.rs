//! Getting in: the accept loop, and the limits on connections.

mod acceptor;
mod limits;

pub use acceptor::{Acceptor, Port};
pub use limits::{ConnectionLimits, MAX_LINGERING};
