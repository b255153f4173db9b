//! What each line does. A line is answered here, queued, or turned into a [`Request`].

use super::{
    coach::Coach,
    coach_commands::CoachCommands,
    display::{Display, Due},
    input_queue::{InputQueue, Queued, Tail},
    place::Place,
    profile::Profile,
    request::{Handled, Lookup, Request},
    situation::Situation,
};
use crate::{
    game::{Advice, AnyGame, Cell, Variant},
    protocol::{
        AccountCommand, AccountNotice, AccountRefusal, Action, Command, Event, GivenGame, Goodbye,
        Line, Notice, Phase, PositionTag, Refusal, Requirement, Route, Settings, Snapshot, Style,
        TypedMove, Typo, WindowSize, max_queued,
    },
};

/// Borrows the parts of a session that a line may change. The place is not one of them: a line can
/// only ask the holder to change that.
pub struct Interpreter<'a> {
    pub place: &'a Place,
    pub profile: &'a mut Profile,
    pub queue: &'a mut InputQueue,
    pub coach: &'a mut Coach,
    pub display: &'a mut Display,
}

impl Interpreter<'_> {
    pub fn take_line(&mut self, line: Line) -> Option<Request> {
        let was_unregistering = self.profile.set_unregistering(false);
        if was_unregistering && line != Line::Answer(true) {
            self.show(Notice::from(AccountNotice::StillRegistered));
        }
        let handled = self.situation().check_is_allowed(&line).and_then(|()| match line {
            Line::Answer(true) if was_unregistering => {
                Ok(Some(Request::Account(AccountCommand::Unregister)))
            }
            Line::Answer(false) if was_unregistering => Ok(None),
            Line::Empty if !self.takes_a_move_now() => Ok(None),
            Line::Empty => self.take_move(TypedMove::Junk, None),
            Line::Move(typed) => self.take_move(typed, None),
            Line::TaggedMove(tag, typed) => self.take_tagged_move(tag, typed),
            Line::Typo(typo) => self.take_move(TypedMove::Junk, Some(typo)),
            Line::Answer(is_yes) if self.place.is_offered_a_rematch() => {
                self.act(if is_yes { Action::Rematch } else { Action::DeclineRematch })
            }
            Line::Answer(_) => self.take_move(TypedMove::Junk, Some(Typo::Words)),
            Line::Command(command) => command.and_then(|command| self.obey(command)),
        });
        self.or_refuse(handled)
    }

    /// While it is the player's turn, prompts and plays their queued lines, up to the first
    /// request.
    pub fn play_queued(&mut self) -> Option<Request> {
        while self.is_to_move() && !self.display.outbox.is_full() {
            self.display.prompt(self.profile, self.place);
            let handled = match self.queue.pop()? {
                Queued::Move(typed) => self.play(typed),
                Queued::Hint => self.obey(Command::Hint),
            };
            if let Some(request) = self.or_refuse(handled) {
                return Some(request);
            }
        }
        None
    }

    /// Answers the open questions with the result of their search.
    pub fn advise(&mut self, advice: Advice) -> Option<Request> {
        let handled = self.coach_commands().answer(advice);
        self.or_refuse(handled)
    }

    pub fn refuse(&mut self, refusal: Refusal) {
        let was_queued = matches!(refusal, Refusal::Move(_)) && self.queue.latest_was_queued();
        self.show(refusal);
        if was_queued {
            // The line is far up the screen by now, and the error would seem to come from nowhere.
            self.show(Notice::WasQueued);
        }
    }

    /// Applies the settings of an account. A program keeps its `json` style.
    pub fn restore(&mut self, Settings { style, color, bell, variant }: Settings) {
        color.into_iter().for_each(|on| self.profile.set_color(on));
        bell.into_iter().for_each(|on| self.profile.set_bell(on));
        variant.into_iter().for_each(|it| _ = self.profile.preference().choose(it));
        if let Some(style) =
            style.filter(|&it| it != self.profile.style() && !self.profile.is_json())
        {
            let handled = self.set_style(style, None).map(|()| None);
            self.or_refuse(handled);
        }
    }

    fn or_refuse(&mut self, handled: Handled) -> Option<Request> {
        handled.map_err(|refusal| self.refuse(refusal)).ok()?
    }

    /// Plays a line that is no command, queues it, or says why it is not kept. `typo` is what the
    /// parser found wrong with it.
    fn take_move(&mut self, typed: TypedMove, typo: Option<Typo>) -> Handled {
        let (style, variant) = (self.profile.style(), self.variant());
        if self.takes_a_move_now() {
            self.queue.bypass();
            let notation = typed.gets_an_unhelpful_error(style, variant).then_some(Typo::Notation);
            let handled = self.play(typed);
            let request = self.or_refuse(handled);
            if let Some(typo) = typo.or(notation) {
                self.show(self.situation().explain(typo));
            }
            if (typo, variant) == (Some(Typo::Letters), Variant::Ultimate) {
                self.show(self.situation().explain(Typo::Notation));
            }
            Ok(request)
        } else if self.place.expects_a_turn() {
            let notation = typed.to_move(style, variant).is_err().then_some(Typo::Notation);
            self.enqueue(Queued::Move(typed), typo.or(notation))
        } else {
            Err(self.situation().refuse(typo))
        }
    }

    /// A tagged move is played now or never: it is neither queued, nor kept for a replay.
    fn take_tagged_move(&mut self, tag: PositionTag, typed: TypedMove) -> Handled {
        if !self.place.is_on_turn() || self.place.running().is_none_or(|it| !tag.names(it)) {
            return Err(Refusal::Stale);
        }
        self.queue.bypass();
        self.request_move(typed)
    }

    fn play(&mut self, typed: TypedMove) -> Handled {
        if self.place.may_be_cancelled() {
            self.queue.remember_used(typed);
        }
        self.request_move(typed)
    }

    fn request_move(&self, typed: TypedMove) -> Handled {
        let chosen = typed.to_move(self.profile.style(), self.variant()).map_err(Refusal::Move)?;
        Ok(Some(Request::Play(Action::Move(chosen))))
    }

    fn enqueue(&mut self, line: Queued, typo: Option<Typo>) -> Handled {
        let count = self.queue.push(line, max_queued(self.variant()))?;
        let may_chat = self.situation().meets(Requirement::ChatPartner);
        self.show(typo.map_or(Notice::Queued(count), |typo| Notice::QueuedTypo { typo, may_chat }));
        Ok(None)
    }

    /// A move that is typed behind `hint` waits for the hint.
    fn is_to_move(&self) -> bool {
        self.place.is_on_turn() && !self.coach.questions.has_hint()
    }

    /// Just after a cancelled game, a line that is waiting to be read was sent for that game. It
    /// counts as typed ahead, and not as the player's choice in this one.
    fn takes_a_move_now(&self) -> bool {
        self.is_to_move() && !self.queue.replay_is_undecided()
    }

    fn obey(&mut self, command: Command) -> Handled {
        // Of two games that are asked for, the later one wins.
        if let Command::Go(_) | Command::PlayVariant(_) = command {
            self.coach.questions.drop_retry();
        }
        match command {
            Command::Help(topic) => self.show(self.situation().help(topic)?),
            Command::Analyze(board) => {
                self.show(Notice::Analysis { board, may_advise: self.place.may_get_advice() });
            }
            Command::AnalyzeUltimate(game) => return self.coach_commands().candidates(game),
            Command::Board(small) => self.show_board(small)?,
            Command::Moves(given) => {
                let own = self.place.running().map(|it| &it.game).or(self.coach.game_to_review());
                let game = given.or(own.cloned()).ok_or(Refusal::NoGame)?;
                return Ok(Some(Request::Lookup(Lookup::Moves(game))));
            }
            Command::Time => {
                let now = self.place.running().ok_or(Refusal::NoRunningGame)?;
                let left = now.clock.left_at(self.display.time.into_std());
                let (turn, per_move) = (now.game.next_mark(), now.clock.per_move);
                self.show(Notice::Time { turn, left, per_move });
            }
            Command::Review { game, turn } => return self.review(game, turn),
            Command::Retry(turn) => return self.coach_commands().retry(turn),
            // Against a person, a hint would be cheating.
            Command::Hint if !self.place.is_playing_the_computer() => {
                return Err(Refusal::NoHint);
            }
            Command::Hint if self.is_to_move() => return self.coach_commands().hint(),
            Command::Hint => return self.enqueue(Queued::Hint, None),
            Command::Variant(variant) => return Ok(self.choose(variant)),
            Command::Style(style) => self.set_style(style, None)?,
            Command::Screen(size) => self.set_style(Style::Screen, size)?,
            // An open screen handles `next` and `prev` itself.
            Command::Step { .. } => return Err(Refusal::NoScreen),
            Command::Bell(on) => {
                self.profile.set_bell(on);
                self.show(Notice::BellSet);
            }
            Command::Color(on) => {
                self.profile.set_color(on);
                self.show(Notice::ColorSet);
                self.show_running_game();
            }
            Command::Mute => {
                self.profile.toggle_mute();
                self.show(Notice::MuteSet);
            }
            Command::Cancel => {
                let dropped = self.queue.cancel();
                self.show(Notice::Dropped(dropped));
            }
            Command::Account(AccountCommand::Decline(None))
                if self.place.is_offered_a_rematch() =>
            {
                return self.act(Action::DeclineRematch);
            }
            Command::Account(command) => return Ok(Some(Request::Account(command))),
            Command::Unregister => {
                self.profile.account().ok_or(AccountRefusal::NotLoggedIn)?;
                self.profile.set_unregistering(true);
                self.show(Notice::from(AccountNotice::ConfirmUnregister(
                    self.profile.name().clone(),
                )));
            }
            Command::Go(Route::Menu) => {
                self.coach.questions.close();
                return Ok(Some(Request::Go(Route::Menu)));
            }
            Command::Go(Route::Computer(setup)) => {
                let variant = setup.opening.variant();
                return self.go(Route::Computer(setup), variant);
            }
            Command::Go(Route::Join(name)) => {
                let variant = name.variant().unwrap_or(self.profile.variant());
                return self.go(Route::Join(name), variant);
            }
            Command::Go(route) => return self.go(route, self.profile.variant()),
            Command::PlayVariant(variant) => return self.go(Route::Queue, variant),
            Command::Quit => return Ok(self.quit()),
            Command::Play(action) => return self.act(action),
            Command::Games(page) => return Ok(Some(Request::Lookup(Lookup::Games(page)))),
        }
        Ok(None)
    }

    /// A person leaves the queue for a review, or the further lines of a pasted record would be
    /// played against a stranger. A program sends one line, and keeps its place.
    fn review(&mut self, game: Option<Result<GivenGame, Refusal>>, turn: Option<u8>) -> Handled {
        let leaves =
            matches!(self.place, Place::Queue { .. }) && self.profile.style() != Style::Json;
        if leaves {
            self.show(Notice::LeftQueueToReview);
        }
        let handled = game.transpose().and_then(|game| self.coach_commands().review(game, turn));
        Ok(self.or_refuse(handled).or(leaves.then_some(Request::LeaveQueue)))
    }

    /// Passes an action on to the table. Without a seat there is none, and the answer is a refusal.
    fn act(&mut self, action: Action) -> Handled {
        if action == Action::Rematch {
            self.coach.questions.drop_retry();
        }
        match action {
            _ if self.place.seat().is_some() => Ok(Some(Request::Play(action))),
            Action::Say(_) if self.place.is_watching() => Ok(Some(Request::Play(action))),
            Action::Say(_) => Err(Refusal::NobodyToHear),
            Action::Undo => Err(Refusal::NoUndo),
            Action::Rematch => Err(Refusal::NoOpponent),
            _ => Err(Refusal::NotPlaying),
        }
    }

    /// Asks to go somewhere, for a game of `variant`. If that is not the player's variant, it
    /// becomes their choice, unless they have a game to finish first.
    fn go(&mut self, to: Route, variant: Variant) -> Handled {
        if variant != self.profile.variant() {
            if !self.situation().meets(Requirement::FreeToLeave) {
                return Err(Refusal::GameUnderWay);
            }
            self.profile.preference().choose(variant);
            self.show(Notice::VariantSet(variant));
        } else if self.place.is_waiting_at(&to) {
            self.show(Notice::StillWaiting);
            return Ok(None);
        }
        Ok(Some(Request::Go(to)))
    }

    fn quit(&mut self) -> Option<Request> {
        if let dropped @ 1.. = self.queue.drop_typed_junk() {
            self.show(Notice::Dropped(dropped));
        }
        let has_lines_pending = !self.queue.is_empty() || !self.coach.questions.is_empty();
        if !has_lines_pending || self.queue.tail() == Tail::Quit {
            return Some(Request::Leave(Goodbye::Quit));
        }
        self.queue.push_quit();
        self.show(Notice::QuitQueued);
        None
    }

    fn choose(&mut self, variant: Variant) -> Option<Request> {
        let has_changed = self.profile.preference().choose(variant);
        self.show(Notice::VariantSet(variant));
        match self.place {
            Place::Menu => self.show(Notice::OfferNewGame),
            // The player joins the queue anew, as someone who wants this variant.
            Place::Queue { .. } if has_changed => return Some(Request::Go(Route::Queue)),
            Place::Queue { .. } | Place::Room { .. } => {}
        }
        self.place.seat().map(|_| Request::Play(Action::Choose(variant)))
    }

    /// Only the `screen` style uses `size`.
    fn set_style(&mut self, style: Style, size: Option<WindowSize>) -> Result<(), Refusal> {
        if style != Style::Json && self.profile.is_web() {
            return Err(Refusal::OnlyJson);
        }
        let Interpreter { place, profile, queue, coach, display } = self;
        if style != Style::Screen {
            display.close_screen(&Situation { profile, place, queue, coach });
        }
        if style == Style::Json && profile.style() != Style::Json {
            // A program echoes no Enter, and looks for a line that starts with a brace.
            display.start_line();
        }
        profile.set_style(style);
        if style == Style::Screen {
            display.open_screen(size, &Situation { profile, place, queue, coach });
        }
        // A `json` client has skipped all that came before, so it is told again where it stands.
        let key = self.place.seat().and_then(|it| it.key);
        let start = self.place.running().map(|now| Event::Start(now, key));
        match start.or(self.place.waiting()).filter(|_| style == Style::Json) {
            Some(event) => self.show(event),
            None => {
                self.show(Notice::StyleSet);
                self.show_running_game();
            }
        }
        self.display.owe(Due::SnapshotWithChat);
        Ok(())
    }

    /// Shows the player's room as it stands, or one `small` board of it. Between games, a player
    /// sees the last game that counted.
    fn show_board(&mut self, small: Option<Cell>) -> Result<(), Refusal> {
        let (place, you) = (self.place, self.place.seat().map(|it| it.mark));
        // A spectator is asking about this room, and not about a game that they saw elsewhere.
        let is_of_this_room = |last: &Snapshot| {
            place.snapshot().is_some_and(|now| now.phase == Phase::Waiting && now.room == last.room)
        };
        let last = self
            .coach
            .last_game()
            .filter(|it| !place.is_watching() || is_of_this_room(&it.snapshot));
        let (side, event) = match (place.snapshot().map(|it| (it, it.phase)), place.waiting(), last)
        {
            (Some((now, Phase::Playing)), ..) => (you, Event::Position(now)),
            (_, Some(waiting), _) => (you, waiting),
            (.., Some(last)) => (last.side, Event::FinalPosition(&last.snapshot, last.ending)),
            (Some((now, Phase::Over(ending))), ..) => (you, Event::FinalPosition(now, ending)),
            (Some((_, Phase::Waiting)), ..) => (None, Notice::NoGameYet.into()),
            (None, ..) => return Err(Refusal::NoGame),
        };
        let event = match (small, event) {
            (Some(board), Event::Position(now) | Event::FinalPosition(now, _)) => {
                let AnyGame::Ultimate(game) = &now.game else {
                    return Err(Refusal::TakesNoArgument("board"));
                };
                Notice::SmallBoard(game.clone(), board).into()
            }
            (_, event) => event,
        };
        self.display.show_as(side, &event, self.profile, place);
        self.display.owe(Due::SnapshotWithChat);
        Ok(())
    }

    fn show<'e>(&mut self, event: impl Into<Event<'e>>) {
        self.display.show(event, self.profile, self.place);
    }

    fn show_running_game(&mut self) {
        self.display.show_running_game(self.profile, self.place);
    }

    /// The variant in which a move typed now would be played.
    fn variant(&self) -> Variant {
        self.place.next_move(self.profile).variant()
    }

    fn coach_commands(&mut self) -> CoachCommands<'_> {
        let Interpreter { place, profile, coach, display, .. } = self;
        CoachCommands { place, profile, coach, display }
    }

    fn situation(&self) -> Situation<'_> {
        let Interpreter { place, profile, queue, coach, .. } = self;
        Situation { profile, place, queue, coach }
    }
}
