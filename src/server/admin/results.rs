//! `results`: the games in the accounts' histories, each of them once.

use std::{collections::HashMap, hash::BuildHasher};

use super::{Admin, Outcome, message::Cell, reply::Reply};
use crate::{
    game::Mark,
    protocol::{HISTORY_LENGTH, PlayedGame, counted, outcome_name, variant_name},
    server::policy::unix_seconds,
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
    for (id, account) in all.into_iter().filter(|(_, it)| it.games > 0) {
        let numbers = account.games.saturating_sub(HISTORY_LENGTH)..account.games;
        let games = admin.context.accounts.lock().registry.history(id, numbers);
        for played in games.await.ok_or("the store cannot be read just now")? {
            let accounts = Mark::BOTH.map(|mark| played.names[mark].account());
            let hash = surplus.hasher().hash_one((
                unix_seconds(played.ended),
                accounts,
                played.game.record(),
            ));
            let (count, step) = (
                surplus.entry(hash).or_default(),
                if played.side_of(id) == Mark::X { 1 } else { -1 },
            );
            *count += step;
            if count.signum() == step {
                reply.row(row(admin, &played)).await;
            }
        }
        if reply.is_closed() {
            break;
        }
    }
    Ok(format!("{}.", counted(reply.rows(), "game")))
}

fn row(admin: &Admin, played: &PlayedGame) -> [Cell; COLUMNS.len()] {
    let PlayedGame { ended, game, given, ending, .. } = played;
    let names = admin.context.accounts.lock().registry.current_names(&played.names);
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
