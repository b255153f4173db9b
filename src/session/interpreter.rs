//! What each line does. A line is answered here, queued, or turned into a [`Request`].

use super::{
    activity::{Activity, Role},
    coach::Coach,
    coach_commands::CoachCommands,
    display::Display,
    input_queue::{InputQueue, Queued, Tail},
    profile::Profile,
    request::{Handled, Lookup, Request},
    situation::Situation,
};
use crate::{
    game::{Advice, Mark, SearchJob, Variant},
    protocol::{
        Command, Destination, Event, Goodbye, Line, Notice, PositionTag, Refusal, Requirement,
        Style, TypedMove, Typo, max_queued,
    },
};

/// Borrows the parts of a session that a line may change. The activity is not one of them: a line
/// can only ask the holder to change that.
pub struct Interpreter<'a> {
    pub activity: &'a Activity,
    pub profile: &'a mut Profile,
    pub queue: &'a mut InputQueue,
    pub coach: &'a mut Coach,
    pub display: &'a mut Display,
}

impl Interpreter<'_> {
    pub fn take_line(&mut self, line: Line) -> Option<Request> {
        let handled = match line {
            Line::Empty if !self.takes_a_move_now() => Ok(None),
            Line::Empty => self.take_move(TypedMove::Junk, None),
            Line::Move(typed) => self.take_move(typed, None),
            Line::TaggedMove(tag, typed) => self.take_tagged_move(tag, typed),
            Line::Typo(typo) => self.take_move(TypedMove::Junk, Some(typo)),
            Line::Answer(is_yes) => match (self.activity, is_yes) {
                (Activity::OfferedRematch, true) => self.obey(Command::Rematch),
                (Activity::OfferedRematch, false) => Ok(Some(Request::DeclineRematch)),
                _ => self.take_move(TypedMove::Junk, Some(Typo::Words)),
            },
            Line::Command(
                Ok(Command::Say(_)) | Err(Refusal::NothingToSay | Refusal::ChatTooLong),
            ) if !self.profile.has_chat() => Err(Refusal::ChatIsOff),
            Line::Command(command) => command.and_then(|command| self.obey(command)),
        };
        self.or_refuse(handled)
    }

    /// While it is the player's turn, prompts and plays their queued lines, up to the first
    /// request.
    pub fn play_queued(&mut self) -> Option<Request> {
        while self.is_to_move() {
            if self.display.outbox().is_stalled() {
                self.display.outbox().note_held_back();
                break;
            }
            self.display.prompt(self.profile, self.activity);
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

    /// Takes what a step has left of the open questions' search, and answers them if it is done.
    pub fn advise(&mut self, rest: SearchJob<Advice>) -> Option<Request> {
        let handled = self.coach_commands().resume(rest);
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
        } else if self.activity.expects_a_turn() {
            let notation = typed.to_move(style, variant).is_err().then_some(Typo::Notation);
            self.enqueue(Queued::Move(typed), typo.or(notation))
        } else {
            self.show(typo.map_or(Notice::NotKept, |typo| self.situation().explain(typo)));
            Ok(None)
        }
    }

    /// A tagged move is played now or never: it is neither queued, nor kept for a replay.
    fn take_tagged_move(&mut self, tag: PositionTag, typed: TypedMove) -> Handled {
        if !self.activity.is_on_turn() || self.activity.view().is_none_or(|it| !tag.names(it)) {
            return Err(Refusal::Stale);
        }
        self.queue.bypass();
        self.request_move(typed)
    }

    fn play(&mut self, typed: TypedMove) -> Handled {
        if self.activity.may_be_cancelled() {
            self.queue.remember_used(typed);
        }
        self.request_move(typed)
    }

    fn request_move(&self, typed: TypedMove) -> Handled {
        let chosen = typed.to_move(self.profile.style(), self.variant()).map_err(Refusal::Move)?;
        Ok(Some(Request::Move(chosen)))
    }

    fn enqueue(&mut self, line: Queued, typo: Option<Typo>) -> Handled {
        let count = self.queue.push(line, max_queued(self.variant()))?;
        let may_chat = self.situation().meets(Requirement::ChatPartner);
        self.show(typo.map_or(Notice::Queued(count), |typo| Notice::QueuedTypo { typo, may_chat }));
        Ok(None)
    }

    /// A move that is typed behind `hint` waits for the hint.
    fn is_to_move(&self) -> bool {
        self.activity.is_on_turn() && !self.coach.questions.has_hint()
    }

    /// While a replay is undecided, lines were sent before this game, and so count as typed ahead.
    fn takes_a_move_now(&self) -> bool {
        self.is_to_move() && !self.queue.replay_is_undecided()
    }

    fn obey(&mut self, command: Command) -> Handled {
        // Of two games that are asked for, the later one wins.
        if let Command::Go(_) | Command::PlayVariant(_) | Command::Rematch = command {
            self.coach.questions.drop_retry();
        }
        match command {
            Command::Help(topic) => self.show(self.situation().help(topic)?),
            Command::Analyze(board) => {
                self.show(Notice::Analysis { board, may_advise: self.activity.may_get_advice() });
            }
            Command::AnalyzeUltimate(game) => return self.coach_commands().candidates(game),
            Command::Board => return self.show_board(),
            Command::Moves(given) => {
                let own = self.activity.view().map(|it| &it.game).or(self.coach.game_to_review());
                let game = given.or(own.cloned()).ok_or(Refusal::NoGame)?;
                return Ok(Some(Request::Lookup(Lookup::Moves(game))));
            }
            Command::Time => {
                let view = self.activity.view().ok_or(Refusal::NoRunningGame)?;
                self.show(Notice::Time { turn: view.game.next_mark(), clock: view.clock });
            }
            Command::Review { game, turn } => return self.coach_commands().review(game, turn),
            Command::Retry(turn) => return self.coach_commands().retry(turn),
            // Against a person, a hint would be cheating.
            Command::Hint if !self.activity.is_playing(Role::AgainstComputer) => {
                return Err(Refusal::NoHint);
            }
            Command::Hint if self.is_to_move() => return self.coach_commands().hint(),
            Command::Hint => return self.enqueue(Queued::Hint, None),
            Command::Variant(variant) => return Ok(Some(self.choose(variant))),
            Command::Style(Style::Classic | Style::Grid) if self.profile.is_web() => {
                return Err(Refusal::OnlyJson);
            }
            Command::Style(style) => return Ok(self.set_style(style)),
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
            Command::Name(name) => {
                self.profile.set_name(name.clone());
                self.show(Notice::Named(name));
                return Ok(Some(Request::Renamed));
            }
            Command::Go(Destination::Menu) => {
                self.coach.questions.close();
                return Ok(Some(Request::Go(Destination::Menu)));
            }
            Command::Go(to) => {
                let variant = to.variant().unwrap_or(self.profile.variant());
                return self.go(to, variant);
            }
            Command::PlayVariant(variant) => return self.go(Destination::Queue, variant),
            Command::Quit => return Ok(self.quit()),
            Command::Say(text) => return Ok(Some(Request::Say(text))),
            Command::Undo => return Ok(Some(Request::Undo)),
            Command::Resign => return Ok(Some(Request::Resign)),
            Command::Claim => return Ok(Some(Request::Claim)),
            Command::Rematch => return Ok(Some(Request::Rematch)),
            Command::Games => return Ok(Some(Request::Lookup(Lookup::Games))),
        }
        Ok(None)
    }

    /// Asks for a game. Naming the other `variant` with it chooses that, unless the player has to
    /// stay where they are.
    fn go(&mut self, to: Destination, variant: Variant) -> Handled {
        if variant != self.profile.variant() {
            if !self.situation().meets(Requirement::FreeToLeave) {
                return Err(Refusal::GameUnderWay);
            }
            self.profile.preference().choose(variant);
            self.show(Notice::VariantSet(variant));
        } else if self.activity.is_waiting_at(&to) {
            self.show(Notice::StillWaiting);
            return Ok(None);
        }
        Ok(Some(Request::Go(to)))
    }

    fn quit(&mut self) -> Option<Request> {
        let has_lines_pending = !self.queue.is_empty() || !self.coach.questions.is_empty();
        if !has_lines_pending || self.queue.tail() == Tail::Quit {
            return Some(Request::Leave(Goodbye::Quit));
        }
        self.queue.push_quit();
        self.show(Notice::QuitQueued);
        None
    }

    fn choose(&mut self, variant: Variant) -> Request {
        let has_changed = self.profile.preference().choose(variant);
        self.show(Notice::VariantSet(variant));
        if let Activity::Idle = self.activity {
            self.show(Notice::OfferNewGame);
        }
        Request::ChoseVariant { has_changed }
    }

    fn set_style(&mut self, style: Style) -> Option<Request> {
        let enters_json = style == Style::Json && self.profile.style() != Style::Json;
        self.profile.set_style(style);
        if enters_json {
            // A program echoes no Enter, and looks for a line that starts with a brace.
            self.display.start_line();
        }
        // A JSON client has skipped all that came before, so it is told again where it stands.
        match self.activity.as_event().filter(|_| style == Style::Json) {
            Some(event) => self.show(event),
            None => {
                self.show(Notice::StyleSet);
                self.show_running_game();
            }
        }
        self.profile.reads_snapshots().then_some(Request::Snapshot)
    }

    fn show_board(&mut self) -> Handled {
        match (self.activity.as_event(), self.coach.last_game()) {
            (Some(Event::Start { .. }), _) => self.show_running_game(),
            (Some(waiting), _) => self.show(waiting),
            (None, Some(last)) => {
                self.show_as(last.side, Event::FinalPosition(last.view.clone(), last.ending));
            }
            (None, None) if self.activity.role().is_some() && self.profile.reads_snapshots() => {}
            (None, None) => return Err(Refusal::NoGame),
        }
        Ok(self.profile.reads_snapshots().then_some(Request::Snapshot))
    }

    fn show(&mut self, event: impl Into<Event>) {
        self.display.show(event.into(), self.profile, self.activity);
    }

    fn show_as(&mut self, side: Option<Mark>, event: Event) {
        self.display.show_as(side, &event, self.profile, self.activity);
    }

    fn show_running_game(&mut self) {
        self.display.show_running_game(self.profile, self.activity);
    }

    /// The variant in which a move typed now would be played.
    fn variant(&self) -> Variant {
        self.activity.next_move(self.profile).variant()
    }

    fn coach_commands(&mut self) -> CoachCommands<'_> {
        let Interpreter { activity, profile, coach, display, .. } = self;
        CoachCommands { activity, profile, coach, display }
    }

    fn situation(&self) -> Situation<'_> {
        let Interpreter { activity, profile, queue, coach, .. } = self;
        Situation { profile, activity, queue, coach }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::{Cell, SearchBudget},
        session::tests::{config, view},
    };

    /// The request that `line` leads to, and how many lines are queued after it.
    fn take(line: &str, style: Style, activity: &Activity) -> (Option<Request>, usize) {
        let (profile, queue) = (&mut Profile::new(1, &config(style)), &mut InputQueue::default());
        let (coach, display) = (&mut Coach::new(SearchBudget::DEFAULT), &mut Display::default());
        let line = Line::parse(line, Variant::Standard);
        (Interpreter { activity, profile, queue, coach, display }.take_line(line), queue.len())
    }

    #[test]
    fn a_move_is_played_on_turn_queued_before_it_and_dropped_with_no_game_to_come() {
        let playing = |side| Activity::InGame { view: view(""), side: Some(side), key: None };
        let centre = Request::Move(Cell::ALL[4].into());
        assert_eq!(take("5", Style::Classic, &playing(Mark::X)), (Some(centre), 0));
        assert_eq!(take("5", Style::Classic, &playing(Mark::O)), (None, 1));
        assert_eq!(take("5", Style::Classic, &Activity::Idle), (None, 0));
    }
}
