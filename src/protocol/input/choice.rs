//! A word that names one of a few choices.

/// The choice that `word` names, in any letter case.
pub fn one_of<T: Copy>(
    choices: impl IntoIterator<Item = T>,
    name: fn(T) -> &'static str,
    word: &str,
) -> Option<T> {
    choices.into_iter().find(|&choice| name(choice).eq_ignore_ascii_case(word))
}
