//! People who come to a table: to watch, to take a held seat, or with the key to one.

use std::mem;

use tokio::time::Instant;

use super::{Seat, Table};
use crate::{
    game::Mark,
    net::Player,
    protocol::{Cause, Event, Goodbye, Name, Notice, Passphrase, Refusal},
    server::mail::{LobbyMail, Purpose},
    session::Role,
};

impl Table {
    /// Only rooms hold seats, and whoever has reached a room's table knows its name or a key.
    pub(super) fn receive_visitor(&mut self, mut player: Box<Player>, purpose: Purpose) {
        if let Purpose::Return(_, key) = purpose {
            return self.receive_key(player, key);
        }
        let held = self.rules.held_seats().next();
        if let (Some(mark), None) = (held, self.rules.running_game()) {
            // Between games only its key leads to a seat. Anyone else gets a match of their own.
            self.rules.drop_out(mark, Cause::Left);
            return self.leaving.push((player, purpose));
        }
        let variant = self.rules.game().variant();
        if held.is_some() && !player.session.variant().admits(variant) {
            return self.show_around(player, Notice::SeatNeedsVariant(variant));
        }
        let (name, origin) = (player.session.name(), Some(player.origin()));
        let likeness = |it| (self.seats[it].name() == *name, self.seats[it].origin() == origin);
        let Some(mark) = self.rules.retake_seat(likeness) else {
            return self.show_around(player, Notice::SeatsTaken);
        };
        let previous = self.seats[mark].name();
        if matches!(name, Name::Guest(_)) {
            player.session.take_name(previous.clone());
        }
        self.seats[mark] = Seat::Person(player);
        self.issue_key(mark, previous);
        self.welcome_back(mark);
    }

    /// Whoever comes to a room may have wanted a seat, and is told `why` they have none.
    fn show_around(&mut self, mut player: Box<Player>, why: Notice) {
        player.session.rest_at_table(Role::Spectator);
        match self.rules.running_game() {
            Some(_) => player.session.start_watching(self.view()),
            None => player.session.tell(Notice::BetweenGames),
        }
        if self.rules.kind().room().is_some() {
            player.session.tell(why);
        }
        self.is_watched = true;
        self.lobby.send(LobbyMail::Enter(player, Purpose::Watch(self.id)));
    }

    pub(super) fn issue_key(&mut self, mark: Mark, previous: Name) {
        self.claims.add(mark, self.context.keys.issue(self.id), previous);
        if let Some(key) = self.claims.key_of(mark) {
            self.seats[mark].tell(Notice::Key(key));
        }
    }

    fn receive_key(&mut self, mut player: Box<Player>, key: Passphrase) {
        let Some((mark, name)) = self.claims.redeem(key) else {
            // It was ended while its holder was on the way.
            player.session.tell(Refusal::WrongKey);
            return self.lobby.send(LobbyMail::Enter(player, Purpose::Rest));
        };
        player.session.take_name(name.unwrap_or_else(|| self.seats[mark].name()));
        if let Some(variant) = self.seats[mark].variant() {
            player.session.resume_variant(variant);
        }
        self.rules.fill_seat(mark);
        if let Seat::Person(replaced) = mem::replace(&mut self.seats[mark], Seat::Person(player)) {
            self.context.dismiss(replaced, Goodbye::Replaced);
        }
        self.welcome_back(mark);
    }

    /// `mark` has the key to the other seat. With both held, the room's name may have led them to
    /// the wrong one.
    pub(super) fn change_seats(&mut self, mark: Mark, key: Passphrase) {
        if let Some(mut player) = self.seats[mark].vacate() {
            player.session.rest();
            self.receive_key(player, key);
            self.apply(|rules, now| rules.lose_connection(mark, now));
        }
    }

    fn welcome_back(&mut self, mark: Mark) {
        self.deserted = None;
        let (view, name) = (self.view(), self.seats[mark].name());
        self.tell_others(mark, Notice::SeatRetaken { mark, name }.into());
        if let Some((ending, offer)) = self.rules.between_games() {
            if let Some(session) = self.seats[mark].session() {
                session.recap(view, mark, ending);
            }
            return self.resume_between_games(mark, offer);
        }
        self.tell_others(mark, Event::Renamed(view.clone()));
        if self.rules.is_rematch() {
            self.tell_score(mark);
        }
        let key = self.claims.key_of(mark);
        self.seats[mark].tell(Event::Start { view, you: Some(mark), key });
    }

    fn resume_between_games(&mut self, mark: Mark, offer: Option<Mark>) {
        if let Some(opponent) = self.seats[mark.other()].session()
            && opponent.waiting_at().is_some()
        {
            opponent.opponent_arrived(Instant::now());
            let variant = self.next_variant();
            return self.apply(|rules, now| Some(rules.start_rematch(variant, now)));
        }
        self.tell_score(mark);
        match (self.seats[mark.other()].session(), offer) {
            (None, _) => self.announce_departure(mark.other()),
            (Some(_), Some(asker)) => self.announce_offer(asker),
            (Some(opponent), None) => {
                opponent.rest_at_table(Role::AgainstPerson);
                self.offer_rematch();
            }
        }
    }
}
