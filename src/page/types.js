// The page's types, for `tsc`. This file has no code, and is not served.

/** @typedef {"X" | "O"} Mark */
/** @typedef {"standard" | "ultimate"} Variant */

// What the server sends. docs/json.md explains the fields.

/** @typedef {{x: string, o: string}} Names */
/** @typedef {{x: number, o: number, draws: number}} Score */
/** @typedef {{code: string, text: string}} Reason */
/** @typedef {{from: string, mark: Mark | null, text: string, registered?: boolean}} Chat */
/** @typedef {Names & {game: number, variant: Variant, registered?: Mark[]}} Listing */
/** @typedef {{games: Listing[], total: number, mine?: OwnGame[]}} Games */
/** @typedef {{name: string | null, key?: string, saved?: boolean | null}} AccountMessage */
/** @typedef {{accounts: {name: string, playing: boolean}[]}} Who */
/** @typedef {Record<"place" | "rating" | "won" | "drawn" | "lost", number> & {name: string}} Rank */

/**
 * @typedef {object} OwnGame
 * @property {string} room
 * @property {Standing} status
 * @property {string | null} opponent
 * @property {boolean} registered
 * @property {Variant} variant
 * @property {string} board
 * @property {number | null} ms_per_move
 * @property {number} unread
 */

/**
 * @typedef {Names & Position & Omit<Result, "line"> &
 *   {ended: string, variant: Variant, you: Mark, registered: Mark[]}} PastGame
 */

/**
 * A page of the standings or of the history.
 * @typedef {{rows?: Rank[], own?: Rank | null, games?: PastGame[], page: number, pages: number}} Results
 */

/** @typedef {{code: string, text: string, reason?: string}} Refusal */
/** @typedef {{reason: string, text: string}} Goodbye */

/**
 * For a public game whose end it has not seen, the page makes up the `reason` "missed" or "restarted".
 * @typedef {{winner: Mark | null, reason: string, by: Mark | null, cause?: string, line: number[]}} Result
 */

/** @typedef {{by: Mark, variant: Variant}} Offer */

/**
 * @typedef {object} Info
 * @property {Variant} variant
 * @property {string | null} motd
 * @property {boolean} chat
 * @property {boolean} coach
 * @property {boolean} members_only
 * @property {string | null} page
 * @property {string | null} host
 * @property {number} port
 * @property {string} instance
 */

/**
 * @typedef {object} Position
 * @property {string} board
 * @property {string} [boards]
 * @property {number[]} moves
 */

/**
 * @typedef {object} Room
 * @property {"public" | "room" | "invitation" | "computer"} kind
 * @property {string | null} room
 * @property {boolean} kept
 * @property {boolean | null} saved
 * @property {"waiting" | "playing" | "over"} phase
 * @property {Mark | null} you Null for a spectator.
 * @property {string | null} key
 * @property {string | null} x
 * @property {string | null} o
 * @property {Mark[]} connected
 * @property {Mark[]} free
 * @property {number | null} level
 * @property {Score} score
 * @property {number | null} game
 * @property {Variant} variant
 * @property {Mark | null} turn
 * @property {number[]} legal
 * @property {number | null} seconds_left
 * @property {number | null} seconds_held
 * @property {boolean} paused
 * @property {boolean} away
 * @property {boolean} counts
 * @property {Result | null} result
 * @property {Offer | null} rematch_offer
 * @property {Offer | null} variant_offer
 * @property {boolean} may_undo
 * @property {boolean} may_claim
 * @property {boolean} may_rematch
 * @property {boolean} may_join
 * @property {Mark | null} open_seat
 * @property {number | null} next_level
 * @property {Chat[]} [chat]
 * @property {Mark[]} [registered]
 * @property {string} [challenge]
 */

/** @typedef {Room & Position} Snapshot */
/** @typedef {{key: string | null, snapshot: Snapshot | null, unread?: number}} Peek */

/**
 * @typedef {object} Hint
 * @property {string} board
 * @property {number[]} best
 * @property {Reason[]} reasons
 * @property {Mark | "draw" | null} forecast
 * @property {number} [chance]
 */

/**
 * @typedef {object} Mistake
 * @property {number} number
 * @property {Mark} mark
 * @property {number[]} instead
 * @property {Reason[]} reasons
 * @property {Reason[]} [instead_reasons]
 * @property {string} [before]
 * @property {string} [after]
 * @property {number} [chance_before]
 * @property {number} [chance_after]
 */

/**
 * @typedef {object} Review
 * @property {string[]} [boards]
 * @property {number[]} moves
 * @property {number[]} chances
 * @property {Mistake[]} mistakes
 * @property {number | null} largest
 */

/** @typedef {{move: number, chance: number, forecast: Mark | "draw" | null}} Candidate */

/**
 * The answer to `moves`.
 * @typedef {object} GameRecord
 * @property {Variant} variant
 * @property {number[]} moves
 * @property {string} board
 * @property {string[]} [boards]
 * @property {number[][]} legal
 * @property {number[]} line
 */

/**
 * @typedef {({type: "info"} & Info)
 *   | {type: "name", name: string}
 *   | {type: "announcement", text: string}
 *   | ({type: "games"} & Games)
 *   | ({type: "account"} & AccountMessage)
 *   | {type: "news", games: OwnGame[]}
 *   | ({type: "who"} & Who)
 *   | ({type: "standings" | "history"} & Results)
 *   | {type: "waiting", room: string | null, key: string | null}
 *   | ({type: "snapshot"} & Snapshot)
 *   | ({type: "peek"} & Peek)
 *   | {type: "status", code: string, seconds?: number}
 *   | ({type: "chat"} & Chat)
 *   | ({type: "hint"} & Hint)
 *   | ({type: "review"} & Review)
 *   | {type: "analyze", candidates?: Candidate[]}
 *   | ({type: "moves"} & GameRecord)
 *   | ({type: "error"} & Refusal)
 *   | ({type: "bye"} & Goodbye)
 *   | {type: "notice" | "pong"}} Message
 */

// What outlives the browser. This is users' stored data: a new field must be optional, and any other
// change needs a new version in storage.js, and a migration.

/**
 * @typedef {"your_turn" | "offered" | "awaited" | "their_turn" | "waiting" | "won" | "lost"
 *   | "drawn" | "cancelled" | "expired" | "challenged" | "sent" | "declined"} Standing
 */

/**
 * @typedef {object} Summary
 * @property {number} changedAt
 * @property {Standing} standing
 * @property {Variant} variant
 * @property {string} board
 * @property {string | null} opponent
 * @property {boolean} [isMuted]
 * @property {boolean} [isAccounts] The player's seat belongs to an account.
 */

/** @typedef {{you: number, computer: number, draws: number}} Tally */

/**
 * @typedef {object} SavedSeat
 * @property {"room" | "invitation"} kind
 * @property {string} room
 * @property {boolean} isSecond The player took this seat to play against themselves.
 * @property {string | null} [tabName] The player's name in the tab that last had the seat.
 * @property {string} [draft]
 * @property {boolean} [isSent] The link has been copied or shared.
 * @property {boolean} [isSpare] The player left this invitation unsent, so it is used again.
 */

/**
 * @typedef {object} SavedMoves
 * @property {"computer"} kind
 * @property {number} level
 * @property {Mark} side
 * @property {number[]} moves
 * @property {Tally} score
 * @property {number} [given] How many of the moves were set up, and not played.
 * @property {number} [tab] The tab that opened the game last.
 */

/** @typedef {Summary & (SavedSeat | SavedMoves)} SavedGame */

/**
 * What the moves of a game do not tell.
 * @typedef {{you?: Mark | null, level?: number | null, result?: Result | null}} Players
 */

/** @typedef {Summary & Players} RecentGame */

/**
 * @typedef {object} Settings
 * @property {Variant | null} variant Null until the player has chosen one.
 * @property {number} level
 * @property {Mark} side
 * @property {boolean} sound
 * @property {boolean} notify
 */

/**
 * @typedef {object} Saved
 * @property {string | null} name
 * @property {{name: string, key: string} | null} account
 * @property {Settings} settings
 * @property {string[]} beaten Such as "ultimate 3".
 * @property {Map<string, SavedGame>} games By a seat's key, or the id of a game against the computer.
 * @property {Map<string, RecentGame>} recent Finished games, by an id such as "standard=14253&7k2mq-3".
 *   The part from `&` on tells games with the same moves apart. Older ids lack it.
 */

// What the page keeps while it is open.

/**
 * A game as its link has it, with the moves as one run of digits.
 * @typedef {{variant: Variant, digits: string}} GameLink
 */

/**
 * @typedef {object} Analysis
 * @property {Variant} variant
 * @property {string} digits
 * @property {Required<Players>} players
 * @property {GameRecord | null} record
 * @property {Review | null} review
 * @property {number | null} step How many moves are on the board. Null until the player has chosen.
 * @property {{record: GameRecord, branch: number} | null} trial Moves that the player is trying, of
 *   which the first `branch` are the game's.
 * @property {string | null} wantedMoves The digits of a record that the board waits for.
 * @property {boolean} isRecordAsked A `moves` command has been sent, and not answered.
 * @property {boolean} showsCandidates
 * @property {Record<string, Candidate[] | undefined>} candidates By the line that asked for them.
 */

/** @typedef {NonNullable<ReturnType<typeof import("./state/analysis.js").shownPosition>>} Shown */

/**
 * What the player has come for.
 * - "invited" and "transfer" show the room of an invitation or of a private link, and take no seat.
 * - A room has no name until the server has made one up, and no variant if a link led to it.
 *   It may be a new challenge to an `opponent`, or one of the account's own that the server has listed.
 * - A game against the computer has an `opening` until its first snapshot, if it starts in mid-game.
 *   It then has `given` moves, and the `review` that it was started from.
 * - The number of a game holds only for one `instance` of the server.
 * @typedef {{kind: "home"}
 *   | {kind: "invited", room: string, isSecond: boolean}
 *   | {kind: "transfer", key: string}
 *   | {kind: "room", room: string, isSecond: boolean, variant: Variant | null, key: string | null,
 *      opponent?: string, isOwn?: boolean}
 *   | {kind: "stranger", variant: Variant, key: string | null}
 *   | {kind: "computer", id: string, variant: Variant, level: number, side: Mark, score: Tally,
 *      given: number, opening?: number[], review?: Analysis}
 *   | ({kind: "analysis", players?: Players, isPast?: boolean} & GameLink)
 *   | {kind: "list"}
 *   | {kind: "standings" | "history", page: number}
 *   | {kind: "watch", game: number, instance: string}} Goal
 */

/** @typedef {Chat & {isOwn: boolean}} ChatLine */

/**
 * The part of the state that starts afresh with each goal.
 * @typedef {object} Screen
 * @property {Goal} goal
 * @property {Snapshot | null} snapshot The last one, which is all that a game's screen shows.
 * @property {number} receivedAt When that came, for its clock.
 * @property {string} instance Of the server that sent it.
 * @property {boolean} isSynced Whether `snapshot` came over the present connection.
 * @property {number | null} pending A move that is sent and not yet confirmed.
 * @property {boolean} isUnanswered A command other than a move or chat has had no answer yet.
 * @property {string} tapAnswer Why a tap on the board did nothing.
 * @property {ChatLine[]} chat
 * @property {boolean} isMuted
 * @property {boolean} isChatUnread The opponent has been absent since the player's last line.
 * @property {string} draft What is in the chat field. A line stays there until the server has it.
 * @property {string | null} said A line that is sent and not yet confirmed.
 * @property {string | null} status
 * @property {Hint | null} hint
 * @property {Analysis | null} analysis Of a link's game, or in front of the finished game in `snapshot`.
 * @property {string | null} asking The line for which the server is searching.
 * @property {string | null} pasted Moves that the server is yet to be asked to read.
 * @property {Peek | null} preview The room that a link leads to.
 * @property {Record<string, Peek | undefined>} peeks At the first screen, the latest peek at each seat, by its key.
 * @property {string | null} resigning The key of a seat to remove, once its game has been resigned.
 * @property {boolean} isReused The invitation is an earlier one.
 * @property {Games | null} games
 * @property {Who | null} who
 * @property {Results | null} results
 * @property {boolean} showsAllGames
 */

/** @typedef {"room" | "seat" | "game" | "account"} LinkKind */

/**
 * @typedef {{id: "confirm", question: "leave", goal: Goal}
 *   | {id: "confirm", question: "resign" | "logout" | "newkey" | "unregister"}
 *   | {id: "confirm", question: "login", key: string}
 *   | {id: "confirm", question: "remove", game: string}
 *   | {id: "naming", isSaving: boolean, error: string}
 *   | {id: "setup", side: Mark, level: number}
 *   | {id: "sharing", link: LinkKind, isSaved?: boolean | null}
 *   | {id: "rulebook" | "options" | "profile"}} Dialog
 */

/**
 * @typedef {object} State
 * @property {Screen} screen
 * @property {Saved} saved
 * @property {Dialog | null} dialog
 * @property {string} note Stays until the player does something.
 * @property {{text: string} | null} alert A new one each time that the player is to be alerted.
 * @property {string | null} name This tab's, which may differ from the saved one.
 * @property {string | null} account Its name, unless the server has refused the saved key.
 * @property {string | null} loggingIn The key of a `login` that awaits its answer.
 * @property {string | null} newKey The key of a link, until the server has taken or refused it.
 * @property {number} tab Tells this tab from the others.
 * @property {"connecting" | "online" | "retrying" | "closed" | "suspended"} connection
 * @property {boolean} isOpen Whether a socket is open, even if the server has yet to answer.
 * @property {boolean} hasNetwork Whether the browser had one, when the connection last failed.
 * @property {Goodbye | null} goodbye Why the server closed the last connection.
 * @property {number | null} stopsAt When a stopping server will end the game.
 * @property {Info | null} info
 * @property {number} pendingLeaves How many `leave` commands await their answer.
 * @property {Map<string, number>} askedAt When each line that refreshes a screen was last sent.
 */

/**
 * The state as the views get it.
 * @typedef {{readonly [Field in keyof State]: Readonly<State[Field]>}} ReadonlyState
 */

/** @typedef {Pick<State, "name"> & {screen: Partial<Screen>}} SavedTab */

/**
 * Changes the state, and returns any lines to send.
 * @typedef {(state: State, value: string, now: number) => string[] | void} Action
 */

/**
 * Everything that can change the state.
 * @typedef {{type: "action", name: string, value: string}
 *   | {type: "address", url: string, depth?: number}
 *   | {type: "message", message: Message}
 *   | {type: "opened" | "suspended" | "resumed"}
 *   | {type: "closed", hasNetwork: boolean}
 *   | {type: "saved", saved: Saved}
 *   | {type: "tick", isVisible: boolean}} Input
 */

export {};
