//! A player in the `screen` style: their input goes to the [`View`] or the [`Terminal`], and a frame
//! goes out when either has changed.

mod cursor;
mod view;

use std::mem;

use tokio::time::Instant;

use self::view::View;
use super::{idle::LONG_WAIT, outbox::Outbox, place::Place, situation::Situation};
use crate::{
    deadline::earliest,
    protocol::{
        AccountNotice, Event, KeyPress, Line, Notice, ScreenInput, Terminal, Viewer, WindowSize,
    },
};

pub struct Screen {
    terminal: Terminal,
    view: View,
    /// Something may have changed since the last frame.
    is_stale: bool,
    next_tick: Option<Instant>,
    /// The player's latest input, or the latest bell.
    quiet_since: Instant,
    /// A line has just come with no pause after it, as in pasted text.
    follows_a_line: bool,
}

impl Screen {
    pub fn open(
        size: WindowSize,
        situation: &Situation,
        outbox: &mut Outbox,
        now: Instant,
    ) -> Box<Screen> {
        outbox.request_screen(true);
        Box::new(Screen {
            terminal: Terminal::open(size, outbox.buffer()),
            view: View::new(situation),
            is_stale: true,
            next_tick: None,
            quiet_since: now,
            follows_a_line: false,
        })
    }

    /// Leaves the board on the terminal, and the cursor below it.
    pub fn close(self, situation: &Situation, outbox: &mut Outbox, now: Instant) {
        let Screen { terminal, mut view, .. } = self;
        view.close_page();
        let scene = view.scene(situation, &terminal, now);
        terminal.close(&scene, outbox.buffer());
        outbox.request_screen(false);
    }

    pub fn show(&mut self, event: &Event, viewer: Viewer, place: &Place, now: Instant) {
        let is_awaited = match event {
            Event::Moved(_) => place.is_on_turn(),
            Event::Start(..) | Event::Notice(Notice::SeatRetaken { .. } | Notice::Newcomer(_)) => {
                place.seat().is_some()
            }
            Event::Notice(Notice::Account(notice)) => matches!(**notice, AccountNotice::News(_)),
            _ => false,
        };
        if is_awaited && !viewer.is_bell_off && now - self.quiet_since > LONG_WAIT {
            self.terminal.ring();
            self.quiet_since = now;
        }
        self.view.show(event, viewer, place, self.terminal.size());
        self.is_stale = true;
    }

    /// Asks for a full redraw, at a new `size` if there is one.
    pub fn redraw(&mut self, size: Option<WindowSize>, now: Instant) {
        self.terminal.redraw(size, now.into_std());
    }

    pub fn place_changed(&mut self, before: &Place, now: &Place) {
        self.view.place_changed(before, now);
        self.is_stale = true;
    }

    /// Returns the line that the input stands for, if any.
    pub fn take_input(
        &mut self,
        input: ScreenInput,
        situation: &Situation,
        now: Instant,
    ) -> Option<Line> {
        match input {
            ScreenInput::Resize(size) => self.redraw(Some(size), now),
            // In line mode, the terminal has echoed the key as text, which may have scrolled it.
            ScreenInput::Key(key)
                if key == KeyPress::Redraw || !self.terminal.is_character_mode() =>
            {
                self.redraw(None, now);
            }
            ScreenInput::Key(key) => {
                self.note_input(now);
                return self.view.press(key, situation, &self.terminal, now);
            }
            ScreenInput::Echo(typed) => {
                self.note_input(now);
                self.terminal.echo(typed, now.into_std());
            }
        }
        None
    }

    /// Takes a line of `length` bytes, and returns the line for the interpreter, if any.
    pub fn take_line(
        &mut self,
        line: Line,
        length: usize,
        situation: &Situation,
        now: Instant,
    ) -> Option<Line> {
        let is_pasted = self.follows_a_line;
        self.note_input(now);
        self.follows_a_line = true;
        self.terminal.line_received(length, now.into_std());
        match line {
            // An empty line in pasted text must not play a move.
            Line::Empty if is_pasted => None,
            Line::Empty => {
                // `nc` has no other way to ask for a full redraw.
                if !self.terminal.is_character_mode() {
                    self.redraw(None, now);
                }
                self.view.press(KeyPress::Enter, situation, &self.terminal, now)
            }
            line => self.view.take_line(line, situation, &self.terminal, now),
        }
    }

    pub fn input_paused(&mut self) {
        self.follows_a_line = false;
    }

    /// Sends a frame if one is due, and returns when the next may be. A frame waits until all
    /// earlier output has gone, so a slow reader gets the latest one and no backlog.
    pub fn draw(
        &mut self,
        situation: &Situation,
        outbox: &mut Outbox,
        now: Instant,
    ) -> Option<Instant> {
        self.is_stale |= self.terminal.start_redraw(now.into_std());
        let is_due = self.next_tick.take_if(|at| *at <= now).is_some() || self.is_stale;
        if is_due && !outbox.unsent().is_empty() {
            self.is_stale = true;
            outbox.report_when_empty();
        } else if is_due {
            let (scene, mut bytes) = (self.view.scene(situation, &self.terminal, now), Vec::new());
            match mem::take(&mut self.is_stale) {
                true => self.terminal.draw(&scene, &mut bytes),
                false => self.terminal.draw_clock(&scene, &mut bytes),
            }
            self.next_tick = scene.next_tick().map(Instant::from_std);
            outbox.prepend(bytes);
        }
        earliest(self.next_tick, self.terminal.redraw_due().map(Instant::from_std))
    }

    fn note_input(&mut self, now: Instant) {
        (self.is_stale, self.quiet_since, self.follows_a_line) = (true, now, false);
    }
}
