//! The host's controls: the server's end of `tictactoe admin`.
//!
//! Commands come over a Unix socket that only its owner can open, so there is no password.

mod bans;
mod clients;
mod members;
pub mod message;
mod reply;
mod results;

use std::{collections::BTreeMap, net::IpAddr, sync::Arc, time::Duration};

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, BufReader},
    select,
    sync::{Mutex, mpsc::UnboundedReceiver},
    task::JoinSet,
    time::sleep,
};
use tracing::info;

use self::{
    message::{Cell, Command, Request},
    reply::Reply,
};
use super::{
    accounts::commands::check_for_keys,
    context::Context,
    mail::LobbyMailbox,
    store::{Store, WeakStore},
    sweep::{Client, Order, Sweep},
};
use crate::{
    platform::local_socket::{Listener, Stream},
    protocol::{Motd, PlayerId, Refusal, Viewer},
};

/// Enough for a list of 20,000 names.
pub const MAX_REQUEST_BYTES: u64 = 2 << 20;
/// How long to pause after `accept` fails, as it does while the process has no descriptor left.
const PAUSE: Duration = Duration::from_millis(50);

/// What a command has done, or else why it has done nothing. Either is for the host to read.
type Outcome = Result<String, String>;

pub struct Admin {
    context: Arc<Context>,
    lobby: LobbyMailbox,
    /// Weak, since the store has to close when the server stops.
    store: WeakStore,
    sweeping: Mutex<()>,
}

impl Admin {
    pub fn new(context: Arc<Context>, lobby: LobbyMailbox, store: &Store) -> Arc<Admin> {
        Arc::new(Admin { context, lobby, store: store.downgrade(), sweeping: Mutex::default() })
    }

    /// Answers on the latest of `listeners`. Dropping this ends the commands that are under way.
    pub async fn serve(self: Arc<Admin>, mut listeners: UnboundedReceiver<Listener>) {
        let Some(mut listener) = listeners.recv().await else { return };
        let mut commands = JoinSet::new();
        loop {
            select! {
                Some(next) = listeners.recv() => listener = next,
                Some(_) = commands.join_next() => {}
                accepted = listener.accept() => match accepted {
                    Ok((stream, _)) => _ = commands.spawn(self.clone().answer(stream)),
                    Err(_) => sleep(PAUSE).await,
                },
            }
        }
    }

    async fn answer(self: Arc<Admin>, mut stream: Stream) {
        let mut line = String::new();
        let _ = BufReader::new((&mut stream).take(MAX_REQUEST_BYTES)).read_line(&mut line).await;
        let mut reply = Reply::new(stream);
        let outcome = match serde_json::from_str(&line) {
            Ok(Request { command, own_ips }) => {
                let outcome = self.run(&command, &own_ips, &mut reply).await;
                outcome.inspect(|outcome| info!(?command, ?outcome, "admin"))
            }
            Err(_) => Err("the server runs another version, which lacks that command".into()),
        };
        reply.end(outcome).await;
    }

    async fn run(&self, command: &Command, own_ips: &[IpAddr], reply: &mut Reply) -> Outcome {
        let changed = match command {
            Command::Who => return clients::who(self, reply).await,
            Command::Kick { who } => return clients::kick(self, who, reply).await,
            Command::Announce { text } => return clients::announce(self, &text.join(" ")).await,
            Command::Bans => return bans::list(self, reply).await,
            Command::Accounts => return members::list(self, reply).await,
            Command::Results => return results::list(self, reply).await,
            Command::Motd { text } if text.is_empty() => return self.show_motd(reply).await,
            Command::Motd { text } => self.set_motd(&text.join(" ")),
            Command::Ban { target, time, yes } => {
                bans::ban(self, target, time.as_deref(), *yes, reply).await
            }
            Command::Unban { target } => bans::unban(self, target),
            Command::Add { names } => members::add(self, names, own_ips, reply).await,
            Command::Newkey { name } => members::replace_key(self, name, own_ips, reply).await,
            Command::Rename { old, new } => members::rename(self, old, new).await,
            Command::Remove { name } => members::remove(self, name),
        }?;
        let is_on_disk = self.store()?.flush();
        Ok(match is_on_disk.await {
            true => changed,
            false => {
                changed + "\nThe store cannot be written just now, so a restart may undo this."
            }
        })
    }

    async fn show_motd(&self, reply: &mut Reply) -> Outcome {
        let motd = self.context.policy.motd(&self.context.config);
        reply.table("lines", &["greeting"], None);
        for line in motd.iter().flat_map(|it| it.as_str().lines()) {
            reply.row([Cell::text(line)]).await;
        }
        Ok(if motd.is_some() { "Newcomers get this greeting." } else { "There is no greeting." }
            .into())
    }

    fn set_motd(&self, text: &str) -> Outcome {
        check_for_keys(text, &self.context).map_err(refusal_text)?;
        let motd = Motd::parse(text)?;
        let done =
            if motd.is_some() { "The greeting is changed." } else { "There is no greeting now." };
        self.context.policy.change(&self.store()?, |it| it.set_motd(motd, &self.context.config));
        Ok(done.into())
    }

    async fn sweep(
        &self,
        selects: impl Fn(&Client) -> bool + Send + Sync + 'static,
        order: Option<Order>,
    ) -> BTreeMap<PlayerId, Client> {
        let _one_at_a_time = self.sweeping.lock().await;
        Sweep::run(&self.lobby, selects, order).await
    }

    fn store(&self) -> Result<Store, String> {
        self.store.upgrade().ok_or("the server is stopping".into())
    }
}

/// A refusal in the words that a player would get.
fn refusal_text(refusal: impl Into<Refusal>) -> String {
    refusal.into().text(Viewer::default()).into_owned()
}
