//! The two seats of a table, who has a key to each, and how a seat changes hands.

use std::{
    mem,
    ops::{Index, IndexMut},
};

use super::{rules::Basis, seat::Seat, seat_keys::SeatKeys};
use crate::{
    game::{ByMark, Mark, Variant},
    net::Player,
    protocol::{Name, Notice, Passphrase, Seated},
    server::secrets::IssuedKey,
    session::{Identity, Update},
};

pub struct Seats {
    seats: ByMark<Seat>,
    keys: SeatKeys,
}

impl Seats {
    pub fn new(seats: ByMark<Seat>) -> Seats {
        Seats { seats, keys: SeatKeys::default() }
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

    /// The variant of a game that would start now. The computer follows its opponent, and in a room
    /// so does a person who has not chosen.
    pub fn next_variant(&self, is_room: bool) -> (Variant, Basis) {
        let ByMark { x, o } = &self.seats;
        let choice = |seat: &Seat| seat.variant().filter(|_| !(is_room && seat.follows()));
        match (choice(x), choice(o)) {
            (Some(x), Some(o)) if x != o => (Variant::Standard, Basis::Disputed),
            (Some(both), Some(_)) => (both, Basis::Agreed),
            (one, other) => {
                let variant = one.or(other).or(x.variant()).unwrap_or_default();
                (variant, if is_room { Basis::Followed } else { Basis::Agreed })
            }
        }
    }

    /// Checks each player for unread input, which marks a piped script and not a person.
    pub fn check_unread(&mut self) {
        for seat in [&mut self.seats.x, &mut self.seats.o] {
            if let Seat::Person(player) = seat {
                player.check_unread();
            }
        }
    }

    pub fn keys(&mut self) -> &mut SeatKeys {
        &mut self.keys
    }

    /// Records the key that the player of `mark` has known since they waited.
    pub fn keep_key(&mut self, mark: Mark, key: IssuedKey) {
        self.keys.add(mark, Some(key), self.seats[mark].identity());
    }

    /// Gives the player of `mark` a key to the seat that they have had from the start.
    pub fn give_key(&mut self, mark: Mark, key: Option<IssuedKey>) {
        self.add_key(mark, key, self.seats[mark].identity());
    }

    /// How much `player` looks like the last holder of a seat: by name, and then by address.
    pub fn likeness(&self, mark: Mark, player: &Player) -> impl Ord + use<> {
        let seat = &self.seats[mark];
        (seat.name() == *player.session.profile().name(), seat.address() == Some(player.address()))
    }

    /// Gives a held seat and a new key to someone who has come by the room's name. They are
    /// probably its last player, and get that one's name and variant unless they have their own.
    pub fn take_by_name(&mut self, mark: Mark, mut player: Box<Player>, key: Option<IssuedKey>) {
        let previous = self.seats[mark].identity();
        let name = match player.session.profile().name() {
            Name::Guest(_) => previous.name.clone(),
            own => own.clone(),
        };
        let chosen_variant =
            previous.chosen_variant.filter(|_| player.session.situation().follows());
        player.session.tell(Update::TookSeat(Identity { name, chosen_variant }));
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
        let identity = self.keys.redeem(key).unwrap_or_else(|| self.seats[mark].identity());
        player.session.tell(Update::TookSeat(identity));
        player.session.tell(Update::Key(Some(key)));
        self.seat(mark, player)
    }

    fn seat(&mut self, mark: Mark, player: Box<Player>) -> Option<Box<Player>> {
        mem::replace(&mut self.seats[mark], Seat::Person(player)).vacate()
    }

    fn add_key(&mut self, mark: Mark, key: Option<IssuedKey>, previous: Identity) {
        self.keys.add(mark, key, previous);
        self.seats[mark].tell(Update::Key(self.keys.key_of(mark)));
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
    use crate::game::Variant::*;

    fn seats(x: Variant, o: Variant) -> Seats {
        let seat = |variant| Seat::held(IpAddr::from([192, 0, 2, 1]).into(), variant);
        Seats::new(ByMark { x: seat(x), o: seat(o) })
    }

    #[test]
    fn two_choices_give_ultimate_only_if_both_are_for_it() {
        for (x, o, next) in [
            (Standard, Standard, (Standard, Basis::Agreed)),
            (Standard, Ultimate, (Standard, Basis::Disputed)),
            (Ultimate, Standard, (Standard, Basis::Disputed)),
            (Ultimate, Ultimate, (Ultimate, Basis::Agreed)),
        ] {
            assert_eq!([false, true].map(|is_room| seats(x, o).next_variant(is_room)), [next; 2]);
        }
    }
}
