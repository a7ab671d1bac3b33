//! The report that is committed in `results/`.

use std::path::Path;

use ackaudit::report::{self, Results};

#[test]
fn the_committed_report_is_rendered_from_its_json_and_fits_its_size_limits() {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("results");
    let files = report::read_published(&directory).unwrap();
    let results = Results::load(&directory.join("results.json")).unwrap();
    for (name, rendered) in report::documents(&results).unwrap() {
        let is_current = files.get(&name) == Some(&rendered);
        assert!(is_current, "results/{name} is stale: run `ackaudit report --republish results`");
    }
    assert!(files.values().map(String::len).sum::<usize>() < 5_000_000);
    assert!(files["README.md"].len() < 40_000 && files["index.html"].len() < 40_000);
}
