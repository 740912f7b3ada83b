//! The invariants that are about the source itself.

use flicker_tests::repository_file;

const HARNESSES: [&str; 8] = [
    "harness-claude",
    "harness-codex",
    "harness-pi",
    "harness-opencode",
    "harness-copilot",
    "harness-cursor",
    "harness-gemini",
    "harness-qwen",
];

#[test]
fn dependencies_point_inward() {
    let inner = [
        ("domain", &[][..]),
        ("proto", &["domain"]),
        ("adapters", &["domain", "proto"]),
        ("server", &["domain", "proto"]),
    ];
    for (folder, allowed) in inner
        .into_iter()
        .chain(HARNESSES.map(|folder| (folder, &["domain"][..])))
    {
        let manifest: toml_edit::DocumentMut =
            std::fs::read_to_string(repository_file(folder).join("Cargo.toml"))
                .unwrap()
                .parse()
                .unwrap();
        let names: Vec<&str> = manifest["dependencies"]
            .as_table()
            .unwrap()
            .iter()
            .map(|(name, _)| name)
            .collect();
        assert!(
            names
                .iter()
                .filter_map(|name| name.strip_prefix("flicker-"))
                .eq(allowed.iter().copied()),
            "{folder}"
        );
        let is_pure = folder == "domain" || HARNESSES.contains(&folder);
        assert!(
            !is_pure
                || !names
                    .iter()
                    .any(|name| ["tokio", "sea-orm", "tonic"].contains(name)),
            "{folder}"
        );
    }
}

#[test]
fn no_crate_but_its_own_names_a_harness() {
    let files = ["domain/src", "proto", "adapters", "server", "cli"]
        .into_iter()
        .flat_map(|folder| walkdir::WalkDir::new(repository_file(folder)));
    for file in files
        .map(Result::unwrap)
        .filter(|file| file.file_type().is_file() && file.file_name() != "Cargo.toml")
    {
        let bytes = std::fs::read(file.path()).unwrap();
        let source = String::from_utf8_lossy(&bytes).to_lowercase();
        let code = source
            .lines()
            .filter(|line| !line.trim().starts_with("//") && !line.contains("flicker_harness_"));
        assert_eq!(
            code.into_iter().find(|line| [
                "claude", "codex", "opencode", ".pi/", "copilot", ".cursor", "gemini", "qwen"
            ]
            .iter()
            .any(|name| line.contains(name))),
            None,
            "{file:?}"
        );
    }
}

/// The lines of code in these folders that hold one of the `words`, each after its file's path.
fn lines_with(folders: &[&str], words: &[&str]) -> Vec<String> {
    let root = repository_file("");
    let mut found = Vec::new();
    for file in folders
        .iter()
        .flat_map(|folder| walkdir::WalkDir::new(root.join(folder)))
    {
        let path = file.unwrap().into_path();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let source = std::fs::read_to_string(&path).unwrap();
        for line in source.lines().filter(|line| !line.trim().starts_with("//")) {
            if words.iter().any(|word| line.contains(word)) {
                found.push(format!(
                    "{}: {line}",
                    path.strip_prefix(&root).unwrap().display()
                ));
            }
        }
    }
    found
}

/// `EntryKey::kind` has only the four released kinds, so code that reads it takes a later kind for
/// one of those.
#[test]
fn only_the_model_reads_the_released_kind_of_a_key() {
    let folders = ["domain/src", "proto", "adapters", "server", "cli"]
        .iter()
        .chain(&HARNESSES);
    let uses = ["key.kind", "key().kind"];
    let mut found = lines_with(&folders.copied().collect::<Vec<_>>(), &uses);
    found.retain(|line| !line.starts_with("domain/src/model/"));
    assert_eq!(found, Vec::<String>::new());
}

#[test]
fn the_domain_spells_commands_in_one_file() {
    let mut found = lines_with(
        &["domain/src"],
        &["`flicker ", "\"flicker harness", "\" --"],
    );
    // The next two write a command into a generated file. The model's are released methods.
    let allowed = [
        "error/command_line.rs",
        "document/render.rs",
        "lockfile/format.rs",
        "model/",
    ];
    found.retain(|line| {
        !allowed
            .iter()
            .any(|file| line.starts_with(&format!("domain/src/{file}")))
    });
    assert_eq!(found, Vec::<String>::new());
}
