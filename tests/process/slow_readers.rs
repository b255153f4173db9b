//! What becomes of output that a client does not take.

use std::{
    fs::read_to_string,
    io::{ErrorKind, Read},
};

use crate::support::*;

#[test]
fn a_goodbye_that_is_not_taken_in_time_leaves_nothing_in_the_kernel() {
    let server = Server::start("--menu-port 0");
    // The answers to the first client fit in the kernel's buffer, and those to the second do not.
    let clients = [3, 10].map(|count| {
        let mut client = Client::with_tiny_buffer(server.addresses[1]);
        client.until("every command");
        client.write(&b"help all\n".repeat(count));
        client.end_input();
        client
    });
    eventually("they are closed", || server.metric("connections") == 0);
    for mut client in clients {
        let [server, own] = [client.stream.peer_addr(), client.stream.local_addr()];
        let ports = [server, own].map(|it| it.unwrap().port());
        let socket = format!(":{:04X} 0100007F:{:04X}", ports[0], ports[1]);
        eventually("the kernel lets go", || {
            !read_to_string("/proc/net/tcp").unwrap().contains(&socket)
        });
        let end = client.stream.read_to_end(&mut client.received).map_err(|error| error.kind());
        assert_eq!(end, Err(ErrorKind::ConnectionReset));
    }
}

#[test]
fn a_client_that_reads_its_goodbye_late_gets_no_reset() {
    let server = Server::start("");
    let mut client = server.waiting();
    client.send("quit");
    eventually("it is closed", || server.metric("connections") == 0);
    assert!(client.stream.take_error().unwrap().is_none());
    assert!(client.rest().contains("Goodbye"));
}

#[test]
fn a_burst_of_requests_is_answered_in_full_to_a_client_that_reads_afterwards() {
    let server = Server::start("--menu-port 0");
    let mut client = Client::connect(server.addresses[1]);
    client.send(&format!("{}bot hard\n1\n2\n4", "help all\n".repeat(190)));
    assert_eq!(client.until(O_WINS).matches("To move, type").count(), 190);
}
