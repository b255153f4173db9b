//! When a table closes, and where its players go.

use tracing::error;

use super::Table;
use crate::{
    game::Mark,
    net::Player,
    protocol::{Ending, Event, Goodbye, Notice, Venue},
    server::messages::{LobbyMail, Route, TableMail},
};

impl Table {
    /// Whether the game is over and no rematch can follow.
    pub(super) fn must_close(&self) -> bool {
        self.rules.ending().is_some_and(|ending| {
            ending.outcome().is_none()
                || ending.has_leaver()
                || self.seats.x.is_empty()
                || self.seats.o.is_empty()
                || self.context.config.once
                || self.rules.is_stopping()
        })
    }

    /// Empties the seats, and returns the players who go back to the lobby.
    pub(super) fn send_home(&mut self) -> Vec<(Box<Player>, Route)> {
        let mut homeward = Vec::new();
        for mark in Mark::BOTH {
            let Some(mut player) = self.seats[mark].vacate() else { continue };
            match self.way_home(mark, &mut player) {
                Ok(route) => homeward.push((player, route)),
                Err(goodbye) => self.context.dismiss(player, goodbye),
            }
        }
        // Last, so that whoever was left behind has their place back first.
        homeward.extend(self.leaver.take());
        homeward
    }

    fn way_home(&self, mark: Mark, player: &mut Player) -> Result<Route, Goodbye> {
        let ending = self.rules.ending().unwrap_or(Ending::Aborted);
        match (ending, &self.venue) {
            _ if self.rules.is_stopping() => return Err(Goodbye::Stopping),
            (Ending::Cancelled(by, _), Some(venue)) if by != mark && !self.is_rematch => {
                player.session.rejoin();
                return Ok(Route::Return(venue.clone()));
            }
            (Ending::Cancelled(..), _) => {}
            _ if self.context.config.once => return Err(Goodbye::GameOver),
            // Two scripts hang up together, and writing to the second would be a wasted call.
            _ if player.check_lost() => return Ok(Route::Nowhere),
            _ if !ending.has_leaver() => {
                player.session.tell(Notice::OpponentLeft(self.seats[mark.other()].name()));
            }
            _ => {}
        }
        player.session.rest();
        player.session.tell(Notice::OfferNewGame);
        if let Some(Venue::Room(room)) = &self.venue {
            player.session.tell(Notice::OfferRoom(room.clone()));
        }
        Ok(Route::Nowhere)
    }

    /// Tells the lobby that the table is gone, and returns the visitors who came too late.
    pub(super) fn hand_back(&mut self, mut homeward: Vec<(Box<Player>, Route)>) {
        self.mail.close();
        while let Ok(mail) = self.mail.try_recv() {
            if let TableMail::Visit { mut player, room } = mail {
                let route = Route::after_closed_table(&mut player, room);
                homeward.push((player, route));
            }
        }
        self.lobby.send(LobbyMail::TableClosed(self.id, homeward));
    }

    /// After a panic. The players may be what caused it, so they must not reach the lobby, and
    /// each is told in a task of its own.
    pub(super) fn close_after_fault(&mut self) {
        error!(game = self.number, "a match ended with a panic");
        let end = self.rules.abort().map(|_| Event::End(self.view(), Ending::Aborted));
        if let Some(end) = &end {
            self.record_end(Ending::Aborted);
            self.tell_gallery(end.clone());
        }
        let leaver = self.leaver.take().map(|(player, _)| player);
        for mut player in
            [self.seats.x.vacate(), self.seats.o.vacate(), leaver].into_iter().flatten()
        {
            let end = end.clone();
            self.context.tasks.spawn(async move {
                if let Some(end) = end {
                    player.session.tell(end);
                }
                player.close(Goodbye::Fault).await;
            });
        }
        self.hand_back(Vec::new());
    }
}
