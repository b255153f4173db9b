//! Searching every turn of a game within one budget.
//!
//! The later turns' searches already rate the move that was played. So each turn's tree has only
//! the other moves, and the chances are worked out from the last turn back.

use fastrand::Rng;

use super::{
    Game, Square,
    network::Network,
    tree::{MAX_LINE_LENGTH, Tree},
};
use crate::game::IsWanted;

/// Every turn gets at least the budget divided by this.
const LEAST_SHARE: u32 = 800;
/// A game with fewer turns than this gets less of the budget, in proportion.
const TURNS_PER_BUDGET: u32 = 18;

pub struct GameSearch<'a> {
    game: &'a Game,
    /// One for each turn, and one for the final position if the game goes on.
    trees: Vec<Tree<'static>>,
}

impl GameSearch<'_> {
    pub fn run<'a>(game: &'a Game, budget: u32, is_wanted: IsWanted) -> GameSearch<'a> {
        let tree_after = |count: usize| {
            let position = *game.rewound(count).position();
            let mut tree = Tree::new(Network::trained(), &position, 0.0, Rng::with_seed(0))?;
            if let Some(&played) = game.moves().get(count) {
                tree.exclude(played);
            }
            tree.grow(budget / LEAST_SHARE);
            Some(tree)
        };
        let trees = Vec::from_iter((0..=game.moves().len()).map_while(tree_after));
        let budget = budget.min(budget / TURNS_PER_BUDGET * trees.len() as u32);
        let mut search = GameSearch { game, trees };
        while let left @ 1.. = budget.saturating_sub(search.work())
            && let Some(tree) = search.most_doubtful()
            && is_wanted()
        {
            tree.grow(tree.work() + left.min(tree.work() / 2 + 1));
        }
        search
    }

    pub fn work(&self) -> u32 {
        self.trees.iter().map(Tree::work).sum()
    }

    /// The chances of the side to move in each position, from the empty board to the last.
    pub fn chances(&self) -> Vec<u8> {
        let end = self.game.position();
        let mut chances = Vec::from_iter(self.trees.iter().map(Tree::chance));
        chances.extend(end.outcome().map(|it| it.chance_of(end.next_mark())));
        for count in (0..self.game.moves().len()).rev() {
            chances[count] = chances[count].max(100 - chances[count + 1]);
        }
        chances
    }

    /// The moves that the search expects in each position, the best first.
    pub fn lines(mut self) -> Vec<Vec<Square>> {
        let chances = self.chances();
        let mut lines = vec![Vec::new(); chances.len()];
        for (count, tree) in self.trees.iter_mut().enumerate().rev() {
            lines[count] = match self.game.moves().get(count) {
                Some(&played) if chances[count] == 100 - chances[count + 1] => {
                    let rest = lines[count + 1].iter().copied();
                    [played].into_iter().chain(rest).take(MAX_LINE_LENGTH).collect()
                }
                _ => tree.expected_line(&tree.choices()[0]),
            };
        }
        lines
    }

    /// The tree where more work is most likely to change what is listed as a mistake.
    fn most_doubtful(&mut self) -> Option<&mut Tree<'static>> {
        let chances = self.chances();
        let doubt = |count: usize, tree: &Tree| {
            let after = chances.get(count + 1).map_or(0, |it| 100 - it);
            // A longer search changes little in the opening, and more with every turn.
            let lateness = (count as u64 + 2).pow(3);
            // Moves far worse than the one played do not matter, and none beats a sure win.
            let fall = u64::from((20 + tree.chance()).saturating_sub(after).clamp(2, 30));
            ((lateness * fall * fall * u64::from(100 - after)) << 24) / u64::from(tree.work())
        };
        let unproved = self.trees.iter_mut().enumerate().filter(|(_, it)| !it.is_proved());
        unproved.max_by_key(|(count, tree)| doubt(*count, tree)).map(|(_, tree)| tree)
    }
}
