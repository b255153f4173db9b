//! Getting in: the accept loop, the wait for a proxy's header, and the limits on connections.

mod acceptor;
mod limits;
mod proxied;

pub use acceptor::{Acceptor, Port};
pub use limits::{ConnectionLimits, MAX_LINGERING};
pub use proxied::MAX_PENDING_HEADERS;
