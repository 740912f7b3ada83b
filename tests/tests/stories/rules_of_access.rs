//! Every RPC and route, with every credential.

use std::time::{Duration, Instant};

use bytes::{Buf, BufMut};
use flicker_domain::model::Digest;
use flicker_proto::v1;
use flicker_tests::{StandInIssuer, Team, request};
use prost::encoding::{self, DecodeContext, WireType};
use prost::{DecodeError, Message};
use tonic::Code;
use tonic::transport::Channel;

use crate::web::Browser;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Who {
    Nobody,
    Key,
    ReadOnlyKey,
    Token,
    OtherMembersToken,
    OtherOrgsKey,
    Revoked,
    Departed,
    Expired,
    Job,
    WritingJob,
    OtherOrgsJob,
    UntrustedJob,
    ExpiredJob,
}

use Who::*;
use serde_json::json;

const OF_ACME: &[Who] = &[Key, ReadOnlyKey, Token, OtherMembersToken, Job, WritingJob];
const VALID: &[Who] = &[
    Key,
    ReadOnlyKey,
    Token,
    OtherMembersToken,
    OtherOrgsKey,
    Job,
    WritingJob,
    OtherOrgsJob,
];
const WRITERS: &[Who] = &[Key, Token, OtherMembersToken, OtherOrgsKey, WritingJob];
const KEYS: &[Who] = &[
    Key,
    ReadOnlyKey,
    OtherOrgsKey,
    Job,
    WritingJob,
    OtherOrgsJob,
];
const FULL_KEYS: &[Who] = &[Key, OtherOrgsKey, WritingJob];

fn cast(team: &Team, issuer: &StandInIssuer) -> Vec<(Who, String)> {
    let admin = |line: &str| team.admin.ok(&format!("admin {line}")).out();
    admin("org create rival");
    admin("member add acme gone@example.com");
    let expired = admin("key create acme --expires 1s");
    let expiry = Instant::now() + Duration::from_secs(1);
    for terms in [
        "acme --claim repository=acme/*",
        "acme --claim repository=acme/api --claim ref=refs/heads/main --write",
        "rival --claim repository=rival/*",
    ] {
        admin(&format!(
            "trust add {terms} --issuer {} --audience flicker",
            issuer.url
        ));
    }
    let job = |claims| issuer.sign(&issuer.claims(&claims));
    let cast = vec![
        (Nobody, String::new()),
        (Key, team.key.clone()),
        (ReadOnlyKey, admin("key create acme --read-only")),
        (Token, team.token(Team::MEMBER)),
        (OtherMembersToken, team.token(Team::MANAGER)),
        (OtherOrgsKey, admin("key create rival")),
        (Revoked, admin("key create acme")),
        (Departed, team.token("gone@example.com")),
        (Expired, expired),
        (Job, job(json!({"repository": "acme/site"}))),
        (WritingJob, job(json!({}))),
        (OtherOrgsJob, job(json!({"repository": "rival/api"}))),
        (UntrustedJob, job(json!({"repository": "stranger/api"}))),
        (ExpiredJob, job(json!({"exp": flicker_adapters::now()}))),
    ];
    admin(&format!("revoke {}", cast[6].1));
    admin("member remove acme gone@example.com");
    let repo = team
        .checkout()
        .with("FLICKER_API_KEY", &team.key)
        .with("FLICKER_USER_TOKEN", &cast[3].1);
    repo.add("rule", "diary", "private-text", "--personal --everywhere");
    repo.add("rule", "house", "acme-text", "--org-wide");
    std::thread::sleep(expiry.saturating_duration_since(Instant::now()));
    cast
}

/// What an answer to this credential must not hold.
fn check_secrecy(who: Who, answer: &str) {
    assert!(
        who == Token || !(answer.contains("private-text") || answer.contains("\"diary\"")),
        "{who:?} sees {answer}"
    );
    assert!(
        OF_ACME.contains(&who) || !answer.contains("house"),
        "{who:?} sees {answer}"
    );
}

/// Any response, as the bytes of each field that is text or a message.
#[derive(Default)]
struct AnyResponse(Vec<u8>);

impl Message for AnyResponse {
    fn encode_raw(&self, _: &mut impl BufMut) {}

    fn merge_field(
        &mut self,
        tag: u32,
        wire_type: WireType,
        buffer: &mut impl Buf,
        context: DecodeContext,
    ) -> Result<(), DecodeError> {
        if wire_type != WireType::LengthDelimited {
            return encoding::skip_field(wire_type, tag, buffer, context);
        }
        let mut field = Vec::new();
        encoding::bytes::merge(wire_type, &mut field, buffer, context)?;
        self.0.append(&mut field);
        Ok(())
    }

    fn encoded_len(&self) -> usize {
        0
    }

    fn clear(&mut self) {
        self.0.clear();
    }
}

/// Calls an RPC, and returns its status with its first response or its error's message.
async fn call(
    channel: &Channel,
    [service, name]: [&str; 2],
    secret: &str,
    view: Option<&str>,
) -> (Code, String) {
    // Every request that has a view has it as its first field, so this message can stand for all.
    let mut message = v1::ReadContentsRequest {
        view: view.map(Into::into),
        ..Default::default()
    };
    match name {
        "ReadContents" => message
            .digests
            .push(Digest::of(b"private-text").to_string()),
        "GetHistories" => message.digests.push("diary".into()),
        _ => {}
    }
    let mut request = tonic::Request::new(message);
    request
        .metadata_mut()
        .insert("authorization", format!("Bearer {secret}").parse().unwrap());
    let mut client = tonic::client::Grpc::new(channel.clone());
    client.ready().await.unwrap();

    let path = format!("/flicker.v1.{service}/{name}").parse().unwrap();
    let codec = tonic_prost::ProstCodec::<_, AnyResponse>::default();
    let first = async {
        client
            .server_streaming(request, path, codec)
            .await?
            .into_inner()
            .message()
            .await
    };
    match first.await {
        Ok(response) => (
            Code::Ok,
            String::from_utf8_lossy(&response.unwrap_or_default().0).into_owned(),
        ),
        Err(status) => (status.code(), status.message().to_owned()),
    }
}

#[tokio::test]
async fn every_rpc() {
    let team = Team::on_sqlite();
    let issuer = StandInIssuer::start();
    let cast = cast(&team, &issuer);
    let channel = team.channel();
    let descriptors = prost_types::FileDescriptorSet::decode(flicker_proto::DESCRIPTORS).unwrap();
    let mut answers = String::new();
    let services = descriptors.file.iter().flat_map(|file| &file.service);
    for (service, method) in services.flat_map(|service| {
        service
            .method
            .iter()
            .map(move |method| (service.name(), method))
    }) {
        let name = method.name();
        if service == "SignInService" {
            // These take no credential, and so must answer the same for each.
            for (who, secret) in &cast {
                let (code, answer) = call(&channel, [service, name], secret, None).await;
                check_secrecy(*who, &answer);
                assert!(!answer.contains("flk_"), "{name} for {who:?}: {answer}");
                assert_eq!(code == Code::Ok, name == "RequestToken", "{name}: {answer}");
            }
            continue;
        }
        let has_view = !name.contains("Proposal")
            && !["ProjectCheckout", "ChangeMandates"].contains(&name)
            && (service != "FleetService" || name.starts_with("List"));
        let allowed = match name {
            "WhoAmI"
            | "ListHarnesses"
            | "ListProjects"
            | "ListEntries"
            | "GetHistories"
            | "ListAssignments"
            | "GetSnapshot"
            | "GetEffective"
            | "ProjectCheckout"
            | "ReadContents"
            | "Watch"
            | "ListEvents"
            | "ListNotes"
            | "PageNotes"
            | "GetMandates"
            | "ListProjectDetails"
            | "ListIndirectAssignments" => VALID,
            "Apply" => WRITERS,
            "ListProposals" | "GetProposal" | "GetFleetStatus" | "RecordSightings"
            | "GetFolderRecord" => KEYS,
            "DecideProposal" | "ChangeMandates" | "Submit" => FULL_KEYS,
            _ => panic!("{name} has no stated rule"),
        };
        for ((who, secret), view) in cast.iter().flat_map(|one| {
            [None, Some("org"), Some("personal")]
                .into_iter()
                .take(if has_view { 3 } else { 1 })
                .map(move |view| (one, view))
        }) {
            let (code, answer) = call(&channel, [service, name], secret, view).await;
            check_secrecy(*who, &answer);
            if code == Code::Ok {
                assert!(
                    *who == Token || !answer.contains("diary"),
                    "{name} for {who:?}"
                );
            }
            answers += &answer;
            let wrong_view = if KEYS.contains(who) {
                view == Some("personal")
            } else {
                view == Some("org") && ["Apply", "ListEvents"].contains(&name)
            };
            let expected = if !VALID.contains(who) {
                Some(Code::Unauthenticated)
            } else {
                (wrong_view || !allowed.contains(who)).then_some(Code::PermissionDenied)
            };
            // Some requests lack a field that their RPC needs, which shows only once access is
            // granted.
            let is_allowed = matches!(code, Code::Ok | Code::InvalidArgument | Code::NotFound);
            let refusal = (!is_allowed).then_some(code);
            assert_eq!(
                refusal, expected,
                "{name} for {who:?} as {view:?}: {answer}"
            );
        }
    }
    // Their owners do get both, so the checks above read real answers.
    assert!(answers.contains("private-text") && answers.contains("house"));
}

#[test]
fn every_route() {
    let team = Team::on_sqlite();
    let issuer = StandInIssuer::start();
    let cast = cast(&team, &issuer);
    let [manager, member] = [Team::MANAGER, Team::MEMBER].map(|email| Browser::join(&team, email));
    let digest = Digest::of(b"private-text").to_string();
    for route in flicker_server::routes() {
        let fills = [
            ("{owner}", "personal"),
            ("{kind}", "rule"),
            ("{name}", "diary"),
            ("{number}", "1"),
            ("{digest}", &digest),
            ("{project}", "shop"),
            ("{id}", "1"),
            ("{secret}", "x"),
        ];
        let method = route.method.as_str();
        let path = fills.iter().fold(route.path.clone(), |path, (from, to)| {
            path.replace(from, to)
        });
        let body = match (method, path.rsplit('/').next().unwrap()) {
            ("GET", _) => "",
            (_, "entries") => r#"{"kind": "rule", "name": "new", "body": "x"}"#,
            (_, "assignments") => r#"{"subject": {"entry": "new"}}"#,
            _ => "{}",
        };
        let (allowed, is_page) = match path.split('/').nth(1).unwrap() {
            "healthz" | "metrics" | "openapi.json" | "assets" | "sign-in" | "invite" | "enter"
            | "sso" | "readyz" => {
                for (who, secret) in &cast {
                    let answer = team.http(method, &path, secret, body);
                    assert!(answer.status < 500, "{method} {path}: {}", answer.text);
                    assert!(!answer.headers.contains_key("set-cookie") || answer.status >= 400);
                    check_secrecy(Nobody, &answer.text);
                    assert!(!answer.text.contains(&team.key), "{path} for {who:?}");
                }
                continue;
            }
            "agent-config" if method == "POST" && path.ends_with("/mandates") => (FULL_KEYS, false),
            "whoami" | "agent-config" => (if method == "GET" { VALID } else { WRITERS }, false),
            "fleet" if path.ends_with("/changes") => (FULL_KEYS, false),
            "fleet" if path.ends_with("/projects") || path.ends_with("/assignments") => {
                (VALID, false)
            }
            "mcp" | "fleet" => (KEYS, false),
            "" | "library" | "new" | "entries" | "projects" | "proposals" | "settings"
            | "search" | "packs" | "groups" | "order" | "mandates" | "account" | "device"
            | "sign-out" => (&[][..], true),
            _ => panic!("{path} has no stated rule"),
        };
        for (who, secret) in &cast {
            let answer = team.http(method, &path, secret, body);
            let expected = match (is_page, VALID.contains(who)) {
                (true, _) => Some(if method == "GET" { 303 } else { 401 }),
                (_, false) => Some(401),
                _ => (!allowed.contains(who)).then_some(403),
            };
            assert_eq!(
                Some(answer.status).filter(|status| matches!(status, 303 | 401 | 403 | 500..)),
                expected,
                "{method} {path} for {who:?}: {}",
                answer.text
            );
            check_secrecy(*who, &answer.text);
        }
        if is_page && method == "GET" {
            assert_eq!(
                member.get(&path).status == 403,
                ["/settings/keys", "/settings/members"].contains(&&*path),
                "{path}"
            );
            assert!(!manager.get(&path).text.contains("private-text"));
        } else if is_page {
            assert_eq!(
                request(
                    method,
                    &format!("{}{path}", team.server.url),
                    &manager.headers(),
                    "do=create"
                )
                .status,
                403,
                "{path} took a form with no token"
            );
        }
    }
}
