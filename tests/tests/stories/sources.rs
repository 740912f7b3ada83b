use std::process::Stdio;

use flicker_tests::Sandbox;
use rustix::process::{Pid, Signal, kill_process};

use crate::skill;
use crate::waiting::HangingProgram;

const BINARY: &[u8] = b"\x00\xff\r\n\x89PNG";

fn upstream(repo: &Sandbox) -> (Sandbox, String) {
    let source = repo.at("../source");
    for name in ["one", "two"] {
        repo.skill_source(name, "first asked");
    }
    source.write("one/logo.png", BINARY);
    source.write(".gitattributes", "*.sh text eol=crlf\n");
    source.git("init -q -b main");
    source.commit();
    source.git("tag v1");
    let address = format!("git+file://{}", source.root.display());
    (source, address)
}

#[test]
fn a_git_source_is_installed_and_followed() {
    let repo = Sandbox::project().with_real_path();
    repo.set_harnesses(&["cc"]);
    let (source, address) = upstream(&repo);
    repo.fails(&format!("harness install skill {address}"))
        .says("one, two")
        .says("--all");
    repo.ok(&format!("harness install skill {address} --skill one"));
    repo.ok(&format!("harness install skill {address}#v1 --path ./two/"));
    assert_eq!(
        (
            &repo.files()[".claude/skills/one/logo.png"][..],
            repo.mode(".claude/skills/one/scripts/run.sh") & 0o100
        ),
        (BINARY, 0o100)
    );
    assert!(
        !repo
            .read(".claude/skills/one/scripts/run.sh")
            .contains('\r')
    );
    repo.ok("harness show one")
        .says(source.git("rev-parse HEAD").trim());
    repo.ok("harness publish one --description 'Use when I say.' --description-by ai");
    repo.ok("harness outdated").says("Nothing is outdated");

    for steps in ["New steps", "Newer steps"] {
        for name in ["one", "two"] {
            source.write(
                &format!("{name}/SKILL.md"),
                format!("---\nname: {name}\ndescription: Theirs.\n---\n{steps}\n"),
            )
        }
        source.commit();
        repo.ok("harness outdated")
            .says("skill/one")
            .omits("skill/two");
        repo.ok("harness update")
            .says(&format!("+{steps}"))
            .says("kept the rewritten description");
        repo.ok("harness show one")
            .says("Use when I say.")
            .says(steps);
    }
    source.link("one/secret", "../../repo/flicker.toml");
    source.link("two/secret", "/etc/hostname");
    source.commit();
    repo.fails("harness update one").says("secret");
    repo.fails(&format!("harness install skill {address} --skill two"))
        .says("outside the skill");
}

#[test]
fn an_npm_tarball_is_unpacked_without_running_or_escaping() {
    let repo = Sandbox::project();
    let pack = |version: &str, extra: (&str, Option<&str>)| {
        let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(
            Vec::new(),
            flate2::Compression::fast(),
        ));
        let manifest = format!(
            r#"{{"name": "kit", "version": "{version}", "scripts": {{"prepare": "touch ran"}}}}"#
        );
        // A later entry replaces an earlier one of its name, as it does for npm.
        let files: [(&str, &[u8], _); 4] = [
            (
                "package/SKILL.md",
                b"Replaced by the next entry of this name.",
                None,
            ),
            ("package/package.json", manifest.as_bytes(), None),
            (
                "package/SKILL.md",
                b"---\ndescription: Use when asked.\n---\n",
                None,
            ),
            (extra.0, BINARY, extra.1),
        ];
        for (path, bytes, link) in files {
            let mut header = tar::Header::new_gnu();
            let bytes = if link.is_some() { &[][..] } else { bytes };
            header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
            header.set_entry_type(if link.is_some() {
                tar::EntryType::Symlink
            } else {
                tar::EntryType::Regular
            });
            if let Some(link) = link {
                header.set_link_name(link).unwrap();
            }
            header.set_size(bytes.len() as u64);
            header.set_mode(0o755);
            header.set_cksum();
            archive.append(&header, bytes).unwrap();
        }
        repo.write(
            "../kit.tgz",
            archive.into_inner().unwrap().finish().unwrap(),
        );
    };
    pack("1.0.0", ("package/tool", None));
    repo.ok("harness install skill npm:../kit.tgz");
    assert_eq!(
        (
            &repo.files()[".agents/skills/kit/tool"][..],
            repo.mode(".agents/skills/kit/tool") & 0o100
        ),
        (BINARY, 0o100)
    );
    pack("1.1.0", ("package/other", None));
    repo.ok("harness update").says("1.1.0");
    pack("1.2.0", ("package/tool", None));
    repo.ok("harness update").says("1.2.0");
    for hostile in [
        ("package/../../escape", None),
        ("/escape", None),
        ("package/link", Some("../../x")),
        ("package/link", Some("/etc/hostname")),
    ] {
        pack("2.0.0", hostile);
        repo.fails("harness install skill npm:../kit.tgz")
            .says("reaches outside");
    }
    repo.fails("harness install skill npm:owner/repository")
        .says("not a package of a registry");
}

/// A project, and an empty git repository beside it with its address.
fn project_and_source(init_flags: &str) -> (Sandbox, Sandbox, String) {
    let repo = Sandbox::project().with("PATH", "/usr/bin:/bin");
    let source = repo.at("../source");
    source.git(&format!("init -q -b main {init_flags}"));
    let address = format!("git+file://{}", source.root.display());
    (repo, source, address)
}

#[test]
fn one_bad_or_ambiguous_skill_never_stops_the_others() {
    let (repo, source, address) = project_and_source("");
    for (path, name, body) in [
        ("skills/twin", "twin", "One."),
        ("extras/twin", "twin", "Another."),
        ("skills/same", "same", "Alike."),
        ("extras/same", "same", "Alike."),
        ("skills/large", "large", "See model.bin."),
        ("skills/nested", "nested", "See vendor."),
        ("skills/sharing", "sharing", "See shared."),
    ] {
        source.write(&format!("{path}/SKILL.md"), skill(name, body));
    }
    let pointer = format!(
        "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 12345\n",
        "a".repeat(64)
    );
    source.write("skills/large/model.bin", pointer);
    source.write("skills/_shared/terms.md", "Shared terms.\n");
    source.link("skills/sharing/shared", "../_shared");
    source.git("add -A");
    source.git(&format!(
        "update-index --add --cacheinfo 160000,{},skills/nested/vendor",
        "1".repeat(40)
    ));
    source.git("commit -q -m skills");

    let install = format!("harness install skill {address}");
    repo.fails(&format!("{install} --skill twin"))
        .says("hold different skills named")
        .says("skills/twin")
        .says("extras/twin");
    repo.fails(&format!("{install} --skill large"))
        .says("model.bin")
        .says("is a Git LFS pointer");
    repo.fails(&format!("{install} --skill nested"))
        .says("vendor")
        .says("submodule");
    repo.fails(&format!("{install} --all"))
        .says("error: not taken:");
    let library = repo.json("harness list --library");
    let names: Vec<_> = library["entries"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["name"].clone())
        .collect();
    assert_eq!(names, ["same", "sharing"]);
    assert_eq!(
        repo.read(".agents/skills/sharing/shared/terms.md"),
        "Shared terms.\n"
    );
    repo.ok(&format!("{install} --path extras/twin"));
}

#[test]
fn skills_below_a_top_skill_can_be_listed_and_picked() {
    let (repo, source, address) = project_and_source("");
    source.write("SKILL.md", skill("top", "The index."));
    source.write("skills/inner/SKILL.md", skill("inner", "The steps."));
    source.commit();
    repo.ok(&format!("harness install skill {address} --skill inner"));
    assert!(repo.has(".agents/skills/inner/SKILL.md") && !repo.has(".agents/skills/top"));
    repo.ok(&format!("harness install skill {address}"))
        .says("it holds more skills")
        .says("inner");
}

#[test]
fn the_new_place_of_a_moved_skill_is_suggested() {
    let (repo, source, address) = project_and_source("");
    source.write("old/pal/SKILL.md", skill("pal", "The steps."));
    source.commit();
    repo.ok(&format!("harness install skill {address}"));
    source.git("mv old new");
    source.commit();
    repo.fails("harness update")
        .says("it has moved to")
        .says("--path new/pal");
}

#[test]
fn a_fetch_works_wherever_git_itself_does() {
    let (repo, source, address) = project_and_source("--object-format=sha256");
    source.write("SKILL.md", skill("pal", "The steps."));
    source.commit();
    repo.write(
        "../home/work.gitconfig",
        format!(
            "[url \"{}\"]\n\tinsteadOf = https://git.invalid/pal\n",
            &address[4..]
        ),
    );
    let include = format!(
        "[includeIf \"gitdir:{}/\"]\n\tpath = work.gitconfig\n",
        repo.root.display()
    );
    repo.write("../home/.gitconfig", include);
    repo.ok("harness install skill git+https://git.invalid/pal");
    repo.ok("harness show pal")
        .says(source.git("rev-parse HEAD").trim());
}

#[test]
fn a_fetch_that_hangs_or_is_interrupted_leaves_nothing() {
    let repo = Sandbox::project();
    let npm = HangingProgram::install(&repo, "npm");
    let scratch = repo.at("../scratch");
    let repo = repo.with("TMPDIR", scratch.root.to_str().unwrap());
    let assert_nothing_is_left = || {
        npm.assert_gone();
        assert_eq!(scratch.root.read_dir().unwrap().count(), 0);
    };

    let run = repo
        .with("FLICKER_FETCH_TIMEOUT", "1")
        .run("harness install skill npm:kit");
    assert!(
        run.code != Some(0) && run.err.contains("did not finish within the limit"),
        "{run:#?}"
    );
    assert_nothing_is_left();

    let mut install = repo
        .command("harness install skill npm:kit")
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    npm.wait_for_start();
    kill_process(Pid::from_child(&install), Signal::INT).unwrap();
    assert!(!install.wait().unwrap().success());
    assert_nothing_is_left();
}
