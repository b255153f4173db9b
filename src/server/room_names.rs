//! Made-up room names, such as `otter-lamp-mango-kite-42`: easy to say, and one of 386 billion.

use crate::protocol::{Refusal, RoomName};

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

pub fn make_up() -> Result<RoomName, Refusal> {
    // The name is all that keeps strangers out, so it comes from the system's generator.
    let [a, b, c, d, rest @ ..] =
        getrandom::u64().map_err(|_| Refusal::NoRandomness)?.to_le_bytes();
    let words = [a, b, c, d].map(|index| WORDS.split(' ').nth(index.into()).unwrap_or_default());
    let number = 10 + u32::from_le_bytes(rest) % 90;
    RoomName::parse(&format!("{}-{number}", words.join("-")))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_byte_has_a_word_of_its_own_and_any_four_fit_a_name() {
        let words: Vec<_> = WORDS.split(' ').collect();
        assert_eq!((words.len(), HashSet::<_>::from_iter(&words).len()), (256, 256));
        assert!(
            words.iter().all(|word| !word.is_empty() && 4 * (word.len() + 1) + 2 <= RoomName::MAX)
        );
    }

    #[test]
    fn names_do_not_repeat() {
        assert_eq!((0..20).map(|_| make_up().unwrap()).collect::<HashSet<_>>().len(), 20);
    }
}
