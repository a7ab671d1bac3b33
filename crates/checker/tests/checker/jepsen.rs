//! Histories in Jepsen's format: what its checker finds, what it misses, and what it permits.

use std::io::Cursor;

use ackaudit_checker::Anomaly::*;
use ackaudit_checker::history::{Error, Guarantee, Header, Reader};
use ackaudit_checker::{self as checker, Status, Verdict};

use crate::story::{assert_anomalies, assert_breaks, assert_says, sentence};

pub fn read(text: impl AsRef<[u8]>) -> Result<(Header, Verdict), Error> {
    checker::check_reader(Reader::new("history", Cursor::new(text.as_ref().to_vec()))?)
}

pub fn check(text: &str) -> Verdict {
    read(text).unwrap().1
}

pub fn exit_code(text: &str) -> u8 {
    let (header, verdict) = read(text).unwrap();
    checker::judge(&header, &verdict).conclusion.exit_code()
}

/// Expands lines of `process type f value…`. A completion alone stands for a whole operation.
fn edn(lines: &[&str]) -> String {
    let expand = |line: &&str| {
        let [process, kind, f, value] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        format!("{{:process {process}, :type :{kind}, :f :{f}, :value {value}}}\n")
    };
    lines.iter().map(expand).collect()
}

/// The same, after values 1 to 3 were written to key 0, and read by process 9.
fn after_three(lines: &[&str]) -> String {
    let start = [
        "0 ok send [[:send 0 [0 1]] [:send 0 [1 2]] [:send 0 [3 3]]]",
        "9 ok poll [[:poll {0 [[0 1] [1 2] [3 3]]}]]",
    ];
    edn(&start) + &edn(lines)
}

#[track_caller]
fn assert_legal(text: &str) {
    assert_anomalies(&check(text), &[]);
    assert_eq!(exit_code(text), 0, "{:?}", check(text).reasons);
}

#[test]
fn a_history_passes_when_all_that_was_acknowledged_was_read() {
    assert_legal(&after_three(&["1 fail send [[:send 0 4]]", "1 info send [[:send 0 5]]"]));
    assert_eq!(check(&after_three(&[])).status(Guarantee::Live), Status::Untested);
}

#[test]
fn an_unread_record_is_lost_below_the_last_offset_read_and_unknown_beyond_it() {
    let beyond = after_three(&["1 ok send [[:send 0 [4 4]]]"]);
    assert_anomalies(&check(&beyond), &[]);
    assert_eq!(exit_code(&beyond), 3);

    let below = after_three(&["1 ok send [[:send 0 [2 4]]]", "9 ok subscribe [0]"]);
    assert_eq!(exit_code(&below), 1);
    assert_eq!(
        sentence(&check(&below), LostWrite),
        "value 4 was acknowledged at offset 2 of key 0; no successful poll returned it, though \
         process 9 read value 3, which comes after it, at offset 3"
    );
}

#[test]
fn values_are_unique_only_within_a_key_and_may_be_anything() {
    let verdict = check(&edn(&[
        "0 ok send [[:send :x [0 :a]] [:send \"y\" [0 :a]] [:send :x [1 -7]]]",
        "1 ok poll [[:poll {\"y\" [[0 :a]], :x [[1 -7]]}]]",
    ]));
    assert_says(&verdict, LostWrite, "value :a was acknowledged at offset 0 of key :x");
    assert_says(&verdict, LostWrite, "read value -7");
}

#[test]
fn a_later_read_from_the_start_that_passes_a_record_over_shows_it_lost() {
    let reread = "1 ok poll [[:poll {0 [[1 2] [3 3]]}]]";
    let from_start = "1 ok assign [0], :seek-to-beginning? true";
    let verdict = check(&after_three(&[from_start, reread]));
    assert_anomalies(&verdict, &[(LostWrite, 1), (PollSkip, 1)]);
    assert_says(&verdict, LostWrite, "process 1 later read from the start to offset 3 without it");

    assert_legal(&after_three(&["1 ok assign [0]", reread]));
    // The failed poll may have taken the first record without reporting it.
    assert_legal(&after_three(&[from_start, "1 fail poll [[:poll]]", reread]));
    let still_there = after_three(&[from_start, reread, "2 ok poll [[:poll {0 [[0 1]]}]]"]);
    assert_anomalies(&check(&still_there), &[(PollSkip, 1)]);
}

#[test]
fn a_transaction_of_unknown_outcome_is_torn_when_half_of_it_is_passed_over() {
    let history = |read: &str| {
        edn(&[
            "0 invoke txn [[:send 0 1] [:send 1 1]]",
            "0 info txn [[:send 0 1] [:send 1 1]]",
            "1 ok send [[:send 1 [5 2]]]",
            &format!("2 ok poll [[:poll {read}]]"),
        ])
    };
    assert_legal(&history("{1 [[5 2]]}"));
    assert_legal(&history("{0 [[0 1]], 1 [[0 1] [5 2]]}"));
    let verdict = check(&history("{0 [[0 1]], 1 [[5 2]]}"));
    assert_anomalies(&verdict, &[(TornTransaction, 1)]);
    assert_says(&verdict, TornTransaction, "the transaction of line 1 has an unknown outcome");
}

#[test]
fn half_a_transaction_that_may_lie_ahead_is_unknown() {
    let half =
        after_three(&["1 info txn [[:send 1 1] [:send 0 4]]", "2 ok poll [[:poll {1 [[0 1]]}]]"]);
    assert_anomalies(&check(&half), &[]);
    assert_eq!(exit_code(&half), 3);

    let overtaken =
        edn(&["1 info txn [[:send 1 1] [:send 1 2]]", "2 ok poll [[:poll {1 [[1 2]]}]]"]);
    assert_anomalies(&check(&overtaken), &[(TornTransaction, 1)]);
}

#[test]
fn the_offsets_of_an_unknown_transaction_count_once_part_of_it_is_read() {
    let unknown = "1 info txn [[:send 1 [0 1]] [:send 0 [3 4]]]";
    assert_legal(&after_three(&[unknown]));
    let verdict = check(&after_three(&[unknown, "2 ok poll [[:poll {1 [[0 1]]}]]"]));
    assert_anomalies(&verdict, &[(LostWrite, 1), (TornTransaction, 1), (InconsistentOffsets, 1)]);
}

#[test]
fn a_value_that_nobody_had_sent_is_a_phantom() {
    let (poll, send) = ("1 ok poll [[:poll {0 [[4 4]]}]]", "2 ok send [[:send 0 [4 4]]]");
    assert_anomalies(&check(&after_three(&[poll])), &[(Phantom, 1)]);
    assert_anomalies(&check(&after_three(&[poll, send])), &[(Phantom, 1)]);
    assert_legal(&after_three(&["2 invoke send [[:send 0 4]]", poll, send]));
    assert_legal(&after_three(&["2 invoke send [[:send 0 4]]", poll]));
}

#[test]
fn a_failed_write_must_not_be_read() {
    for failed in ["2 fail send [[:send 0 4]]", "2 fail txn [[:send 0 [4 4]] [:poll]]"] {
        let verdict = check(&after_three(&[failed, "1 ok poll [[:poll {0 [[4 4]]}]]"]));
        assert_anomalies(&verdict, &[(AbortedRead, 1)]);
        assert_breaks(&verdict, &[Guarantee::Isolated]);
    }
}

#[test]
fn a_transaction_must_not_read_its_own_write() {
    let own = edn(&["0 ok txn [[:send 0 [0 1]] [:poll {0 [[0 1]]}]]"]);
    assert_anomalies(&check(&own), &[(PrecommittedRead, 1)]);
}

#[test]
fn offsets_and_values_must_match_one_to_one() {
    let twice = after_three(&["9 ok poll [[:poll {0 [[4 1]]}]]"]);
    assert_anomalies(&check(&twice), &[(Duplicate, 1)]);
    let shared = edn(&["0 ok send [[:send 0 [7 1]]]", "1 ok send [[:send 0 [7 2]]]"]);
    assert_anomalies(&check(&shared), &[(InconsistentOffsets, 1)]);
}

#[test]
fn one_process_s_sends_must_ascend() {
    let history = edn(&["0 ok send [[:send 0 [5 1]]]", "0 ok send [[:send 0 [4 2]]]"]);
    assert_anomalies(&check(&history), &[(ReorderedSend, 1)]);
}

#[test]
fn between_operations_only_a_subscriber_may_skip_or_rewind() {
    let history = |how: &str, between: &str| {
        let (first, last) = ("1 ok poll [[:poll {0 [[0 1]]}]]", "1 ok poll [[:poll {0 [[3 3]]}]]");
        after_three(&[&format!("1 ok {how} [0]"), first, between, last, last])
    };
    assert_legal(&history("subscribe", "1 ok poll [[:poll {}]]"));
    let assigned = check(&history("assign", "1 ok assign [0 1]"));
    assert_anomalies(&assigned, &[(PollSkip, 1), (NonmonotonicPoll, 1)]);
    for moved in ["1 ok assign [1]", "1 info assign [0]", "1 info crash nil"] {
        assert_anomalies(&check(&history("assign", moved)), &[(NonmonotonicPoll, 1)]);
    }
}

#[test]
fn a_seek_counts_though_only_the_invocation_asks_for_it() {
    let seek = ["9 invoke assign [0], :seek-to-beginning? true", "9 ok assign [0]"];
    assert_legal(&(after_three(&seek) + &edn(&["9 ok poll [[:poll {0 [[0 1]]}]]"])));
}

#[test]
fn within_an_operation_only_a_rebalance_excuses_a_move() {
    let polls = "1 ok poll [[:poll {0 [[0 1]]}] [:poll {0 [[3 3] [3 3]]}]]";
    let history = |polls: &str| after_three(&["1 ok subscribe [0]", polls]);
    assert_anomalies(&check(&history(polls)), &[(PollSkip, 1), (NonmonotonicPoll, 1)]);
    assert_legal(&history(&format!("{polls}, :rebalance-log [{{:type :revoked, :keys [0]}}]")));
}

#[test]
fn a_failed_operation_s_reads_are_to_be_repeated() {
    let history = |next: &str| {
        let (first, failed) =
            ("1 ok poll [[:poll {0 [[0 1]]}]]", "1 fail txn [[:poll {0 [[1 2]]}]]");
        after_three(&[first, failed, &format!("1 ok poll [[:poll {{0 [{next}]}}]]")])
    };
    assert_legal(&history("[1 2] [3 3]"));
    assert_anomalies(&check(&history("[3 3]")), &[(PollSkip, 1)]);
}

#[test]
fn a_cycle_with_a_write_is_reported_and_breaks_nothing() {
    // Transaction 1 wrote first, and can have read key 1 after transaction 0 committed.
    let history = edn(&[
        "0 invoke txn [[:send 0 2] [:send 1 1]]",
        "1 invoke txn [[:send 0 1] [:poll]]",
        "0 ok txn [[:send 0 [1 2]] [:send 1 [0 1]]]",
        "1 ok txn [[:send 0 [0 1]] [:poll {1 [[0 1]]}]]",
        "2 ok poll [[:poll {0 [[0 1] [1 2]]}]]",
    ]);
    assert_anomalies(&check(&history), &[(G1c, 1)]);
    assert_eq!(exit_code(&history), 0);
}

#[test]
fn a_cycle_of_reads_alone_breaks_isolated() {
    // Whichever of the three committed first had read a write that was not yet committed. The read
    // by 0 of value 1 is followed by another of the same key, which must not hide it.
    let history = edn(&[
        "0 invoke txn [[:send 0 1] [:poll]]",
        "1 invoke txn [[:send 1 1] [:poll]]",
        "2 invoke txn [[:send 2 1] [:poll]]",
        "3 ok txn [[:send 2 [1 2]]]",
        "0 ok txn [[:send 0 [0 1]] [:poll {2 [[0 1] [1 2]]}]]",
        "1 ok txn [[:send 1 [0 1]] [:poll {0 [[0 1]]}]]",
        "2 ok txn [[:send 2 [0 1]] [:poll {1 [[0 1]]}]]",
    ]);
    let verdict = check(&history);
    assert_anomalies(&verdict, &[(G1c, 1), (PrecommittedRead, 1)]);
    assert_breaks(&verdict, &[Guarantee::Isolated]);
    assert_says(&verdict, PrecommittedRead, "3 transactions each come before the next");
}

#[test]
fn a_cut_off_history_keeps_only_the_losses_that_need_no_later_read() {
    let cut = |polls: &str| {
        let sends = "0 ok send [[:send 0 [0 1]] [:send 0 [1 2]] [:send 0 [2 3]]]";
        edn(&[sends, &format!("1 ok poll [[:poll {{0 {polls}}}]]")]) + "{:process 1, :ty"
    };
    assert_eq!(exit_code(&cut("[[0 1] [1 2] [2 3]]")), 3);
    assert_eq!(exit_code(&cut("[[2 3]]")), 3);
    assert_eq!(check(&cut("[[0 1] [2 3]]")).count(LostWrite), 1);
}

#[test]
fn whatever_else_clojure_prints_is_stepped_over() {
    let noise = r#"
        ; a comment
        #_{:type :ok, :process 1, :f :poll, :value [[:poll {0 [[9 9]]}]]}
        {:type :info, :process :nemesis, :f :start-partition, :value [:isolated {"n1" #{"n2"}}]}
        {:type :ok, :process 3, :f :debug-topic-partitions, :value {0 {:leader 1, :lag ##Inf}}}
        #jepsen.history.Op{:value ([:poll {0 [(0 1) [1N +2] [nil 3]]}] [:poll nil]), :time -1,
          :f :poll, :process 1, :type :ok, :at #inst "2024-01-01", :ratio 1/2, "text" \},
          :exception #error {:via [{:type java.io.IOException, :message "a \"}\" here"}],
            :data #:kafka{:client #object[Foo 0x1f "Foo@1"], :re #"\d+", :var #'foo/bar}}}
    "#;
    let history = after_three(&[]) + noise;
    assert_legal(&history);
    assert_eq!(check(&history).tally.polled, 6);
    assert_eq!(check(&format!("[{history}]")), check(&history));
    assert_eq!(exit_code(&format!("[{history}")), 3);
}
