//! The bookkeeping for a table's current game: its number, listing, metrics and log line.

use std::{mem, sync::Arc};

use tokio::time::Instant;
use tracing::debug;

use crate::{
    game::ByMark,
    protocol::{Ending, GameNumber, PlayerId, View},
    server::{context::Context, directory::TableId},
};

pub struct GameRecord {
    number: GameNumber,
    began: Instant,
    has_proposed_variant: bool,
    context: Arc<Context>,
}

impl GameRecord {
    /// The number is 0 until the first [`GameRecord::start`].
    pub fn new(context: Arc<Context>) -> GameRecord {
        GameRecord { number: 0, began: Instant::now(), has_proposed_variant: false, context }
    }

    pub fn number(&self) -> GameNumber {
        self.number
    }

    pub fn start(&mut self) {
        (self.number, self.began) = (self.context.next_game_number(), Instant::now());
        self.has_proposed_variant = false;
        self.context.metrics.game_started();
        debug!(game = self.number, "game started");
    }

    /// Puts the game on the public list, or brings its names there up to date.
    pub fn list(&self, view: &View, table: TableId) {
        self.context.directory.list(view, table);
    }

    /// Notes that a player is told of the other's variant. True only the first time in a game.
    pub fn note_proposal(&mut self) -> bool {
        !mem::replace(&mut self.has_proposed_variant, true)
    }

    pub fn end(&self, view: &View, guests: ByMark<Option<PlayerId>>, ending: Ending) {
        self.context.directory.unlist(view);
        self.context.metrics.game_ended(ending);
        self.context.game_log.record(view, guests, ending, self.began.elapsed());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::server::Config;

    #[test]
    fn each_game_has_a_new_number_and_one_proposal() {
        let mut record = GameRecord::new(Arc::new(Context::new(Config::DEFAULT)));
        for number in [1, 2] {
            record.start();
            assert_eq!(record.number(), number);
            assert_eq!([(); 2].map(|()| record.note_proposal()), [true, false]);
        }
    }
}
