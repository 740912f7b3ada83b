//! Sources that come through the user's own npm.

use flicker_tests::{Run, Sandbox, Served, repository_file};
use serde_json::json;

/// A registry on loopback, which serves the versions of the package `kit`.
struct Registry {
    folder: Sandbox,
    served: Served,
}

impl Registry {
    fn start(repo: &Sandbox, name: &str) -> Self {
        let folder = repo.at(&format!("../{name}"));
        let served = Served::start(
            folder
                .program("node", "")
                .arg(repository_file("tests/data/npm-registry.mjs")),
        );
        Self { folder, served }
    }

    fn release(&self, version: &str) {
        let package = self
            .folder
            .at(&self.folder.skill_source("kit", &format!("at {version}")));
        let manifest =
            json!({"name": "kit", "version": version, "scripts": {"postinstall": "touch ~/ran"}});
        package.write("package.json", manifest.to_string());
        Run::of(
            package
                .program("npm", "pack --pack-destination")
                .arg(&self.folder.root),
        )
        .exits(0);
    }
}

#[test]
fn a_package_is_installed_and_updated_through_the_users_npm() {
    let repo = Sandbox::project().with_real_path();
    let registry = Registry::start(&repo, "registry");
    registry.release("1.0.0");
    let repo = repo.with("npm_config_registry", &registry.served.url);
    // npm refuses to run in a project that asks for another package manager.
    repo.write(
        "package.json",
        r#"{"devEngines": {"packageManager": {"name": "pnpm", "onFail": "error"}}}"#,
    );
    repo.ok("harness install skill npm:kit");
    assert_eq!(
        repo.mode(".claude/skills/kit/scripts/run.sh") & 0o100,
        0o100
    );

    registry.release("1.1.0");
    repo.ok("harness update --dry-run").says("1.1.0");
    assert_eq!(repo.json("harness history kit")["total"], 1);
    repo.ok("harness update")
        .says("1.0.0")
        .says("+description: Use when at 1.1.0.");
    assert!(!repo.has("../home/ran"));
}

#[test]
fn a_package_stays_with_its_registry_and_goes_down_only_when_asked() {
    let repo = Sandbox::project().with_real_path();
    let public = Registry::start(&repo, "public");
    let private = Registry::start(&repo, "private");
    public.release("2.0.0");
    private.release("1.0.0");
    repo.write(
        "../home/.npmrc",
        format!("registry={}\n", public.served.url),
    );
    repo.write(".npmrc", format!("registry={}\n", private.served.url));
    repo.write("package.json", "{}");
    repo.ok("harness install skill npm:kit");

    let elsewhere = repo.at("../elsewhere");
    elsewhere.ok("harness update").omits("2.0.0");
    elsewhere.ok("harness show kit").says("at 1.0.0");

    private.folder.remove("kit-1.0.0.tgz");
    private.release("0.0.1");
    elsewhere.fails("harness update").says("--allow-downgrade");
    elsewhere.ok("harness show kit").says("at 1.0.0");
    elsewhere
        .ok("harness update --allow-downgrade")
        .says("at 0.0.1");
}
