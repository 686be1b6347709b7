//! Builds the UI before it is embedded, so that `cargo run` and `cargo install` are enough.

use std::{fs, process::Command};

const INPUTS: [&str; 5] = [
    "ui/src",
    "ui/index.html",
    "ui/package-lock.json",
    "ui/vite.config.ts",
    "src-tauri/app/capabilities",
];

fn main() {
    for path in INPUTS {
        println!("cargo:rerun-if-changed={path}");
    }
    if !tauri_build::is_dev() {
        build_ui();
    }
    let attributes = tauri_build::Attributes::new()
        .capabilities_path_pattern("src-tauri/app/capabilities/*.json");
    tauri_build::try_build(attributes).expect("tauri.conf.json or a capability was refused");
}

fn build_ui() {
    let modified = |path| fs::metadata(path).and_then(|file| file.modified()).ok();
    if modified("ui/node_modules/.package-lock.json") < modified("ui/package-lock.json") {
        npm(&["ci", "--include=dev"]);
    }
    npm(&["run", "build"]);
}

fn npm(args: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status = Command::new(program)
        .args(args)
        .current_dir("ui")
        .status()
        .expect("npm did not start. Install Node.js 20.19 or newer, then build again");
    assert!(status.success(), "`npm {}` failed in ui/", args.join(" "));
}
