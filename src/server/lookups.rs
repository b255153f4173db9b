//! The questions that have the same answer in the lobby and at a table.

use super::{config::Config, context::Context, directory::RoomId};
use crate::{
    net::Player,
    protocol::{Endpoints, Info, Notice, Refusal, Route},
    session::Lookup,
};

pub fn answer(lookup: Lookup, player: &mut Player, context: &Context) {
    let (config, variant) = (&context.config, player.session.profile.variant());
    let notice = match lookup {
        Lookup::Games => context.directory.newest(),
        Lookup::Info => Notice::Info(Box::new(Info {
            name: player.session.profile.name().clone(),
            variant,
            motd: config.motd.clone(),
            has_chat: config.has_chat,
            has_rematch: !config.once,
            endpoints: endpoints(player, config),
            instance: context.numbers.instance,
        })),
        Lookup::Moves(game) => {
            let link = endpoints(player, config).link_to_game(&game);
            Notice::Moves { game, chosen: variant, link }
        }
    };
    player.tell(notice);
}

/// How a friend of `player` can reach the server.
pub fn endpoints(player: &mut Player, config: &Config) -> Endpoints {
    let Config { advertised, game_port, menu_port, web_port, .. } = config;
    let page = advertised.page.clone().or_else(|| player.page(*web_port));
    let telnet = advertised.telnet.clone();
    Endpoints { page, telnet, menu_port: *menu_port, game_port: *game_port }
}

/// Refuses a route that leads nowhere. This is asked before the player leaves `own_room` or the
/// queue, so that a mistyped key or number costs them nothing.
pub fn check(
    route: &Route,
    player: &Player,
    own_room: Option<RoomId>,
    Context { keys, directory, .. }: &Context,
) -> Result<(), Refusal> {
    match *route {
        Route::Return(key) => keys.find(key).map(drop),
        Route::WatchGame(number) => {
            directory.find(number, player.session.profile.variant(), own_room).map(drop)
        }
        _ => Ok(()),
    }
}
