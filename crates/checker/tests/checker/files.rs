//! Histories as files: written, killed, cut, resaved, mistyped and oversized.

use std::fs;
use std::path::Path;

use ackaudit_checker::history::{
    self, Event, MAX_FILE_BYTES, MAX_LINE_BYTES, MAX_NESTING, Reader, Writer,
};
use ackaudit_checker::{self as checker, Verdict};
use tempfile::tempdir;

use crate::jepsen::{exit_code, read};
use crate::story::Slot::Has;
use crate::story::Story;

const SEND: &str = "{:type :ok, :process 0, :f :send, :value [[:send 0 [0 1]]]}\n";
const POLL: &str = "{:type :ok, :process 0, :f :poll, :value [[:poll {0 [[0 1]]}]]}\n";

fn story(records: u64) -> Story {
    let mut story = Story::new();
    (1..=records).for_each(|id| _ = story.write(1, id, id as i64 - 1));
    story.log(&(2..=records).map(Has).collect::<Vec<_>>()).finish().clone()
}

fn writer(path: &Path, story: &Story) -> Writer {
    let mut writer = Writer::create(path, &story.header).unwrap();
    story.entries().iter().for_each(|(_, entry)| writer.write(entry).unwrap());
    writer
}

fn jsonl(story: &Story) -> String {
    let directory = tempdir().unwrap();
    let path = directory.path().join("history.jsonl");
    writer(&path, story).finish().unwrap();
    fs::read_to_string(path).unwrap()
}

#[track_caller]
fn assert_refused(text: &str, line: Option<u64>, cause: &str) {
    let error = read(text).unwrap_err();
    assert!(error.cause.contains(cause), "{error}");
    assert_eq!(error.line, line, "{error}");
}

#[test]
fn a_history_reads_back_as_written_plain_or_compressed() {
    let (directory, story) = (tempdir().unwrap(), story(5000));
    for name in ["history.jsonl", "history.jsonl.zst"] {
        let path = directory.path().join(name);
        writer(&path, &story).finish().unwrap();
        let reader = Reader::open(&path).unwrap();
        assert_eq!(reader.header(), &story.header);
        assert!(reader.map(Result::unwrap).eq(story.entries()));
        assert!(Writer::create(&path, &story.header).is_err(), "it overwrote {name}");
    }
}

#[test]
fn histories_can_be_read_from_every_thread_of_a_pool_at_once() {
    let text = jsonl(&story(2000));
    let counts = rayon::broadcast(|_| read(&text).unwrap().1.tally.sent);
    assert!(counts.iter().all(|sent| *sent == 2000));
}

#[test]
fn the_format_leaves_absent_fields_out() {
    let text = jsonl(&story(1));
    assert!(text.starts_with(r#"{"ackaudit_history":3,"#));
    assert_eq!(
        text.lines().nth(1).unwrap(),
        r#"{"t":1998,"send":{"process":1,"record":1,"topic":0,"partition":0}}"#
    );
}

#[test]
fn a_verdict_survives_json_but_for_its_lists_of_records() {
    let mut verdict = story(3).verdict();
    let json = serde_json::to_value(&verdict).unwrap();
    verdict.anomalies.values_mut().for_each(|finding| finding.records.clear());
    assert_eq!(serde_json::from_value::<Verdict>(json).unwrap(), verdict);
}

#[test]
fn secrets_never_reach_the_file() {
    let mut story = story(1);
    story.set("producer.sasl.password", "hunter2");
    story.header.overrides = story.header.settings.clone();
    story.header.rerun = "ackaudit run --set producer.sasl.password=hunter2".into();
    assert!(!jsonl(&story).contains("hunter2"));
}

#[test]
fn a_killed_run_leaves_all_that_it_flushed() {
    let (directory, mut story) = (tempdir().unwrap(), story(100));
    story.events.pop();
    for name in ["history.jsonl", "history.jsonl.zst"] {
        let path = directory.path().join(name);
        let mut writer = writer(&path, &story);
        writer.flush().unwrap();
        std::mem::forget(writer);
        assert!(Reader::open(&path).unwrap().map(Result::unwrap).eq(story.entries()));
        assert!(checker::check_file(&path).unwrap().1.cut_off);
    }
}

#[test]
fn a_history_cut_anywhere_after_its_header_is_checked_as_far_as_it_goes() {
    let text = jsonl(story(2).event(Event::NoProgress { control: false, detail: "é".into() }));
    let (body, finished) = (text.find('\n').unwrap(), text.find("\"finished\"").unwrap());
    for length in body..text.len() {
        let (_, verdict) = read(&text.as_bytes()[..length]).unwrap();
        assert!(verdict.cut_off || length > finished, "cut at {length}");
    }
}

#[test]
fn an_export_is_a_new_file_that_the_checker_reads() {
    let directory = tempdir().unwrap();
    let [from, to] = ["history.jsonl", "history.edn.zst"].map(|name| directory.path().join(name));
    writer(&from, &story(3)).finish().unwrap();
    history::export_edn(&from, &to).unwrap();
    let (header, verdict) = checker::check_file(&to).unwrap();
    assert!(header.imported);
    assert_eq!(verdict.count(checker::Anomaly::LostWrite), 1);
    assert_eq!(history::export_edn(&from, &to).unwrap_err().path, to);

    let whole = fs::read(&to).unwrap();
    fs::write(&to, &whole[..whole.len() - 1]).unwrap();
    assert!(checker::check_file(&to).unwrap().1.cut_off);
}

#[test]
fn files_may_be_saved_as_people_save_them() {
    for text in [jsonl(&story(3)), format!("{SEND}{POLL}")] {
        let outcome = |bytes: &[u8]| read(bytes).map(|(_, v)| (v.guarantees, v.tally)).unwrap();
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for variant in [
            text.replace('\n', "\r\n").into_bytes(),
            format!("\u{feff}{text}").into_bytes(),
            format!("\n \n{}", text.replace('\n', " \n\t\r\n")).into_bytes(),
            text.trim_end().into(),
            utf16,
        ] {
            assert_eq!(outcome(&variant), outcome(text.as_bytes()));
        }
    }
}

#[test]
fn a_file_with_no_operations_is_never_a_pass() {
    assert_refused("", None, "empty");
    assert_refused("\u{feff}\r\n", None, "empty");
    let nemesis = "{:type :info, :process :nemesis, :f :kill}";
    for text in ["[]", "; nothing", nemesis, r#"{"ackaudit_history":1}"#] {
        assert_eq!(exit_code(text), 3, "{text}");
    }
}

#[test]
fn a_bad_line_of_json_is_named() {
    let text = jsonl(&story(3));
    assert_refused(&text.replacen("\"ack\"", "\"akc\"", 1), Some(3), "did you mean \"ack\"?");
    assert_refused(&text.replacen("offset", "ofset", 1), Some(3), "did you mean \"offset\"?");
    assert_refused(&text.replacen("result", "reslt", 1), Some(1), "did you mean \"result\"?");
    assert_refused(&text.replacen("\"partition\":0}}", "", 1), Some(2), "EOF");
    assert_refused(&text.replacen("\"t\":1998,", "", 1), Some(2), "missing field `t`");
    assert_refused(&text.replacen("history\":3", "history\":4", 1), Some(1), "format version 4");
    assert_refused(r#"{"trials":[]}"#, Some(1), "this is no history");

    let long = jsonl(&story(5000));
    assert_refused(&(long.clone() + "oops"), Some(long.lines().count() as u64 + 1), "expected");
}

#[test]
fn a_bad_line_of_edn_is_named() {
    for (bad, cause) in [
        ("oops", "expected an operation"),
        ("{:type :okay, :process 0, :f :send}", "expected :invoke, :ok, :fail or :info"),
        ("{:type :ok, :f :send}", "expected an operation with :type, :process and :f"),
        ("{:type :ok, :process 0, :f :send, :value [[:snd 0 1]]}", "expected [:send key value]"),
        ("{:value [[:send 0 [x 1]]], :type :ok, :process 0, :f :send}", "expected an offset"),
        ("{:type :ok, :process 0, :f :send, :value []", "this map to be closed"),
        ("{:type :ok, :error [:timeout", "never closed"),
        ("{:type :ok, :error \"timeout}", "never closed"),
    ] {
        assert_refused(&format!("{SEND}\n{bad}\n{POLL}"), Some(3), cause);
    }
    assert_refused(&format!("{}{{:type :ok\n", SEND.repeat(20_000)), Some(20_001), "never closed");
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let nested = |depth: usize| {
        let extra = "[".repeat(depth) + &"]".repeat(depth);
        format!("{SEND}{POLL}{{:type :ok, :process 0, :f :other, :extra {extra}}}")
    };
    assert_eq!(exit_code(&nested(MAX_NESTING)), 0);
    assert_refused(&nested(MAX_NESTING + 1), Some(3), "levels of nesting");
    assert_refused(&"#_".repeat(100_000), Some(1), "levels of nesting");

    let endless = "x".repeat(MAX_LINE_BYTES);
    assert_refused(&format!("{SEND}{{:error \"{endless}\"}}"), Some(2), "limit of 16 MiB");
    assert_refused(&format!("{{\"ackaudit_history\":1}}\n\"{endless}\"\n"), Some(2), "limit of 16");

    let sparse = tempfile::NamedTempFile::new().unwrap();
    sparse.as_file().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert!(checker::check_file(sparse.path()).unwrap_err().cause.contains("at most 32 GiB"));
}
