//! The Dockerfile and the compose files, as far as they go without a container engine.

use std::{
    fs,
    process::{Command, Stdio},
    time::Duration,
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::{Value, json};

use super::{empty_folder, shell};
use crate::support::*;

/// What a server may need for goodbyes, after its grace.
const GOODBYES: Duration = Duration::from_secs(3);

/// The arguments of each such instruction in the Dockerfile.
fn instructions(name: &str) -> impl Iterator<Item = &'static str> {
    let lines = include_str!("../../../docs/Dockerfile").lines();
    lines.filter_map(move |line| line.strip_prefix(name)?.strip_prefix(' '))
}

fn time(text: &str) -> Duration {
    humantime::parse_duration(text).unwrap()
}

/// Another command than `serve`, with the image's user and variables, and nothing but its files.
fn in_the_image(root: &str, arguments: &str) -> assert_cmd::Command {
    let mut command = assert_cmd::Command::new("unshare");
    command.args(["--map-user=65534", "--root", root, "/tictactoe"]).args(arguments.split(' '));
    command.envs(instructions("ENV").map(|it| it.split_once('=').unwrap()));
    command
}

#[test]
#[ignore = "needs unshare and user namespaces, and builds a release"]
fn the_binary_runs_alone_as_process_1_and_its_grace_fits_ten_seconds() {
    let build = instructions("RUN").next().unwrap();
    assert!(Command::new("sh").args(["-ec", build]).status().unwrap().success());
    let root = empty_folder("image");
    fs::copy("target/release/tictactoe", format!("{root}/tictactoe")).unwrap();

    let mut command = Command::new("unshare");
    command.args(["--map-user=65534", "--pid", "--kill-child", "--root", &root, "/tictactoe"]);
    command.args(["--listen", "127.0.0.1:0", "--web-port", "0"]).stderr(Stdio::null());
    command.envs(instructions("ENV").map(|it| it.split_once('=').unwrap()));
    let default = |name| command.get_envs().find(|it| it.0 == name).unwrap().1;
    assert_eq!(default("TICTACTOE_FALLBACK_WEB_PORT"), default("TICTACTOE_WEB_PORT"));
    let mut server = Server::spawn(&mut command);
    let child = fs::read_to_string(format!("/proc/{0}/task/{0}/children", server.child.id()));
    let stop =
        || kill(Pid::from_raw(child.as_ref().unwrap().trim().parse().unwrap()), Signal::SIGTERM);

    assert!(get(server.web[0], "/").contains("<!doctype html>"));
    let backup = in_the_image(&root, "backup - --port 0").unwrap().stdout;
    let (mut x, o) = server.game("51");
    let who = in_the_image(&root, "admin who --port 0").unwrap().stdout;
    assert!(who.ends_with(b"\n2 connections.\n"));
    stop().unwrap();
    x.until("This game has ");
    let grace = time(x.until(" to finish").trim_end_matches(" to finish"));
    assert!(grace + GOODBYES <= time("10s"), "{grace:?}");
    stop().unwrap();
    assert!(x.rest().contains("Please connect again"));
    drop((x, o));
    assert!(server.exit_status().success());
    let volume = instructions("VOLUME").next().unwrap();
    assert!(fs::exists(format!("{root}{volume}/rooms-0.sqlite")).unwrap());
    in_the_image(&root, "restore - --port 0").write_stdin(backup).assert().success();
}

#[test]
#[ignore = "needs tar"]
fn the_build_context_has_every_file_that_the_manifest_names() {
    let (folder, rules) = (empty_folder("context"), include_str!("../../../.dockerignore"));
    let kept = Vec::from_iter(rules.lines().filter_map(|line| line.strip_prefix('!'))).join(" ");
    let check = "cargo metadata --no-deps --format-version 1 --manifest-path";
    shell(&format!("tar c {kept} | tar x -C '{folder}'; {check} '{folder}/Cargo.toml'"), "");
}

#[test]
#[ignore = "needs docker compose, or $COMPOSE"]
fn compose_gives_settings_that_the_server_takes_and_time_for_its_grace() {
    for (files, ports, link) in [
        ("compose.yaml", json!([3333, 8080]), "http://games.example.org:8080/"),
        ("compose.yaml:compose.caddy.yaml", json!([3333]), "https://games.example.org/"),
    ] {
        let variables = format!("ADDRESS=games.example.org COMPOSE_FILE={files}");
        let script =
            format!("cd docs; {variables} ${{COMPOSE:-docker compose}} config --format json");
        let config: Value = serde_json::from_str(&shell(&script, "")).unwrap();
        let service = &config["services"]["tictactoe"];
        let published = service["ports"].as_array().unwrap().iter().map(|it| it["target"].clone());
        assert_eq!(Value::from_iter(published), ports);
        assert_eq!(service["volumes"][0]["target"], instructions("VOLUME").next().unwrap());
        assert_eq!(config["volumes"]["rooms"]["name"], "tictactoe_rooms");
        assert_eq!(config["networks"]["default"]["enable_ipv6"], true);

        let environment = service["environment"].as_object().unwrap();
        let [grace, killed_after] =
            [&environment["TICTACTOE_SHUTDOWN_GRACE"], &service["stop_grace_period"]]
                .map(|it| time(it.as_str().unwrap()));
        assert!(grace + GOODBYES <= killed_after);

        let mut command = Server::command("", "--web-port 0");
        command.envs(environment.iter().map(|(name, value)| (name, value.as_str().unwrap())));
        let server = Server::spawn(command.stderr(Stdio::null()));
        let mut player = server.connect();
        player.send("room den");
        player.until("nc games.example.org 3333");
        player.until(format!("{link}#room=den"));
    }
}
