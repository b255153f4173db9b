//! The notices about accounts, and their words.

use std::sync::Arc;

use super::{
    help,
    notice::Keeping,
    phrases::{did, duration},
    printer::{COLUMNS, Viewer},
};
use crate::{
    game::Variant,
    protocol::{
        AccountId, Endpoints, GameStatus, Key, Name, Overview, OwnGame, Paged, PlayedGame,
        Standing, Style, WhoIsOn, variant_name,
    },
};

/// Any further games that wait are only counted.
const MAX_SENTENCES: usize = 4;

#[derive(Clone, Debug)]
pub enum AccountNotice {
    Registered(NewKey),
    KeyReplaced(NewKey),
    /// The games are those that wait for the account, or have unread chat.
    LoggedIn(Name, Vec<OwnGame>),
    LoggedOut,
    ConfirmUnregister(Name),
    StillRegistered,
    Unregistered,
    /// What has happened in the account's other rooms.
    News(Vec<OwnGame>),
    /// The player is in the room of a challenge, and waits for this opponent.
    AwaitsOpponent(Name),
    StartsWithBoth,
    /// The player has turned down this challenge, or taken it back.
    Declined(OwnGame),
    /// The room that the player is in has ended, because of this opponent.
    ChallengeEnded {
        by: Name,
        is_deleted: bool,
    },
    Blocked {
        name: Name,
        is_blocked: bool,
    },
    Who(WhoIsOn),
    /// The player's own row comes with its place, if they have one.
    Standings {
        variant: Variant,
        rows: Paged<Standing>,
        own: Option<(usize, Standing)>,
    },
    History {
        of: AccountId,
        games: Paged<Arc<PlayedGame>>,
        endpoints: Endpoints,
    },
    /// Only a screen shows this, in its menu.
    Overview(Overview),
}

/// An account's key, at the one time that it is shown.
#[derive(Clone, Debug)]
pub struct NewKey {
    pub name: Name,
    pub key: Key,
    pub link: Option<String>,
    pub keeping: Keeping,
}

impl AccountNotice {
    pub(super) fn text(&self, viewer: Viewer) -> String {
        use AccountNotice::*;
        match self {
            // A program has the same as data.
            Who(_) | Standings { .. } | History { .. } if viewer.style == Style::Json => "".into(),
            Registered(new) => new.text(&format!("The name {} is now yours.", new.name.plain())),
            KeyReplaced(new) => new.text("Your old key no longer works."),
            LoggedIn(name, games) => {
                let waiting = match &games[..] {
                    [] => "Nothing waits for you. Type games, who, or challenge and a name.".into(),
                    _ => summary(games, viewer),
                };
                format!("You are logged in as {}.\n{waiting}", name.plain())
            }
            LoggedOut if viewer.must_log_in => format!("You are logged out.\n{}", help::LOGIN),
            LoggedOut => "You are logged out, and play as a guest.".into(),
            ConfirmUnregister(name) => format!(
                "That deletes {} for good, with its results and its games.\n\
                 Type yes to do that. Anything else keeps the account.",
                name.plain()
            ),
            StillRegistered => "Your account is kept.".into(),
            Unregistered if viewer.must_log_in => "Your account is deleted.".into(),
            Unregistered => "Your account is deleted, and you play as a guest.".into(),
            News(games) if viewer.style == Style::Json || viewer.is_bell_off => {
                summary(games, viewer)
            }
            News(games) => summary(games, viewer) + "\x07",
            AwaitsOpponent(name) => format!(
                "The game starts when {0} comes. Type leave to do something else,\n\
                 or to take the challenge back, type: decline {0}",
                name.plain()
            ),
            StartsWithBoth => {
                "This game has a clock, so it starts when you are both connected.".into()
            }
            Declined(game) if game.status == GameStatus::Challenged => {
                format!("You have declined the challenge of {}.", opponent(game, viewer))
            }
            Declined(game) => format!("Your challenge with {} is off.", opponent(game, viewer)),
            ChallengeEnded { by, is_deleted: true } => {
                format!("The account {} has been deleted, so this room ends.", by.plain())
            }
            ChallengeEnded { by, .. } => {
                format!("{} has declined the game, so this room ends.", by.plain())
            }
            Blocked { name, is_blocked: true } => {
                format!("You get no challenges or chat from {}.", name.plain())
            }
            Blocked { name, .. } => format!("{} is not blocked.", name.plain()),
            Who(who) => who_is_on(who, viewer),
            Standings { variant, rows, own } => standings(*variant, rows, own.as_ref(), viewer),
            History { of, games, endpoints } => history(*of, games, endpoints, viewer),
            Overview(_) => "".into(),
        }
    }
}

impl NewKey {
    fn text(&self, opening: &str) -> String {
        let link = self.link.as_ref().map(|it| format!("Or open this in a browser:\n  {it}\n"));
        let keeping = match self.keeping {
            Keeping::Saved => "",
            Keeping::Unsaved => "The server cannot save just now, so a restart may undo this.",
            _ => "This server stores nothing, so your account ends when it stops.",
        };
        format!(
            "{opening} To come back, type this line:\n  login {}\n{}\
             Write it down now: it is shown only once. Whoever has it can play as you.\n{keeping}",
            self.key,
            link.unwrap_or_default()
        )
    }
}

/// The games as sentences, and what to type about them.
fn summary(games: &[OwnGame], viewer: Viewer) -> String {
    let told = games.iter().take(MAX_SENTENCES).map(|it| sentence(it, viewer) + &unread(it));
    let mut sentences = Vec::from_iter(told);
    if let more @ 1.. = games.len() - sentences.len() {
        sentences.push(format!("And {more} more."));
    }
    let mut lines: Vec<String> = Vec::new();
    for sentence in sentences {
        match lines.last_mut().filter(|line| line.len() + sentence.len() + 3 <= COLUMNS) {
            Some(line) => *line += &format!(" {sentence}"),
            None => lines.push(sentence),
        }
    }
    if games.iter().any(|it| it.status.is_due()) {
        lines.push("Type resume for the game that has waited longest, or games for all.".into());
    }
    lines.join("\n")
}

pub(super) fn sentence(game: &OwnGame, viewer: Viewer) -> String {
    let who = opponent(game, viewer);
    let what = match game.game.variant() {
        Variant::Standard => "a standard game",
        Variant::Ultimate => "ultimate",
    };
    let clock = game.clock.map_or(String::new(), |it| format!(", {} a move", duration(it)));
    let given = if game.game.move_count() > 0 { ", unrated" } else { "" };
    match game.status {
        GameStatus::YourTurn => format!("Your turn against {who}."),
        GameStatus::Challenged => format!("{who} challenges you to {what}{clock}{given}."),
        GameStatus::Offered => format!("{who} would like a rematch."),
        GameStatus::Awaited => format!("{who} is waiting for you."),
        GameStatus::TheirTurn => format!("Waiting for {who} to move."),
        GameStatus::Sent => format!("You have challenged {who} to {what}."),
        GameStatus::Waiting if game.opponent.is_some() => format!("Not started, against {who}."),
        GameStatus::Waiting => format!("Waiting in room {}.", game.room.as_str()),
        GameStatus::Won => format!("You won against {who}."),
        GameStatus::Lost => format!("You lost against {who}."),
        GameStatus::Drawn => format!("You drew against {who}."),
        GameStatus::Cancelled => format!("Cancelled, against {who}."),
        GameStatus::Declined => format!("{who} has declined your challenge."),
    }
}

fn opponent(game: &OwnGame, viewer: Viewer) -> String {
    game.opponent.as_ref().map_or("nobody".to_owned(), |name| person(name, viewer))
}

/// These notices show an account's name without its star, and mark a guest's name instead.
fn person(name: &Name, viewer: Viewer) -> String {
    match name {
        Name::Guest(_) => name.plain(),
        _ if viewer.muted => "Someone".to_owned(),
        Name::Chosen(_) => format!("{name} (guest)"),
        _ => name.plain(),
    }
}

fn unread(game: &OwnGame) -> String {
    match game.unread {
        0 => String::new(),
        1 => " 1 line of chat.".to_owned(),
        count => format!(" {count} lines of chat."),
    }
}

/// The part of `games` that comes before the public ones.
pub(super) fn own_games(games: &Paged<OwnGame>, viewer: Viewer) -> String {
    if games.items.is_empty() {
        return "You have no games of your own. Type invite, or challenge and a name.\n".to_owned();
    }
    let rows = games.numbered().map(|(number, it)| {
        let names_variant = matches!(it.status, GameStatus::Challenged | GameStatus::Sent);
        let is_ultimate = it.game.variant() == Variant::Ultimate && !names_variant;
        let label = if is_ultimate { " Ultimate." } else { "" };
        format!("{number:2}. {}{label}{}\n", sentence(it, viewer), unread(it))
    });
    format!("{}Type resume and a number.{}\n", String::from_iter(rows), more("games", games))
}

fn who_is_on(WhoIsOn { accounts, guests, waiting }: &WhoIsOn, viewer: Viewer) -> String {
    let rows = accounts.items.iter().map(|it| {
        format!("{}{}\n", it.name.plain(), if it.is_playing { " (playing)" } else { "" })
    });
    let queue = waiting.iter().map(|(name, variant)| {
        format!("{} waits in the queue for {}.\n", person(name, viewer), variant_name(*variant))
    });
    let heading = match accounts.items.len() {
        0 => "Nobody is logged in.".to_owned(),
        _ => format!("Logged in:{}", more("who", accounts)),
    };
    let guests = if *guests == 1 { "1 guest is".into() } else { format!("{guests} guests are") };
    format!(
        "{heading}\n{}{guests} connected.\n{}",
        String::from_iter(rows),
        String::from_iter(queue)
    )
}

fn standings(
    variant: Variant,
    rows: &Paged<Standing>,
    own: Option<&(usize, Standing)>,
    viewer: Viewer,
) -> String {
    let variant = variant_name(variant);
    if rows.items.is_empty() {
        return format!("There are no standings in {variant}. They count games between accounts.");
    }
    let row = |(place, Standing { name, won, drawn, lost, rating }): (usize, &Standing)| {
        let name = name.plain();
        match viewer.style {
            Style::Words => {
                format!(
                    "{place}. {name}: won {won}, drawn {drawn}, lost {lost}, rating {rating}.\n"
                )
            }
            _ => format!("{place:5} {rating:6} {won:5} {drawn:5} {lost:5}  {name}\n"),
        }
    };
    let own = own.map(|(place, it)| (*place, it));
    let own = own.filter(|(place, _)| rows.numbered().all(|(shown, _)| shown != *place));
    let heading =
        if viewer.style == Style::Words { "" } else { "Place Rating   Won Drawn  Lost  Name\n" };
    format!(
        "Standings in {variant}.{}\n{heading}{}",
        more(&format!("standings {variant}"), rows),
        String::from_iter(rows.numbered().chain(own).map(row))
    )
}

/// A link is one line however long, so that it can be pasted.
fn history(
    of: AccountId,
    games: &Paged<Arc<PlayedGame>>,
    endpoints: &Endpoints,
    viewer: Viewer,
) -> String {
    if games.items.is_empty() {
        return "You have finished no game against a person yet.".to_owned();
    }
    let rows = games.items.iter().map(|played| {
        let (you, game) = (played.side_of(of), &played.game);
        let day = &humantime::format_rfc3339_seconds(played.ended).to_string()[..10];
        let result = match GameStatus::after(played.ending, you) {
            GameStatus::Won => "Won",
            GameStatus::Lost => "Lost",
            _ => "Drew",
        };
        let (who, variant) =
            (person(&played.names[you.other()], viewer), variant_name(game.variant()));
        let how = played.ending.dropout_and_cause().map(|(by, it)| format!(" {by} {}.", did(it)));
        let link = endpoints.link_to_game(game);
        let link = link.unwrap_or_else(|| format!("review {variant} from {}", game.record()));
        format!("{day} {result} as {you} against {who}.{}\n  {link}\n", how.unwrap_or_default())
    });
    let advice = match viewer.is_coach_off {
        true => "This server has no reviews.",
        false => "Paste a game's second line here to review it.",
    };
    format!("{}{advice}{}", String::from_iter(rows), more("history", games))
}

/// How to get the page after this one, if there is one.
fn more<T>(command: &str, Paged { number, pages, .. }: &Paged<T>) -> String {
    let next =
        format!("\nThis is page {number} of {pages}. For the next, type: {command} {}", number + 1);
    if number < pages { next } else { String::new() }
}
