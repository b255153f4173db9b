//! What each [`AccountCommand`] does, in the lobby or at a table.

use tracing::info;

use super::{lists, logins};
use crate::{
    net::Player,
    protocol::{
        AccountCommand, AccountNotice, AccountRefusal, Keeping, Key, MAX_BLOCKED, Name, NewKey,
        Notice, Refusal,
    },
    server::{
        context::Context,
        lookups::endpoints,
        mail::{AccountChange, LobbyMailbox, Report},
        secrets::{KeyTarget, random_key},
    },
};

pub fn answer(
    command: AccountCommand,
    player: &mut Player,
    context: &Context,
    lobby: &LobbyMailbox,
) -> Result<(), Refusal> {
    match command {
        AccountCommand::Rename(name) => rename(name, player, context),
        AccountCommand::Register(name) => register(&name, player, context),
        AccountCommand::NewKey => replace_key(player, context),
        AccountCommand::Unregister => unregister(player, context, lobby),
        AccountCommand::Adopt(key) => {
            context.accounts.lock().connection_of(player)?;
            let room = context.keys.find(key).ok().and_then(KeyTarget::room);
            let change = AccountChange::Adopt(key, player.session.profile.name().clone());
            lobby.send(Report::AccountChange(room.ok_or(AccountRefusal::NothingToAdopt)?, change));
            Ok(())
        }
        AccountCommand::Decline(which) => {
            let mut accounts = context.accounts.lock();
            let (account, _) = accounts.connection_of(player)?;
            let room = accounts.challenge_to_decline(which.as_ref(), player)?;
            if let Some(game) = accounts.decline(account, room, lobby) {
                player.tell(AccountNotice::Declined(game));
            }
            Ok(())
        }
        AccountCommand::Block(name) => block(&name, true, player, context, lobby),
        AccountCommand::Unblock(name) => block(&name, false, player, context, lobby),
        AccountCommand::Who(page) => lists::who(page, player, context, lobby),
        AccountCommand::History(page) => lists::history(page, player, context),
        AccountCommand::Standings(variant, page) => {
            lists::standings(variant, page, player, context)
        }
    }
}

/// Refuses a text that others will see, if it has a working key in it.
pub fn check_for_keys(text: &str, context: &Context) -> Result<(), Refusal> {
    let accounts = context.accounts.lock();
    let works = |key| context.keys.find(key).is_ok() || accounts.registry.with_key(key).is_some();
    if Key::all_within(text).into_iter().any(works) {
        Err(AccountRefusal::ShowsAKey.into())
    } else {
        Ok(())
    }
}

fn rename(name: Name, player: &mut Player, context: &Context) -> Result<(), Refusal> {
    check_for_keys(&name.plain(), context)?;
    let profile = &mut player.session.profile;
    match (context.accounts.lock().registry.named(&name), profile.account()) {
        (None, None) => profile.set_name(name),
        (Some(_), None) => return Err(AccountRefusal::NameTaken.into()),
        // A script may send its name whether or not it has logged in.
        (owner, own) if owner == own => {}
        _ => return Err(AccountRefusal::LoggedIn.into()),
    }
    player.tell(Notice::Named(player.session.profile.name().clone()));
    Ok(())
}

fn register(name: &Name, player: &mut Player, context: &Context) -> Result<(), Refusal> {
    check_for_keys(&name.plain(), context)?;
    let (mut accounts, key) = (context.accounts.lock(), random_key());
    if player.session.profile.account().is_some() {
        return Err(AccountRefusal::LoggedIn.into());
    } else if name.is_like_a_numbered_guests() {
        return Err(AccountRefusal::GuestsName.into());
    } else if accounts.registry.named(name).is_some() {
        return Err(AccountRefusal::NameTaken.into());
    }
    let (keeping, settings) =
        (accounts.registry.keeping()?, player.session.account_status().settings);
    let account = accounts.registry.add(name, key, settings, player.permit.address())?;
    drop(accounts);
    info!(name = name.plain(), guest = player.id(), "account registered");
    logins::connect(player, account, context);
    let new = new_key(key, keeping, player, context);
    player.tell(AccountNotice::Registered(new));
    Ok(())
}

fn replace_key(player: &mut Player, context: &Context) -> Result<(), Refusal> {
    let mut accounts = context.accounts.lock();
    let (account, _) = accounts.connection_of(player)?;
    let keeping = accounts.registry.keeping()?;
    let key = accounts.replace_key(account, Some(player.id()));
    let new = new_key(key, keeping, player, context);
    player.tell(AccountNotice::KeyReplaced(new));
    Ok(())
}

fn new_key(key: Key, keeping: Keeping, player: &mut Player, context: &Context) -> NewKey {
    let link = endpoints(player, &context.config).link_to_account(key);
    NewKey { name: player.session.profile.name().clone(), key, link, keeping }
}

fn unregister(player: &mut Player, context: &Context, lobby: &LobbyMailbox) -> Result<(), Refusal> {
    let mut accounts = context.accounts.lock();
    let (account, _) = accounts.connection_of(player)?;
    accounts.registry.keeping()?;
    accounts.delete(account, lobby);
    drop(accounts);
    logins::log_out(player);
    player.tell(AccountNotice::Unregistered);
    Ok(())
}

fn block(
    name: &Name,
    is_blocked: bool,
    player: &mut Player,
    context: &Context,
    lobby: &LobbyMailbox,
) -> Result<(), Refusal> {
    let mut accounts = context.accounts.lock();
    let (own, _) = accounts.connection_of(player)?;
    let registry = &mut accounts.registry;
    registry.keeping()?;
    let other = registry.named(name).ok_or(AccountRefusal::NoSuchAccount)?;
    let mut blocked = registry.get(own).map_or(Vec::new(), |it| it.blocked.clone());
    blocked.retain(|&it| it != other && registry.get(it).is_some());
    blocked.extend(is_blocked.then_some(other));
    if other == own {
        return Err(AccountRefusal::OwnAccount.into());
    } else if blocked.len() > MAX_BLOCKED {
        return Err(AccountRefusal::TooManyBlocked.into());
    }
    let name = registry.get(other).map_or(name, |it| it.name()).clone();
    player.session.profile.set_blocked(&blocked);
    registry.update(own, |it| it.blocked = blocked);
    // The account's other connections fetch the list with their news.
    accounts.connections.signal(own, Some(player.id()), |_| ());
    if let Some(room) = accounts.challenge_between(other, own).filter(|_| is_blocked) {
        accounts.decline(own, room, lobby);
    }
    player.tell(AccountNotice::Blocked { name, is_blocked });
    Ok(())
}
