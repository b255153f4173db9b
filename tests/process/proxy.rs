//! Whose PROXY headers are believed. The wait for one is tested in paused time, with the server.

use crate::support::*;

const V1: &[u8] = b"PROXY TCP4 192.0.2.7 192.0.2.1 40000 3333\r\n";
const V2: &[u8] = b"\r\n\r\n\0\r\nQUIT\n\x21\x11\0\x0c\xc0\0\x02\x08\xc0\0\x02\x01\x9c\x40\x0d\x05";

#[test]
fn a_listed_source_must_send_a_header_on_both_ports_and_each_version_gives_its_address() {
    for listed in ["127.0.0.1", "127.9.9.9/8", "[::ffff:127.0.0.0]/104"] {
        let flags = format!("--menu-port 0 --max-per-ip 1 --proxy-from ::1 --proxy-from {listed}");
        let server = Server::start(&flags);
        let (mut x, mut o) = (server.connect(), Client::connect(server.addresses[1]));
        x.write(&[V1, b"1\n2\n3\n"].concat());
        x.until("3 in all");
        o.write(&[V2, b"play\n4\n5\n"].concat());
        o.until(X_WINS);
        for (opening, answer) in [(V1, "Too many"), (V2, "Too many"), (b"5\n", "No valid PROXY")] {
            let mut client = server.connect();
            client.write(opening);
            assert!(client.rest().contains(answer));
        }
        assert_eq!(server.metric("refusals_total{reason=\"proxy_header\"}"), 1);
    }
}

#[test]
fn any_other_source_is_served_at_once_and_cannot_choose_its_address() {
    let server = Server::start("--proxy-from 127.0.0.2/31 --proxy-from ::/0 --max-per-ip 1");
    let mut client = server.waiting();
    client.write(V1);
    client.until("not a command");
    assert!(server.connect().rest().contains("Too many"));
}
