//! The made-up name of an invitation, such as `otter-lamp-mango-kite-pond-42`: easy to say, and
//! over 46 bits.

use std::{fmt, ops::RangeInclusive, sync::LazyLock};

use super::fold::fold;

/// 256 short words in alphabetical order, chosen so that hearing one is enough to spell it.
const LIST: &str = "\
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

static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| LIST.split(' ').collect());

const NUMBERS: RangeInclusive<u8> = 10..=99;

#[derive(Clone, Copy)]
pub struct Passphrase {
    words: [u8; 5],
    number: u8,
}

impl Passphrase {
    pub fn from_random([words @ .., a, b, c]: [u8; 8]) -> Passphrase {
        let offset = u32::from_le_bytes([a, b, c, 0]) as usize % NUMBERS.len();
        Passphrase { words, number: NUMBERS.start() + offset as u8 }
    }

    /// Takes any letter case, and spaces or punctuation around the words, since it may have been
    /// read aloud or copied out of a sentence.
    pub fn parse(text: &str) -> Option<Passphrase> {
        // Folding takes time, and no way of typing one is this long.
        let text = fold(Some(text).filter(|it| it.len() <= 128)?).to_ascii_lowercase();
        let mut parts = text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        let mut words = [0; 5];
        for word in &mut words {
            *word = WORDS.binary_search(&parts.next()?).ok()? as u8;
        }
        let number = parts.next()?.parse().ok().filter(|it| NUMBERS.contains(it))?;
        parts.next().is_none().then_some(Passphrase { words, number })
    }
}

impl fmt::Display for Passphrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.words.map(|index| WORDS[usize::from(index)]);
        write!(f, "{}-{}", words.join("-"), self.number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_has_a_word_of_its_own() {
        assert_eq!(WORDS.len(), 256);
        assert!(WORDS.is_sorted_by(|word, next| word < next));
    }

    #[test]
    fn a_passphrase_is_read_back_as_people_type_it_and_nothing_else_is() {
        let clean = "acorn-actor-adult-wolf-zebra-42";
        assert_eq!(Passphrase::from_random([0, 1, 2, 254, 255, 32, 0, 0]).to_string(), clean);
        for typed in
            [clean, " Acorn ACTOR  adult wolf zebra ４２ ", "(acorn–actor adult wolf zebra 42)."]
        {
            assert_eq!(Passphrase::parse(typed).unwrap().to_string(), clean, "{typed}");
        }
        for (part, typo) in [("adult-", ""), ("zebra", "zebu"), ("42", "4"), ("42", "42-2")] {
            assert!(Passphrase::parse(&clean.replace(part, typo)).is_none(), "{typo}");
        }
    }
}
