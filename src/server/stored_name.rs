//! A player's name as the store holds it.

use serde::{Deserialize, Serialize};

use crate::protocol::Name;

/// A guest's number is stored as `guest:7`, since a player could choose the name `guest7`. An
/// account's name is stored with its number, as `account:42:Ann`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct StoredName(pub Name);

impl From<StoredName> for String {
    fn from(StoredName(name): StoredName) -> String {
        match name {
            Name::Guest(id) => format!("guest:{id}"),
            Name::Registered(id, _) => format!("account:{id}:{}", name.plain()),
            _ => name.plain(),
        }
    }
}

impl TryFrom<String> for StoredName {
    type Error = &'static str;

    fn try_from(text: String) -> Result<StoredName, &'static str> {
        let name = match Vec::from_iter(text.splitn(3, ':'))[..] {
            ["guest", id] => id.parse().ok().map(Name::Guest),
            ["account", id, name] => {
                id.parse().ok().and_then(|id| Some(Name::parse(name).ok()?.owned_by(Some(id))))
            }
            _ => Name::parse(&text).ok(),
        };
        name.map(StoredName).ok_or("not a name")
    }
}
