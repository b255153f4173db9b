//! What players and rooms are called, and chat: text that one player chooses and another may see.
//! It is checked here, once, so a value of these types is safe on any terminal.

use std::{
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use super::{
    fold::{fold, skeletons},
    ids::{AccountId, PlayerId},
    passphrase::Passphrase,
    refusal::Refusal,
    trim::single_spaced,
};
use crate::game::{Level, Variant};

/// These are invisible, but part of Persian and Sinhala spelling and of many emoji.
const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];
/// The flags of England, Scotland and Wales are a black flag followed by these tag characters. No
/// other tags are allowed, since they are invisible and could carry hidden text.
const FLAG_TAGS: [&str; 3] = [
    "\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}",
    "\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
    "\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
];
/// The server frames its own text with `*`, `<>` and `()`, and marks the computer with `:`. Their
/// look-alikes follow, and the two characters that reverse the text after them.
const RESERVED: &str = "*<>():∗‹›〈〉⟨⟩꞉∶˸\u{202d}\u{202e}";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Name {
    Guest(PlayerId),
    /// The name that a guest has chosen.
    Chosen(Spellings),
    Registered(AccountId, Spellings),
    Computer(Level),
}

impl Name {
    pub const MAX: usize = 16;
    /// Text shows this behind an account's name. No guest can choose a name that has it.
    pub const ACCOUNT_SIGN: char = '*';

    pub fn parse(text: &str) -> Result<Name, Refusal> {
        was_utf8(text)?;
        let typed = clean(text);
        // A combining mark would attach to the server's text in front of the name.
        let is_mark = |c: &char| c.general_category_group() == GeneralCategoryGroup::Mark;
        let reserved = text.chars().find(|&c| c.nfkd().any(|it| RESERVED.contains(it)));
        if let Some(c) = reserved.or(typed.chars().next().filter(is_mark)) {
            return Err(Refusal::BadCharacter(c));
        }
        Spellings::within(Name::MAX, &typed).map(Name::Chosen).ok_or(Refusal::BadName)
    }

    /// Like [`Name::parse`], but ignores an account's sign behind the name.
    pub fn parse_signed(text: &str) -> Result<Name, Refusal> {
        Name::parse(text.trim().trim_end_matches(Name::ACCOUNT_SIGN))
    }

    pub fn account(&self) -> Option<AccountId> {
        let Name::Registered(account, _) = self else { return None };
        Some(*account)
    }

    /// The same text as the name of `account`, or with `None` as a guest's.
    pub fn owned_by(&self, account: Option<AccountId>) -> Name {
        match (self, account) {
            (Name::Chosen(it) | Name::Registered(_, it), Some(id)) => {
                Name::Registered(id, it.clone())
            }
            (Name::Registered(_, it), None) => Name::Chosen(it.clone()),
            _ => self.clone(),
        }
    }

    /// The name without an account's sign.
    pub fn plain(&self) -> String {
        let Name::Registered(_, name) = self else { return self.to_string() };
        name.typed().to_owned()
    }

    /// Two names could be mistaken for each other if they have one of these in common.
    pub fn skeletons(&self) -> [String; 2] {
        skeletons(&self.plain())
    }

    pub fn is_like_a_numbered_guests(&self) -> bool {
        let is_number = |rest: &str| !rest.is_empty() && rest.chars().all(|c| c.is_ascii_digit());
        fold(&self.plain()).strip_prefix("GUEST").is_some_and(is_number)
    }

    /// Whether text shows the two names alike.
    pub fn looks_like(&self, other: &Name) -> bool {
        match (self, other) {
            (Name::Chosen(one), Name::Chosen(other)) => one.folded() == other.folded(),
            (Name::Chosen(chosen), given) | (given, Name::Chosen(chosen)) => {
                chosen.folded() == fold(&given.to_string())
            }
            _ => self == other,
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Name::Guest(id) => write!(f, "guest{id}"),
            Name::Chosen(name) => f.write_str(name.typed()),
            Name::Registered(_, name) => write!(f, "{}{}", name.typed(), Name::ACCOUNT_SIGN),
            // No person can choose a name with a colon in it.
            Name::Computer(level) => write!(f, "bot:{}", level_name(*level)),
        }
    }
}

pub fn level_name(level: Level) -> &'static str {
    match level {
        Level::EASY => "easy",
        Level::MEDIUM => "medium",
        Level::HARD => "hard",
        _ => ["1", "2", "3", "4", "5", "6", "7", "8"][usize::from(level.number() - 1)],
    }
}

pub fn variant_name(variant: Variant) -> &'static str {
    match variant {
        Variant::Standard => "standard",
        Variant::Ultimate => "ultimate",
    }
}

/// The variant that `word` names, in any letter case.
pub fn variant_named(word: &str) -> Option<Variant> {
    Variant::ALL.into_iter().find(|&it| variant_name(it).eq_ignore_ascii_case(word))
}

/// Shown as typed, and equal to every name that looks the same.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct RoomName(Spellings);

/// A text as typed, a line break, and the text folded for comparing. Folding is slow, so it is done
/// only once, and both share one allocation to keep a room small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spellings(Arc<str>);

impl Spellings {
    fn of(typed: &str) -> Spellings {
        Spellings(format!("{typed}\n{}", fold(typed)).into())
    }

    /// `None` unless `typed` shows something, in at most `max` characters.
    fn within(max: usize, typed: &str) -> Option<Spellings> {
        // An accent that a keyboard sends apart from its letter makes a name no longer.
        let length = typed.chars().count().min(typed.nfc().count());
        (length <= max).then(|| Spellings::of(typed)).filter(|it| !it.folded().is_empty())
    }

    fn typed(&self) -> &str {
        self.0.split_once('\n').unwrap_or_default().0
    }

    fn folded(&self) -> &str {
        self.0.split_once('\n').unwrap_or_default().1
    }
}

impl RoomName {
    /// The most characters in a typed name. A made-up one may be longer.
    pub const MAX: usize = 32;

    pub fn parse(text: &str) -> Result<RoomName, Refusal> {
        was_utf8(text)?;
        if let Some(phrase) = Passphrase::parse(text) {
            return Ok(phrase.into());
        }
        Spellings::within(RoomName::MAX, &clean(text)).map(RoomName).ok_or(Refusal::BadRoomName)
    }

    pub fn as_str(&self) -> &str {
        self.0.typed()
    }

    /// The variant that the room is named after, as in `room ultimate`.
    pub fn variant(&self) -> Option<Variant> {
        variant_named(self.0.folded())
    }

    pub fn is_made_up(&self) -> bool {
        Passphrase::parse(self.as_str()).is_some()
    }
}

impl From<Passphrase> for RoomName {
    fn from(phrase: Passphrase) -> RoomName {
        RoomName(Spellings::of(&phrase.to_string()))
    }
}

impl From<RoomName> for String {
    fn from(name: RoomName) -> String {
        name.as_str().to_owned()
    }
}

impl TryFrom<String> for RoomName {
    type Error = &'static str;

    fn try_from(text: String) -> Result<RoomName, &'static str> {
        RoomName::parse(&text).ok().ok_or("not a room's name")
    }
}

impl Ord for RoomName {
    fn cmp(&self, other: &RoomName) -> Ordering {
        self.0.folded().cmp(other.0.folded())
    }
}

impl PartialOrd for RoomName {
    fn partial_cmp(&self, other: &RoomName) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for RoomName {
    fn eq(&self, other: &RoomName) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for RoomName {}

impl Hash for RoomName {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.folded().hash(state);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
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

impl From<ChatText> for String {
    fn from(text: ChatText) -> String {
        text.as_str().to_owned()
    }
}

impl TryFrom<String> for ChatText {
    type Error = &'static str;

    fn try_from(text: String) -> Result<ChatText, &'static str> {
        ChatText::parse(&text).ok().ok_or("not a line of chat")
    }
}

/// Refuses text that had bad bytes. They have all become U+FFFD, which would make different names
/// equal.
fn was_utf8(text: &str) -> Result<(), Refusal> {
    if text.contains(char::REPLACEMENT_CHARACTER) { Err(Refusal::NotUtf8) } else { Ok(()) }
}

/// The harmless part of `text`. Runs of white space become one space, so that the text can neither
/// break its line nor blank out the rest of a terminal row.
fn clean(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    for part in text.split_inclusive('🏴') {
        let follows_a_flag = kept.ends_with('🏴');
        kept.extend(FLAG_TAGS.into_iter().find(|tags| follows_a_flag && part.starts_with(tags)));
        kept.extend(part.chars().filter(|&c| c.is_whitespace() || is_harmless(c)));
    }
    single_spaced(&kept)
}

/// Whether `c` leaves the cursor, the colours and the direction of text alone.
fn is_harmless(c: char) -> bool {
    match c {
        // A start checks all stored chat, and looking up a category is slow.
        ' '..='~' => true,
        _ if JOINERS.contains(&c) => true,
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
    fn names_may_hold_joiners_and_the_japanese_middle_dot_but_not_start_unseen() {
        for name in ["علی\u{200c}رضا", "ශ්\u{200d}රී", "ジョン・スミス"] {
            assert_eq!(Name::parse(name).unwrap().to_string(), name);
        }
        assert_eq!(Name::parse("\u{200d}"), Err(Refusal::BadName));
    }

    #[test]
    fn a_room_name_is_measured_composed_and_must_show_something() {
        assert_eq!(RoomName::parse(&"e\u{301}".repeat(32)), RoomName::parse(&"é".repeat(32)));
        assert!(RoomName::parse(&"\u{958}".repeat(32)).is_ok(), "composing makes this longer");
        assert_eq!(RoomName::parse("\u{200d}\u{fe0f}"), Err(Refusal::BadRoomName));
    }

    #[test]
    fn names_may_have_spaces_punctuation_and_emoji_and_lose_what_cannot_be_seen() {
        for name in
            ["Mary Ann", "O'Neil", "J.R.", "Sam😀", "أحمد علي", "👩\u{200d}🚀", "A&B, \"Jr\""]
        {
            assert_eq!(Name::parse(name).unwrap().to_string(), name);
        }
        assert_eq!(Name::parse("\u{200f}Mary \u{a0}Ann\x07"), Name::parse("Mary Ann"));
    }

    #[test]
    fn a_name_is_refused_for_its_length_or_for_a_character_that_is_the_servers() {
        for name in ["", "0123456789abcdefg", "\u{3164}"] {
            assert_eq!(Name::parse(name), Err(Refusal::BadName), "{name:?}");
        }
        for (name, c) in [
            ("a> hi", '>'),
            ("Ann (X)", '('),
            ("* X wins", '*'),
            ("bot:hard", ':'),
            ("bot：hard", '：'),
            ("bot꞉hard", '꞉'),
            ("a\u{202e}", '\u{202e}'),
            ("\u{301}a", '\u{301}'),
        ] {
            assert_eq!(Name::parse(name), Err(Refusal::BadCharacter(c)), "{name:?}");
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
    fn the_flags_of_england_scotland_and_wales_stay_whole_and_no_other_tags_do() {
        let flags = FLAG_TAGS.map(|tags| format!("🏴{tags}"));
        for flag in &flags {
            assert_eq!(
                Name::parse(&format!("Ann {flag}")).unwrap().to_string(),
                format!("Ann {flag}")
            );
        }
        assert_eq!(ChatText::parse(&flags.concat()).unwrap().as_str(), flags.concat());
        assert_ne!(RoomName::parse(&flags[0]), RoomName::parse(&flags[1]));
        let hidden = format!("{0}a{0} 🏴\u{e0068}\u{e007f} {1}{0}", FLAG_TAGS[0], flags[2]);
        assert_eq!(ChatText::parse(&hidden).unwrap().as_str(), format!("a 🏴 {}", flags[2]));
    }

    #[test]
    fn chat_is_1_to_200_characters() {
        assert_eq!(ChatText::parse("\u{202e} "), Err(Refusal::NothingToSay));
        assert!(ChatText::parse(&"é".repeat(200)).is_ok());
        assert_eq!(ChatText::parse(&"é".repeat(201)), Err(Refusal::ChatTooLong));
    }
}
