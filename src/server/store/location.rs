//! Where a store is, and the other files in its folder.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use super::draft::Draft;

/// SQLite names these after the file. A kill in mid-commit leaves a rollback journal, and version 1
/// had a write-ahead log (WAL). The file is whole only together with them.
const JOURNAL_SUFFIXES: [&str; 2] = ["-journal", "-wal"];
/// The index of a WAL, which holds no data.
const WAL_INDEX_SUFFIX: &str = "-shm";
/// Enough for a new store, or for the journal of a small commit.
const PROBE: [u8; 16 * 1024] = [0; _];

#[derive(Clone)]
pub struct Location {
    folder: PathBuf,
    port: u16,
}

impl Location {
    /// The store of the server whose game is on `port`.
    pub fn new(folder: &Path, port: u16) -> Location {
        // A host can find an absolute path, and SQLite never takes one for a URI.
        Location { folder: std::path::absolute(folder).unwrap_or(folder.to_owned()), port }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(format!("rooms-{}.sqlite", self.port))
    }

    pub fn socket_path(&self) -> PathBuf {
        self.path().with_extension("sock")
    }

    /// The names of the files that make up the stores of other ports.
    pub fn other_stores(&self) -> Vec<String> {
        self.other_files().into_keys().collect()
    }

    /// The stores of other ports.
    pub fn on_other_ports(&self) -> impl Iterator<Item = Location> {
        self.other_files().into_values().map(|port| Location::new(&self.folder, port))
    }

    fn other_files(&self) -> BTreeMap<String, u16> {
        let port_of = |name: &str| {
            let (port, suffix) = name.strip_prefix("rooms-")?.split_once(".sqlite")?;
            port.parse::<u16>()
                .ok()
                .filter(|_| suffix.is_empty() || JOURNAL_SUFFIXES.contains(&suffix))
        };
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let names = entries.flat_map(|it| it.file_name().into_string());
        let files = names.filter_map(|name| port_of(&name).map(|port| (name, port)));
        files.filter(|&(_, port)| port != self.port).collect()
    }

    /// Tries a small write. The system's error names the cause, where SQLite's would not.
    pub fn check_writable(&self) -> io::Result<()> {
        Draft::write(&self.path(), &PROBE).map(drop)
    }

    /// Makes `draft` the store. Returns the new path of the file that was there, if any.
    pub fn replace_with(&self, draft: Draft) -> io::Result<Option<PathBuf>> {
        draft.publish(|| self.set_aside())
    }

    /// Renames the store's file together with its journals, which SQLite would otherwise apply to
    /// the next file of that name.
    fn set_aside(&self) -> io::Result<Option<PathBuf>> {
        let [journal, wal] = JOURNAL_SUFFIXES;
        let files =
            |path: &Path| ["", journal, wal, WAL_INDEX_SUFFIX].map(|it| with_suffix(path, it));
        let path = self.path();
        let names = (1..).map(|count| path.with_extension(format!("replaced-{count}.sqlite")));
        let mut free_names = names.filter(|name| !files(name).iter().any(|it| it.exists()));
        let kept = free_names.next().unwrap_or_default();
        for (from, to) in files(&path).into_iter().zip(files(&kept)) {
            if from.try_exists()? {
                fs::rename(from, to)?;
            }
        }
        Ok(kept.exists().then_some(kept))
    }
}

pub fn has_journal(path: &Path) -> bool {
    JOURNAL_SUFFIXES.iter().any(|suffix| with_suffix(path, suffix).exists())
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
