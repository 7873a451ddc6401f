//! The `candlint` program.

/// The global allocator. mimalloc is faster for a check's many small allocations on every core.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    candlint::main()
}
