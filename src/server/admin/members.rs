//! The commands that look after accounts.

use std::{
    collections::HashMap,
    net::{IpAddr, Ipv4Addr},
};

use super::{Admin, Outcome, message::Cell, refusal_text, reply::Reply};
use crate::{
    game::Variant,
    net::reachable,
    protocol::{AccountId, Key, Name, Standing, counted, page_at},
    server::{accounts::commands::check_for_keys, secrets::random_key, sweep::Order},
    session::Update,
};

pub async fn add(
    admin: &Admin,
    typed: &[String],
    own_ips: &[IpAddr],
    reply: &mut Reply,
) -> Outcome {
    let (mut members, mut faults, mut listed) = (Vec::new(), String::new(), HashMap::new());
    for typed in typed {
        let name = available_name(admin, typed, None).and_then(|name| {
            let skeletons = name.skeletons();
            match skeletons.iter().find_map(|it| listed.get(it)) {
                Some(twin) => return Err(format!("{typed:?}: The list has {twin:?} already.")),
                None => listed.extend(skeletons.map(|it| (it, typed))),
            }
            Ok(name)
        });
        match name {
            Ok(name) => members.push((name, random_key())),
            Err(fault) => faults += &format!("\n  {fault}"),
        }
    }
    if !faults.is_empty() {
        return Err(format!("nobody was added, because of these names:{faults}"));
    }
    let added = admin.context.accounts.lock().registry.add_members(&members);
    added
        .map_err(|most| format!("nobody was added, since --max-accounts leaves room for {most}"))?;
    let done = format!("Added {}.", counted(members.len(), "account"));
    Ok(done + list_keys(admin, &members, own_ips, reply).await)
}

pub async fn replace_key(
    admin: &Admin,
    name: &str,
    own_ips: &[IpAddr],
    reply: &mut Reply,
) -> Outcome {
    let (id, name) = account_named(admin, name)?;
    let key = admin.context.accounts.lock().replace_key(id, None);
    let done = format!("The old key of {} no longer works.", name.plain());
    Ok(done + list_keys(admin, &[(name, key)], own_ips, reply).await)
}

pub async fn rename(admin: &Admin, old: &str, new: &str) -> Outcome {
    let (id, old) = account_named(admin, old)?;
    let new = available_name(admin, new, Some(id))?.owned_by(Some(id));
    admin.context.accounts.lock().rename(id, &new, &admin.lobby);
    let order = Some(Order::Tell(Update::Renamed(new.clone())));
    admin.sweep(move |it| it.name.account() == Some(id), order).await;
    Ok(format!("{} is now {}.", old.plain(), new.plain()))
}

pub fn remove(admin: &Admin, name: &str) -> Outcome {
    let (id, name) = account_named(admin, name)?;
    admin.context.policy.change(&admin.store()?, |it| it.accounts.remove(&id));
    admin.context.accounts.lock().delete(id, &admin.lobby);
    Ok(format!("Removed {}.", name.plain()))
}

pub async fn list(admin: &Admin, reply: &mut Reply) -> Outcome {
    let columns = ["won", "drawn", "lost", "standard", "ultimate", "online", "banned", "name"];
    reply.table("accounts", &columns, Some("name"));
    let all = admin.context.accounts.lock().registry.all();
    for (id, account) in all {
        let standings = Variant::ALL.map(|variant| account.standing(variant));
        let total = |count: fn(&Standing) -> u32| {
            Cell::Number(standings.iter().flatten().map(|it| i64::from(count(it))).sum())
        };
        let mut row = vec![total(|it| it.won), total(|it| it.drawn), total(|it| it.lost)];
        row.extend(standings.map(|it| it.map_or(Cell::None, |it| Cell::number(it.rating))));
        let is_online = admin.context.accounts.lock().is_online(id);
        row.extend([is_online, admin.context.policy.bans_account(id)].map(Cell::Flag));
        row.push(Cell::name(account.name()));
        reply.row(row).await;
    }
    Ok(format!("{}.", counted(reply.rows(), "account")))
}

pub fn account_named(admin: &Admin, typed: &str) -> Result<(AccountId, Name), String> {
    let registry = &admin.context.accounts.lock().registry;
    let id = Name::parse_signed(typed).ok().and_then(|name| registry.named(&name));
    let found = id.and_then(|id| Some((id, registry.get(id)?.name().clone())));
    found.ok_or(format!("no account is named {typed:?}"))
}

/// Parses an account's name, and refuses one that an account other than `owner` has.
fn available_name(admin: &Admin, typed: &str, owner: Option<AccountId>) -> Result<Name, String> {
    let fault = |why: String| format!("{typed:?}: {why}");
    check_for_keys(typed, &admin.context).map_err(|it| fault(refusal_text(it)))?;
    let name = Name::parse(typed).map_err(|it| fault(refusal_text(it)))?;
    let registry = &admin.context.accounts.lock().registry;
    let other = registry.all_named(&name).find(|&it| Some(it) != owner);
    match other.and_then(|it| registry.get(it)) {
        Some(other) => {
            Err(fault(format!("There is an account {:?} already.", other.name().plain())))
        }
        None if name.is_like_a_numbered_guests() => Err(fault("That is a guest's name.".into())),
        None => Ok(name),
    }
}

/// Returns what the host should know about the keys and links.
async fn list_keys(
    admin: &Admin,
    members: &[(Name, Key)],
    own_ips: &[IpAddr],
    reply: &mut Reply,
) -> &'static str {
    let config = &admin.context.config;
    let (listening, ips) =
        (&config.web_addresses, [own_ips, &[Ipv4Addr::LOCALHOST.into()]].concat());
    let endpoints =
        config.endpoints(|| page_at(reachable(listening, &ips).or(listening.first().copied())?));
    reply.table("keys", &["key", "link", "name"], None);
    for (name, key) in members {
        let link = endpoints.link_to_account(*key).map_or(Cell::None, Cell::Text);
        reply.row([Cell::text(key), link, Cell::name(name)]).await;
    }
    match endpoints.page.is_some() && config.advertised.page.is_none() {
        true => {
            " A key is shown only this once.\n\
                 If members reach the server at another address, start it with --advertise."
        }
        false => " A key is shown only this once.",
    }
}
