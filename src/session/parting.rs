//! What a player can do once their opponent has gone. In a room, they can wait for them.

use super::{Session, activity::Activity};
use crate::protocol::{Notice, Refusal, RoomName, Seated, Style, Venue};

impl Session {
    /// The match is over, and the player has been told why.
    pub fn part(&mut self, room: Option<&RoomName>) {
        self.stay_behind(room);
        if let Some(room) = room {
            self.tell(Notice::OfferRoom(room.clone()));
        }
    }

    /// The opponent has gone between games. Telling this a second time does nothing.
    pub fn opponent_left(&mut self, who: Seated, room: Option<&RoomName>) {
        match (&self.activity, room.filter(|_| self.waits_for_rematches())) {
            (Activity::LeftBehind(_) | Activity::Waiting(_), _) => {}
            (Activity::AwaitingRematch, Some(room)) => {
                self.tell(Notice::OpponentLeftRoom { who, has_asked: true });
                self.wait_at(&Venue::Room(room.clone()));
            }
            (_, Some(_)) => {
                self.tell(Notice::OpponentLeftRoom { who, has_asked: false });
                self.stay_behind(room);
            }
            (_, None) => {
                self.tell(Notice::OpponentLeft(who));
                self.part(room);
            }
        }
    }

    /// Answers `rematch` when there is no opponent. Returns where the player now waits for them.
    pub fn wait_for_rematch(&mut self) -> Result<Venue, Refusal> {
        let venue = match &self.activity {
            _ if !self.waits_for_rematches() => return Err(Refusal::NoOpponent),
            Activity::LeftBehind(room) => Venue::Room(room.clone()),
            Activity::Waiting(Venue::Room(_)) => return Err(Refusal::AlreadyOffered),
            _ => return Err(Refusal::NoOpponent),
        };
        self.wait_at(&venue);
        Ok(venue)
    }

    pub fn waiting_at(&self) -> Option<&Venue> {
        match &self.activity {
            Activity::Waiting(venue) => Some(venue),
            _ => None,
        }
    }

    /// A program may play until `rematch` is refused, and would never stop if it waited instead.
    pub(super) fn waits_for_rematches(&self) -> bool {
        self.screen.style() != Style::Json
    }

    fn stay_behind(&mut self, room: Option<&RoomName>) {
        self.rest();
        self.tell(Notice::OfferNewGame);
        if let Some(room) = room {
            self.activity = Activity::LeftBehind(room.clone());
        }
    }
}
