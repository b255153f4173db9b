//! What a player is looking at and pointing to, and how events and keys change that.
//!
//! A key that plays a move or chooses a command becomes the line that the player could have typed.

use std::borrow::Cow;

use tokio::time::Instant;

use super::cursor;
use crate::{
    game::{Mark, Move},
    protocol::{
        AccountNotice, COMMANDS, ChatLine, Command, Event, KeyPress, Line, Log, MainPane, Notice,
        Overview, Page, Phase, Requirement, ReviewAnswer, Scene, Speaker, Style, Terminal,
        TextPane, Viewer, WindowSize, menu,
    },
    session::{place::Place, situation::Situation},
};

/// The commands that the footer may offer, most useful first.
const DURING_A_GAME: &[&str] = &["hint", "undo", "cancel", "claim", "say", "resign", "help"];
const OUTSIDE_A_GAME: &[&str] =
    &["rematch", "review", "cancel", "resume", "play", "bot", "room", "say", "leave", "help"];
const IN_A_REVIEW: &[&str] = &["rematch", "play", "bot", "leave", "help"];

#[derive(Default)]
pub struct View {
    subject: Subject,
    log: Log,
    page: Option<Page>,
    scroll: usize,
    /// How to invite a friend to this room.
    invitation: Option<Page>,
    /// Where the arrows have taken the cursor in this turn.
    cursor: Option<Move>,
    hints: Vec<Move>,
    selected: Option<Cow<'static, str>>,
    overview: Overview,
}

/// What is on the main pane while no game runs.
#[derive(Default)]
enum Subject {
    #[default]
    Place,
    /// A game stays in view when its end has brought the player back to the menu.
    LastGame,
    Review(Box<ReviewAnswer>),
}

impl View {
    /// Starts with the room's recent chat, since opening a screen clears the terminal.
    pub fn new(Situation { profile, place, .. }: &Situation) -> View {
        let (mut view, viewer) = (View::default(), profile.viewer(None, place.next_move(profile)));
        if let Some(now) = place.snapshot() {
            for (mark, text) in now.chat.iter().filter(|it| profile.hears(&now.names[it.0])) {
                let line = ChatLine {
                    id: 0,
                    from: Speaker::Player(now.seated(*mark)),
                    text: text.clone(),
                };
                view.log.push(&Event::Chat(&line), viewer);
            }
        }
        view.log.mark_read();
        view
    }

    pub fn show(&mut self, event: &Event, viewer: Viewer, place: &Place, size: WindowSize) {
        use Notice::*;
        match event {
            Event::End(_, ending) if ending.is_cancellation() => self.set_subject(Subject::Place),
            Event::End(..) | Event::FinalPosition(..) | Event::Recap(..) => {
                self.set_subject(Subject::LastGame)
            }
            Event::Start(..) | Event::Moved(_) => self.set_subject(Subject::Place),
            Event::Waiting(..) | Event::Notice(Menu | BackAtMenu | NoGameYet) => {
                return self.set_subject(Subject::Place);
            }
            Event::Notice(MuteSet) if viewer.muted => self.log.drop_chat(),
            // The main pane, the status or the footer says these.
            Event::Notice(Key(_)) if place.waiting().is_some() => return,
            Event::Notice(
                Thinking | OpponentArrived | OfferRematch | OfferReview | OfferNewGame,
            ) => return,
            Event::Notice(NewRoom { .. }) => {
                return self.invitation = Some(Page::of(event, viewer, false));
            }
            Event::Notice(Account(notice)) => return self.show_account(notice, event, viewer),
            Event::Notice(Review(answer)) if place.running().is_none() => {
                self.close_page();
                return self.set_subject(Subject::Review(answer.clone()));
            }
            Event::Notice(Hint(_, hint)) => {
                self.hints = hint.moves();
                self.cursor = self.hints.first().copied();
                return self.open(Page::of(event, viewer, false));
            }
            Event::Notice(
                Motd(_)
                | Help { .. }
                | HelpOnAll(_)
                | HelpOn(_)
                | HelpOnLogin
                | Analysis { .. }
                | Candidates(..)
                | Review(_)
                | Games { .. }
                | Moves { .. }
                | SmallBoard(..),
            ) => {
                // These may have a drawing, which a narrow window would wrap.
                let is_wide = size.columns() >= WindowSize::DEFAULT.columns();
                let style = if is_wide { Style::Classic } else { Style::Words };
                return self.open(Page::of(event, Viewer { style, ..viewer }, true));
            }
            _ => {}
        }
        self.log.push(event, viewer);
    }

    fn show_account(&mut self, notice: &AccountNotice, event: &Event, viewer: Viewer) {
        use AccountNotice::*;
        match notice {
            Overview(overview) => self.overview = overview.clone(),
            AwaitsOpponent(_) => self.invitation = Some(Page::of(event, viewer, false)),
            Who(_) | Standings { .. } | History { .. } => self.open(Page::of(event, viewer, true)),
            // A key is shown only once, so it also stays among the earlier notices.
            Registered(_) | KeyReplaced(_) => {
                self.log.push(event, viewer);
                self.log.mark_read();
                self.open(Page::of(event, viewer, true));
            }
            LoggedIn(..) | LoggedOut | Unregistered => {
                self.set_subject(Subject::Place);
                self.log.push(event, viewer);
            }
            _ => self.log.push(event, viewer),
        }
    }

    pub fn place_changed(&mut self, before: &Place, now: &Place) {
        let has_result = |place: &Place| match place.snapshot().map(|it| it.phase) {
            Some(Phase::Over(ending)) => ending.outcome().is_some(),
            _ => false,
        };
        if now.snapshot().is_none() {
            self.invitation = None;
        } else if before.snapshot().is_none() {
            self.log.drop_chat();
        } else if has_result(before) && !has_result(now) {
            self.log.mark_read();
        }
    }

    /// Handles `next` and `prev`, and returns the line for the interpreter, if any.
    pub fn take_line(
        &mut self,
        line: Line,
        situation: &Situation,
        terminal: &Terminal,
        now: Instant,
    ) -> Option<Line> {
        let review = self.review(situation);
        let line = match line {
            Line::Command(Ok(Command::Step { is_forward })) => {
                let steps = review.is_some() && self.page.is_none();
                let keys = if steps {
                    [KeyPress::Left, KeyPress::Right]
                } else {
                    [KeyPress::PageUp, KeyPress::PageDown]
                };
                return self.press(keys[usize::from(is_forward)], situation, terminal, now);
            }
            Line::Command(Ok(Command::Retry(None))) => {
                Line::Command(Ok(Command::Retry(review.and_then(|it| it.turn).map(|it| it as u8))))
            }
            line => line,
        };
        self.close_page();
        self.log.mark_read();
        self.selected = None;
        Some(line)
    }

    /// Returns the line that `key` stands for, if any.
    pub fn press(
        &mut self,
        key: KeyPress,
        situation: &Situation,
        terminal: &Terminal,
        now: Instant,
    ) -> Option<Line> {
        use KeyPress::*;
        let scene = self.scene(situation, terminal, now);
        if !scene.size.holds(WindowSize::MIN) {
            return None;
        }
        let (pane, Scene { main_pane, commands, selected, .. }) = (scene.text_pane(), scene);
        let cursor = if let MainPane::Game { cursor, .. } = main_pane { cursor } else { None };
        let in_review = matches!(main_pane, MainPane::Review(_));
        if self.scroll_text(key, &pane, in_review, cursor.is_some() || selected.is_some()) {
            return None;
        }
        let line = match (self.review(situation), key, cursor) {
            (Some(review), ..) => format!("review {}", turn_after(review, key)?),
            (_, Enter, Some(cursor)) => cursor.to_string(),
            (_, Enter, None) => selected?.into_owned(),
            (_, _, Some(from)) => {
                self.cursor = Some(cursor::step(from, key, &legal_moves(situation.place)));
                return None;
            }
            // A stray arrow and Enter must not resign a game.
            _ if situation.place.own_game().is_some() => return None,
            _ => {
                self.selected = neighbour(commands, selected, matches!(key, Down | Right));
                return None;
            }
        };
        self.take_line(Line::parse(&line, situation.profile.variant()), situation, terminal, now)
    }

    /// Applies `key` to the text pane, and returns whether the pane has taken it.
    fn scroll_text(
        &mut self,
        key: KeyPress,
        pane: &TextPane,
        in_review: bool,
        has_selection: bool,
    ) -> bool {
        use KeyPress::*;
        let (covers, has_page) = (pane.covers_main_pane, self.page.is_some());
        let enter_scrolls = covers || in_review && !has_page || !has_selection;
        match key {
            Down if covers && pane.has_more() => self.scroll = pane.first + 1,
            Up if covers && pane.first > 0 => self.scroll = pane.first - 1,
            PageDown => self.scroll = pane.first + pane.height,
            Enter if enter_scrolls && pane.has_more() => self.scroll = pane.first + pane.height,
            PageUp if covers || pane.first > 0 && (in_review || has_page) => {
                self.scroll = pane.first.saturating_sub(pane.height);
            }
            PageUp => (self.page, self.scroll) = (Some(self.log.history()), usize::MAX),
            Enter if covers && has_page => self.close_page(),
            // While a page hides the board, no key may act on the board.
            _ => return covers && has_page,
        }
        true
    }

    pub fn close_page(&mut self) {
        (self.page, self.scroll) = (None, 0);
    }

    pub fn scene<'a>(
        &'a self,
        situation: &Situation<'a>,
        terminal: &Terminal,
        now: Instant,
    ) -> Scene<'a> {
        let (Situation { profile, place, .. }, is_character_mode) =
            (situation, terminal.is_character_mode());
        let (main_pane, you) = self.main_pane(situation, terminal);
        let offered =
            |words: &'static [&str]| words.iter().filter_map(|word| usage(word, situation));
        let commands: Vec<_> = match &main_pane {
            MainPane::Menu(entries) => entries.iter().map(|it| it.0.clone()).collect(),
            MainPane::Review(answer) => answer
                .turn
                .or(answer.retry)
                .map(|_| "retry".into())
                .into_iter()
                .chain(offered(IN_A_REVIEW))
                .collect(),
            _ if place.own_game().is_some() => offered(DURING_A_GAME).collect(),
            _ => offered(OUTSIDE_A_GAME).collect(),
        };
        // Enter cannot log in, since that needs a key.
        let has_default = matches!(main_pane, MainPane::Menu(_)) && !profile.must_log_in();
        let first = has_default.then(|| commands[0].clone());
        Scene {
            size: terminal.size(),
            is_character_mode,
            viewer: profile.viewer(you, place.next_move(profile)),
            time: now.into_std(),
            main_pane,
            log: &self.log,
            page: self.page.as_ref(),
            scroll: self.scroll,
            selected: self
                .selected
                .clone()
                .filter(|it| commands.contains(it))
                .or(first)
                .filter(|_| is_character_mode),
            commands,
        }
    }

    /// What is on the main pane, and the player's side in it.
    fn main_pane<'a>(
        &'a self,
        situation: &Situation<'a>,
        terminal: &Terminal,
    ) -> (MainPane<'a>, Option<Mark>) {
        let Situation { profile, place, coach, .. } = *situation;
        let (you, key) = (place.seat().map(|it| it.mark), place.seat().and_then(|it| it.key));
        let last_game = coach.last_game().filter(|_| matches!(self.subject, Subject::LastGame));
        match (self.review(situation), place, last_game) {
            (Some(answer), ..) => (MainPane::Review(answer), coach.side()),
            (_, Place::Room { now, .. }, _) if now.phase != Phase::Waiting => {
                let cursor = terminal
                    .is_character_mode()
                    .then(|| self.cursor.or_else(|| cursor::start(&legal_moves(place))));
                (MainPane::Game { now, key, cursor: cursor.flatten(), hints: &self.hints }, you)
            }
            (_, Place::Menu, Some(last)) => {
                (MainPane::Game { now: &last.snapshot, key, cursor: None, hints: &[] }, last.side)
            }
            (_, Place::Menu, None) => {
                let viewer = profile.viewer(None, place.next_move(profile));
                let overview = profile.account().map(|_| &self.overview);
                (MainPane::Menu(menu(overview, viewer, terminal.size())), None)
            }
            _ => {
                let (room, invitation) =
                    (place.snapshot().and_then(|it| it.room.as_ref()), self.invitation.as_ref());
                (MainPane::Waiting { is_watching: place.is_watching(), room, key, invitation }, you)
            }
        }
    }

    fn review(&self, situation: &Situation) -> Option<&ReviewAnswer> {
        let Subject::Review(answer) = &self.subject else { return None };
        situation.place.running().is_none().then_some(answer)
    }

    fn open(&mut self, page: Page) {
        (self.page, self.scroll) = (Some(page), 0);
    }

    /// Also drops the cursor, hints and short answers, which were about the old position.
    /// A long answer stays until it has been read.
    fn set_subject(&mut self, subject: Subject) {
        (self.subject, self.cursor, self.hints, self.selected) = (subject, None, Vec::new(), None);
        self.page.take_if(|it| !it.may_cover);
    }
}

/// The moves that the player could make just now.
fn legal_moves(place: &Place) -> Vec<Move> {
    place.own_game().filter(|_| place.is_on_turn()).map_or(Vec::new(), |it| it.game.legal_moves())
}

/// How the command with this word is typed, if it is of use.
fn usage(word: &'static str, situation: &Situation) -> Option<Cow<'static, str>> {
    let command =
        COMMANDS.iter().find(|it| it.word() == word && situation.meets(it.requirement))?;
    Some(if command.requirement == Requirement::ChatPartner { command.usage } else { word }.into())
}

/// The command beside `selected`, of those that need no more typing.
fn neighbour(
    mut commands: Vec<Cow<'static, str>>,
    selected: Option<Cow<str>>,
    is_forward: bool,
) -> Option<Cow<'static, str>> {
    commands.retain(|it| !matches!(&**it, "say TEXT" | "room NAME" | "login KEY"));
    let Some(selected) = selected else { return commands.first().cloned() };
    if !is_forward {
        commands.reverse();
    }
    commands.iter().skip_while(|&it| *it != selected).nth(1).or(commands.first()).cloned()
}

/// Left and Right go to the next turn, and Up and Down to the next mistake. From the summary, Enter
/// goes to the turn that is worth a retry.
fn turn_after(
    ReviewAnswer { review, turn, retry, .. }: &ReviewAnswer,
    key: KeyPress,
) -> Option<usize> {
    let turns = match key {
        KeyPress::Enter if turn.is_none() && retry.is_some() => return *retry,
        KeyPress::Up | KeyPress::Down => review.mistakes(),
        _ => (1..=review.game().move_count()).collect(),
    };
    match key {
        KeyPress::Up | KeyPress::Left => {
            turns.into_iter().rfind(|&it| turn.is_none_or(|turn| it < turn))
        }
        _ => turns.into_iter().find(|&it| Some(it) > *turn),
    }
}
