//! Events as text: the game's own text, and the notices that put it into words.

use std::{mem, time::Duration};

use super::{
    event::Event,
    game_text::{self, words},
    phrases::{Called, CellName, SquareName, Who, boards, did, duration, unit},
    printer::{COLUMNS, Printer},
};
use crate::{
    game::{
        AnyGame, Move, Outcome, Variant,
        ultimate::{self, Square},
    },
    protocol::{ChatLine, Ending, Name, Seated, Snapshot, Speaker, Style},
};

/// What the viewer has been told at the start of earlier games, and need not be told again.
#[derive(Default)]
pub struct Known {
    /// The time for each move.
    clock: Option<Duration>,
    about_rooms: bool,
}

pub fn write(out: &mut Printer, event: &Event, known: &mut Known) {
    match event {
        Event::Opening => out.viewer.style.text().opening(out),
        Event::Updated(_) | Event::Snapshot(_) => {}
        Event::Waiting(None, _) => {
            let variant = out.viewer.next.variant();
            out.notice_prefix().text(match variant {
                Variant::Standard => "Waiting for an opponent.",
                Variant::Ultimate => "Waiting for an ultimate opponent.",
            });
            out.line(" Type bot to play the computer now, or help.");
            out.notice_prefix().text("To play a friend instead, type room.").line(match variant {
                Variant::Standard => " For nine boards in one, type ultimate.",
                Variant::Ultimate => "",
            });
            offer_screen(out);
        }
        Event::Waiting(Some(room), _) => {
            out.notice_prefix().text("Waiting in room ").text(room.as_str()).line(".");
        }
        Event::Start(now, _) => {
            introduce(out, now, &mut known.clock);
            let is_public = now.rules.is_public && out.viewer.you.is_some();
            if is_public && !mem::replace(&mut known.about_rooms, true) {
                out.notice_prefix().text("To play a friend, type room before you move.");
                out.line(match now.game.variant() {
                    Variant::Standard => " For nine boards, type ultimate.",
                    Variant::Ultimate => "",
                });
                offer_screen(out);
            }
            position(out, now, now.game.move_count() > 0);
        }
        Event::Moved(now) => position(out, now, false),
        Event::Position(now) => position(out, now, true),
        Event::End(now, ending) | Event::FinalPosition(now, ending) | Event::Recap(now, ending) => {
            if out.viewer.style == Style::Words && !matches!(event, Event::End(..)) {
                game_text::board(out, &now.game);
            }
            if let Some(outcome) = ending.outcome() {
                game_text::ending(out, &now.game, outcome);
            }
            explain(out, now, *ending);
        }
        Event::RematchOffer(now, offer) => {
            let from = now.seated(offer.by).label(out.viewer);
            out.notice_prefix().text(&from).text(match now.rematch_change() {
                None => " would like another game.",
                Some(Variant::Standard) => " would like a standard game next.",
                Some(Variant::Ultimate) => " would like ultimate next.",
            });
            out.line(" Type rematch to accept.");
        }
        Event::Chat(line) => chat(out, line),
        Event::Notice(notice) => out.notices(&notice.text(out.viewer)),
        Event::Refused(refusal) => refusal.write(out),
        Event::Bye(goodbye) => out.notices(goodbye.text()),
    }
}

fn offer_screen(out: &mut Printer) {
    if out.viewer.style.repeats_the_board() {
        out.line("* For a board that stays in place, type screen.");
    }
}

fn chat(out: &mut Printer, ChatLine { id, from: speaker, text }: &ChatLine) {
    // The role goes in front of the name, where no speaker can put it.
    let role = match speaker {
        Speaker::Player(Seated { has_namesake: false, .. }) => String::new(),
        Speaker::Player(Seated { mark, .. }) => format!("({mark}) "),
        Speaker::Spectator(name) if *name == Name::Guest(*id) => "(spectator) ".to_owned(),
        Speaker::Spectator(_) => format!("(spectator {id}) "),
    };
    let from = speaker.name();
    let line = match out.viewer.style {
        Style::Words => format!("Chat from {role}{from}: {}", text.as_str()),
        Style::Screen => format!("{role}<{from}> {}", text.as_str()),
        _ => format!("* {role}<{from}> {}", text.as_str()),
    };
    out.line(&line);
    // A terminal wraps a long line, and the speaker can choose words that pass for the server's own
    // at the start of the next row. So the server says where such a line ends.
    // Terminals disagree on widths, but no character has more columns than bytes.
    // A screen wraps the line itself, with an indent.
    if line.len() > COLUMNS && out.viewer.style != Style::Screen {
        out.notice_prefix().text("(End of chat from ").value(from).line(".)");
    }
}

/// For the console: a move that nobody saw being typed.
pub fn computer_moved(out: &mut Printer, played: Move) {
    name_move(out.notice_prefix().text("The computer played "), played).line(".");
}

fn introduce(out: &mut Printer, now: &Snapshot, known_clock: &mut Option<Duration>) {
    let viewer = out.viewer;
    let name = |mark| Called(mark, &now.names[mark], viewer);
    out.notice_prefix().text("Game ").value(now.number);
    match viewer.you {
        Some(you) => {
            out.text(": you are ").text(you.letter()).text(" (").value(name(you)).text(")");
            out.text(", against ").value(name(you.other())).text(".");
            let is_news = mem::replace(known_clock, now.clock.per_move) != now.clock.per_move;
            let end = match now.clock.per_move.filter(|_| is_news) {
                Some(time) => &format!(" Clock: {} a move. Try help.", duration(time)),
                None => " Try help.",
            };
            if out.column() + end.len() > COLUMNS {
                out.line("").notice_prefix().line(end.trim_start());
            } else {
                out.line(end);
            }
        }
        None if viewer.muted => _ = out.line(". You are watching."),
        None => {
            out.text(": ").value(&now.names.x).text(" is X and ");
            out.value(&now.names.o).line(" is O. You are watching.");
        }
    }
    if now.given > 0 {
        let is_standard = now.game.variant() == Variant::Standard;
        let unit = unit(now.game.variant());
        out.notice_prefix().value(format_args!("It starts at {unit} {}", now.given + 1));
        // The given moves of ultimate could take four lines.
        if is_standard {
            out.text(", from the moves ");
            now.game.moves().take(now.given.into()).for_each(|it| _ = out.value(it));
        }
        out.line(".");
    }
}

/// The board, then the last move and the turn in words. The `words` style reads the board only if
/// that `is_needed`, and a screen shows all of this in its own way.
fn position(out: &mut Printer, now: &Snapshot, is_needed: bool) {
    let (viewer, turn) = (out.viewer, now.game.next_mark());
    if viewer.style == Style::Screen {
        return;
    } else if is_needed || viewer.style.repeats_the_board() {
        game_text::board(out, &now.game);
    }
    let has_news = now.game.move_count() > now.given.into();
    let is_on_turn = viewer.you == Some(turn);
    if let AnyGame::Ultimate(game) = &now.game {
        return ultimate_turn(out, now, game, has_news);
    }
    if is_on_turn && !has_news && viewer.style == Style::Classic {
        // The game's own line says all that the notice would.
        return game_text::turn(out, &now.game);
    }
    out.notice_prefix();
    if has_news {
        last_move(out, now).text(". ");
    }
    if !is_on_turn {
        out.text("Waiting for ").text(turn.letter()).line(".");
        return;
    }
    // The grid has nothing on it that shows a newcomer what to type.
    let is_new_to_grid = viewer.style == Style::Grid && !now.counts;
    out.line(if is_new_to_grid { "Your turn: type row, column." } else { "Your turn." });
    game_text::turn(out, &now.game);
}

/// The last move and the turn in ultimate, with what became of the small board and where to play.
fn ultimate_turn(out: &mut Printer, now: &Snapshot, game: &ultimate::Game, has_news: bool) {
    let (position, turn) = (game.position(), now.game.next_mark());
    out.notice_prefix();
    if let Some(&Square { board, .. }) = game.moves().last().filter(|_| has_news) {
        last_move(out, now).line(".").notice_prefix();
        if let Some(outcome) = position.outcome_of(board) {
            let did = if outcome == Outcome::Draw { "fills" } else { "wins" };
            out.value(format_args!("That {did} board {board}. "));
        }
    }
    match out.viewer.you == Some(turn) {
        true => out.text("Your turn"),
        false => out.text("Waiting for ").text(turn.letter()),
    };
    out.text(", in ").text(&boards(position.allowed())).line(".");
    if let (Style::Words, &[board]) = (out.viewer.style, position.allowed().members())
        && out.viewer.you == Some(turn)
    {
        words::summary(out, position, board);
    }
}

fn explain(out: &mut Printer, now: &Snapshot, ending: Ending) {
    let viewer = out.viewer;
    let who = |mark| Who { mark, name: &now.names[mark], viewer };
    out.notice_prefix();
    match ending {
        Ending::Played(outcome) if now.game.variant() == Variant::Ultimate => {
            last_move(out, now).line(".").notice_prefix().line(match outcome {
                Outcome::Win(_) => "That makes three boards in a row.",
                Outcome::Draw => "That closes the last board, and nobody has three in a row.",
            })
        }
        Ending::Played(Outcome::Win(_)) => last_move(out, now).line(" and made three in a row."),
        Ending::Played(Outcome::Draw) => last_move(out, now).line(" and filled the board."),
        Ending::Forfeited(mark, cause) => {
            out.value(who(mark)).text(" ").text(did(cause)).line(", which loses the game.")
        }
        Ending::Cancelled(mark, cause) => {
            out.value(who(mark)).text(" ").text(did(cause)).line(", so the game is cancelled.")
        }
        Ending::VariantChanged => out.line("This game makes way for one of the other variant."),
        Ending::Aborted => out.line("The server had to cancel this game."),
    };
}

fn last_move<'p, 'a>(out: &'p mut Printer<'a>, now: &Snapshot) -> &'p mut Printer<'a> {
    let (viewer, mark) = (out.viewer, now.game.next_mark().other());
    let Some(played) = now.game.last_move() else { return out };
    // Every move says this twice, and formatting would cost more than drawing the board.
    let who = Who { mark, name: &now.names[mark], viewer };
    match who.word() {
        Some(word) => out.text(word),
        None => out.value(who),
    };
    name_move(out.text(" played "), played)
}

fn name_move<'p, 'a>(out: &'p mut Printer<'a>, Move { board, cell }: Move) -> &'p mut Printer<'a> {
    match board {
        None => CellName(cell, out.viewer.style).parts().into_iter().fold(out, Printer::text),
        Some(board) => out.value(SquareName(Square { board, cell })),
    }
}
