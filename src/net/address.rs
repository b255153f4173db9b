//! Addresses and networks: the one that limits count a client under, and which are private.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use ipnet::IpNet;

/// An IPv4 address or an IPv6 /64, since one household has a whole /64. Every connection and kept
/// room has one, so it holds only the bits that count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ClientAddress {
    V4(Ipv4Addr),
    V6 { prefix: [u8; 8] },
}

impl ClientAddress {
    pub fn network(self) -> IpAddr {
        match self {
            ClientAddress::V4(address) => address.into(),
            ClientAddress::V6 { prefix } => {
                Ipv6Addr::from_bits(u128::from(u64::from_be_bytes(prefix)) << 64).into()
            }
        }
    }
}

impl From<IpAddr> for ClientAddress {
    fn from(address: IpAddr) -> ClientAddress {
        match address.to_canonical() {
            IpAddr::V4(address) => ClientAddress::V4(address),
            IpAddr::V6(address) => {
                ClientAddress::V6 { prefix: ((address.to_bits() >> 64) as u64).to_be_bytes() }
            }
        }
    }
}

/// Peers are known by their IPv4 address, even where it comes in the last 32 bits of IPv6.
pub fn canonical_network(network: IpAddr, bits: u8) -> IpNet {
    let canonical = network.to_canonical();
    let bits = if canonical == network { bits } else { bits.saturating_sub(96) };
    IpNet::new(canonical, bits).unwrap_or(canonical.into())
}

/// A network such as `10.0.0.0/8`, or one IP.
pub fn parse_network(text: &str) -> Option<IpNet> {
    let text = text.trim().replace(['[', ']'], "");
    text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)).ok()
}

/// An address at which others can reach one of the `listening` sockets. For a socket on every
/// interface, that is the first of this machine's `own` addresses with the same IP version.
pub fn reachable(listening: &[SocketAddr], own: &[IpAddr]) -> Option<SocketAddr> {
    let on_wildcard = own.iter().find_map(|&ip| {
        let takes_it = |it: &&SocketAddr| it.ip().is_unspecified() && it.is_ipv4() == ip.is_ipv4();
        Some(SocketAddr::new(ip, listening.iter().find(takes_it)?.port()))
    });
    let is_specific = |it: &SocketAddr| !it.ip().is_unspecified() && !it.ip().is_loopback();
    listening.iter().copied().find(is_specific).or(on_wildcard)
}

/// Whether `ip` belongs to this machine, a local network, a VPN or a carrier's NAT.
pub fn is_private(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => {
            let is_carrier_grade = matches!(ip.octets(), [100, 64..128, ..]);
            ip.is_loopback() || ip.is_private() || ip.is_link_local() || is_carrier_grade
        }
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ranges_of_relays_and_containers_are_private() {
        let private = "127.0.0.2 10.0.2.100 172.17.0.1 192.168.65.1 169.254.1.2 100.64.0.1 \
            100.127.0.1 ::1 fd00::1 fe80::1 ::ffff:10.0.0.1";
        let public = "192.0.2.1 172.32.0.1 100.63.0.1 100.128.0.1 2001:db8::1";
        for (all, expected) in [(private, true), (public, false)] {
            for ip in all.split(' ') {
                assert_eq!(is_private(ip.parse().unwrap()), expected, "{ip}");
            }
        }
    }
}
