//! The address that limits count a client under, and which addresses are private.

use std::net::{IpAddr, Ipv6Addr};

/// An IPv4 address or an IPv6 /64, since one household has a whole /64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientAddress(IpAddr);

impl ClientAddress {
    pub fn network(self) -> IpAddr {
        self.0
    }
}

impl From<IpAddr> for ClientAddress {
    fn from(address: IpAddr) -> ClientAddress {
        ClientAddress(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            v4 => v4,
        })
    }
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
