use flicker_tests::Sandbox;

const BINARY: &[u8] = b"\x00\xff\r\n\x89PNG";

fn upstream(repo: &Sandbox) -> (Sandbox, String) {
    let source = repo.at("../source");
    ["one", "two"].into_iter().for_each(|name| drop(repo.skill_source(name, "first asked")));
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
    repo.write("flicker.toml", "project = \"shop\"\nharnesses = [\"cc\"]\n");
    let (source, address) = upstream(&repo);
    repo.fails(&format!("harness install skill {address}")).says("one, two").says("--all");
    repo.ok(&format!("harness install skill {address} --skill one"));
    repo.ok(&format!("harness install skill {address}#v1 --path ./two/"));
    assert_eq!(
        (&repo.files()[".claude/skills/one/logo.png"][..], repo.mode(".claude/skills/one/scripts/run.sh") & 0o100),
        (BINARY, 0o100)
    );
    assert!(!repo.read(".claude/skills/one/scripts/run.sh").contains('\r'));
    repo.ok("harness show one").says(source.git("rev-parse HEAD").trim());
    repo.ok("harness publish one --description 'Use when I say.' --description-by ai");
    repo.ok("harness outdated").says("Nothing is outdated");

    for steps in ["New steps", "Newer steps"] {
        ["one", "two"].into_iter().for_each(|name| {
            source
                .write(&format!("{name}/SKILL.md"), format!("---\nname: {name}\ndescription: Theirs.\n---\n{steps}\n"))
        });
        source.commit();
        repo.ok("harness outdated").says("skill/one").omits("skill/two");
        repo.ok("harness update").says(&format!("+{steps}")).says("kept the rewritten description");
        repo.ok("harness show one").says("Use when I say.").says(steps);
    }
    source.link("one/secret", "../../repo/flicker.toml");
    source.link("two/secret", "/etc/hostname");
    source.commit();
    repo.fails("harness update one").says("secret");
    repo.fails(&format!("harness install skill {address} --skill two")).says("outside the skill");
}

#[test]
fn an_npm_tarball_is_unpacked_without_running_or_escaping() {
    let repo = Sandbox::project();
    let pack = |version: &str, extra: (&str, Option<&str>)| {
        let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
        let manifest = format!(r#"{{"name": "kit", "version": "{version}", "scripts": {{"prepare": "touch ran"}}}}"#);
        let files: [(&str, &[u8], _); 3] = [
            ("package/package.json", manifest.as_bytes(), None),
            ("package/SKILL.md", b"---\ndescription: Use when asked.\n---\n", None),
            (extra.0, BINARY, extra.1),
        ];
        for (path, bytes, link) in files {
            let (mut header, bytes) = (tar::Header::new_gnu(), if link.is_some() { &[][..] } else { bytes });
            header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
            header.set_entry_type(if link.is_some() { tar::EntryType::Symlink } else { tar::EntryType::Regular });
            link.into_iter().for_each(|link| header.set_link_name(link).unwrap());
            header.set_size(bytes.len() as u64);
            header.set_mode(0o755);
            header.set_cksum();
            archive.append(&header, bytes).unwrap();
        }
        repo.write("../kit.tgz", archive.into_inner().unwrap().finish().unwrap());
    };
    pack("1.0.0", ("package/tool", None));
    repo.ok("harness install skill npm:../kit.tgz");
    assert_eq!(
        (&repo.files()[".agents/skills/kit/tool"][..], repo.mode(".agents/skills/kit/tool") & 0o100),
        (BINARY, 0o100)
    );
    pack("1.1.0", ("package/other", None));
    repo.ok("harness update").says("1.1.0");
    for hostile in [
        ("package/../../escape", None),
        ("/escape", None),
        ("package/link", Some("../../x")),
        ("package/link", Some("/etc/hostname")),
    ] {
        pack("2.0.0", hostile);
        repo.fails("harness install skill npm:../kit.tgz").says("reaches outside");
    }
    repo.fails("harness install skill npm:owner/repository").says("not a package of a registry");
}
