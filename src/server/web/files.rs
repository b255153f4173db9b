//! The files of the page, which are part of the binary.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    io::Read,
    sync::LazyLock,
};

use bytes::Bytes;
use flate2::{Compression, read::GzEncoder};

use super::script;

const INDEX: &str = include_str!("../../page/index.html");
const MANIFEST: &str = include_str!("../../page/manifest.json");
const STYLE: &str = include_str!("../../page/style.css");
const WORKER: &str = include_str!("../../page/worker.js");
const QR_LIBRARY: &str = include_str!("../../page/vendor/lean-qr.js");
const ICON: &[u8] = include_bytes!("../../page/icon.png");

/// The page is compressed for each request. Level 1 would send a sixth more.
const INDEX_COMPRESSION: Compression = Compression::new(2);

/// The files, minified and compressed at the first request.
pub static FILES: LazyLock<Files> = LazyLock::new(Files::new);

pub struct Files {
    /// A hash of all files. The page names its script and its styles with it, as `?v=VERSION`.
    pub version: String,
    index: String,
    others: [File; 6],
}

struct File {
    path: &'static str,
    content_type: &'static str,
    plain: Bytes,
    gzipped: Bytes,
}

impl Files {
    fn new() -> Files {
        let (script, mut hasher) = (script::bundle(), DefaultHasher::new());
        (INDEX, MANIFEST, STYLE, WORKER, QR_LIBRARY, ICON, &script).hash(&mut hasher);
        let version = format!("{:x}", hasher.finish());
        let style = minifier::css::minify(STYLE).expect("the page's tests have used this sheet");
        let others = [
            File::new("/page.js", "text/javascript; charset=utf-8", script),
            File::new("/worker.js", "text/javascript; charset=utf-8", WORKER),
            File::new("/vendor/lean-qr.js", "text/javascript; charset=utf-8", QR_LIBRARY),
            File::new("/style.css", "text/css; charset=utf-8", style.to_string()),
            File::new("/manifest.json", "application/manifest+json", MANIFEST),
            File::new("/icon.png", "image/png", ICON),
        ];
        let unindented = Vec::from_iter(INDEX.lines().map(str::trim_start)).join("\n");
        Files { index: unindented.replace("{version}", &version), version, others }
    }

    /// The content type and the content of the file at `path`. The page names its own URL, `page`,
    /// since a messenger wants an absolute one for the image of its preview.
    pub fn find(&self, path: &str, page: &str, is_gzipped: bool) -> Option<(&'static str, Bytes)> {
        if path == "/" {
            let index = self.index.replace("{page}", &page.replace('"', "%22")).into();
            let content = if is_gzipped { gzip(&index, INDEX_COMPRESSION) } else { index };
            return Some(("text/html; charset=utf-8", content));
        }
        let file = self.others.iter().find(|it| it.path == path)?;
        Some((file.content_type, if is_gzipped { &file.gzipped } else { &file.plain }.clone()))
    }
}

impl File {
    fn new(path: &'static str, content_type: &'static str, content: impl Into<Bytes>) -> File {
        let plain = content.into();
        File { path, content_type, gzipped: gzip(&plain, Compression::best()), plain }
    }
}

fn gzip(plain: &Bytes, level: Compression) -> Bytes {
    let mut gzipped = Vec::new();
    let read = GzEncoder::new(&plain[..], level).read_to_end(&mut gzipped);
    read.expect("reading from memory cannot fail");
    gzipped.into()
}
