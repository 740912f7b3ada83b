//! The `flicker` binary again, since Cargo builds a package's own binaries for its tests, and no
//! other's.

fn main() -> std::process::ExitCode {
    flicker::main(flicker::harnesses())
}
