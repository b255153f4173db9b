//! What a player's terminal shows, and the bytes that bring it up to date.

use std::{
    mem,
    time::{Duration, Instant},
};

use super::{captions, frame::Frame, scene::Scene, wrap::last_columns};
use crate::protocol::WindowSize;

const PROMPT: &str = "> ";
const SAVE_CURSOR: &[u8] = b"\x1b7";
const RESTORE_CURSOR: &[u8] = b"\x1b8";
const ERASE_BELOW: &[u8] = b"\x1b[J";

/// Full redraws are debounced by this long, so a client that keeps resizing gets at most 20 a second.
const REDRAW_DELAY: Duration = Duration::from_millis(50);

pub struct Terminal {
    size: WindowSize,
    /// The input line in character mode. In line mode, the client echoes it and we never see it.
    typed: Option<String>,
    /// `None` if the terminal may show anything.
    shown: Option<Frame>,
    /// When the next full redraw is due, and for which size.
    redraw: Option<(Instant, WindowSize)>,
    last_line: Option<Instant>,
    owes_prompt: bool,
    owes_bell: bool,
}

impl Terminal {
    /// Appends what clears the terminal. Most terminals keep the old text in their scrollback.
    pub fn open(size: WindowSize, out: &mut Vec<u8>) -> Terminal {
        out.extend(b"\x1b[m\x1b[H\x1b[2J");
        Terminal {
            size,
            typed: None,
            shown: None,
            redraw: None,
            last_line: None,
            owes_prompt: true,
            owes_bell: false,
        }
    }

    pub fn size(&self) -> WindowSize {
        self.size
    }

    pub fn is_character_mode(&self) -> bool {
        self.typed.is_some()
    }

    /// Schedules a full redraw, at a new `size` if there is one.
    pub fn redraw(&mut self, size: Option<WindowSize>, now: Instant) {
        let latest = self.redraw.map_or(self.size, |(_, size)| size);
        self.redraw = Some((now + REDRAW_DELAY, size.unwrap_or(latest)));
    }

    pub fn redraw_due(&self) -> Option<Instant> {
        self.redraw.map(|(at, _)| at)
    }

    /// Forgets what the terminal shows if a full redraw is due, and returns whether it is.
    pub fn start_redraw(&mut self, now: Instant) -> bool {
        let Some((_, size)) = self.redraw.take_if(|(at, _)| *at <= now) else { return false };
        self.owes_prompt |= self.is_character_mode() || size != self.size;
        (self.size, self.shown) = (size, None);
        true
    }

    /// Sets the input line, or with `None` notes that the client has gone back to line mode.
    pub fn echo(&mut self, typed: Option<String>, now: Instant) {
        // BusyBox prints a message whenever it changes mode.
        if typed.is_some() != self.is_character_mode() {
            self.redraw(None, now);
        }
        self.owes_prompt |= typed != self.typed;
        self.typed = typed;
    }

    /// A line of `length` bytes has come. In line mode, the echo of a line that wraps has scrolled
    /// the screen, and so has that of several pasted lines.
    pub fn line_received(&mut self, length: usize, now: Instant) {
        let is_pasted = self.last_line.replace(now).is_some_and(|last| now - last < REDRAW_DELAY);
        match &mut self.typed {
            Some(typed) => typed.clear(),
            None if is_pasted || PROMPT.len() + length >= self.size.columns() => {
                self.redraw(None, now)
            }
            None => {}
        }
        self.owes_prompt = true;
    }

    pub fn ring(&mut self) {
        self.owes_bell = true;
    }

    /// Appends what has changed. The input line is touched only after the player's own input.
    pub fn draw(&mut self, scene: &Scene, out: &mut Vec<u8>) {
        let (frame, mut changes) = (scene.frame(), Vec::new());
        frame.write_changes(self.shown.as_ref(), &mut changes);
        if mem::take(&mut self.owes_prompt) {
            let room = self.size.columns().saturating_sub(PROMPT.len() + 1);
            let typed = last_columns(self.typed.as_deref().unwrap_or_default(), room);
            out.extend(changes);
            out.extend(format!("\x1b[{}H{PROMPT}{typed}", frame.height() + 1).bytes());
            out.extend(ERASE_BELOW);
        } else {
            keeping_the_cursor(&changes, out);
        }
        if mem::take(&mut self.owes_bell) {
            out.push(b'\x07');
        }
        // A clone has no spare capacity, and so takes less memory until the next frame.
        self.shown = Some(frame.clone());
    }

    /// Like [`Terminal::draw`] if only the time has changed, for a fraction of the work.
    pub fn draw_clock(&mut self, scene: &Scene, out: &mut Vec<u8>) {
        let (Some(frame), mut changes) = (&mut self.shown, Vec::new()) else { return };
        frame.update_status(&captions::status(scene), &mut changes);
        keeping_the_cursor(&changes, out);
    }

    /// Appends the last frame, with the new notices as scrolling text below its status.
    pub fn close(self, scene: &Scene, out: &mut Vec<u8>) {
        scene.frame().write_changes(self.shown.as_ref().filter(|_| self.redraw.is_none()), out);
        out.extend(format!("\x1b[{}H", scene.text_row() + 1).bytes());
        out.extend(ERASE_BELOW);
        out.extend(scene.log.text(|it| it.is_new && !it.is_chat).replace('\n', "\r\n").bytes());
    }
}

/// Appends `changes`, after which the cursor is back where the player is typing.
fn keeping_the_cursor(changes: &[u8], out: &mut Vec<u8>) {
    if !changes.is_empty() {
        out.extend([SAVE_CURSOR, changes, RESTORE_CURSOR].concat());
    }
}
