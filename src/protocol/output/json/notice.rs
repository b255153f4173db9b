//! What notices say, as data, so that no client has to read their wording.

use serde::Serialize;
use url::Url;

use super::{
    account::Mine,
    game::{Names, registered},
    record::Record,
};
use crate::{
    game::{Mark, Variant},
    protocol::{AccountNotice, Endpoints, GameNumber, Motd, Notice, VERSION, clock::whole_seconds},
};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum NoticeMessage<'a> {
    Pong,
    Info {
        name: String,
        variant: Variant,
        motd: Option<&'a str>,
        chat: bool,
        rematch: bool,
        page: Option<&'a str>,
        #[serde(flatten)]
        terminal: Terminal<'a>,
        version: &'static str,
        instance: String,
        coach: bool,
        members_only: bool,
    },
    Announcement {
        text: &'a str,
    },
    Invitation {
        room: &'a str,
        link: Option<String>,
        #[serde(flatten)]
        terminal: Terminal<'a>,
    },
    Name {
        name: String,
    },
    Games {
        games: Vec<Listing>,
        total: usize,
        #[serde(flatten)]
        own: Option<Mine<'a>>,
    },
    Moves(Record<'a>),
    Status(Status),
}

/// Where a friend with a terminal connects.
#[derive(Serialize)]
pub struct Terminal<'a> {
    host: Option<&'a str>,
    port: u16,
}

#[derive(Serialize)]
pub struct Listing {
    game: GameNumber,
    variant: Variant,
    #[serde(flatten)]
    names: Names,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    registered: Vec<Mark>,
}

#[derive(Serialize)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum Status {
    Away,
    CutOff { mark: Mark, seconds: u64 },
    Back { mark: Mark },
    Gone { mark: Mark },
    Newcomer { mark: Mark },
    ClaimOpen,
    Hurry { seconds: u64 },
    MoveSoon { seconds: u64 },
    Thinking,
    UltimateProposed,
    RematchOpen { level: Option<u8> },
    RematchAsked,
    RematchDeclined,
    LeftQueue,
    LeftRoom,
    Delayed { seconds: u64 },
    BetweenGames,
    SeatsTaken,
    SeatFree,
    PlayersLeft,
    Stopping { seconds: u64 },
    Saved,
    NotSaved,
    Menu,
    ChatKept,
    ChatToSpectators,
    ConfirmUnregister,
    ChallengeEnded,
}

impl NoticeMessage<'_> {
    pub fn of(notice: &Notice) -> Option<NoticeMessage<'_>> {
        Some(match notice {
            Notice::Pong => NoticeMessage::Pong,
            Notice::Info(info) => NoticeMessage::Info {
                name: info.name.plain(),
                variant: info.variant,
                motd: info.motd.as_ref().map(Motd::as_str),
                chat: info.has_chat,
                rematch: info.has_rematch,
                page: info.endpoints.page.as_ref().map(Url::as_str),
                terminal: Terminal::of(&info.endpoints),
                version: VERSION,
                instance: format!("{:016x}", info.instance),
                coach: info.has_coach,
                members_only: info.is_members_only,
            },
            Notice::Announcement(text) => NoticeMessage::Announcement { text: text.as_str() },
            Notice::NewRoom { room, endpoints, .. } => NoticeMessage::Invitation {
                room: room.as_str(),
                link: endpoints.link_to(room),
                terminal: Terminal::of(endpoints),
            },
            Notice::Moves { game, link, .. } => {
                NoticeMessage::Moves(Record::of(game, link.as_deref()))
            }
            Notice::Named(name) => NoticeMessage::Name { name: name.plain() },
            Notice::Games { newest, total, own } => {
                let games = newest.iter().map(|(game, variant, names)| Listing {
                    game: *game,
                    variant: *variant,
                    names: Names::of(names),
                    registered: registered(names),
                });
                NoticeMessage::Games {
                    games: games.collect(),
                    total: *total,
                    own: own.as_deref().map(Mine::of),
                }
            }
            _ => NoticeMessage::Status(Status::of(notice)?),
        })
    }
}

impl Terminal<'_> {
    fn of(endpoints: &Endpoints) -> Terminal<'_> {
        Terminal {
            host: endpoints.telnet.as_ref().map(|it| it.host.as_str()),
            port: endpoints.port(),
        }
    }
}

impl Status {
    fn of(notice: &Notice) -> Option<Status> {
        Some(match notice {
            Notice::OpponentAway => Status::Away,
            Notice::AbsentWithGrace { mark, grace, .. }
            | Notice::AbsentForNow { mark, kept_for: grace, .. } => {
                Status::CutOff { mark: *mark, seconds: whole_seconds(*grace) }
            }
            Notice::SeatRetaken { mark, .. } => Status::Back { mark: *mark },
            Notice::OpponentLeft(who)
            | Notice::OpponentLeftRoom(who)
            | Notice::OpponentAbsent { who, .. } => Status::Gone { mark: who.mark },
            Notice::Newcomer(who) => Status::Newcomer { mark: who.mark },
            Notice::OfferClaim => Status::ClaimOpen,
            Notice::Hurry(left) => Status::Hurry { seconds: whole_seconds(*left) },
            Notice::MoveSoon(left) => Status::MoveSoon { seconds: whole_seconds(*left) },
            Notice::Thinking => Status::Thinking,
            Notice::VariantOffered(_, Variant::Ultimate) => Status::UltimateProposed,
            Notice::OfferRematch => Status::RematchOpen { level: None },
            Notice::OfferLevel { level, .. } => Status::RematchOpen { level: Some(level.number()) },
            Notice::RematchAsked => Status::RematchAsked,
            Notice::Declined => Status::RematchDeclined,
            Notice::LeftQueue => Status::LeftQueue,
            Notice::OfferRoom(_) => Status::LeftRoom,
            Notice::Delayed(wait) => Status::Delayed { seconds: whole_seconds(*wait) },
            Notice::NoGameYet | Notice::BetweenGames => Status::BetweenGames,
            Notice::SeatsTaken => Status::SeatsTaken,
            Notice::OfferFreeSeat(_) => Status::SeatFree,
            Notice::PlayersLeft | Notice::RoomEmpty => Status::PlayersLeft,
            Notice::Stopping(grace) => Status::Stopping { seconds: whole_seconds(*grace) },
            Notice::SavingResumed | Notice::RoomSaved(_) => Status::Saved,
            Notice::SavingFailed | Notice::LastSaveFailed(_) | Notice::RoomNotStored => {
                Status::NotSaved
            }
            Notice::BackAtMenu => Status::Menu,
            Notice::ChatKept(_) => Status::ChatKept,
            Notice::OnlySpectatorsHear => Status::ChatToSpectators,
            Notice::Account(notice) => match **notice {
                AccountNotice::ConfirmUnregister(_) => Status::ConfirmUnregister,
                AccountNotice::ChallengeEnded { .. } => Status::ChallengeEnded,
                _ => return None,
            },
            _ => return None,
        })
    }
}
