//! Starting or calling MCP servers, to see what they offer.

use std::process::Stdio;
use std::time::Duration;

use async_trait::async_trait;
use flicker_domain::checkout::{Probed, ProbedTool, Prober};
use flicker_domain::content::mcp::{Spec, Transport};
use flicker_domain::content::template::{Part, Template};
use flicker_domain::text;
use futures_util::StreamExt;
use rmcp::model::ProtocolVersion;
use rmcp::service::{ClientLifecycleMode, ClientServiceExt};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{IntoTransport, StreamableHttpClientTransport};
use rmcp::{RoleClient, ServiceError};
use tokio::io::AsyncReadExt;
use tokio::time::timeout;

use crate::Environment;
use crate::process::Group;

/// A first `npx` or `uvx` has to download its package.
const START_TIME: Duration = Duration::from_secs(15);
const LIST_TIME: Duration = Duration::from_secs(5);
const AT_ONCE: usize = 8;
const NO_ANSWER: &str = "it did not answer";

pub struct McpProber(Environment);

#[async_trait]
impl Prober for McpProber {
    async fn probe(&self, specs: &[&Spec]) -> Vec<Result<Probed, String>> {
        let each: Vec<_> = specs.iter().map(|spec| self.probe_one(spec)).collect();
        futures_util::stream::iter(each)
            .buffered(AT_ONCE)
            .collect()
            .await
    }
}

impl McpProber {
    pub fn new(environment: Environment) -> Self {
        Self(environment)
    }

    async fn probe_one(&self, spec: &Spec) -> Result<Probed, String> {
        let redact = |message: &str| text::excerpt(&self.0.redact(message, &spec.variables()), 600);
        // An older server may not answer an unknown request at all, while a newer one refuses the
        // older handshake at once.
        let mut probed = self.probe_with(spec, ClientLifecycleMode::Initialize).await;
        if probed
            .as_ref()
            .is_err_and(|reason| !reason.starts_with(NO_ANSWER))
        {
            let discover = ClientLifecycleMode::Discover {
                preferred_versions: vec![ProtocolVersion::NO_INITIALIZE],
            };
            probed = self.probe_with(spec, discover).await.or(probed);
        }
        for (_, problem) in probed.iter_mut().flat_map(|probed| &mut probed.broken) {
            *problem = redact(problem);
        }
        probed.map_err(|reason| redact(&reason))
    }

    async fn probe_with(
        &self,
        spec: &Spec,
        lifecycle: ClientLifecycleMode,
    ) -> Result<Probed, String> {
        match &spec.transport {
            Transport::Stdio {
                command,
                args,
                env,
                cwd,
            } => {
                self.probe_stdio(command, args, env, cwd.as_ref(), lifecycle)
                    .await
            }
            Transport::Http { sse: true, .. } => {
                Err("the probe does not speak SSE, which MCP has retired".into())
            }
            Transport::Http { url, headers, .. } => self.probe_http(url, headers, lifecycle).await,
        }
    }

    async fn probe_stdio(
        &self,
        program: &Template,
        args: &[Template],
        env: &[(String, Template)],
        cwd: Option<&Template>,
        lifecycle: ClientLifecycleMode,
    ) -> Result<Probed, String> {
        let mut command = tokio::process::Command::new(self.expand(program)?);
        command.args(
            args.iter()
                .map(|arg| self.expand(arg))
                .collect::<Result<Vec<_>, _>>()?,
        );
        command.envs(
            env.iter()
                .map(|(name, value)| Ok((name, self.expand(value)?)))
                .collect::<Result<Vec<_>, String>>()?,
        );
        command.current_dir(
            self.0.project_root().join(
                cwd.map(|cwd| self.expand(cwd))
                    .transpose()?
                    .unwrap_or_default(),
            ),
        );
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .process_group(0)
            .kill_on_drop(true);
        let mut child = command
            .spawn()
            .map_err(|error| format!("cannot run {program}: {error}"))?;
        let (Some(group), Some(stdin), Some(stdout), Some(mut stderr)) = (
            child.id().map(Group),
            child.stdin.take(),
            child.stdout.take(),
            child.stderr.take(),
        ) else {
            return Err("it ended at once".into());
        };
        let stderr_output = tokio::spawn(async move {
            let mut stderr_output = Vec::new();
            let _ = (&mut stderr)
                .take(16 << 10)
                .read_to_end(&mut stderr_output)
                .await;
            // The rest is drained, so that a full pipe cannot block the server.
            let _ = tokio::io::copy(&mut stderr, &mut tokio::io::sink()).await;
            stderr_output
        });
        let probed = list_capabilities((stdout, stdin), lifecycle).await;
        // The server's input is closed by now. A short wait lets it finish printing why it failed.
        let _ = timeout(Duration::from_millis(200), child.wait()).await;
        drop(group);
        let _ = child.wait().await;
        let stderr_output = timeout(Duration::from_secs(1), stderr_output)
            .await
            .ok()
            .and_then(Result::ok)
            .unwrap_or_default();
        probed.map_err(|reason| {
            if stderr_output.is_empty() {
                reason
            } else {
                format!(
                    "{reason}; its stderr: {}",
                    String::from_utf8_lossy(&stderr_output)
                )
            }
        })
    }

    async fn probe_http(
        &self,
        url: &Template,
        headers: &[(String, Template)],
        lifecycle: ClientLifecycleMode,
    ) -> Result<Probed, String> {
        crate::remote::use_ring();
        let header = |(name, value): &(String, Template)| {
            name.parse()
                .ok()
                .zip(self.expand(value)?.parse().ok())
                .ok_or_else(|| format!("`{name}` is not a valid header"))
        };
        let config = StreamableHttpClientTransportConfig::with_uri(self.expand(url)?)
            .custom_headers(headers.iter().map(header).collect::<Result<_, _>>()?);
        list_capabilities(
            StreamableHttpClientTransport::from_config(config),
            lifecycle,
        )
        .await
    }

    /// Substitutes environment variables into a template.
    fn expand(&self, template: &Template) -> Result<String, String> {
        template.translate(|part| match part {
            Part::Text(text) => Ok(text.clone()),
            Part::Variable { name, default } => self
                .0
                .variable(name)
                .or(default.as_deref())
                .map(str::to_owned)
                .ok_or(format!("{name} is not set")),
        })
    }
}

/// Connects to a server, and calls the list method of each capability that it declares.
async fn list_capabilities<
    T: IntoTransport<RoleClient, E, A>,
    E: std::error::Error + Send + Sync + 'static,
    A,
>(
    transport: T,
    lifecycle: ClientLifecycleMode,
) -> Result<Probed, String> {
    let started = timeout(START_TIME, ().serve_with_lifecycle(transport, lifecycle))
        .await
        .map_err(|_| format!("{NO_ANSWER} within {} s", START_TIME.as_secs()))?;
    let client = started.map_err(|error| error.to_string())?;
    let offers = client
        .peer_info()
        .map(|info| info.capabilities.clone())
        .unwrap_or_default();
    let mut probed = Probed::default();
    if offers.tools.is_some() {
        let tools = list_or_record("tools", client.list_all_tools(), &mut probed)
            .await
            .into_iter()
            .map(|tool| ProbedTool {
                name: tool.name.to_string(),
                description: tool.description.as_deref().unwrap_or_default().to_owned(),
                schema_bytes: serde_json::to_string(&tool).map_or(0, |schema| schema.len()),
            });
        probed.tools = tools.collect();
    }
    if offers.resources.is_some() {
        list_or_record("resources", client.list_all_resources(), &mut probed).await;
    }
    if offers.prompts.is_some() {
        list_or_record("prompts", client.list_all_prompts(), &mut probed).await;
    }
    let _ = timeout(Duration::from_secs(1), client.cancel()).await;
    Ok(probed)
}

/// Returns the listed items. If the call fails, it records the problem in `probed` and returns
/// none.
async fn list_or_record<T>(
    capability: &'static str,
    call: impl Future<Output = Result<Vec<T>, ServiceError>>,
    probed: &mut Probed,
) -> Vec<T> {
    let problem = match timeout(LIST_TIME, call).await {
        Ok(Ok(items)) => return items,
        Ok(Err(ServiceError::McpError(error))) => format!("fails: {}", error.message),
        Ok(Err(ServiceError::UnexpectedResponse)) => {
            format!("is malformed: it has no valid `{capability}` list")
        }
        Ok(Err(error)) => format!("fails: {error}"),
        Err(_) => format!("does not answer within {} s", LIST_TIME.as_secs()),
    };
    probed.broken.push((capability, problem));
    Vec::new()
}
