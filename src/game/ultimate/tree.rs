//! Best-first search, which proves a result where it can.
//!
//! Each visit walks down the tree by the moves that look best or are least known. At the end it has
//! the network rate every reply, and on the way back it updates each move from its best reply.

use fastrand::Rng;

use super::{
    Position, Square,
    network::{Accumulator, Network, expected_score},
};
use crate::game::{ByMark, Outcome};

/// Rating a move takes about as long as this many steps down the tree.
const WORK_PER_RATING: u32 = 3;
/// How much a rarely visited move is favoured.
const EXPLORATION: f32 = 0.06;
/// A visit takes a move's score this share of the way to what its best reply leaves. Going all the
/// way lets one wrong rating swing a whole line, and plays much worse.
const UPDATE_RATE: f32 = 0.5;

/// A reader cannot follow more moves than this in their head.
pub const MAX_LINE_LENGTH: usize = 9;

/// A move. Its figures are from the view of the side that makes it.
#[derive(Clone, Copy)]
struct Node {
    square: Square,
    /// Whether `score` is the result with best play.
    is_proved: bool,
    /// From 0 for a loss to 1 for a win.
    score: f32,
    /// The network's rating counts as the first visit.
    visits: u32,
    /// The index of the first reply, behind which the others follow.
    first_reply: u32,
    replies: u8,
}

/// A move of the searched position, and what the search makes of it.
pub struct Choice {
    pub square: Square,
    /// From 0 for a loss to 1 for a win.
    pub score: f32,
    at: usize,
}

pub struct Tree<'a> {
    position: Position,
    /// The first node stands for whichever move has led to `position`.
    nodes: Vec<Node>,
    /// One for the moves of each side, since the inputs are relative to the side to move.
    accumulators: ByMark<Accumulator<'a>>,
    noise: f32,
    rng: Rng,
    work: u32,
}

impl<'a> Tree<'a> {
    /// `None` if the game is over. Each rating is off by up to `noise`, at random.
    pub fn new(
        network: &'a Network,
        position: &Position,
        noise: f32,
        rng: Rng,
    ) -> Option<Tree<'a>> {
        let nodes = vec![Node::new(position.legal_moves().next()?, 0.5, false)];
        let accumulators = ByMark::from_fn(|_| Accumulator::new(network));
        let mut tree = Tree { position: *position, nodes, accumulators, noise, rng, work: 0 };
        tree.visit(0, *position);
        Some(tree)
    }

    /// Treats this move as lost, so that all work goes to the others. The tree must be new.
    pub fn exclude(&mut self, square: Square) {
        let replies = self.nodes[0].replies();
        if let Some(node) = self.nodes[replies].iter_mut().find(|it| it.square == square) {
            *node = Node::new(square, 0.0, true);
        }
        self.nodes[0].visits = 1;
        self.update(0);
    }

    /// Makes visits until the tree has had this much work in all, or its result is proved.
    pub fn grow(&mut self, work: u32) {
        while self.work < work && !self.is_proved() {
            self.visit(0, self.position);
        }
    }

    pub fn is_proved(&self) -> bool {
        self.nodes[0].is_proved
    }

    /// What the side to move can expect. Only a proof gives 0 for a loss, or 100 for a win.
    pub fn chance(&self) -> u8 {
        let chance = (100.0 * (1.0 - self.nodes[0].score)).round() as u8;
        if self.is_proved() { chance } else { chance.clamp(1, 99) }
    }

    pub fn work(&self) -> u32 {
        self.work
    }

    pub fn moves_rated(&self) -> u32 {
        self.nodes.len() as u32 - 1
    }

    /// Every legal move, best first.
    pub fn choices(&self) -> Vec<Choice> {
        let choice = |at: usize| {
            let Node { square, score, .. } = self.nodes[at];
            Choice { square, score, at }
        };
        let mut all = Vec::from_iter(self.nodes[0].replies().map(choice));
        all.sort_by_key(|it| std::cmp::Reverse(self.nodes[it.at].rank()));
        all
    }

    /// `choice` and its best reply, and then each side's best for as far as the search has looked.
    /// This is known as the principal variation.
    pub fn expected_line(&mut self, choice: &Choice) -> Vec<Square> {
        let (mut line, mut at) = (vec![choice.square], choice.at);
        let mut position = self.position.then(choice.square);
        while position.outcome().is_none() && line.len() < MAX_LINE_LENGTH {
            if self.nodes[at].replies == 0 {
                if line.len() >= 2 && !self.nodes[at].is_proved {
                    break;
                }
                self.expand(at, &position);
            }
            let best = self.nodes[at].replies().max_by_key(|&it| self.nodes[it].rank());
            at = best.expect("a game that goes on has a move");
            line.push(self.nodes[at].square);
            position.play(self.nodes[at].square);
        }
        line
    }

    /// Visits the unproved move `at`, which has led to `position`.
    fn visit(&mut self, at: usize, position: Position) {
        self.work += 1;
        if self.nodes[at].replies == 0 {
            self.expand(at, &position);
        } else {
            let reply = self.most_promising_reply(self.nodes[at]);
            self.visit(reply, position.then(self.nodes[reply].square));
        }
        self.update(at);
    }

    /// Counts a visit to the move `at`, and scores it by its replies.
    fn update(&mut self, at: usize) {
        let (mut best, mut all_proved) = (0.0, true);
        for reply in &self.nodes[self.nodes[at].replies()] {
            best = if reply.score > best { reply.score } else { best };
            all_proved &= reply.is_proved;
        }
        // One winning reply settles a move. Any other result takes a proof for every reply.
        let node = &mut self.nodes[at];
        node.is_proved = all_proved || best == 1.0;
        // The root keeps the mean of all visits, which does not swing with the latest few.
        let rate = if at == 0 { 1.0 / node.visits as f32 } else { UPDATE_RATE };
        node.visits += 1;
        node.score = match node.is_proved {
            true => 1.0 - best,
            false => node.score + rate * (1.0 - best - node.score),
        };
    }

    fn expand(&mut self, at: usize, position: &Position) {
        let (first, accumulator) = (self.nodes.len(), &mut self.accumulators[position.next_mark()]);
        accumulator.prepare(position);
        position.legal_moves().for_each(|square| {
            let next = position.then(square);
            self.nodes.push(match next.outcome() {
                Some(Outcome::Win(_)) => Node::new(square, 1.0, true),
                Some(Outcome::Draw) => Node::new(square, 0.5, true),
                None if next.has_win_in_one() => Node::new(square, 0.0, true),
                None => {
                    let error = self.noise * (2.0 * self.rng.f32() - 1.0);
                    let score = expected_score(error - accumulator.rate(&next, square.board));
                    // Only a proof scores exactly 0 or 1.
                    Node::new(square, score.clamp(0.001, 0.999), false)
                }
            });
        });
        let replies = self.nodes.len() - first;
        (self.nodes[at].first_reply, self.nodes[at].replies) = (first as u32, replies as u8);
        self.work += WORK_PER_RATING * replies as u32;
    }

    /// The unproved reply with the highest upper confidence bound. This is UCB1 with a square root
    /// in place of its logarithm, which would differ between machines.
    fn most_promising_reply(&self, node: Node) -> usize {
        let exploration = EXPLORATION * EXPLORATION * (node.visits as f32).sqrt();
        let (mut best, mut highest) = (0, f32::MIN);
        for (at, reply) in node.replies().zip(&self.nodes[node.replies()]) {
            let bound = reply.score + (exploration / reply.visits as f32).sqrt();
            let bound = if reply.is_proved { f32::MIN } else { bound };
            if bound > highest {
                (best, highest) = (at, bound);
            }
        }
        best
    }
}

impl Node {
    fn new(square: Square, score: f32, is_proved: bool) -> Node {
        Node { square, is_proved, score, visits: 1, first_reply: 0, replies: 0 }
    }

    fn replies(&self) -> std::ops::Range<usize> {
        self.first_reply as usize..self.first_reply as usize + usize::from(self.replies)
    }

    /// Higher for a better move. Of lost moves, the most visited is the hardest to refute.
    fn rank(&self) -> (u32, u32) {
        // Floats that are not negative have the order of their bits.
        (self.score.to_bits(), self.visits)
    }
}
