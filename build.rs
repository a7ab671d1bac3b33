//! Rebuilds when a file joins or leaves the catalogue, which `include_dir!` cannot notice.

fn main() {
    println!("cargo::rerun-if-changed=workloads");
    println!("cargo::rerun-if-changed=nemeses");
    println!("cargo::rerun-if-changed=adapters");
}
