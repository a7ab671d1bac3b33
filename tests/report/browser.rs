//! The pages as Chromium lays them out. `ACKAUDIT_CHROMIUM` names it, if it is not `chromium`.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use ackaudit::report;
use serde::Deserialize;

use crate::histories::{Plot, header};
use crate::{RunDirectory, claims, services};

/// What `probe.html` measures in one page at one width.
#[derive(Debug, Deserialize)]
struct Measures {
    page: String,
    overflow: f64,
    scripts: usize,
    broken_images: usize,
    dark: bool,
    /// Left and right edges, where the page has such a thing.
    lost: Option<[f64; 2]>,
    trouble: Option<[f64; 2]>,
    smallest_label: Option<f64>,
    /// How far a label of the sequence diagram extends past the diagram.
    sequence_overflow: Option<f64>,
}

fn measure(site: &Path, pages: &[&String], dark: bool) -> Vec<Measures> {
    let probe = site.join("probe.html");
    let html = include_str!("probe.html").replace("PAGES", &serde_json::to_string(pages).unwrap());
    fs::write(&probe, html).unwrap();
    let profile = tempfile::tempdir().unwrap();
    let output = Command::new(env::var_os("ACKAUDIT_CHROMIUM").unwrap_or("chromium".into()))
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
        .args(["--disable-background-networking", "--disable-component-update"])
        .args(["--allow-file-access-from-files", "--dump-dom"])
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .arg(format!("--blink-settings=preferredColorScheme={}", u8::from(!dark)))
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .arg(probe)
        .output()
        .expect("Chromium should start");
    let dom = String::from_utf8(output.stdout).unwrap();
    let json = dom.split_once("<output>").and_then(|(_, rest)| rest.split_once("</output>"));
    let (json, _) = json.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    serde_json::from_str(json).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn pages_read_well_wide_and_narrow_light_and_dark() {
    let trials =
        [(header("acks-1", "isolate-leader"), Plot::Loss), (crate::safety::awkward(), Plot::Safe)];
    let (runs, site) = (RunDirectory::of(&trials), tempfile::tempdir().unwrap());
    services::save_run(&runs, &services::create_histories());
    claims::save_benchmark(&runs, &claims::create_benchmark("docker", [4e5, 2e5, 1e5]));
    let files = runs.site();
    report::publish(site.path(), &files).unwrap();
    let pages: Vec<_> = files.keys().filter(|name| name.ends_with(".html")).collect();
    for dark in [false, true] {
        let all = measure(site.path(), &pages, dark);
        assert_eq!(all.len(), pages.len() * 2);
        for it in all {
            assert!(it.overflow <= 0.0, "it scrolls sideways: {it:?}");
            assert_eq!((it.scripts, it.broken_images, it.dark), (0, 0, dark), "{it:?}");
            if it.page.contains("payments/crash-consumer") {
                assert!(it.sequence_overflow.unwrap() <= 0.0, "a label is clipped: {it:?}");
            }
            if it.page.contains("acks-1") {
                let (lost, cut) = (it.lost.unwrap(), it.trouble.unwrap());
                assert!(lost[1] - lost[0] > 50.0, "the loss is hard to see: {it:?}");
                let apart = (lost[0] - cut[0]).abs().max((lost[1] - cut[1]).abs());
                assert!(apart < (cut[1] - cut[0]) / 10.0, "it is not under its fault: {it:?}");
                assert!(it.smallest_label.unwrap() >= 11.0, "{it:?}");
            }
        }
    }
}
