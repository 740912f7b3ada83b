//! The `flicker` command. To add a harness, call [`main`] with [`harnesses`] and one more
//! projector.

mod args;
mod commands;
mod context;
mod examples;
mod help;
mod output;
mod signals;

use std::process::ExitCode;
use std::sync::Arc;

use clap::error::ErrorKind::{DisplayHelp, DisplayVersion};
use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser};
use flicker_domain::harness::{Harnesses, Projector};
use flicker_domain::{Error, Result};

use commands::{Cli, Command};
use context::Context;
use output::Printer;
use tracing_subscriber::fmt::format::FmtSpan;

const SERVER_LOG: &str = "warn,flicker_server=info";

/// The projectors that Flicker ships with.
///
/// ```
/// let harnesses = flicker::harnesses();
/// assert_eq!(harnesses.find("pi")?.id().as_str(), "pi");
/// # Ok::<(), flicker_domain::Error>(())
/// ```
pub fn harnesses() -> Harnesses {
    let projectors: [Arc<dyn Projector>; _] = [
        Arc::new(flicker_harness_claude::ClaudeCode),
        Arc::new(flicker_harness_codex::Codex),
        Arc::new(flicker_harness_pi::Pi),
        Arc::new(flicker_harness_opencode::Opencode),
        Arc::new(flicker_harness_copilot::Copilot),
        Arc::new(flicker_harness_cursor::Cursor),
        Arc::new(flicker_harness_gemini::Gemini),
        Arc::new(flicker_harness_qwen::Qwen),
    ];
    Harnesses::new(projectors)
}

/// Returns the whole command tree, with its examples. Subcommands are deferred, so call `build` on
/// one before reading its arguments.
pub fn command() -> clap::Command {
    help::group(examples::add(Cli::command()))
}

/// Runs the command that this process was started with.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     flicker::main(flicker::harnesses())
/// }
/// ```
pub fn main(harnesses: Harnesses) -> ExitCode {
    // Only help and errors need the examples, so a plain run does not pay for them.
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(version) if version.kind() == DisplayVersion => {
            let _ = version.print();
            return ExitCode::SUCCESS;
        }
        Err(_) => return explain_usage(),
    };
    let printer = Printer::new(&cli.global);
    let printed = Context::new(cli.global, harnesses, printer.clone())
        .and_then(|context| run(cli.command, context));
    printed.unwrap_or_else(|error| printer.error(&error))
}

/// Runs the command, and prints its report.
fn run(command: Option<Command>, context: Context) -> Result<ExitCode> {
    start_logging(command.as_ref(), &context);
    if let Some(report) = command
        .as_ref()
        .and_then(|command| command.report_at_once(&context))
    {
        return context.printer.report(report);
    }
    let mut runtime = if command.as_ref().is_some_and(Command::serves) {
        tokio::runtime::Builder::new_multi_thread()
    } else {
        tokio::runtime::Builder::new_current_thread()
    };
    let runtime = runtime.enable_all().build();
    let runtime = runtime.map_err(|error| Error::failed(format!("cannot start: {error}")))?;
    let result = runtime.block_on(async {
        let result = commands::run(command, &context).await;
        let result = result.map(|report| report.warn(context.server_warnings()));
        context.clear_progress();
        let printed = result.and_then(|report| context.printer.report(report));
        commands::fill_if_due(&context).await;
        context.finish().await;
        printed
    });
    runtime.shutdown_background();
    result
}

/// A server always logs. Any other command does so only when `FLICKER_LOG` asks for it.
fn start_logging(command: Option<&Command>, context: &Context) {
    let is_server = matches!(command, Some(Command::Serve(_)));
    let Some(filter) = context
        .environment
        .variable("FLICKER_LOG")
        .or(is_server.then_some(SERVER_LOG))
    else {
        return;
    };
    // A server has its own line for each request. Elsewhere, the end of each span tells how long
    // that step took.
    let span_events = if is_server {
        FmtSpan::NONE
    } else {
        FmtSpan::CLOSE
    };
    let log = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_span_events(span_events);
    // A program that embeds this one may have set up logging itself.
    let _ = log.with_writer(std::io::stderr).with_ansi(false).try_init();
}

/// Prints help or a usage error, in the format that the arguments ask for.
fn explain_usage() -> ExitCode {
    let Err(mut error) = command().try_get_matches() else {
        return ExitCode::from(2);
    };
    // `flicker list` gets the suggestion `harness list`, and so does each other `harness` command.
    let first = std::env::args_os()
        .nth(1)
        .filter(|word| command().find_subcommand(word).is_none());
    if let Some(word) = first.filter(|word| {
        command()
            .find_subcommand("harness")
            .is_some_and(|harness| harness.find_subcommand(word).is_some())
    }) {
        error.insert(
            ContextKind::SuggestedSubcommand,
            ContextValue::Strings(vec![format!("harness {}", word.display())]),
        );
    }
    let printer = Printer::from_raw_arguments();
    if printer.is_text() || error.kind() == DisplayHelp {
        let _ = error.print();
        return ExitCode::from(error.exit_code() as u8);
    }
    let (mut command, mut path) = (command(), "flicker".to_owned());
    for word in std::env::args_os().skip(1) {
        if let Some(inner) = command.find_subcommand(&word).cloned() {
            path = format!("{path} {}", inner.get_name());
            command = inner;
        }
    }
    let rendered = error.to_string();
    let message = rendered
        .strip_prefix("error: ")
        .map_or("a command is missing", |message| {
            message.split("\n\nUsage").next().unwrap_or(message)
        });
    let message = message.split("\n\nFor more").next().unwrap_or(message);
    printer.error(
        &Error::usage(flicker_domain::text::excerpt(message, 400))
            .hint(format!("run `{path} --help`")),
    )
}
