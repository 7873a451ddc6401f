//! The `candlint` program.

/// A check makes many small allocations on every core, and this serves them faster.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    candlint::main()
}
