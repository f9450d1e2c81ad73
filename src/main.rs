use std::process::ExitCode;

/// Loading thousands of files on several threads is mostly allocation, and glibc grows its arenas a page at a time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> color_eyre::Result<ExitCode> {
    color_eyre::install()?;
    Ok(stepdeck::run(std::env::args_os()))
}
