use std::fs;
use std::process::Command;

use anyhow::Result;
use clap_complete::Shell;

use crate::shell;

pub(crate) fn run() -> Result<()> {
    shell::run(&mut shell::cargo("build --locked --profile dist"))?;
    let name = format!(
        "flicker-{}-{}-{}",
        env!("CARGO_PKG_VERSION"),
        std::env::consts::ARCH,
        std::env::consts::OS
    );
    let staging = tempfile::tempdir()?;
    let archive = shell::target().join(format!("dist/{name}.tar.gz"));
    let [bin, completions, man] =
        ["bin", "completions", "man/man1"].map(|folder| staging.path().join(&name).join(folder));
    [&bin, &completions, &man, &shell::target().join("dist")]
        .into_iter()
        .try_for_each(fs::create_dir_all)?;
    fs::copy(shell::target().join("dist/flicker"), bin.join("flicker"))?;
    for shell in [Shell::Bash, Shell::Zsh, Shell::Fish] {
        clap_complete::generate_to(shell, &mut flicker::command(), "flicker", &completions)?;
    }
    clap_mangen::generate_to(flicker::command(), man)?;
    shell::run(
        Command::new("tar")
            .arg("-czf")
            .arg(&archive)
            .arg("-C")
            .arg(staging.path())
            .arg(&name),
    )?;

    let unpacked = tempfile::tempdir()?;
    shell::run(
        Command::new("tar")
            .arg("-xzf")
            .arg(&archive)
            .arg("-C")
            .arg(unpacked.path()),
    )?;
    shell::read(
        Command::new(shell::root().join("docs/examples/demo.sh"))
            .env("FLICKER", unpacked.path().join(name).join("bin/flicker")),
    )?;
    println!("{}", archive.display());
    Ok(())
}
