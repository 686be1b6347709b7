//! A bare Tauri and React page, which the benchmarks hold the app against.

#[path = "../../../src-tauri/app/src/showing.rs"]
mod showing;

fn main() -> tauri::Result<()> {
    tauri::Builder::default()
        .on_page_load(showing::once_loaded)
        .run(tauri::generate_context!("tests/bench/empty/tauri.conf.json"))
}
