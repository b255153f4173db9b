//! The events that one viewer gets for a change in a room.
//!
//! They are derived from the new snapshot and the [`Change`], and in a few cases by comparing with
//! the snapshot before. A table therefore sends everyone the same, and decides no wording.

use std::{mem, time::Instant};

use super::{account_text::AccountNotice, event::Event, notice::Notice};
use crate::{
    game::Mark,
    protocol::{Change, Offer, OwnSeat, Phase, Presence, Refusal, Snapshot},
};

/// The notices that a viewer has had in this game. Each comes only once, since a player could
/// otherwise repeat it without end.
#[derive(Default)]
pub struct Told {
    variant_offer: bool,
    open_seat: bool,
}

pub struct News<'a> {
    /// The viewer's snapshot until now, unless they have just come.
    pub before: Option<&'a Snapshot>,
    pub now: &'a Snapshot,
    /// `None` for a spectator.
    pub seat: Option<OwnSeat>,
    pub time: Instant,
    pub told: &'a mut Told,
    /// Takes each event.
    pub show: &'a mut dyn FnMut(Event<'_>),
}

impl News<'_> {
    pub fn tell(mut self, change: Change) {
        let (now, you) = (self.now, self.you());
        match change {
            Change::Started => {
                *self.told = Told::default();
                self.score();
                self.variant_offer();
                self.start();
            }
            Change::Moved => self.show(Event::Moved(now)),
            Change::Undone(undone) => {
                self.show(Notice::Undone(undone));
                self.show(Event::Moved(now));
            }
            Change::Ended(ending) => {
                self.show(Event::End(now, ending));
                if ending.outcome().is_some() && now.score.games() > 1 {
                    self.score();
                }
            }
            Change::Updated => self.update(),
            Change::Joined { mark, .. } | Change::Returned(mark) if you == Some(mark) => {
                self.arrival(mark);
            }
            Change::Joined { mark, replaces } => {
                if replaces {
                    self.show(Notice::Newcomer(now.seated(mark)));
                }
                self.update();
            }
            Change::Returned(mark) if now.phase != Phase::Waiting => {
                self.show(Notice::SeatRetaken { mark, name: now.names[mark].clone() });
                self.update();
            }
            Change::Left(mark) => self.departure(mark),
            Change::Waiting(mark) if you == Some(mark) => {
                self.show(Event::Waiting(now.room.as_ref(), self.seat.and_then(|it| it.key)));
                if now.is_open_challenge {
                    let opponent = now.names[mark.other()].clone();
                    self.show(Notice::from(AccountNotice::AwaitsOpponent(opponent)));
                }
            }
            Change::BetweenGames => self.next_steps(),
            Change::RematchAsked(_) => self.rematch_offer(),
            Change::RematchDeclined(by) if you == Some(by) => self.show(Notice::Declined),
            // This is an error, since a program plays until its `rematch` is refused.
            Change::RematchDeclined(_) if you.is_some() => self.show(Refusal::Declined),
            Change::VariantChosen => self.variant_offer(),
            Change::Skipped => self.catch_up(),
            Change::Returned(_) | Change::Waiting(_) | Change::RematchDeclined(_) => {}
            Change::Chatted | Change::Other => {}
        }
        match you {
            Some(you) => self.compare_for_player(you),
            None => self.compare_for_spectator(),
        }
    }

    /// Shows a spectator the room as it stands.
    pub fn greet_spectator(mut self) {
        *self.told = Told::default();
        match self.now.phase {
            Phase::Waiting => self.show(Notice::NoGameYet),
            Phase::Playing => self.start(),
            Phase::Over(_) => self.show(Notice::BetweenGames),
        }
    }

    /// Tells a player what has become true since their last snapshot, whatever the change was.
    fn compare_for_player(&mut self, you: Mark) {
        if self.has_begun(|it| it.may_claim) {
            self.show(Notice::OfferClaim);
        }
        if self.has_begun(|it| it.is_held_up() && it.turn() != Some(you)) {
            self.show(Notice::OpponentAway);
        }
        let fails = |it: &Snapshot| it.is_saved == Some(false);
        if self.has_begun(fails) {
            self.show(Notice::SavingFailed);
        } else if self.now.is_saved == Some(true) && self.before.is_some_and(fails) {
            self.show(Notice::SavingResumed);
        }
    }

    /// Tells a spectator of a seat that has opened, since they may have come for one.
    fn compare_for_spectator(&mut self) {
        if let Some(room) = &self.now.room
            && self.now.phase != Phase::Waiting
            && self.has_begun(|it| it.open_seat.is_some())
            && !mem::replace(&mut self.told.open_seat, true)
        {
            self.show(Notice::OfferFreeSeat(room.clone()));
        }
    }

    fn has_begun(&self, is_so: impl Fn(&Snapshot) -> bool) -> bool {
        is_so(self.now) && !self.before.is_some_and(is_so)
    }

    fn start(&mut self) {
        self.show(Event::Start(self.now, self.seat.and_then(|it| it.key)));
        if let Some(other) = self.you().map(Mark::other)
            && self.now.seats[other] == Presence::Absent
        {
            self.absence(other);
        }
    }

    fn update(&mut self) {
        if self.now.phase == Phase::Playing {
            self.show(Event::Updated(self.now));
        }
    }

    /// Shows a player the game that began before they came, as it stands or as it has ended.
    fn arrival(&mut self, you: Mark) {
        *self.told = Told::default();
        match self.now.phase {
            Phase::Waiting => {}
            Phase::Playing => {
                self.score();
                if self.now.variant_offer.is_some_and(|offer| offer.by != you) {
                    self.variant_offer();
                }
                self.start();
            }
            Phase::Over(ending) => {
                self.show(Event::Recap(self.now, ending));
                self.score();
                self.rematch_offer();
            }
        }
    }

    fn departure(&mut self, mark: Mark) {
        if self.now.phase == Phase::Playing {
            self.absence(mark);
        }
        if self.now.room.is_some() && !self.now.is_connected(mark.other()) {
            self.show(Notice::RoomEmpty);
        }
    }

    fn absence(&mut self, mark: Mark) {
        let name = self.now.names[mark].clone();
        self.show(match self.now.held_until {
            Some(end) => Notice::AbsentWithGrace { mark, name, grace: end - self.time },
            None => Notice::AbsentForNow { mark, name, kept_for: self.now.kept_for },
        });
    }

    /// Tells a player who stays after a game what they can do next.
    fn next_steps(&mut self) {
        let (now, Some(other)) = (self.now, self.you().map(Mark::other)) else { return };
        self.show(match now.seats[other] {
            Presence::Free => Notice::OpponentLeftRoom(now.seated(other)),
            Presence::Absent => Notice::OpponentAbsent {
                who: now.seated(other),
                is_replaceable: now.open_seat == Some(other),
            },
            _ if now.rematch_offer.is_some() => return,
            _ => Notice::OfferRematch,
        });
    }

    fn rematch_offer(&mut self) {
        match self.now.rematch_offer.zip(self.you()) {
            Some((offer, you)) if offer.by == you => self.show(Notice::RematchAsked),
            Some((offer, _)) => self.show(Event::RematchOffer(self.now, offer)),
            None => {}
        }
    }

    /// Tells a player of an offer of the other variant, if that could still replace this game.
    fn variant_offer(&mut self) {
        let now = self.now;
        let is_unplayed = !now.counts && now.game.move_count() == usize::from(now.given);
        let offer = now.variant_offer.filter(|_| now.phase == Phase::Playing && is_unplayed);
        let Some((Offer { by, variant }, you)) = offer.zip(self.you()) else { return };
        if by == you {
            self.show(Notice::VariantTakesBoth(variant));
            if now.rules.is_public {
                self.show(Notice::OfferNewGame);
            }
        } else if !mem::replace(&mut self.told.variant_offer, true) {
            self.show(Notice::VariantOffered(now.seated(by), variant));
        }
    }

    /// Brings a viewer who has fallen behind up to the present.
    fn catch_up(&mut self) {
        let now = self.now;
        self.show(Notice::Skipped);
        match (now.phase, self.before.filter(|it| it.number == now.number)) {
            (Phase::Playing, None) => self.start(),
            (Phase::Playing, Some(before)) if before.game != now.game => {
                self.show(Event::Moved(now));
            }
            (Phase::Over(ending), None) => self.show(Event::Recap(now, ending)),
            _ => self.rematch_offer(),
        }
    }

    fn score(&mut self) {
        let Snapshot { names, score, .. } = self.now;
        if score.games() > 0 {
            self.show(Notice::Score { names: names.clone(), score: *score });
        }
    }

    fn you(&self) -> Option<Mark> {
        self.seat.map(|it| it.mark)
    }

    fn show<'e>(&mut self, event: impl Into<Event<'e>>) {
        (self.show)(event.into());
    }
}
