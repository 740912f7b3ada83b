//! A program written against the first release. It matches on each public enum with no catch-all, and builds each public
//! struct by its fields, so it stops compiling if one of them gains, loses or changes a member. It never changes.
//!
//! A message of the API may gain fields, as its documentation says, so each is built with `..Default::default()`.

#![allow(dead_code, clippy::all)]

use std::collections::BTreeSet;

use bytes::Bytes;
use flicker_domain::{accounts, checkout, content, harness, library, model, plan, requires, view};

fn main() {
    println!("33 enums and 130 structs");
}

fn adapters_text_formats() -> flicker_adapters::TextFormats {
    flicker_adapters::TextFormats
}

fn accounts_authority<'a>(value: accounts::Authority<'a>) {
    match value {
        accounts::Authority::Admin(_) | accounts::Authority::Caller(_) => {}
    }
}

fn accounts_credential(
    prefix: String,
    digest: model::Digest,
    org: i64,
    member: Option<i64>,
    label: String,
    read_only: bool,
    stage: library::Stage,
    created_at: i64,
    last_used_at: Option<i64>,
    revoked: bool,
) -> accounts::Credential {
    accounts::Credential { prefix, digest, org, member, label, read_only, stage, created_at, last_used_at, revoked }
}

fn accounts_enrolment(role: Option<library::Role>, claim_local: bool, reset_password: bool) -> accounts::Enrolment {
    accounts::Enrolment { role, claim_local, reset_password }
}

fn accounts_key_terms(label: String, read_only: bool, stage: library::Stage) -> accounts::KeyTerms {
    accounts::KeyTerms { label, read_only, stage }
}

fn accounts_membership(
    id: i64,
    org: i64,
    email: String,
    role: library::Role,
    stamp: i64,
    local: bool,
    accepted: bool,
    departed: bool,
) -> accounts::Membership {
    accounts::Membership { id, org, email, role, stamp, local, accepted, departed }
}

fn accounts_purpose(value: accounts::Purpose) {
    match value {
        accounts::Purpose::Invitation
        | accounts::Purpose::SignInLink
        | accounts::Purpose::Session
        | accounts::Purpose::Attempt => {}
    }
}

fn accounts_session(id: String, expires_at: i64) -> accounts::Session {
    accounts::Session { id, expires_at }
}

fn accounts_ticket(
    digest: model::Digest,
    purpose: accounts::Purpose,
    org: i64,
    email: String,
    role: library::Role,
    expires_at: i64,
) -> accounts::Ticket {
    accounts::Ticket { digest, purpose, org, email, role, expires_at }
}

fn checkout_area(value: checkout::Area) {
    match value {
        checkout::Area::Project | checkout::Area::Home => {}
    }
}

fn checkout_edit<'a>(value: checkout::Edit<'a>) {
    match value {
        checkout::Edit::Set(_, _)
        | checkout::Edit::Remove(_)
        | checkout::Edit::Append(_, _)
        | checkout::Edit::RemoveItem(_, _) => {}
    }
}

fn checkout_folder_item(name: model::RelPath, is_folder: bool) -> checkout::FolderItem {
    checkout::FolderItem { name, is_folder }
}

fn checkout_ignoring(
    checked: bool,
    ignored: BTreeSet<model::RelPath>,
    reincluded: BTreeSet<model::RelPath>,
) -> checkout::Ignoring {
    checkout::Ignoring { checked, ignored, reincluded }
}

fn checkout_kept(library_id: String, personal: library::PersonalRows, blobs: content::Blobs) -> checkout::Kept {
    checkout::Kept { library_id, personal, blobs }
}

fn checkout_level(value: checkout::Level) {
    match value {
        checkout::Level::Ok | checkout::Level::NotChecked | checkout::Level::Warning | checkout::Level::Hard => {}
    }
}

fn checkout_new_file(
    place: harness::Place,
    bytes: Bytes,
    executable: Option<bool>,
    precious: bool,
    private: bool,
) -> checkout::NewFile {
    checkout::NewFile { place, bytes, executable, precious, private }
}

fn checkout_probed(tools: Vec<checkout::ProbedTool>, broken: Vec<(&'static str, String)>) -> checkout::Probed {
    checkout::Probed { tools, broken }
}

fn checkout_probed_tool(name: String, description: String, schema_bytes: usize) -> checkout::ProbedTool {
    checkout::ProbedTool { name, description, schema_bytes }
}

fn checkout_synced(survey: checkout::Survey, backups: Vec<harness::Place>) -> checkout::Synced {
    checkout::Synced { survey, backups }
}

fn checkout_verdict(value: checkout::Verdict) {
    match value {
        checkout::Verdict::Passed
        | checkout::Verdict::Failed
        | checkout::Verdict::Broken(_)
        | checkout::Verdict::NotChecked => {}
    }
}

fn content_prepared(content: model::Content, blobs: content::Blobs, warnings: Vec<String>) -> content::Prepared {
    content::Prepared { content, blobs, warnings }
}

fn content_mcp_transport(value: content::mcp::Transport) {
    match value {
        content::mcp::Transport::Stdio { command: _, args: _, env: _, cwd: _ }
        | content::mcp::Transport::Http { url: _, headers: _, sse: _ } => {}
    }
}

fn content_template_part(value: content::template::Part) {
    match value {
        content::template::Part::Text(_) | content::template::Part::Variable { name: _, default: _ } => {}
    }
}

fn harness_address(value: harness::Address) {
    match value {
        harness::Address::Project(_) | harness::Address::User { variable: _, default: _, path: _ } => {}
    }
}

fn harness_agent_folders(
    project: harness::Address,
    user: harness::Address,
    also_reads: &'static [harness::Address],
    extension: &'static str,
    syntax: Option<harness::Syntax>,
) -> harness::AgentFolders {
    harness::AgentFolders { project, user, also_reads, extension, syntax }
}

fn harness_claim(
    capability: &'static str,
    supported: bool,
    detail: &'static str,
    date: &'static str,
    version: &'static str,
    source: &'static str,
) -> harness::Claim {
    harness::Claim { capability, supported, detail, date, version, source }
}

fn harness_config_file(
    address: harness::Address,
    syntax: harness::Syntax,
    seed: &'static str,
    scopes: &'static [harness::Scope],
    keys: &'static [&'static [&'static str]],
    servers: Option<&'static str>,
) -> harness::ConfigFile {
    harness::ConfigFile { address, syntax, seed, scopes, keys, servers }
}

fn harness_declaration(
    id: &'static str,
    aliases: &'static [&'static str],
    title: &'static str,
    program: &'static str,
    signs: &'static [harness::Address],
    package: &'static str,
    shared_files: &'static [&'static str],
    personal_files: &'static [&'static str],
    configs: &'static [&'static harness::ConfigFile],
    inspects: &'static [&'static str],
    fallback_documents: &'static [&'static str],
    personal_rules: harness::PersonalRules,
    project_skills: harness::SkillFolders,
    user_skills: harness::SkillFolders,
    user_skill_can_win: bool,
    listing: Option<harness::Listing>,
    unlisted_by: Option<(&'static str, &'static str)>,
    skill_index_setting: Option<&'static str>,
    agents: Option<harness::AgentFolders>,
    claims: &'static [harness::Claim],
) -> harness::Declaration {
    harness::Declaration {
        id,
        aliases,
        title,
        program,
        signs,
        package,
        shared_files,
        personal_files,
        configs,
        inspects,
        fallback_documents,
        personal_rules,
        project_skills,
        user_skills,
        user_skill_can_win,
        listing,
        unlisted_by,
        skill_index_setting,
        agents,
        claims,
    }
}

fn harness_file_facts(text: Option<String>, ignored: bool) -> harness::FileFacts {
    harness::FileFacts { text, ignored }
}

fn harness_inexpressible(value: String) -> harness::Inexpressible {
    harness::Inexpressible(value)
}

fn harness_listing(
    chars: usize,
    description_chars: usize,
    overhead_chars: usize,
    shedding: harness::Shedding,
) -> harness::Listing {
    harness::Listing { chars, description_chars, overhead_chars, shedding }
}

fn harness_obstacle(problem: String, next: String) -> harness::Obstacle {
    harness::Obstacle { problem, next }
}

fn harness_personal_rules(value: harness::PersonalRules) {
    match value {
        harness::PersonalRules::Added | harness::PersonalRules::Override(_) => {}
    }
}

fn harness_place(value: harness::Place) {
    match value {
        harness::Place::Project(_) | harness::Place::User(_) => {}
    }
}

fn harness_scope(value: harness::Scope) {
    match value {
        harness::Scope::Shared | harness::Scope::Personal | harness::Scope::User => {}
    }
}

fn harness_shedding(value: harness::Shedding) {
    match value {
        harness::Shedding::LastDescriptions | harness::Shedding::ShortenEvenly => {}
    }
}

fn harness_skill_folders(
    common: harness::Address,
    own: harness::Address,
    also_reads: &'static [harness::Address],
) -> harness::SkillFolders {
    harness::SkillFolders { common, own, also_reads }
}

fn library_actor(value: library::Actor) {
    match value {
        library::Actor::Key { prefix: _, read_only: _, stage: _ }
        | library::Actor::Token(_)
        | library::Actor::Person(_) => {}
    }
}

fn library_applied(effect: library::Effect, outcomes: Vec<library::Outcome>) -> library::Applied {
    library::Applied { effect, outcomes }
}

fn library_base(key: model::EntryKey, then: u32, now: u32) -> library::Base {
    library::Base { key, then, now }
}

fn library_caller(org: library::Org, actor: library::Actor) -> library::Caller {
    library::Caller { org, actor }
}

fn library_effect(value: library::Effect) {
    match value {
        library::Effect::Applied | library::Effect::Shadowed | library::Effect::Proposed(_) => {}
    }
}

fn library_event(at: i64, actor: String, action: String, detail: String) -> library::Event {
    library::Event { at, actor, action, detail }
}

fn library_history(
    entry: model::Entry,
    versions: Vec<model::Version>,
    assignments: Vec<model::Assignment>,
) -> library::History {
    library::History { entry, versions, assignments }
}

fn library_identity(
    org: model::Name,
    library_id: String,
    name: String,
    role: Option<library::Role>,
    read_only: bool,
    stage: library::Stage,
) -> library::Identity {
    library::Identity { org, library_id, name, role, read_only, stage }
}

fn library_lapse(key: model::EntryKey, at: i64) -> library::Lapse {
    library::Lapse { key, at }
}

fn library_listed(entry: model::Entry, version: model::Version) -> library::Listed {
    library::Listed { entry, version }
}

fn library_member(id: i64, email: String, role: library::Role, stamp: i64) -> library::Member {
    library::Member { id, email, role, stamp }
}

fn library_new_note(entry: model::Selector, kind: library::NoteKind, body: String) -> library::NewNote {
    library::NewNote { entry, kind, body }
}

fn library_note(
    entry: model::EntryId,
    kind: library::NoteKind,
    body: String,
    author: String,
    at: i64,
) -> library::Note {
    library::Note { entry, kind, body, author, at }
}

fn library_note_kind(value: library::NoteKind) {
    match value {
        library::NoteKind::Research | library::NoteKind::Runbook | library::NoteKind::AgentRun => {}
    }
}

fn library_org(id: i64, slug: model::Name, library_id: String, stamp: i64) -> library::Org {
    library::Org { id, slug, library_id, stamp }
}

fn library_page<T>(items: Vec<T>, total: u64) -> library::Page<T> {
    library::Page { items, total }
}

fn library_paging(offset: u64, limit: u64) -> library::Paging {
    library::Paging { offset, limit }
}

fn library_personal_rows(rows: Vec<model::Row>, lapses: Vec<library::Lapse>) -> library::PersonalRows {
    library::PersonalRows { rows, lapses }
}

fn library_proposal(
    id: u64,
    author: String,
    at: i64,
    state: library::ProposalState,
    summary: Vec<String>,
    diff: String,
    bases: Vec<library::Base>,
) -> library::Proposal {
    library::Proposal { id, author, at, state, summary, diff, bases }
}

fn library_proposal_state(value: library::ProposalState) {
    match value {
        library::ProposalState::Open | library::ProposalState::Approved | library::ProposalState::Rejected => {}
    }
}

fn library_revision(value: String) -> library::Revision {
    library::Revision(value)
}

fn library_role(value: library::Role) {
    match value {
        library::Role::Member | library::Role::Manager => {}
    }
}

fn library_snapshot(
    library_id: String,
    revision: library::Revision,
    org: library::OrgRows,
    personal: Option<library::PersonalRows>,
) -> library::Snapshot {
    library::Snapshot { library_id, revision, org, personal }
}

fn library_stage(value: library::Stage) {
    match value {
        library::Stage::Shadow | library::Stage::Draft | library::Stage::Autonomous => {}
    }
}

fn library_subject(value: library::Subject) {
    match value {
        library::Subject::Entry(_) | library::Subject::Pack(_, _) => {}
    }
}

fn library_verdict(value: library::Verdict) {
    match value {
        library::Verdict::Approve | library::Verdict::Reject => {}
    }
}

fn model_assignment(
    owner: model::Owner,
    reach: model::Reach,
    entry: model::EntryId,
    target: model::Target,
    terms: model::Terms,
    position: u32,
) -> model::Assignment {
    model::Assignment { owner, reach, entry, target, terms, position }
}

fn model_citation(reference: String, digest: model::Digest) -> model::Citation {
    model::Citation { reference, digest }
}

fn model_content(
    files: Vec<model::FileRef>,
    repaired: Option<model::FileRef>,
    abuts_next: bool,
    description: String,
    described: bool,
    declared_name: Option<String>,
    requires: Vec<String>,
    tier: Option<String>,
) -> model::Content {
    model::Content { files, repaired, abuts_next, description, described, declared_name, requires, tier }
}

fn model_described_by(value: model::DescribedBy) {
    match value {
        model::DescribedBy::Upstream | model::DescribedBy::Ai | model::DescribedBy::Human => {}
    }
}

fn model_entry(
    id: model::EntryId,
    state: model::State,
    pack: Option<model::Name>,
    project_only: bool,
    source: Option<model::Source>,
    latest: u32,
) -> model::Entry {
    model::Entry { id, state, pack, project_only, source, latest }
}

fn model_entry_id(owner: model::Owner, key: model::EntryKey) -> model::EntryId {
    model::EntryId { owner, key }
}

fn model_entry_key(kind: model::Kind, name: model::Name) -> model::EntryKey {
    model::EntryKey { kind, name }
}

fn model_file(path: model::RelPath, bytes: Bytes, executable: bool) -> model::File {
    model::File { path, bytes, executable }
}

fn model_file_ref(path: model::RelPath, print: model::Fingerprint, size: u64, executable: bool) -> model::FileRef {
    model::FileRef { path, print, size, executable }
}

fn model_fingerprint(exact: model::Digest, folded: model::Digest) -> model::Fingerprint {
    model::Fingerprint { exact, folded }
}

fn model_kind(value: model::Kind) {
    match value {
        model::Kind::Rule | model::Kind::Skill | model::Kind::Mcp | model::Kind::Agent => {}
    }
}

fn model_owner(value: model::Owner) {
    match value {
        model::Owner::Org | model::Owner::Personal => {}
    }
}

fn model_reach(value: model::Reach) {
    match value {
        model::Reach::Everywhere | model::Reach::Project(_) => {}
    }
}

fn model_row(assignment: model::Assignment, entry: model::Entry, version: model::Version) -> model::Row {
    model::Row { assignment, entry, version }
}

fn model_selector(kind: Option<model::Kind>, name: model::Name) -> model::Selector {
    model::Selector { kind, name }
}

fn model_source(
    address: String,
    path: Option<model::RelPath>,
    revision: Option<String>,
    digest: model::Digest,
) -> model::Source {
    model::Source { address, path, revision, digest }
}

fn model_state(value: model::State) {
    match value {
        model::State::Live | model::State::Draft | model::State::Deprecated => {}
    }
}

fn model_surface(value: model::Surface) {
    match value {
        model::Surface::Operator | model::Surface::Runtime => {}
    }
}

fn model_target(harness: Option<model::Name>, surface: Option<model::Surface>) -> model::Target {
    model::Target { harness, surface }
}

fn model_terms(pin: Option<u32>, enforced: bool, off: bool) -> model::Terms {
    model::Terms { pin, enforced, off }
}

fn model_version(
    number: u32,
    content: model::Content,
    described_by: model::DescribedBy,
    source: Option<model::Source>,
    citations: Vec<model::Citation>,
    note: String,
    author: String,
    created_at: i64,
) -> model::Version {
    model::Version { number, content, described_by, source, citations, note, author, created_at }
}

fn plan_gap_kind(value: plan::GapKind) {
    match value {
        plan::GapKind::Unprojected | plan::GapKind::Leak => {}
    }
}

fn plan_layer(value: plan::Layer) {
    match value {
        plan::Layer::Shared | plan::Layer::Overlay | plan::Layer::Personal | plan::Layer::User => {}
    }
}

fn plan_node(value: plan::Node) {
    match value {
        plan::Node::Missing
        | plan::Node::File { print: _, executable: _ }
        | plan::Node::Obstructed(_)
        | plan::Node::Unusable(_) => {}
    }
}

fn plan_seen(real: harness::Place, node: plan::Node) -> plan::Seen {
    plan::Seen { real, node }
}

fn requires_profile(value: requires::Profile) {
    match value {
        requires::Profile::Portable | requires::Profile::Platform => {}
    }
}

fn view_body(value: view::Body) {
    match value {
        view::Body::Stored | view::Body::Bytes(_) | view::Body::Value(_) | view::Body::Default(_) => {}
    }
}

fn harness_claude_claude_code() -> flicker_harness_claude::ClaudeCode {
    flicker_harness_claude::ClaudeCode
}

fn harness_codex_codex() -> flicker_harness_codex::Codex {
    flicker_harness_codex::Codex
}

fn harness_opencode_opencode() -> flicker_harness_opencode::Opencode {
    flicker_harness_opencode::Opencode
}

fn harness_pi_pi() -> flicker_harness_pi::Pi {
    flicker_harness_pi::Pi
}

fn proto_v1_amend(old: flicker_proto::v1::Amend) -> flicker_proto::v1::Amend {
    flicker_proto::v1::Amend {
        entry: old.entry,
        from_version: old.from_version,
        description: old.description,
        described_by: old.described_by,
        project_only: old.project_only,
        pack: old.pack,
        note: old.note,
        no_pack: old.no_pack,
        ..Default::default()
    }
}

fn proto_v1_applied(old: flicker_proto::v1::Applied) -> flicker_proto::v1::Applied {
    flicker_proto::v1::Applied {
        effect: old.effect,
        proposal: old.proposal,
        outcomes: old.outcomes,
        ..Default::default()
    }
}

fn proto_v1_apply_request(old: flicker_proto::v1::ApplyRequest) -> flicker_proto::v1::ApplyRequest {
    flicker_proto::v1::ApplyRequest { view: old.view, changes: old.changes, pieces: old.pieces, ..Default::default() }
}

fn proto_v1_arrange(old: flicker_proto::v1::Arrange) -> flicker_proto::v1::Arrange {
    flicker_proto::v1::Arrange { project: old.project, rules: old.rules, ..Default::default() }
}

fn proto_v1_assign(old: flicker_proto::v1::Assign) -> flicker_proto::v1::Assign {
    flicker_proto::v1::Assign {
        subject: old.subject,
        project: old.project,
        target: old.target,
        terms: old.terms,
        before: old.before,
        ..Default::default()
    }
}

fn proto_v1_assignment(old: flicker_proto::v1::Assignment) -> flicker_proto::v1::Assignment {
    flicker_proto::v1::Assignment {
        owner: old.owner,
        project: old.project,
        entry: old.entry,
        target: old.target,
        terms: old.terms,
        position: old.position,
        ..Default::default()
    }
}

fn proto_v1_base(old: flicker_proto::v1::Base) -> flicker_proto::v1::Base {
    flicker_proto::v1::Base { key: old.key, then: old.then, now: old.now, ..Default::default() }
}

fn proto_v1_change(old: flicker_proto::v1::Change) -> flicker_proto::v1::Change {
    flicker_proto::v1::Change { kind: old.kind, ..Default::default() }
}

fn proto_v1_citation(old: flicker_proto::v1::Citation) -> flicker_proto::v1::Citation {
    flicker_proto::v1::Citation { reference: old.reference, digest: old.digest, ..Default::default() }
}

fn proto_v1_content(old: flicker_proto::v1::Content) -> flicker_proto::v1::Content {
    flicker_proto::v1::Content {
        files: old.files,
        repaired: old.repaired,
        abuts_next: old.abuts_next,
        description: old.description,
        described: old.described,
        declared_name: old.declared_name,
        requires: old.requires,
        tier: old.tier,
        ..Default::default()
    }
}

fn proto_v1_decide_proposal_request(
    old: flicker_proto::v1::DecideProposalRequest,
) -> flicker_proto::v1::DecideProposalRequest {
    flicker_proto::v1::DecideProposalRequest { id: old.id, approve: old.approve, ..Default::default() }
}

fn proto_v1_entry(old: flicker_proto::v1::Entry) -> flicker_proto::v1::Entry {
    flicker_proto::v1::Entry {
        owner: old.owner,
        kind: old.kind,
        name: old.name,
        state: old.state,
        pack: old.pack,
        project_only: old.project_only,
        source: old.source,
        latest: old.latest,
        ..Default::default()
    }
}

fn proto_v1_entry_id(old: flicker_proto::v1::EntryId) -> flicker_proto::v1::EntryId {
    flicker_proto::v1::EntryId { owner: old.owner, kind: old.kind, name: old.name, ..Default::default() }
}

fn proto_v1_event(old: flicker_proto::v1::Event) -> flicker_proto::v1::Event {
    flicker_proto::v1::Event {
        at: old.at,
        actor: old.actor,
        action: old.action,
        detail: old.detail,
        ..Default::default()
    }
}

fn proto_v1_file(old: flicker_proto::v1::File) -> flicker_proto::v1::File {
    flicker_proto::v1::File { path: old.path, content: old.content, executable: old.executable, ..Default::default() }
}

fn proto_v1_file_ref(old: flicker_proto::v1::FileRef) -> flicker_proto::v1::FileRef {
    flicker_proto::v1::FileRef {
        path: old.path,
        digest: old.digest,
        folded_digest: old.folded_digest,
        size: old.size,
        executable: old.executable,
        ..Default::default()
    }
}

fn proto_v1_get_effective_request(
    old: flicker_proto::v1::GetEffectiveRequest,
) -> flicker_proto::v1::GetEffectiveRequest {
    flicker_proto::v1::GetEffectiveRequest {
        view: old.view,
        project: old.project,
        harness: old.harness,
        surface: old.surface,
        ..Default::default()
    }
}

fn proto_v1_get_effective_response(
    old: flicker_proto::v1::GetEffectiveResponse,
) -> flicker_proto::v1::GetEffectiveResponse {
    flicker_proto::v1::GetEffectiveResponse { entries: old.entries, ..Default::default() }
}

fn proto_v1_get_histories_request(
    old: flicker_proto::v1::GetHistoriesRequest,
) -> flicker_proto::v1::GetHistoriesRequest {
    flicker_proto::v1::GetHistoriesRequest { view: old.view, entries: old.entries, ..Default::default() }
}

fn proto_v1_get_histories_response(
    old: flicker_proto::v1::GetHistoriesResponse,
) -> flicker_proto::v1::GetHistoriesResponse {
    flicker_proto::v1::GetHistoriesResponse { histories: old.histories, ..Default::default() }
}

fn proto_v1_get_proposal_request(old: flicker_proto::v1::GetProposalRequest) -> flicker_proto::v1::GetProposalRequest {
    flicker_proto::v1::GetProposalRequest { id: old.id, ..Default::default() }
}

fn proto_v1_get_snapshot_request(old: flicker_proto::v1::GetSnapshotRequest) -> flicker_proto::v1::GetSnapshotRequest {
    flicker_proto::v1::GetSnapshotRequest {
        view: old.view,
        project: old.project,
        known_revision: old.known_revision,
        ..Default::default()
    }
}

fn proto_v1_get_snapshot_response(
    old: flicker_proto::v1::GetSnapshotResponse,
) -> flicker_proto::v1::GetSnapshotResponse {
    flicker_proto::v1::GetSnapshotResponse {
        library_id: old.library_id,
        revision: old.revision,
        unchanged: old.unchanged,
        rows: old.rows,
        lapses: old.lapses,
        ..Default::default()
    }
}

fn proto_v1_history(old: flicker_proto::v1::History) -> flicker_proto::v1::History {
    flicker_proto::v1::History {
        entry: old.entry,
        versions: old.versions,
        assignments: old.assignments,
        ..Default::default()
    }
}

fn proto_v1_identity(old: flicker_proto::v1::Identity) -> flicker_proto::v1::Identity {
    flicker_proto::v1::Identity {
        org: old.org,
        library_id: old.library_id,
        name: old.name,
        role: old.role,
        read_only: old.read_only,
        stage: old.stage,
        ..Default::default()
    }
}

fn proto_v1_lapse(old: flicker_proto::v1::Lapse) -> flicker_proto::v1::Lapse {
    flicker_proto::v1::Lapse { key: old.key, at: old.at, ..Default::default() }
}

fn proto_v1_list_assignments_request(
    old: flicker_proto::v1::ListAssignmentsRequest,
) -> flicker_proto::v1::ListAssignmentsRequest {
    flicker_proto::v1::ListAssignmentsRequest {
        view: old.view,
        offset: old.offset,
        limit: old.limit,
        owner: old.owner,
        project: old.project,
        everywhere: old.everywhere,
        names: old.names,
        ..Default::default()
    }
}

fn proto_v1_list_assignments_response(
    old: flicker_proto::v1::ListAssignmentsResponse,
) -> flicker_proto::v1::ListAssignmentsResponse {
    flicker_proto::v1::ListAssignmentsResponse { assignments: old.assignments, total: old.total, ..Default::default() }
}

fn proto_v1_list_entries_request(old: flicker_proto::v1::ListEntriesRequest) -> flicker_proto::v1::ListEntriesRequest {
    flicker_proto::v1::ListEntriesRequest {
        view: old.view,
        offset: old.offset,
        limit: old.limit,
        owner: old.owner,
        kind: old.kind,
        state: old.state,
        pack: old.pack,
        search: old.search,
        ..Default::default()
    }
}

fn proto_v1_list_entries_response(
    old: flicker_proto::v1::ListEntriesResponse,
) -> flicker_proto::v1::ListEntriesResponse {
    flicker_proto::v1::ListEntriesResponse { entries: old.entries, total: old.total, ..Default::default() }
}

fn proto_v1_list_events_response(old: flicker_proto::v1::ListEventsResponse) -> flicker_proto::v1::ListEventsResponse {
    flicker_proto::v1::ListEventsResponse { events: old.events, total: old.total, ..Default::default() }
}

fn proto_v1_list_harnesses_response(
    old: flicker_proto::v1::ListHarnessesResponse,
) -> flicker_proto::v1::ListHarnessesResponse {
    flicker_proto::v1::ListHarnessesResponse {
        harnesses: old.harnesses,
        paths: old.paths,
        inspected_paths: old.inspected_paths,
        ..Default::default()
    }
}

fn proto_v1_list_notes_request(old: flicker_proto::v1::ListNotesRequest) -> flicker_proto::v1::ListNotesRequest {
    flicker_proto::v1::ListNotesRequest { view: old.view, entry: old.entry, ..Default::default() }
}

fn proto_v1_list_notes_response(old: flicker_proto::v1::ListNotesResponse) -> flicker_proto::v1::ListNotesResponse {
    flicker_proto::v1::ListNotesResponse { notes: old.notes, ..Default::default() }
}

fn proto_v1_list_projects_response(
    old: flicker_proto::v1::ListProjectsResponse,
) -> flicker_proto::v1::ListProjectsResponse {
    flicker_proto::v1::ListProjectsResponse { projects: old.projects, ..Default::default() }
}

fn proto_v1_list_proposals_response(
    old: flicker_proto::v1::ListProposalsResponse,
) -> flicker_proto::v1::ListProposalsResponse {
    flicker_proto::v1::ListProposalsResponse { proposals: old.proposals, total: old.total, ..Default::default() }
}

fn proto_v1_listed(old: flicker_proto::v1::Listed) -> flicker_proto::v1::Listed {
    flicker_proto::v1::Listed { entry: old.entry, version: old.version, ..Default::default() }
}

fn proto_v1_loser(old: flicker_proto::v1::Loser) -> flicker_proto::v1::Loser {
    flicker_proto::v1::Loser { assignment: old.assignment, code: old.code, reason: old.reason, ..Default::default() }
}

fn proto_v1_new_note(old: flicker_proto::v1::NewNote) -> flicker_proto::v1::NewNote {
    flicker_proto::v1::NewNote { entry: old.entry, kind: old.kind, body: old.body, ..Default::default() }
}

fn proto_v1_note(old: flicker_proto::v1::Note) -> flicker_proto::v1::Note {
    flicker_proto::v1::Note {
        entry: old.entry,
        kind: old.kind,
        body: old.body,
        author: old.author,
        at: old.at,
        ..Default::default()
    }
}

fn proto_v1_outcome(old: flicker_proto::v1::Outcome) -> flicker_proto::v1::Outcome {
    flicker_proto::v1::Outcome {
        action: old.action,
        entry: old.entry,
        version: old.version,
        changed: old.changed,
        tokens: old.tokens,
        message: old.message,
        warnings: old.warnings,
        ..Default::default()
    }
}

fn proto_v1_page_request(old: flicker_proto::v1::PageRequest) -> flicker_proto::v1::PageRequest {
    flicker_proto::v1::PageRequest { view: old.view, offset: old.offset, limit: old.limit, ..Default::default() }
}

fn proto_v1_piece(old: flicker_proto::v1::Piece) -> flicker_proto::v1::Piece {
    flicker_proto::v1::Piece { digest: old.digest, content: old.content, ..Default::default() }
}

fn proto_v1_project_checkout_request(
    old: flicker_proto::v1::ProjectCheckoutRequest,
) -> flicker_proto::v1::ProjectCheckoutRequest {
    flicker_proto::v1::ProjectCheckoutRequest {
        project: old.project,
        harnesses: old.harnesses,
        surface: old.surface,
        files: old.files,
        skill_index: old.skill_index,
        ..Default::default()
    }
}

fn proto_v1_project_checkout_response(
    old: flicker_proto::v1::ProjectCheckoutResponse,
) -> flicker_proto::v1::ProjectCheckoutResponse {
    flicker_proto::v1::ProjectCheckoutResponse {
        revision: old.revision,
        files: old.files,
        keys: old.keys,
        gaps: old.gaps,
        ..Default::default()
    }
}

fn proto_v1_proposal(old: flicker_proto::v1::Proposal) -> flicker_proto::v1::Proposal {
    flicker_proto::v1::Proposal {
        id: old.id,
        author: old.author,
        at: old.at,
        state: old.state,
        summary: old.summary,
        diff: old.diff,
        bases: old.bases,
        ..Default::default()
    }
}

fn proto_v1_publish(old: flicker_proto::v1::Publish) -> flicker_proto::v1::Publish {
    flicker_proto::v1::Publish {
        key: old.key,
        files: old.files,
        note: old.note,
        described_by: old.described_by,
        source: old.source,
        citations: old.citations,
        pack: old.pack,
        project_only: old.project_only,
        draft: old.draft,
        allow_literal: old.allow_literal,
        abuts_next: old.abuts_next,
        base: old.base,
        no_pack: old.no_pack,
        ..Default::default()
    }
}

fn proto_v1_read_contents_request(
    old: flicker_proto::v1::ReadContentsRequest,
) -> flicker_proto::v1::ReadContentsRequest {
    flicker_proto::v1::ReadContentsRequest { view: old.view, digests: old.digests, ..Default::default() }
}

fn proto_v1_read_contents_response(
    old: flicker_proto::v1::ReadContentsResponse,
) -> flicker_proto::v1::ReadContentsResponse {
    flicker_proto::v1::ReadContentsResponse { pieces: old.pieces, ..Default::default() }
}

fn proto_v1_repo_file(old: flicker_proto::v1::RepoFile) -> flicker_proto::v1::RepoFile {
    flicker_proto::v1::RepoFile {
        path: old.path,
        text: old.text,
        ignored: old.ignored,
        real_path: old.real_path,
        ..Default::default()
    }
}

fn proto_v1_row(old: flicker_proto::v1::Row) -> flicker_proto::v1::Row {
    flicker_proto::v1::Row { assignment: old.assignment, entry: old.entry, version: old.version, ..Default::default() }
}

fn proto_v1_source(old: flicker_proto::v1::Source) -> flicker_proto::v1::Source {
    flicker_proto::v1::Source {
        address: old.address,
        path: old.path,
        revision: old.revision,
        digest: old.digest,
        ..Default::default()
    }
}

fn proto_v1_standing(old: flicker_proto::v1::Standing) -> flicker_proto::v1::Standing {
    flicker_proto::v1::Standing {
        key: old.key,
        applies: old.applies,
        winner: old.winner,
        losers: old.losers,
        unprojected: old.unprojected,
        ..Default::default()
    }
}

fn proto_v1_subject(old: flicker_proto::v1::Subject) -> flicker_proto::v1::Subject {
    flicker_proto::v1::Subject { entry: old.entry, pack: old.pack, profile: old.profile, ..Default::default() }
}

fn proto_v1_target(old: flicker_proto::v1::Target) -> flicker_proto::v1::Target {
    flicker_proto::v1::Target { harness: old.harness, surface: old.surface, ..Default::default() }
}

fn proto_v1_terms(old: flicker_proto::v1::Terms) -> flicker_proto::v1::Terms {
    flicker_proto::v1::Terms { pin: old.pin, enforced: old.enforced, off: old.off, ..Default::default() }
}

fn proto_v1_unassign(old: flicker_proto::v1::Unassign) -> flicker_proto::v1::Unassign {
    flicker_proto::v1::Unassign {
        subject: old.subject,
        project: old.project,
        target: old.target,
        exact: old.exact,
        ..Default::default()
    }
}

fn proto_v1_version(old: flicker_proto::v1::Version) -> flicker_proto::v1::Version {
    flicker_proto::v1::Version {
        number: old.number,
        content: old.content,
        described_by: old.described_by,
        source: old.source,
        citations: old.citations,
        note: old.note,
        author: old.author,
        created_at: old.created_at,
        ..Default::default()
    }
}

fn proto_v1_view_request(old: flicker_proto::v1::ViewRequest) -> flicker_proto::v1::ViewRequest {
    flicker_proto::v1::ViewRequest { view: old.view, ..Default::default() }
}

fn proto_v1_wanted_file(old: flicker_proto::v1::WantedFile) -> flicker_proto::v1::WantedFile {
    flicker_proto::v1::WantedFile {
        holder: old.holder,
        path: old.path,
        digest: old.digest,
        content: old.content,
        executable: old.executable,
        ..Default::default()
    }
}

fn proto_v1_wanted_key(old: flicker_proto::v1::WantedKey) -> flicker_proto::v1::WantedKey {
    flicker_proto::v1::WantedKey {
        holder: old.holder,
        path: old.path,
        syntax: old.syntax,
        seed: old.seed,
        key: old.key,
        value_json: old.value_json,
        mode: old.mode,
        ..Default::default()
    }
}

fn proto_v1_watch_request(old: flicker_proto::v1::WatchRequest) -> flicker_proto::v1::WatchRequest {
    flicker_proto::v1::WatchRequest { view: old.view, known_revision: old.known_revision, ..Default::default() }
}

fn proto_v1_watch_response(old: flicker_proto::v1::WatchResponse) -> flicker_proto::v1::WatchResponse {
    flicker_proto::v1::WatchResponse { revision: old.revision, ..Default::default() }
}

fn proto_v1_change_kind(value: flicker_proto::v1::change::Kind) {
    match value {
        flicker_proto::v1::change::Kind::AddProject(_)
        | flicker_proto::v1::change::Kind::Publish(_)
        | flicker_proto::v1::change::Kind::Amend(_)
        | flicker_proto::v1::change::Kind::Deprecate(_)
        | flicker_proto::v1::change::Kind::Delete(_)
        | flicker_proto::v1::change::Kind::Assign(_)
        | flicker_proto::v1::change::Kind::Unassign(_)
        | flicker_proto::v1::change::Kind::Arrange(_)
        | flicker_proto::v1::change::Kind::AddNote(_) => {}
    }
}

fn tests_answer(status: u16, headers: ureq::http::HeaderMap, text: String) -> flicker_tests::Answer {
    flicker_tests::Answer { status, headers, text }
}

fn tests_run(line: String, code: Option<i32>, out: String, err: String) -> flicker_tests::Run {
    flicker_tests::Run { line, code, out, err }
}

fn tests_said(value: flicker_tests::Run) -> flicker_tests::Said {
    flicker_tests::Said(value)
}

fn tests_served(child: std::process::Child, url: String) -> flicker_tests::Served {
    flicker_tests::Served { child, url }
}

fn tests_team(admin: flicker_tests::Sandbox, server: flicker_tests::Served, key: String) -> flicker_tests::Team {
    flicker_tests::Team { admin, server, key }
}
