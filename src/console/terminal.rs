//! Standard input and output, a prompt and a line at a time.

use std::io::{self, IsTerminal, Read, StdinLock, Write};

use super::failure::Failure;
use crate::{
    game::{Board, Illegal, Move, ParseError, Variant},
    protocol::{
        MAX_LINE, NUMBERING, NextMove, Printer, Refusal, Style, TypedMove, Viewer, board_text,
        game_text,
    },
};

pub struct Terminal {
    style: Style,
    /// The move that the prompt asks for.
    pub next: NextMove,
    shows_prompt: bool,
    input: io::Bytes<StdinLock<'static>>,
    after_cr: bool,
    output: Vec<u8>,
}

/// A line of input. Of an endless one only the start is kept.
#[derive(Default)]
pub struct Typed {
    kept: Vec<u8>,
    skipped: usize,
}

impl Terminal {
    pub fn new(style: Style) -> Terminal {
        Terminal {
            style,
            next: NextMove::Standard,
            // `> ` only invites typing, while the classic prompt is part of the game's text.
            shows_prompt: style == Style::Classic || io::stdin().is_terminal(),
            input: io::stdin().lock().bytes(),
            after_cr: false,
            output: Vec::new(),
        }
    }

    pub fn printer(&mut self) -> Printer<'_> {
        let viewer = Viewer { style: self.style, next: self.next, ..Viewer::default() };
        Printer::new(&mut self.output, viewer)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        let mut stdout = io::stdout().lock();
        // The printer ends lines with CR LF, and the console wants LF.
        self.output.retain(|&byte| byte != b'\r');
        stdout.write_all(&self.output)?;
        self.output.clear();
        stdout.flush()
    }

    /// Prompts and reads a line. `None` is the end of input.
    pub fn ask(&mut self) -> io::Result<Option<Typed>> {
        if self.shows_prompt {
            game_text::prompt(&mut self.printer());
        }
        self.flush()?;
        let line = self.read_line()?;
        if line.is_none() && io::stdin().is_terminal() {
            // Ctrl-D echoes nothing, and would leave the shell's prompt behind ours.
            self.printer().line("");
            self.flush()?;
        }
        Ok(line)
    }

    /// Asks for a move until `play` takes it.
    pub fn ask_for_move<T>(
        &mut self,
        mut play: impl FnMut(Move) -> Result<T, Illegal>,
    ) -> Result<T, Failure> {
        loop {
            let typed = self.ask()?.ok_or(Failure::InputEnded)?.typed_move();
            let variant = self.next.variant();
            let chosen = typed.to_move(self.style, variant).map_err(Refusal::Move);
            match chosen.and_then(|chosen| Ok(play(chosen)?)) {
                Ok(played) => return Ok(played),
                Err(refusal) => refusal.write(&mut self.printer()),
            }
            if variant == Variant::Ultimate && typed.gets_an_unhelpful_error(self.style, variant) {
                self.printer().notices(NUMBERING);
            }
        }
    }

    /// A line ends in LF, CR LF, CR or the end of input.
    fn read_line(&mut self) -> io::Result<Option<Typed>> {
        let mut line = Typed::default();
        for byte in &mut self.input {
            let byte = byte?;
            let after_cr = std::mem::replace(&mut self.after_cr, byte == b'\r');
            match byte {
                b'\n' if after_cr => {}
                b'\n' | b'\r' => return Ok(Some(line)),
                _ if line.kept.len() < MAX_LINE => line.kept.push(byte),
                _ => line.skipped += 1,
            }
        }
        Ok(Some(line).filter(|line| !line.kept.is_empty()))
    }
}

impl Typed {
    pub fn board(&self) -> Result<Board, ParseError> {
        match self.skipped {
            0 => board_text::parse(&String::from_utf8_lossy(&self.kept)),
            skipped => Err(ParseError::Length(self.kept.len() + skipped)),
        }
    }

    fn typed_move(&self) -> TypedMove {
        match self.skipped {
            0 => TypedMove::parse(&String::from_utf8_lossy(&self.kept)),
            _ => TypedMove::Junk,
        }
    }
}
