//! The transcripts, split into what is typed and what is shown.

use crate::support::PROMPT;

pub const GAMES: [(&str, &str); 3] =
    [("classic-win", "classic"), ("classic-draw", "classic"), ("grid-win", "grid")];

pub enum Part {
    Shown(String),
    Typed { prompt: &'static str, line: String },
}

pub fn read(name: &str) -> Vec<Part> {
    let path = format!("{}/tests/transcripts/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    let part = |line: &str| {
        let typed = |prompt| Some(Part::Typed { prompt, line: line.strip_prefix(prompt)?.into() });
        typed(PROMPT).or_else(|| typed("> ")).unwrap_or_else(|| Part::Shown(line.into()))
    };
    std::fs::read_to_string(path).unwrap().lines().map(part).collect()
}

/// A whole game as it goes over the network. Index 0 is X.
#[derive(Default)]
pub struct NetworkGame {
    /// Who types what, in order.
    pub typed: Vec<(usize, String)>,
    /// Each player's lines: all but the opponent's turn lines and errors.
    pub shown: [Vec<String>; 2],
}

impl NetworkGame {
    pub fn read(name: &str) -> NetworkGame {
        let starts_board = |line: &str| line == "Tic-Tac-Toe board:" || line == "---------";
        let (mut game, mut turn, mut is_answer) = (NetworkGame::default(), 0, false);
        for part in read(name) {
            match part {
                Part::Typed { line, .. } => {
                    game.typed.push((turn, line));
                    is_answer = true;
                }
                Part::Shown(line) => {
                    let is_answer = std::mem::take(&mut is_answer);
                    let is_error = is_answer && !starts_board(&line) && !line.starts_with('~');
                    if is_error || line.starts_with("PLAYER") {
                        game.shown[turn].push(line);
                    } else {
                        game.shown.iter_mut().for_each(|shown| shown.push(line.clone()));
                        turn ^= usize::from(is_answer);
                    }
                }
            }
        }
        game
    }
}

/// What is left of network output without prompts, notices and empty lines.
pub fn game_text(received: &[u8], prompt: &str) -> Vec<String> {
    let text = std::str::from_utf8(received).unwrap();
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count(), "a bare LF");
    let lines = text.split("\r\n").map(|line| line.trim_start_matches(prompt));
    lines.filter(|line| !line.is_empty() && !line.starts_with("* ")).map(str::to_owned).collect()
}
