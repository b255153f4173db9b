//! The words that only the screen has.

use std::ops::Range;

use super::{
    log::{Page, text_of},
    scene::{MainPane, Scene, TextPane},
};
use crate::{
    game::{AnyGame, Mark, Outcome, Variant, ultimate::Cells},
    protocol::{
        Event, Notice, Phase, Presence, ReviewAnswer, Snapshot, Viewer, WindowSize,
        output::{
            advice::{review_heading, review_text},
            phrases::{Called, boards, unit},
        },
    },
};

pub fn too_small(scene: &Scene) -> String {
    let enlarge =
        if scene.is_character_mode { "Enlarge it" } else { "Type screen and a larger size" };
    format!(
        "The screen needs {}, and has {}.\n{enlarge}, or type style classic.",
        WindowSize::MIN,
        scene.size
    )
}

/// The text of a main pane that has no board. Its first line is the title.
pub fn main_pane(scene: &Scene) -> String {
    let (viewer, variant) = (scene.viewer, scene.viewer.next.variant());
    let title = if variant == Variant::Ultimate { "Ultimate tic-tac-toe" } else { "Tic-tac-toe" };
    let say = |event: Event| text_of(&event, viewer, &mut Default::default());
    let text = match &scene.main_pane {
        MainPane::Waiting { is_watching: true, .. } => say(Notice::NoGameYet.into()),
        &MainPane::Waiting { room, key, invitation, .. } => {
            let key = key.map(|it| say(Notice::Key(it).into())).unwrap_or_default();
            say(Event::Waiting(room, None)) + invitation.map_or("", |it| &it.text) + &key
        }
        MainPane::Menu(entries) => String::from_iter(entries.iter().map(|(command, summary)| {
            let pointer = if scene.selected.as_ref() == Some(command) { '>' } else { ' ' };
            format!("{pointer} {command:10} {summary}\n")
        })),
        MainPane::Game { .. } | MainPane::Review(_) => String::new(),
    };
    format!("{title}\n\n{text}")
}

/// The text beside the board. Only a wide sidebar shows the key, which has to fit in one row.
pub fn sidebar(scene: &Scene, is_wide: bool) -> String {
    let viewer = scene.viewer;
    let (now, key) = match scene.main_pane {
        MainPane::Game { now, key, .. } => (now, key),
        MainPane::Review(answer) => return review_sidebar(answer, scene),
        MainPane::Menu(_) | MainPane::Waiting { .. } => return String::new(),
    };
    let player = |mark| {
        let note = match now.seats[mark] {
            _ if viewer.you == Some(mark) => " (you)",
            Presence::Present => "",
            Presence::Away => " (away)",
            Presence::Absent | Presence::Free => " (not here)",
        };
        let pointer = if now.turn() == Some(mark) { '>' } else { ' ' };
        format!("{pointer} {mark} {}{note}\n", Called(mark, &now.names[mark], viewer))
    };
    let ([x, o], wins, draws) = (Mark::BOTH.map(player), now.score.wins, now.score.draws);
    let [first, second] = if is_wide { [" ", ", "] } else { ["\n", "\n"] };
    let score = format!("Score:{first}X {}, O {}{second}drawn {draws}\n", wins.x, wins.o);
    let key = key.filter(|_| is_wide).map(|it| format!("To return: back {it}"));
    format!("Game {}\n{x}{o}{score}{}", now.number, key.unwrap_or_default())
}

fn review_sidebar(ReviewAnswer { review, conclusion, .. }: &ReviewAnswer, scene: &Scene) -> String {
    let numbers = Vec::from_iter(review.mistakes().iter().map(usize::to_string));
    let how = match numbers.first() {
        None => return review_heading(review, *conclusion, scene.viewer) + "\nNo mistakes.",
        Some(_) if scene.is_character_mode => "Up and Down go to them.".to_owned(),
        Some(first) => format!("To see one: review {first}"),
    };
    format!("[ ] was played.\n* * was better.\nMistakes: {}.\n{how}", numbers.join(", "))
}

pub fn review_page(answer: &ReviewAnswer, viewer: Viewer) -> Page {
    let text = answer
        .turn
        .map_or_else(|| answer.text(viewer), |it| review_text(&answer.review, Some(it), viewer));
    Page { text: viewer.print(|out| out.notices(&text)).into(), may_cover: answer.turn.is_none() }
}

pub fn status(scene: &Scene) -> String {
    match scene.main_pane {
        MainPane::Game { now, .. } => game_status(now, scene),
        MainPane::Review(ReviewAnswer { turn: None, .. }) => "Review: the summary.".to_owned(),
        MainPane::Review(ReviewAnswer { review, turn: Some(turn), .. }) => {
            let verdict = if review.mistakes().contains(turn) { " A mistake." } else { "" };
            format!(
                "Review: {} {turn} of {}.{verdict}",
                unit(review.variant()),
                review.game().move_count()
            )
        }
        MainPane::Menu(_) | MainPane::Waiting { .. } => String::new(),
    }
}

fn game_status(now: &Snapshot, scene: &Scene) -> String {
    let (you, turn) = (scene.viewer.you, now.game.next_mark());
    if let Phase::Over(ending) = now.phase {
        return match ending.outcome() {
            Some(Outcome::Win(mark)) if you == Some(mark) => "You won.".to_owned(),
            Some(Outcome::Win(mark)) => format!("{mark} won."),
            Some(Outcome::Draw) => "It is a draw.".to_owned(),
            None => "The game is cancelled.".to_owned(),
        };
    }
    let clock = now.clock.seconds_left(scene.time).map_or(String::new(), |it| clock(it) + "  ");
    let whose = if you == Some(turn) { "Your turn".to_owned() } else { format!("{turn} to play") };
    let place = match &now.game {
        AnyGame::Standard(_) => String::new(),
        AnyGame::Ultimate(game) => match game.position().allowed() {
            it if it == Cells::ALL || it.members().len() == 1 => format!(", in {}", boards(it)),
            // A list of boards would not fit a narrow window.
            _ => ", in any open board".to_owned(),
        },
    };
    let status = format!("{clock}{whose}{place}.");
    let last = now.game.last_move().map(|it| format!("{status} Last move: {it}."));
    last.filter(|it| it.len() <= scene.size.columns()).unwrap_or(status)
}

fn clock(seconds: u64) -> String {
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// Returns the footer, with as many commands as fit, and the columns of the selected command.
pub fn footer(scene: &Scene, pane: &TextPane) -> (String, Range<usize>) {
    let (lead, mut commands) =
        (instruction(scene, pane), Vec::from_iter(scene.commands.iter().map(|it| &**it)));
    if pane.covers_main_pane || matches!(scene.main_pane, MainPane::Menu(_)) {
        commands.clear();
    }
    let length =
        |commands: &[&str]| lead.len() + commands.iter().map(|it| it.len() + 2).sum::<usize>();
    let may_drop = |&it: &&str| it != "help" && Some(it) != scene.selected.as_deref();
    while length(&commands) >= scene.size.columns()
        && let Some(last) = commands.iter().rposition(may_drop).or(commands.len().checked_sub(1))
    {
        commands.remove(last);
    }
    let (mut footer, mut selected) = (lead.to_owned(), 0..0);
    for command in commands {
        if scene.selected.as_deref() == Some(command) {
            selected = footer.len() + 1..footer.len() + command.len() + 3;
        }
        footer += "  ";
        footer += command;
    }
    if !selected.is_empty() {
        footer.replace_range(selected.start..=selected.start, ">");
        footer.replace_range(selected.end - 1..footer.len().min(selected.end), "<");
    }
    (footer, selected)
}

fn instruction(scene: &Scene, pane: &TextPane) -> &'static str {
    let is_review = matches!(scene.main_pane, MainPane::Review(_)) && scene.page.is_none();
    let is_playing = matches!(scene.main_pane, MainPane::Game { now, .. } if now.turn().and(scene.viewer.you).is_some());
    match scene.main_pane {
        _ if pane.has_more() && (pane.covers_main_pane || is_review) => "Enter shows more.",
        _ if pane.has_more() => "To read on, type next.",
        _ if is_review && (pane.covers_main_pane || !scene.is_character_mode) => {
            "Enter or next goes on, prev back."
        }
        _ if is_review => "The arrows step.",
        _ if pane.covers_main_pane => "Enter closes this.",
        _ if pane.first > 0 && scene.page.is_none() => "For more notices, type prev.",
        _ if is_playing && scene.is_character_mode => "Arrows and Enter, or type a move.",
        MainPane::Game { now, .. } if is_playing => match now.game.variant() {
            Variant::Standard => "Type a position from 1 to 9.",
            Variant::Ultimate => "Type board and cell, as in 53.",
        },
        MainPane::Menu(_) if scene.selected.is_some() => "Choose with the arrows and Enter.",
        MainPane::Menu(_) => "Type one of these.",
        _ if scene.is_character_mode => "Choose:",
        _ => "Type:",
    }
}
