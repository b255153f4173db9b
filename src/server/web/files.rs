//! The files of the page, which are part of the binary.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::LazyLock,
};

macro_rules! files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../page/", $name))),)*]
    };
}

const FILES: &[(&str, &str)] = files! {
    "index.html" "style.css" "icon.svg"
    "main.js" "connection.js" "state.js" "storage.js" "words.js"
    "dom.js" "view.js" "table.js" "board.js" "review.js" "invitation.js" "vendor/lean-qr.js"
};

/// The content type and the content of the file at `path`.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, content) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let content_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((content_type, content))
}

/// One tag for all files, which changes when any of them does.
pub fn etag() -> &'static str {
    static ETAG: LazyLock<String> = LazyLock::new(|| {
        let mut hasher = DefaultHasher::new();
        FILES.hash(&mut hasher);
        format!("\"{:x}\"", hasher.finish())
    });
    &ETAG
}
