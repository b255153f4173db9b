//! The command line.

mod admin;
mod backups;
mod directions;
mod logging;
mod manual;
mod options;
mod serve;
mod sharing;
mod state_folder;
mod variables;

use std::{
    ffi::OsString,
    io::{self, ErrorKind, Write},
    process::ExitCode,
};

use clap::CommandFactory;

use self::options::{Cli, Command};
use crate::{
    console::{self, Failure, complain},
    platform::process::survive_file_size_limit,
    protocol::grid::Empty,
};

/// The exit status for a bad argument, board or list of moves, as is usual for command-line tools.
const BAD_USAGE: u8 = 2;

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    survive_file_size_limit();
    let arguments = with_default_command(std::env::args_os().collect());
    let (command, sources) = match variables::parse(&arguments) {
        Ok((cli, sources)) => (cli.command, sources),
        Err(error) => return explain(&error),
    };
    let text = |board: Option<OsString>| board.map(|board| board.to_string_lossy().into_owned());
    let result = match command {
        Command::Serve(options) => return serve::run(&options, &sources),
        Command::Admin { command, json, store } => {
            return status_of(admin::run(command, json, &store));
        }
        Command::Backup { file, store } => return status_of(backups::backup(&file, store)),
        Command::Restore { file, store } => return status_of(backups::restore(&file, store)),
        Command::Play { style, variant, bot, seed } => console::play(style, variant, bot, seed),
        Command::Show { board, plain } => console::show(text(board), plain),
        Command::Analyze { board, blank } => {
            console::analyze(text(board), if blank { Empty::Space } else { Empty::Underscore })
        }
        Command::Review { moves, turn } => {
            console::review(text((!moves.is_empty()).then(|| moves.join(" ".as_ref()))), turn)
        }
        Command::Move { board } => console::make_move(text(board)),
        Command::Completions { shell } => {
            // Straight to standard output, a closed pipe would make the generator panic.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tictactoe", &mut script);
            io::stdout().write_all(&script).map_err(Failure::Io)
        }
        Command::Man => manual::write(&mut io::stdout()).map_err(Failure::Io),
    };
    match result {
        Ok(()) => return ExitCode::SUCCESS,
        // Whoever was reading has all that they want.
        Err(Failure::Io(error)) if error.kind() == ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(Failure::BadInput) => return ExitCode::from(BAD_USAGE),
        Err(Failure::Io(error)) => complain(error),
        Err(Failure::InputEnded) => complain("the input ended before the game did"),
    }
    ExitCode::FAILURE
}

fn status_of(result: Result<(), String>) -> ExitCode {
    result.map_err(complain).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// Makes `tictactoe` and `tictactoe --port 4000` mean `serve`.
fn with_default_command(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_flag_of_serve = |argument: &OsString| {
        argument.as_encoded_bytes().starts_with(b"--")
            && argument != "--help"
            && argument != "--version"
    };
    if arguments.get(1).is_none_or(is_flag_of_serve) {
        arguments.insert(arguments.len().min(1), "serve".into());
    }
    arguments
}

/// A bad value gets one line, which names its source. All else is left to clap, `--help` included.
fn explain(error: &clap::Error) -> ExitCode {
    if error.kind() != clap::error::ErrorKind::ValueValidation {
        error.exit();
    }
    let message = error.to_string();
    complain(message.lines().next().unwrap_or_default().trim_start_matches("error: "));
    ExitCode::from(BAD_USAGE)
}
