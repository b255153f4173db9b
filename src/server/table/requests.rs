//! What the players' requests mean at a table.

use tokio::time::Instant;

use super::{Seat, Table, rules::Kind};
use crate::{
    game::{AnyGame, Mark},
    protocol::{Cause, Destination, Event, Goodbye, Notice, Refusal, Speaker, Venue},
    server::mail::Purpose,
    session::{Request, Session},
};

impl Table {
    pub(super) fn serve(&mut self, mark: Mark, request: Request) {
        if let Err(refusal) = self.answer(mark, request) {
            self.seats[mark].refuse(refusal);
        }
    }

    fn answer(&mut self, mark: Mark, request: Request) -> Result<(), Refusal> {
        let now = Instant::now();
        match request {
            Request::Move(chosen) => {
                let change = self.rules.play(mark, chosen, now)?;
                if let Some(session) = self.seats[mark].session() {
                    session.move_accepted();
                }
                self.announce(change);
            }
            Request::Resign => {
                let change = self.rules.drop_out(mark, Cause::Resigned).ok_or(Refusal::GameOver)?;
                self.announce(change);
            }
            Request::Rematch if self.is_left_alone(mark) => {
                self.seats[mark].session().map(Session::wait_for_rematch).transpose()?;
            }
            Request::Rematch => {
                let change = self.rules.ask_rematch(mark, self.next_variant(), now)?;
                self.announce(change);
            }
            Request::Say(text) => {
                self.rules.allow_chat()?;
                if self.is_left_alone(mark) {
                    return Err(Refusal::NobodyToHear);
                }
                let from = Speaker::Player(self.seated(mark));
                if let Seat::Person(player) = &mut self.seats[mark] {
                    let chat = self.chat.speak(player, from, text, now)?;
                    self.tell_all(chat);
                }
            }
            Request::Renamed => self.announce_names(),
            Request::ChoseVariant => self.reconsider_variant(),
            Request::Games => self.seats[mark].tell(self.context.directory.newest()),
            Request::Go(destination) => self.go(mark, destination)?,
            Request::Away => self.report_away(mark),
            Request::CaughtUp => self.repeat_offer(mark),
            Request::Leave(goodbye) => self.leave(mark, goodbye),
        }
        Ok(())
    }

    /// Whether the opponent of `mark` has lost their connection between games.
    fn is_left_alone(&self, mark: Mark) -> bool {
        self.rules.running_game().is_none() && self.seats[mark.other()].is_empty()
    }

    fn go(&mut self, mark: Mark, destination: Destination) -> Result<(), Refusal> {
        let (kind, playing) = (self.rules.kind(), self.rules.running_game().map(AnyGame::variant));
        match (&destination, kind) {
            (&Destination::Seat(key), _) => match self.claims.seat_of(key) {
                Some(seat) if seat == mark => return Err(Refusal::OwnSeat),
                Some(_) => self.change_seats(mark, key),
                None => self.move_on(mark, destination)?,
            },
            (_, Kind::People(room @ Venue::Room(_))) if destination.is(room) => {
                if !self.is_left_alone(mark) {
                    return Err(Refusal::AlreadyInRoom);
                }
                self.seats[mark].tell(Event::Waiting(room.clone()));
            }
            (Destination::Queue, _) if self.is_away(mark.other()) => self.make_way(),
            // No error: a program may have been paired while its `play` was on the way.
            (Destination::Queue, _)
                if kind.is_public() && playing == self.seats[mark].variant() =>
            {
                self.seats[mark].tell(Notice::AlreadyPlaying);
            }
            _ => self.move_on(mark, destination)?,
        }
        Ok(())
    }

    fn move_on(&mut self, mark: Mark, destination: Destination) -> Result<(), Refusal> {
        self.rules.allow_moving_on()?;
        let Seat::Person(player) = &self.seats[mark] else { return Ok(()) };
        let purpose = Purpose::of(destination, player, &self.context, Some(self.id))?;
        self.apply(|rules, _| rules.drop_out(mark, Cause::Left));
        if let Some(mut player) = self.seats[mark].vacate() {
            player.session.rest();
            self.leaving.push((player, purpose));
        }
        Ok(())
    }

    fn leave(&mut self, mark: Mark, goodbye: Goodbye) {
        let mut may_return = goodbye.is_lost_connection();
        if may_return && self.seats[mark.other()].is_empty() {
            self.deserted =
                self.seats[mark].origin().and_then(|it| self.context.deserted_rooms.add(it));
            may_return = self.deserted.is_some();
        }
        // The leaver is still seated here, and so gets the ending too.
        self.apply(|rules, now| match may_return {
            true => rules.lose_connection(mark, now),
            false => rules.drop_out(mark, Cause::Left),
        });
        if let Some(player) = self.seats[mark].vacate() {
            self.context.dismiss(player, goodbye);
        }
    }
}
