//! Secrets such as `otter-lamp-mango-kite-42`: easy to say, and one of 386 billion. They are the
//! keys to seats, and the names of rooms that nobody has named.

use std::fmt;

use super::fold::fold;

/// 256 short words, chosen so that hearing one is enough to spell it.
const WORDS: &str = "\
    acorn actor adult album angel ankle apple apron arrow atlas attic bacon badge bagel banjo barn \
    basket bath beard bench bike bird blade boat bone book boot bottle box brick bridge brush \
    bubble bucket bunny butter button cabin cable cactus cake camel camera candle canoe card carpet castle \
    cat cave chain chair chalk cheese cherry chess chin city cliff clock cloud clown coach coat \
    cobra coffee coin comet copper cork corn cotton cow crab crane crow crown cube cup daisy \
    dance desk dice dinner dish doctor dog doll donkey door dragon dream drum duck eagle earth \
    egg elbow engine falcon farm fence fern field finger fire fish flag flame flute fog forest \
    fork fox frog frost fruit garden garlic ghost giant gift ginger glass globe glove goat gold \
    goose grape grass guitar hammer harp hat hawk helmet hill hippo honey hook horn hotel house \
    igloo ink island ivy jacket jar jelly jungle kettle king kite kitten koala ladder lake lamp \
    laser leaf lemon lily lion lizard llama magnet mango map marble melon milk mint mirror monkey \
    moon moth mouse muffin music nest noodle north ocean olive onion orange otter oven owl panda \
    paper parrot pasta peach pebble pencil pepper piano picnic pig pillow pilot pirate pizza planet pocket \
    pond pony potato puppy puzzle queen rabbit radio raven ribbon rice river robot rocket roof rope \
    ruby saddle salad salt sand scarf shark sheep shell ship silver snake snow soap sock sofa \
    soup spider spoon star stone sugar swan table tent tiger toast tower train tulip wolf zebra";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Passphrase {
    words: [u8; 4],
    number: u8,
}

impl Passphrase {
    pub fn from_random(bits: u64) -> Passphrase {
        let [a, b, c, d, rest @ ..] = bits.to_le_bytes();
        Passphrase { words: [a, b, c, d], number: 10 + (u32::from_le_bytes(rest) % 90) as u8 }
    }

    /// Takes any letter case, and spaces for the hyphens, since it may have been read aloud.
    pub fn parse(text: &str) -> Option<Passphrase> {
        let text = fold(text);
        let [a, b, c, d, number] = text.split(['-', ' ']).collect::<Vec<_>>()[..] else {
            return None;
        };
        let index = |typed| WORDS.split(' ').position(|word| word.eq_ignore_ascii_case(typed));
        let words = [index(a)?, index(b)?, index(c)?, index(d)?].map(|index| index as u8);
        Some(Passphrase { words, number: number.parse().ok()? })
    }
}

impl fmt::Display for Passphrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.words.map(|index| WORDS.split(' ').nth(index.into()).unwrap_or_default());
        write!(f, "{}-{}", words.join("-"), self.number)
    }
}

/// Hides the secret, so that no log line or panic message can show it.
impl fmt::Debug for Passphrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Passphrase").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::protocol::RoomName;

    #[test]
    fn every_byte_has_a_word_of_its_own_and_any_four_fit_a_name() {
        let words: Vec<_> = WORDS.split(' ').collect();
        assert_eq!((words.len(), HashSet::<_>::from_iter(&words).len()), (256, 256));
        assert!(
            words.iter().all(|word| !word.is_empty() && 4 * (word.len() + 1) + 2 <= RoomName::MAX)
        );
    }

    #[test]
    fn a_passphrase_is_read_back_as_people_type_it_and_nothing_else_is() {
        let phrase = Passphrase::from_random(u64::from_le_bytes([0, 1, 254, 255, 32, 0, 0, 0]));
        assert_eq!(phrase.to_string(), "acorn-actor-wolf-zebra-42");
        for typed in ["acorn-actor-wolf-zebra-42", " Acorn ACTOR  wolf zebra ４２ "] {
            assert_eq!(Passphrase::parse(typed), Some(phrase), "{typed}");
        }
        for typed in ["", "acorn-actor-wolf-42", "acorn-actor-wolf-zebu-42", "a-b-c-d-e-f"] {
            assert_eq!(Passphrase::parse(typed), None, "{typed}");
        }
    }
}
