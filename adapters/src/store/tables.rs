//! The current schema, as SeaORM entities. An `owner_id` is a member's id, or 0 for the org.

macro_rules! tables {
    ($($module:ident $name:tt $fields:tt)*) => {$(
        #[allow(unreachable_pub)]
        pub(super) mod $module {
            use sea_orm::entity::prelude::*;

            #[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
            #[sea_orm(table_name = $name)]
            pub struct Model $fields

            #[derive(Copy, Clone, Debug, EnumIter, DeriveRelation)]
            pub enum Relation {}

            impl ActiveModelBehavior for ActiveModel {}
        }
    )*};
}

tables! {
    setting "settings" {
        #[sea_orm(primary_key, auto_increment = false)] pub name: String,
        pub value: String,
    }
    org "orgs" {
        #[sea_orm(primary_key)] pub id: i64,
        pub slug: String,
        pub library_id: String,
        pub stamp: i64,
    }
    member "members" {
        #[sea_orm(primary_key)] pub id: i64,
        pub org_id: i64,
        pub email: String,
        pub role: String,
        pub stamp: i64,
        pub local: bool,
        pub accepted: bool,
        pub departed: bool,
        pub is_unverified: bool,
    }
    password "passwords" {
        /// An org's id, a space and an address or, from before format 4, an address alone.
        #[sea_orm(primary_key, auto_increment = false)] pub email: String,
        pub hash: String,
    }
    credential "credentials" {
        #[sea_orm(primary_key, auto_increment = false)] pub prefix: String,
        pub digest: String,
        pub org_id: i64,
        pub member_id: Option<i64>,
        pub label: String,
        pub read_only: bool,
        pub stage: String,
        pub created_at: i64,
        pub last_used_at: Option<i64>,
        pub revoked: bool,
        pub expires_at: Option<i64>,
        pub created_by: String,
    }
    ticket "tickets" {
        #[sea_orm(primary_key, auto_increment = false)] pub digest: String,
        pub purpose: String,
        pub org_id: i64,
        pub email: String,
        pub role: String,
        pub expires_at: i64,
        pub issued_by: Option<String>,
        pub is_reset: bool,
        pub method: String,
        /// Digests, with spaces between them.
        pub matched: String,
    }
    sign_in_policy "sign_in_policies" {
        #[sea_orm(primary_key, auto_increment = false)] pub org_id: i64,
        pub refuses_passwords: bool,
        /// They have spaces between them.
        pub domains: String,
    }
    binding "bindings" {
        #[sea_orm(primary_key, auto_increment = false)] pub email: String,
        pub issuer: String,
        pub subject: String,
    }
    device_request "device_requests" {
        #[sea_orm(primary_key, auto_increment = false)] pub digest: String,
        pub code: String,
        pub label: String,
        pub origin: String,
        pub wanted_org: Option<String>,
        pub token_seconds: i64,
        pub expires_at: i64,
        pub org_id: Option<i64>,
        pub member_id: Option<i64>,
    }
    trust "trusts" {
        #[sea_orm(primary_key)] pub id: i64,
        pub org_id: i64,
        pub issuer: String,
        pub audience: String,
        /// A JSON object with a pattern for each claim.
        pub claims: String,
        pub may_write: bool,
    }
    project "projects" {
        #[sea_orm(primary_key, auto_increment = false)] pub org_id: i64,
        #[sea_orm(primary_key, auto_increment = false)] pub name: String,
        /// This and `former_names` are names with a space before and after each, or else empty.
        pub groups: String,
        pub former_names: String,
        pub remote: Option<String>,
        pub path: Option<String>,
    }
    indirect_assignment "indirect_assignments" {
        #[sea_orm(primary_key, auto_increment = false)] pub org_id: i64,
        #[sea_orm(primary_key, auto_increment = false)] pub carried: String,
        #[sea_orm(primary_key, auto_increment = false)] pub audience: String,
        #[sea_orm(primary_key, auto_increment = false)] pub harness: String,
        #[sea_orm(primary_key, auto_increment = false)] pub surface: String,
        pub position: i64,
        /// A `flicker.v1.IndirectAssignment`.
        pub body: Vec<u8>,
    }
    assignment_time "assignment_times" {
        #[sea_orm(primary_key, auto_increment = false)] pub org_id: i64,
        #[sea_orm(primary_key, auto_increment = false)] pub subject: String,
        #[sea_orm(primary_key, auto_increment = false)] pub audience: String,
        pub at: i64,
    }
    sighting "sightings" {
        #[sea_orm(primary_key, auto_increment = false)] pub org_id: i64,
        #[sea_orm(primary_key, auto_increment = false)] pub project: String,
        /// A `flicker.v1.Sighting`.
        pub body: Vec<u8>,
    }
    folder "folders" {
        #[sea_orm(primary_key, auto_increment = false)] pub org_id: i64,
        #[sea_orm(primary_key, auto_increment = false)] pub name: String,
        /// A `flicker.v1.FolderRecord`.
        pub body: Vec<u8>,
    }
    entry "entries" {
        #[sea_orm(primary_key)] pub id: i64,
        pub org_id: i64,
        pub owner_id: i64,
        pub kind: String,
        pub name: String,
        pub state: String,
        pub pack: Option<String>,
        pub project_only: bool,
        /// A `flicker.v1.Source`.
        pub source: Option<Vec<u8>>,
        pub latest: i64,
        /// The name and the latest description in lower case, since the two databases fold case
        /// differently.
        pub search: String,
    }
    version "versions" {
        #[sea_orm(primary_key, auto_increment = false)] pub entry_id: i64,
        #[sea_orm(primary_key, auto_increment = false)] pub number: i64,
        /// A `flicker.v1.Version`.
        pub body: Vec<u8>,
    }
    content "contents" {
        #[sea_orm(primary_key, auto_increment = false)] pub org_id: i64,
        #[sea_orm(primary_key, auto_increment = false)] pub digest: String,
        pub bytes: Vec<u8>,
    }
    // A holding records that some version of an entry uses a content.
    holding "holdings" {
        #[sea_orm(primary_key, auto_increment = false)] pub digest: String,
        #[sea_orm(primary_key, auto_increment = false)] pub entry_id: i64,
        pub org_id: i64,
        pub owner_id: i64,
    }
    assignment "assignments" {
        #[sea_orm(primary_key, auto_increment = false)] pub org_id: i64,
        /// Empty means every project. An empty `harness` or `surface` likewise means all of them.
        #[sea_orm(primary_key, auto_increment = false)] pub project: String,
        #[sea_orm(primary_key, auto_increment = false)] pub owner_id: i64,
        #[sea_orm(primary_key, auto_increment = false)] pub entry_id: i64,
        #[sea_orm(primary_key, auto_increment = false)] pub harness: String,
        #[sea_orm(primary_key, auto_increment = false)] pub surface: String,
        pub pin: Option<i64>,
        pub enforced: bool,
        pub off: bool,
        pub position: i64,
    }
    // A lapse records an assignment that was removed because its entry was deleted.
    lapse "lapses" {
        #[sea_orm(primary_key)] pub id: i64,
        pub owner_id: i64,
        pub project: String,
        pub entry: String,
        pub at: i64,
    }
    mandate "mandates" {
        #[sea_orm(primary_key, auto_increment = false)] pub org_id: i64,
        #[sea_orm(primary_key, auto_increment = false)] pub name: String,
        #[sea_orm(primary_key, auto_increment = false)] pub kind: String,
        /// False for a row that holds only deleted versions, which most syncs need not read.
        pub in_force: bool,
        /// A `flicker.v1.EntryMandates`.
        pub body: Vec<u8>,
    }
    event "events" {
        #[sea_orm(primary_key)] pub id: i64,
        pub org_id: i64,
        pub owner_id: i64,
        pub at: i64,
        pub actor: String,
        pub action: String,
        pub detail: String,
    }
    note "notes" {
        #[sea_orm(primary_key)] pub id: i64,
        pub entry_id: i64,
        pub kind: String,
        pub body: String,
        pub author: String,
        pub at: i64,
    }
    proposal "proposals" {
        #[sea_orm(primary_key, auto_increment = false)] pub org_id: i64,
        #[sea_orm(primary_key, auto_increment = false)] pub number: i64,
        pub state: String,
        /// A `flicker.v1.Proposal`.
        pub body: Vec<u8>,
        /// A `flicker.v1.SubmitRequest` or, from before format 3, an `ApplyRequest`.
        pub changes: Vec<u8>,
        /// The digest of what the proposal showed. One from before format 4 has none.
        pub seal: Option<String>,
    }
}
