//! Provides all that the end-to-end tests need, under `target/e2e`, and runs them.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::postgres::Postgres;
use crate::shell::{self, Running};

const CLIENTS: [&str; 6] = [
    "@toon-format/toon@4.4.0",
    "@modelcontextprotocol/sdk@1.32.3",
    "@modelcontextprotocol/server-everything@2026.8.31",
    "axe-core@4.14.1",
    "oidc-provider@9.16.1",
    "prettier@3.10.3",
];
const FORGE_TOOLS: [&str; 3] = ["gh", "glab", "actionlint"];
const PYTHON_TOOLS: [&str; 2] = ["grpcio-tools==1.86.0", "openapi-python-client==0.29.1"];

pub(crate) fn run(filter: Option<String>) -> Result<()> {
    let tools = shell::target().join("e2e");
    fs::create_dir_all(&tools)?;
    let path = install_node_packages(&tools)?;
    install_forge_tools(&tools)?;
    let (python, python_path) = generate_python_client(&tools)?;
    let postgres = Postgres::start()?;
    let (_driver, driver_url) = start_web_driver()?;
    let mut test = shell::cargo("test --locked --workspace --test e2e");
    test.args(filter)
        .env("PATH", path)
        .env("FLICKER_E2E_NODE_MODULES", tools.join("node_modules"));
    test.env("FLICKER_E2E_POSTGRES_CERTIFICATE", postgres.secure()?);
    test.env("FLICKER_E2E_POSTGRES_LOG", postgres.log());
    test.env("FLICKER_E2E_PYTHON", python)
        .env("FLICKER_E2E_PYTHON_PATH", python_path);
    shell::run(
        test.env("FLICKER_E2E_POSTGRES", &postgres.url)
            .env("FLICKER_E2E_WEBDRIVER", driver_url),
    )
}

/// Each harness is pinned to the version that its projector's claims name. Returns a PATH that
/// finds them.
fn install_node_packages(tools: &Path) -> Result<OsString> {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths(
        [
            tools.join("node_modules/.bin"),
            tools.join("node/bin"),
            tools.join("forges/bin"),
        ]
        .into_iter()
        .chain(std::env::split_paths(&inherited)),
    )?;
    let version =
        shell::read(Command::new("node").arg("--version").env("PATH", &path)).unwrap_or_default();
    if version
        .trim_start_matches('v')
        .split('.')
        .map_while(|part| part.parse().ok())
        .collect::<Vec<u32>>()
        < vec![22, 19]
    {
        shell::conda_install(&tools.join("node"), &["nodejs>=22.19,<25"])
            .context("Pi needs Node.js 22.19 or later: install that, or micromamba")?;
    }
    let harnesses = flicker::harnesses();
    let pinned: Vec<String> = harnesses
        .iter()
        .map(|harness| harness.declaration())
        .filter(|declaration| !declaration.package.is_empty())
        .map(|one| {
            format!(
                "{}@{}",
                one.package,
                one.verified_version().unwrap_or_default()
            )
        })
        .collect();
    let mut packages: Vec<&str> = pinned.iter().map(String::as_str).collect();
    packages.extend(CLIENTS);
    shell::install_once(tools, &packages, || {
        shell::run(
            Command::new("npm")
                .args(["install", "--loglevel=error", "--prefix"])
                .arg(tools)
                .args(&packages)
                .env("PATH", &path),
        )
    })?;
    Ok(path)
}

fn install_forge_tools(tools: &Path) -> Result<()> {
    let folder = tools.join("forges");
    if FORGE_TOOLS
        .iter()
        .all(|name| folder.join("bin").join(name).exists() || which::which(name).is_ok())
    {
        return Ok(());
    }
    shell::conda_install(&folder, &FORGE_TOOLS)
        .context("install gh, glab and actionlint, or micromamba")
}

fn generate_python_client(tools: &Path) -> Result<(String, PathBuf)> {
    let (python, modules) = (
        shell::read(Command::new("python3").args(["-c", "import sys; print(sys.executable)"]))?,
        tools.join("python"),
    );
    shell::pip_install(&modules, &PYTHON_TOOLS)?;
    let mut protoc = Command::new(&python);
    protoc
        .current_dir(shell::root().join("proto"))
        .env("PYTHONPATH", &modules)
        .args(["-m", "grpc_tools.protoc", "-I."]);
    protoc.args(
        ["python_out", "grpc_python_out"].map(|option| format!("--{option}={}", modules.display())),
    );
    shell::run(
        protoc.args(["model", "change", "library"].map(|name| format!("flicker/v1/{name}.proto"))),
    )?;
    Ok((python, modules))
}

fn start_web_driver() -> Result<(Running, String)> {
    if ["chromedriver", "openssl", "psql"]
        .iter()
        .any(|program| which::which(program).is_err())
    {
        shell::install_packages(&[
            "chromium",
            "chromium-driver",
            "openssl",
            "postgresql-client",
        ])?;
    }
    let port = shell::free_port()?;
    let driver = Running(
        Command::new("chromedriver")
            .arg(format!("--port={port}"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?,
    );
    let answers = |_| {
        std::net::TcpStream::connect(("127.0.0.1", port))
            .map_err(|_| std::thread::sleep(Duration::from_millis(100)))
            .is_ok()
    };
    ensure!((0..300).any(answers), "chromedriver did not start");
    Ok((driver, format!("http://127.0.0.1:{port}")))
}
