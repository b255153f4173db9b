//! One server after another on the same port: in turn, with `--reuse-port`, and with inherited
//! sockets.

use std::{
    net::{SocketAddr, TcpListener},
    os::{fd::OwnedFd, linux::net::SocketAddrExt, unix::net as unix},
    process::{Command, Stdio},
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    thread,
};

use nix::sys::signal::Signal;
use socket2::{Domain, Socket, Type};

use crate::support::*;

/// Runs `work` while four clients connect to a menu port and play the computer, again and again.
/// `work` can wait for more games with the function that it is given. Returns how many were told to
/// connect again before their game began. Anything else but a finished game fails.
pub fn among_arrivals(address: SocketAddr, work: impl FnOnce(&dyn Fn())) -> usize {
    let (finished, sent_away) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let is_over = AtomicBool::new(false);
    let arrive = || {
        let began = std::time::Instant::now();
        while !is_over.load(Relaxed) && began.elapsed() < PATIENCE {
            let mut client = Client::connect(address);
            client.send("bot hard\n1\n2\n4\nquit");
            let output = client.rest();
            let has_begun = output.contains("bot:hard");
            assert!(output.contains(if has_begun { O_WINS } else { "is stopping" }), "{output}");
            (if has_begun { &finished } else { &sent_away }).fetch_add(1, Relaxed);
        }
    };
    thread::scope(|scope| {
        (0..4).for_each(|_| _ = scope.spawn(arrive));
        work(&|| {
            let goal = finished.load(Relaxed) + 50;
            eventually("more games are played", || finished.load(Relaxed) >= goal);
        });
        is_over.store(true, Relaxed);
    });
    sent_away.into_inner()
}

fn sharing(game: &str, menu: &str, metrics: &str) -> Command {
    let mut command = at_home(PROGRAM);
    command.args(["--reuse-port", "--listen", game, "--menu-port", port_of(menu)]);
    command.args(["--metrics", metrics]).stderr(Stdio::null());
    command
}

#[test]
fn a_game_finishes_after_sigterm_while_a_new_server_takes_the_ports() {
    let [(_game_port, game), (_metrics_port, metrics)] = [reserve_port(), reserve_port()];
    let flags = ["--listen", &game, "--metrics", &metrics];
    let start = || Server::spawn(at_home(PROGRAM).args(flags).stderr(Stdio::null()));
    let mut old = start();
    let (mut x, mut o) = old.game("1425");
    let mut waiting = old.waiting();
    old.signal(Signal::SIGTERM);
    assert!(waiting.rest().contains("stopping"));

    let new = start();
    let _new_game = new.game("5");
    assert_eq!(new.metric("connections"), 2);

    x.send("3");
    assert!(x.rest().contains(X_WINS) && o.rest().contains(X_WINS));
    drop((x, o, waiting));
    assert!(old.exit_status().success());
}

#[test]
fn with_reuse_port_upgrades_among_arrivals_refuse_nobody_and_lose_no_game() {
    let [(_a, game), (_b, menu), (_c, metrics)] = [(); 3].map(|()| reserve_port());
    let mut old = Server::spawn(&mut sharing(&game, &menu, &metrics));
    among_arrivals(menu.parse().unwrap(), |more_games| {
        for _ in 0..5 {
            let (mut x, mut o) = old.game("1425");
            more_games();
            let new = Server::spawn(&mut sharing(&game, &menu, &metrics));
            old.signal(Signal::SIGTERM);
            more_games();
            x.send("3");
            assert!(x.rest().contains(X_WINS) && o.rest().contains(X_WINS));
            drop((x, o));
            assert!(old.exit_status().success());
            old = new;
        }
    });
}

#[test]
fn while_two_servers_with_no_store_share_a_port_all_newcomers_meet_in_the_later_one() {
    let [(_a, game), (_b, menu), (_c, metrics)] = [(); 3].map(|()| reserve_port());
    let start =
        |name| Server::spawn(sharing(&game, &menu, &metrics).args(["--no-store", "--motd", name]));
    let mut _old = start("first");
    for name in ["second", "third"] {
        let new = start(name);
        for _ in 0..20 {
            assert!(Client::connect(new.addresses[1]).until("Type one of").contains(name));
        }
        _old = new;
    }
}

#[test]
fn with_no_store_a_third_server_gets_newcomers_once_the_second_has_stopped() {
    let [(_a, game), (_b, menu), (_c, metrics)] = [(); 3].map(|()| reserve_port());
    let start =
        |name| Server::spawn(sharing(&game, &menu, &metrics).args(["--no-store", "--motd", name]));
    let [_first, second, third] = ["first", "second", "third"].map(start);
    let greeting = || Client::connect(third.addresses[1]).until("Type one of");
    assert!((0..20).all(|_| greeting().contains("second")));
    drop(second);
    assert!((0..20).all(|_| greeting().contains("third")));
}

#[test]
fn a_server_that_fails_on_its_last_port_has_drawn_nobody_from_the_running_one() {
    let [(_a, game), (_b, menu), (_c, metrics)] = [(); 3].map(|()| reserve_port());
    let holder = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = holder.local_addr().unwrap().to_string();
    let _running = Server::spawn(&mut sharing(&game, &menu, &metrics));
    let sent_away = among_arrivals(menu.parse().unwrap(), |more_games| {
        more_games();
        // The last is in use by the new server itself, which the kernel would allow.
        for metrics in [&taken; 50].into_iter().chain([&menu]) {
            assert!(failure(sharing(&game, &menu, metrics)).1.contains("change --metrics"));
        }
    });
    assert_eq!(sent_away, 0);
}

#[test]
fn a_port_is_shared_only_if_both_servers_ask_for_it() {
    for (first, second) in [("--reuse-port", "--once"), ("--once", "--reuse-port")] {
        let server = Server::start(first);
        let mut command = at_home(PROGRAM);
        command.args(["--listen", &server.addresses[0].to_string(), second]);
        assert!(failure(command).1.contains("in use"));
    }
}

/// The program with `listener` as a service manager would pass it.
fn heir(listener: &TcpListener, flags: &str) -> Command {
    let mut command = at_home("sh");
    command.args(["-c", "LISTEN_FDS=1 LISTEN_PID=$$ exec \"$0\" \"$@\" 3<&0 </dev/null", PROGRAM]);
    command.args(flags.split_whitespace()).stderr(Stdio::null());
    command.stdin(OwnedFd::from(listener.try_clone().unwrap()));
    command
}

#[test]
fn whoever_is_queued_on_an_inherited_socket_waits_for_the_next_server() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut old = Server::spawn(&mut heir(&listener, "--motd old"));
    assert_eq!(old.addresses, [listener.local_addr().unwrap()]);
    drop(old.waiting());
    // Far more than the server can accept before it sees the signal.
    let mut queued = Vec::new();
    old.while_frozen(|| {
        queued.extend((0..60).map(|_| old.connect()));
        old.signal(Signal::SIGTERM);
    });
    let mut last = queued.pop().unwrap();
    drop(queued);
    assert!(old.exit_status().success());
    let _new = Server::spawn(&mut heir(&listener, "--motd new"));
    assert!(!last.until("* new\r\n").contains("stopping"));
}

#[test]
fn an_inherited_connection_is_refused_and_the_cause_is_named() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let _client = Client::connect(listener.local_addr().unwrap());
    let connection = OwnedFd::from(listener.accept().unwrap().0);
    let (status, error) = failure(heir(&connection.into(), ""));
    assert!(status == 1 && error.contains("Accept=yes"), "{error}");
}

#[test]
fn readiness_is_reported_to_an_abstract_socket() {
    let name = format!("tictactoe-{}", std::process::id());
    let address = unix::SocketAddr::from_abstract_name(&name).unwrap();
    let manager = unix::UnixDatagram::bind_addr(&address).unwrap();
    manager.set_read_timeout(Some(PATIENCE)).unwrap();
    let mut command = Server::command("", "");
    let _server = Server::spawn(command.env("NOTIFY_SOCKET", format!("@{name}")));
    let mut news = [0; 64];
    let length = manager.recv(&mut news).unwrap();
    assert_eq!(&news[..length], b"READY=1\n");
}

#[test]
fn a_setting_that_an_inherited_socket_contradicts_stops_the_start() {
    let public = TcpListener::bind("0.0.0.0:0").unwrap();
    let address = public.local_addr().unwrap();
    for (name, value) in [("PUBLIC", "false"), ("LISTEN", "127.0.0.1"), ("PORT", "1")] {
        let mut command = heir(&public, "");
        command.env(format!("TICTACTOE_{name}"), value);
        let (_, error) = failure(command);
        assert!(error.contains(&format!("TICTACTOE_{name} does not fit the inherited {address}")));
    }
    for flags in ["--public".into(), format!("--listen {address}"), "--port 0".into()] {
        assert_eq!(Server::spawn(&mut heir(&public, &flags)).addresses, [address]);
    }
}

#[test]
fn beside_an_inherited_socket_for_both_ip_versions_the_menu_port_has_both() {
    let Ok(both) = Socket::new(Domain::IPV6, Type::STREAM, None) else { return };
    both.set_only_v6(false).unwrap();
    both.bind(&"[::]:0".parse::<SocketAddr>().unwrap().into()).unwrap();
    both.listen(8).unwrap();
    let server = Server::spawn(&mut heir(&both.into(), "--menu-port 0 --proxy-from 127.0.0.1"));
    let ips = Vec::from_iter(server.addresses.iter().map(|it| it.ip().to_string()));
    assert_eq!(ips, ["::", "0.0.0.0", "::"]);
    // The socket knows this client as ::ffff:127.0.0.1.
    let mut client = Client::connect(([127, 0, 0, 1], server.port()).into());
    client.send("5");
    client.until("No valid PROXY header");
}
