//! The two seats of a table, who has a key to each, and how a seat changes hands.

use std::{
    mem,
    ops::{Index, IndexMut},
};

use super::{seat::Seat, seat_keys::SeatKeys};
use crate::{
    game::{ByMark, Mark, Variant},
    net::Player,
    protocol::{Name, Notice, Passphrase, Seated},
    server::{
        addresses::{AddressBook, Lease, Resource},
        secrets::IssuedKey,
    },
    session::Update,
};

pub struct Seats {
    seats: ByMark<Seat>,
    keys: SeatKeys,
    /// Kept while both seats are held.
    deserted: Option<Lease>,
}

impl Seats {
    pub fn new(seats: ByMark<Seat>) -> Seats {
        Seats { seats, keys: SeatKeys::default(), deserted: None }
    }

    /// The seat of `mark`, then that of its opponent.
    pub fn starting_with(&mut self, mark: Mark) -> (&mut Seat, &mut Seat) {
        self.seats.starting_with(mark)
    }

    /// Swaps the marks, for a rematch. A key follows its player.
    pub fn swap(&mut self) {
        self.seats.swap();
        self.keys.swap_marks();
    }

    pub fn names(&self) -> ByMark<Name> {
        ByMark { x: self.seats.x.name(), o: self.seats.o.name() }
    }

    pub fn seated(&self, mark: Mark) -> Seated {
        Seated::at(mark, &self.names())
    }

    /// The variant that both players would like, if they agree. The computer follows its opponent.
    pub fn agreed_variant(&self) -> Option<Variant> {
        match (self.seats.x.variant(), self.seats.o.variant()) {
            (Some(x), Some(o)) if x != o => None,
            (x, o) => x.or(o),
        }
    }

    /// The variant of a game that would start now. Ultimate needs both players to have chosen it.
    pub fn next_variant(&self) -> Variant {
        self.agreed_variant().unwrap_or(Variant::Standard)
    }

    /// The player who would like ultimate, if their opponent would not.
    pub fn alone_for_ultimate(&self) -> Option<Mark> {
        let wants_it = |&mark: &Mark| self.seats[mark].variant() == Some(Variant::Ultimate);
        Mark::BOTH.into_iter().find(wants_it).filter(|_| self.agreed_variant().is_none())
    }

    pub fn keys(&self) -> &SeatKeys {
        &self.keys
    }

    /// Gives the player of `mark` a key to the seat that they have had from the start.
    pub fn give_key(&mut self, mark: Mark, key: Option<IssuedKey>) {
        self.add_key(mark, key, self.seats[mark].name());
    }

    /// Whether the seat of `mark` may be held. If the other is held too, the room then counts as
    /// deserted, and there is a limit on those.
    pub fn try_hold(&mut self, mark: Mark, addresses: &AddressBook) -> bool {
        if !self.seats[mark.other()].is_empty() {
            return true;
        }
        let lease = |address| addresses.lease(address, Resource::DesertedRoom).ok();
        self.deserted = self.seats[mark].address().and_then(lease);
        self.deserted.is_some()
    }

    /// How much `player` looks like the last holder of a seat: by name, and then by address.
    pub fn likeness(&self, mark: Mark, player: &Player) -> impl Ord + use<> {
        let seat = &self.seats[mark];
        (seat.name() == *player.session.profile().name(), seat.address() == Some(player.address()))
    }

    /// Gives a held seat and a new key to someone who has come by the room's name.
    pub fn take_by_name(&mut self, mark: Mark, mut player: Box<Player>, key: Option<IssuedKey>) {
        let previous = self.seats[mark].name();
        if let Name::Guest(_) = player.session.profile().name() {
            player.session.tell(Update::TookSeat { name: previous.clone(), variant: None });
        }
        self.seat(mark, player);
        self.add_key(mark, key, previous);
    }

    /// Gives a seat to the holder of its key, and returns the player who had it, if any.
    pub fn take_by_key(
        &mut self,
        mark: Mark,
        mut player: Box<Player>,
        key: Passphrase,
    ) -> Option<Box<Player>> {
        let name = self.keys.redeem(key).unwrap_or_else(|| self.seats[mark].name());
        player.session.tell(Update::TookSeat { name, variant: self.seats[mark].variant() });
        self.seat(mark, player)
    }

    fn seat(&mut self, mark: Mark, player: Box<Player>) -> Option<Box<Player>> {
        self.deserted = None;
        mem::replace(&mut self.seats[mark], Seat::Person(player)).vacate()
    }

    fn add_key(&mut self, mark: Mark, key: Option<IssuedKey>, previous: Name) {
        self.keys.add(mark, key, previous);
        if let Some(key) = self.keys.key_of(mark) {
            self.seats[mark].tell(Notice::Key(key));
        }
    }
}

impl Index<Mark> for Seats {
    type Output = Seat;

    fn index(&self, mark: Mark) -> &Seat {
        &self.seats[mark]
    }
}

impl IndexMut<Mark> for Seats {
    fn index_mut(&mut self, mark: Mark) -> &mut Seat {
        &mut self.seats[mark]
    }
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;

    use super::*;
    use crate::{game::Variant::*, server::Config};

    fn seats(x: Variant, o: Variant) -> Seats {
        let seat = |variant| Seat::held(IpAddr::from([192, 0, 2, 1]).into(), variant);
        Seats::new(ByMark { x: seat(x), o: seat(o) })
    }

    #[test]
    fn ultimate_needs_both_players() {
        for (x, o, next, alone) in [
            (Standard, Standard, Standard, None),
            (Standard, Ultimate, Standard, Some(Mark::O)),
            (Ultimate, Standard, Standard, Some(Mark::X)),
            (Ultimate, Ultimate, Ultimate, None),
        ] {
            let seats = seats(x, o);
            assert_eq!((seats.next_variant(), seats.alone_for_ultimate()), (next, alone));
        }
    }

    #[test]
    fn a_deserted_room_counts_against_its_address_until_its_table_is_gone() {
        let addresses = AddressBook::new(&Config { max_per_ip: Some(1), ..Config::DEFAULT });
        let [mut first, mut second] = [(); 2].map(|()| seats(Standard, Standard));
        assert!(first.try_hold(Mark::X, &addresses) && !second.try_hold(Mark::X, &addresses));
        drop(first);
        assert!(second.try_hold(Mark::X, &addresses));
    }
}
