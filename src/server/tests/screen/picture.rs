//! The README's picture is what the server draws. `UPDATE_PICTURE=1 cargo test picture` renews it.

use std::{env, fs};

use vt100::{Cell, Color};

use super::{tty::*, *};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/screen.svg");
const COLUMNS: u16 = 80;
const ROWS: u16 = 19;
/// The pixels of one cell.
const WIDTH: u16 = 9;
const HEIGHT: u16 = 18;
const BACKGROUND: &str = "#16181d";

#[tokio::test(start_paused = true)]
async fn the_picture_in_the_readme_is_up_to_date() {
    let world = World::new();
    let mut ann =
        world.screen_of(Kind::Telnet, (COLUMNS, ROWS + 1), "name Ann\nplay ultimate").await;
    let mut bob = world.menu("name Bob\nplay ultimate").await;
    bob.send("say good luck").await;
    ann.enter("say mind board 4").await;
    play_both(&mut ann, &mut bob, LONG_GAME).await;
    bob.send("say your move").await;
    wait(18).await;
    ann.press("say one mo").await;
    if env::var_os("UPDATE_PICTURE").is_some() {
        fs::write(PATH, svg(ann.screen())).unwrap();
    }
    assert_eq!(fs::read_to_string(PATH).unwrap().replace('\r', ""), svg(ann.screen()));
}

fn svg(screen: &vt100::Screen) -> String {
    let (width, height) = ((COLUMNS + 2) * WIDTH, (ROWS + 1) * HEIGHT);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
         viewBox='0 0 {width} {height}' font-family='monospace' font-size='15'>\n\
         <rect width='100%' height='100%' rx='8' fill='{BACKGROUND}'/>\n"
    );
    for row in 0..ROWS {
        let cells = Vec::from_iter((0..COLUMNS).map(|it| (it, screen.cell(row, it).unwrap())));
        for run in cells.chunk_by(|a, b| paint(a.1) == paint(b.1)) {
            svg += &draw_run(row, run);
        }
    }
    let (row, column) = screen.cursor_position();
    svg + &block(row, column, 1, "#d8dee9") + "</svg>\n"
}

/// Cells of one paint. Each character has its own place, so that any font lines up.
fn draw_run(row: u16, run: &[(u16, &Cell)]) -> String {
    let (color, is_bold, is_reversed) = paint(run[0].1);
    let marked = || run.iter().filter(|(_, cell)| !cell.contents().trim().is_empty());
    let text = String::from_iter(marked().map(|(_, cell)| cell.contents()));
    if text.is_empty() {
        return String::new();
    }
    let places = Vec::from_iter(marked().map(|(column, _)| ((column + 1) * WIDTH).to_string()));
    format!(
        "{}<text x='{}' y='{}' fill='{}'{}>{}</text>\n",
        if is_reversed { block(row, run[0].0, run.len() as u16, color) } else { String::new() },
        places.join(" "),
        row * HEIGHT + HEIGHT * 5 / 4,
        if is_reversed { BACKGROUND } else { color },
        if is_bold { " font-weight='bold'" } else { "" },
        text.replace('<', "&lt;"),
    )
}

fn block(row: u16, column: u16, length: u16, color: &str) -> String {
    let (x, y, width) = ((column + 1) * WIDTH, row * HEIGHT + HEIGHT / 2, length * WIDTH);
    format!("<rect x='{x}' y='{y}' width='{width}' height='{HEIGHT}' fill='{color}'/>\n")
}

/// The colour as xterm shows it, and whether the cell is bold and reversed.
fn paint(cell: &Cell) -> (&'static str, bool, bool) {
    let color = match cell.fgcolor() {
        Color::Default => "#d8dee9",
        Color::Idx(28) => "#008700",
        Color::Idx(32) => "#0087d7",
        Color::Idx(166) => "#d75f00",
        other => panic!("add {other:?} here"),
    };
    (color, cell.bold(), cell.inverse())
}
