//! Monte Carlo tree search, which proves a result where it can.
//!
//! Each visit walks down the tree by the moves that look best or are least known, plays random moves
//! from there to the end, and credits the result to every move on its way.

use fastrand::Rng;

use super::{Position, Square};
use crate::game::{IsWanted, Mark, Outcome};

/// Work is counted in moves made, so that a seed gives the same game on a busy machine.
/// This much takes about a quarter of a second. Unit tests are too many for that.
pub const HARD: u32 = if cfg!(test) { 50_000 } else { 18_000_000 };
pub const MEDIUM: u32 = 3_000;
/// Choosing a move in the tree takes about as long as this many random ones.
const WORK_PER_CHOICE: u32 = 3;
/// A tree that has reached this size, which is 16 MB, grows no further.
const MAX_NODES: usize = 800_000;

/// The weight of a move's being little known, against its record.
const CURIOSITY: f32 = 0.6;
/// A [`first_impression`] counts as this many visits.
const PREJUDICE: f32 = 10.0;

/// What a search has found out about a position.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub best: Square,
    /// What the side to move can expect, from 0 for a sure loss to 100 for a sure win.
    pub chance: u8,
    /// The result with best play, if the search has seen to the end.
    pub proved: Option<Outcome>,
    pub playouts: u32,
}

/// A move. Its figures are from the view of the side that makes it.
#[derive(Clone, Copy)]
struct Node {
    square: Square,
    proof: Option<Proof>,
    visits: f32,
    /// The mean score of those visits, and one over their square root. Both are read far more often
    /// than they change.
    mean: f32,
    doubt: f32,
    /// The replies lie side by side. There are none until the second visit.
    first_reply: u32,
    replies: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Proof {
    Loss,
    Draw,
    Win,
}

struct Tree<'a> {
    nodes: Vec<Node>,
    rng: &'a mut Rng,
    work: u32,
    playouts: u32,
}

/// `None` if the game is over. A search that is no longer wanted ends with what it has.
pub fn search(
    position: &Position,
    work: u32,
    rng: &mut Rng,
    is_wanted: IsWanted,
) -> Option<Estimate> {
    let mut tree = Tree { nodes: Vec::with_capacity(MAX_NODES), rng, work: 0, playouts: 0 };
    // The root stands for the opponent's last move, whichever that was.
    tree.nodes.push(Node::new(position.legal_moves().next()?, None, 0.5));
    tree.expand(0, position);
    for visits in 0u32.. {
        if tree.work >= work || tree.nodes[0].proof.is_some() || visits % 256 == 0 && !is_wanted() {
            break;
        }
        tree.visit(0, &mut position.clone());
    }
    let (root, mark) = (tree.nodes[0], position.next_mark());
    let best = tree.best_reply(root)?;
    Some(Estimate {
        best: best.square,
        chance: per_cent(best.chance()),
        proved: root.proof.map(|proof| proof.outcome(mark.other())),
        playouts: tree.playouts,
    })
}

/// A move that wins the game if there is one, and otherwise any.
pub fn casual_move(position: &Position, rng: &mut Rng) -> Option<Square> {
    let win = Some(Outcome::Win(position.next_mark()));
    let winning = position.legal_moves().find(|&it| position.then(it).outcome() == win);
    winning.or_else(|| rng.choice(Vec::from_iter(position.legal_moves())))
}

impl Tree<'_> {
    /// Returns the score of one game that goes on from `position`, which the move `at` has led to.
    fn visit(&mut self, at: usize, position: &mut Position) -> f32 {
        let node = self.nodes[at];
        let has_room = self.nodes.len() + 81 <= MAX_NODES;
        if node.replies == 0 && node.proof.is_none() && node.visits > PREJUDICE && has_room {
            self.expand(at, position);
        }
        self.work += WORK_PER_CHOICE;
        let score = match self.nodes[at] {
            Node { proof: Some(proof), .. } => proof.score(),
            Node { replies: 0, square, .. } => self.play_out(square, *position),
            node => {
                let (reply, has_a_draw) = self.most_promising_reply(node);
                position.play(self.nodes[reply].square);
                let score = 1.0 - self.visit(reply, position);
                if self.nodes[reply].proof.is_some() {
                    self.try_to_prove(at);
                }
                // Whoever is sure of a draw tries the other moves only to see whether one is better.
                if has_a_draw && self.nodes[reply].chance() < 0.5 { 0.5 } else { score }
            }
        };
        self.nodes[at].count(score);
        score
    }

    fn expand(&mut self, at: usize, position: &Position) {
        let first = self.nodes.len();
        for square in position.legal_moves() {
            let next = position.then(square);
            let proof = match next.outcome() {
                Some(Outcome::Win(_)) => Some(Proof::Win),
                Some(Outcome::Draw) => Some(Proof::Draw),
                None => next.has_win_in_one().then_some(Proof::Loss),
            };
            self.nodes.push(Node::new(square, proof, first_impression(position, square, &next)));
            self.work += 1;
        }
        self.nodes[at].first_reply = first as u32;
        self.nodes[at].replies = (self.nodes.len() - first) as u8;
        self.try_to_prove(at);
    }

    /// One winning reply settles a move. Any other result takes a proof for every reply.
    fn try_to_prove(&mut self, at: usize) {
        let mut proofs = self.replies(self.nodes[at]).iter().map(|it| it.proof);
        self.nodes[at].proof = match proofs.clone().max().flatten() {
            Some(Proof::Win) => Some(Proof::Loss),
            _ if proofs.any(|it| it.is_none()) => None,
            Some(Proof::Draw) => Some(Proof::Draw),
            _ => Some(Proof::Win),
        };
    }

    /// The unproved reply with the highest upper confidence bound (UCB1), and whether another draws.
    fn most_promising_reply(&self, node: Node) -> (usize, bool) {
        let curiosity = CURIOSITY * node.visits.ln().sqrt();
        let (mut best, mut highest, mut has_a_draw) = (0, f32::MIN, false);
        for (index, reply) in self.replies(node).iter().enumerate() {
            let bound = reply.mean + curiosity * reply.doubt;
            has_a_draw |= reply.proof == Some(Proof::Draw);
            if bound > highest && reply.proof.is_none() {
                (best, highest) = (index, bound);
            }
        }
        (node.first_reply as usize + best, has_a_draw)
    }

    /// A high score takes both many visits and good results. Among lost moves, it marks the one
    /// that is hardest to refute.
    fn best_reply(&self, node: Node) -> Option<&Node> {
        let proved = |proof| self.replies(node).iter().find(|it| it.proof == Some(proof));
        let rank = |it: &&Node| (it.proof.is_none(), (it.mean * it.visits) as u32);
        let favourite = self.replies(node).iter().max_by_key(rank)?;
        let draw = proved(Proof::Draw).filter(|_| favourite.chance() < 0.5);
        proved(Proof::Win).or(draw).or(Some(favourite))
    }

    /// Random moves, except that nobody misses a win in one. Cleverer ones made the search no stronger.
    fn play_out(&mut self, mut last: Square, mut position: Position) -> f32 {
        let last_mover = position.next_mark().other();
        self.playouts += 1;
        let outcome = loop {
            if position.has_win_in_one() {
                break Outcome::Win(position.next_mark());
            } else if let Some(outcome) = position.outcome() {
                break outcome;
            }
            let random = self.rng.u64(..);
            // The processor predicts this, and starts on the next move before the last is done.
            let board = match position.allowed() {
                allowed if allowed.contains(last.cell) => last.cell,
                allowed => allowed.pick(random as u32),
            };
            let cell = position.empty_cells(board).pick((random >> 32) as u32);
            last = Square { board, cell };
            position.play(last);
            self.work += 1;
        };
        score(outcome, last_mover)
    }

    fn replies(&self, node: Node) -> &[Node] {
        &self.nodes[node.first_reply as usize..][..node.replies.into()]
    }
}

/// A guess at a move's score from what it does at once. The weights come of self-play.
fn first_impression(before: &Position, square: Square, after: &Position) -> f32 {
    let (mover, opponent) = (before.next_mark(), after.next_mark());
    let wins_a_board = after.won(mover) != before.won(mover);
    let gives_a_choice = after.outcome_of(square.cell).is_some();
    let threatens = after.threats(mover).meets(!before.threats(mover));
    let blocks = before.threats(opponent).meets(!after.threats(opponent));
    0.5 + 0.15 * (f32::from(wins_a_board) - f32::from(gives_a_choice))
        + 0.05 * (f32::from(threatens) + f32::from(blocks))
}

/// What `outcome` is worth to `mark`.
pub(super) fn score(outcome: Outcome, mark: Mark) -> f32 {
    match outcome {
        Outcome::Win(winner) => f32::from(winner == mark),
        Outcome::Draw => 0.5,
    }
}

pub(super) fn per_cent(score: f32) -> u8 {
    (100.0 * score).round() as u8
}

impl Node {
    fn new(square: Square, proof: Option<Proof>, guess: f32) -> Node {
        let (visits, doubt) = (PREJUDICE, PREJUDICE.sqrt().recip());
        Node { square, proof, visits, mean: guess, doubt, first_reply: 0, replies: 0 }
    }

    fn count(&mut self, score: f32) {
        self.visits += 1.0;
        self.mean += (score - self.mean) / self.visits;
        self.doubt = self.visits.sqrt().recip();
    }

    fn chance(&self) -> f32 {
        self.proof.map_or(self.mean, Proof::score)
    }
}

impl Proof {
    fn score(self) -> f32 {
        score(self.outcome(Mark::X), Mark::X)
    }

    fn outcome(self, mover: Mark) -> Outcome {
        match self {
            Proof::Loss => Outcome::Win(mover.other()),
            Proof::Draw => Outcome::Draw,
            Proof::Win => Outcome::Win(mover),
        }
    }
}
