//! White space that people type, or that editors save, around what they mean.

/// Windows editors put this at the start of a file.
pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// Removes what a typist cannot see from both ends of `text`.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == BYTE_ORDER_MARK)
}

/// Makes each run of white space one space, and leaves none at the ends.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
