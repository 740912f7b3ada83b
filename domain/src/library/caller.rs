//! Who is asking, and what that lets them do.

use strum::{Display, EnumString, VariantArray, VariantNames};

use super::Revision;
use crate::model::{Assignment, Name, Owner, Reach};
use crate::{Error, NextStep, Result};

/// The result of authentication. No field of a request goes into it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caller {
    pub org: Org,
    pub actor: Actor,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Org {
    pub id: i64,
    pub slug: Name,
    /// What a lock names. It survives a rename, a backup and a restore.
    pub library_id: String,
    /// Changes with every write to the org's config.
    pub stamp: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Actor {
    Key {
        prefix: String,
        read_only: bool,
        stage: Stage,
    },
    Token(Member),
    /// Someone signed in on the web, or the one person of an embedded library.
    Person(Member),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub id: i64,
    pub email: String,
    pub role: Role,
    /// Changes with every write to this member's own config.
    pub stamp: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    Member,
    Manager,
}

/// How far a key's writes go.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Stage {
    /// Validated and logged, with no effect.
    Shadow,
    /// Held as a proposal for a manager.
    Draft,
    #[default]
    Autonomous,
}

impl Caller {
    pub fn member(&self) -> Option<&Member> {
        match &self.actor {
            Actor::Key { .. } => None,
            Actor::Token(member) | Actor::Person(member) => Some(member),
        }
    }

    /// How the caller appears as an author and in the audit trail.
    pub fn name(&self) -> &str {
        match &self.actor {
            Actor::Key { prefix, .. } => prefix,
            Actor::Token(member) | Actor::Person(member) => &member.email,
        }
    }

    /// The owner that a credential stands for when a request does not say which it expects.
    pub fn natural_owner(&self) -> Owner {
        if matches!(self.actor, Actor::Token(_)) {
            Owner::Personal
        } else {
            Owner::Org
        }
    }

    /// The view's revision when the caller was authenticated.
    pub fn revision(&self, view: Owner) -> Result<Revision> {
        self.may_read(view)?;
        let personal = if view == Owner::Personal {
            self.member()
        } else {
            None
        };
        Ok(Revision::new(
            self.org.stamp,
            personal.map(|member| member.stamp),
        ))
    }

    pub fn is_manager(&self) -> bool {
        match &self.actor {
            Actor::Key { read_only, .. } => !read_only,
            Actor::Token(_) => false,
            Actor::Person(member) => member.role == Role::Manager,
        }
    }

    pub(crate) fn stage(&self) -> Stage {
        match self.actor {
            Actor::Key { stage, .. } => stage,
            _ => Stage::Autonomous,
        }
    }

    pub(crate) fn may_read(&self, view: Owner) -> Result<()> {
        if view == Owner::Personal && self.member().is_none() {
            return Err(Error::denied("an org key cannot act as a person")
                .remedy(NextStep::StoreToken.tail(" to store a personal token"))
                .remedy(NextStep::ActAsOrg.lead("or ")));
        }
        Ok(())
    }

    /// Checks that the caller may use more than the owner's agent config, such as the audit trail.
    /// A personal token may not do so for the org.
    #[doc(hidden)]
    pub fn may_review(&self, owner: Owner) -> Result<()> {
        self.may_read(owner)?;
        if owner == Owner::Org && matches!(self.actor, Actor::Token(_)) {
            return Err(Error::denied(
                "a personal token can read the org's agent config, and nothing more of the org's",
            )
            .remedy(NextStep::ActAsPerson.tail(" to act on your own config"))
            .remedy(NextStep::StoreKey.lead("or ").tail(" to store an org key")));
        }
        Ok(())
    }

    /// Checks that the caller may write the owner's config. A server calls this to refuse a write
    /// before it has read all of it.
    pub fn may_write(&self, owner: Owner) -> Result<()> {
        self.may_review(owner)?;
        if matches!(
            self.actor,
            Actor::Key {
                read_only: true,
                ..
            }
        ) {
            return Err(Error::denied("this key is read-only").remedy(NextStep::UseWritableKey));
        }
        Ok(())
    }

    /// Refuses a caller who is not a manager. `act` completes "only a manager can …".
    pub(crate) fn must_manage(&self, act: &str) -> Result<()> {
        if self.is_manager() {
            Ok(())
        } else {
            Err(Error::denied(format!("only a manager can {act}"))
                .hint("ask one of the org's managers"))
        }
    }
}

impl Assignment {
    /// If only a manager may change this assignment, returns the words that complete "only a
    /// manager can …". `others` are the other assignments of the same kind and name.
    pub fn reserved_as(&self, others: &[Self]) -> Option<&'static str> {
        let displaces = |other: &Self| {
            self.replaces_enforced(other)
                || (self.reach == other.reach && self.target.overlaps(&other.target))
        };
        if self.owner == Owner::Personal {
            None
        } else if self.reach == Reach::Everywhere {
            Some("change what is assigned org-wide")
        } else if self.terms.enforced {
            Some("change an enforced assignment")
        } else if self.entry.key.entry_kind().runs_code() {
            Some(
                "assign config that runs on colleagues' machines, such as MCP servers, \
                 subagents, hooks and permissions",
            )
        } else {
            let replaces = others
                .iter()
                .any(|other| other.owner == Owner::Org && other.terms.enforced && displaces(other));
            replaces.then_some("change a project assignment that replaces an enforced one")
        }
    }
}
