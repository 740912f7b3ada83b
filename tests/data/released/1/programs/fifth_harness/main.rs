//! `flicker`, with one more harness.

mod quill;

fn main() -> std::process::ExitCode {
    flicker::main(flicker::harnesses().with(std::sync::Arc::new(quill::Quill)))
}
