//! No crate has an import cycle between its top-level modules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use flicker_tests::repository_file;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Each top-level module, with the others that it uses.
type Graph = BTreeMap<String, BTreeSet<String>>;

#[test]
fn no_crate_has_an_import_cycle() {
    let manifest = std::fs::read_to_string(repository_file("Cargo.toml")).unwrap();
    let manifest: toml_edit::DocumentMut = manifest.parse().unwrap();
    for member in manifest["workspace"]["members"].as_array().unwrap() {
        let source = repository_file(member.as_str().unwrap()).join("src");
        assert_eq!(find_cycle(&imports(&source)), None, "in {member}");
    }
}

#[test]
fn a_cycle_is_found_through_groups_super_and_re_exports() {
    let source = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| std::fs::write(source.path().join(path), text).unwrap();
    std::fs::create_dir(source.path().join("b")).unwrap();
    write(
        "lib.rs",
        "mod a; mod b; mod c; pub use a::{One, Two as Deux};",
    );
    write("a.rs", "use crate::{b::X, Unrelated};");
    write("b/mod.rs", "mod inner;");
    write("b/inner.rs", "fn f() { super::super::c::g() }");
    write(
        "c.rs",
        "// use crate::a;\n#[cfg(test)] mod tests { use super::*; }",
    );
    assert_eq!(find_cycle(&imports(source.path())), None);
    write("c.rs", "fn g(_: crate::Deux) {}");
    assert_eq!(
        find_cycle(&imports(source.path())).unwrap(),
        ["a", "b", "c", "a"]
    );
}

fn imports(source: &Path) -> Graph {
    let mut graph = Graph::new();
    let mut re_exports = BTreeMap::new();
    for file in walkdir::WalkDir::new(source) {
        let path = file.unwrap().into_path();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let tokens: TokenStream = std::fs::read_to_string(&path).unwrap().parse().unwrap();
        let relative = path.strip_prefix(source).unwrap().with_extension("");
        let parts: Vec<&str> = relative
            .iter()
            .map(|part| part.to_str().unwrap())
            .filter(|part| *part != "mod")
            .collect();
        if let ["lib" | "main"] = parts[..] {
            re_exports.append(&mut root_imports(tokens));
        } else {
            add_root_names(
                tokens,
                parts.len(),
                graph.entry(parts[0].to_owned()).or_default(),
            );
        }
    }
    let modules: BTreeSet<String> = graph.keys().cloned().collect();
    for (module, names) in &mut graph {
        let owners = names.iter().map(|name| {
            if modules.contains(name) {
                name
            } else {
                re_exports.get(name).unwrap_or(name)
            }
        });
        *names = owners
            .filter(|owner| *owner != module && modules.contains(*owner))
            .cloned()
            .collect();
    }
    graph
}

/// Each word of a `use` in the crate's root file, with the module that the `use` starts with.
fn root_imports(tokens: TokenStream) -> BTreeMap<String, String> {
    let mut imports = BTreeMap::new();
    for statement in tokens.to_string().split(';') {
        let words = statement.split(|c: char| !c.is_alphanumeric() && c != '_');
        let mut words = words
            .skip_while(|word| *word != "use")
            .filter(|word| !["use", "crate", "self", ""].contains(word));
        if let Some(module) = words.next() {
            imports.extend(words.map(|word| (word.to_owned(), module.to_owned())));
        }
    }
    imports
}

/// Adds the names that the tokens take from the crate's root. They stand `depth` modules below it.
fn add_root_names(tokens: TokenStream, depth: usize, names: &mut BTreeSet<String>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let is = |at: usize, text: &str| {
        tokens
            .get(at)
            .is_some_and(|token| token.to_string() == text)
    };
    let starts_path = |at: usize, word: &str| is(at, word) && is(at + 1, ":") && is(at + 2, ":");
    for (at, token) in tokens.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            let is_module = at >= 2 && group.delimiter() == Delimiter::Brace && is(at - 2, "mod");
            add_root_names(group.stream(), depth + usize::from(is_module), names);
            continue;
        }
        // A word and its two colons are three tokens.
        let after_root = if starts_path(at, "crate") {
            at + 3
        } else if (0..depth).all(|level| starts_path(at + 3 * level, "super")) {
            at + 3 * depth
        } else {
            continue;
        };
        match &tokens[after_root] {
            TokenTree::Group(group) => {
                let items: Vec<TokenTree> = group.stream().into_iter().collect();
                for item in items.split(|token| token.to_string() == ",") {
                    names.extend(item.first().map(ToString::to_string));
                }
            }
            name => {
                names.insert(name.to_string());
            }
        }
    }
}

/// The modules of one cycle, with the first again at the end.
fn find_cycle(graph: &Graph) -> Option<Vec<&str>> {
    // A module that uses none of those that are left is on no cycle.
    let mut left: BTreeSet<&String> = graph.keys().collect();
    while let Some(leaf) = left
        .iter()
        .find(|module| graph[**module].iter().all(|used| !left.contains(used)))
        .copied()
    {
        left.remove(leaf);
    }
    let mut walk = vec![left.first()?.as_str()];
    loop {
        let next = graph[*walk.last()?]
            .iter()
            .find(|used| left.contains(used))?;
        let start = walk.iter().position(|module| module == next);
        walk.push(next);
        if let Some(start) = start {
            return Some(walk.split_off(start));
        }
    }
}
