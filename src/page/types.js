// The page's types, for `tsc`. This file has no code, and is not served.

/** @typedef {"X" | "O"} Mark */
/** @typedef {"standard" | "ultimate"} Variant */

// What the server sends. docs/json.md explains the fields.

/** @typedef {{x: string, o: string}} Names */
/** @typedef {{x: number, o: number, draws: number}} Score */
/** @typedef {{code: string, text: string}} Reason */
/** @typedef {{code: string, mark?: Mark, seconds?: number, level?: number | null}} Status */
/** @typedef {{from: string, mark: Mark | null, text: string}} Chat */
/** @typedef {Names & {game: number, variant: Variant}} Listing */
/** @typedef {{games: Listing[], total: number}} Games */
/** @typedef {{code: string, text: string, reason?: string}} Refusal */
/** @typedef {{reason: string, text: string}} Goodbye */
/** @typedef {{winner: Mark | null, reason: string, by: Mark | null}} Ending */

/**
 * @typedef {object} Info
 * @property {Variant} variant
 * @property {string | null} motd
 * @property {boolean} chat
 * @property {string | null} page
 * @property {string | null} host
 * @property {number} port
 */

/**
 * @typedef {object} Position
 * @property {string} board
 * @property {string} [boards]
 * @property {number[]} moves
 */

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
 *   | ({type: "start", game: number, you: Mark | null, key: string | null, variant: Variant,
 *       level: number | null, score: Score, cut_off: Mark[]} & Names)
 *   | ({type: "state", turn: Mark, legal: number[], seconds_left: number | null,
 *       counts: boolean, may_undo: boolean} & Position)
 *   | ({type: "update", seconds_left: number | null, paused: boolean} & Names)
 *   | ({type: "end" | "recap", game: number, line: number[], score: Score} & Ending & Position)
 *   | ({type: "status"} & Status)
 *   | {type: "rematch_offer", variant?: Variant}
 *   | ({type: "chat"} & Chat)
 *   | ({type: "hint"} & Hint)
 *   | ({type: "review"} & Review)
 *   | ({type: "error"} & Refusal)
 *   | ({type: "bye"} & Goodbye)
 *   | {type: "notice" | "pong" | "invitation"}} Message
 */

// What the page keeps.

/**
 * What the player has come for. A room has no name until the server has made one up, and no
 * variant if the player follows their friend's choice.
 * @typedef {{kind: "room", room: string, variant: Variant | null}
 *   | {kind: "stranger", variant: Variant}
 *   | {kind: "computer", variant: Variant, level: number, side: Mark}
 *   | {kind: "list"}
 *   | {kind: "watch", game: number}} Goal
 */

/**
 * @typedef {object} Game
 * @property {number} number
 * @property {Variant} variant
 * @property {Mark | null} you Null for a spectator.
 * @property {number | null} level The computer's, if it plays.
 * @property {Record<Mark, string>} names
 * @property {Score} score
 * @property {Position} position
 * @property {Mark} turn
 * @property {number[]} legal
 * @property {boolean} counts Whether leaving would lose the game, and not just cancel it.
 * @property {boolean} mayUndo
 * @property {{seconds: number, since: number | null} | null} clock Paused if `since` is null.
 * @property {Mark[]} cutOff
 * @property {boolean} mayClaim
 * @property {(Ending & {line: number[]}) | null} end
 * @property {"open" | "asked" | "offered" | "alone" | null} rematch
 * @property {number | null} nextLevel
 */

/**
 * @typedef {object} State
 * @property {Goal | null} goal Null on the first screen.
 * @property {string | null} key
 * @property {Game | null} game
 * @property {Chat[]} chat
 * @property {boolean} isMuted
 * @property {string | null} name
 * @property {"connecting" | "online" | "offline" | "closed"} connection "closed" is not retried.
 * @property {Goodbye | null} goodbye Why the server closed the last connection.
 * @property {Info | null} info
 * @property {string | null} invitedTo The room of a link that the player has not accepted yet.
 * @property {boolean} isSynced Whether `game` came over the present connection.
 * @property {number | null} pending A move that is sent and not yet confirmed.
 * @property {Games | null} games
 * @property {Status | null} status
 * @property {Hint | null} hint
 * @property {Review | null} review
 * @property {number} step How many moves of the review are on the board.
 * @property {string} note Stays until the player does something.
 */

export {};
