//! The page on running a club, from its first command to its last.

use std::{fs, process::Stdio};

use super::{empty_folder, with_the_program};
use crate::support::*;

const PAGE: &str = include_str!("../../../docs/club.md");

fn blocks(kind: &str) -> impl Iterator<Item = &'static str> {
    let all = PAGE.split("```").skip(1).step_by(2);
    all.filter_map(move |block| block.strip_prefix(kind)?.strip_prefix('\n'))
}

#[test]
#[ignore = "needs a shell"]
fn each_command_works_and_each_table_has_the_pages_columns() {
    let (folder, (_reserved, address)) = (empty_folder("club"), reserve_port());
    let (mut scripts, mut printed) = (blocks("sh"), String::new());
    let start = scripts.next().unwrap().replace("--public --web-port 8080", "--web-port 0");
    let mut command = at_home("sh");
    command.args(["-ec", &start.replace("tictactoe", &format!("exec '{PROGRAM}'"))]);
    let server = Server::spawn(command.env("TICTACTOE_LISTEN", &address).stderr(Stdio::null()));
    let mut next = || {
        let store = format!("TICTACTOE_LISTEN={address} STATE_DIRECTORY='{}'", home().display());
        let output =
            with_the_program(&format!("cd '{folder}'; export {store}\n{}", scripts.next()?));
        printed += &output;
        Some(output)
    };

    let keys = next().unwrap();
    let log_in = |row: usize| {
        let mut member = server.connect();
        member
            .send(&format!("login {}", keys.lines().nth(row).unwrap().split(' ').next().unwrap()));
        member.until("You are logged in");
        member
    };
    let (mut ann, mut bob) = (log_in(1), log_in(2));
    ann.send("challenge Bob\n1\n2\n3");
    bob.until("challenges you");
    bob.send("resume\n4\n5");
    bob.until(X_WINS);
    assert!(next().unwrap().ends_with("Bob\n2 connections.\n"));
    next();
    ann.until("The host says: Five minutes left");
    server.connect().until("Today we play ultimate.");
    assert!(next().unwrap().ends_with("1 ban.\nUnbanned the account Bob.\n"));
    assert!(bob.rest().contains("The host has closed your connection."));
    drop(bob);
    next();
    assert_eq!(next().as_deref(), blocks("text").last());
    assert_eq!(next(), None);

    let results = fs::read_to_string(format!("{folder}/results.csv")).unwrap();
    assert!(
        results.ends_with(",Ann Lee,Robert,X,Ann Lee,line,0,yes,yes,1 4 2 5 3\r\n"),
        "{results}"
    );
    for heading in blocks("text").filter_map(|table| table.lines().next()) {
        let is_like = |line: &str| line.split_whitespace().eq(heading.split_whitespace());
        assert!(printed.lines().any(is_like), "{heading}");
    }
}
