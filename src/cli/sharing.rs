//! What the server tells its host to send to friends.

use std::net::IpAddr;

use url::Url;

use crate::{
    launch::Addresses,
    net::{is_private, reachable},
    protocol::page_at,
    server::Advertised,
};

/// A link and an `nc` line: as advertised, or else on the first of `own` that the ports are open
/// on. Empty if nobody else can connect.
pub fn lines_for_friends(
    addresses: &Addresses,
    has_proxy: bool,
    advertised: &Advertised,
    own: &[IpAddr],
) -> String {
    let advertised_link = advertised.page.as_ref().map(Url::to_string);
    let advertised_nc = advertised.telnet.as_ref().map(|it| format!("nc {} {}", it.host, it.port));
    let web = reachable(&addresses.web, own).filter(|_| advertised_link.is_none());
    let game = reachable(&addresses.game, own).filter(|_| advertised_nc.is_none() && !has_proxy);
    let link = web.and_then(page_at).map(String::from);
    let nc = game.map(|it| format!("nc {} {}", it.ip(), it.port()));

    let is_local = web.iter().chain(&game).any(|it| is_private(it.ip()));
    let whom = if is_local { "friends on the same network" } else { "friends" };
    section("friends", [advertised_link, advertised_nc]) + &section(whom, [link, nc])
}

fn section(whom: &str, lines: [Option<String>; 2]) -> String {
    let lines = String::from_iter(lines.iter().flatten().map(|line| format!("  {line}\n")));
    if lines.is_empty() { lines } else { format!("Send this to {whom}:\n{lines}") }
}

/// This machine's addresses, the likeliest for its local network first. Systems list hardware
/// before the bridges of containers, and a VPN is point-to-point.
pub fn own_ips() -> Vec<IpAddr> {
    // A sandbox may forbid the question, as the systemd unit does.
    let mut interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces.retain(|it| it.is_oper_up() && !it.is_loopback() && !it.is_link_local());
    interfaces.sort_by_key(|it| (it.is_p2p(), it.ip().is_ipv6()));
    interfaces.iter().map(|it| it.ip()).collect()
}

#[cfg(test)]
mod tests {
    use std::net::SocketAddr;

    use super::*;

    /// The lines for a game on port 3333 and a page on 8080, at each of `listening`.
    fn lines(listening: &str, own: &str, advertised: &str) -> String {
        let ips =
            |text: &str| Vec::from_iter(text.split_whitespace().map(|it| it.parse().unwrap()));
        let on = |port| ips(listening).into_iter().map(|ip| SocketAddr::new(ip, port)).collect();
        let addresses = Addresses { game: on(3333), web: on(8080), menu: on(3334), metrics: None };
        let urls = Vec::from_iter(advertised.split_whitespace().map(String::from));
        lines_for_friends(&addresses, false, &Advertised::parse(&urls).unwrap(), &ips(own))
    }

    #[test]
    fn an_address_is_named_only_if_the_ports_are_open_on_it() {
        let own = "192.168.1.20 2001:db8::7 10.8.0.2";
        assert_eq!(
            lines("0.0.0.0 ::", own, ""),
            "Send this to friends on the same network:\n  \
                http://192.168.1.20:8080/\n  nc 192.168.1.20 3333\n"
        );
        assert_eq!(
            lines("::", own, ""),
            "Send this to friends:\n  http://[2001:db8::7]:8080/\n  nc 2001:db8::7 3333\n"
        );
        assert!(lines("127.0.0.1 10.8.0.2", own, "").ends_with("  nc 10.8.0.2 3333\n"));
        assert_eq!(lines("127.0.0.1 ::1", own, "") + &lines("0.0.0.0 ::", "", ""), "");
    }

    #[test]
    fn what_is_advertised_takes_the_place_of_the_own_address() {
        assert_eq!(
            lines("0.0.0.0", "10.0.0.2", "telnet://example.org https://example.org/play"),
            "Send this to friends:\n  https://example.org/play/\n  nc example.org 23\n"
        );
        assert_eq!(
            lines("0.0.0.0", "10.0.0.2", "https://example.org"),
            "Send this to friends:\n  https://example.org/\n\
                Send this to friends on the same network:\n  nc 10.0.0.2 3333\n"
        );
    }
}
