use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use flicker_adapters::{Login, Remote};
use serde_json::Value;
use tonic::transport::Channel;

use crate::Sandbox;

/// A process that prints an address when it is ready, and ends with this value.
pub struct Served {
    pub child: Child,
    pub url: String,
}

/// A server with the org `acme`, a manager, a member and a key.
pub struct Team {
    pub admin: Sandbox,
    pub server: Served,
    pub key: String,
}

pub struct Answer {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub text: String,
}

impl Served {
    pub fn start(command: &mut Command) -> Self {
        let mut served = Self {
            child: command.stdout(Stdio::piped()).spawn().unwrap(),
            url: String::new(),
        };
        let mut line = String::new();
        BufReader::new(served.child.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        served.url = line[line.find("http").expect("it prints its address")..]
            .trim()
            .to_owned();
        served
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Team {
    pub const MANAGER: &str = "manager@example.com";
    pub const MEMBER: &str = "member@example.com";
    /// What people choose when they follow an invitation.
    #[doc(hidden)]
    pub const PASSWORD: &str = "a long password";

    pub fn on_sqlite() -> Self {
        Self::on("../team.db")
    }

    pub fn on(database: &str) -> Self {
        let admin = Sandbox::unbound().with("FLICKER_DATABASE", database);
        admin.ok("admin org create acme");
        admin.ok(&format!(
            "admin member add acme {} --role manager",
            Self::MANAGER
        ));
        admin.ok(&format!("admin member add acme {}", Self::MEMBER));
        Self {
            key: admin.ok("admin key create acme").out(),
            server: Self::serve(&admin, ""),
            admin,
        }
    }

    pub fn serve(admin: &Sandbox, flags: &str) -> Served {
        let log = std::fs::OpenOptions::new()
            .append(true)
            .create(true)
            .open(admin.root.join("server.log"))
            .unwrap();
        Served::start(
            admin
                .command(&format!("serve --listen 127.0.0.1:0 {flags}"))
                .stderr(log),
        )
    }

    pub fn token(&self, email: &str) -> String {
        self.admin
            .ok(&format!("admin token create acme {email}"))
            .out()
    }

    /// Makes a key whose changes become proposals.
    #[doc(hidden)]
    pub fn draft_key(&self) -> String {
        self.admin.ok("admin key create acme --stage draft").out()
    }

    pub fn invitation(&self, email: &str) -> String {
        self.link(&format!("acme {email}"))
    }

    /// Runs `admin member add` with these arguments, and returns the link of the invitation.
    #[doc(hidden)]
    pub fn link(&self, terms: &str) -> String {
        let line = format!("admin member add {terms} --server {}", self.server.url);
        let report = self.admin.json(&line);
        report["invitation"].as_str().unwrap().to_owned()
    }

    /// A repository of the project `shop`, on a machine that holds the key.
    pub fn checkout(&self) -> Sandbox {
        let repo = Sandbox::unbound();
        repo.ok(&format!(
            "auth login {} --server {}",
            self.key, self.server.url
        ));
        repo.ok("project use shop");
        repo
    }

    /// Starts `auth login --web`, and returns it with the code that it prints.
    #[doc(hidden)]
    pub fn log_in_on_web(&self, machine: &Sandbox, flags: &str) -> (Child, String) {
        let line = format!("auth login --web --server {} {flags}", self.server.url);
        let mut command = machine.command(&line);
        let command = command.stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut notice = String::new();
        let mut output = BufReader::new(child.stderr.as_mut().unwrap());
        output.read_line(&mut notice).unwrap();
        assert!(
            notice.contains(&format!("{}/device ", self.server.url)),
            "{notice}"
        );
        (child, notice.split_whitespace().last().unwrap().to_owned())
    }

    pub fn client(url: &str, key: Option<&str>, token: Option<&str>) -> Remote {
        let mut login = Login::at(url, false);
        login.key = key.map(Into::into);
        login.token = token.map(Into::into);
        Remote::new(&login).unwrap()
    }

    /// A client that holds the key.
    #[doc(hidden)]
    pub fn library(&self) -> Remote {
        Self::client(&self.server.url, Some(&self.key), None)
    }

    /// A connection for a generated gRPC client. It sends no credential.
    #[doc(hidden)]
    pub fn channel(&self) -> Channel {
        Channel::from_shared(self.server.url.clone())
            .unwrap()
            .connect_lazy()
    }

    pub fn http(&self, method: &str, path: &str, secret: &str, body: &str) -> Answer {
        let headers = [
            ("authorization", format!("Bearer {secret}")),
            ("content-type", "application/json".into()),
            ("accept", "application/json, text/event-stream".into()),
        ];
        request(
            method,
            &format!("{}{path}", self.server.url),
            &headers[usize::from(secret.is_empty())..],
            body,
        )
    }
}

/// It follows no redirect.
pub fn request(method: &str, url: &str, headers: &[(&str, String)], body: &str) -> Answer {
    let agent: ureq::Agent = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .proxy(None)
        .build()
        .into();
    let request = headers.iter().fold(
        ureq::http::Request::builder().method(method).uri(url),
        |request, (name, value)| request.header(*name, value),
    );
    let (head, mut body) = agent.run(request.body(body).unwrap()).unwrap().into_parts();
    Answer {
        status: head.status.as_u16(),
        headers: head.headers,
        text: body.read_to_string().unwrap(),
    }
}

impl Answer {
    /// Checks the status, and that the body holds this text.
    #[doc(hidden)]
    #[track_caller]
    pub fn is(&self, status: u16, text: &str) {
        assert!(
            self.status == status && self.text.contains(text),
            "expected {status} with {text:?}, and got {}: {}",
            self.status,
            self.text
        );
    }

    /// The cookie that it sets, as a browser would send it back.
    #[doc(hidden)]
    #[track_caller]
    pub fn cookie(&self) -> &str {
        let header = self.headers["set-cookie"].to_str().unwrap();
        header.split(';').next().unwrap()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text)
            .unwrap_or_else(|_| panic!("{}: {}", self.status, self.text))
    }
}
