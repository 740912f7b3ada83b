//! Sessions, links and passwords, as time goes by.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use flicker_adapters::Database;
use flicker_domain::ErrorKind;
use flicker_domain::accounts::{Accounts, Enrolment, Lifetime};

const MINUTE: i64 = 60;
const DAY: i64 = 24 * 60 * MINUTE;
const EMAIL: &str = "member@example.com";
const PASSWORD: &str = "a long password";

/// The accounts of one org, with a clock that moves only when the test says so.
struct Org {
    accounts: Accounts,
    now: Arc<AtomicI64>,
}

impl Org {
    async fn new() -> Self {
        let now = Arc::new(AtomicI64::new(1_000_000));
        let clock = Arc::clone(&now);
        let database = Database::in_memory().await.unwrap();
        let accounts = database
            .with_clock(Arc::new(move || clock.load(Relaxed)))
            .accounts();
        accounts.create_org(&"acme".parse().unwrap()).await.unwrap();
        Self { accounts, now }
    }

    fn wait(&self, seconds: i64) {
        self.now.fetch_add(seconds, Relaxed);
    }

    async fn invite(&self, enrolment: Enrolment) -> String {
        let (org, email) = ("acme".parse().unwrap(), EMAIL.parse().unwrap());
        let (_role, secret) = self
            .accounts
            .add_member(&org, &email, enrolment)
            .await
            .unwrap();
        secret
    }

    /// Returns the id of the new member's session.
    async fn join(&self) -> String {
        let invitation = self.invite(Enrolment::default()).await;
        self.accounts
            .accept(&invitation, PASSWORD)
            .await
            .unwrap()
            .id
    }

    async fn sign_in_error(&self, password: &str) -> Option<ErrorKind> {
        self.accounts
            .sign_in(EMAIL, password, None)
            .await
            .err()
            .map(|error| error.kind)
    }
}

#[tokio::test]
async fn a_session_ends_an_hour_after_it_was_last_renewed() {
    let org = Org::new().await;
    let session = org.join().await;
    org.wait(59 * MINUTE);
    org.accounts.renew(&session).await.unwrap();
    org.wait(59 * MINUTE);
    assert_eq!(org.accounts.resume(&session).await.unwrap().name(), EMAIL);
    org.wait(2 * MINUTE);
    assert_eq!(
        org.accounts.resume(&session).await.unwrap_err().kind,
        ErrorKind::Unauthenticated
    );
    assert!(org.accounts.renew(&session).await.is_err());
}

#[tokio::test]
async fn an_invitation_lasts_a_week_and_a_sign_in_link_ten_minutes() {
    let org = Org::new().await;
    let invitation = org.invite(Enrolment::default()).await;
    let early = org.accounts.local_link().await.unwrap();
    let late = org.accounts.local_link().await.unwrap();
    org.wait(9 * MINUTE);
    org.accounts.follow_link(&early).await.unwrap();
    org.wait(2 * MINUTE);
    assert_eq!(
        org.accounts.follow_link(&late).await.unwrap_err().kind,
        ErrorKind::NotFound
    );

    org.wait(6 * DAY);
    assert_eq!(
        org.accounts.invitation(&invitation).await.unwrap().email,
        EMAIL
    );
    org.wait(DAY);
    let refused = org
        .accounts
        .accept(&invitation, PASSWORD)
        .await
        .unwrap_err();
    assert_eq!(refused.kind, ErrorKind::NotFound);
}

#[tokio::test]
async fn a_password_reset_ends_the_old_password_and_its_sessions() {
    let org = Org::new().await;
    let session = org.join().await;
    let reset = org
        .invite(Enrolment {
            reset_password: true,
            ..Enrolment::default()
        })
        .await;
    assert!(org.accounts.resume(&session).await.is_err());
    assert_eq!(
        org.sign_in_error(PASSWORD).await,
        Some(ErrorKind::Unauthenticated)
    );

    org.accounts
        .accept(&reset, "another long password")
        .await
        .unwrap();
    assert_eq!(org.sign_in_error("another long password").await, None);
    assert_eq!(
        org.sign_in_error(PASSWORD).await,
        Some(ErrorKind::Unauthenticated)
    );
}

#[tokio::test]
async fn a_code_lasts_ten_minutes_and_gives_its_token_once() {
    let org = Org::new().await;
    let accounts = &org.accounts;
    let caller = accounts.resume(&org.join().await).await.unwrap();
    let request = || accounts.request_token("laptop", "", None, Lifetime::THIRTY_DAYS);
    let (in_time, late) = (request().await.unwrap(), request().await.unwrap());

    org.wait(10 * MINUTE - 1);
    assert_eq!(accounts.collect_token(&in_time.secret).await.unwrap(), None);
    accounts
        .answer_token_request(&caller, &in_time.code, true)
        .await
        .unwrap();
    assert!(accounts.collect_token(&in_time.code).await.is_err());
    let token = accounts
        .collect_token(&in_time.secret)
        .await
        .unwrap()
        .unwrap();
    assert!(accounts.collect_token(&in_time.secret).await.is_err());
    org.wait(1);
    assert!(
        accounts
            .answer_token_request(&caller, &late.code, true)
            .await
            .is_err()
    );
    assert!(accounts.collect_token(&late.secret).await.is_err());

    org.wait(30 * DAY - 2);
    assert!(accounts.authenticate(&token).await.is_ok());
    org.wait(1);
    let refused = accounts.authenticate(&token).await.unwrap_err();
    assert!(refused.message.contains("expired"));
}
