//! When two pieces of text count as the same: when a reader would say that they are.

use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

use super::trim::single_spaced;

/// What is left of `text` without letter case, compatibility forms, invisible characters, curls in
/// apostrophes, and spacing. The steps are those of Unicode's compatibility caseless match.
pub fn fold(text: &str) -> String {
    // A start folds every stored name, and for ASCII the steps below only change the case.
    if text.is_ascii() {
        return single_spaced(&text.to_ascii_uppercase());
    }
    let visible = text.chars().filter(|&c| !is_ignorable(c));
    let folded = caseless(caseless(visible.nfd()).nfkd()).nfkd();
    let plain: String =
        folded.map(|c| if matches!(c, '‘' | '’' | '‛' | 'ʼ') { '\'' } else { c }).collect();
    single_spaced(&plain)
}

/// What is left of `text` once it is folded, and letters that look alike are made the same, as
/// Unicode's report on security (UTS 39) does. A letter may look like another in only one case, as
/// `I` does like `l`, so there is a result for either order of the steps.
pub fn skeletons(text: &str) -> [String; 2] {
    let alike = |text: &str| String::from_iter(skeleton(text));
    let finish = |text: &str| {
        let lower = alike(&fold(text).to_lowercase());
        // A star at the end would pass for the sign of an account.
        lower.trim_end_matches(|c| " *✱✲✳✴✶✻✽❋⁕⋆★☆".contains(c)).to_owned()
    };
    [finish(text), finish(&alike(text))]
}

/// Going through both cases equates `ß` with `SS` and `ς` with `σ`, and Turkish `ı` with its `I`.
fn caseless(text: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    text.flat_map(char::to_lowercase).flat_map(char::to_uppercase)
}

/// Unicode's Default_Ignorable_Code_Point, which no small crate has. The tags from U+E0020 are
/// left out, since they tell flags apart.
fn is_ignorable(c: char) -> bool {
    matches!(
        u32::from(c),
        0xad | 0x34f | 0x61c | 0x115f..=0x1160 | 0x17b4..=0x17b5 | 0x180b..=0x180f
            | 0x200b..=0x200f | 0x202a..=0x202e | 0x2060..=0x206f | 0x3164 | 0xfe00..=0xfe0f
            | 0xfeff | 0xffa0 | 0xfff0..=0xfff8 | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a
            | 0xe0000..=0xe001f | 0xe0080..=0xe0fff
    )
}

#[cfg(test)]
mod tests {
    use super::{fold, skeletons};

    fn look_alike(one: &str, another: &str) -> bool {
        skeletons(one).iter().any(|it| skeletons(another).contains(it))
    }

    #[test]
    fn names_look_alike_across_scripts_digits_and_stars() {
        for (name, others) in [
            ("Bob", &["BOB", "B0b", "Вob", "Bоb", "Ｂob", "Bob\u{200d}", "Bob★", "Bob⁎"][..]),
            ("Alice", &["AIice", "A1ice", "Аlice", "ALICE", "Alicе"]),
            ("Eva", &["Eνa", "Εva"]),
            ("Mamie", &["Marnie"]),
            ("Вова", &["вова", "Bовa"]),
        ] {
            others.iter().for_each(|other| assert!(look_alike(name, other), "{other}"));
        }
        for (one, another) in [
            ("Ann", "Anna"),
            ("Lia", "Ila"),
            ("Ali", "All"),
            ("Zoe", "Zoë"),
            ("Sam", "Sam😀"),
            ("Bob1", "Bob2"),
        ] {
            assert!(!look_alike(one, another), "{another}");
        }
    }

    #[test]
    fn text_that_looks_the_same_is_the_same() {
        for same in [
            &["café", "cafe\u{301}", "CAFÉ", "ｃａｆé"][..],
            &["room1", "room１", "ROOM¹", "ro\u{ad}om\u{200d}1"],
            &["bob's", "bob’s", "Bob‘s", "bobʼs", "bob＇s"],
            &["❤", "❤\u{fe0f}"],
            &["ガ", "カ\u{3099}", "ｶﾞ"],
            &["한", "\u{1112}\u{1161}\u{11ab}"],
            &["ﬁß", "FISS", "fiẞ"],
            &["kapı", "KAPI"],
            &["㎒", "mhz"],
            &["a\u{323}\u{307}", "a\u{307}\u{34f}\u{323}"],
            &["a b", "a \u{200c} b", "a\u{3000}b"],
        ] {
            assert!(same.iter().all(|text| fold(text) == fold(same[0])), "{same:?}");
        }
    }

    #[test]
    fn accents_spaces_and_other_letters_still_count() {
        for (one, another) in [("cafe", "café"), ("a b", "ab"), ("カ", "ガ"), ("bobs", "bob's")]
        {
            assert_ne!(fold(one), fold(another));
        }
    }
}
