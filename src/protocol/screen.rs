//! One connection's screen: each event in its viewer's style, and the prompt kept in its place.

use super::{Event, Page, Style, Viewer, json, narration};

pub struct Screen {
    pub viewer: Viewer,
    /// The cursor stands after a prompt that has not been answered.
    at_prompt: bool,
}

impl Screen {
    pub fn new(style: Style) -> Screen {
        Screen { viewer: Viewer { style, ..Viewer::default() }, at_prompt: false }
    }

    pub fn show(&mut self, event: &Event, out: &mut Vec<u8>) {
        match event {
            Event::Start { you, .. } => self.viewer.you = *you,
            // It shows nothing, so it must not interrupt the prompt either.
            Event::Renamed(_) => return,
            _ => {}
        }
        let mut page = Page::for_network(out, self.viewer);
        if std::mem::take(&mut self.at_prompt) {
            page.line("");
        }
        match self.viewer.style {
            Style::Classic | Style::Grid => narration::write(&mut page, event),
            Style::Json => json::write(&mut page, event),
        }
    }

    /// Shows the prompt, unless the cursor stands after it already.
    pub fn prompt(&mut self, out: &mut Vec<u8>) {
        if !self.at_prompt && self.viewer.style != Style::Json {
            Page::for_network(out, self.viewer).text(self.viewer.style.text().prompt());
            self.at_prompt = true;
        }
    }

    /// A line has come. The client has echoed its Enter, so the answer needs no new line.
    pub fn line_typed(&mut self) {
        self.at_prompt = false;
    }

    pub fn set_style(&mut self, style: Style, out: &mut Vec<u8>) {
        // A program echoes no Enter, and looks for a line that starts with a brace.
        if style == Style::Json && self.viewer.style != Style::Json {
            Page::for_network(out, self.viewer).line("");
        }
        self.viewer.style = style;
    }
}
