//! Flags, variables and `RUST_LOG`.

use std::process::{Command, Stdio};

use crate::support::*;

fn command(variables: &[(&str, &str)], flags: &str) -> Command {
    let mut command = at_home(PROGRAM);
    let variables = variables.iter().map(|(name, value)| (format!("TICTACTOE_{name}"), value));
    command.envs(variables).args(flags.split_whitespace()).stderr(Stdio::null());
    command
}

fn first_ip(variables: &[(&str, &str)], flags: &str) -> String {
    let server = Server::spawn(command(variables, flags).args(["--port", "0"]));
    server.addresses[0].ip().to_string()
}

#[test]
fn a_flag_for_addresses_wins_over_both_variables_and_listen_is_the_stronger_variable() {
    let (public, listen) = (("PUBLIC", "true"), ("LISTEN", "127.0.0.1"));
    assert_eq!(first_ip(&[public], "--listen 127.0.0.1"), "127.0.0.1");
    assert_eq!(first_ip(&[public, listen], ""), "127.0.0.1");
    assert_eq!(first_ip(&[("PUBLIC", "false")], ""), "127.0.0.1");
    assert_eq!(first_ip(&[("PUBLIC", "false"), listen], "--public"), "0.0.0.0");
    assert_eq!(first_ip(&[("LISTEN", "no:such:address")], "--public"), "0.0.0.0");
}

#[test]
fn listen_takes_a_host_without_a_port() {
    assert_eq!(first_ip(&[], "--listen localhost"), "127.0.0.1");
}

#[test]
fn every_variable_may_be_blank() {
    let help = String::from_utf8(command(&[], "serve --help").output().unwrap().stdout).unwrap();
    let names = help.split("TICTACTOE_").filter_map(|rest| Some(rest.split_once('=')?.0));
    let names: Vec<_> = names.collect();
    assert!(names.len() >= 19, "{help}");
    for blank in ["", " "] {
        let variables = Vec::from_iter(names.iter().map(|&name| (name, blank)));
        let server = Server::spawn(&mut command(&variables, "--port 0"));
        assert!(server.addresses.iter().all(|it| it.ip().is_loopback()));
        server.game("5");
    }
}

#[test]
fn a_bad_value_names_its_variable_on_one_line_unless_a_flag_takes_its_place() {
    let holder = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let busy = holder.local_addr().unwrap().port().to_string();
    for (name, value, cause, status) in [
        ("PORT", "3333\r", r#""3333\r""#, 2),
        ("PORT", "http://localhost:3333", "invalid digit", 2),
        ("PUBLIC", "maybe", "not a boolean", 2),
        ("LISTEN", "127.0.0.1,3333", "not an address", 2),
        ("STYLE", "fancy", "not one of classic, grid, screen, words, json", 2),
        ("TURN_TIMEOUT", "5", "not a time", 2),
        ("PROXY_FROM", "10.0.0.0/33", "not an IP or a network", 2),
        ("MOTD", &"x".repeat(2001), "2000 bytes", 1),
        ("PORT", &busy, "in use", 1),
    ] {
        let (code, error) = failure(command(&[("ONCE", "true"), (name, value)], ""));
        assert!(error.contains(&format!("TICTACTOE_{name}")) && error.contains(cause), "{error}");
        assert_eq!((code, error.lines().count(), error.contains("--")), (status, 1, false));
    }
    let (_, error) = failure(command(&[("PORT", "0")], "--port x"));
    assert!(error.contains("--port") && !error.contains("TICTACTOE"), "{error}");
    assert_eq!(first_ip(&[("PORT", "x")], ""), "127.0.0.1");
}

#[test]
#[cfg(unix)]
fn the_address_of_a_linked_service_is_no_port_and_is_logged() {
    let link = "tcp://127.0.0.1:3333";
    let mut command = Server::command("", "");
    command.envs(["PORT", "MENU_PORT", "MOTD"].map(|name| (format!("TICTACTOE_{name}"), link)));
    let server = Server::spawn(command.stderr(Stdio::piped()));
    assert_eq!(server.addresses.len(), 1);
    server.connect().until(link);
    let log = server.stop_and_read_log();
    let ignored = Vec::from_iter(log.lines().filter_map(|it| Some(it.split_once("variable=")?.1)));
    assert_eq!(ignored, [r#""TICTACTOE_PORT""#, r#""TICTACTOE_MENU_PORT""#]);
}

#[test]
#[cfg(feature = "web")]
fn the_images_web_port_outlasts_a_linked_service_but_not_an_empty_variable() {
    for (value, web_ports) in [("tcp://10.0.0.11:8080", 1), ("", 0)] {
        let variables = [("WEB_PORT", value), ("FALLBACK_WEB_PORT", "0")];
        let server = Server::spawn(&mut command(&variables, "--listen 127.0.0.1:0"));
        assert_eq!(server.web.len(), web_ports, "{value:?}");
    }
}

#[test]
fn backslash_n_breaks_a_line_of_the_message_and_other_backslashes_stay() {
    let typed = r"One\n/\\n\\t\r\nFour\n";
    for (variable, flag) in [(typed, String::new()), ("", format!("--motd {typed}"))] {
        let server = Server::spawn(command(&[("MOTD", variable)], &flag).args(["--port", "0"]));
        server.connect().until([r"* One", r"* /\", r"* \\t", "* Four", "* Waiting"].join("\r\n"));
    }
}

#[test]
fn a_message_of_the_day_and_no_chat_reach_the_player() {
    let server = Server::spawn(&mut command(&[("MOTD", "--- Hi ---\nTwo")], "--port 0 --no-chat"));
    let mut client = server.connect();
    client.until("* --- Hi ---\r\n* Two\r\n* Waiting");
    client.send("say hello");
    client.until("Chat is off");
}

#[test]
#[cfg(unix)]
fn rust_log_changes_only_what_it_names_and_a_mistake_in_it_is_reported() {
    for (filter, has_info, has_debug, is_mistaken) in [
        ("", true, false, false),
        ("hyper=debug", true, false, false),
        ("warning", true, false, true),
        ("tictactoe=loud", true, false, true),
        ("WARN", false, false, false),
        ("tictactoe=warn", false, false, false),
        ("verbose, debug", true, true, true),
    ] {
        let mut command = Server::command("", "--log-format json --max-per-ip 1");
        let server = Server::spawn(command.env("RUST_LOG", filter).stderr(Stdio::piped()));
        drop((server.waiting(), server.connect().rest()));
        let log = server.stop_and_read_log();
        assert!(log.lines().all(|line| line.starts_with('{')), "{log}");
        let found = ["per_ip", "INFO", "DEBUG", "RUST_LOG"].map(|part| log.contains(part));
        assert_eq!(found, [true, has_info, has_debug, is_mistaken], "{filter}: {log}");
    }
}
