//! Converting between database rows and domain values.

use flicker_domain::accounts::{
    Credential, CredentialDetails, Membership, SignInMethod, Ticket, TicketDetails,
};
use flicker_domain::library::{Org, Project};
use flicker_domain::model::{
    Assignment, Entry, EntryId, EntryKey, Name, Owner, Reach, Target, Terms, Version,
};
use flicker_domain::{Error, Result};
use flicker_proto::{Wire, v1};
use prost::Message;

use super::tables::{assignment, credential, entry, member, org, project, ticket};

/// The `owner_id` of rows that belong to the org, and not to a member.
pub(super) const ORG: i64 = 0;

pub(super) fn decode<M: Message + Default>(bytes: &[u8]) -> Result<M> {
    M::decode(bytes).map_err(damaged)
}

pub(super) fn damaged(error: impl std::fmt::Display) -> Error {
    Error::failed(format!("the database holds a damaged record: {error}"))
}

/// Parses an enum value or a name that is stored as text.
pub(super) fn word<T: std::str::FromStr>(word: &str) -> Result<T> {
    word.parse().map_err(|_| {
        Error::failed(format!(
            "the database holds a value that this flicker does not know: {word:?}"
        ))
    })
}

/// Parses a column in which the empty string means `None`. NULL cannot be part of a primary key.
fn optional<T: std::str::FromStr>(text: &str) -> Result<Option<T>> {
    (!text.is_empty()).then(|| word(text)).transpose()
}

pub(super) fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn owner(id: i64) -> Owner {
    if id == ORG {
        Owner::Org
    } else {
        Owner::Personal
    }
}

pub(super) fn entry_id(owner_id: i64, kind: &str, name: &str) -> Result<EntryId> {
    Ok(EntryId {
        owner: owner(owner_id),
        key: EntryKey::new(word(kind)?, name.parse()?),
    })
}

pub(super) fn version(body: &[u8]) -> Result<Version> {
    Version::from_wire(decode::<v1::Version>(body)?)
}

impl entry::Model {
    pub(super) fn entry_id(&self) -> Result<EntryId> {
        entry_id(self.owner_id, &self.kind, &self.name)
    }

    pub(super) fn read(self) -> Result<Entry> {
        Ok(Entry {
            id: self.entry_id()?,
            state: word(&self.state)?,
            pack: Wire::from_wire(self.pack)?,
            project_only: self.project_only,
            source: Wire::from_wire(
                self.source
                    .as_deref()
                    .map(decode::<v1::Source>)
                    .transpose()?,
            )?,
            latest: self.latest as u32,
        })
    }
}

impl assignment::Model {
    pub(super) fn read(self, entry: EntryId) -> Result<Assignment> {
        Ok(Assignment {
            owner: owner(self.owner_id),
            reach: Reach::from(optional::<Name>(&self.project)?),
            entry,
            target: Target {
                harness: optional(&self.harness)?,
                surface: optional(&self.surface)?,
            },
            terms: Terms {
                pin: self.pin.map(|pin| pin as u32),
                enforced: self.enforced,
                off: self.off,
            },
            position: self.position as u32,
        })
    }
}

impl project::Model {
    pub(super) fn read(self) -> Result<Project> {
        let names = |list: &str| list.split_whitespace().map(word).collect::<Result<_>>();
        let mut project = Project::new(word(&self.name)?);
        project.groups = names(&self.groups)?;
        project.former_names = names(&self.former_names)?;
        project.remote = self.remote;
        project.path = self.path.as_deref().map(word).transpose()?;
        Ok(project)
    }

    pub(super) fn of(org_id: i64, project: &Project) -> Self {
        let list = |names: &[Name]| names.iter().map(|name| format!(" {name} ")).collect();
        Self {
            org_id,
            name: project.name.to_string(),
            groups: list(&project.groups),
            former_names: list(&project.former_names),
            remote: project.remote.clone(),
            path: project.path.clone().to_wire(),
        }
    }
}

impl org::Model {
    pub(super) fn read(self) -> Result<Org> {
        Ok(Org {
            id: self.id,
            slug: self.slug.parse()?,
            library_id: self.library_id,
            stamp: self.stamp,
        })
    }
}

impl member::Model {
    pub(super) fn read(self) -> Result<Membership> {
        let Self {
            id,
            org_id,
            email,
            role,
            stamp,
            local,
            accepted,
            departed,
            ..
        } = self;
        Ok(Membership {
            id,
            org: org_id,
            email,
            role: word(&role)?,
            stamp,
            local,
            accepted,
            departed,
        })
    }
}

impl credential::Model {
    pub(super) fn read(self) -> Result<Credential> {
        let Self {
            prefix,
            digest,
            org_id,
            member_id,
            label,
            read_only,
            stage,
            created_at,
            last_used_at,
            revoked,
            ..
        } = self;
        let (digest, stage) = (digest.parse()?, word(&stage)?);
        Ok(Credential {
            prefix,
            digest,
            org: org_id,
            member: member_id,
            label,
            read_only,
            stage,
            created_at,
            last_used_at,
            revoked,
        })
    }

    pub(super) fn details(&self) -> CredentialDetails {
        let mut details = CredentialDetails::default();
        details.expires_at = self.expires_at;
        details.created_by.clone_from(&self.created_by);
        details
    }

    /// A row with no details.
    pub(super) fn of(credential: Credential) -> Self {
        let Credential {
            prefix,
            digest,
            org,
            member,
            label,
            read_only,
            stage,
            created_at,
            last_used_at,
            revoked,
        } = credential;
        let (digest, stage) = (digest.to_string(), stage.to_string());
        Self {
            prefix,
            digest,
            org_id: org,
            member_id: member,
            label,
            read_only,
            stage,
            created_at,
            last_used_at,
            revoked,
            expires_at: None,
            created_by: String::new(),
        }
    }
}

impl ticket::Model {
    pub(super) fn details(&self) -> Result<TicketDetails> {
        let mut details = TicketDetails::default();
        details.issued_by.clone_from(&self.issued_by);
        details.is_reset = self.is_reset;
        details.method = word(&self.method)?;
        for digest in self.matched.split_whitespace() {
            details.matched.push(digest.parse()?);
        }
        Ok(details)
    }

    pub(super) fn read(self) -> Result<Ticket> {
        let Self {
            digest,
            purpose,
            org_id,
            email,
            role,
            expires_at,
            ..
        } = self;
        Ok(Ticket {
            digest: digest.parse()?,
            purpose: word(&purpose)?,
            org: org_id,
            email,
            role: word(&role)?,
            expires_at,
        })
    }

    pub(super) fn of(
        Ticket {
            digest,
            purpose,
            org,
            email,
            role,
            expires_at,
        }: Ticket,
    ) -> Self {
        Self {
            digest: digest.to_string(),
            purpose: purpose.to_string(),
            org_id: org,
            email,
            role: role.to_string(),
            expires_at,
            issued_by: None,
            is_reset: false,
            method: SignInMethod::default().to_string(),
            matched: String::new(),
        }
    }
}
