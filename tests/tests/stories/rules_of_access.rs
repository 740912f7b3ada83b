//! Every RPC and route, with every credential.

use flicker_proto::v1;
use flicker_tests::{Team, request};
use prost::Message;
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
}

use Who::*;

const VALID: &[Who] = &[Key, ReadOnlyKey, Token, OtherMembersToken, OtherOrgsKey];
const WRITERS: &[Who] = &[Key, Token, OtherMembersToken, OtherOrgsKey];
const KEYS: &[Who] = &[Key, ReadOnlyKey, OtherOrgsKey];

fn cast(team: &Team) -> Vec<(Who, String)> {
    let admin = |line: &str| team.admin.ok(&format!("admin {line}")).out();
    admin("org create rival");
    admin("member add acme gone@example.com");
    let cast = vec![
        (Nobody, String::new()),
        (Key, team.key.clone()),
        (ReadOnlyKey, admin("key create acme --read-only")),
        (Token, team.token(Team::MEMBER)),
        (OtherMembersToken, team.token(Team::MANAGER)),
        (OtherOrgsKey, admin("key create rival")),
        (Revoked, admin("key create acme")),
        (Departed, team.token("gone@example.com")),
    ];
    admin(&format!("revoke {}", cast[6].1));
    admin("member remove acme gone@example.com");
    let repo = team
        .checkout()
        .with("FLICKER_API_KEY", &team.key)
        .with("FLICKER_USER_TOKEN", &cast[3].1);
    repo.add("rule", "diary", "private-text", "--personal --everywhere");
    repo.add("rule", "house", "acme-text", "--org-wide");
    cast
}

/// What an answer to this credential must not hold.
fn check_secrecy(who: Who, answer: &str) {
    assert!(
        who == Token || !(answer.contains("private-text") || answer.contains("\"diary\"")),
        "{who:?} sees {answer}"
    );
    assert!(
        VALID[..4].contains(&who) || !answer.contains("house"),
        "{who:?} sees {answer}"
    );
}

#[tokio::test]
async fn every_rpc() {
    let team = Team::on_sqlite();
    let cast = cast(&team);
    let channel = Channel::from_shared(team.server.url.clone())
        .unwrap()
        .connect_lazy();
    let descriptors = prost_types::FileDescriptorSet::decode(flicker_proto::DESCRIPTORS).unwrap();
    for method in descriptors
        .file
        .iter()
        .flat_map(|file| &file.service)
        .flat_map(|service| &service.method)
    {
        let name = method.name();
        let has_view = !method.name().contains("Proposal") && method.name() != "ProjectCheckout";
        let allowed = match name {
            "WhoAmI" | "ListHarnesses" | "ListProjects" | "ListEntries" | "GetHistories"
            | "ListAssignments" | "GetSnapshot" | "GetEffective" | "ProjectCheckout"
            | "ReadContents" | "Watch" | "ListEvents" | "ListNotes" => VALID,
            "Apply" => WRITERS,
            "ListProposals" | "GetProposal" => KEYS,
            "DecideProposal" => &[Key, OtherOrgsKey],
            _ => panic!("{name} has no stated rule"),
        };
        for ((who, secret), view) in cast.iter().flat_map(|one| {
            [None, Some("org"), Some("personal")]
                .into_iter()
                .take(if has_view { 3 } else { 1 })
                .map(move |view| (one, view))
        }) {
            let mut request = tonic::Request::new(v1::ViewRequest {
                view: view.map(Into::into),
            });
            request
                .metadata_mut()
                .insert("authorization", format!("Bearer {secret}").parse().unwrap());
            let mut client = tonic::client::Grpc::new(channel.clone());
            client.ready().await.unwrap();
            let path = format!("/flicker.v1.LibraryService/{name}")
                .parse()
                .unwrap();
            let answer = client
                .server_streaming::<_, (), _>(request, path, tonic_prost::ProstCodec::default())
                .await;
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
            let refusal = answer.err().map(|status| status.code()).filter(|code| {
                matches!(
                    code,
                    Code::Unauthenticated | Code::PermissionDenied | Code::Unimplemented
                )
            });
            assert_eq!(refusal, expected, "{name} for {who:?} as {view:?}");
        }
    }
}

#[test]
fn every_route() {
    let team = Team::on_sqlite();
    let cast = cast(&team);
    let [manager, member] = [Team::MANAGER, Team::MEMBER].map(|email| Browser::join(&team, email));
    let digest = flicker_domain::model::Digest::of(b"private-text").to_string();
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
            "healthz" | "metrics" | "openapi.json" | "assets" | "sign-in" | "invite" | "enter" => {
                continue;
            }
            "whoami" | "agent-config" => (if method == "GET" { VALID } else { WRITERS }, false),
            "mcp" => (KEYS, false),
            "" | "library" | "new" | "entries" | "projects" | "proposals" | "settings"
            | "account" | "sign-out" => (&[][..], true),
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
