//! Accounts, and the options of `invite` and `challenge`.

mod abuse;
mod challenges;
mod logins;
mod model;
mod options;
mod results;
mod storing;

use serde_json::Value;

use super::harness::*;

impl World {
    /// A client at the menu that has registered `name`, with all output read, and its key.
    pub async fn register(&self, name: &str) -> (Client, String) {
        let mut client = self.menu(&format!("register {name}")).await;
        let key = key_in(&client.read().await);
        (client, key)
    }

    async fn accounts<const N: usize>(&self, names: [&str; N]) -> [Client; N] {
        let mut clients = Vec::new();
        for name in names {
            clients.push(self.register(name).await.0);
        }
        clients.try_into().ok().unwrap()
    }
}

impl Client {
    /// The last object of this `kind` in the answer to `lines`, which may have to come from a store.
    pub async fn object(&mut self, lines: &str, kind: &str) -> Value {
        self.read().await;
        self.send(lines).await;
        let text = self.waits_for(&format!("{{\"type\":\"{kind}\"")).await;
        whole_objects_in(&text).into_iter().rfind(|it| it["type"] == kind).unwrap()
    }

    /// The `reason` for which `lines` are refused.
    async fn refusal(&mut self, lines: &str) -> Value {
        self.object(lines, "error").await["reason"].take()
    }

    /// The `status` of each of the account's games.
    async fn statuses(&mut self) -> Vec<Value> {
        column(&self.object("games", "games").await["mine"], "status")
    }
}

/// The key in the answer to `register` or `newkey`, in any style.
fn key_in(text: &str) -> String {
    text.split_once("  login ").unwrap_or_else(|| panic!("no key in:\n{text}")).1[..17].to_owned()
}

fn column(rows: &Value, field: &str) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|it| it[field].clone()).collect()
}

/// X challenges O, who is called `name`, with these `options`, and they play `moves`.
async fn duel(x: &mut Client, o: &mut Client, name: &str, options: &str, moves: &str) {
    x.send(&format!("challenge {name} X {options}")).await;
    o.send("resume").await;
    play(x, o, moves).await;
}
