//! The answers to `games`, `who`, `standings` and `history`. Each is one page of a list, so its cost
//! does not grow with the number of accounts.

use std::sync::atomic::Ordering::Relaxed;

use tokio::sync::oneshot;

use super::{Account, Accounts};
use crate::{
    game::Variant,
    net::Player,
    protocol::{
        AccountId, AccountNotice, AccountRefusal, OwnGame, PageRequest, Paged, PlayerId, Refusal,
        WhoIsOn,
    },
    server::{
        context::Context,
        directory::RoomId,
        lookups::endpoints,
        mail::{LobbyMailbox, Report},
    },
    session::Update,
};

/// The rows of a page, in text and in JSON. A page of text fits a terminal of 24 rows.
const ROWS: [usize; 2] = [16, 50];
/// A finished game has all its moves, and takes two rows.
const HISTORY_ROWS: [usize; 2] = [10, 20];

fn request(number: usize, sizes: [usize; 2], player: &Player) -> PageRequest {
    PageRequest { number, size: sizes[usize::from(player.session.profile.is_json())] }
}

/// `None` for a guest, whose `games` has one page.
pub fn own_games_page(
    page: usize,
    player: &Player,
    context: &Context,
) -> Result<Option<Paged<OwnGame>>, Refusal> {
    let (request, mut accounts) = (request(page, ROWS, player), context.accounts.lock());
    let Some(account) = player.session.profile.account() else {
        return request.of([(); 0].into_iter()).map(|_| None);
    };
    let rooms = request.of(accounts.number_games(account, player.id()).into_iter())?;
    Ok(Some(rooms.filter_map(|room| accounts.game(account, room))))
}

/// Only the lobby knows who waits in the queue, so this answer takes a moment.
pub(super) fn who(
    page: usize,
    player: &mut Player,
    context: &Context,
    lobby: &LobbyMailbox,
) -> Result<(), Refusal> {
    let connections = &context.accounts.lock().connections;
    let accounts = request(page, ROWS, player).of(connections.accounts())?;
    let accounts = accounts.filter_map(|account| connections.online(account));
    let guests =
        (context.metrics.connections.load(Relaxed) as usize).saturating_sub(connections.count());
    let (answer, waiting) = oneshot::channel();
    lobby.send(Report::WhoWaits(answer));
    player.tell_later(async move {
        let waiting = waiting.await.unwrap_or_default();
        AccountNotice::Who(WhoIsOn { accounts, guests, waiting }).into()
    });
    Ok(())
}

pub(super) fn standings(
    variant: Variant,
    page: usize,
    player: &mut Player,
    context: &Context,
) -> Result<(), Refusal> {
    let registry = &context.accounts.lock().registry;
    let (ranking, standing) = (registry.ranking(variant), |id| registry.get(id)?.standing(variant));
    let rows = request(page, ROWS, player).of(ranking.accounts())?.filter_map(standing);
    let own = player.session.profile.account().and_then(|id| Some((id, standing(id)?)));
    let own = own.map(|(id, it)| (ranking.place_of(id, &it), it));
    player.tell(AccountNotice::Standings { variant, rows, own });
    Ok(())
}

pub(super) fn history(page: usize, player: &mut Player, context: &Context) -> Result<(), Refusal> {
    let mut accounts = context.accounts.lock();
    let (of, _) = accounts.connection_of(player)?;
    let all = accounts.registry.get(of).map_or(0..0, Account::history_numbers);
    drop(accounts);
    let numbers = request(page, HISTORY_ROWS, player).of(all.clone().rev())?;
    let page_end = all.end - numbers.skipped as u32;
    let range = page_end - numbers.items.len() as u32..page_end;
    let (games, endpoints) =
        (context.accounts.history(of, range), endpoints(player, &context.config));
    player.tell_later(async move {
        let Some(mut games) = games.await else {
            return Update::Refused(AccountRefusal::HistoryUnreadable.into());
        };
        AccountNotice::History { of, games: numbers.filter_map(|_| games.pop()), endpoints }.into()
    });
    Ok(())
}

impl Accounts {
    /// Numbers the account's rooms for connection `id`. The numbers hold until it is next shown a
    /// list, so an opponent's move cannot change where `resume 2` leads.
    pub(super) fn number_games(&mut self, account: AccountId, id: PlayerId) -> Vec<RoomId> {
        let rooms = Vec::from_iter(self.games.of(account).into_iter().map(|(room, _)| room));
        if let Some(connection) = self.connections.get_mut(account, id) {
            connection.listed = Some(rooms.clone());
        }
        rooms
    }

    pub(super) fn game(&self, account: AccountId, room: RoomId) -> Option<OwnGame> {
        self.games.get(account, room).map(|it| self.shown(account, &it.game))
    }
}
