//! The questions that have the same answer in the lobby and at a table.

use super::{
    accounts::{commands::check_for_keys, logins::account_with_key, own_games_page},
    config::Config,
    context::Context,
    directory::RoomId,
};
use crate::{
    net::Player,
    protocol::{AccountRefusal, Endpoints, Info, Notice, Refusal, Route},
    session::Lookup,
};

pub fn answer(lookup: Lookup, player: &mut Player, context: &Context) -> Result<(), Refusal> {
    let (config, variant) = (&context.config, player.session.profile.variant());
    let notice = match lookup {
        Lookup::Games(page) => context.directory.newest(own_games_page(page, player, context)?),
        Lookup::Info => Notice::Info(Box::new(Info {
            name: player.session.profile.name().clone(),
            variant,
            motd: context.policy.motd(config),
            has_chat: config.has_chat,
            has_rematch: !config.once,
            has_coach: config.has_coach,
            is_members_only: config.is_members_only,
            endpoints: endpoints(player, config),
            instance: context.numbers.instance,
        })),
        Lookup::Moves(game) => {
            let link = endpoints(player, config).link_to_game(&game);
            Notice::Moves { game, chosen: variant, link }
        }
    };
    player.tell(notice);
    Ok(())
}

/// How a friend of `player` can reach the server.
pub fn endpoints(player: &mut Player, config: &Config) -> Endpoints {
    config.endpoints(|| player.page(config.web_addresses.first().map(|it| it.port())))
}

/// Refuses a route that leads nowhere. This is asked before the player leaves `own_room` or the
/// queue, so that a mistyped key or number costs them nothing.
pub fn check(
    route: &Route,
    player: &Player,
    own_room: Option<RoomId>,
    context: &Context,
) -> Result<(), Refusal> {
    let Context { keys, directory, accounts, .. } = context;
    match route {
        &Route::Return(key) if account_with_key(key, player, context)?.is_some() => Ok(()),
        &Route::Return(key) => keys.find(key).map(drop),
        Route::Join(name) | Route::WatchRoom(name) => check_for_keys(name.as_str(), context),
        Route::Propose(proposal) => accounts.lock().check_proposal(proposal, player).map(drop),
        Route::Resume(which) => accounts.lock().game_to_resume(which.as_ref(), player).map(drop),
        Route::LogOut if player.session.profile.account().is_none() => {
            Err(AccountRefusal::NotLoggedIn.into())
        }
        &Route::WatchGame(number) => {
            directory.find(number, player.session.profile.variant(), own_room).map(drop)
        }
        _ => Ok(()),
    }
}
