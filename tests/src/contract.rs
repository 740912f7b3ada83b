//! What every implementation of the library port does, whatever is behind it.

use std::sync::Arc;

use flicker_adapters::Database;
use flicker_domain::ErrorKind::{Conflict, Invalid, NotFound};
use flicker_domain::accounts::Enrolment;
use flicker_domain::library::*;
use flicker_domain::model::Owner::{Org, Personal};
use flicker_domain::model::*;

pub fn key(text: &str) -> EntryKey {
    text.parse().unwrap()
}

pub fn publish(entry: &str, text: &str) -> Change {
    Change::Publish(Publish::text(key(entry), text.to_owned()))
}

pub fn assign(entry: &str) -> Change {
    Change::Assign(Assign::new(
        &key(entry),
        Reach::Project("shop".parse().unwrap()),
    ))
}

pub async fn check_database(database: Database) {
    let accounts = database.accounts();
    let org = "local".parse().unwrap();
    let service = |caller| Service::new(Arc::new(database.clone()), flicker::harnesses(), caller);
    let own = service(accounts.local().await.unwrap());
    let email = "other@example.com".parse().unwrap();
    accounts
        .add_member(&org, &email, Enrolment::default())
        .await
        .unwrap();
    let token = accounts.create_token(&org, &email, "").await.unwrap();
    check(&own, &service(accounts.authenticate(&token).await.unwrap())).await;
    check_mandates_and_fleet(&own).await;
}

/// `library` acts as the org and as one member of an empty library, and `other` as another member.
pub async fn check(library: &dyn Library, other: &dyn Library) {
    library
        .apply(Org, vec![Change::AddProject("shop".parse().unwrap())])
        .await
        .unwrap();
    versions_only_append(library).await;
    a_write_is_all_or_nothing(library).await;
    lists_page_and_search(library).await;
    personal_config_is_its_owners_alone(library, other).await;
    deleting_lapses_personal_assignments(library).await;
    a_snapshot_holds_each_assignment_whole(library).await;
}

/// Run this after [`check`], on the same library. It is not part of that, because a library may
/// keep the defaults of the methods for mandates and the fleet.
#[doc(hidden)]
pub async fn check_mandates_and_fleet(library: &dyn Library) {
    mandates_outlive_their_entry(library).await;
    groups_sightings_and_folders_are_kept(library).await;
}

async fn versions_only_append(library: &dyn Library) {
    let before = library.snapshot(Org, None).await.unwrap().revision;
    let mut rollback = Amend::new("rule/a".parse().unwrap());
    rollback.from_version = Some(1);
    let changes = vec![
        publish("rule/a", "one"),
        publish("rule/a", "one"),
        publish("rule/a", "two"),
        Change::Amend(rollback),
        assign("rule/a"),
    ];
    let changed: Vec<_> = library
        .apply(Org, changes)
        .await
        .unwrap()
        .outcomes
        .iter()
        .map(|outcome| outcome.changed)
        .collect();
    assert_eq!(changed, [true, false, true, true, true]);
    let history = library.history(Org, &"a".parse().unwrap()).await.unwrap();
    assert_eq!(
        history
            .versions
            .iter()
            .map(|version| version.number)
            .collect::<Vec<_>>(),
        [1, 2, 3]
    );
    assert_eq!(
        library
            .file_text(Org, &history.latest().content, "rule.md")
            .await
            .unwrap(),
        "one"
    );
    assert_ne!(library.changed(Org, &before).await.unwrap(), before);

    let mut pinned = Assign::new(&key("rule/a"), Reach::Everywhere);
    pinned.terms = Some(Terms {
        pin: Some(2),
        ..Terms::default()
    });
    library
        .apply(Org, vec![Change::Assign(pinned)])
        .await
        .unwrap();
    let snapshot = library
        .snapshot(Org, Some(&"shop".parse().unwrap()))
        .await
        .unwrap();
    assert_eq!(
        snapshot
            .rows()
            .map(|assigned| assigned.version.number)
            .collect::<Vec<_>>(),
        [2, 3]
    );
    assert_eq!(
        library
            .snapshot(Org, Some(&"nowhere".parse().unwrap()))
            .await
            .unwrap_err()
            .kind,
        NotFound
    );
}

async fn a_write_is_all_or_nothing(library: &dyn Library) {
    let events = library.log(Org, Paging::first(1)).await.unwrap().total;
    let refused = library
        .apply(Org, vec![publish("rule/b", "b"), publish("mcp/bad", "{}")])
        .await
        .unwrap_err();
    assert!(
        refused.kind == Invalid && !refused.hints.is_empty(),
        "{refused:?}"
    );
    assert_eq!(
        library
            .history(Org, &"b".parse().unwrap())
            .await
            .unwrap_err()
            .kind,
        NotFound
    );
    assert_eq!(
        library.log(Org, Paging::first(1)).await.unwrap().total,
        events
    );
    let mut late = Publish::text(key("rule/a"), "three");
    late.base = Some(1);
    assert_eq!(
        library
            .apply(Org, vec![Change::Publish(late)])
            .await
            .unwrap_err()
            .kind,
        Conflict
    );
}

async fn lists_page_and_search(library: &dyn Library) {
    let names = ["rule/B-x", "rule/a_x", "rule/ab"];
    library
        .apply(Org, names.map(|name| publish(name, "# Émigré 100%")).into())
        .await
        .unwrap();
    let search = async |words: &str, offset| {
        let mut query = EntryQuery::default();
        query.search = words.into();
        let page = library
            .entries(Org, &query, Paging { offset, limit: 2 })
            .await
            .unwrap();
        (
            page.total,
            page.items
                .iter()
                .map(|item| item.entry.id.key.to_string())
                .collect::<Vec<_>>()
                .join(" "),
        )
    };
    assert_eq!(
        search("émigré 0%", 0).await,
        (3, "rule/B-x rule/a_x".into())
    );
    assert_eq!(search("ÉMIGRÉ", 2).await, (3, "rule/ab".into()));
    assert_eq!(search("a_", 0).await, (1, "rule/a_x".into()));
}

async fn personal_config_is_its_owners_alone(library: &dyn Library, other: &dyn Library) {
    let note = Change::AddNote(NewNote {
        entry: "diary".parse().unwrap(),
        kind: NoteKind::Research,
        body: "why".into(),
    });
    library
        .apply(
            Personal,
            vec![publish("rule/diary", "private"), assign("rule/diary"), note],
        )
        .await
        .unwrap();
    let digest = [Digest::of(b"private")];
    let shop = "shop".parse().unwrap();
    assert!(library.contents(Personal, &digest).await.is_ok());
    assert_eq!(library.notes(Personal, None).await.unwrap().len(), 1);
    for (reader, view) in [(library, Org), (other, Org), (other, Personal)] {
        assert_eq!(
            reader.contents(view, &digest).await.unwrap_err().kind,
            NotFound
        );
        let seen = format!(
            "{:?}",
            (
                reader
                    .all_entries(view, &EntryQuery::default())
                    .await
                    .unwrap(),
                reader
                    .all_entries(view, &EntryQuery::owned_by(Personal))
                    .await
                    .unwrap(),
                reader
                    .all_assignments(view, &AssignmentQuery::default())
                    .await
                    .unwrap(),
                reader
                    .histories(view, &["diary".parse().unwrap()])
                    .await
                    .unwrap(),
                reader.snapshot(view, Some(&shop)).await.unwrap(),
                reader.notes(view, None).await.unwrap(),
                reader.log(view, Paging::first(100)).await,
            )
        );
        assert!(!seen.contains("diary"), "{seen}");
    }
    assert_eq!(
        library
            .apply(Org, vec![assign("rule/diary")])
            .await
            .unwrap_err()
            .kind,
        NotFound
    );
}

async fn deleting_lapses_personal_assignments(library: &dyn Library) {
    library
        .apply(Org, vec![publish("rule/old", "old")])
        .await
        .unwrap();
    library
        .apply(Personal, vec![assign("rule/old")])
        .await
        .unwrap();
    assert_eq!(
        library
            .apply(Org, vec![Change::Delete("a".parse().unwrap())])
            .await
            .unwrap_err()
            .kind,
        Conflict
    );
    library
        .apply(
            Org,
            vec![
                Change::Delete("old".parse().unwrap()),
                Change::Delete("ab".parse().unwrap()),
            ],
        )
        .await
        .unwrap();
    let personal = library
        .snapshot(Personal, Some(&"shop".parse().unwrap()))
        .await
        .unwrap()
        .personal
        .unwrap();
    assert_eq!(personal.lapses[0].key, key("rule/old"));
    assert_eq!(
        library
            .contents(Org, &[Digest::of(b"old")])
            .await
            .unwrap_err()
            .kind,
        NotFound
    );
    assert!(
        library
            .contents(Org, &[Digest::of("# Émigré 100%".as_bytes())])
            .await
            .is_ok(),
        "another entry holds the same content"
    );
}

async fn a_snapshot_holds_each_assignment_whole(library: &dyn Library) {
    let mut full = Publish::text(key("rule/full"), "\"Quoted\" \\ é");
    full.source = Some(Source {
        address: "npm:kit".into(),
        path: None,
        revision: None,
        digest: Digest::of(b"kit"),
    });
    full.pack = Some("kit".parse().unwrap());
    full.project_only = Some(true);
    let mut aimed = Assign::new(&full.key, Reach::Project("shop".parse().unwrap()));
    aimed.target = Target {
        harness: Some("pi".parse().unwrap()),
        surface: Some(Surface::Runtime),
    };
    aimed.terms = Some(Terms {
        pin: Some(1),
        enforced: true,
        off: false,
    });
    let changes = vec![
        Change::Publish(full),
        Change::Assign(aimed),
        publish("rule/bare", "bare"),
        assign("rule/bare"),
    ];
    library.apply(Org, changes).await.unwrap();
    let snapshot = library
        .snapshot(Org, Some(&"shop".parse().unwrap()))
        .await
        .unwrap();
    for name in ["full", "bare"] {
        let history = library.history(Org, &name.parse().unwrap()).await.unwrap();
        let assigned = snapshot
            .rows()
            .find(|assigned| assigned.key().name.as_str() == name)
            .unwrap();
        assert_eq!(
            (&assigned.entry, &assigned.version),
            (&history.entry, history.latest())
        );
        assert_eq!(assigned.assignment, history.assignments[0]);
    }
}

async fn mandates_outlive_their_entry(library: &dyn Library) {
    let (key, shop): (_, Name) = (key("rule/harmful"), "shop".parse().unwrap());
    let entry = || Selector::from(&key);
    let changes = vec![
        publish("rule/harmful", "shared"),
        publish("rule/harmless", "shared"),
        publish("rule/harmful", "its own"),
        assign("rule/harmful"),
    ];
    library.apply(Org, changes).await.unwrap();
    let by: Date = "2030-01-02".parse().unwrap();
    let changes = vec![
        MandateChange::Require { entry: entry(), by },
        MandateChange::Revoke {
            entry: entry(),
            version: None,
            reason: "Bad".into(),
        },
    ];
    library.change_mandates(changes).await.unwrap();

    let snapshot = library.snapshot(Org, Some(&shop)).await.unwrap();
    assert!(snapshot.rows().all(|assigned| *assigned.key() != key));
    let read = async |text: &str| library.contents(Org, &[Digest::of(text.as_bytes())]).await;
    assert_eq!(read("its own").await.unwrap_err().kind, NotFound);
    read("shared").await.unwrap();

    let changes = vec![
        Change::Unassign(Unassign::new(entry(), Reach::Project(shop))),
        Change::Delete(entry()),
    ];
    library.apply(Org, changes).await.unwrap();
    let mandates = library.mandates(Org, &[]).await.unwrap();
    let kept = mandates.of(&key).unwrap();
    assert_eq!(
        kept.required
            .as_ref()
            .map(|required| (required.version, required.by)),
        Some((2, by))
    );
    assert_eq!((kept.revocations.len(), kept.deleted.len()), (2, 2));

    let changes = vec![
        MandateChange::LiftRequirement { entry: entry() },
        MandateChange::LiftRevocation {
            entry: entry(),
            version: None,
        },
    ];
    library.change_mandates(changes).await.unwrap();
    assert_eq!(library.mandates(Org, &[]).await.unwrap().of(&key), None);
    let named = library
        .mandates(Org, std::slice::from_ref(&key.name))
        .await
        .unwrap();
    assert_eq!(named.of(&key).unwrap().deleted.len(), 2);
}

async fn groups_sightings_and_folders_are_kept(library: &dyn Library) {
    let [old, new, group, pack] =
        ["old_1", "new", "back_end", "kit"].map(|name| name.parse::<Name>().unwrap());
    let mut set = SetProject::new(old.clone());
    set.add_groups.push(group.clone());
    set.remote = Some("https://me:secret@git.example/a.git".into());
    let mut member = Publish::text(key("rule/in-kit"), "In the kit.");
    member.pack = Some(pack.clone());
    let mut live = Assign::new(Subject::Pack(pack, None), Reach::Everywhere);
    (live.group, live.live) = (Some(group.clone()), true);
    let mut record = FolderRecord::new(new.clone());
    record.items.push(RecordedItem::default());
    let changes = vec![
        Change::SetProject(set),
        Change::Publish(member),
        Change::Assign(live),
        publish("rule/own", "Own."),
        Change::Assign(Assign::new(&key("rule/own"), Reach::Project(old.clone()))),
        Change::RecordFolder(record.clone()),
    ];
    library.apply(Org, changes).await.unwrap();
    let fleet = library.fleet();
    let snapshot = library.snapshot(Org, Some(&old)).await.unwrap();
    assert!(snapshot.rows().any(|row| *row.key() == key("rule/in-kit")));
    let mut sighting = Sighting::new(old.clone(), SeenBy::Report);
    sighting.commit = "a".repeat(40);
    sighting.lock = format!(
        "format 2\nlibrary {}\nharnesses\nfollow lock {old}\n",
        snapshot.library_id
    );
    assert!(
        fleet
            .record_sightings(vec![sighting])
            .await
            .unwrap()
            .is_empty()
    );

    let rename = Change::RenameProject {
        old: old.clone(),
        new: new.clone(),
    };
    library.apply(Org, vec![rename]).await.unwrap();
    assert_eq!(
        library.snapshot(Org, Some(&old)).await.unwrap().org,
        snapshot.org
    );
    let mut query = FleetQuery::default();
    (query.group, query.entries) = (Some(group), vec!["own".parse().unwrap()]);
    let status = fleet.status(&query).await.unwrap().remove(0);
    assert_eq!(
        (&status.project.name, status.state),
        (&new, FleetState::Behind)
    );
    assert_eq!(
        status.project.remote.as_deref(),
        Some("https://git.example/a.git")
    );
    assert!(status.entries[0].since.is_some());
    assert_eq!(fleet.folder_record(&new).await.unwrap(), record);

    let mut stale = Submission::default();
    stale.expected = Some(snapshot.revision);
    assert_eq!(
        fleet.submit(stale).await.unwrap_err().kind,
        flicker_domain::ErrorKind::Busy
    );
    let delete = |force| {
        library.apply(
            Org,
            vec![Change::DeleteProject {
                name: new.clone(),
                force,
            }],
        )
    };
    assert_eq!(delete(false).await.unwrap_err().kind, Conflict);
    delete(true).await.unwrap();
    assert_eq!(
        library.snapshot(Org, Some(&old)).await.unwrap_err().kind,
        NotFound
    );
}
