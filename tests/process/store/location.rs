//! Where the file is, and when there is none.

use std::{fs, path::Path, process::Stdio};

use super::stored;
use crate::support::*;

fn files_in(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

#[test]
fn port_0_and_no_store_leave_no_file_and_a_flag_wins_over_the_other_variable() {
    let folder = home();
    let start = |flags: &str, variables: &[(&str, &str)]| {
        let mut command = Server::command("", flags);
        let server = Server::spawn(command.envs(variables.to_vec()).stderr(Stdio::null()));
        server.store.clone()
    };
    let [named, off] =
        [("TICTACTOE_DATA_DIR", folder.to_str().unwrap()), ("TICTACTOE_NO_STORE", "true")];
    assert_eq!(
        [start("", &[]), start("--no-store", &[named]), start("", &[named, off])],
        [None, None, None]
    );
    assert_eq!(files_in(&folder), 0);
    assert_eq!(start("", &[named]), Some(folder.join("rooms-0.sqlite")));
    assert!(Server::spawn(stored("").envs([off])).store.is_some());
    let (status, error) = failure(stored("--no-store"));
    assert!(status == 2 && error.contains("--data-dir and --no-store"), "{error}");
}

/// A reserved port can be listened on only on Linux.
#[cfg(target_os = "linux")]
mod by_default {
    use std::{os::unix::fs::PermissionsExt, process::Command};

    use super::*;

    fn as_a_user(address: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.env_clear().env("HOME", home());
        command.args([
            "--listen",
            address,
            "--menu-port",
            "0",
            "--style",
            "json",
            "--metrics",
            "127.0.0.1:0",
        ]);
        command
    }

    #[test]
    fn it_is_in_the_state_folder_under_the_games_port_and_only_its_owner_can_read_it() {
        let (_port, address) = reserve_port();
        let server = Server::spawn(as_a_user(&address).stderr(Stdio::null()));
        let folder = home().join(".local/state/tictactoe");
        let name = format!("rooms-{}.sqlite", server.port());
        assert_eq!(server.store, Some(folder.join(&name)));
        server.invitation("standard", &[5]);
        server.until_saved();
        let files = fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path());
        for path in files.chain([folder.clone()]) {
            assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o77, 0, "{path:?}");
            let has_address =
                String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).contains("127.0");
            assert!(!has_address);
        }
        drop(server);
        let list = format!("{}/first:/second", home().display());
        let service =
            Server::spawn(as_a_user(&address).env("STATE_DIRECTORY", list).stderr(Stdio::null()));
        assert_eq!(service.store, Some(home().join("first").join(name)));
    }

    #[test]
    fn a_state_folder_that_cannot_be_made_is_a_warning() {
        let (_port, address) = reserve_port();
        fs::write(home().join(".local"), "").unwrap();
        let server = Server::spawn(as_a_user(&address).stderr(Stdio::piped()));
        assert!(server.store.is_none() && server.visit("room").1["saved"].is_null());
        let log = server.stop_and_read_log();
        assert!(
            log.contains("WARN a restart will end every room") && log.contains(".local/state"),
            "{log}"
        );
    }
}
