fn main() -> std::process::ExitCode {
    flicker::main(flicker::harnesses())
}
