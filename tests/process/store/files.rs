//! Hosts copy, rename, delete and replace the file.

use std::{fs, path::Path, process::Stdio};

use tempfile::TempDir;

use super::{files, stored};
use crate::support::*;

fn stored_in(folder: &Path) -> Server {
    let mut command = Server::command("", "--menu-port 0 --style json --data-dir");
    Server::spawn(command.arg(folder).stderr(Stdio::piped()))
}

#[test]
fn a_copy_of_the_file_alone_has_every_room() {
    let (server, elsewhere) = (Server::spawn(&mut stored("")), TempDir::new().unwrap());
    let mut keys = Vec::new();
    // The players stay, so that nothing is written during the copy.
    let _players = [(); 25].map(|()| {
        let (players, [key, _]) = server.invitation("standard", &[5, 1]);
        keys.push(key);
        players
    });
    server.until_saved();
    fs::copy(server.store.as_ref().unwrap(), elsewhere.path().join("rooms-0.sqlite")).unwrap();
    stored_in(elsewhere.path()).has_rooms(&keys);
}

#[test]
fn the_keys_and_chat_of_a_room_that_has_ended_leave_the_disk() {
    let server = Server::spawn(&mut stored(""));
    let is_on_disk =
        |text: &str| files().values().any(|it| String::from_utf8_lossy(it).contains(text));
    let mut secrets = Vec::new();
    let players = Vec::from_iter((0..20).map(|number| {
        let ((mut player, seat), chat) =
            (server.visit(&format!("room r{number}")), format!("secret {number}."));
        player.send(&format!("say {chat}{}", " and so on".repeat(number % 19)));
        player.next("chat");
        secrets.extend([seat["key"].as_str().unwrap().to_owned(), chat]);
        server.invitation("standard", &[5, 1]);
        player
    }));
    server.until_saved();
    assert!(secrets.iter().all(|it| is_on_disk(it)));
    for mut player in players {
        player.send("quit");
        player.rest();
    }
    eventually("the rooms have ended", || server.metric("rooms_stored") == 20);
    server.until_saved();
    assert!(!secrets.iter().any(|it| is_on_disk(it)));
}

/// Windows does not let go of an open file.
#[cfg(unix)]
mod under_a_running_server {
    use super::*;

    /// What a host does, given the store and an older copy of it, and whether that leaves a file.
    type Slip = (fn(&Path, &Path), bool);

    const SLIPS: [Slip; 8] = [
        (|store, _| fs::remove_file(store).unwrap(), false),
        (|store, _| fs::rename(store, home().join("moved.sqlite")).unwrap(), false),
        (|store, _| fs::remove_dir_all(store.parent().unwrap()).unwrap(), false),
        (
            |store, copy| {
                fs::rename(store.parent().unwrap(), copy.with_extension("moved")).unwrap()
            },
            false,
        ),
        (|store, copy| fs::rename(copy, store).unwrap(), true),
        (|store, copy| _ = fs::copy(copy, store).unwrap(), true),
        (|store, _| fs::write(store, "").unwrap(), true),
        (|store, _| fs::write(store, "notes").unwrap(), true),
    ];

    /// A server with some rooms, just after `slip`. Returns it with two players, and the keys.
    fn after(slip: fn(&Path, &Path), folder: &Path) -> (Server, [Client; 2], Vec<String>) {
        let (server, copy) = (stored_in(folder), folder.with_extension("copy"));
        let store = server.store.clone().unwrap();
        fs::copy(&store, &copy).unwrap();
        let mut keys = server.saved_rooms(3);
        let (players, [key, _]) = server.invitation("standard", &[5, 1]);
        keys.push(key);
        server.until_saved();
        slip(&store, &copy);
        (server, players, keys)
    }

    #[test]
    fn every_room_is_written_again_with_no_move_and_what_was_put_there_is_kept() {
        // Each server takes up to a second to notice, so they all run at once.
        let runs =
            Vec::from_iter(SLIPS.iter().enumerate().map(|(number, &(slip, leaves_a_file))| {
                let folder = home().join(number.to_string());
                (after(slip, &folder), folder, leaves_a_file)
            }));
        for ((mut server, _players, keys), folder, leaves_a_file) in runs {
            let line = server.until_logged("every room has been written again");
            assert_eq!(line.contains("rooms-0.replaced-1.sqlite"), leaves_a_file, "{line}");
            assert_eq!(folder.join("rooms-0.replaced-1.sqlite").exists(), leaves_a_file);
            drop(server);
            stored_in(&folder).has_rooms(&keys);
        }
    }

    #[test]
    fn a_stop_right_afterwards_saves_every_room() {
        for (number, (slip, _)) in SLIPS.into_iter().enumerate() {
            let folder = home().join(number.to_string());
            let (mut server, players, keys) = after(slip, &folder);
            server.signal(nix::sys::signal::Signal::SIGTERM);
            players.into_iter().for_each(|mut it| _ = it.until("Your room is saved"));
            assert!(server.exit_status().success());
            stored_in(&folder).has_rooms(&keys);
        }
    }
}

/// A reserved port can be listened on only on Linux.
#[cfg(target_os = "linux")]
#[test]
fn a_start_on_a_new_port_says_to_rename_the_file_and_that_brings_the_rooms_of_a_killed_server() {
    let [(_a, first), (_b, second)] = [(); 2].map(|()| reserve_port());
    let start = |address| {
        let flags = ["--menu-port", "0", "--metrics", "127.0.0.1:0", "--style", "json"];
        Server::spawn(
            at_home(PROGRAM).args(["--listen", address]).args(flags).stderr(Stdio::piped()),
        )
    };
    let old = start(&first);
    let (keys, old_file) = (old.saved_rooms(25), old.store.clone().unwrap());
    drop(old);

    let new = start(&second);
    let new_file = new.store.clone().unwrap();
    let log = new.stop_and_read_log();
    let name = old_file.file_name().unwrap().to_str().unwrap();
    assert!(["WARN", name, "rename"].iter().all(|it| log.contains(it)), "{log}");
    fs::rename(old_file, new_file).unwrap();
    let new = start(&second);
    new.has_rooms(&keys);
    assert!(!new.stop_and_read_log().contains("WARN"));
}
