//! The page's modules as one script, which saves a phone some twenty requests.

macro_rules! modules {
    ($($name:literal)*) => {
        &[$(include_str!(concat!("../../page/", $name, ".js")),)*]
    };
}

/// The modules run in this order and share one scope, so no two may have the same top-level name.
const MODULES: &[&str] = modules! {
    "address" "words" "headlines" "advice" "dom" "qr"
    "state/analysis" "state/screen" "state/games" "state/navigation" "state/account"
    "state/addresses" "state/snapshots" "state/returns" "state/messages" "state/actions"
    "state/update" "storage" "connection" "history" "taps" "alerts"
    "view/board" "view/graph" "view/analysis" "view/link" "view/home" "view/account"
    "view/waiting" "view/table" "view/dialogs" "view/page" "main"
};

pub fn bundle() -> String {
    let is_import = |statement: &&str| statement.lines().any(|line| line.starts_with("import "));
    let statements = MODULES.iter().flat_map(|module| module.split_inclusive(";\n"));
    let source: String = statements.filter(|it| !is_import(it)).collect();
    let source = source.replace("\nexport ", "\n");
    let minified = minifier::js::minify(&source).expect("the page's tests have run this source");
    minified.to_string().replace(";}", "}")
}
