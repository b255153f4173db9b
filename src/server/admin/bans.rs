//! `ban`, `unban` and `bans`.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    time::{Duration, SystemTime},
};

use ipnet::IpNet;

use super::{
    Admin, Outcome,
    clients::{self, name_filter},
    members::account_named,
    message::Cell,
    reply::Reply,
};
use crate::{
    net::{ClientAddress, canonical_network, parse_network},
    protocol::{AccountId, Goodbye, Limit, Name, counted, duration},
    server::{config::Config, policy::Ban, stored_name::StoredName, sweep::Client},
    unix_time,
};

pub async fn ban(
    admin: &Admin,
    target: &str,
    time: Option<&str>,
    is_confirmed: bool,
    reply: &mut Reply,
) -> Outcome {
    let time = time.map(parse_time).transpose()?.filter(|it| !it.is_zero());
    if let Some(network) = network_named(target) {
        return ban_network(admin, bannable(network, &admin.context.config)?, None, time, reply)
            .await;
    }
    let account = account_named(admin, target).ok().map(|(_, name)| name);
    let found = clients::find(admin, target, account.as_ref(), reply).await?.pop_first();
    let name = found.as_ref().map(|(_, it)| &it.name).or(account.as_ref());
    if let Some((name, id)) = name.and_then(|it| Some((it, it.account()?))) {
        return ban_account(admin, id, name, time, reply).await;
    }
    let (_, guest) = found.ok_or("that guest has left")?;
    let network = bannable(client_network(guest.ip), &admin.context.config)?;
    if !is_confirmed {
        let is_other = move |it: &Client| network.contains(&it.ip) && it.id != guest.id;
        let others = admin.sweep(is_other, None).await;
        if !others.is_empty() {
            clients::list(others, reply).await;
            let (name, address) = (guest.name, shown(network));
            return Err(format!(
                "{name} shares {address} with these, so nothing was done; \
                 add --yes to ban them all, or use kick"
            ));
        }
    }
    ban_network(admin, network, Some(guest.name), time, reply).await
}

async fn ban_account(
    admin: &Admin,
    id: AccountId,
    name: &Name,
    time: Option<Duration>,
    reply: &mut Reply,
) -> Outcome {
    admin.context.policy.change(&admin.store()?, |it| it.accounts.insert(id, new_ban(time, None)));
    let is_banned = move |it: &Client| it.name.account() == Some(id);
    let closed = clients::close(admin, is_banned, Goodbye::AccountBanned, reply).await;
    let mut done = summary(&format!("the account {}", name.plain()), time, &closed);
    if !admin.context.config.is_members_only {
        done += "\nTo keep its owner from coming back as a guest, ban their address too.";
    }
    Ok(done)
}

async fn ban_network(
    admin: &Admin,
    network: IpNet,
    guest: Option<Name>,
    time: Option<Duration>,
    reply: &mut Reply,
) -> Outcome {
    let ban = new_ban(time, guest);
    admin.context.policy.change(&admin.store()?, |it| it.networks.insert(network, ban));
    let is_banned = move |it: &Client| network.contains(&it.ip);
    let closed = clients::close(admin, is_banned, Goodbye::Limit(Limit::Banned), reply).await;
    Ok(summary(&shown(network), time, &closed))
}

fn new_ban(time: Option<Duration>, guest: Option<Name>) -> Ban {
    // Rounded up, so that no ban is shorter than its time.
    let until = time.map(|time| unix_time::to_seconds(SystemTime::now() + time) + 1);
    Ban { until, guest: guest.map(StoredName) }
}

fn summary(target: &str, time: Option<Duration>, closed: &str) -> String {
    let time = time.map(|it| format!(" for {}", duration(it))).unwrap_or_default();
    format!("Banned {target}{time}, and closed {closed}.")
}

/// A name ends the ban of its account, and those of the addresses that were banned for it.
pub fn unban(admin: &Admin, target: &str) -> Outcome {
    let (policy, network, is_named) =
        (&admin.context.policy, network_named(target), name_filter(target));
    let account = account_named(admin, target).ok();
    let ended = policy.change(&admin.store()?, |policy| {
        let account = account.filter(|(id, _)| policy.accounts.remove(id).is_some());
        let mut ended =
            Vec::from_iter(account.map(|(_, it)| format!("the account {}", it.plain())));
        policy.networks.retain(|&banned, Ban { guest, .. }| {
            let is_meant = match network {
                Some(network) => banned == network,
                None => guest.as_ref().is_some_and(|it| is_named(&it.0)),
            };
            ended.extend(is_meant.then(|| shown(banned)));
            !is_meant
        });
        ended.join(" and ")
    });
    match (&*ended, network.and_then(|it| policy.banned_network(it.addr())).map(shown)) {
        ("", None) => {
            Err(format!("{target:?} is not banned; tictactoe admin bans lists those who are"))
        }
        ("", Some(other)) => Err(format!("{target} has no ban of its own; the ban is on {other}")),
        (_, None) => Ok(format!("Unbanned {ended}.")),
        (_, Some(other)) => Ok(format!("Unbanned {ended}, but the ban on {other} still holds.")),
    }
}

pub async fn list(admin: &Admin, reply: &mut Reply) -> Outcome {
    let policy = admin.context.policy.get();
    let name_of =
        |id| admin.context.accounts.lock().registry.get(id).map(|it| Cell::name(it.name()));
    let accounts =
        policy.accounts.iter().filter_map(|(&id, ban)| Some((Cell::None, ban, name_of(id)?)));
    let networks = policy.networks.iter().map(|(&network, ban)| {
        let guest = ban.guest.as_ref().map_or(Cell::None, |it| Cell::name(&it.0));
        (Cell::text(shown(network)), ban, guest)
    });
    reply.table("bans", &["address", "until", "name"], None);
    for (address, ban, name) in Vec::from_iter(accounts.chain(networks)) {
        if ban.is_in_force() {
            reply.row([address, ban.until.map_or(Cell::None, Cell::Time), name]).await;
        }
    }
    Ok(format!("{}.", counted(reply.rows(), "ban")))
}

fn parse_time(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text) {
        Ok(time) if time <= Config::LONGEST_TIME => Ok(time),
        Ok(_) => Err("a ban lasts at most a year; with no time it lasts until unban".into()),
        Err(_) => Err(format!(
            "{text:?} is not a time like 30m or 7d; put quotes around a name that has spaces"
        )),
    }
}

fn network_named(text: &str) -> Option<IpNet> {
    let network = parse_network(text)?;
    Some(match text.contains('/') {
        true => canonical_network(network.addr(), network.prefix_len()).trunc(),
        false => client_network(network.addr()),
    })
}

/// The IPv4 address, or the IPv6 /64, since a client could move to any other address in that.
fn client_network(ip: IpAddr) -> IpNet {
    let network = ClientAddress::from(ip).network();
    canonical_network(network, if network.is_ipv4() { 32 } else { 64 })
}

/// Refuses a network with an address that stands for the host, or for all of a proxy's clients.
fn bannable(network: IpNet, config: &Config) -> Result<IpNet, String> {
    let loopback = [
        canonical_network(Ipv4Addr::LOCALHOST.into(), 8),
        IpAddr::from(Ipv6Addr::LOCALHOST).into(),
    ];
    let overlaps = |other: &IpNet| network.contains(other) || other.contains(&network);
    let whose = if loopback.iter().any(overlaps) {
        "this machine itself, with any proxy or tunnel on it"
    } else if config.proxies.iter().chain(&config.web_proxies).any(overlaps) {
        "a proxy, which speaks for many players"
    } else {
        return Ok(network);
    };
    Err(format!("a ban on {} would keep out {whose}, so nothing was done", shown(network)))
}

/// One address needs no `/32`.
fn shown(network: IpNet) -> String {
    match network {
        IpNet::V4(it) if it.prefix_len() == 32 => it.addr().to_string(),
        _ => network.to_string(),
    }
}
