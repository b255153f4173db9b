use ipnet::IpNet;

use super::*;
use crate::server::{Opening, port::Port, tests::frames::handshake};

const BANNED: &str = "The host has banned your address";
const ACCOUNT_BANNED: &str = "The host has banned your account";

fn behind_proxies() -> Config {
    let proxies = vec![IpNet::from(std::net::IpAddr::V4(PROXY.into()))];
    Config { web_proxies: proxies.clone(), proxies, ..Config::DEFAULT }
}

/// Whether `ip` is kept out behind both kinds of proxy, which must agree.
async fn is_banned(world: &World, ip: &str) -> bool {
    let (kind, own) = if ip.contains(':') { (6, "::2") } else { (4, "10.9.9.9") };
    let mut terminal = world.via_proxy().await;
    terminal.send(&format!("PROXY TCP{kind} {ip} {own} 40000 3333\r")).await;
    let request = handshake(&format!("X-Forwarded-For: {ip}\r\n"));
    let mut page = world.http_from(PROXY, 1 << 20, &request);
    let is_banned = terminal.read().await.contains(BANNED);
    assert_eq!((page.read().await.contains(BANNED), terminal.is_closed), (is_banned, is_banned));
    is_banned
}

#[tokio::test(start_paused = true)]
async fn a_ban_holds_on_every_port_and_through_a_restart_until_unban() {
    let (disk, world) = start(Config::DEFAULT).await;
    let mut mallory = world.menu_from(SCHOOL, "name Mallory\nroom den").await;
    let mut neighbour = world.menu_from(SCHOOL + 1, "room den").await;
    disk.does("ban mallory", "Banned 192.0.2.1, and closed 1 connection.").await;
    mallory.is_closed_after(&[BANNED]).await;
    neighbour.read().await;
    assert!(!neighbour.is_closed);

    let world = disk.restart(world).await;
    for port in [Port::Game, Port::Menu, Port::Web] {
        let text = world.enter_from(SCHOOL, port, 1 << 20).is_closed_after(&[BANNED]).await;
        assert!(!text.contains("Waiting") && !text.contains("Type one"), "{text}");
    }
    assert_eq!(world.refusals("banned"), 3);
    let ban = json!({"address": "192.0.2.1", "until": null, "name": "Mallory"});
    assert_eq!(disk.does("bans", "1 ban.").await.rows, [ban]);
    disk.does("unban MALLORY", "Unbanned 192.0.2.1.").await;
    disk.refuses("unban mallory", "is not banned").await;
    disk.restart(world).await.connect_from(SCHOOL).await.sees(&["Waiting"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_ban_holds_behind_proxies_for_each_form_of_an_address_and_for_its_network_alone() {
    let (disk, world) = start(behind_proxies()).await;
    for (target, shown, inside, outside) in [
        ("192.0.2.7", "192.0.2.7", "::ffff:192.0.2.7", "192.0.2.8"),
        ("::FFFF:c000:207", "192.0.2.7", "192.0.2.7", "::c000:207"),
        ("192.0.2.77/24", "192.0.2.0/24", "192.0.2.255", "192.0.3.0"),
        ("::ffff:192.0.2.0/120", "192.0.2.0/24", "192.0.2.9", "192.0.1.255"),
        ("[2001:db8::7]", "2001:db8::/64", "2001:db8::ffff:1", "2001:db8:0:1::7"),
        ("2001:db8::7/128", "2001:db8::7/128", "2001:db8::7", "2001:db8::8"),
        ("2001:db8::/32", "2001:db8::/32", "2001:db8:7::", "2001:db9::"),
    ] {
        disk.does(&format!("ban {target}"), &format!("Banned {shown},")).await;
        assert!(is_banned(&world, inside).await && !is_banned(&world, outside).await, "{target}");
        disk.does(&format!("unban {shown}"), "Unbanned").await;
        assert!(!is_banned(&world, inside).await, "{target}");
    }
    disk.does("ban 192.0.2.0/24", "Banned").await;
    disk.refuses("unban 192.0.2.7", "the ban is on 192.0.2.0/24").await;
    disk.does("ban 192.0.2.7", "Banned").await;
    disk.does("unban 192.0.2.7", "the ban on 192.0.2.0/24 still holds").await;
}

#[tokio::test(start_paused = true)]
async fn loopback_a_proxy_and_a_bad_time_are_refused() {
    let (disk, world) = start(behind_proxies()).await;
    let mut local = world.menu_from(0x7f00_0001, "name Host").await;
    for target in
        ["127.0.0.1", "127.8.8.8", "::1", "::ffff:127.0.0.1", "::/0", "64.0.0.0/2", "host"]
    {
        disk.refuses(&format!("ban {target}"), "this machine itself").await;
    }
    for target in ["0.0.0.7", "0.0.0.0/8", "::ffff:0.0.0.7"] {
        disk.refuses(&format!("ban {target}"), "a proxy").await;
    }
    disk.refuses("ban 192.0.2.1 soon", "not a time").await;
    disk.refuses("ban 192.0.2.1 100000years", "at most a year").await;
    disk.refuses("ban 192.0.2.1/33", "no connection has").await;
    disk.does("bans", "0 bans.").await;
    assert!(!local.read().await.contains("banned"));
}

#[tokio::test(start_paused = true)]
async fn a_guests_classmates_are_named_before_their_address_is_banned() {
    let (disk, world) = start(Config::DEFAULT).await;
    let mut class = Vec::new();
    for name in ["Mallory", "Ann", "Bob"] {
        class.push(world.menu_from(SCHOOL, &format!("name {name}")).await);
    }
    let others = disk.refuses("ban mallory 1h", "Mallory shares 192.0.2.1 with these").await;
    assert_eq!(others.column("name"), json!(["Ann", "Bob"]));
    disk.does("who", "3 connections").await;
    disk.does("bans", "0 bans").await;
    disk.does("ban mallory 1h --yes", "Banned 192.0.2.1 for 1h, and closed 3 connections.").await;
    let until = disk.admin("bans").await.rows[0]["until"].as_u64().unwrap();
    let left = until - std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    assert!((3500..=3601).contains(&left), "{left}");
}

#[tokio::test(start_paused = true)]
async fn a_ban_ends_when_its_time_is_up() {
    let (disk, world) = start(Config::DEFAULT).await;
    let [login] = disk.add(["Ann"]).await;
    disk.does("ban ann 1h", "for 1h").await;
    disk.does("ban 192.0.2.1 1h", "for 1h").await;
    let mut world = disk.restart(world).await;
    world.connect_from(SCHOOL).await.is_closed_after(&[BANNED]).await;
    world.signal();
    disk.until_closed().await;
    // Bans go by the time of day, which cannot be paused. So this moves their ends into the past.
    let earlier = r#"UPDATE policy SET policy = replace(policy, '"until":', '"until":1,"was":')"#;
    disk.connect().execute(earlier, []).unwrap();
    let world = disk.start(Config::DEFAULT).await;
    world.menu_from(SCHOOL, &login).await.sees(&["logged in as Ann"]).await;
    disk.does("bans", "0 bans").await;
}

#[tokio::test(start_paused = true)]
async fn a_banned_account_cannot_log_in_or_use_its_seats_key_and_its_address_stays_open() {
    let (disk, world) = start(Config::DEFAULT).await;
    let [login] = disk.add(["Ann"]).await;
    let mut ann = world.menu_from(SCHOOL, &format!("{login}\nstyle json\nroom")).await;
    let back = format!("back {}", ann.snapshot().await["key"].as_str().unwrap());
    let mut by_seat = world.menu(&back).await;
    let mut at_menu = world.menu(&login).await;
    disk.does("ban 2", "Banned the account Ann, and closed 2 connections.").await;
    by_seat.is_closed_after(&[ACCOUNT_BANNED]).await;
    at_menu.is_closed_after(&[ACCOUNT_BANNED]).await;

    let world = disk.restart(world).await;
    let mut guest = world.menu_from(SCHOOL, "").await;
    for lines in [&login, &back, &format!("bot\n{login}")] {
        guest.is_told(lines, &[ACCOUNT_BANNED]).await;
    }
    assert_eq!(disk.admin("who").await.column("account"), json!([false]));
    assert_eq!(disk.admin("accounts").await.column("banned"), json!([true]));
    disk.does("unban Ann*", "Unbanned the account Ann.").await;
    guest.is_told(&login, &["logged in as Ann"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_ban_that_cannot_be_saved_says_so_and_one_that_cannot_be_read_stops_the_start() {
    let (disk, mut world) = start(Config::DEFAULT).await;
    let refuse = "CREATE TRIGGER refuse BEFORE UPDATE ON policy BEGIN SELECT RAISE(FAIL, ''); END";
    disk.connect().execute(refuse, []).unwrap();
    disk.does("ban 192.0.2.1", "a restart may undo this").await;
    world.connect_from(SCHOOL).await.is_closed_after(&[BANNED]).await;
    disk.connect().execute("DROP TRIGGER refuse", []).unwrap();
    world = disk.restart(world).await;
    disk.does("bans", "1 ban.").await;

    world.signal();
    disk.until_closed().await;
    disk.connect().execute("UPDATE policy SET policy = '{'", []).unwrap();
    let error = Opening::begin(disk.location(), false).err().unwrap();
    assert_eq!(error.to_string(), "the file is damaged (its bans cannot be read)");
}
