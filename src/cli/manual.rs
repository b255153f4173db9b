//! The manual page.

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_mangen::Man;

use super::options::Cli;

/// One page for the whole program. Left alone, `Man` would refer to a page for each command.
pub fn write(out: &mut impl Write) -> io::Result<()> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let page = Man::new(cli.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    writeln!(out, ".SH DESCRIPTION\n{}", cli.get_after_help().unwrap_or_default())?;
    write_commands(&cli, "", out)
}

fn write_commands(parent: &Command, prefix: &str, out: &mut impl Write) -> io::Result<()> {
    for command in parent.get_subcommands() {
        let name = format!("{prefix} {}", command.get_name().to_uppercase());
        writeln!(out, ".SH \"COMMAND{name}\"")?;
        let page = Man::new(command.clone());
        let mut sections = Vec::new();
        page.render_synopsis_section(&mut sections)?;
        writeln!(sections, ".PP\n{}.", command.get_about().unwrap_or_default())?;
        if let Some(more) = command.get_after_help() {
            writeln!(sections, "{more}")?;
        }
        page.render_options_section(&mut sections)?;
        for line in
            String::from_utf8_lossy(&sections).lines().filter(|line| !line.starts_with(".SH"))
        {
            writeln!(out, "{line}")?;
        }
        write_commands(command, &name, out)?;
    }
    Ok(())
}
