//! `results`: the games in the accounts' histories, each of them once.

use std::{collections::HashMap, hash::BuildHasher};

use super::{Admin, Outcome, message::Cell, reply::Reply};
use crate::{
    game::Mark,
    protocol::{PlayedGame, counted, outcome_name, variant_name},
    unix_time,
};

const COLUMNS: [&str; 11] = [
    "ended",
    "variant",
    "x",
    "o",
    "result",
    "winner",
    "reason",
    "given",
    "x_account",
    "o_account",
    "moves",
];

pub async fn list(admin: &Admin, reply: &mut Reply) -> Outcome {
    reply.table("games", &COLUMNS, Some("ended"));
    // A game is in the histories of both its accounts, unless one has dropped it. Two programs can
    // also play the same game twice in a second. So this counts how many more copies of each game
    // X's history has had than O's, and a copy that evens out the count is a repeat.
    let mut surplus = HashMap::<u64, i32>::new();
    let all = admin.context.accounts.lock().registry.all();
    for (id, account) in all.into_iter().filter(|(_, it)| !it.history_numbers().is_empty()) {
        let games = admin.context.accounts.history(id, account.history_numbers());
        for played in games.await.ok_or("the store cannot be read just now")? {
            let accounts = Mark::BOTH.map(|mark| played.names[mark].account());
            let identity = (unix_time::to_seconds(played.ended), accounts, played.game.record());
            let count = surplus.entry(surplus.hasher().hash_one(identity)).or_default();
            let step = if played.side_of(id) == Mark::X { 1 } else { -1 };
            *count += step;
            if count.signum() == step {
                reply.row(row(&played)).await;
            }
        }
        if reply.is_closed() {
            break;
        }
    }
    Ok(format!("{}.", counted(reply.rows(), "game")))
}

fn row(played: &PlayedGame) -> [Cell; COLUMNS.len()] {
    let PlayedGame { ended, names, game, given, ending } = played;
    [
        Cell::time(*ended),
        Cell::text(variant_name(game.variant())),
        Cell::name(&names.x),
        Cell::name(&names.o),
        ending.outcome().map_or(Cell::None, |it| Cell::text(outcome_name(it))),
        ending.winner().map_or(Cell::None, |mark| Cell::name(&names[mark])),
        Cell::text(ending.reason()),
        Cell::number(*given),
        Cell::Flag(names.x.account().is_some()),
        Cell::Flag(names.o.account().is_some()),
        // With spaces, no spreadsheet takes the moves for one number.
        Cell::Text(Vec::from_iter(game.moves().map(|it| it.to_string())).join(" ")),
    ]
}
