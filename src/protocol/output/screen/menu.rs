//! The entries of the screen's menu.

use std::borrow::Cow;

use super::scene::ROWS_AROUND_A_MENU;
use crate::{
    game::Variant,
    protocol::{Overview, Viewer, WindowSize, output::account_text::sentence},
};

/// A command, and what it does.
pub type MenuEntry = (Cow<'static, str>, Cow<'static, str>);

/// With an account, the menu starts with as much of its `overview` as the window has room for.
pub fn menu(overview: Option<&Overview>, viewer: Viewer, size: WindowSize) -> Vec<MenuEntry> {
    if viewer.must_log_in {
        let entries = [("login KEY", "for members only, within a minute"), ("quit", "disconnect")];
        return entries.map(|(command, summary)| (command.into(), summary.into())).into();
    }
    let variant = match viewer.next.variant() {
        Variant::Standard => ("ultimate", "change to nine boards"),
        Variant::Ultimate => ("standard", "change to one board"),
    };
    let start = [
        ("play", "a game against anyone"),
        ("bot", "play the computer"),
        ("room", "invite a friend"),
    ];
    let help = ("help", "the other commands");
    let rest: &[_] = match overview {
        None => &[
            ("room NAME", "join a friend"),
            variant,
            ("watch", "watch a game"),
            ("rules", "how to play"),
            help,
            ("quit", "disconnect"),
        ],
        Some(_) => &[
            variant,
            ("games", "all your games"),
            ("who", "all who are on"),
            ("standings", "results and ratings"),
            help,
        ],
    };
    let fixed =
        start.iter().chain(rest).map(|&(command, summary)| (command.into(), summary.into()));
    let rows = size.rows().saturating_sub(ROWS_AROUND_A_MENU + start.len() + rest.len());
    overview
        .map_or(Vec::new(), |it| own_entries(it, rows, viewer))
        .into_iter()
        .chain(fixed)
        .collect()
}

/// The account's games, and then the other accounts that are on. Up to a third of the `rows` is
/// kept for those accounts.
fn own_entries(
    Overview { games, others }: &Overview,
    rows: usize,
    viewer: Viewer,
) -> Vec<MenuEntry> {
    let games = games.iter().take(rows - others.len().min(rows / 3)).zip(1..);
    let games =
        games.map(|(it, number)| (format!("resume {number}").into(), sentence(it, viewer).into()));
    let others = others.iter().filter(|_| !viewer.muted).map(|it| {
        let summary = if it.is_playing { "(playing)" } else { "(on now)" };
        (format!("challenge {}", it.name).into(), summary.into())
    });
    games.chain(others).take(rows).collect()
}
