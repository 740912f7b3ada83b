//! The invariants that are about the source itself.

use flicker_tests::repository_file;

const HARNESSES: [&str; 4] = [
    "harness-claude",
    "harness-codex",
    "harness-pi",
    "harness-opencode",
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
        let source = std::fs::read_to_string(file.path()).unwrap().to_lowercase();
        let code = source
            .lines()
            .filter(|line| !line.trim().starts_with("//") && !line.contains("flicker_harness_"));
        assert_eq!(
            code.into_iter()
                .find(|line| ["claude", "codex", "opencode", ".pi/"]
                    .iter()
                    .any(|name| line.contains(name))),
            None,
            "{file:?}"
        );
    }
}
