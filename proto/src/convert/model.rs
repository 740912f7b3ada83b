//! Entries, versions and assignments as messages.

use flicker_domain::Result;
use flicker_domain::model::{
    Assignment, Citation, Content, Entry, EntryId, EntryKey, File, FileRef, Fingerprint, Row,
    Source, Target, Terms, Version,
};

use super::{Wire, mirrored, required};
use crate::v1;

mirrored!(Source {
    address,
    path,
    revision,
    digest
});
mirrored!(Citation { reference, digest });
mirrored!(Content {
    files,
    repaired,
    abuts_next,
    description,
    described,
    declared_name,
    requires,
    tier
});
mirrored!(Version {
    number,
    content,
    described_by,
    source,
    citations,
    note,
    author,
    created_at
});
mirrored!(File { path, bytes as content, executable });
mirrored!(Target { harness, surface });
mirrored!(Terms { pin, enforced, off });
mirrored!(Assignment { owner, reach as project, entry, target, terms, position });
// The message for an `AssignedVersion` has the name that the type was first released with.
mirrored!(Row {
    assignment,
    entry,
    version
});
required!(Assignment, Content, Entry, EntryId, Target, Terms, Version);

impl Wire<v1::EntryId> for EntryId {
    fn to_wire(self) -> v1::EntryId {
        v1::EntryId {
            owner: self.owner.to_wire(),
            kind: self.key.entry_kind().to_wire(),
            name: self.key.name.to_wire(),
        }
    }

    fn from_wire(id: v1::EntryId) -> Result<Self> {
        Ok(Self {
            owner: Wire::from_wire(id.owner)?,
            key: EntryKey::new(id.kind.parse()?, id.name.parse()?),
        })
    }
}

impl Wire<v1::Entry> for Entry {
    fn to_wire(self) -> v1::Entry {
        let v1::EntryId { owner, kind, name } = self.id.clone().to_wire();
        let Self {
            project_only,
            latest,
            ..
        } = &self;
        let (project_only, latest) = (*project_only, *latest);
        v1::Entry {
            owner,
            kind,
            name,
            state: self.state.to_wire(),
            pack: self.pack.to_wire(),
            project_only,
            source: self.source.to_wire(),
            latest,
        }
    }

    fn from_wire(
        v1::Entry {
            owner,
            kind,
            name,
            state,
            pack,
            project_only,
            source,
            latest,
        }: v1::Entry,
    ) -> Result<Self> {
        let id = Wire::from_wire(v1::EntryId { owner, kind, name })?;
        Ok(Self {
            id,
            state: Wire::from_wire(state)?,
            pack: Wire::from_wire(pack)?,
            project_only,
            source: Wire::from_wire(source)?,
            latest,
        })
    }
}

impl Wire<v1::FileRef> for FileRef {
    fn to_wire(self) -> v1::FileRef {
        let Fingerprint { exact, folded } = self.print;
        let folded_digest = if folded == exact {
            String::new()
        } else {
            folded.to_wire()
        };
        v1::FileRef {
            path: self.path.to_wire(),
            digest: exact.to_wire(),
            folded_digest,
            size: self.size.to_wire(),
            executable: self.executable,
        }
    }

    fn from_wire(file: v1::FileRef) -> Result<Self> {
        let exact = file.digest.parse()?;
        let folded = if file.folded_digest.is_empty() {
            exact
        } else {
            file.folded_digest.parse()?
        };
        Ok(Self {
            path: file.path.parse()?,
            print: Fingerprint { exact, folded },
            size: file.size.into(),
            executable: file.executable,
        })
    }
}
