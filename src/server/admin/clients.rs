//! The commands about those who are connected, and whom the host means by `WHO`.

use std::collections::BTreeMap;

use super::{Admin, Outcome, message::Cell, refusal_text, reply::Reply};
use crate::{
    protocol::{ChatText, Goodbye, Name, Notice, PlayerId, Refusal, counted},
    server::{
        accounts::commands::check_for_keys,
        sweep::{Client, Order},
    },
};

pub type Clients = BTreeMap<PlayerId, Client>;

pub async fn who(admin: &Admin, reply: &mut Reply) -> Outcome {
    list(admin.sweep(|_| true, None).await, reply).await;
    Ok(format!("{}.", counted(reply.rows(), "connection")))
}

pub async fn kick(admin: &Admin, who: &str, reply: &mut Reply) -> Outcome {
    let found = find(admin, who, None, reply).await?;
    let closed = close(admin, move |it| found.contains_key(&it.id), Goodbye::Kicked, reply).await;
    Ok(format!("Closed {closed}."))
}

/// Closes and lists the selected connections, and returns how many they were, in words.
pub async fn close(
    admin: &Admin,
    selects: impl Fn(&Client) -> bool + Send + Sync + 'static,
    goodbye: Goodbye,
    reply: &mut Reply,
) -> String {
    list(admin.sweep(selects, Some(Order::Close(goodbye))).await, reply).await;
    counted(reply.rows(), "connection")
}

pub async fn announce(admin: &Admin, text: &str) -> Outcome {
    check_for_keys(text, &admin.context).map_err(refusal_text)?;
    let text = ChatText::parse(text).map_err(|refusal| match refusal {
        Refusal::NothingToSay => "there is nothing to announce".into(),
        _ => format!("an announcement has at most {} characters", ChatText::MAX),
    })?;
    let order = Some(Order::Tell(Notice::Announcement(text).into()));
    let told = admin.sweep(|it| !it.must_log_in, order).await;
    Ok(format!("Told {}.", counted(told.len(), "connection")))
}

/// The connections of the one person whom `who` means, by a connection's number or else by name.
/// `account` is one that fits the name, and counts even if it is not connected.
pub async fn find(
    admin: &Admin,
    who: &str,
    account: Option<&Name>,
    reply: &mut Reply,
) -> Result<Clients, String> {
    let (number, is_named) = (who.trim().parse().ok(), name_filter(who));
    let mut found = admin.sweep(move |it| Some(it.id) == number || is_named(&it.name), None).await;
    if let Some(client) = number.and_then(|id| found.remove_entry(&id)) {
        return Ok([client].into());
    }
    // An account's connections are one person. Each guest is another.
    let names = Vec::from_iter(account.into_iter().chain(found.values().map(|it| &it.name)));
    match names[..] {
        [] => Err(format!("no connection has the number or the name {who:?}")),
        [first, ref others @ ..]
            if others
                .iter()
                .all(|it| it.account().is_some() && it.account() == first.account()) =>
        {
            Ok(found)
        }
        _ => {
            let account = names.iter().find(|it| it.account().is_some());
            let or_account = account.map(|it| format!(", or '{it}' for the account"));
            list(found, reply).await;
            let advice = format!("give a connection's number{}", or_account.unwrap_or_default());
            Err(format!("{who:?} fits several people, so nothing was done; {advice}"))
        }
    }
}

/// Matches the names that are or look like `typed`. `Ann*` matches only an account's name.
pub fn name_filter(typed: &str) -> impl Fn(&Name) -> bool + use<> {
    let wanted = Name::parse_signed(typed).ok().map(|it| it.skeletons());
    let needs_account = typed.trim().ends_with(Name::ACCOUNT_SIGN);
    move |name| {
        let is_alike = |wanted: &[String; 2]| name.skeletons().iter().any(|it| wanted.contains(it));
        (!needs_account || name.account().is_some()) && wanted.as_ref().is_some_and(is_alike)
    }
}

pub async fn list(clients: Clients, reply: &mut Reply) {
    let columns = ["number", "address", "since", "doing", "game", "account", "name"];
    reply.table("connections", &columns, None);
    for Client { id, name, ip, since, doing, game, .. } in clients.into_values() {
        let (game, account) = (game.map_or(Cell::None, Cell::number), name.account().is_some());
        let (since, name) = (Cell::time(since), Cell::name(&name));
        let row = [
            Cell::number(id),
            Cell::text(ip),
            since,
            Cell::text(doing),
            game,
            Cell::Flag(account),
            name,
        ];
        reply.row(row).await;
    }
}
