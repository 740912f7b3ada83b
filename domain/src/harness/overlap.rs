//! What a harness reads that is written for another, or that repeats AGENTS.md.

use super::{ConfigFile, DeclaredPath, FilePath, Harness, RepoFacts};
use crate::model::EntryKind;

/// The ways in which an entry can reach a harness beside its own routes. A sync uses this to give
/// it each entry once, and to report what it cannot keep out. Start from [`Overlap::NONE`].
///
/// Skills have [`SkillFolders::also_reads`](super::SkillFolders::also_reads) instead.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Overlap {
    /// The other harnesses' files and folders in which it finds entries of a kind. Its projector
    /// must be registered after theirs.
    pub paths: &'static [(EntryKind, DeclaredPath)],
    /// The kinds for which it loads just its own copy, if several have the same name.
    pub prefers_own: &'static [EntryKind],
    /// The documents that it reads as well as AGENTS.md. They must be among those that it inspects.
    pub documents: &'static [&'static str],
    /// Pairs of its config files. It ignores the servers in the second while the first exists.
    pub shadows: &'static [[&'static ConfigFile; 2]],
}

impl Overlap {
    pub const NONE: Self = Self {
        paths: &[],
        prefers_own: &[],
        documents: &[],
        shadows: &[],
    };
}

impl Harness {
    /// Whether it loads an entry of this kind from the path, whoever that was written for.
    pub(crate) fn also_reads(&self, kind: EntryKind, path: &FilePath, facts: &RepoFacts) -> bool {
        let others = self
            .overlap()
            .paths
            .iter()
            .filter(|(other, _)| *other == kind);
        // Two harnesses may both have the same file for their servers.
        let configs = self.declaration().configs.iter();
        let own = configs.filter(|config| kind == EntryKind::MCP && config.servers.is_some());
        let mut declared = others
            .map(|(_, path)| *path)
            .chain(own.map(|config| config.address));
        declared.any(|declared| {
            let declared = facts.homes.place(&declared);
            *path == declared || path.below(&declared).is_some()
        })
    }

    /// Whether it runs the hooks in another harness's config too.
    pub(crate) fn runs_hooks_of(&self, other: &Self) -> bool {
        let mut configs = other.declaration().configs.iter();
        configs.any(|config| {
            self.overlap()
                .paths
                .contains(&(EntryKind::HOOK, config.address))
        })
    }

    pub(crate) fn prefers_own(&self, kind: EntryKind) -> bool {
        self.overlap().prefers_own.contains(&kind)
    }
}
