// The page's types, for `tsc`. This file has no code, and is not served.

/** @typedef {"X" | "O"} Mark */
/** @typedef {"standard" | "ultimate"} Variant */

// What the server sends. docs/json.md explains the fields.

/** @typedef {{x: string, o: string}} Names */
/** @typedef {{x: number, o: number, draws: number}} Score */
/** @typedef {{code: string, text: string}} Reason */
/** @typedef {{from: string, mark: Mark | null, text: string}} Chat */
/** @typedef {Names & {game: number, variant: Variant}} Listing */
/** @typedef {{games: Listing[], total: number}} Games */
/** @typedef {{code: string, text: string, reason?: string}} Refusal */
/** @typedef {{reason: string, text: string}} Goodbye */
/** @typedef {{winner: Mark | null, reason: string, by: Mark | null, line: number[]}} Result */
/** @typedef {{by: Mark, variant: Variant}} Offer */

/**
 * @typedef {object} Info
 * @property {Variant} variant
 * @property {string | null} motd
 * @property {boolean} chat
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
 * @property {number | null} next_level
 * @property {Chat[]} [chat]
 */

/** @typedef {Room & Position} Snapshot */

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
 * @property {number} game
 * @property {string} board
 * @property {string[]} [boards]
 * @property {number[]} moves
 * @property {number[]} chances
 * @property {Mistake[]} mistakes
 */

/**
 * @typedef {({type: "info"} & Info)
 *   | {type: "name", name: string}
 *   | ({type: "games"} & Games)
 *   | {type: "waiting", room: string | null, key: string | null}
 *   | ({type: "snapshot"} & Snapshot)
 *   | {type: "status", code: string, seconds?: number}
 *   | ({type: "chat"} & Chat)
 *   | ({type: "hint"} & Hint)
 *   | ({type: "review"} & Review)
 *   | ({type: "error"} & Refusal)
 *   | ({type: "bye"} & Goodbye)
 *   | {type: "notice"}} Message
 */

// What the page keeps.

/**
 * What the player has come for. A room has no name until the server has made one up, and no
 * variant if the player joins by a link. The number of a game holds only for one `instance` of the
 * server.
 * @typedef {{kind: "room", room: string, variant: Variant | null}
 *   | {kind: "stranger", variant: Variant}
 *   | {kind: "computer", variant: Variant, level: number, side: Mark,
 *       score?: {you: number, computer: number, draws: number}}
 *   | {kind: "list"}
 *   | {kind: "watch", game: number, instance?: string}} Goal
 */

/** @typedef {{room: string, key: string, isMadeUp: boolean}} Seat */

/**
 * @typedef {object} State
 * @property {Goal | null} goal Null on the first screen.
 * @property {string | null} key
 * @property {Snapshot | null} snapshot The last one, which is all that a game's screen shows.
 * @property {number} receivedAt When that came, for its clock.
 * @property {number} pendingLeaves How many `leave` commands await their answer.
 * @property {Chat[]} chat
 * @property {boolean} isMuted
 * @property {string | null} name
 * @property {"connecting" | "online" | "offline" | "closed"} connection "closed" is not retried.
 * @property {Goodbye | null} goodbye Why the server closed the last connection.
 * @property {number | null} stopsAt When a stopping server will end the game.
 * @property {Info | null} info
 * @property {string | null} invitedTo The room of a link that the player has not accepted yet.
 * @property {boolean} isSynced Whether `snapshot` came over the present connection.
 * @property {number | null} pending A move that is sent and not yet confirmed.
 * @property {Games | null} games
 * @property {string | null} status
 * @property {Hint | null} hint
 * @property {Review | null} review
 * @property {number} step How many moves of the review are on the board.
 * @property {string} note Stays until the player does something.
 */

export {};
