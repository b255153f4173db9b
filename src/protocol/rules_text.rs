//! The rules, as they are explained to a newcomer.

/// Shown at a first game of ultimate.
pub const ULTIMATE_RULES: &str = "\
Win three small boards in a row. A move is a board and a cell, as in 53.
The cell that you play names the board that your opponent must play in.
If that board is won or full, they may choose any open one.";

/// The answer to `rules`, which has to fit one screen together with an example.
pub const RULES: &str = "\
In the standard game, three marks in a row win. Ultimate has nine such boards:
1. Three marks in a row win a small board. Three boards in a row win the game.
2. The cell that you play sends your opponent to the board in the same place.
3. A board that is won or full is closed. Whoever is sent there may choose any
   open board. If all are closed and nobody has three in a row, it is a draw.";

pub const EXAMPLE_IN_WORDS: &str = "\
Boards are numbered 1 2 3 on top, then 4 5 6, then 7 8 9. So are their cells.
A move is a board and then a cell. If X plays 53, that is board 5, cell 3.
O is then sent to board 3, and has to play one of 31 to 39.
A good first game is: bot ultimate 1";

pub const EXAMPLE: &str = "\
+-- 1 --+-- 2 --+-- 3 --+   Boards are numbered as shown, and so are the cells
| . . . | . . . | ? ? ? |   within each. A move is a board and then a cell.
| . . . | . . . | ? ? ? |
| . . . | . . . | ? ? ? |   Here X has played 53: board 5, cell 3.
+-- 4 --+-- 5 --+-- 6 --+
| . . . | . . X | . . . |   Cell 3 is top right, so O is sent to the top right
| . . . | . . . | . . . |   board, and has to play one of 31 to 39.
| . . . | . . . | . . . |
+-- 7 --+-- 8 --+-- 9 --+   If O plays 37, X is sent to board 7. So before you
| . . . | . . . | . . . |   move, look at what your opponent could do there.
| . . . | . . . | . . . |
| . . . | . . . | . . . |   A good first game is: bot ultimate 1
+-------+-------+-------+";
