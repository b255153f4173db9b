//! Which `TICTACTOE_*` variables count, and which flag or variable a setting came from.

use std::{
    env,
    error::Error as _,
    ffi::{OsStr, OsString},
};

use clap::{
    Arg, ArgMatches, Command, CommandFactory, FromArgMatches,
    error::{ContextKind, ErrorKind},
    parser::ValueSource,
};

use super::options::Cli;

/// Flags that exclude each other, with what both choose. Either wins over the variables of both.
const RIVALS: [([&str; 2], &str); 2] =
    [(["public", "listen"], "addresses"), (["data-dir", "no-store"], "what is stored")];

/// The image's default for the web port. A linked service's address overwrites the usual variable.
const FALLBACK_WEB_PORT: &str = "TICTACTOE_FALLBACK_WEB_PORT";

/// Where the settings of `serve` came from.
pub struct Sources(Option<ArgMatches>);

impl Sources {
    fn new(matches: &ArgMatches) -> Sources {
        Sources(matches.subcommand_matches("serve").cloned())
    }

    /// The flag or the variable that gave the setting of this flag. `None` if it has its default.
    pub fn of(&self, flag: &str) -> Option<String> {
        let id = flag.replace('-', "_");
        match self.0.as_ref()?.value_source(&id)? {
            ValueSource::CommandLine => Some(format!("--{flag}")),
            ValueSource::EnvVariable => Some(format!("TICTACTOE_{}", id.to_uppercase())),
            _ => None,
        }
    }
}

/// A bad value is an error of the kind `ValueValidation`, whose first line names its source.
pub fn parse(arguments: &[OsString]) -> Result<(Cli, Sources), clap::Error> {
    let read = |heeds: &dyn Fn(&Arg) -> bool| {
        let forget_unheeded = |arg: Arg| if heeds(&arg) { arg } else { arg.env(None) };
        let cli = command().mut_subcommands(|it| it.mut_args(forget_unheeded));
        cli.try_get_matches_from(arguments)
    };
    // A failure is repeated with the variables, so that `--help` lists them.
    let flags = Sources::new(&read(&|_| false).or_else(|_| read(&|_| true))?);
    let mut overruled = Vec::new();
    for ([one, other], choice) in RIVALS {
        match (flags.of(one), flags.of(other)) {
            (Some(one), Some(other)) => {
                return Err(bad_value(format!("{one} and {other} both choose {choice}: drop one")));
            }
            (None, None) => {}
            _ => overruled.extend([one, other]),
        }
    }
    let counts = |arg: &Arg| {
        value_of(arg).is_some() && !overruled.contains(&arg.get_long().unwrap_or_default())
    };
    let matches = read(&counts).map_err(|error| {
        // clap would blame the flag. The variable at fault is one that fails on its own.
        let cli = command();
        let all = cli.get_subcommands().flat_map(|command| command.get_arguments());
        let blame = |arg: &Arg| Some(blame(arg, &read(&|it| it == arg).err()?));
        all.filter(|arg| counts(arg)).find_map(blame).unwrap_or(error)
    })?;
    Ok((Cli::from_arg_matches(&matches)?, Sources::new(&matches)))
}

/// The definition of the command line. If `TICTACTOE_WEB_PORT` holds a linked service's address,
/// `--web-port` reads [`FALLBACK_WEB_PORT`] instead.
fn command() -> Command {
    let fall_back = |arg: Arg| match arg.get_env() {
        Some(name) if arg.get_id() == "web_port" && is_service_link(name) => {
            arg.env(FALLBACK_WEB_PORT)
        }
        _ => arg,
    };
    Cli::command().mut_subcommand("serve", |serve| serve.mut_args(fall_back))
}

/// The variables that were ignored, since they hold the address of a linked service.
pub fn service_links() -> Vec<String> {
    let cli = Cli::command();
    let all = cli.find_subcommand("serve").into_iter().flat_map(Command::get_arguments);
    let links = all.filter_map(Arg::get_env).filter(|name| is_service_link(name));
    links.map(|name| name.display().to_string()).collect()
}

/// For a service named `tictactoe` or `tictactoe-web`, Kubernetes and Docker's links set
/// `TICTACTOE_PORT` or `TICTACTOE_WEB_PORT` to something like `tcp://10.0.0.11:3333`.
fn is_service_link(variable: &OsStr) -> bool {
    let value = env::var(variable).unwrap_or_default();
    variable.as_encoded_bytes().ends_with(b"_PORT")
        && matches!(value.split_once("://"), Some(("tcp" | "udp" | "sctp", _)))
}

/// The value of a flag's variable, unless that is blank or no setting.
fn value_of(arg: &Arg) -> Option<OsString> {
    let value = env::var_os(arg.get_env().filter(|name| !is_service_link(name))?)?;
    (!value.as_encoded_bytes().trim_ascii().is_empty()).then_some(value)
}

fn blame(arg: &Arg, error: &clap::Error) -> clap::Error {
    let why = match (error.source(), error.get(ContextKind::ValidValue)) {
        (Some(cause), _) => cause.to_string(),
        (None, Some(choices)) => format!("not one of {choices}"),
        (None, None) => error.kind().to_string(),
    };
    let (variable, value) = (arg.get_env().unwrap_or_default(), value_of(arg).unwrap_or_default());
    bad_value(format!("invalid value {value:?} for {}: {why}", variable.display()))
}

fn bad_value(message: String) -> clap::Error {
    clap::Error::raw(ErrorKind::ValueValidation, message)
}
