//! Which harnesses get an adopted entry. It goes to all of them, unless that would break it or widen their access.

use std::collections::BTreeSet;

use super::Intake;
use super::search::Found;
use crate::content::agent::Agent;
use crate::content::mcp::{Object, Spec};
use crate::harness::{Adoption, Harness, Inexpressible, Place};
use crate::library::Publish;
use crate::model::{EntryKey, Kind, Name};
use crate::{record, text};

impl Intake<'_> {
    /// The harnesses that had the entry and the reason, if the others must not get it.
    pub(super) fn narrowed(
        &self,
        key: &EntryKey,
        copies: &[Found<'_>],
        publish: &Publish,
    ) -> Result<Option<(BTreeSet<Name>, String)>, Inexpressible> {
        let all: Vec<&Harness> = self.checkout.harnesses.iter().collect();
        let readers: Vec<&Harness> =
            all.iter().copied().filter(|harness| copies.iter().any(|copy| self.reads(harness, copy))).collect();
        let stuck = |targets: &[&Harness]| {
            let mut moving = copies.iter().filter(|copy| !self.stays(copy, targets));
            moving.find_map(|copy| copy.fixed_by.clone())
        };
        let limit = readers.iter().find_map(|harness| self.limit_of(harness, copies, publish));
        let Some(reason) = limit
            .map(|limit| format!("{limit}, and the other harnesses would not keep to that"))
            .or_else(|| stuck(&all))
        else {
            return Ok(None);
        };
        if let Some(reason) = stuck(&readers) {
            return Err(format!("it would have to move to a folder named `{}`, and {reason}", key.name).into());
        }
        Ok((readers.len() < all.len()).then(|| (readers.iter().map(|harness| harness.id().clone()).collect(), reason)))
    }

    /// A sync removes what it has adopted for a harness that it does not write for, so each of those is added.
    pub(super) fn enable_harnesses_of(&mut self, copies: &[Found<'_>]) -> Result<(), Inexpressible> {
        let is_written = |copy: &&Found<'_>| {
            self.enabled.iter().any(|harness| {
                let common = self.facts.homes.place(&harness.declaration().project_skills.common);
                harness.id() == copy.harness.id() || (copy.key.kind == Kind::Skill && self.is_in(copy, &common))
            })
        };
        let lacking: BTreeSet<&Name> =
            copies.iter().filter(|copy| !is_written(copy)).map(|copy| copy.harness.id()).collect();
        if self.are_harnesses_fixed && !lacking.is_empty() {
            return Err(format!("`harnesses` in flicker.toml leaves out {}", text::join(lacking, " and ")).into());
        }
        for harness in lacking.into_iter().map(Name::to_string) {
            if !self.sync.add_harnesses.contains(&harness) {
                self.report
                    .notices
                    .push(format!("this repository has config for {harness}, so it is synced from now on"));
                self.sync.add_harnesses.push(harness);
            }
        }
        Ok(())
    }

    /// Notes for each copy why it cannot move, if something holds it in its place.
    pub(super) fn find_fixed(&self, copies: &mut [Found<'_>]) {
        let all: Vec<&Harness> = self.checkout.harnesses.iter().collect();
        let is_file = |copy: &&Found<'_>| copy.key.kind != Kind::Mcp;
        let paths: Vec<&str> = copies
            .iter()
            .filter(is_file)
            .filter(|copy| !self.stays(copy, &all))
            .map(|copy| copy.place.as_str())
            .collect();
        let mut mentions = if paths.is_empty() { Vec::new() } else { self.checkout.tree.files_holding(&paths) };
        mentions.retain(|(file, _)| *file != record::lock_path());

        let reason = |copy: &Found<'_>| {
            let path = copy.place.as_str();
            let beside = format!("../{}/", path.rsplit('/').next().unwrap_or_default());
            let mention = mentions.iter().find(|(_, text)| text == path).map(|(file, _)| file.to_string());
            let mention = mention.or_else(|| copies.iter().find_map(|other| file_holding(other, &[path, &beside])));
            if copy.key.kind == Kind::Mcp {
                None
            } else if self.checkout.tree.resolve(&copy.place).ok().as_ref() != Some(&copy.place) {
                Some("it is reached through a link".to_owned())
            } else if copy.has_ignored_files {
                Some("it holds files that git ignores, which a move would leave behind".to_owned())
            } else if let Some(file) = mention {
                Some(format!("{file} names the path {path}, which a move would break"))
            } else {
                let file = file_holding(copy, &["../"]).filter(|file| file.ends_with(Kind::Skill.main_file()))?;
                Some(format!("{file} has paths that lead out of its folder, which a move would break"))
            }
        };
        let reasons: Vec<Option<String>> = copies.iter().map(reason).collect();
        for (copy, reason) in copies.iter_mut().zip(reasons) {
            copy.fixed_by = reason;
        }
    }

    fn reads(&self, harness: &Harness, copy: &Found<'_>) -> bool {
        let mut folders = harness.declaration().project_skills.read().map(|folder| self.facts.homes.place(&folder));
        harness.id() == copy.harness.id()
            || (copy.key.kind == Kind::Skill && folders.any(|folder| self.is_in(copy, &folder)))
    }

    fn is_in(&self, copy: &Found<'_>, folder: &Place) -> bool {
        self.facts.real_place(&copy.place).below(&self.facts.real_place(folder)).is_some()
    }

    /// Whether a sync writes the copy where it is now, once the entry is assigned to `targets`.
    fn stays(&self, copy: &Found<'_>, targets: &[&Harness]) -> bool {
        let is_target = |harness: &Harness| targets.iter().any(|target| target.id() == harness.id());
        let destination = |harness: &Harness| {
            let (skills, agents) = (harness.declaration().project_skills, harness.declaration().agents);
            if copy.key.kind == Kind::Agent {
                let agents = agents.filter(|_| harness.id() == copy.harness.id())?;
                return Some(self.facts.homes.place(&agents.project).child(&copy.key.name, agents.extension));
            }
            let mut peers =
                self.checkout.harnesses.iter().filter(|peer| peer.declaration().project_skills.common == skills.common);
            let folder = if peers.all(is_target) { skills.common } else { skills.own };
            Some(self.facts.homes.place(&folder).child(&copy.key.name, ""))
        };
        let real = self.checkout.tree.resolve(&copy.place).ok();
        targets
            .iter()
            .filter_map(|harness| destination(harness))
            .any(|place| self.checkout.tree.resolve(&place).ok() == real)
    }

    fn limit_of(&self, harness: &Harness, copies: &[Found<'_>], publish: &Publish) -> Option<String> {
        let main = || String::from_utf8_lossy(&publish.files[0].bytes);
        let extras = match publish.key.kind {
            Kind::Mcp => harness.extras(&Spec::parse(&publish.key.name, &main()).ok()?),
            Kind::Agent => Agent::parse(&main()).ok()?.extras(harness.id().as_str()),
            _ => Object::new(),
        };
        let config = |config: &_| self.checkout.config_data(config);
        let names = copies.iter().map(|copy| copy.shown_name.as_str()).chain([publish.key.name.as_str()]);
        names.collect::<BTreeSet<_>>().into_iter().find_map(|shown_name| {
            harness.limit_on(&Adoption {
                key: &publish.key,
                shown_name,
                files: &publish.files,
                extras: &extras,
                config: &config,
            })
        })
    }
}

/// The first file of a copy that holds one of the texts.
fn file_holding(copy: &Found<'_>, texts: &[&str]) -> Option<String> {
    let holds = |bytes: &[u8]| texts.iter().any(|text| memchr::memmem::find(bytes, text.as_bytes()).is_some());
    let file = copy.files.iter().flatten().find(|file| holds(&file.bytes))?;
    Some(if copy.key.kind == Kind::Skill { copy.place.join(&file.path) } else { copy.place.clone() }.to_string())
}
