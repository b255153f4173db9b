//! Logging in and out, and keeping a connection in step with its account.

use super::{Accounts, SharedAccounts, connections::Connection};
use crate::{
    net::{Login, Player},
    protocol::{
        AccountId, AccountNotice, AccountRefusal, Key, Name, Notice, Overview, OwnGame, PlayerId,
        Refusal,
    },
    server::context::Context,
    session::{Refresh, Update},
};

/// More than a screen's menu has room for.
const OVERVIEW_LENGTH: usize = 12;

/// Takes a connection off its account's list when it is dropped.
struct Registration {
    accounts: SharedAccounts,
    account: AccountId,
    id: PlayerId,
}

impl Drop for Registration {
    fn drop(&mut self) {
        let mut accounts = self.accounts.lock();
        accounts.connections.remove(self.account, self.id);
        accounts.registry.note_visit(self.account);
    }
}

/// The account that `key` logs `player` in to. `None` if they may try it as a seat's key.
pub fn account_with_key(
    key: Key,
    player: &Player,
    context: &Context,
) -> Result<Option<AccountId>, Refusal> {
    let account = context.accounts.lock().registry.with_key(key);
    match account {
        Some(account) if context.policy.bans_account(account) => Err(AccountRefusal::Banned.into()),
        None if player.session.profile.must_log_in() => Err(AccountRefusal::NoAccountsKey.into()),
        _ => Ok(account),
    }
}

/// Logs `player` in, and tells them what waits for them.
pub fn log_in(player: &mut Player, account: AccountId, context: &Context) {
    let has_seen_menu = !player.session.profile.must_log_in();
    connect(player, account, context);
    if !has_seen_menu {
        player.tell(Notice::Menu);
    }
    let accounts = context.accounts.lock();
    let games =
        accounts.games.of(account).into_iter().map(|(_, it)| accounts.shown(account, &it.game));
    let waiting = games.filter(|it| it.status.is_due() || it.unread > 0).collect();
    player.tell(AccountNotice::LoggedIn(player.session.profile.name().clone(), waiting));
}

/// Gives `player` the name and the settings of `account`, and adds them to its connections.
pub(super) fn connect(player: &mut Player, account: AccountId, context: &Context) {
    log_out(player);
    let (mut accounts, id) = (context.accounts.lock(), player.id());
    accounts.registry.note_visit(account);
    let Accounts { registry, connections, .. } = &mut *accounts;
    let Some(found) = registry.get(account) else { return };
    player.session.profile.set_name(found.name().clone());
    player.session.profile.set_blocked(&found.blocked);
    player.tell(Update::Restored(found.settings));
    let signals = connections.add(account, found.name(), id, player.session.account_status());
    let registration = Registration { accounts: context.accounts.clone(), account, id };
    player.set_login(Some(Login::new(signals, registration)));
}

pub fn log_out(player: &mut Player) {
    player.set_login(None);
    player.session.profile.set_name(Name::Guest(player.id()));
}

pub fn refresh(refresh: Refresh, player: &mut Player, context: &Context) {
    let mut accounts = context.accounts.lock();
    let Ok((account, connection)) = accounts.connection_of(player) else { return };
    match refresh {
        Refresh::Status => {
            let status = player.session.account_status();
            if std::mem::replace(&mut connection.status, status).settings != status.settings {
                accounts
                    .registry
                    .update(account, |it| it.settings = status.settings.or(it.settings));
            }
        }
        Refresh::News => {
            let (rooms, declined) = connection.take_news();
            // Meanwhile the account may have gone there, or moved.
            let due = accounts.games.of(account).into_iter().filter(|(room, it)| {
                rooms.contains(room) && it.game.status.is_due() && it.seated != Some(player.id())
            });
            let games = Vec::from_iter(
                due.map(|(_, it)| accounts.shown(account, &it.game)).chain(declined),
            );
            if !games.is_empty() {
                player.tell(AccountNotice::News(games));
            }
            if let Some(found) = accounts.registry.get(account) {
                player.session.profile.set_blocked(&found.blocked);
            }
        }
        Refresh::Menu => {
            let mut games = accounts.number_games(account, player.id());
            games.truncate(OVERVIEW_LENGTH);
            let games = games.into_iter().filter_map(|room| accounts.game(account, room));
            let others = accounts.connections.accounts().filter(|&it| it != account);
            let others =
                others.take(OVERVIEW_LENGTH).filter_map(|it| accounts.connections.online(it));
            let games = games.take_while(|it| !it.status.is_over() || it.unread > 0).collect();
            player.tell(AccountNotice::Overview(Overview { games, others: others.collect() }));
        }
    }
}

impl Accounts {
    /// The account of `player`, unless they are a guest or are about to be closed.
    pub(super) fn connection_of(
        &mut self,
        player: &Player,
    ) -> Result<(AccountId, &mut Connection), Refusal> {
        let account = player.session.profile.account();
        let found = account.and_then(|it| Some((it, self.connections.get_mut(it, player.id())?)));
        Ok(found.ok_or(AccountRefusal::NotLoggedIn)?)
    }

    /// `game` as `account` is shown it: chat from a blocked opponent does not count as unread.
    pub(super) fn shown(&self, account: AccountId, game: &OwnGame) -> OwnGame {
        let opponent = game.opponent.as_ref().and_then(Name::account);
        let is_blocked = opponent.is_some_and(|it| self.is_blocked(it, account));
        OwnGame { unread: if is_blocked { 0 } else { game.unread }, ..game.clone() }
    }
}
