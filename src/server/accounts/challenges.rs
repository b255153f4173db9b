//! Which game a command means, who may challenge whom, and how a challenge is called off.

use super::{Accounts, own_games::Entry};
use crate::{
    net::Player,
    protocol::{
        AccountId, AccountRefusal, GameStatus, MAX_CHALLENGES, Name, Options, OwnGame, Proposal,
        Refusal, RoomName, WhichGame,
    },
    server::{
        directory::RoomId,
        mail::{AccountChange, LobbyMailbox, Report},
    },
};

impl Accounts {
    /// The options of `proposal` and the account that it challenges, if `player` may make it.
    pub fn check_proposal(
        &mut self,
        proposal: &Proposal,
        player: &Player,
    ) -> Result<(Options, Option<Name>), Refusal> {
        let readings = match proposal {
            Proposal::ToAnyone(options) => return Ok((options.clone(), None)),
            Proposal::ToAccount(readings) => readings,
        };
        let (own, _) = self.connection_of(player)?;
        let found = readings.iter().filter_map(|(name, it)| Some((self.registry.named(name)?, it)));
        let (opponent, options) =
            found.min_by_key(|(_, it)| it.is_err()).ok_or(AccountRefusal::NoSuchAccount)?;
        let options = options.clone()?;
        if opponent == own {
            Err(AccountRefusal::OwnAccount.into())
        } else if self.is_blocked(own, opponent) {
            Err(AccountRefusal::Blocked.into())
        } else if self.challenge_between(own, opponent).is_some() {
            Err(AccountRefusal::AlreadyChallenged.into())
        } else if self.challenges_from(own).count() >= MAX_CHALLENGES {
            Err(AccountRefusal::TooManyChallenges.into())
        } else {
            Ok((options, self.registry.get(opponent).map(|it| it.name().clone())))
        }
    }

    /// The room that `resume` leads to. With no game named, it is one that is not over, and not the
    /// room that the player is in.
    pub fn game_to_resume(
        &mut self,
        which: Option<&WhichGame>,
        player: &Player,
    ) -> Result<(RoomId, RoomName), Refusal> {
        let games = self.matching(which, player)?;
        let is_here = |entry: &Entry| entry.seated == Some(player.id());
        let mut open = games.iter().filter(|(_, it)| which.is_some() || !it.game.status.is_over());
        match open.clone().find(|(_, it)| !is_here(it)) {
            Some((room, entry)) => Ok((*room, entry.game.room.clone())),
            None if open.any(|(_, it)| is_here(it)) => Err(Refusal::OwnSeat),
            None => Err(AccountRefusal::NothingToResume.into()),
        }
    }

    /// The challenge that `decline` means. With none named, one of the player's own is meant only
    /// if they are in its room.
    pub(super) fn challenge_to_decline(
        &mut self,
        which: Option<&WhichGame>,
        player: &Player,
    ) -> Result<RoomId, Refusal> {
        let is_meant = |entry: &Entry| {
            entry.is_challenger.is_some_and(|is_own| {
                !is_own || which.is_some() || entry.seated == Some(player.id())
            })
        };
        let found = self.matching(which, player)?.into_iter().find(|(_, it)| is_meant(it));
        Ok(found.ok_or(AccountRefusal::NothingToDecline)?.0)
    }

    /// Calls off the challenge in `room`, and returns it as `by` saw it.
    pub(super) fn decline(
        &mut self,
        by: AccountId,
        room: RoomId,
        lobby: &LobbyMailbox,
    ) -> Option<OwnGame> {
        let own = self.games.get(by, room)?;
        if let Some(other) = opponent_of(own)
            && let Some(entry) =
                self.games.get(other, room).filter(|it| it.is_challenger == Some(true))
        {
            let game = OwnGame { status: GameStatus::Declined, unread: 0, ..entry.game.clone() };
            self.connections.add_declined(other, &game, entry.seated);
        }
        let game = own.game.clone();
        self.games.decline(by, room);
        lobby.send(Report::AccountChange(room, AccountChange::Left));
        Some(game)
    }

    /// The open challenge that `from` has made to `to`.
    pub(super) fn challenge_between(&self, from: AccountId, to: AccountId) -> Option<RoomId> {
        self.challenges_from(from).find(|(_, it)| opponent_of(it) == Some(to)).map(|(room, _)| room)
    }

    fn challenges_from(&self, account: AccountId) -> impl Iterator<Item = (RoomId, &Entry)> {
        self.games.unsorted(account).filter(|(_, it)| it.is_challenger == Some(true))
    }

    pub(super) fn is_blocked(&self, account: AccountId, by: AccountId) -> bool {
        self.registry.get(by).is_some_and(|it| it.blocked.contains(&account))
    }

    /// The games of `player` that `which` may mean, the most urgent first.
    fn matching(
        &mut self,
        which: Option<&WhichGame>,
        player: &Player,
    ) -> Result<Vec<(RoomId, &Entry)>, Refusal> {
        let (account, connection) = self.connection_of(player)?;
        let listed = connection.listed.clone();
        let mut games = self.games.of(account);
        match which {
            None => {}
            Some(&WhichGame::Number(number)) => {
                let listed = listed.unwrap_or_else(|| games.iter().map(|it| it.0).collect());
                games.retain(|(room, _)| listed.get(number.wrapping_sub(1)) == Some(room));
            }
            Some(WhichGame::In(name)) => games.retain(|(_, it)| it.game.room == *name),
            Some(WhichGame::Against(name)) => {
                let (account, room) = (self.registry.named(name), RoomName::parse(&name.plain()));
                games.retain(|(_, it)| match &it.game.opponent {
                    _ if room.as_ref() == Ok(&it.game.room) => true,
                    Some(Name::Registered(id, _)) => Some(*id) == account,
                    opponent => opponent.as_ref().is_some_and(|it| it.looks_like(name)),
                });
            }
        }
        Ok(games)
    }
}

fn opponent_of(entry: &Entry) -> Option<AccountId> {
    entry.game.opponent.as_ref()?.account()
}
