//! A room's link, as it comes out of a chat or a sentence.

use percent_encoding::percent_decode_str;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::protocol::{Passphrase, Refusal, RoomName};

/// What comes before the name. Some apps escape `#` or `=`.
const MARKERS: [&str; 4] = ["#room=", "%23room=", "#room%3d", "%23room%3d"];

/// The room that `text` names, by a link or else by its name.
pub fn room(text: &str) -> Result<RoomName, Refusal> {
    RoomName::parse(name_in(text).as_deref().unwrap_or(text))
}

/// The room of a line that is nothing but a link or a made-up name.
pub fn alone(line: &str) -> Option<Result<RoomName, Refusal>> {
    // A terminal shows its link behind `* `. Any other word could make this an HTTP request.
    let word = line.trim_start_matches(['*', ' ']);
    let is_link = !word.contains(char::is_whitespace) && name_in(word).is_some();
    (is_link || Passphrase::parse(line).is_some()).then(|| room(line))
}

/// Our links escape all punctuation but `-` and `_`, so any other belongs to the sentence around
/// the link, or starts a tracker's parameters.
fn name_in(text: &str) -> Option<String> {
    let lower = text.to_ascii_lowercase();
    let start = MARKERS.iter().filter_map(|it| Some(lower.find(it)? + it.len())).min()?;
    let ends_the_name = |c: char| match c {
        '%' | '-' | '_' => false,
        _ if c.is_ascii() => !c.is_alphanumeric(),
        _ => c.is_whitespace() || c.general_category_group() == GeneralCategoryGroup::Punctuation,
    };
    let escaped = text[start..].split(ends_the_name).next()?;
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
                    assert_eq!(alone(&link), Some(RoomName::parse(name)), "{link}");
                    assert_eq!(room(&format!("come to {link} now")), RoomName::parse(name));
                }
            }
        }
    }

    #[test]
    fn a_link_with_no_good_name_is_refused_and_other_lines_are_no_links() {
        assert_eq!(alone("http://a/#room="), Some(Err(Refusal::BadRoomName)));
        assert_eq!(alone("http://a/#room=caf%E9"), Some(Err(Refusal::NotUtf8)));
        for line in ["den", "http://a/", "POST /%23room%3Dden HTTP/1.1", "GET /#room=den"] {
            assert_eq!(alone(line), None, "{line}");
        }
    }
}
