//! The `tictactoe` program.

fn main() -> std::process::ExitCode {
    tictactoe::cli_main()
}
