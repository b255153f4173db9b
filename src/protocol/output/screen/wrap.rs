//! Fits text into a pane, so that no terminal draws it beyond that.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};
use unicode_width::UnicodeWidthChar;

/// What a wrapped row starts with, so that a player's text cannot pass for the start of a line.
const INDENT: &str = "  ";

/// One row of a wrapped line.
pub struct TextRow {
    pub text: String,
    /// The row goes on with the word that fills the row above.
    pub continues: bool,
}

/// The most columns that a terminal may take for `c`. Terminals disagree on emoji and on what
/// combines, and a guess that is too high only wraps early.
fn columns(c: char) -> usize {
    use GeneralCategory::*;
    match c {
        ..='\x7f' => 1,
        // This selector makes the character before it a wide emoji.
        '\u{fe0f}' => 1,
        '\u{1f000}'.. => 2,
        _ => match c.general_category() {
            NonspacingMark | EnclosingMark => 0,
            Unassigned | PrivateUse => 2,
            _ => c.width().unwrap_or(1).max(1),
        },
    }
}

/// The longest end of `text` that fits `width`.
pub fn last_columns(text: &str, width: usize) -> &str {
    let mut used = 0;
    let fitting = text.char_indices().rev().take_while(|&(_, c)| {
        used += columns(c);
        used <= width
    });
    fitting.last().map_or("", |(at, _)| &text[at..])
}

/// Breaks each line of `text` into rows of at most `width` columns, at spaces where it can.
pub fn wrap(text: &str, width: usize) -> Vec<TextRow> {
    text.lines().flat_map(|line| wrap_line(line, width)).collect()
}

fn wrap_line(mut line: &str, width: usize) -> Vec<TextRow> {
    let (mut rows, mut indent) = (Vec::new(), "");
    loop {
        let (row, rest) = line.split_at(end_of_row(line, width.saturating_sub(indent.len())));
        rows.push(TextRow { text: [indent, row.trim_end()].concat(), continues: false });
        (line, indent) = (rest.trim_start(), INDENT);
        if line.is_empty() {
            return rows;
        }
    }
}

/// Like [`wrap`], for a pane as wide as the window. A notice with a link or a list of moves that is longer
/// than a row is left for the terminal to wrap, so that it can be copied in one piece.
pub fn wrap_for_copying(text: &str, width: usize) -> Vec<TextRow> {
    let rows_of = |line: &str| {
        let is_notice = line.starts_with("* ") && line.is_ascii();
        if !is_notice || line.split(' ').all(|word| INDENT.len() + word.len() <= width) {
            return wrap_line(line, width);
        }
        let row = |at| TextRow {
            text: line[at..line.len().min(at + width)].to_owned(),
            continues: at > 0,
        };
        (0..line.len()).step_by(width).map(row).collect()
    };
    text.lines().flat_map(rows_of).collect()
}

/// Where the first row of `line` ends. It has at least one character, so that wrapping ends.
fn end_of_row(line: &str, width: usize) -> usize {
    let mut used = 0;
    let overflow = line.char_indices().find(|&(at, c)| {
        used += columns(c);
        used > width && at > 0
    });
    let Some((at, c)) = overflow else { return line.len() };
    // A break in the first few columns would leave a row with only a star or a short name.
    let space = line[..at].rfind(' ').filter(|&space| c != ' ' && space > width / 4);
    space.unwrap_or(at)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str, width: usize) -> Vec<String> {
        wrap(text, width).into_iter().map(|it| it.text).collect()
    }

    #[test]
    fn a_line_breaks_at_spaces_or_else_in_a_word_and_its_further_rows_are_indented() {
        assert_eq!(rows("one two three\n\nfour", 7), ["one two", "  three", "", "four"]);
        assert_eq!(rows("* abcdefghij", 8), ["* abcdef", "  ghij"]);
        assert_eq!(rows("山田山田", 5), ["山田", "  山", "  田"]);
        assert_eq!(rows("ab", 0), ["a", "  b"]);
    }

    #[test]
    fn text_counts_as_wide_as_any_terminal_draws_it() {
        let width = |text: &str| text.chars().map(columns).sum::<usize>();
        assert_eq!(
            ["Zoe\u{308}", "Дима", "山田", "❤\u{fe0f}", "👩\u{200d}🚀", "🇩🇪"].map(width),
            [3, 4, 4, 2, 5, 4]
        );
        assert_eq!(last_columns("a山田", 3), "田");
    }
}
