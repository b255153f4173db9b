//! Where rooms are stored if no folder is named.

use std::{env, path::PathBuf};

/// The systemd service's folder. Only the service itself gets that in `STATE_DIRECTORY`.
pub const SERVICE_FOLDER: &str = "/var/lib/tictactoe";

/// The folder that systemd has made for the service, or else one in the user's state folder.
pub fn state_folder() -> PathBuf {
    let made = env::var_os("STATE_DIRECTORY").filter(|list| !list.is_empty());
    made.and_then(|list| env::split_paths(&list).next()).unwrap_or_else(|| {
        // A user with no home gets the system's state folder, if that can be written.
        let base = dirs::state_dir().or_else(dirs::data_local_dir);
        base.map_or(SERVICE_FOLDER.into(), |it| it.join("tictactoe"))
    })
}
