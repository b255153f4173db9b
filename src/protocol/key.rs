//! The secret that takes a seat or logs in to an account, such as `7k2mq-9xd4h-fpt3w`.

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};

use super::fold::fold;

/// Crockford's base 32, which leaves out the letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const GROUP: usize = 5;

/// 75 bits, which is enough that guessing needs no limit.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Key([u8; 3 * GROUP]);

impl Key {
    pub fn from_random(bytes: [u8; 3 * GROUP]) -> Key {
        Key(bytes.map(|byte| ALPHABET[usize::from(byte) % ALPHABET.len()]))
    }

    /// Ignores letter case, spaces and punctuation, and reads a letter as the digit that it looks
    /// like.
    pub fn parse(text: &str) -> Option<Key> {
        let symbols = symbols(text);
        symbols.as_bytes().try_into().ok().filter(|_| symbols.is_ascii()).map(Key)
    }

    /// Like [`Key::parse`], for a line that might also be three words or a long number.
    pub fn parse_alone(line: &str) -> Option<Key> {
        let groups = || line.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        let is_mixed = line.contains(char::is_numeric) && line.contains(char::is_alphabetic);
        let has_its_shape = groups().all(|it| it.chars().count() % GROUP == 0)
            && (is_mixed || line.matches('-').count() == 2);
        has_its_shape.then(|| Key::parse(line))?
    }

    /// Every key that a reader could take from `text`.
    pub fn all_within(text: &str) -> Vec<Key> {
        let symbols = symbols(text);
        let windows = symbols.as_bytes().windows(3 * GROUP).filter(|it| it.is_ascii());
        windows.flat_map(<[u8; _]>::try_from).map(Key).collect()
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

fn symbols(text: &str) -> String {
    let text = fold(text).to_lowercase().replace('o', "0").replace(['i', 'l'], "1");
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, &symbol) in self.0.iter().enumerate() {
            if index > 0 && index % GROUP == 0 {
                f.write_char('-')?;
            }
            f.write_char(symbol.into())?;
        }
        Ok(())
    }
}

impl From<Key> for String {
    fn from(key: Key) -> String {
        key.to_string()
    }
}

impl TryFrom<String> for Key {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Key, &'static str> {
        Key::parse(&text).ok_or("not a key")
    }
}

/// Hides the secret, so that no log line or panic message can show it.
impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Key").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_read_back_as_people_type_it() {
        let key = Key::from_random([0, 1, 10, 31, 32, 33, 18, 19, 20, 21, 22, 27, 255, 9, 17]);
        assert_eq!(key.to_string(), "01az0-1jkmn-pvz9h");
        for typed in ["01az0-1jkmn-pvz9h", " OlAZo IJKMN  pvz９h. ", "\"01az01jkmnpvz9h\""] {
            assert_eq!(Key::parse(typed), Some(key), "{typed}");
        }
        for typed in ["", "01az0-1jkmn-pvz9", "01az0-1jkmn-pvz9h0", "01az0-1jkmn-pvz9n"] {
            assert_ne!(Key::parse(typed), Some(key), "{typed}");
        }
    }
}
