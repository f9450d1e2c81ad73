//! These folders are built into the binary, so a file that is added to one must cause a rebuild.

fn main() {
    for folder in ["scenarios", "topologies", "themes", "ignition"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
