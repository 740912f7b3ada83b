//! Single sign-on against an issuer that can be made to misbehave, and `auth login --web`.

use std::collections::BTreeMap;

use flicker_tests::{Answer, Sandbox, SigningKey, StandInIssuer, Team, request};
use serde_json::{Value, json};

use crate::web::{Browser, form};

struct Company {
    team: Team,
    issuer: StandInIssuer,
}

/// A sign-in that has left for the provider.
struct Begun {
    cookie: String,
    asked: BTreeMap<String, String>,
}

fn person(subject: &str, email: &str) -> Value {
    json!({"sub": subject, "email": email, "email_verified": true})
}

impl Company {
    fn new() -> Self {
        let (mut team, issuer) = (Team::on_sqlite(), StandInIssuer::start());
        let flags = format!("--oidc-issuer {}/ --oidc-client-id flicker", issuer.url);
        let operator = team
            .admin
            .with("FLICKER_OIDC_CLIENT_SECRET", StandInIssuer::SECRET);
        team.server = Team::serve(&operator, &flags);
        Self { team, issuer }
    }

    fn admin(&self, line: &str) -> flicker_tests::Said {
        self.team.admin.ok(&format!("admin {line}"))
    }

    fn begin(&self, query: &str) -> Begun {
        let answer = self
            .team
            .http("GET", &format!("/sso/start?{query}"), "", "");
        answer.is(303, "");
        let url = url::Url::parse(answer.headers["location"].to_str().unwrap()).unwrap();
        Begun {
            cookie: answer.cookie().into(),
            asked: url.query_pairs().into_owned().collect(),
        }
    }

    fn code(&self, begun: &Begun, changes: &Value, sign: impl Fn(&Value) -> String) -> String {
        let mut claims = self.issuer.claims(changes);
        if claims["nonce"].is_null() {
            claims["nonce"] = begun.asked["nonce"].as_str().into();
        }
        assert_eq!(begun.asked["code_challenge_method"], "S256");
        self.issuer
            .code_for(&begun.asked["code_challenge"], sign(&claims))
    }

    fn come_back(&self, begun: &Begun, fields: &[(&str, &str)]) -> Answer {
        let state = [("state", begun.asked["state"].as_str())];
        let url = format!(
            "{}?{}",
            begun.asked["redirect_uri"],
            form(&[&state, fields].concat())
        );
        request("GET", &url, &[("cookie", begun.cookie.clone())], "")
    }

    fn attempt(&self, query: &str, claims: &Value) -> Answer {
        let begun = self.begin(query);
        let code = self.code(&begun, claims, |claims| self.issuer.sign(claims));
        self.come_back(&begun, &[("code", &code)])
    }

    #[track_caller]
    fn sign_in(&self, query: &str, claims: &Value) -> Browser {
        Browser::after(&self.team.server.url, &self.attempt(query, claims))
    }
}

#[test]
fn a_forged_or_stale_answer_signs_no_one_in() {
    let company = Company::new();
    let member = person("1", Team::MEMBER);
    let with = |name: &str, value: Value| {
        let mut claims = member.clone();
        claims[name] = value;
        company.attempt("", &claims)
    };
    with("nonce", "another".into()).is(401, "nonce");
    with("aud", "another".into()).is(401, "audience");
    with("aud", json!(["flicker", "another"])).is(401, "audience");
    with("iss", "https://another.example".into()).is(401, "issuer");
    with("exp", (flicker_adapters::now() - 1).into()).is(401, "expired");
    with("email_verified", false.into()).is(403, "no verified address");
    with("email_verified", Value::Null).is(403, "no verified address");

    let signers: [&dyn Fn(&Value) -> String; 4] = [
        &SigningKey::leave_unsigned,
        &SigningKey::sign_with_secret,
        &|claims| SigningKey::new("first").sign(claims),
        &|claims| SigningKey::new("unknown").sign(claims),
    ];
    for sign in signers {
        let begun = company.begin("");
        let code = company.code(&begun, &member, sign);
        company
            .come_back(&begun, &[("code", &code)])
            .is(401, "not signed by");
    }

    let (begun, mut other) = (company.begin(""), company.begin(""));
    let code = company.code(&begun, &member, |claims| company.issuer.sign(claims));
    let code = ("code", code.as_str());
    company
        .come_back(&begun, &[code, ("state", "another")])
        .is(401, "state");
    company
        .come_back(&begun, &[code, ("iss", "https://another.example")])
        .is(401, "issuer");
    company
        .come_back(&begun, &[("error", "access_denied")])
        .is(401, "access_denied");
    other.cookie.push('x');
    company
        .come_back(&other, &[code])
        .is(401, "began no sign-in");
    company.come_back(&begun, &[code]).is(303, "");
    company.come_back(&begun, &[code]).is(401, "invalid_grant");
}

#[test]
fn an_address_is_matched_once_and_its_subject_after_that() {
    let company = Company::new();
    company
        .attempt("", &person("1", "stranger@example.com"))
        .is(403, "not a member");
    // The Kelvin sign's lower case is `k`.
    company.admin("member add acme k@example.com");
    company
        .attempt("", &person("1", "\u{212a}@example.com"))
        .is(403, "no verified address");
    let first = company.sign_in("", &person("1", "Member@Example.com"));
    let renamed = company.sign_in("", &person("1", Team::MANAGER));
    renamed.get("/library").is(200, Team::MEMBER);

    company
        .attempt("", &person("2", Team::MEMBER))
        .is(403, "bound to another account");
    company.admin("member unbind member@example.com");
    assert!(!first.is_signed_in());
    assert!(
        company
            .sign_in("", &person("2", Team::MEMBER))
            .is_signed_in()
    );
    company
        .attempt("", &person("1", Team::MEMBER))
        .is(403, "bound to another account");
}

#[test]
fn only_a_listed_domain_makes_a_member_and_never_a_second_time() {
    let company = Company::new();
    company
        .team
        .admin
        .run("admin org domain add acme *.example.org")
        .exits(2);
    company.admin("org domain add acme @Example.org");
    company.admin("org domain list acme").says("example.org");
    for email in [
        "a@sub.example.org",
        "a@example.org.example",
        "a@notexample.org",
    ] {
        company
            .attempt("", &person(email, email))
            .is(403, "not a member");
    }
    let new = company.sign_in("", &person("1", "new@example.org"));
    new.get("/settings/members").is(403, "only a manager");

    company.admin("member remove acme new@example.org");
    company
        .attempt("", &person("1", "new@example.org"))
        .is(403, "not a member");
    company.admin("org domain remove acme example.org");
    company
        .attempt("", &person("2", "late@example.org"))
        .is(403, "not a member");
}

#[test]
fn single_sign_on_lets_no_password_open_a_membership() {
    let company = Company::new();
    let team = &company.team;
    company.admin("org create rival");
    let link = team.link(&format!("rival {}", Team::MEMBER));
    let choose = |link: &str| request("POST", link, &[], &form(&[("password", Team::PASSWORD)]));
    let by_password = Browser::after(&team.server.url, &choose(&link));
    let unused = team.invitation(Team::MEMBER);

    company.sign_in("org=acme", &person("1", Team::MEMBER));
    Browser::with_password(team, Team::MEMBER, Team::PASSWORD, "acme").is(401, "wrong");
    choose(&unused).is(404, "has been used");
    by_password
        .post("/account/sign-in", &[("do", "switch"), ("org", "acme")])
        .is(403, "does not open acme");
}

#[test]
fn single_sign_on_ends_what_a_manager_could_have_set_up_under_the_address() {
    let company = Company::new();
    let team = &company.team;
    let manager = Browser::join(team, Team::MANAGER);
    let link = manager.secret(
        "/settings/members",
        &[("do", "link"), ("email", Team::MEMBER)],
    );
    let joined = request("POST", &link, &[], &form(&[("password", Team::PASSWORD)]));
    let impostor = Browser::after(&team.server.url, &joined);
    let (planted, from_admin) = (
        impostor.secret("/account/tokens", &[]),
        team.token(Team::MEMBER),
    );

    assert!(
        company
            .sign_in("", &person("1", Team::MEMBER))
            .is_signed_in()
    );
    assert!(!impostor.is_signed_in());
    Browser::with_password(team, Team::MEMBER, Team::PASSWORD, "").is(401, "wrong");
    team.http("GET", "/whoami", &planted, "").is(401, "revoked");
    team.http("GET", "/whoami", &from_admin, "")
        .is(200, Team::MEMBER);

    company.admin("org domain add acme example.org");
    let invite = [("email", "boss@example.org"), ("role", "manager")];
    let link = manager.secret("/settings/members", &invite);
    company
        .attempt("", &person("2", "boss@example.org"))
        .is(403, "link of your invitation");
    request("GET", &link, &[], "").is(200, "as a manager");
}

#[test]
fn an_org_without_passwords_checks_each_session_and_admin_lets_a_manager_back_in() {
    let mut company = Company::new();
    let team = &company.team;
    let by_password = Browser::join(team, Team::MANAGER);
    company.admin("org create rival");
    let link = team.link(&format!("rival {}", Team::MANAGER));
    request("POST", &link, &[], &form(&[("password", Team::PASSWORD)]));
    let in_rival = Browser::with_password(team, Team::MANAGER, Team::PASSWORD, "rival");
    let in_rival = Browser::after(&team.server.url, &in_rival);

    let earlier = team.invitation(Team::MANAGER);
    let off = [("do", "passwords"), ("passwords", "off")];
    by_password
        .post("/settings/members", &off)
        .is(409, "could lock you out");
    let manager = company.sign_in("org=acme", &person("1", Team::MANAGER));
    manager.post("/settings/members", &off).is(303, "");
    assert!(manager.is_signed_in() && in_rival.is_signed_in() && !by_password.is_signed_in());
    Browser::with_password(team, Team::MANAGER, Team::PASSWORD, "acme").is(403, "passwords off");
    in_rival
        .post("/account/sign-in", &[("do", "switch"), ("org", "acme")])
        .is(403, "passwords off");

    let invite = [("email", "new@example.com"), ("role", "manager")];
    let link = manager.secret("/settings/members", &invite);
    request("POST", &link, &[], &form(&[("password", Team::PASSWORD)]))
        .is(403, "only with single sign-on");
    let query = format!("invitation={}", link.rsplit('/').next().unwrap());
    company
        .attempt(&query, &person("2", Team::MEMBER))
        .is(403, "is for new@example.com");
    let new = company.sign_in(&query, &person("3", "new@example.com"));
    new.get("/settings/members").is(200, "Passwords are off");
    let switched = manager.post("/account/sign-in", &[("do", "switch"), ("org", "rival")]);
    Browser::after(&team.server.url, &switched)
        .get("/library")
        .is(200, "rival");

    request("POST", &earlier, &[], "").is(403, "only with single sign-on");
    company.issuer.stop();
    let team = &company.team;
    request("POST", &team.invitation(Team::MEMBER), &[], "").is(403, "only with single sign-on");
    let back = request("POST", &team.invitation(Team::MANAGER), &[], "");
    let back = Browser::after(&team.server.url, &back);
    back.get("/settings/audit").is(200, "Turned passwords off");
    company.admin("org passwords acme on");
    Browser::with_password(team, Team::MANAGER, Team::PASSWORD, "acme").is(303, "");
}

#[test]
fn new_keys_are_picked_up_and_a_provider_that_is_down_stops_only_sign_ins() {
    let mut company = Company::new();
    let member = person("1", Team::MEMBER);
    company.sign_in("", &member);
    company.issuer.rotate(SigningKey::new("second"));
    let browser = company.sign_in("", &member);
    let token = browser.secret("/account/tokens", &[]);

    let begun = company.begin("");
    company.issuer.stop();
    let down = "identity provider cannot be reached";
    company.team.http("GET", "/sso/start", "", "").is(503, down);
    company.come_back(&begun, &[("code", "any")]).is(503, down);
    assert!(browser.is_signed_in());
    company
        .team
        .http("GET", "/whoami", &token, "")
        .is(200, Team::MEMBER);
}

#[test]
fn serve_refuses_a_provider_that_it_cannot_use_safely() {
    let operator = Sandbox::unbound();
    let serve = "serve --listen 127.0.0.1:0 --oidc-client-id flicker --oidc-issuer";
    let run = |issuer: &str| operator.run(&format!("{serve} {issuer}")).exits(2);
    run("http://id.example").says("must use https");
    run("https://id.example").says("FLICKER_OIDC_CLIENT_SECRET");
}

#[test]
fn a_typed_code_gives_one_token_for_thirty_days() {
    let team = Team::on_sqlite();
    let (member, machine) = (Browser::join(&team, Team::MEMBER), Sandbox::unbound());
    let started = flicker_adapters::now();
    let (mut child, code) = team.log_in_on_web(&machine, "");
    assert!(
        !member
            .get(&format!("/device?code={code}"))
            .text
            .contains("Approve")
    );
    let typed = format!(" {} ", code.to_lowercase().replace('-', " "));
    member
        .post("/device", &[("code", &typed)])
        .is(200, "Approve");
    let approve = [("code", code.as_str()), ("answer", "approve")];
    member.post("/device", &approve).is(303, "");
    member.post("/device", &approve).is(404, "has been used");
    assert!(child.wait().unwrap().success());
    machine.ok("auth whoami --personal").says(Team::MEMBER);
    let listed = team.admin.json("admin key list acme");
    let expires = listed["credentials"][1]["expires"].as_str().unwrap();
    let [earliest, latest] = [started, flicker_adapters::now()]
        .map(|time| flicker_domain::text::timestamp(time + 30 * 86_400));
    assert!(
        (earliest.as_str()..=latest.as_str()).contains(&expires),
        "{expires} is not between {earliest} and {latest}"
    );

    let other = Sandbox::unbound();
    let (mut child, code) = team.log_in_on_web(&other, "");
    member
        .post("/device", &[("code", &code), ("answer", "deny")])
        .is(303, "");
    assert!(!child.wait().unwrap().success());
    other.ok("auth list").says("No credentials");

    let (mut child, code) = team.log_in_on_web(&other, "--org rival");
    member
        .post("/device", &[("code", &code), ("answer", "approve")])
        .is(409, "a token in rival");
    for _ in 0..4 {
        member
            .post("/device", &[("code", "BBBB-BBBB")])
            .is(404, "is wrong");
    }
    member
        .post("/device", &[("code", &code)])
        .is(429, "too many");
    child.kill().unwrap();
    child.wait().unwrap();
}
