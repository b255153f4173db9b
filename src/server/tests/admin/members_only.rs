use super::*;
use crate::server::port::Port;

const MEMBERS_ONLY: Config = {
    let mut config = Config::DEFAULT;
    config.is_members_only = true;
    config
};
const REFUSED: &str = "This server is for members only.";
const TOO_LATE: &str = "You did not log in within a minute.";

/// No guest types any of these, so an answer that has one has leaked it. The last are how each
/// style shows a board or a move.
const SECRETS: [&str; 10] = [
    "Quill",
    "Xanth",
    "Yarrow",
    "Zephyr",
    "whisper",
    "\"board\"",
    "\"moves\"",
    "played",
    "| X",
    "---+",
];

#[tokio::test(start_paused = true)]
async fn a_guest_learns_nothing_and_changes_nothing_with_any_command_on_any_port() {
    let (disk, world) = start(MEMBERS_ONLY.with_turn_timeout(0)).await;
    let mut members = Vec::new();
    for login in disk.add(["Quill", "Xanth", "Yarrow", "Zephyr"]).await {
        members.push(world.browser(&login).await);
    }
    let [a, b, c, d] = &mut members[..] else { unreachable!() };
    for (x, o, join) in [(&mut *a, &mut *b, "play"), (c, d, "room den")] {
        x.send(join).await;
        o.send(join).await;
        play(x, o, "14253").await;
        x.send("rematch").await;
        o.send("rematch\n5\nsay whisper").await;
    }
    let mut arguments =
        Vec::from(["", "1", "2", "den", "room den", "game 1", "all", "ultimate"].map(String::from));
    for member in &mut members {
        arguments.push(member.snapshot().await["key"].as_str().unwrap().to_owned());
    }
    let mut inviter = world.browser(&format!("{}\nroom", disk.add(["Quills"]).await[0])).await;
    let room = inviter.snapshot().await["room"].as_str().unwrap().to_owned();
    let mut waiter = world.browser(&format!("{}\nplay", disk.add(["Xanths"]).await[0])).await;
    let queue_key = waiter.objects().await.into_iter().rfind(|it| it["type"] == "waiting").unwrap();
    let link = |part, value: &str| format!("http://localhost/#{part}={value}");
    arguments.extend([link("room", &room), link("seat", &arguments[10]), room]);
    arguments.push(queue_key["key"].as_str().unwrap().to_owned());
    members.extend([inviter, waiter]);

    let words = command_words().chain(["", "info", "ping", "peek", "adopt", "yes", "5", "@2.1"]);
    let all = words.flat_map(|word| arguments.iter().map(move |it| format!("{word} {it}")));
    let mut lines = Vec::from_iter(all);
    let mut random = fastrand::Rng::with_seed(50);
    for port in [Port::Game, Port::Menu, Port::Web] {
        for style in ["classic", "json", "screen"] {
            random.shuffle(&mut lines);
            let mut guest = None::<Client>;
            for (count, line) in lines.iter().enumerate() {
                let stays = guest.take().filter(|it| !it.is_closed && count % 10 != 0);
                let is_new = stays.is_none();
                let guest = guest.insert(stays.unwrap_or_else(|| world.enter(port, 1 << 20)));
                if is_new {
                    guest.send(&format!("style {style}")).await;
                }
                guest.send(line).await;
                let answer = guest.read().await;
                assert!(!SECRETS.iter().any(|it| answer.contains(it)), "{line:?} got:\n{answer}");
            }
        }
    }
    for member in &mut members {
        assert_eq!(member.read().await, "");
    }
    disk.does("accounts", "6 accounts.").await;
}

#[tokio::test(start_paused = true)]
async fn a_guest_is_paired_with_nobody_gets_no_announcement_and_is_closed_after_a_minute() {
    let (disk, world) = start(MEMBERS_ONLY).await;
    let [login] = disk.add(["Ann"]).await;
    let (mut silent, mut busy, mut ann) =
        (world.connect().await, world.connect().await, world.connect().await);
    assert_eq!(disk.admin("who").await.column("doing"), json!(["login", "login", "login"]));
    wait(50).await;
    ann.is_told(&format!("{login}\nplay"), &["Type one of these", "as Ann", "Waiting for an"])
        .await;
    disk.does("announce Hello", "Told 1 connection.").await;
    busy.is_told(
        "help\nplay\nregister Bob\nlogin",
        &["login KEY", REFUSED, REFUSED, "and the key"],
    )
    .await;
    wait(9).await;
    assert!(!silent.read().await.contains("Hello") && !silent.is_closed);
    wait(2).await;
    silent.is_closed_after(&[TOO_LATE]).await;
    busy.is_closed_after(&[TOO_LATE]).await;
    assert_eq!((world.metric("connections"), world.refusals("no_login")), (1, 2));
}

#[tokio::test(start_paused = true)]
async fn a_member_who_logs_out_or_unregisters_is_a_guest_again() {
    let (disk, world) = start(MEMBERS_ONLY).await;
    let [ann, bob] = disk.add(["Ann", "Bob"]).await;
    let _waiting = world.menu(&format!("{bob}\nroom den")).await;
    let mut client = world.menu(&format!("{ann}\nwatch den")).await;
    client.is_told("logout\nwho", &["logged out", "login KEY", REFUSED]).await;
    wait(61).await;
    client.is_closed_after(&[TOO_LATE]).await;
    let mut client = world.menu(&format!("{ann}\nwatch den\nunregister\nyes")).await;
    client.is_closed_after(&["Your account is deleted."]).await;
}
