//! A tic-tac-toe server that anyone can play with `nc` or telnet.

pub mod game;
mod protocol;
