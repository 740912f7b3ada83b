//! What a manager who never opens a terminal can do.

use flicker_domain::library::Library;
use flicker_domain::model::Owner;
use flicker_tests::Team;
use flicker_tests::contract::publish;

use crate::forms::{ASSIGN, EDITOR};
use crate::page_edits::team_with_style;
use crate::page_truth::assert_has;
use crate::web::Browser;

const POLICY: &str = "/settings/agents";

#[test]
fn packs_are_listed_assigned_and_followed() {
    let (_team, manager, repo) = team_with_style("--pack Core --enforced");
    repo.add("rule", "second", "Second.\n", "--pack Core --no-assign");
    assert_has(&manager.text("/packs"), &["Core 2"]);
    let assign = || manager.form(&manager.link("/packs", "Assign Core"), ASSIGN);
    assign().with("where", "project/shop").submit();
    assert_has(
        &manager.text(POLICY),
        &["rule second shop", "rule style shop enforced"],
    );

    manager
        .form("/groups", "value=\"add\"")
        .with("group", "web")
        .with("projects", "shop")
        .submit();
    assign()
        .with("entry", "pack/core")
        .with("where", "group/web")
        .with("live", "on")
        .submit();
    repo.add("rule", "later", "Later.\n", "--pack Core --no-assign");
    assert_has(
        &manager.text("/projects/shop/agents?q=LATER"),
        &["Group web through the live pack Core"],
    );
    let edit = manager.link(&format!("{POLICY}?in=group/web"), "Edit pack/Core");
    manager.form(&edit, ASSIGN).with("where", "org").submit();
    assert_has(
        &manager.text(&format!("{POLICY}?q=pack/core")),
        &["live pack Core Org-wide"],
    );
    manager.form(POLICY, "Remove pack/Core").submit();
    repo.ok("harness list").says("second").omits("later");
    assert!(
        !manager
            .text(&format!("{POLICY}?q=second"))
            .contains("rule style")
    );
}

#[test]
fn rules_are_put_in_order_in_every_scope() {
    let (_team, manager, repo) = team_with_style("--no-assign");
    repo.ok("project set shop --group web");
    for (scope, flags, name) in [
        ("org", "--org-wide", "o"),
        ("group/web", "--group web", "g"),
        ("project/shop", "", "p"),
    ] {
        for number in 1..=3 {
            repo.add(
                "rule",
                &format!("{name}{number}"),
                &format!("{name}{number}\n"),
                flags,
            );
        }
        let form = manager.form(&format!("/order?in={scope}"), &format!("Move {name}3 up"));
        form.with("order", &format!("{name}3 {name}2"))
            .submit()
            .is(200, "Reordered");
    }
    let listed = repo.json("harness list")["entries"]
        .as_array()
        .unwrap()
        .clone();
    let names: Vec<_> = listed
        .iter()
        .map(|entry| entry["name"].as_str().unwrap())
        .collect();
    assert_eq!(
        names,
        ["p1", "p3", "p2", "o1", "o3", "o2", "g1", "g3", "g2"]
    );
}

#[test]
fn a_project_is_grouped_renamed_and_deleted_with_what_was_shown() {
    let (_team, manager, repo) = team_with_style("");
    let settings = "/projects/shop/settings";
    let mine = manager
        .form(settings, "value=\"set\"")
        .with("groups", "web, api");
    repo.ok("project set shop --group theirs --remote https://example.com/shop.git");
    let saved = manager.form_in(settings, &mine.submit(), "value=\"set\"");
    assert_eq!(saved.fields["groups"], "api, theirs, web");
    assert_eq!(saved.fields["remote"], "https://example.com/shop.git");
    let mistyped = manager
        .form("/groups", "value=\"add\"")
        .with("group", "web")
        .with("projects", "shp");
    mistyped.send().is(404, "no project named");

    manager
        .form(settings, "value=\"rename\"")
        .with("name", "store")
        .submit()
        .is(200, "<h1>store");
    let listed = manager.form(settings, "value=\"delete\"").send();
    listed.is(409, "rule/style");
    let confirm = manager.form_in(settings, &listed, "Delete all of that");
    repo.add("rule", "unseen", "Unseen.\n", "");
    let listed = confirm.send();
    listed.is(409, "rule/unseen");
    manager
        .form_in(settings, &listed, "Delete all of that")
        .submit()
        .is(200, "No projects");
}

#[tokio::test]
async fn a_search_puts_the_exact_name_first_and_an_empty_page_says_why() {
    let (team, manager, repo) = team_with_style("--pack Core");
    let names = (0..120)
        .map(|number| format!("rule/a-testing-{number}"))
        .chain(["rule/testing".into()]);
    let client = team.library();
    client
        .apply(
            Owner::Org,
            names.map(|key| publish(&key, "Text.")).collect(),
        )
        .await
        .unwrap();
    repo.ok("project set Core-api");
    for path in [
        "/library?q=testing",
        "/library?q=rule/Testing",
        "/search?q=rule/testing",
    ] {
        assert_has(&manager.text(path), &["Version rule testing "]);
    }
    assert_has(&manager.text("/library?pack=CORE"), &["rule style"]);
    assert_has(
        &manager.text("/search?q=core"),
        &["Projects 1 In the list Core-api", "Packs 1 Core"],
    );
    for path in ["/library", "/projects", POLICY, "/projects/shop/agents"] {
        assert_has(&manager.text(&format!("{path}?page=9")), &["past the end"]);
        assert_has(
            &manager.text(&format!("{path}?q=nowhere")),
            &["Nothing matches"],
        );
    }
    assert_has(&manager.text("/settings/audit?page=99"), &["past the end"]);
}

#[test]
fn each_kind_is_edited_in_its_own_form_with_lint_beside_it() {
    let (_team, manager, repo) = team_with_style("");
    let new = |kind: &str| {
        manager
            .form(&format!("/new/org/{kind}"), EDITOR)
            .with("name", kind)
    };
    let edit = |kind: &str| manager.form(&format!("/entries/org/{kind}/{kind}/edit"), EDITOR);
    let rule = new("rule")
        .with("body", "# Title\r\nBe\u{200b} brief.")
        .with("paths", "src/**");
    let checked = rule.clone().with("do", "check").send();
    checked.is(200, "rule.md, line 2");
    checked.is(200, "<h3>Title</h3>");
    repo.fails("harness show rule/rule");
    let published = rule.submit();
    published.is(200, "id=\"warnings\"");
    published.is(200, "src/**");

    let permission = new("permission")
        .with("deny", "Read(.env)\r\n\r\n WebSearch ")
        .with("reason", "No.");
    permission
        .clone()
        .with("ask", "Nonsense(")
        .send()
        .is(400, "Nonsense(");
    permission.submit();
    edit("permission")
        .with("ask", "Bash(npm publish *)")
        .with("managed", "on")
        .submit();
    let shown = manager.text("/entries/org/permission/permission");
    assert_has(
        &shown,
        &[
            "deny Read(.env) deny WebSearch ask Bash(npm publish *) deny every MCP",
            "told: No.",
        ],
    );

    let command = new("command").with(
        "body",
        "---\r\nargument-hint: '[file]'\r\n---\r\nFix $ARGUMENTS.",
    );
    command
        .with("do", "check")
        .send()
        .is(200, "/command [file]");
    let hooks = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "$HOOK_DIR/bin/a.sh"}]}]}}"#;
    let script = new("hook")
        .with("body", hooks)
        .with("new_path", "bin/a.sh")
        .with("new_exec", "on");
    script
        .with("new_text", "#!/bin/sh\r\ntrue\r\n")
        .submit()
        .is(200, "exec, 15 B");
    edit("hook")
        .with("file.bin%2Fa.sh", "#!/bin/sh\r\nfalse\r\n")
        .submit()
        .is(200, "exec, 16 B");

    // An editor that is saved untouched changes no byte.
    repo.add("rule", "marked", "\u{feff}Mixed\r\nline ends.\n", "");
    for entry in [
        "rule/rule",
        "rule/marked",
        "permission/permission",
        "hook/hook",
    ] {
        let untouched = manager.form(&format!("/entries/org/{entry}/edit"), EDITOR);
        untouched.submit().is(200, "is unchanged");
    }
}

#[test]
fn hostile_text_stays_text_on_the_fleets_pages_in_markdown_and_in_downloads() {
    let (team, manager, repo) = team_with_style("");
    let hostile = "</textarea>\"'><script>alert(1)</script>";
    let name = "<img src=x onerror=\"a\">;\u{e9}.html";
    let skill = repo.skill_source("kit", "asked");
    repo.write(&format!("{skill}/{name}"), hostile);
    repo.write(
        &format!("{skill}/doc.md"),
        format!("[a](javascript:b) ![c](https://d/e)\n\n{hostile}"),
    );
    repo.ok(&format!("harness skill publish {skill}"));
    let kit = "/entries/org/skill/kit";
    let download = manager.get(&manager.link(&manager.link(kit, ".html"), "Download"));
    assert_eq!(download.text, hostile);
    assert_eq!(download.headers["content-type"], "application/octet-stream");
    assert_eq!(download.headers["x-content-type-options"], "nosniff");
    assert_eq!(
        download.headers["content-disposition"],
        "attachment; filename*=UTF-8''%3Cimg%20src%3Dx%20onerror%3D%22a%22%3E%3B%C3%A9.html"
    );

    let new = |kind: &str| {
        manager
            .form(&format!("/new/org/{kind}"), EDITOR)
            .with("name", "x")
    };
    new("permission")
        .with("ask", &format!("Bash(echo '{}')", &hostile[13..]))
        .with("reason", hostile)
        .submit();
    repo.ok("harness assign permission/x");
    manager
        .form("/entries/org/rule/style", "value=\"revoke\"")
        .with("reason", hostile)
        .submit();
    let mut trust = team
        .admin
        .command("admin trust add acme --issuer https://ci.example --claim repository=a/*");
    flicker_tests::Run::of(trust.args(["--audience", hostile])).exits(0);
    let typed = crate::web::form(&[("", hostile)]);
    let mut pages = vec![
        new("command")
            .with("body", &format!("!`{hostile}`"))
            .with("do", "check")
            .send(),
        new("rule")
            .with("body", hostile)
            .with("token", "stale")
            .send(),
        manager
            .form("/projects/shop/settings", "value=\"set\"")
            .with("remote", hostile)
            .send(),
        manager
            .form("/groups", "value=\"add\"")
            .with("group", hostile)
            .send(),
    ];
    for path in [
        "/".to_owned(),
        "/mandates".into(),
        "/settings/keys".into(),
        "/entries/org/permission/x".into(),
        "/entries/org/permission/x/edit".into(),
        "/projects/shop/guardrails".into(),
        format!("{kit}?file=doc.md"),
        format!("{kit}/edit"),
        format!("/search?q{typed}"),
        format!("/projects?entry=rule/style&has{typed}"),
        format!("{POLICY}?q{typed}&entry{typed}&was{typed}"),
    ] {
        pages.push(manager.get(&path));
    }
    let signed_out = new("rule")
        .with("body", hostile)
        .with(&name.replace('"', ""), hostile);
    manager.post("/sign-out", &[]);
    pages.push(signed_out.send());
    for page in pages {
        let policy = page.headers["content-security-policy"].to_str().unwrap();
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"));
        assert!(page.text.contains("script&#62;"), "{}", page.text);
        for markup in [
            "<script",
            "<img src=x",
            "href=\"javascript",
            "src=\"http",
            " style=",
        ] {
            assert!(!page.text.contains(markup), "{markup} in {}", page.text);
        }
    }
    let member = Browser::join(&team, Team::MEMBER);
    member
        .post("/settings/keys", &[("do", "remove_trust"), ("trust", "1")])
        .is(403, "only a manager");
}

#[tokio::test]
async fn a_search_of_assignments_goes_past_a_thousand_entries() {
    let (team, manager, repo) = team_with_style("");
    let rules = (0..1_001).map(|number| publish(&format!("rule/many-{number:04}"), "Text."));
    let library = team.library();
    library.apply(Owner::Org, rules.collect()).await.unwrap();
    repo.ok("harness assign many-1000");
    repo.ok("project set shop --group web");
    repo.ok("harness assign many-1000 --group web");
    let found = manager.text(&format!("{POLICY}?q=rule/many"));
    assert_has(&found, &["rule many-1000 Group web", "rule many-1000 shop"]);
    assert!(!found.contains("rule style"), "{found}");
}
