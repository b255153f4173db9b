//! The styles that a connection can be in.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Classic,
    Grid,
    Json,
}

impl Style {
    pub const ALL: [Style; 3] = [Style::Classic, Style::Grid, Style::Json];

    pub fn name(self) -> &'static str {
        match self {
            Style::Classic => "classic",
            Style::Grid => "grid",
            Style::Json => "json",
        }
    }
}
