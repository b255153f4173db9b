//! Monte Carlo tree search, which proves a result where it can.
//!
//! Each visit walks down the tree by the moves that look best or are least known, plays random
//! moves from there to the end, and credits the result to every move on its way.

use fastrand::Rng;

use super::{
    Position, Square,
    heuristics::{play_out, prior_score, score},
};
use crate::game::{Mark, Outcome};

/// Choosing a move in the tree takes about as long as this many random ones.
const WORK_PER_CHOICE: u32 = 3;
/// A tree that has reached this size, which is 16 MB, grows no further.
const MAX_NODES: usize = 800_000;

/// The exploration constant of UCB1: how much a rarely visited move is favoured.
const EXPLORATION: f32 = 0.6;
/// A [`prior_score`] counts as this many visits.
const PRIOR_VISITS: f32 = 10.0;

/// A reader cannot follow more moves than this in their head.
const MAX_LINE_LENGTH: usize = 9;
/// The best reply to a move with fewer visits is no better known than its [`prior_score`].
const LEAST_LINE_VISITS: f32 = 40.0;

/// A move. Its figures are from the view of the side that makes it.
#[derive(Clone, Copy)]
struct Node {
    square: Square,
    proof: Option<Proof>,
    visits: f32,
    /// The mean score of those visits, and one over the square root of their number. Both are read
    /// far more often than they change.
    mean: f32,
    uncertainty: f32,
    /// The index of the first reply, behind which the others follow.
    /// There are none until the second visit.
    first_reply: u32,
    replies: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Proof {
    Loss,
    Draw,
    Win,
}

pub struct Tree<'a> {
    position: Position,
    /// The first node stands for whichever move has led to `position`.
    nodes: Vec<Node>,
    rng: &'a mut Rng,
    pub work: u32,
    pub playouts: u32,
}

impl<'a> Tree<'a> {
    /// `None` if the game is over.
    pub fn new(position: &Position, rng: &'a mut Rng) -> Option<Tree<'a>> {
        let mut nodes = Vec::with_capacity(MAX_NODES);
        nodes.push(Node::new(position.legal_moves().next()?, None, 0.5));
        let mut tree = Tree { position: *position, nodes, rng, work: 0, playouts: 0 };
        tree.expand(0, position);
        Some(tree)
    }

    /// Makes one visit.
    pub fn grow(&mut self) {
        self.visit(0, &mut self.position.clone());
    }

    pub fn proved(&self) -> Option<Outcome> {
        self.nodes[0].proof.map(|proof| proof.outcome(self.position.next_mark().other()))
    }

    /// The expected score of the best move.
    pub fn best_score(&self) -> Option<f32> {
        self.best_reply(0).map(|at| self.nodes[at].chance())
    }

    /// The best move and its best reply, and then each side's best for as far as that is more than
    /// a guess. This is known as the principal variation.
    pub fn expected_line(&mut self) -> Vec<Square> {
        let (mut line, mut at, mut position) = (Vec::new(), 0, self.position);
        while position.outcome().is_none() && line.len() < MAX_LINE_LENGTH {
            let Node { proof, visits, replies, .. } = self.nodes[at];
            if line.len() >= 2 && proof.is_none() && visits < LEAST_LINE_VISITS {
                break;
            } else if replies == 0 {
                self.expand(at, &position);
            }
            at = self.best_reply(at).expect("a game that goes on has a move");
            line.push(self.nodes[at].square);
            position.play(self.nodes[at].square);
        }
        line
    }

    /// The index of the best reply to the move `at`.
    fn best_reply(&self, at: usize) -> Option<usize> {
        let Node { first_reply, .. } = self.nodes[at];
        let moves = || (first_reply as usize..).zip(self.replies(self.nodes[at]));
        let proved = |proof| moves().find(|(_, it)| it.proof == Some(proof));
        // A high total takes both many visits and good results. Among lost moves, it marks the one
        // that is hardest to refute.
        let rank = |(_, it): &(usize, &Node)| (it.proof.is_none(), (it.mean * it.visits) as u32);
        let leader = moves().max_by_key(rank)?;
        let draw = proved(Proof::Draw).filter(|_| leader.1.chance() < 0.5);
        Some(proved(Proof::Win).or(draw).unwrap_or(leader).0)
    }

    /// Returns the score of one game that goes on from `position`, which the move `at` has led to.
    fn visit(&mut self, at: usize, position: &mut Position) -> f32 {
        let node = self.nodes[at];
        let has_room = self.nodes.len() + 81 <= MAX_NODES;
        if node.replies == 0 && node.proof.is_none() && node.visits > PRIOR_VISITS && has_room {
            self.expand(at, position);
        }
        self.work += WORK_PER_CHOICE;
        let score = match self.nodes[at] {
            Node { proof: Some(proof), .. } => proof.score(),
            Node { replies: 0, square, .. } => {
                let (outcome, moves) = play_out(square, *position, self.rng);
                (self.playouts, self.work) = (self.playouts + 1, self.work + moves);
                score(outcome, position.next_mark().other())
            }
            node => {
                let (reply, has_a_draw) = self.most_promising_reply(node);
                position.play(self.nodes[reply].square);
                let score = 1.0 - self.visit(reply, position);
                if self.nodes[reply].proof.is_some() {
                    self.try_to_prove(at);
                }
                // Whoever is sure of a draw tries the other moves only to see whether one is
                // better.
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
            self.nodes.push(Node::new(square, proof, prior_score(position, square, &next)));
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

    /// The unproved reply with the highest upper confidence bound (UCB1), and whether another
    /// draws.
    fn most_promising_reply(&self, node: Node) -> (usize, bool) {
        let exploration = EXPLORATION * node.visits.ln().sqrt();
        let (mut best, mut highest, mut has_a_draw) = (0, f32::MIN, false);
        for (index, reply) in self.replies(node).iter().enumerate() {
            let bound = reply.mean + exploration * reply.uncertainty;
            has_a_draw |= reply.proof == Some(Proof::Draw);
            if bound > highest && reply.proof.is_none() {
                (best, highest) = (index, bound);
            }
        }
        (node.first_reply as usize + best, has_a_draw)
    }

    fn replies(&self, node: Node) -> &[Node] {
        &self.nodes[node.first_reply as usize..][..node.replies.into()]
    }
}

impl Node {
    fn new(square: Square, proof: Option<Proof>, guess: f32) -> Node {
        let (visits, uncertainty) = (PRIOR_VISITS, PRIOR_VISITS.sqrt().recip());
        Node { square, proof, visits, mean: guess, uncertainty, first_reply: 0, replies: 0 }
    }

    fn count(&mut self, score: f32) {
        self.visits += 1.0;
        self.mean += (score - self.mean) / self.visits;
        self.uncertainty = self.visits.sqrt().recip();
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
