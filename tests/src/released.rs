//! The team that the first release stored, which must open whole on either database.

use std::sync::Arc;

use flicker_adapters::Database;
use flicker_domain::accounts::Authority;
use flicker_domain::library::{Library, Paging, Service, Verdict};
use flicker_domain::model::Owner;
use serde_json::Value;

use crate::repository_file;

const PASSWORD: &str = "a long password";

/// `name` is the part of `team.json` that has this database's secrets. A backup has no invitations.
pub async fn check_team(database: Database, name: &str, has_invitations: bool) {
    let file = std::fs::read(repository_file("tests/data/released/1/team.json")).unwrap();
    let stored = serde_json::from_slice::<Value>(&file).unwrap()[name].take();
    let secret = |name: &str| stored[name].as_str().unwrap();
    let now = stored["now"].as_i64().unwrap();
    let database = database.with_clock(Arc::new(move || now));
    let accounts = database.accounts();
    let library = async |name: &str| {
        let caller = accounts.authenticate(secret(name)).await.unwrap();
        Service::new(Arc::new(database.clone()), flicker::harnesses(), caller)
    };

    for org in ["acme", "rival"] {
        let session = accounts.sign_in("member@example.com", PASSWORD, Some(org));
        let caller = accounts.resume(&session.await.unwrap().id).await.unwrap();
        assert_eq!(caller.org.slug, *org);
    }
    // This membership was never accepted, so the password of the person's other org is not its own.
    let unaccepted = accounts.sign_in("manager@example.com", PASSWORD, Some("rival"));
    assert!(unaccepted.await.is_err());
    assert!(accounts.authenticate(secret("revoked_key")).await.is_err());
    let acme = "acme".parse().unwrap();
    let keys = accounts.list_keys(Authority::Admin(&acme)).await.unwrap();
    assert!(keys.iter().all(|key| key.details.expires_at.is_none()));
    let left: Vec<_> = keys.iter().filter(|key| key.creator_has_left).collect();
    assert_eq!(left.len(), 1);
    assert_eq!(left[0].credential.label, "deploys");

    let own = library("token").await;
    let own: &dyn Library = &own;
    assert!(
        own.history(Owner::Personal, &"diary".parse().unwrap())
            .await
            .is_ok()
    );
    let org = library("key").await;
    assert_eq!(
        org.log(Owner::Org, Paging::first(1)).await.unwrap().total,
        stored["events"]
    );
    org.decide(1, Verdict::Approve).await.unwrap();
    // The second holds an unchanged publish of an entry that has been edited since.
    let replay = org.decide(2, Verdict::Approve).await.unwrap_err();
    assert!(replay.message.contains("out of date"), "{replay}");

    if has_invitations {
        assert!(
            accounts
                .accept(secret("leavers_invitation"), PASSWORD)
                .await
                .is_err()
        );
        accounts
            .accept(secret("invitation"), PASSWORD)
            .await
            .unwrap();
    }
}
