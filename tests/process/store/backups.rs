//! `tictactoe backup` and `tictactoe restore`.

use std::{fs, process::Command};

use assert_cmd::{assert::Assert, prelude::*};
use rusqlite::Connection;
use serde_json::json;

use super::{copy_killed_version_1, files, stored};
use crate::support::*;

/// The program in [`home`], with the variables that lead to the store of [`stored`].
fn tool(arguments: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(arguments.split(' ')).current_dir(home());
    command.env("TICTACTOE_DATA_DIR", home()).env("TICTACTOE_LISTEN", "127.0.0.1:0");
    command
}

fn with_input(command: Command, input: &[u8]) -> Assert {
    assert_cmd::Command::from_std(command).write_stdin(input).assert()
}

fn succeeds(mut command: Command) -> String {
    String::from_utf8(command.unwrap().stdout).unwrap()
}

#[track_caller]
fn fails_and_changes_nothing(command: Command, cause: &str) {
    let before = files();
    let output = with_input(command, b"").code(1).stdout("").get_output().clone();
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(error.contains(cause) && error.lines().count() == 1, "no {cause:?} in {error}");
    assert!(files() == before, "a failure has changed a file");
}

#[test]
fn a_backup_of_a_running_server_is_restored_and_the_store_that_it_replaces_is_kept() {
    let server = Server::spawn(&mut stored(""));
    let mut keys = server.saved_rooms(3);
    assert!(succeeds(tool("backup copy")).starts_with("Copied 3 rooms"));
    keys.extend(server.saved_rooms(1));
    drop(server);

    let report = succeeds(tool("restore copy"));
    assert!(report.contains("Restored 3 rooms") && report.contains("rooms-0.replaced-1.sqlite"));
    Server::spawn(&mut stored("")).has_rooms(&keys[..3]);
    assert!(succeeds(tool("restore rooms-0.replaced-1.sqlite")).contains("replaced-2"));
    Server::spawn(&mut stored("")).has_rooms(&keys);
    #[cfg(unix)]
    for path in files().keys() {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o77, 0, "{path:?}");
    }
}

#[test]
fn a_pipe_takes_the_rooms_to_a_new_folder_while_moves_are_made() {
    let server = Server::spawn(&mut stored(""));
    let keys = server.saved_rooms(5);
    let backups = std::thread::scope(|scope| {
        let mut command = tool("backup -");
        let copier = scope.spawn(move || [(); 10].map(|()| command.unwrap().stdout));
        while !copier.is_finished() {
            server.visit("room den\nsay hello").0.send("quit");
        }
        copier.join().unwrap()
    });
    drop(server);
    for backup in backups {
        fs::remove_dir_all(home()).unwrap();
        let mut command = tool("restore -");
        command.current_dir(".");
        with_input(command, &backup).success();
        assert_eq!(Server::spawn(&mut stored("")).moves_of(&keys[4]), json!([5, 1]));
    }
}

#[test]
fn both_find_the_store_as_the_server_does() {
    let find = |arguments: &str, variables: &[(&str, &str)]| {
        let mut command = at_home(PROGRAM);
        command.args(["restore", "tests/stores/version-2.sqlite"]);
        command.args(arguments.split_whitespace()).envs(variables.to_vec());
        let report = succeeds(command);
        let mut command = at_home(PROGRAM);
        command.args(["backup", "-"]).args(arguments.split_whitespace());
        command.envs(variables.to_vec()).assert().success();
        report.split_once(" to ").unwrap().1.to_owned()
    };
    let link = ("TICTACTOE_PORT", "tcp://10.0.0.11:3333");
    for (arguments, variables, port) in [
        ("", &[link, ("TICTACTOE_DATA_DIR", "")][..], 3333),
        ("", &[("TICTACTOE_PORT", "4000")], 4000),
        ("--port 4001 --listen ::1", &[("TICTACTOE_PORT", "4000")], 4001),
        ("--port 4001", &[("TICTACTOE_LISTEN", "127.0.0.1:4002,[::1]:4003")], 4002),
    ] {
        let path = home().join(format!("rooms-{port}.sqlite"));
        assert!(find(arguments, variables).starts_with(path.to_str().unwrap()), "{port}");
    }
    let mut command = at_home(PROGRAM);
    command.args(["backup", "-", "--port", "0"]);
    fails_and_changes_nothing(command, "with port 0 there is no store");
}

#[test]
fn a_backup_that_fails_leaves_the_last_good_one() {
    Server::spawn(&mut stored("")).saved_rooms(3);
    succeeds(tool("backup copy"));
    fails_and_changes_nothing(tool("backup copy --listen 127.0.0.1:9"), "has rooms-0.sqlite");
    fails_and_changes_nothing(tool("backup missing/copy"), "cannot write missing/copy");
    fails_and_changes_nothing(tool("backup ."), "not a regular file");
    fails_and_changes_nothing(tool("backup rooms-0.sqlite"), "the store itself");
    #[cfg(unix)]
    for name in ["backup", "restore"] {
        let mut command = Command::new("sh");
        command.args([
            "-c",
            "ulimit -f 1; exec \"$0\" \"$1\" copy --port 0 --data-dir .",
            PROGRAM,
            name,
        ]);
        command.current_dir(home());
        fails_and_changes_nothing(command, "File too large");
    }
    let store = home().join("rooms-0.sqlite");
    fs::write(&store, &fs::read(&store).unwrap()[..2048]).unwrap();
    fails_and_changes_nothing(tool("backup copy"), "is damaged");
}

#[test]
fn a_restore_refuses_a_bad_backup_and_a_store_that_a_server_has() {
    let server = Server::spawn(&mut stored(""));
    let (_players, [key, _]) = server.invitation("standard", &[5, 1]);
    server.until_saved();
    succeeds(tool("backup copy"));
    fails_and_changes_nothing(tool("restore copy"), "while a server has");
    drop(server);

    let (whole, bad) = (fs::read(home().join("copy")).unwrap(), home().join("bad"));
    for (bytes, cause) in [
        (&b""[..], "it is empty"),
        (b"rooms", "not an SQLite database"),
        (&whole[..16], "is damaged"),
        (&whole[..2048], "is damaged"),
        (&whole[..whole.len() - 1], "is damaged"),
    ] {
        fs::write(&bad, bytes).unwrap();
        fails_and_changes_nothing(tool("restore bad"), cause);
    }
    for (change, cause) in
        [("user_version = 99", "later release"), ("application_id = 1", "another program's")]
    {
        fs::write(&bad, &whole).unwrap();
        Connection::open(&bad).unwrap().execute_batch(&format!("PRAGMA {change}")).unwrap();
        fails_and_changes_nothing(tool("restore bad"), cause);
    }
    fails_and_changes_nothing(tool("restore -"), "standard input: the file is not a store");
    fails_and_changes_nothing(tool("restore missing"), "cannot restore from missing");
    Server::spawn(&mut stored("")).has_rooms(&[key]);
}

#[test]
fn version_1_is_restored_from_the_old_recipe_from_a_copy_with_its_wal_and_from_a_backup() {
    let key = copy_killed_version_1("rooms-1.sqlite");
    succeeds(tool("backup backup --listen 127.0.0.1:1"));
    let recipe = Connection::open(home().join("rooms-1.sqlite")).unwrap();
    recipe.execute("VACUUM INTO ?", [home().join("recipe").to_str()]).unwrap();
    // Closing takes the WAL in, as a stop did.
    drop(recipe);
    copy_killed_version_1("killed");
    for name in ["backup", "recipe", "rooms-1.sqlite", "killed"] {
        assert!(succeeds(tool(&format!("restore {name}"))).contains("Restored 2 rooms"));
        assert_eq!(Server::spawn(&mut stored("")).moves_of(key), json!([5, 1, 9]), "{name}");
    }
}

#[test]
fn a_store_with_a_wal_is_kept_whole_and_lends_nothing_to_the_backup() {
    let key = copy_killed_version_1("rooms-0.sqlite");
    fs::copy("tests/stores/version-2.sqlite", home().join("copy")).unwrap();
    succeeds(tool("restore copy"));
    assert_eq!(Server::spawn(&mut stored("")).moves_of("f5hfz-hhe40-77kz1"), json!([5]));
    succeeds(tool("restore rooms-0.replaced-1.sqlite"));
    assert_eq!(Server::spawn(&mut stored("")).moves_of(key), json!([5, 1, 9]));
}

#[test]
fn a_restore_says_how_many_rooms_cannot_be_read() {
    fs::write(home().join("copy"), fs::read("tests/stores/version-2.sqlite").unwrap()).unwrap();
    let damage = "UPDATE rooms SET room = '{' WHERE id = 2";
    Connection::open(home().join("copy")).unwrap().execute_batch(damage).unwrap();
    assert!(succeeds(tool("restore copy")).contains("1 of them cannot be read"));
}
