//! The `stepdeck` binary. All of its work is done by the library.

use std::process::ExitCode;

/// Loading thousands of files on several threads is mostly allocation. The allocator of glibc is
/// slow at that, since it grows its arenas a page at a time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> color_eyre::Result<ExitCode> {
    color_eyre::install()?;
    Ok(stepdeck::run(std::env::args_os()))
}
