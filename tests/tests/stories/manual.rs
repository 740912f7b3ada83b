//! The manual's commands give the output that it shows, and its links lead somewhere.

use std::path::{Path, PathBuf};

use flicker_tests::manual::check_page;
use flicker_tests::repository_file;

fn pages_in(folder: &str) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(repository_file(folder)).into_iter();
    let paths = files.map(|file| file.unwrap().into_path());
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .collect()
}

#[test]
fn the_readme_and_the_tutorial_work_as_written() {
    for page in ["README.md", "docs/tutorial.md"] {
        assert!(check_page(page, false) > 0);
    }
}

#[test]
fn the_guides_work_as_written() {
    let guides = pages_in("docs/guides");
    assert!(!guides.is_empty());
    for guide in guides {
        assert!(check_page(guide.to_str().unwrap(), false) > 0, "{guide:?}");
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in pages_in("docs")
        .into_iter()
        .chain([repository_file("README.md")])
    {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() {
                page.clone()
            } else {
                page.with_file_name(path)
            };
            if !target.exists() || !(anchor.is_empty() || has_heading(&target, anchor)) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, Vec::<String>::new());
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let text = std::fs::read_to_string(page).unwrap();
    text.lines()
        .filter(|line| line.starts_with('#'))
        .any(|line| {
            let words = line.replace(|c: char| !c.is_alphanumeric() && !" -".contains(c), "");
            words.trim().replace(' ', "-").to_lowercase() == anchor
        })
}
