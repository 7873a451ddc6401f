//! The `candlint` program.

fn main() -> std::process::ExitCode {
    candlint::main()
}
