//! Pull requests on GitHub and merge requests on GitLab, through the REST calls of `gh` and `glab`.
//! Those hold the credentials, so Flicker never sees them.

use std::process::Command;
use std::time::Duration;

use flicker_domain::fleet::{Forge, PullRequest, PullRequestState};
use flicker_domain::{Error, Result, text};
use serde_json::{Value, json};
use url::form_urlencoded::byte_serialize;

use super::GitRemotes;

/// How often a call is made in all while the forge limits its rate, and how long one wait may be.
const MOST_ATTEMPTS: usize = 4;
const LONGEST_WAIT_SECONDS: i64 = 120;

/// GitHub asks for a wait of a minute where it names none.
const DEFAULT_WAIT_SECONDS: i64 = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    GitHub,
    GitLab,
}

pub(super) struct Client<'a> {
    remotes: &'a GitRemotes,
    kind: Kind,
    host: String,
    /// The repository, such as `owner/name`.
    path: String,
}

struct Reply {
    status: u16,
    /// Their names are in lower case.
    headers: Vec<(String, String)>,
    body: Value,
}

impl Kind {
    fn program(self) -> &'static str {
        match self {
            Self::GitHub => "gh",
            Self::GitLab => "glab",
        }
    }

    /// Whether the user has set the client up for this host. A client sends a token from its
    /// environment to any host that it is given, so a remote's name alone must not choose one.
    fn serves(self, host: &str, remotes: &GitRemotes) -> bool {
        let (public, variable) = match self {
            Self::GitHub => ("github.com", "GH_HOST"),
            Self::GitLab => ("gitlab.com", "GITLAB_HOST"),
        };
        let named = remotes
            .environment
            .variable(variable)
            .and_then(|named| named.rsplit("://").next());
        let is_signed_in = || {
            let mut command = Command::new(self.program());
            command
                .args(["config", "get", "user", &format!("--host={host}")])
                .env_remove("USER");
            remotes
                .runner()
                .and_then(|runner| runner.output(&mut command))
                .is_ok_and(|user| !user.trim().is_empty())
        };
        host == public
            || named.is_some_and(|named| named.trim_end_matches('/') == host)
            || is_signed_in()
    }
}

impl<'a> Client<'a> {
    pub(super) fn new(remotes: &'a GitRemotes, remote: &str) -> Result<Self> {
        let as_url = if remote.contains("://") {
            remote.to_owned()
        } else {
            format!("ssh://{}", remote.replacen(':', "/", 1))
        };
        let url = url::Url::parse(&as_url).ok().filter(url::Url::has_host);
        let url = url.ok_or_else(|| {
            Error::invalid(format!(
                "{remote} is on no forge, so it cannot have a pull request"
            ))
        })?;
        let host = url.host_str().unwrap_or_default().to_owned();
        let kind = [Kind::GitHub, Kind::GitLab]
            .into_iter()
            .find(|kind| kind.serves(&host, remotes))
            .ok_or_else(|| {
                Error::invalid(format!("neither gh nor glab is set up for {host}"))
                    .hint("sign in there with one of them, or set GH_HOST or GITLAB_HOST")
            })?;
        let path = url
            .path()
            .trim_matches('/')
            .trim_end_matches(".git")
            .to_owned();
        Ok(Self {
            remotes,
            kind,
            host,
            path,
        })
    }

    fn endpoint(&self) -> String {
        match self.kind {
            Kind::GitHub => format!(
                "repos/{}/pulls",
                text::join(self.path.split('/').map(encoded), "/")
            ),
            Kind::GitLab => format!("projects/{}/merge_requests", encoded(&self.path)),
        }
    }

    /// Makes one call, and waits as long as the forge asks if it limits the rate.
    fn call(&self, method: &str, endpoint: &str, body: Option<&Value>) -> Result<Reply> {
        let mut attempts = 0;
        loop {
            attempts += 1;
            let reply = self.send(method, endpoint, body)?;
            if reply.status < 300 {
                return Ok(reply);
            }
            match reply.seconds_to_wait() {
                Some(seconds) if seconds <= LONGEST_WAIT_SECONDS && attempts < MOST_ATTEMPTS => {
                    self.remotes
                        .announce(&format!("Waiting {seconds} s for {}", self.host));
                    for _ in 0..seconds.max(1) {
                        // This fails once the command is interrupted.
                        self.remotes.runner()?;
                        std::thread::sleep(Duration::from_secs(1));
                    }
                }
                Some(seconds) => {
                    return Err(
                        Error::failed(format!("{} limits the rate of calls", self.host))
                            .hint(format!("try again in {seconds} s")),
                    );
                }
                None => {
                    let reason = text::excerpt(&reply.body.to_string(), 300);
                    return Err(Error::failed(format!(
                        "{} answers {}: {reason}",
                        self.host, reply.status
                    )));
                }
            }
        }
    }

    fn send(&self, method: &str, endpoint: &str, body: Option<&Value>) -> Result<Reply> {
        let mut command = Command::new(self.kind.program());
        // In a repository, a client would take its own idea of the project from there.
        command
            .current_dir(std::env::temp_dir())
            .env("NO_COLOR", "1");
        command.args([
            "api",
            "--include",
            "--hostname",
            &self.host,
            "--method",
            method,
        ]);
        if body.is_some() {
            command.args(["--header", "Content-Type: application/json", "--input", "-"]);
        }
        let input = body.map(Value::to_string).unwrap_or_default();
        let finished = self
            .remotes
            .runner()?
            .run(command.arg(endpoint), input.as_bytes())?;
        if let Some(reply) = Reply::parse(&text::with_lf(&String::from_utf8_lossy(&finished.out))) {
            return Ok(reply);
        }
        finished.into_output()?;
        Err(Error::failed(format!(
            "{} printed no answer",
            self.kind.program()
        )))
    }

    /// Returns `None` for one that comes from a fork.
    fn read(&self, item: &Value) -> Option<PullRequest> {
        let text = |key: &str| item[key].as_str().unwrap_or_default().to_owned();
        let [number, url, body] = match self.kind {
            Kind::GitHub => ["number", "html_url", "body"],
            Kind::GitLab if item["source_project_id"] != item["target_project_id"] => return None,
            Kind::GitLab => ["iid", "web_url", "description"],
        };
        let mut pull_request = PullRequest::default();
        pull_request.number = item[number].as_u64()?;
        (pull_request.url, pull_request.title, pull_request.body) =
            (text(url), text("title"), text(body));
        pull_request.state = match text("state").as_str() {
            _ if item["merged_at"].is_string() => PullRequestState::Merged,
            "merged" => PullRequestState::Merged,
            "closed" => PullRequestState::Closed,
            _ => PullRequestState::Open,
        };
        Some(pull_request)
    }
}

impl Forge for Client<'_> {
    fn pull_requests(&self, branch: &str) -> Result<Vec<PullRequest>> {
        let filter = match self.kind {
            Kind::GitHub => format!(
                "head={}",
                encoded(&format!(
                    "{}:{branch}",
                    self.path.split('/').next().unwrap_or_default()
                ))
            ),
            Kind::GitLab => format!("source_branch={}", encoded(branch)),
        };
        let mut all = Vec::new();
        for page in 1.. {
            let reply = self.call(
                "GET",
                &format!(
                    "{}?state=all&{filter}&per_page=100&page={page}",
                    self.endpoint()
                ),
                None,
            )?;
            let items = reply.body.as_array().map_or(&[][..], Vec::as_slice);
            all.extend(items.iter().filter_map(|item| self.read(item)));
            if items.is_empty()
                || reply
                    .header("link")
                    .is_none_or(|link| !link.contains("rel=\"next\""))
            {
                break;
            }
        }
        Ok(all)
    }

    fn open(&self, branch: &str, base: &str, title: &str, body: &str) -> Result<String> {
        let request = match self.kind {
            Kind::GitHub => json!({"head": branch, "base": base, "title": title, "body": body}),
            Kind::GitLab => {
                json!({"source_branch": branch, "target_branch": base, "title": title, "description": body})
            }
        };
        let reply = self.call("POST", &self.endpoint(), Some(&request))?;
        Ok(self.read(&reply.body).unwrap_or_default().url)
    }

    fn update(&self, pull_request: &PullRequest) -> Result<()> {
        let (method, body, [state, closed]) = match self.kind {
            Kind::GitHub => ("PATCH", "body", ["state", "closed"]),
            Kind::GitLab => ("PUT", "description", ["state_event", "close"]),
        };
        let mut request = json!({"title": pull_request.title, body: pull_request.body});
        if pull_request.state == PullRequestState::Closed {
            request[state] = closed.into();
        }
        self.call(
            method,
            &format!("{}/{}", self.endpoint(), pull_request.number),
            Some(&request),
        )
        .map(drop)
    }
}

impl Reply {
    fn parse(printed: &str) -> Option<Self> {
        let (head, body) = printed.split_once("\n\n").unwrap_or((printed, ""));
        let status = head
            .strip_prefix("HTTP/")?
            .split_whitespace()
            .nth(1)?
            .parse()
            .ok()?;
        let headers = head.lines().filter_map(|line| line.split_once(':'));
        Some(Self {
            status,
            headers: headers
                .map(|(name, value)| (name.to_lowercase(), value.trim().to_owned()))
                .collect(),
            body: body.parse().unwrap_or_else(|_| body.into()),
        })
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, value)| value.as_str())
    }

    /// Returns `None` unless the call was refused for its rate.
    fn seconds_to_wait(&self) -> Option<i64> {
        let number = |name| self.header(name)?.parse::<i64>().ok();
        let until_reset = number("x-ratelimit-reset")
            .filter(|_| number("x-ratelimit-remaining") == Some(0))
            .map(|reset| reset - crate::now());
        let asked = number("retry-after").or(until_reset);
        match self.status {
            403 => asked,
            429 => asked.or(Some(DEFAULT_WAIT_SECONDS)),
            _ => None,
        }
    }
}

fn encoded(text: &str) -> String {
    byte_serialize(text.as_bytes()).collect()
}
