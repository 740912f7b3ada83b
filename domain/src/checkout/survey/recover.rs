//! Reading a recorded entry back from the files that a sync wrote for it.

use serde_json::Value;

use crate::checkout::Checkout;
use crate::content::skill;
use crate::harness::Place;
use crate::model::{EntryKey, File, Kind};
use crate::plan::{Disk, found_value};
use crate::projection::Holder;
use crate::record::{Locked, Record, Written};
use crate::{document, limits};

impl Checkout {
    /// The entry's files as they can be published again, or none if they cannot be read.
    pub(super) fn recover(&self, record: &Record, locked: &Locked, disk: &Disk) -> Vec<File> {
        let (kind, holder) = (locked.key.kind, Holder::Entry(locked.key.clone()));
        let written: Vec<&Written> = record.written.iter().filter(|written| written.holder == holder).collect();
        let main = match kind {
            Kind::Skill => return self.recover_skill(&locked.key, &written).unwrap_or_default(),
            Kind::Rule => {
                self.rules_in_document(record).into_iter().find(|(key, _)| **key == locked.key).map(|(_, text)| text)
            }
            Kind::Mcp => written.iter().find_map(|written| self.recover_server(written, disk)),
            Kind::Agent => written.iter().find_map(|written| self.recover_agent(&written.spot.place)),
        };
        main.map(|text| File::main(kind, text)).into_iter().collect()
    }

    /// The text of each rule in the generated document, if that still has the sizes which the record gives.
    pub(super) fn rules_in_document<'a>(&self, record: &'a Record) -> Vec<(&'a EntryKey, String)> {
        let rules = record.document_rules();
        let sizes: Vec<_> = rules.iter().map(|(_, at)| (at.appendix, at.size)).collect();
        let cut = |place: Place| {
            record.file(&place).next()?;
            let source = self.read_text(&place, limits::TEXT_BYTES).ok()??;
            document::cut(&document::dismantle(&source).ok()?, &sizes)
        };
        let parts = [document::path(), document::path_beside()].map(Place::from).into_iter().find_map(cut);
        rules
            .iter()
            .zip(parts.unwrap_or_default())
            .filter_map(|((rule, _), part)| Some((&rule.key, part.text?)))
            .collect()
    }

    fn recover_skill(&self, key: &EntryKey, written: &[&Written]) -> Option<Vec<File>> {
        let main = format!("/{}/{}", key.name, Kind::Skill.main_file());
        let main = written.iter().map(|written| written.spot.place.as_str()).find(|place| place.ends_with(&main))?;
        let folder = main.strip_suffix(Kind::Skill.main_file())?;
        let mut files = Vec::new();
        for Written { spot, executable, .. } in written {
            let Some(path) = spot.place.as_str().strip_prefix(folder) else { continue };
            let bytes = self.tree.read(&spot.place, limits::SKILL_FILE_BYTES).ok()??;
            files.push(File { path: path.parse().ok()?, bytes, executable: *executable });
        }
        files.retain(|file| !skill::is_litter(&file.path, &file.bytes));
        Some(files)
    }

    fn recover_server(&self, Written { spot, .. }: &Written, disk: &Disk) -> Option<String> {
        let config = self.declared(&spot.place).ok()?;
        let harness = self.harnesses.iter().find(|harness| harness.declaration().configs.contains(&config))?;
        let entry = found_value(disk.configs.get(&spot.place)?.data.as_ref().ok()?, spot).ok()??;
        Some(format!("{:#}\n", Value::Object(harness.read_server(entry.as_object()?).ok()?)))
    }

    fn recover_agent(&self, place: &Place) -> Option<String> {
        let text = self.read_text(place, limits::TEXT_BYTES).ok()??;
        self.harnesses.iter().find_map(|harness| {
            let folders = harness.declaration().agents?;
            [folders.project, folders.user].iter().find_map(|folder| place.below(&self.machine.homes.place(folder)))?;
            let parsed = folders.syntax.map(|syntax| self.formats.parse(syntax, &text)).transpose().ok()?;
            harness.read_agent(&text, parsed.as_ref()).ok()
        })
    }
}
