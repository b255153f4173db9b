use std::net::{IpAddr, Ipv4Addr};

use super::{backoff::DEBT_PER_GAME, records::MAX_INACTIVE, *};

fn address(number: usize) -> ClientAddress {
    IpAddr::from(Ipv4Addr::from_bits(number as u32)).into()
}

fn book(max_per_ip: Option<usize>) -> AddressBook {
    AddressBook::new(&Config { max_per_ip, ..Config::DEFAULT })
}

impl AddressBook {
    fn len(&self) -> usize {
        lock(&self.0.state).records.len()
    }

    fn wait_until(&self, address: ClientAddress, now: Instant) -> Option<Instant> {
        self.with_backoff(address, |it| it.wait_until(now, now))?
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

/// The waits of an address that spoils each game as soon as it gets it.
fn waits_in_ms(book: AddressBook, victim: ClientAddress) -> [u128; 12] {
    let mut now = Instant::now();
    [(); 12].map(|()| {
        book.spoiled(address(1), victim, now);
        let wait = book.wait_until(address(1), now).unwrap() - now;
        now += wait;
        book.with_backoff(address(1), |it| it.delay_next_entry(now));
        wait.as_millis()
    })
}

#[test]
fn the_wait_doubles_up_to_a_minute_but_only_for_harm_to_another_address() {
    let doubling = [250, 500, 1000, 2000, 4000, 8000, 16_000, 32_000, 32_000];
    assert_eq!(waits_in_ms(book(Some(64)), address(2))[..], [&doubling[..], &[60_000; 3]].concat());
    assert_eq!(waits_in_ms(book(Some(64)), address(1)), [250; 12]);
    assert_eq!(waits_in_ms(book(None), address(2)), [250; 12]);
}

#[test]
fn an_address_is_forgotten_after_five_quiet_minutes() {
    let (book, start) = (book(Some(64)), Instant::now());
    let waits = |minutes| book.wait_until(address(1), start + minutes * DEBT_PER_GAME).is_some();
    book.spoiled(address(1), address(2), start);
    assert_eq!([4, 5].map(waits), [true, false]);
    book.with_backoff(address(1), |it| it.gave_up(start + 4 * DEBT_PER_GAME));
    assert_eq!([8, 9].map(waits), [true, false]);
}

#[test]
fn a_crowd_of_addresses_neither_grows_the_records_nor_pushes_out_the_worst() {
    let (book, now) = (book(Some(64)), Instant::now());
    (0..9).for_each(|_| book.spoiled(address(1), address(0), now));
    (2..MAX_INACTIVE + 100).for_each(|by| book.spoiled(address(by), address(0), now));
    assert_eq!(book.len(), MAX_INACTIVE);
    assert_eq!(book.wait_until(address(1), now), Some(now + DEBT_PER_GAME));
}

#[test]
fn an_address_with_a_connection_is_never_evicted() {
    let (book, now, resource) = (book(Some(1)), Instant::now(), Resource::Connection);
    // Its record is the first to expire, and was inactive for a while.
    book.spoiled(address(1), address(0), now);
    let lease = book.lease(address(1), resource).unwrap();
    for by in 2..MAX_INACTIVE + 100 {
        book.spoiled(address(by), address(0), now + FIRST_WAIT);
    }
    assert_eq!(book.lease(address(1), resource).err(), Some(Exhausted::PerAddress));
    assert_eq!(book.len(), MAX_INACTIVE + 1);
    drop(lease);
    assert_eq!((book.len(), book.wait_until(address(1), now)), (MAX_INACTIVE, None));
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
