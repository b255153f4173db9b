//! A link to a room, a game or an account, as it comes out of a chat or a sentence.

use percent_encoding::percent_decode_str;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::{
    game::Variant,
    protocol::{Key, Passphrase, Refusal, RoomName, variant_name},
};

/// The room that `text` names, by a link or else by its name.
pub fn room(text: &str) -> Result<RoomName, Refusal> {
    RoomName::parse(value_in(text, "room", "").as_deref().unwrap_or(text))
}

/// The room of a line that is nothing but a link or a made-up name.
pub fn room_alone(line: &str) -> Option<Result<RoomName, Refusal>> {
    let is_link = is_one_word(line) && value_in(line, "room", "").is_some();
    (is_link || Passphrase::parse(line).is_some()).then(|| room(line))
}

/// The key in `text`, which may be a private link.
pub fn key(text: &str) -> Option<Key> {
    key_in_link(text).or_else(|| Key::parse(text))
}

/// The key of a line that is nothing but a key or a private link.
pub fn key_alone(line: &str) -> Option<Key> {
    key_in_link(line).filter(|_| is_one_word(line)).or_else(|| Key::parse_alone(line))
}

fn key_in_link(text: &str) -> Option<Key> {
    Key::parse(&value_in(text, "login", "").or_else(|| value_in(text, "seat", ""))?)
}

/// The variant and the moves of the link to a game in `text`, if there is one.
pub fn game(text: &str) -> Option<(Variant, String)> {
    let moves = |variant| value_in(text, variant_name(variant), ",;.:/+");
    Variant::ALL.into_iter().find_map(|variant| Some((variant, moves(variant)?)))
}

/// Whether `line` is nothing but a link to a game.
pub fn is_game_alone(line: &str) -> bool {
    is_one_word(line) && game(line).is_some()
}

/// A terminal shows its link behind `* `. Any other word could make the line an HTTP request.
fn is_one_word(line: &str) -> bool {
    !line.trim_start_matches(['*', ' ']).contains(char::is_whitespace)
}

/// What follows `#KEY=` in `text`. Our links escape all punctuation but `-` and `_`, so any other
/// belongs to the sentence around the link, or starts a tracker's parameters. In a link that
/// is written by hand, `separators` may stand in front of a digit.
fn value_in(text: &str, key: &str, separators: &str) -> Option<String> {
    let lower = text.to_ascii_lowercase();
    // Some apps escape `#` or `=`.
    let markers = [["#", "="], ["%23", "="], ["#", "%3d"], ["%23", "%3d"]].map(|it| it.join(key));
    let start = markers.iter().filter_map(|it| Some(lower.find(it)? + it.len())).min()?;
    let ends_the_value = |c: char| match c {
        '%' | '-' | '_' => false,
        _ if c.is_ascii() => !c.is_alphanumeric(),
        _ => c.is_whitespace() || c.general_category_group() == GeneralCategoryGroup::Punctuation,
    };
    let rest = &text[start..];
    let separates = |at: usize, mark: &str| {
        separators.contains(mark)
            && rest[at + mark.len()..].starts_with(|c: char| c.is_ascii_digit())
    };
    let end = rest.match_indices(ends_the_value).find(|&(at, mark)| !separates(at, mark));
    let escaped = &rest[..end.map_or(rest.len(), |(at, _)| at)];
    Some(percent_decode_str(escaped).decode_utf8_lossy().into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mangled_link_names_the_same_room() {
        for (escaped, name) in [
            ("den", "den"),
            ("K%C3%BCche%20%231%2E", "Küche #1."),
            ("Küche😀", "Küche😀"),
            ("a%23room%3Db", "a#room=b"),
            ("dragon-bottle-jacket-rabbit-pepper-42", "dragon bottle jacket rabbit pepper 42"),
        ] {
            for shape in [
                "https://example.org/ttt/#room=NAME",
                "192.168.1.20:8080/#room=NAME.",
                "(http://[::1]:8080/#room=NAME)!",
                "<http://a/#room=NAME>,",
                "“http://a/#room=NAME”…",
                "*   http://a/#room=NAME",
                "http://a/#room=NAME?utm_source=chat&room=other",
                "http://a/?fbclid=1#room=NAME&utm_medium=x",
                "http://a/%23room%3DNAME",
            ] {
                let link = shape.replace("NAME", escaped);
                for link in [link.to_uppercase(), link] {
                    assert_eq!(room_alone(&link), Some(RoomName::parse(name)), "{link}");
                    assert_eq!(room(&format!("come to {link} now")), RoomName::parse(name));
                }
            }
        }
    }

    #[test]
    fn a_link_with_no_good_name_is_refused_and_other_lines_are_no_links() {
        assert_eq!(room_alone("http://a/#room="), Some(Err(Refusal::BadRoomName)));
        assert_eq!(room_alone("http://a/#room=caf%E9"), Some(Err(Refusal::NotUtf8)));
        for line in ["den", "http://a/", "POST /%23room%3Dden HTTP/1.1", "GET /#room=den"] {
            assert_eq!(room_alone(line), None, "{line}");
        }
    }
}
