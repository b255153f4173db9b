//! Rounds of the runtime: it runs the tasks that are ready, and then polls the sockets.

/// Waits until all ready tasks have run and the sockets have been polled.
///
/// Tokio's `yield_now` does that without promising it. Fairness depends on it, though correctness
/// does not, so the test below fails on a version of tokio that does otherwise.
pub async fn next_round() {
    tokio::task::yield_now().await;
}

#[cfg(test)]
mod tests {
    use std::{
        io::Write,
        net::{TcpListener, TcpStream},
    };

    use super::*;
    use crate::launch::runtime;

    /// Runs `test` as a task on the server's own runtime.
    fn in_a_task(test: impl Future<Output = ()> + Send + 'static) {
        runtime().unwrap().block_on(async { tokio::spawn(test).await.unwrap() });
    }

    #[test]
    fn a_round_runs_the_ready_tasks_and_those_that_they_wake() {
        in_a_task(async {
            let chain = tokio::spawn(async { tokio::spawn(async {}).await });
            next_round().await;
            assert!(chain.is_finished());
        });
    }

    #[test]
    fn input_that_has_arrived_is_read_in_the_next_round() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let server = listener.accept().unwrap().0;
        server.set_nonblocking(true).unwrap();
        in_a_task(async move {
            let reader = tokio::net::TcpStream::from_std(server.try_clone().unwrap()).unwrap();
            let reader = tokio::spawn(async move { reader.readable().await });
            next_round().await;
            client.write_all(b"5").unwrap();
            while server.peek(&mut [0]).is_err() {
                std::thread::yield_now();
            }
            // The first poll wakes the reader, whose turn may come after ours.
            next_round().await;
            next_round().await;
            assert!(reader.is_finished());
        });
    }
}
