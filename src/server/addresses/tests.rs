use std::net::{IpAddr, Ipv4Addr};

use super::*;

fn address(number: usize) -> ClientAddress {
    IpAddr::from(Ipv4Addr::from_bits(number as u32)).into()
}

fn book(max_per_ip: Option<usize>) -> AddressBook {
    AddressBook::new(&Config { max_per_ip, ..Config::DEFAULT })
}

impl AddressBook {
    fn len(&self) -> usize {
        lock(&self.0.state).records.0.len()
    }
}

#[test]
fn an_ipv6_network_shares_one_limit_and_a_mapped_address_is_ipv4() {
    let book = book(Some(1));
    let admit = |ip: &str| book.lease(ip.parse::<IpAddr>().unwrap().into(), Resource::Connection);
    let leases = ["2001:db8::1", "2001:db8:0:1::1", "127.0.0.1", "::ffff:127.0.0.2"]
        .map(|address| admit(address).unwrap());
    for address in ["2001:db8::ffff:2", "::ffff:127.0.0.1", "127.0.0.2"] {
        assert_eq!(admit(address).err(), Some(Exhausted::PerAddress), "{address}");
    }
    drop(leases);
    assert_eq!(book.len(), 0);
}

#[test]
fn an_address_has_one_read_budget_and_a_twentieth_of_the_rooms_unless_addresses_are_shared() {
    for (max_per_ip, share) in [(Some(64), 1000), (None, 20_000)] {
        let book = book(max_per_ip);
        let rooms = std::iter::from_fn(|| book.lease(address(1), Resource::Room).ok());
        assert_eq!(Vec::from_iter(rooms).len(), share);
        assert_eq!(book.read_budget(address(1)).is_some(), max_per_ip.is_some());
    }
}

#[test]
fn chat_is_counted_for_each_conversation_and_leaves_no_record_behind() {
    let book = book(Some(64));
    let say = |conversation| book.lease(address(1), Resource::ChatLine(conversation));
    let lines = [(); 10].map(|()| say(Conversation::Players(1)).unwrap());
    assert_eq!(say(Conversation::Players(1)).err(), Some(Exhausted::PerAddress));
    assert!(say(Conversation::Players(2)).is_ok() && say(Conversation::Spectators(1)).is_ok());
    drop(lines);
    assert_eq!(book.len(), 0);
}

#[test]
fn neighbours_have_different_hashes_and_each_hash_stands_for_many_addresses() {
    let hash = |number| AddressHash::of(address(number));
    let classroom = std::collections::HashSet::<_>::from_iter((0xc0a8_0100..0xc0a8_0200).map(hash));
    assert_eq!(classroom.len(), 256);
    assert!((0..1 << 20).filter(|&it| hash(it) == hash(7)).count() > 200);
}
