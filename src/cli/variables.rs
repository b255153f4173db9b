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
    let is_given = |flag: &str| {
        let names =
            arguments.iter().filter_map(|it| it.to_str()?.strip_prefix("--")?.split('=').next());
        names.into_iter().any(|name| name == flag)
    };
    let mut overruled = Vec::new();
    for ([one, other], choice) in RIVALS {
        if is_given(one) && is_given(other) {
            return Err(bad_value(format!("--{one} and --{other} both choose {choice}: drop one")));
        } else if is_given(one) || is_given(other) {
            overruled.extend([one, other]);
        }
    }
    let counts = |arg: &Arg| {
        !overruled.contains(&arg.get_long().unwrap_or_default())
            && arg.get_env().is_some_and(is_a_setting)
    };
    let forget_unless_it_counts = |arg: Arg| if counts(&arg) { arg } else { arg.env(None) };
    let mut cli = command().mut_subcommands(|it| it.mut_args(forget_unless_it_counts));
    let matches = cli.try_get_matches_from_mut(arguments).map_err(|error| {
        // For a bad value in a variable, clap names the flag.
        let named = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
        let flag = named.trim_start_matches('-').split([' ', '[', '=']).next();
        let all = cli.get_subcommands().flat_map(Command::get_arguments);
        let mut named = all.filter(|it| it.get_long() == flag && !flag.is_some_and(is_given));
        named.find_map(|it| blame(it.get_env()?, &error)).unwrap_or(error)
    })?;
    Ok((Cli::from_arg_matches(&matches)?, Sources(matches.subcommand_matches("serve").cloned())))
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

/// Whether a variable is left to clap. An unset one is, so that `--help` lists it.
fn is_a_setting(variable: &OsStr) -> bool {
    let is_blank = |value: OsString| value.as_encoded_bytes().trim_ascii().is_empty();
    !env::var_os(variable).is_some_and(is_blank) && !is_service_link(variable)
}

/// The error for a bad value in `variable`, unless that is not set.
fn blame(variable: &OsStr, error: &clap::Error) -> Option<clap::Error> {
    let value = env::var_os(variable)?;
    let why = match (error.source(), error.get(ContextKind::ValidValue)) {
        (Some(cause), _) => cause.to_string(),
        (None, Some(choices)) => format!("not one of {choices}"),
        (None, None) => error.kind().to_string(),
    };
    Some(bad_value(format!("invalid value {value:?} for {}: {why}", variable.display())))
}

fn bad_value(message: String) -> clap::Error {
    clap::Error::raw(ErrorKind::ValueValidation, message)
}
