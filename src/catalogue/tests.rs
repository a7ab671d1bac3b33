use super::*;
use crate::history::{Decision, Guarantee};

fn workload_error(text: &str) -> String {
    Workload::parse("mine.toml", text).unwrap_err().to_string()
}

fn nemesis_error(steps: &str) -> String {
    Nemesis::parse("mine.toml", &format!("description = 'x'\n{steps}")).unwrap_err().to_string()
}

#[test]
fn built_in_workloads_name_only_built_in_nemeses() {
    let nemeses: Vec<_> = Nemesis::built_in().unwrap().into_iter().map(|it| it.name).collect();
    for workload in Workload::built_in().unwrap() {
        let expected = workload.expect.iter().flat_map(|expect| &expect.nemeses);
        for name in expected.chain(workload.under.iter().flat_map(|under| &under.nemeses)) {
            assert!(name == "*" || nemeses.contains(name), "{}: {name}", workload.name);
        }
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_typed_or_saved() {
    let clean = "pattern = 'produce'\npromises = ['ordered']\n[application]\nkeys = 4\n\
                 reader = true\n[topic]\nmin.insync.replicas = 2\n";
    let messy = "\u{feff}pattern = 'Produce'\r\n\r\npromises = 'ordered'\r\n[application]\r\n\
                 keys = '4'\r\nreader = 'True'\r\n[topic]\r\n\"min.insync.replicas\" = \"2\"\r\n";
    for text in [clean, messy] {
        let workload = Workload::parse("mine.toml", text).unwrap();
        assert_eq!((workload.name.as_str(), workload.pattern), ("mine", Pattern::Produce));
        assert_eq!(workload.promises, [Guarantee::Ordered].into());
        assert_eq!((workload.application.keys, workload.application.reader), (4, true));
        assert_eq!(workload.topic["min.insync.replicas"].value, "2");
    }
}

#[test]
fn a_break_is_excused_only_on_the_releases_that_are_named() {
    let text = "pattern = 'produce'\n[[expect]]\nnemeses = '*'\nbreaks = 'ordered'\n\
                kafka = ['4.3', 4.10]";
    let workload = Workload::parse("mine.toml", text).unwrap();
    let is_excused =
        |version| !workload.expectations("none", ClientName::Java, version).breaks.is_empty();
    assert_eq!(["4.3", "4.3.2", "4.10.0-rc1"].map(is_excused), [true; 3]);
    assert_eq!(["4.1.0", "4.30.0", "5.3.0", ""].map(is_excused), [false; 4]);
}

#[test]
fn a_release_that_fixes_the_skipped_marker_has_no_expectation_of_it() {
    let workload = Workload::find("orders-inventory").unwrap();
    let is_excused = |version| {
        let expectations = workload.expectations("lose-commit-marker", ClientName::Java, version);
        !(expectations.breaks.is_empty() && expectations.may_break.is_empty())
    };
    assert_eq!(["4.3.0", "4.3.2", "4.4", "4.4.0"].map(is_excused), [true; 4]);
    assert_eq!(["4.2.2", "4.3.3", "4.3.10", "4.4.1"].map(is_excused), [false; 4]);
}

#[test]
fn every_built_in_expectation_names_its_anomalies_and_causes() {
    for workload in Workload::built_in().unwrap() {
        for expect in &workload.expect {
            let is_named = !expect.anomalies.is_empty() && !expect.causes.is_empty();
            assert!(is_named, "{}: {expect:?}", workload.name);
        }
    }
}

#[test]
fn mistakes_in_a_workload_are_named_with_their_line() {
    let cases = [
        ("patern = 'produce'", "mine.toml:1: unknown key \"patern\"; did you mean pattern?"),
        (
            "pattern = 'produce'\npromise = []",
            "mine.toml:2: unknown key \"promise\"; did you mean promises",
        ),
        (
            "pattern = 'produce'\n\npromises = ['atleast-once']",
            "mine.toml:3: `promises` cannot be \"atleast-once\"; did you mean at-least-once",
        ),
        ("pattern = 'produce'\n[producer]\nacks = all", "mine.toml:3: "),
        (
            "pattern = 'produce'\n[producer]\nlinger.ms = 1\n'linger.ms' = 2",
            "is also set at mine.toml:",
        ),
        ("pattern = 'produce'\n[application]\ninbox = 'id'", "mine.toml:3: unknown key \"inbox\""),
        ("pattern = 'produce'\n[[expect]]\nnemeses = ['loseack']", "did you mean lose-ack?"),
        (
            "pattern = 'produce'\n[[expect]]\nnemeses = '*'\nkafka = '4.4.x'",
            "mine.toml:4: `kafka` cannot be \"4.4.x\"; expected releases such as",
        ),
        (
            "pattern = 'produce'\n[[expect]]\nnemeses = '*'\nkafka = '4.4-4.3.9'",
            "the range ends before it starts",
        ),
        (
            "pattern = 'produce'\n[[expect]]\nnemeses = '*'\nbreaks = 'live'\nanomalies = 'duplicate'",
            "mine.toml:5: `anomalies` names \"duplicate\", which breaks none",
        ),
        (
            "pattern = 'produce'\n[[expect]]\nnemeses = '*'\ncauses = 'pol-hang'",
            "did you mean poll-hang?",
        ),
        ("", "mine.toml:1: `pattern` is missing"),
    ];
    for (text, expected) in cases {
        let error = workload_error(text);
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_step_that_could_not_work_is_refused() {
    let cases = [
        ("[[step]]\ndo = 'paws'", "mine.toml:3: `do` cannot be \"paws\""),
        ("[[step]]\ndo = 'kill'", "mine.toml:2: `nodes` is missing"),
        ("[[step]]\ndo = 'kill'\nnodes = 4", "mine.toml:4: `nodes` cannot be 4"),
        ("[[step]]\ndo = 'usurp'", "nothing to act on in a produce workload"),
        ("[[step]]\ndo = 'drop-unflushed'", "needs an earlier mark-disks"),
        ("[[step]]\ndo = 'refuse-writes'", "needs an earlier hold-writes"),
    ];
    for (text, expected) in cases {
        let error = nemesis_error(text);
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn every_nemesis_round_trips_through_toml() {
    let triggers = "description = 'A \"quoted\" text'\ndeadline = '1500ms'\n\
                    [[step]]\ndo = 'delay-request'\napi = 'end-txn'\nduration = '2s'\n\
                    instance = 2\noccurrence = 3\npatterns = 'mix'\n\
                    [[step]]\ndo = 'cut'\nnodes = [1, 'controller']\nfrom = 'follower-2'";
    let own = Nemesis::parse("mine.toml", triggers).unwrap();
    for nemesis in Nemesis::built_in().unwrap().into_iter().chain([own]) {
        let text = nemesis.to_toml();
        assert_eq!(Nemesis::parse("other.toml", &text).expect(&text), nemesis, "{text}");
    }
}

#[test]
fn steps_from_reuses_steps_with_other_parameters() {
    let [abort, commit] =
        ["lose-abort-marker", "lose-commit-marker"].map(|name| Nemesis::find(name).unwrap());
    let stop = |decision, then| Step::from(ClientFault::Stop { decision, then: Some(then) });
    assert!(abort.steps.iter().any(|it| it.step == stop(Decision::Abort, Decision::Commit)));
    assert!(commit.steps.iter().any(|it| it.step == stop(Decision::Commit, Decision::Abort)));
    assert_eq!(abort.steps.len(), commit.steps.len());
}

#[test]
fn errors_in_parameters_name_their_line() {
    let reuse = "patterns = 'transact'\nsteps_from = 'lose-abort-marker'\n";
    for (text, expected) in [
        (format!("{reuse}[parameters]\ndecision = 'maybe'"), "mine.toml:5: `decision` cannot be"),
        (format!("{reuse}[parameters]\nother = 1"), "mine.toml:5: `other` is not a parameter"),
        (format!("{reuse}[[step]]\ndo = 'heal'"), "mine.toml:3: `steps_from` cannot be combined"),
        ("steps_from = 'kill-leeder'".to_owned(), "did you mean kill-leader"),
        ("steps_from = 'lose-commit-marker'".to_owned(), "has no steps of its own"),
        ("[[step]]\ndo = 'kill'\nnodes = '$victim'".to_owned(), "mine.toml:4: there is no param"),
    ] {
        let error = nemesis_error(&text);
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn deep_nesting_is_refused_without_overflowing_the_stack() {
    let dotted = format!("pattern = 'produce'\n[topic]\n{}b = 1", "a.".repeat(100_000));
    assert!(workload_error(&dotted).starts_with("mine.toml:"));
    assert!(
        workload_error(&format!("promises = {}", "[".repeat(100_000))).starts_with("mine.toml:1")
    );
}

#[test]
fn an_unknown_name_lists_the_near_matches() {
    let error = Nemesis::find("kill-leeder").unwrap_err().to_string();
    assert!(error.contains("did you mean kill-leader"), "{error}");
}

#[test]
fn overrides_need_a_known_section() {
    let set = |assignment: &str| Overrides::parse(&[assignment.to_owned()]);
    assert_eq!(set("producer.acks = 1").unwrap().flat()["producer.acks"], "1");
    assert!(set("prodcer.acks=1").unwrap_err().to_string().contains("did you mean producer?"));
    assert!(set("producer.acks").unwrap_err().to_string().contains("SECTION.KEY=VALUE"));
}
