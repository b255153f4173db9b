//! Addresses, and what is said when they cannot be had.

use std::{
    net::{Ipv6Addr, TcpListener},
    process::Stdio,
};

use crate::{console::run, support::*};

#[test]
fn by_default_one_port_is_opened_on_loopback_for_each_ip_version() {
    let server = Server::spawn(at_home(PROGRAM).env("TICTACTOE_PORT", "0").stderr(Stdio::null()));
    let has_ipv6 = TcpListener::bind((Ipv6Addr::LOCALHOST, 0)).is_ok();
    assert_eq!(server.addresses.len(), 1 + usize::from(has_ipv6));
    assert!(server.addresses.iter().all(|it| it.ip().is_loopback() && it.port() == server.port()));
    let _x = server.waiting();
    Client::connect(*server.addresses.last().unwrap()).until("you are O");
}

#[test]
fn every_address_and_the_menu_port_share_one_lobby() {
    let server = Server::start("--listen localhost:0 --menu-port 0");
    let [_, second, menu] = server.addresses[..] else { panic!("{:?}", server.addresses) };
    let _x = server.waiting();
    let mut visitor = Client::connect(menu);
    visitor.until("Type one of these");
    Client::connect(second).until("you are O");
    visitor.send("room");
    visitor.until(format!("connect to port {}", menu.port()));
}

#[test]
#[cfg(unix)]
fn the_line_for_friends_comes_after_the_directions() {
    let mut server = Server::start("--advertise telnet://example.org:4000");
    server.signal(nix::sys::signal::Signal::SIGTERM);
    let rest = std::io::read_to_string(&mut server.stdout).unwrap();
    assert_eq!(rest, "Send this to friends:\n  nc example.org 4000\n");
}

#[test]
fn a_flag_wins_over_its_variable() {
    let mut command = Server::command("", "--style grid");
    command.env("TICTACTOE_STYLE", "json").env("TICTACTOE_ONCE", "1").stderr(Stdio::null());
    let server = Server::spawn(&mut command);
    let (mut x, mut o) = (server.waiting(), server.connect());
    x.send("1 1\n1 2\n1 3");
    o.send("2 1\n2 2");
    assert!(o.rest().contains("\r\nX wins\r\n"));
}

#[test]
fn a_port_in_use_or_a_bad_value_gets_one_line_with_the_cause_and_the_flag() {
    let holder = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = holder.local_addr().unwrap().port();
    for (arguments, cause, flag) in [
        (format!("--port {port}"), "in use", "--port"),
        (format!("serve --listen 127.0.0.1:{port}"), "in use", "--listen"),
        (format!("--port 0 --menu-port {port}"), "in use", "--menu-port"),
        (format!("--port 0 --metrics 127.0.0.1:{port}"), "in use", "--metrics"),
        ("--listen 127.0.0.1:http".into(), "not an address", "--listen"),
        ("--listen nonsense".into(), "not an address", "--listen"),
        ("--listen 3333".into(), "not an address", "--listen"),
        ("--proxy-from localhost".into(), "not an IP", "--proxy-from"),
        ("--listen 127.0.0.1:0 --public".into(), "drop one", "--public"),
        ("--port 65536".into(), "65535", "--port"),
        ("--turn-timeout 5".into(), "not a time", "--turn-timeout"),
        ("--idle-timeout 500000000000y".into(), "more than a year", "--idle-timeout"),
    ] {
        let (status, output, error) = run(&arguments, "");
        assert!(status != 0 && output.is_empty(), "{arguments}");
        assert!(
            error.lines().count() == 1 && error.contains(cause) && error.contains(flag),
            "{error}"
        );
    }
}
