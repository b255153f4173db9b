//! What players and rooms are called, and chat: text that one player chooses and another may see.
//! It is checked here, once, so a value of these types is safe on any terminal.

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::Arc,
};

use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use super::{ids::PlayerId, refusal::Refusal};
use crate::game::Level;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Name {
    Guest(PlayerId),
    Chosen(Arc<str>),
    Computer(Level),
}

impl Name {
    pub const MAX: usize = 16;

    pub fn parse(text: &str) -> Result<Name, Refusal> {
        // Many scripts cannot be written without combining marks, but no word starts with one.
        let is_mark = |c: char| c.general_category_group() == GeneralCategoryGroup::Mark;
        let is_allowed = |c: char| c.is_alphanumeric() || is_mark(c) || matches!(c, '-' | '_');
        let is_valid = (1..=Name::MAX).contains(&text.chars().count())
            && text.chars().all(|c| is_allowed(c) && is_harmless(c))
            && !text.starts_with(is_mark);
        if is_valid { Ok(Name::Chosen(text.into())) } else { Err(Refusal::BadName) }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Name::Guest(id) => write!(f, "guest{id}"),
            Name::Chosen(name) => f.write_str(name),
            // No person can choose a name with a colon in it.
            Name::Computer(level) => write!(f, "bot:{}", level_name(*level)),
        }
    }
}

pub const LEVELS: [Level; 3] = [Level::Easy, Level::Medium, Level::Hard];

pub fn level_name(level: Level) -> &'static str {
    match level {
        Level::Easy => "easy",
        Level::Medium => "medium",
        Level::Hard => "hard",
    }
}

/// Where two people meet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Venue {
    Public,
    Room(RoomName),
}

/// Shown as typed, and compared without regard to letter case.
#[derive(Clone, Debug, Eq)]
pub struct RoomName(Arc<str>);

impl RoomName {
    pub const MAX: usize = 32;

    pub fn parse(text: &str) -> Result<RoomName, Refusal> {
        let text = clean(text);
        match text.chars().count() {
            1..=RoomName::MAX => Ok(RoomName(text.into())),
            _ => Err(Refusal::BadRoomName),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Going through both cases also equates `ß` with `SS`, and `ς` with `σ`.
    fn folded(&self) -> impl Iterator<Item = char> {
        self.0.chars().flat_map(char::to_lowercase).flat_map(char::to_uppercase)
    }
}

impl PartialEq for RoomName {
    fn eq(&self, other: &RoomName) -> bool {
        self.folded().eq(other.folded())
    }
}

impl Hash for RoomName {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.folded().for_each(|c| c.hash(state));
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChatText(Arc<str>);

impl ChatText {
    pub const MAX: usize = 200;

    pub fn parse(text: &str) -> Result<ChatText, Refusal> {
        let text = clean(text);
        match text.chars().count() {
            0 => Err(Refusal::NothingToSay),
            1..=ChatText::MAX => Ok(ChatText(text.into())),
            _ => Err(Refusal::ChatTooLong),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// The harmless part of `text`. Runs of white space become one space, so that the text can neither
/// break its line nor blank out the rest of a terminal row.
fn clean(text: &str) -> String {
    let kept: String = text.chars().filter(|&c| c.is_whitespace() || is_harmless(c)).collect();
    kept.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `c` leaves the cursor, the colours and the direction of text alone.
fn is_harmless(c: char) -> bool {
    match c {
        // The joiners are part of Persian spelling and of many emoji.
        '\u{200c}' | '\u{200d}' => true,
        // Hangul fillers and the empty Braille pattern are blanks that do not count as spaces.
        '\u{115f}' | '\u{1160}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}' => false,
        _ => !matches!(c.general_category(), GeneralCategory::Control | GeneralCategory::Format),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn names_may_be_of_any_script() {
        for name in
            ["a", "Ann-Marie_2", "Zoe\u{308}", "Дима", "山田", "लक्ष्मी", "น้ำ", "0123456789abcdef"]
        {
            assert_eq!(Name::parse(name).unwrap().to_string(), name);
        }
    }

    #[test]
    fn names_hold_nothing_but_a_name() {
        let long = "0123456789abcdefg";
        for name in
            ["", long, "a b", "a>", "\x1b[2J", "a\u{202e}", "\u{3164}", "\u{301}a", "bot:hard"]
        {
            assert_eq!(Name::parse(name), Err(Refusal::BadName), "{name:?}");
        }
    }

    #[test]
    fn rooms_ignore_letter_case_and_spacing() {
        let rooms = ["Große Küche", "GROSSE  KÜCHE", " große küche "];
        assert_eq!(HashSet::from(rooms.map(|room| RoomName::parse(room).unwrap())).len(), 1);
        assert_ne!(RoomName::parse("den"), RoomName::parse("dens"));
        assert!(RoomName::parse(&"é".repeat(32)).is_ok());
        assert_eq!(RoomName::parse(&"é".repeat(33)), Err(Refusal::BadRoomName));
    }

    #[test]
    fn chat_loses_whatever_a_terminal_would_act_on() {
        for (typed, shown) in [
            ("hi\r\n* X resigned", "hi * X resigned"),
            ("a\u{2028}b\u{85}c\x0bd", "a b c d"),
            ("\x1b\x07\u{9b}ok\x7f", "ok"),
            ("a\u{202e}b\u{2066}c\u{200f}\u{61c}", "abc"),
            ("hi \u{200b}       \u{2800} * forged", "hi * forged"),
            ("👩\u{200d}🚀 ¡olé!", "👩\u{200d}🚀 ¡olé!"),
        ] {
            assert_eq!(ChatText::parse(typed).unwrap().as_str(), shown);
        }
    }

    #[test]
    fn chat_is_1_to_200_characters() {
        assert_eq!(ChatText::parse("\u{202e} "), Err(Refusal::NothingToSay));
        assert!(ChatText::parse(&"é".repeat(200)).is_ok());
        assert_eq!(ChatText::parse(&"é".repeat(201)), Err(Refusal::ChatTooLong));
    }
}
