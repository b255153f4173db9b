//! One player in the lobby, and what their requests mean there.

use std::task::{Context as TaskContext, Poll, ready};

use futures::StreamExt;

use crate::{
    net::Player,
    protocol::{Goodbye, Notice, Refusal, Venue},
    server::{
        context::Context,
        messages::{Feed, Route},
    },
    session::Request,
};

pub struct Guest {
    pub player: Box<Player>,
    pub place: Place,
}

pub enum Place {
    Resting,
    Waiting { venue: Venue, has_returned: bool },
    Watching(Feed),
}

/// Why a guest is leaving their place.
pub enum Exit {
    To(Route),
    Out(Goodbye),
}

impl Guest {
    /// Permites on what a spectator's table has said, and answers requests that leave the guest
    /// where they are.
    pub fn poll_exit(
        &mut self,
        cx: &mut TaskContext,
        context: &Context,
        is_stopping: bool,
    ) -> Poll<Exit> {
        while let Place::Watching(feed) = &mut self.place
            && let Poll::Ready(event) = feed.events.poll_next_unpin(cx)
        {
            match event {
                Some(Ok(event)) => self.player.session.tell_from_feed(event),
                Some(Err(_lagged)) => {}
                None if is_stopping => return Poll::Ready(Exit::Out(Goodbye::Stopping)),
                None => {
                    self.player.session.tell(Notice::PlayersLeft);
                    return Poll::Ready(Exit::To(Route::Nowhere));
                }
            }
        }
        loop {
            let request = ready!(std::pin::pin!(self.player.request()).poll(cx));
            match self.answer(request, context, is_stopping) {
                Ok(Some(exit)) => return Poll::Ready(exit),
                Ok(None) => {}
                Err(refusal) => self.player.session.tell(refusal),
            }
        }
    }

    fn answer(
        &mut self,
        request: Request,
        context: &Context,
        is_stopping: bool,
    ) -> Result<Option<Exit>, Refusal> {
        match request {
            Request::Move(_) | Request::Resign => return Err(Refusal::NotPlaying),
            Request::Rematch => return Err(Refusal::NoOpponent),
            Request::Hint => return Err(Refusal::NoHint),
            Request::Renamed => {}
            Request::Games => self.player.session.tell(context.directory.newest()),
            Request::Say(text) => {
                let Place::Watching(feed) = &self.place else { return Err(Refusal::NobodyToHear) };
                let gallery = feed.gallery.upgrade().ok_or(Refusal::NobodyToHear)?;
                // The speaker is a receiver too, so this cannot fail.
                let _ = gallery.send(self.player.session.speak(text, tokio::time::Instant::now())?);
            }
            Request::Go(_) if is_stopping => return Err(Refusal::Stopping),
            Request::Go(destination) => {
                return Ok(Some(Exit::To(Route::to(destination, &context.directory, None)?)));
            }
            Request::Leave(goodbye) => return Ok(Some(Exit::Out(goodbye))),
        }
        Ok(None)
    }
}
