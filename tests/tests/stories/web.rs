use flicker_tests::{Answer, Sandbox, Served, Team, request};

/// Someone who is signed in.
pub(crate) struct Browser {
    pub(crate) url: String,
    cookie: String,
}

pub(crate) fn form(fields: &[(&str, &str)]) -> String {
    url::form_urlencoded::Serializer::new(String::new())
        .extend_pairs(fields)
        .finish()
}

impl Browser {
    pub(crate) fn join(team: &Team, email: &str) -> Self {
        Self::after(
            &team.server.url,
            &request(
                "POST",
                &team.invitation(email),
                &[],
                &form(&[("password", Team::PASSWORD)]),
            ),
        )
    }

    #[track_caller]
    pub(crate) fn after(url: &str, answer: &Answer) -> Self {
        assert_eq!(answer.status, 303, "{}", answer.text);
        let cookie = answer.headers["set-cookie"].to_str().unwrap();
        assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite"));
        Self {
            url: url.into(),
            cookie: answer.cookie().into(),
        }
    }

    pub(crate) fn with_password(team: &Team, email: &str, password: &str, org: &str) -> Answer {
        let fields = [("email", email), ("password", password), ("org", org)];
        let url = format!("{}/sign-in", team.server.url);
        request("POST", &url, &[], &form(&fields))
    }

    /// Sends a form's fields to another address than its page's.
    pub(crate) fn post_as_is(&self, path: &str, sent: &crate::forms::Form) -> Answer {
        let fields: Vec<_> = sent
            .fields
            .iter()
            .map(|(name, value)| (&**name, &**value))
            .collect();
        request(
            "POST",
            &format!("{}{path}", self.url),
            &self.headers(),
            &form(&fields),
        )
    }

    pub(crate) fn is_signed_in(&self) -> bool {
        self.get("/library").status == 200
    }

    /// Sends a form, and returns the secret or the link that its answer shows.
    #[track_caller]
    pub(crate) fn secret(&self, path: &str, fields: &[(&str, &str)]) -> String {
        let page = self.post(path, fields).text;
        let (_, rest) = page.split_once("id=\"secret\">").expect(&page);
        rest.split_once('<').unwrap().0.to_owned()
    }

    pub(crate) fn headers(&self) -> [(&'static str, String); 1] {
        [("cookie", self.cookie.clone())]
    }

    pub(crate) fn get(&self, path: &str) -> Answer {
        request("GET", &format!("{}{path}", self.url), &self.headers(), "")
    }

    pub(crate) fn post(&self, path: &str, fields: &[(&str, &str)]) -> Answer {
        let page = self.get("/projects").text;
        let token = &page.split_once("name=\"token\" value=\"").unwrap().1[..64];
        request(
            "POST",
            &format!("{}{path}", self.url),
            &self.headers(),
            &form(&[fields, &[("token", token)]].concat()),
        )
    }
}

#[test]
fn hostile_text_stays_text_on_every_page() {
    let team = Team::on_sqlite();
    let hostile = "</textarea></pre>\"'><script>alert(1)</script>";
    let manager = Browser::join(&team, Team::MANAGER);
    let repo = team.checkout();
    for (owner, round) in [("org", "1"), ("org", "2"), ("personal", "1")] {
        let (path, base) = if round == "1" {
            (format!("/new/{owner}/skill"), "0")
        } else {
            ("/entries/org/skill/x/edit".into(), "1")
        };
        let body =
            format!("---\nname: x\ndescription: {hostile}\ntier: {hostile}\n---\n{hostile}{round}");
        assert_eq!(
            manager
                .post(&path, &[("body", &body), ("note", hostile), ("base", base)])
                .status,
            303
        );
    }
    repo.ok("harness assign x");
    manager.post(
        "/entries/org/skill/x",
        &[("do", "note"), ("kind", "research"), ("body", hostile)],
    );
    manager.post(
        "/settings/members",
        &[("email", "<script>@example.com"), ("role", "member")],
    );
    for path in ["/settings/keys", "/account/tokens"] {
        drop(manager.post(path, &[("label", hostile)]));
    }
    repo.with("FLICKER_API_KEY", &team.draft_key())
        .add("rule", "y", hostile, "");
    let refused = manager.post("/settings/agents", &[("entry", hostile)]);
    let pages = [
        "/library",
        "/library?q=%22%3E%3Cscript%3E",
        "/entries/org/skill/x",
        "/entries/org/skill/x/edit",
        "/settings/my-agents",
        "/settings/keys",
        "/account/tokens",
        "/settings/audit",
        "/proposals/1",
    ];
    for page in pages
        .map(|path| manager.get(path))
        .into_iter()
        .chain([refused])
    {
        assert!(
            !page.text.contains("<script") && page.text.contains("script&#62;"),
            "{}",
            page.text
        );
        assert!(
            page.headers["content-security-policy"]
                .to_str()
                .unwrap()
                .starts_with("default-src 'none'")
        );
    }
}

#[test]
fn two_people_editing_one_entry_are_told_and_neither_edit_is_lost() {
    let team = Team::on_sqlite();
    let [manager, member] = [Team::MANAGER, Team::MEMBER].map(|email| Browser::join(&team, email));
    let edit = "/entries/org/rule/style/edit";
    assert_eq!(
        member
            .post("/new/org/rule", &[("name", "style"), ("body", "First\r\n")])
            .status,
        303
    );
    assert_eq!(
        manager
            .post(edit, &[("base", "1"), ("body", "The manager's")])
            .status,
        303
    );
    let told = member.post(edit, &[("base", "1"), ("body", "By the member")]);
    assert!(
        told.status == 409
            && [
                "changed by manager@example.com",
                "+The manager",
                "By the member",
                "name=\"base\" value=\"2\""
            ]
            .iter()
            .all(|text| told.text.contains(text))
    );
    assert_eq!(
        member
            .post(edit, &[("base", "2"), ("body", "By the member")])
            .status,
        303
    );
    assert_eq!(team.checkout().json("harness history style")["total"], 3);

    let refused = manager.post(
        "/new/org/mcp",
        &[("name", "typed-name"), ("body", "{typed-body")],
    );
    assert!(
        refused.status == 400
            && ["not valid JSON", "typed-name", "{typed-body"]
                .iter()
                .all(|text| refused.text.contains(text))
    );
}

#[test]
fn what_binds_colleagues_is_for_managers() {
    let team = Team::on_sqlite();
    let [manager, member] = [Team::MANAGER, Team::MEMBER].map(|email| Browser::join(&team, email));
    let repo = team.checkout();
    repo.add("rule", "free", "x", "--no-assign");
    repo.add("rule", "bound", "x", "--org-wide --enforced");
    assert_eq!(
        member
            .post("/projects/shop/agents", &[("entry", "free")])
            .status,
        303
    );
    let reserved: [(&str, &[_]); 7] = [
        ("/settings/agents", &[("entry", "free")]),
        (
            "/projects/shop/agents",
            &[("entry", "free"), ("enforced", "on")],
        ),
        (
            "/projects/shop/agents",
            &[("entry", "bound"), ("off", "on")],
        ),
        (
            "/entries/org/rule/bound/edit",
            &[("base", "1"), ("body", "y")],
        ),
        ("/new/org/mcp", &[("name", "m"), ("body", crate::SERVER)]),
        (
            "/new/org/agent",
            &[("name", "reviewer"), ("body", crate::AGENT)],
        ),
        (
            "/settings/members",
            &[("do", "role"), ("email", Team::MEMBER), ("role", "member")],
        ),
    ];
    for (path, fields) in reserved {
        assert_eq!(
            [&member, &manager].map(|who| who.post(path, fields).status),
            [403, 303],
            "{path} {fields:?}"
        );
    }
    assert!(
        manager
            .post(
                "/settings/members",
                &[("do", "remove"), ("email", Team::MANAGER)]
            )
            .text
            .contains("last manager")
    );
    assert_eq!(
        manager
            .post(
                "/settings/members",
                &[("email", Team::MEMBER), ("role", "member")]
            )
            .status,
        409
    );
    manager.post(
        "/settings/members",
        &[("do", "remove"), ("email", Team::MEMBER)],
    );
    assert_eq!(member.get("/library").status, 303);
}

#[test]
fn signing_in_is_guarded() {
    let team = Team::on_sqlite();
    let url = &team.server.url;
    let first = Browser::join(&team, Team::MEMBER);
    let sign_in = |password, headers: &[_]| {
        request(
            "POST",
            &format!("{url}/sign-in"),
            headers,
            &form(&[("email", Team::MEMBER), ("password", password)]),
        )
    };
    first.post("/sign-out", &[]);
    assert_eq!(first.get("/library").status, 303);

    let link = team.invitation(Team::MEMBER);
    let follow = |password| request("POST", &link, &[], &form(&[("password", password)])).status;
    assert_eq!(
        [
            follow("someone else's choice"),
            follow(Team::PASSWORD),
            follow(Team::PASSWORD)
        ],
        [401, 303, 404]
    );
    assert_eq!(
        sign_in(
            Team::PASSWORD,
            &[("origin", "https://other.example".to_owned())]
        )
        .status,
        403
    );
    assert_eq!(
        Browser::after(url, &sign_in(Team::PASSWORD, &[]))
            .get("/library")
            .status,
        200
    );
    assert_eq!(
        ["a", "b", "c", "d", Team::PASSWORD].map(|password| sign_in(password, &[]).status),
        [401, 401, 401, 401, 429]
    );
}

#[test]
fn the_local_pages_open_through_a_link_that_works_once() {
    let repo = Sandbox::project();
    let ui = Served::start(&mut repo.command("ui --no-open"));
    let browser = Browser::after(
        ui.url.split_once("/enter").unwrap().0,
        &request("GET", &ui.url, &[], ""),
    );
    assert_eq!(request("GET", &ui.url, &[], "").status, 404);
    assert_eq!(
        browser
            .post(
                "/new/personal/rule",
                &[("name", "mine"), ("body", "My habit.")]
            )
            .status,
        303
    );
    repo.ok("harness show mine --personal").says("My habit.");
}
