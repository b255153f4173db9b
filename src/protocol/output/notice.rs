//! Everything else that the server says. A line fits 80 columns, and says what to type next.

use std::{borrow::Cow, sync::Arc, time::Duration};

use super::{
    account_text::{self, AccountNotice},
    advice::{self, ReviewAnswer},
    game_text::words,
    help,
    phrases::{Called, Who, coordinates, duration},
    printer::Viewer,
};
use crate::{
    game::{AnyGame, Board, ByMark, Candidate, Cell, Hint, Level, Mark, Move, Variant, ultimate},
    protocol::{
        ChatText, Definition, Endpoints, GameNumber, Info, Key, Motd, Name, OwnGame, OwnSeat,
        Paged, Peek, RoomName, Score, Seated, Snapshot, Style, Typo, ULTIMATE_RULES,
        clock::whole_seconds, variant_name,
    },
};

/// The most rows of games in an answer, so that a player's own stay on a screen of 24 rows.
const GAMES_ROWS: usize = 21;

type PublicGame = (GameNumber, Variant, ByMark<Name>);

#[derive(Clone, Debug)]
pub enum Notice {
    // From the host.
    Motd(Motd),
    Announcement(ChatText),
    // Answers to what the player typed.
    Help { usable: Vec<&'static Definition>, expects_a_turn: bool },
    HelpOnAll(Vec<&'static Definition>),
    HelpOn(&'static Definition),
    HelpOnLogin,
    Menu,
    BackAtMenu,
    Typo { typo: Typo, may_chat: bool },
    StyleSet,
    SmallBoard(Arc<ultimate::Game>, Cell),
    ColorSet,
    BellSet,
    Named(Name),
    MuteSet,
    Analysis { board: Board, may_advise: bool },
    Candidates(Arc<ultimate::Game>, Option<Vec<Candidate>>),
    Hint(GameNumber, Hint),
    Review(Box<ReviewAnswer>),
    CoachIsBusy,
    NoDecisiveTurn,
    Undone(Move),
    Moves { game: AnyGame, chosen: Variant, link: Option<String> },
    Thinking,
    Time { turn: Mark, left: Option<Duration>, per_move: Option<Duration> },
    Games { newest: Vec<PublicGame>, total: usize, own: Option<Box<Paged<OwnGame>>> },
    Account(Box<AccountNotice>),
    NewRoom { room: RoomName, endpoints: Box<Endpoints>, has_expired: bool },
    InvitationExpired,
    InvitedBy(Seated),
    Delayed(Duration),
    StillWaiting,
    AlreadyPlaying,
    RematchAsked,
    Declined,
    StillHere,
    // Answers that only JSON has.
    Pong,
    Info(Box<Info>),
    Peek(Box<PeekAnswer>),
    // Variants.
    VariantSet(Variant),
    UltimateRules,
    OfferUltimate,
    VariantOffered(Seated, Variant),
    VariantTakesBoth(Variant),
    // Typing ahead.
    Queued(usize),
    QueuedTypo { typo: Typo, may_chat: bool },
    WasQueued,
    Dropped(usize),
    QuitQueued,
    InputEnded,
    // News from the match.
    OpponentArrived,
    OpponentAway,
    LeftQueue,
    LeftQueueToReview,
    Hurry(Duration),
    MoveSoon(Duration),
    NeedsLineEnd,
    Key(Key),
    RoomKept(Duration, Keeping),
    RoomNotKept,
    RoomEnded,
    SeatKept { key: Option<Key>, keeping: Keeping, is_replaceable: bool },
    AbsentWithGrace { mark: Mark, name: Name, grace: Duration },
    AbsentForNow { mark: Mark, name: Name, kept_for: Duration },
    SeatRetaken { mark: Mark, name: Name },
    Newcomer(Seated),
    OfferClaim,
    Score { names: ByMark<Name>, score: Score },
    OpponentLeft(Seated),
    OpponentLeftRoom(Seated),
    OpponentAbsent { who: Seated, is_replaceable: bool },
    ChatKept(Keeping),
    Skipped,
    // For spectators.
    NoGameYet,
    BetweenGames,
    SeatsTaken,
    OnlySpectatorsHear,
    OfferFreeSeat(RoomName),
    RoomEmpty,
    PlayersLeft,
    // The store, and stopping.
    SavingFailed,
    SavingResumed,
    RoomSaved(Option<Key>),
    LastSaveFailed(Option<Key>),
    RoomNotStored,
    RoomRolledBack,
    Stopping(Duration),
    // What to type after a game.
    OfferRematch,
    OfferLevel { level: Level, is_harder: bool },
    OfferReview,
    ResignedEarly,
    OfferNewGame,
    OfferRoom(RoomName),
}

/// What `peek` has found.
#[derive(Clone, Debug)]
pub struct PeekAnswer {
    pub peek: Peek,
    /// `None` if there is no such room or seat.
    pub snapshot: Option<Arc<Snapshot>>,
    /// A key shows the room as its seat sees it, and a name as a spectator does.
    pub seat: Option<OwnSeat>,
    /// How many lines of chat wait for that seat's absent member.
    pub unread: u8,
}

/// For how long a player can count on what they leave in a room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keeping {
    /// Only while somebody is connected.
    WhileConnected,
    /// The server has no store.
    UntilRestart,
    /// The store is failing just now.
    Unsaved,
    Saved,
}

impl Notice {
    /// One or more lines, without their `* `.
    pub(super) fn text(&self, viewer: Viewer) -> Cow<'static, str> {
        use Notice::*;
        let who = |mark: &Mark, name| Who { mark: *mark, name, viewer };
        match self {
            Motd(motd) => motd.as_str().to_owned().into(),
            Announcement(text) => format!("The host says: {}", text.as_str()).into(),
            Help { usable, expects_a_turn } => help::short(usable, *expects_a_turn, viewer).into(),
            HelpOnAll(commands) => help::all(commands, viewer).into(),
            HelpOn(command) => help::one(command, viewer).into(),
            HelpOnLogin => help::LOGIN.into(),
            Menu | BackAtMenu if viewer.must_log_in => help::LOGIN.into(),
            Menu | BackAtMenu => help::MENU.into(),
            Typo { typo, may_chat } => help::typo(*typo, *may_chat, false, viewer).into(),
            StyleSet if viewer.style == Style::Screen => {
                "To go back to scrolling text, type: style classic".into()
            }
            StyleSet => {
                format!("The style is {}. {}", viewer.style.name(), help::how_to_move(viewer))
                    .into()
            }
            SmallBoard(game, board) => {
                viewer.print(|out| words::small_board(out, game.position(), *board)).into()
            }
            ColorSet if viewer.color => "Colour is on.".into(),
            ColorSet => "Colour is off.".into(),
            BellSet if viewer.is_bell_off => "The bell is off.".into(),
            BellSet => "The bell is on.".into(),
            Named(name) => format!("Your name is now {name}.").into(),
            MuteSet if viewer.muted => "Chat and names are muted. Type mute again to undo.".into(),
            MuteSet => "You hear chat again.".into(),
            Analysis { board, may_advise } => advice::analysis(*board, *may_advise, viewer).into(),
            Candidates(game, all) => advice::candidates(game, all.as_deref(), viewer).into(),
            Hint(_, hint) => advice::hint(hint, viewer).into(),
            Review(answer) => answer.text(viewer).into(),
            CoachIsBusy => "The computer is busy. Your answer will follow.".into(),
            NoDecisiveTurn => {
                "No single turn of yours decided that game, so this one starts where your\n\
                 chances began to fall."
                    .into()
            }
            Undone(Move { board: None, cell }) => {
                format!("You took back {}.", coordinates(*cell, viewer.style)).into()
            }
            Undone(undone) => format!("You took back {undone}.").into(),
            Moves { game, chosen, link } => moves(game, *chosen, link.as_deref(), viewer).into(),
            Thinking => "The computer is thinking. That costs you no time.".into(),
            Time { turn, left, per_move } => match (*left, *per_move) {
                (Some(left), _) if viewer.you == Some(*turn) => Hurry(left).text(viewer),
                (Some(left), _) => format!("{turn} has {} left to move.", duration(left)).into(),
                (None, Some(time)) => {
                    format!("The computer has no clock. You get {} a move.", duration(time)).into()
                }
                (None, None) => "This game has no clock.".into(),
            },
            Games { newest, total, own } => {
                let own =
                    own.as_ref().map_or(String::new(), |it| account_text::own_games(it, viewer));
                let room = GAMES_ROWS.saturating_sub(own.lines().count()).min(newest.len());
                (own + &games(&newest[..room], *total, viewer)).into()
            }
            Account(notice) => notice.text(viewer).into(),
            NewRoom { room, endpoints, has_expired } => {
                let opening =
                    if *has_expired { "To play anew, ask" } else { "This room is new. Ask" };
                format!("{opening} a friend to {}", invitation(room, endpoints)).into()
            }
            InvitationExpired => {
                "If there was a game in this room, it has expired. If not, check the name.".into()
            }
            InvitedBy(who) => format!(
                "This is the invitation of {}, and you have the friend's seat.\n\
                 If you sent it, do not move: type back and the key that you got then.",
                who.label(viewer)
            )
            .into(),
            Delayed(wait) => format!(
                "Too many games were cancelled from your address, so you may wait {}s.\n\
                 There is no wait for room, bot, or an opponent at your own address.",
                whole_seconds(*wait)
            )
            .into(),
            StillWaiting => "You are waiting there already. Type bot to play the computer.".into(),
            AlreadyPlaying => "You are in a public game already. Type board to see it.".into(),
            RematchAsked => {
                "You asked for a rematch. It starts when your opponent asks too.".into()
            }
            Declined => "You have said no. Type play for a new opponent, or quit.".into(),
            StillHere => "Yes, the server is here.".into(),
            Pong | Info(_) | Peek(_) => "".into(),

            VariantSet(variant) => {
                format!("You have chosen {} for your next game.", variant_name(*variant)).into()
            }
            UltimateRules => ULTIMATE_RULES.into(),
            OfferUltimate => {
                "Two draws in a row. For a game that is harder to draw, type: variant ultimate"
                    .into()
            }
            VariantOffered(who, variant) => {
                let boards =
                    if *variant == Variant::Ultimate { "nine boards" } else { "one board" };
                let (who, name) = (who.label(viewer), variant_name(*variant));
                format!("{who} would like {boards}. To agree, type: variant {name}").into()
            }
            VariantTakesBoth(variant) => format!(
                "Your opponent has to choose {} too, and has been told how.",
                variant_name(*variant)
            )
            .into(),

            Queued(count) => {
                format!("Queued for your turn ({count} in all). Type cancel to undo.").into()
            }
            QueuedTypo { typo, may_chat } => help::queued_typo(*typo, *may_chat, viewer).into(),
            WasQueued => "That was the answer to a line that you had queued.".into(),
            Dropped(0) => "Nothing is queued.".into(),
            Dropped(1) => "Dropped 1 queued line.".into(),
            Dropped(count) => format!("Dropped {count} queued lines.").into(),
            QuitQueued => {
                "You will leave after your queued lines. Type quit again to go now.".into()
            }
            InputEnded => "Your input has ended. You stay until a move is needed from you.".into(),

            OpponentArrived if viewer.style == Style::Json || viewer.is_bell_off => {
                "An opponent is here.".into()
            }
            OpponentArrived => "An opponent is here.\x07".into(),
            OpponentAway => {
                "Your opponent seems to be away. Type play to wait for someone else.".into()
            }
            LeftQueue => "You seem to be away, so you left the queue. Type play to rejoin.".into(),
            LeftQueueToReview => "You have left the queue for this. Type play to rejoin.".into(),
            Hurry(left) => format!("You have {} left to move.", duration(*left)).into(),
            MoveSoon(left) => format!(
                "Your opponent is waiting. Move within {}, or the game may be cancelled.",
                duration(*left)
            )
            .into(),
            NeedsLineEnd => "What you typed needs a line end: press Enter, or send \\n.".into(),
            Key(key) => format!("If you are cut off, reconnect and type: back {key}").into(),
            RoomKept(time, Keeping::Saved) => format!(
                "You can both come and go. The room is kept for {} after a visit.",
                duration(*time)
            )
            .into(),
            RoomKept(time, _) => format!(
                "You can both come and go. The room is kept for {}, or until a restart.",
                duration(*time)
            )
            .into(),
            RoomNotKept => {
                "Too many rooms are kept already, so this one ends once nobody is connected.".into()
            }
            RoomEnded => "This room is not kept, so it ends now that nobody is in it.".into(),
            SeatKept { key, keeping, is_replaceable } => {
                format!("{}To return, type{}", seat_kept(*keeping, *is_replaceable), back(*key))
                    .into()
            }
            AbsentWithGrace { mark, name, grace } => {
                let (who, grace) = (who(mark, name), duration(*grace));
                format!("{who} lost the connection, and has {grace} to come back.").into()
            }
            AbsentForNow { mark, name, .. } => {
                format!("{} is not here now, and can come back later.", who(mark, name)).into()
            }
            SeatRetaken { mark, name } => format!("{} came back.", who(mark, name)).into(),
            Newcomer(who) => {
                format!("{} has joined, and takes the absent player's seat.", who.label(viewer))
                    .into()
            }
            OfferClaim => "Your opponent is still cut off. Wait, or type claim to win now.".into(),
            Score { names, score } => {
                let label = |mark| Seated::at(mark, names).label(viewer);
                let [x, o] = Mark::BOTH.map(|mark| format!("{} {}", label(mark), score.wins[mark]));
                format!("Score: {x}, {o}, drawn {}.", score.draws).into()
            }
            OpponentLeft(who) => {
                format!("{} has left, so there is no rematch.", who.label(viewer)).into()
            }
            OpponentLeftRoom(who) => format!(
                "{} has left. A game starts when someone joins this room.",
                who.label(viewer)
            )
            .into(),
            OpponentAbsent { who, is_replaceable: true } => format!(
                "{} has left for now. Whoever joins this room gets their seat.",
                who.label(viewer)
            )
            .into(),
            OpponentAbsent { who, .. } => {
                format!("{} has left for now. A rematch can wait for them.", who.label(viewer))
                    .into()
            }
            ChatKept(Keeping::Saved) => {
                "Your opponent is not here, and will see that when they come.".into()
            }
            ChatKept(Keeping::UntilRestart) => {
                "Your opponent is not here, and will see that when they come,\n\
                 unless the server restarts first."
                    .into()
            }
            ChatKept(Keeping::WhileConnected | Keeping::Unsaved) => {
                "Your opponent is not here, and may miss that unless you stay until they come."
                    .into()
            }
            Skipped => "Some news was skipped, to keep you up to date.".into(),

            SeatsTaken => "Both seats are taken. If one is yours, type back and your key.".into(),
            OnlySpectatorsHear => "Only other spectators see that, and not the players.".into(),
            OfferFreeSeat(room) => {
                format!("A seat is free. To take it, type: room {}", room.as_str()).into()
            }
            NoGameYet => "No game is running here. You will see the next one.".into(),
            BetweenGames => "The players are between games. You will see their next one.".into(),
            RoomEmpty => "The players have left. You will see whoever plays here next.".into(),
            PlayersLeft => "There is no more to watch here. Type watch, play or bot.".into(),

            SavingFailed => {
                "The server cannot save this room just now. You can play on meanwhile.".into()
            }
            SavingResumed => "This room is being saved again.".into(),
            RoomSaved(key) => {
                format!("Your room is saved. Once the server is back, type{}", back(*key)).into()
            }
            LastSaveFailed(key) => format!(
                "The server could not save this room, so its latest moves may be lost.\n\
                 Once the server is back, try{}",
                back(*key)
            )
            .into(),
            RoomNotStored => "This room is not saved, so it ends with the server.".into(),
            RoomRolledBack => {
                "This room is kept as it was last saved. To return, type back and your key.".into()
            }
            Stopping(grace) => {
                format!("The server is stopping. This game has {} to finish.", duration(*grace))
                    .into()
            }

            OfferRematch => "Type rematch to play again, play for a new opponent, or quit.".into(),
            OfferLevel { level, is_harder } => {
                let which = if *is_harder { "the next level" } else { "an easier level" };
                format!("Type rematch to play again, bot {} for {which}, or quit.", level.number())
                    .into()
            }
            OfferReview => "Type review to see where it went wrong.".into(),
            ResignedEarly => "That game was not lost yet. Type review to see how it stood.".into(),
            OfferNewGame => "Type play for a new opponent, bot for the computer, or quit.".into(),
            OfferRoom(room) => format!("To wait here again, type: room {}", room.as_str()).into(),
        }
    }
}

impl From<AccountNotice> for Notice {
    fn from(notice: AccountNotice) -> Notice {
        Notice::Account(notice.into())
    }
}

/// The end of a sentence that says what to type to return to a seat.
fn back(key: Option<Key>) -> String {
    key.map_or(" resume while you are logged in.".to_owned(), |key| format!(": back {key}"))
}

/// What a player who goes can count on. The command to return follows it.
fn seat_kept(keeping: Keeping, is_replaceable: bool) -> &'static str {
    match (keeping, is_replaceable) {
        (Keeping::Saved, false) => "Your seat is kept. ",
        (Keeping::Saved, true) => "Your seat is kept, unless someone else joins and takes it.\n",
        (Keeping::UntilRestart, false) => "Your seat is kept, unless the server restarts.\n",
        (Keeping::UntilRestart, true) => {
            "Your seat is kept, unless someone else takes it or the server restarts.\n"
        }
        (Keeping::Unsaved, _) => {
            "The server cannot save this room just now, so a restart may lose your game.\n"
        }
        (Keeping::WhileConnected, _) => {
            "This room is not kept, so it ends as soon as your opponent goes too.\n"
        }
    }
}

fn games(newest: &[PublicGame], total: usize, viewer: Viewer) -> String {
    if total == 0 {
        return "No public game is running. Type play to start one.".to_owned();
    }
    let viewer = Viewer { you: None, ..viewer };
    let mut text: String = (newest.iter())
        .map(|(number, variant, names)| {
            let [x, o] = Mark::BOTH.map(|mark| Called(mark, &names[mark], viewer));
            let label = if *variant == Variant::Ultimate { " (ultimate)" } else { "" };
            format!("Game {number}: {x} against {o}{label}\n")
        })
        .collect();
    if total > newest.len() {
        text += &format!("Those are the newest of {total}. ");
    }
    text + "Type watch and a number."
}

/// The command and the link are one line however long, so that they can be pasted. The command
/// names the variant unless that is the `chosen` one, and leaves out a move that ended the game,
/// which `bot from` would refuse.
fn moves(game: &AnyGame, chosen: Variant, link: Option<&str>, viewer: Viewer) -> String {
    let Some(last) = game.last_move() else { return "That game has no moves.".to_owned() };
    let end = game.outcome().map(|_| format!("The next move, {last}, ended the game.\n"));
    let variant = (game.variant() != chosen).then(|| format!(" {}", variant_name(game.variant())));
    let command = format!("bot{} from {}", variant.unwrap_or_default(), game.unfinished().record());
    let review = match link {
        Some(link) if viewer.is_coach_off => format!("The game's link, for a browser:\n  {link}"),
        None if viewer.is_coach_off => String::new(),
        Some(link) => {
            format!("The game's link, for a browser, or to paste here for a review:\n  {link}")
        }
        None => format!(
            "To review them at any time, type:\n  review {} from {}",
            variant_name(game.variant()),
            game.record()
        ),
    };
    format!(
        "The moves, as a command that plays on from there:\n  {command}\n{}{review}",
        end.unwrap_or_default()
    )
}

/// The link is one line however long, so that it can be pasted.
fn invitation(room: &RoomName, endpoints: &Endpoints) -> String {
    let how = match (&endpoints.telnet, endpoints.menu_port) {
        (Some(it), _) => format!("type these two lines:\n  nc {} {}", it.host, it.port),
        (None, Some(port)) => format!("connect to port {port} and type:"),
        (None, None) => "connect and type:".to_owned(),
    };
    let link = endpoints.link_to(room).map(|it| format!("Or send a link for a browser:\n  {it}"));
    let (room, link) = (room.as_str(), link.unwrap_or_default());
    format!("{how}\n  room {room}\n{link}")
}
