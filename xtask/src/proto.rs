//! Generates the Rust code for the `.proto` files. It is committed, so that installing Flicker
//! does not have to build a protobuf compiler first.

use std::path::{Path, PathBuf};

use anyhow::Result;
use prost::Message;

use crate::shell;

pub(crate) fn run() -> Result<()> {
    generate(&committed_folder())
}

fn committed_folder() -> PathBuf {
    shell::root().join("proto/src/generated")
}

fn generate(folder: &Path) -> Result<()> {
    let files = [
        "flicker/v1/library.proto",
        "flicker/v1/mandate.proto",
        "flicker/v1/fleet.proto",
        "flicker/v1/note.proto",
        "flicker/v1/sign_in.proto",
    ];
    let descriptors = protox::compile(files, [shell::root().join("proto")])?;
    let encoded = descriptors.encode_to_vec();
    std::fs::write(folder.join("descriptors.bin"), &encoded)?;
    tonic_prost_build::configure()
        .out_dir(folder)
        .build_transport(false)
        .bytes(".")
        .compile_fds(descriptors)?;
    pbjson_build::Builder::new()
        .out_dir(folder)
        .register_descriptors(&encoded)?
        .preserve_proto_field_names()
        .emit_fields()
        .build(&[".flicker"])?;
    Ok(())
}

#[test]
fn the_generated_code_is_fresh() {
    let fresh = tempfile::tempdir().unwrap();
    generate(fresh.path()).unwrap();
    for name in ["descriptors.bin", "flicker.v1.rs", "flicker.v1.serde.rs"] {
        let read = |folder: &Path| std::fs::read(folder.join(name)).unwrap();
        assert!(
            read(fresh.path()) == read(&committed_folder()),
            "{name} is stale: run `cargo xtask proto`"
        );
    }
}
