//! Links, passwords and leaving: what one person or org may never gain over another.

use flicker_tests::{Answer, Team, request};

use crate::web::{Browser, form};

const NEW: &str = "new@example.com";
const OTHER_PASSWORD: &str = "another long password";
const MEMBERS: &str = "/settings/members";

fn follow(link: &str, password: &str) -> Answer {
    request("POST", link, &[], &form(&[("password", password)]))
}

fn invite(manager: &Browser, email: &str, role: &str) -> String {
    manager.secret(MEMBERS, &[("email", email), ("role", role)])
}

fn join(team: &Team, link: &str, password: &str) -> Browser {
    Browser::after(&team.server.url, &follow(link, password))
}

fn write_diary(browser: &Browser) {
    let fields = [("name", "diary"), ("body", "private-text"), ("base", "0")];
    browser.post("/new/personal/rule", &fields).is(303, "");
}

fn has_diary(browser: &Browser) -> bool {
    browser
        .get("/entries/personal/rule/diary")
        .text
        .contains("private-text")
}

#[test]
fn a_link_is_listed_and_ends_when_cancelled_replaced_or_its_issuer_loses_the_right() {
    let team = Team::on_sqlite();
    let manager = Browser::join(&team, Team::MANAGER);
    let replaced = invite(&manager, NEW, "manager");
    let cancelled = invite(&manager, NEW, "member");
    follow(&replaced, Team::PASSWORD).is(404, "");
    manager.get(MEMBERS).is(200, NEW);
    team.admin
        .ok("admin member invitations acme")
        .says(NEW)
        .says(Team::MANAGER);
    manager
        .post(MEMBERS, &[("do", "cancel"), ("email", NEW)])
        .is(303, "");
    follow(&cancelled, Team::PASSWORD).is(404, "");

    let overtaken = invite(&manager, NEW, "member");
    let admins = team.link("acme new@example.com");
    follow(&overtaken, Team::PASSWORD).is(404, "");
    team.admin.ok("admin member uninvite acme new@example.com");
    follow(&admins, Team::PASSWORD).is(404, "");

    for loss in [
        "add acme second@example.com --role member",
        "remove acme second@example.com",
    ] {
        let link = team.link("acme second@example.com --role manager");
        let link = invite(
            &join(&team, &link, Team::PASSWORD),
            "alias@example.com",
            "manager",
        );
        team.admin.ok(&format!("admin member {loss}"));
        team.admin
            .ok("admin member invitations acme")
            .omits("alias");
        team.admin
            .ok("admin member add acme second@example.com --role manager");
        follow(&link, Team::PASSWORD).is(404, "");
    }
}

#[test]
fn one_org_has_no_hold_on_a_persons_access_to_another() {
    let team = Team::on_sqlite();
    team.admin.ok("admin org create rival");
    let rival = join(
        &team,
        &team.link("rival boss@example.com --role manager"),
        Team::PASSWORD,
    );
    let real = invite(&Browser::join(&team, Team::MANAGER), NEW, "member");
    let impostor = join(&team, &invite(&rival, NEW, "member"), OTHER_PASSWORD);

    let person = join(&team, &real, Team::PASSWORD);
    write_diary(&person);
    Browser::with_password(&team, NEW, OTHER_PASSWORD, "acme").is(401, "wrong");
    let switch = [("do", "switch"), ("org", "acme")];
    impostor
        .post("/account/sign-in", &switch)
        .is(403, "does not open");
    let change = [
        ("current", OTHER_PASSWORD),
        ("password", "a third password"),
    ];
    impostor.post("/account/sign-in", &change).is(303, "");
    assert!(has_diary(&person));
    Browser::with_password(&team, NEW, Team::PASSWORD, "").is(303, "");

    // Each of these is also a guess at the other org's password.
    for _ in 0..6 {
        Browser::with_password(&team, NEW, "a third password", "rival").is(303, "");
    }
    Browser::with_password(&team, NEW, "a third password", "").is(429, "name the org");
    Browser::with_password(&team, NEW, Team::PASSWORD, "acme").is(303, "");
}

#[test]
fn a_reset_costs_no_access_and_no_config() {
    let team = Team::on_sqlite();
    let manager = Browser::join(&team, Team::MANAGER);
    team.admin.ok("admin org create rival");
    let in_acme = Browser::join(&team, Team::MEMBER);
    write_diary(&in_acme);
    write_diary(&join(
        &team,
        &team.link("rival member@example.com"),
        Team::PASSWORD,
    ));

    let link = team.link("rival member@example.com --reset-password");
    Browser::with_password(&team, Team::MEMBER, Team::PASSWORD, "rival").is(401, "wrong");
    Browser::with_password(&team, Team::MEMBER, Team::PASSWORD, "acme").is(303, "");
    assert!(has_diary(&in_acme) && has_diary(&join(&team, &link, OTHER_PASSWORD)));

    team.admin.ok("admin member remove acme member@example.com");
    let link = invite(&manager, Team::MEMBER, "member");
    follow(&link, "the manager's guess").is(401, "wrong");
    assert!(has_diary(&join(&team, &link, Team::PASSWORD)));

    let mistyped = "admin member add acme membr@example.com --reset-password";
    team.admin.fails(mistyped).says("not a member");
    team.admin.ok("admin member list acme").omits("membr@");
}

#[test]
fn someone_who_only_ever_had_a_token_gets_their_config_back_through_an_admin() {
    let team = Team::on_sqlite();
    let repo = team
        .checkout()
        .with("FLICKER_USER_TOKEN", &team.token(Team::MEMBER));
    repo.add("rule", "diary", "private-text", "--personal");
    let reset = "admin member add acme member@example.com --reset-password";
    team.admin.ok(reset).says("their tokens still work");
    team.admin.ok("admin member remove acme member@example.com");
    let link = invite(&Browser::join(&team, Team::MANAGER), Team::MEMBER, "member");
    follow(&link, Team::PASSWORD).is(403, "whoever runs the server");
    assert!(has_diary(&Browser::join(&team, Team::MEMBER)));
}

#[test]
fn a_changed_password_ends_the_other_sessions() {
    let team = Team::on_sqlite();
    let here = Browser::join(&team, Team::MEMBER);
    let elsewhere = Browser::with_password(&team, Team::MEMBER, Team::PASSWORD, "");
    let elsewhere = Browser::after(&team.server.url, &elsewhere);
    let change = |current, new| {
        here.post(
            "/account/sign-in",
            &[("current", current), ("password", new)],
        )
    };
    change("not the password", OTHER_PASSWORD).is(403, "current password is wrong");
    change(Team::PASSWORD, "short").is(400, "from 10");
    change(Team::PASSWORD, OTHER_PASSWORD).is(303, "");
    assert!(here.is_signed_in() && !elsewhere.is_signed_in());
    Browser::with_password(&team, Team::MEMBER, Team::PASSWORD, "").is(401, "wrong");
    Browser::with_password(&team, Team::MEMBER, OTHER_PASSWORD, "").is(303, "");
}

#[test]
fn a_managers_new_link_lets_a_member_back_in_and_the_manager_read_nothing() {
    let team = Team::on_sqlite();
    let manager = Browser::join(&team, Team::MANAGER);
    let new_link = [("do", "link"), ("email", Team::MEMBER)];
    let member = join(&team, &manager.secret(MEMBERS, &new_link), Team::PASSWORD);

    let before_any_config = manager.secret(MEMBERS, &new_link);
    write_diary(&member);
    follow(&before_any_config, OTHER_PASSWORD).is(403, "");
    manager
        .post(MEMBERS, &new_link)
        .is(403, "whoever runs the server");

    let token = member.secret("/account/tokens", &[]);
    let link = manager.secret(MEMBERS, &new_link);
    let with_token = |token: &str| {
        let fields = [("password", OTHER_PASSWORD), ("personal_token", token)];
        request("POST", &link, &[], &form(&fields))
    };
    for wrong in [String::new(), team.key.clone(), team.token(Team::MANAGER)] {
        with_token(&wrong).is(403, "not a current personal token");
    }
    assert!(member.is_signed_in());
    assert!(has_diary(&Browser::after(
        &team.server.url,
        &with_token(&token)
    )));
    assert!(!member.is_signed_in());
}

#[test]
fn the_only_manager_who_has_signed_in_stays() {
    let team = Team::on_sqlite();
    let manager = Browser::join(&team, Team::MANAGER);
    let link = team.link("acme new@example.com --role manager");
    let own = ("email", Team::MANAGER);
    manager
        .post(MEMBERS, &[own, ("do", "remove")])
        .is(409, "who has signed in");
    manager
        .post(MEMBERS, &[own, ("do", "role"), ("role", "member")])
        .is(409, "who has signed in");
    join(&team, &link, Team::PASSWORD);
    manager.post(MEMBERS, &[own, ("do", "remove")]).is(303, "");
}

#[test]
fn a_removal_lists_the_keys_and_the_audit_trail_says_what_happened_to_whom() {
    let team = Team::on_sqlite();
    let admin = |line: &str| team.admin.ok(&format!("admin {line}"));
    let manager = Browser::join(&team, Team::MANAGER);
    let leaver = join(
        &team,
        &team.link("acme new@example.com --role manager"),
        Team::PASSWORD,
    );
    let key = leaver.secret("/settings/keys", &[("label", "deploys")]);
    admin("member remove acme new@example.com")
        .says(&format!("they made still work: {} (deploys)", &key[..17]))
        .says(&format!("may have seen still work: {}", &team.key[..17]))
        .says("flicker admin revoke");
    manager.get("/settings/keys").is(200, "its maker has left");

    admin(&format!("revoke {key}"));
    admin("token create acme member@example.com --label laptop");
    admin("member add acme member@example.com --reset-password");
    let repo = team.checkout();
    repo.add("rule", "style", "Be brief.\n", "");
    repo.add("rule", "style", "Be brief.\n", "--pack core");
    repo.ok("harness log --full")
        .says(&format!("Revoked {} (deploys)", &key[..17]))
        .says("(laptop), a token of member@example.com")
        .says("for member@example.com, and reset their password")
        .says("it is now in pack core");
}
