//! One connected person or program.
//!
//! Whoever holds a [`Player`], the lobby or a match, does two things with it: [`Player::send`]s it
//! events, and polls it for [`Request`]s. The player follows the events to know what is going on,
//! answers every line that concerns only itself, and yields the rest.

mod input;

use std::{
    future::poll_fn,
    pin::Pin,
    task::{Context, Poll},
    time::Duration,
};

use tokio::time::{Instant, Sleep, sleep};

use super::{
    Connection,
    allowance::{ChatAllowance, LineAllowance},
    type_ahead::TypeAhead,
};
use crate::{
    game::{Board, Cell, Mark},
    protocol::{
        ChatText, Destination, Ending, Event, Goodbye, Limit, Name, Notice, PlayerId, Refusal,
        Screen, Style, Venue, View,
    },
};

/// What a player cannot settle alone.
#[derive(Debug)]
pub enum Request {
    /// Comes only on turn.
    Move(Cell),
    Resign,
    Rematch,
    Say(ChatText),
    Renamed,
    Games,
    Go(Destination),
    /// The player must be closed, and not polled again.
    Leave(Goodbye),
}

/// The server's record of a connection. It is told of each limit that the client goes past, and
/// dropped once the connection has closed.
pub trait Pass: Send {
    fn limit_passed(&self, limit: Limit);
}

pub struct Player {
    id: PlayerId,
    name: Name,
    connection: Connection,
    screen: Screen,
    activity: Activity,
    /// The latest game that was not cancelled. Boxed, so that a first game does not pay for it.
    finished: Option<Box<Finished>>,
    ahead: TypeAhead,
    input_ended: bool,
    muted: bool,
    lines: LineAllowance,
    chat: ChatAllowance,
    idle_timeout: Option<Duration>,
    /// Runs only outside games, and is dropped to start it afresh.
    idle_timer: Option<Pin<Box<Sleep>>>,
    pass: Box<dyn Pass>,
}

/// What `board` and `review` show after a game.
#[derive(Clone)]
struct Finished {
    view: View,
    you: Option<Mark>,
    ending: Ending,
}

enum Activity {
    Idle,
    Waiting(Venue),
    AwaitingRematch,
    /// Playing or watching. The screen knows which.
    InGame(View),
}

impl Player {
    pub fn new(
        id: PlayerId,
        connection: Connection,
        style: Style,
        idle_timeout: Option<Duration>,
        pass: impl Pass + 'static,
    ) -> Box<Player> {
        Box::new(Player {
            id,
            name: Name::Guest(id),
            connection,
            screen: Screen::new(style),
            activity: Activity::Idle,
            finished: None,
            ahead: TypeAhead::default(),
            input_ended: false,
            muted: false,
            lines: LineAllowance::new(Instant::now()),
            chat: ChatAllowance::default(),
            idle_timeout,
            idle_timer: None,
            pass: Box::new(pass),
        })
    }

    pub fn id(&self) -> PlayerId {
        self.id
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    /// Gives a player who has chosen no name the one that their seat had.
    pub fn inherit_name(&mut self, name: Name) {
        if matches!(self.name, Name::Guest(_)) {
            self.name = name;
        }
    }

    pub fn move_accepted(&mut self) {
        self.lines.reward();
    }

    /// Appends `event` to the output, which goes out while the player is polled. Never waits.
    pub fn send(&mut self, event: impl Into<Event>) {
        let event = event.into();
        if matches!(event, Event::Chat { speaker, .. } if self.muted && speaker != self.id) {
            return;
        }
        self.screen.show(&event, self.connection.output());
        match event {
            Event::Waiting(venue) => self.activity = Activity::Waiting(venue),
            Event::Start { view, .. } | Event::Moved(view) | Event::Renamed(view) => {
                if view.game.both_have_moved() {
                    self.ahead.forget_taken();
                }
                self.activity = Activity::InGame(view);
                self.idle_timer = None;
            }
            Event::End(view, ending) => self.game_ended(view, ending),
            Event::Notice(Notice::RematchAsked) => self.activity = Activity::AwaitingRematch,
            // Only chat does this: a game of moves alone must show each board exactly once.
            Event::Chat { .. } if self.screen.board_is_out_of_view() => self.show_running_game(),
            _ => {}
        }
    }

    /// Sends an event from a feed that may have skipped some. Each one carries the whole game, so
    /// only a missed start has to be made up for.
    pub fn send_to_spectator(&mut self, event: Event) {
        if let Event::Moved(view) | Event::Renamed(view) | Event::End(view, _) = &event
            && !matches!(&self.activity, Activity::InGame(seen) if seen.number == view.number)
        {
            self.send(Event::Start { view: view.clone(), you: None });
        }
        self.send(event);
    }

    fn game_ended(&mut self, view: View, ending: Ending) {
        let was_cancelled = matches!(ending, Ending::Cancelled(..));
        if was_cancelled && (!self.ahead.is_empty() || self.connection.has_unread()) {
            self.ahead.put_back();
            self.activity = Activity::Idle;
        } else {
            self.rest();
        }
        if !was_cancelled {
            self.finished = Some(Box::new(Finished { view, you: self.screen.viewer.you, ending }));
        }
    }

    /// The player awaits no game any more, so nothing that was typed for one may fire in another.
    pub fn rest(&mut self) {
        self.activity = Activity::Idle;
        self.ahead.forget_taken();
        let dropped = self.ahead.drop_queued();
        if dropped > 0 {
            self.send(Notice::Dropped(dropped));
        }
    }

    /// Turns `text` into an event for those who can hear, unless the player is chatting too fast.
    pub fn speak(&mut self, text: ChatText) -> Result<Event, Refusal> {
        if !self.chat.take(Instant::now()) {
            self.pass.limit_passed(Limit::Chat);
            return Err(Refusal::ChatTooFast);
        }
        Ok(Event::Chat { speaker: self.id, from: self.name.clone(), text })
    }

    /// Whether it is known, without waiting, that this player will never move. The player must be
    /// polled again or closed afterwards.
    pub fn is_lost(&mut self) -> bool {
        self.connection.is_spent() && (self.ahead.is_empty() || self.connection.is_gone())
    }

    /// Cancel-safe, because all state is in the player and none in the future.
    pub async fn request(&mut self) -> Request {
        poll_fn(|cx| self.poll_request(cx)).await
    }

    /// Handles input until something needs the holder. Output is sent when the input pauses, so
    /// all that one move causes goes out in one write.
    pub fn poll_request(&mut self, cx: &mut Context<'_>) -> Poll<Request> {
        match self.advance(cx) {
            Ok(request) => request.map_or(Poll::Pending, Poll::Ready),
            Err(goodbye) => Poll::Ready(Request::Leave(goodbye)),
        }
    }

    fn advance(&mut self, cx: &mut Context<'_>) -> Result<Option<Request>, Goodbye> {
        loop {
            if self.lines.is_overdrawn(self.ahead.len()) {
                return Err(Goodbye::Limit(Limit::LineRate));
            }
            if self.connection.has_much_to_send() || self.connection.is_gone() {
                self.connection.send(cx)?;
            }
            let board = self.board_to_move_on();
            if board.is_some() {
                self.screen.prompt(self.connection.output());
            }
            let request = if board.is_some()
                && let Some(entry) = self.ahead.pop()
            {
                self.attempt(entry)
            } else if let Some(goodbye) = self.reason_to_leave() {
                return Err(goodbye);
            } else if !self.input_ended
                && let Poll::Ready(input) = self.connection.poll_input(cx)
            {
                self.idle_timer = None;
                self.take_input(input)
            } else {
                self.connection.send(cx)?;
                self.check_idle(cx)?;
                return Ok(None);
            };
            if request.is_some() {
                return Ok(request);
            }
        }
    }

    /// `Some` when it is this player's turn.
    fn board_to_move_on(&self) -> Option<Board> {
        let (view, you) = self.playing()?;
        (view.game.next_mark() == you).then(|| view.game.board())
    }

    fn playing(&self) -> Option<(&View, Mark)> {
        match &self.activity {
            Activity::InGame(view) => Some((view, self.screen.viewer.you?)),
            _ => None,
        }
    }

    /// A player who has said all that they will say stays for as long as nothing is needed of them.
    fn reason_to_leave(&self) -> Option<Goodbye> {
        let goodbye = match self.activity {
            _ if self.ahead.quitting => Goodbye::Quit,
            _ if !self.input_ended => return None,
            Activity::Idle => Goodbye::HungUp,
            _ => Goodbye::InputEnded,
        };
        let has_more_to_see =
            matches!(self.activity, Activity::InGame(_)) && self.board_to_move_on().is_none();
        (self.ahead.is_empty() && !has_more_to_see).then_some(goodbye)
    }

    fn check_idle(&mut self, cx: &mut Context<'_>) -> Result<(), Goodbye> {
        if let Some(timeout) = self.idle_timeout
            && !matches!(self.activity, Activity::InGame(_))
        {
            let timer = self.idle_timer.get_or_insert_with(|| Box::pin(sleep(timeout)));
            if timer.as_mut().poll(cx).is_ready() {
                return Err(Goodbye::Limit(Limit::Idle));
            }
        }
        Ok(())
    }

    /// Says why, and closes within a bounded time.
    pub async fn close(mut self: Box<Self>, goodbye: Goodbye) {
        if let Goodbye::Limit(limit) = goodbye {
            self.pass.limit_passed(limit);
        }
        if goodbye != Goodbye::HungUp {
            self.send(Event::Bye(goodbye));
        }
        self.connection.close().await;
    }
}
