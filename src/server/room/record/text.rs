//! The values that a record holds as strings. Players' text is checked again as it is read, so that
//! an edited file cannot reach a terminal with it.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::{
    game::{Mark, Variant},
    protocol::{Cause, ChatText, Key, Name, RoomKind, RoomName, variant_name},
};

#[derive(PartialEq)]
pub struct Text<T>(pub T);

pub trait AsText: Sized {
    fn write(&self) -> String;
    fn read(text: &str) -> Option<Self>;
}

impl<T: AsText> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.write())
    }
}

impl<'de, T: AsText> Deserialize<'de> for Text<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Text<T>, D::Error> {
        let text = String::deserialize(deserializer)?;
        T::read(&text).map(Text).ok_or_else(|| D::Error::custom("not a valid value"))
    }
}

impl AsText for Name {
    fn write(&self) -> String {
        match self {
            // No chosen name has a colon.
            Name::Guest(id) => format!("guest:{id}"),
            Name::Chosen(_) | Name::Computer(_) => self.to_string(),
        }
    }

    fn read(text: &str) -> Option<Name> {
        match text.strip_prefix("guest:") {
            Some(id) => id.parse().ok().map(Name::Guest),
            None => Name::parse(text).ok(),
        }
    }
}

impl AsText for RoomName {
    fn write(&self) -> String {
        self.as_str().to_owned()
    }

    fn read(text: &str) -> Option<RoomName> {
        RoomName::parse(text).ok()
    }
}

impl AsText for ChatText {
    fn write(&self) -> String {
        self.as_str().to_owned()
    }

    fn read(text: &str) -> Option<ChatText> {
        ChatText::parse(text).ok()
    }
}

impl AsText for Key {
    fn write(&self) -> String {
        self.to_string()
    }

    fn read(text: &str) -> Option<Key> {
        Key::parse(text)
    }
}

impl AsText for Mark {
    fn write(&self) -> String {
        self.letter().to_owned()
    }

    fn read(text: &str) -> Option<Mark> {
        one_of(Mark::BOTH, text)
    }
}

impl AsText for Variant {
    fn write(&self) -> String {
        variant_name(*self).to_owned()
    }

    fn read(text: &str) -> Option<Variant> {
        one_of(Variant::ALL, text)
    }
}

impl AsText for RoomKind {
    fn write(&self) -> String {
        self.name().to_owned()
    }

    fn read(text: &str) -> Option<RoomKind> {
        one_of([RoomKind::Named, RoomKind::Invitation], text)
    }
}

impl AsText for Cause {
    fn write(&self) -> String {
        match self {
            Cause::Resigned => "resigned".to_owned(),
            Cause::Timeout => "timeout".to_owned(),
            Cause::Left => "left".to_owned(),
            Cause::Away => "away".to_owned(),
        }
    }

    fn read(text: &str) -> Option<Cause> {
        one_of([Cause::Resigned, Cause::Timeout, Cause::Left, Cause::Away], text)
    }
}

fn one_of<T: AsText>(values: impl IntoIterator<Item = T>, text: &str) -> Option<T> {
    values.into_iter().find(|value| value.write() == text)
}
