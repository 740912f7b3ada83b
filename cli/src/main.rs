//! The entry point of the `flicker` binary.

fn main() -> std::process::ExitCode {
    flicker::main(flicker::harnesses())
}
