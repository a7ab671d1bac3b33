//! Any events, however senseless, give a verdict whose evidence quotes them, and a readable export.
//!
//! Mutated text seldom parses, so this reaches further into the checker than `history` does.
#![no_main]

use std::io::Cursor;

use ackaudit::checker;
use ackaudit::history::*;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&kind, data)) = data.split_first() else { return };
    let topic = |output| Topic { name: "topic".to_owned(), output };
    let result = pick(kind, [Product::Records, Product::Effects, Product::Outputs]);
    let topics = vec![topic(false), topic(result == Product::Outputs)];
    let header = Header { result, topics, imported: kind >= 192, ..Header::default() };
    let events = data.as_chunks().0.iter().map(event);
    let entries: Vec<_> = (0..).zip(events).map(|(t, event)| Entry { t, event }).collect();

    let verdict = checker::check(&header, (0..).zip(entries.iter().cloned()));
    for evidence in verdict.anomalies.values().flat_map(|finding| &finding.evidence) {
        assert!(!evidence.proof.is_empty(), "{}", evidence.sentence);
        evidence.proof.iter().for_each(|cited| assert_eq!(cited.entry.t, cited.line));
    }
    let mut edn = Vec::new();
    write_edn(&header, &entries, &mut edn).unwrap();
    Reader::new("export", Cursor::new(edn)).and_then(checker::check_reader).unwrap();
});

fn pick<T: Copy, const N: usize>(byte: u8, choices: [T; N]) -> T {
    choices[usize::from(byte) % N]
}

/// Numbers are small, so that events meet.
fn event(&[kind, who, what, at, extra]: &[u8; 5]) -> Event {
    use {Action::*, Stage::*};
    let (process, txn) = (u32::from(who & 3), u64::from(who >> 2 & 7));
    let (id, topic, partition) =
        (u64::from(what & 7), u16::from(what >> 3 & 1), i32::from(what >> 4 & 1));
    let offset = if at == 255 { Offset::MAX } else { Offset::from(at & 15) };
    let (flag, present) = (extra & 1 == 1, extra & 2 == 0);
    let (record, inside) = (present.then_some(id), Some(txn).filter(|txn| *txn > 0));
    let decision = pick(extra, [Decision::Commit, Decision::Abort]);
    let outcome = pick(extra >> 2, [Outcome::Ok, Outcome::Failed, Outcome::Unknown]);
    let state = pick(extra >> 2, [Visibility::Committed, Visibility::Aborted, Visibility::Open]);
    let stage = pick(extra, [FlowedBefore, Landed, Healed, FlowedAfter, CaughtUp, ReadBack]);
    let role = pick(extra, [Role::Application, Role::Harness]);
    let action = pick(extra, [Isolate, Heal, Kill, Wipe, Crash, Stall, LoseResponse, DeliverLate]);
    let (text, stable) = (String::new(), Offset::from(extra & 15));
    match kind % 20 {
        0 => Event::Start { process, name: text.clone(), role, transactional_id: Some(text) },
        1 => Event::Initialized { process },
        2 => Event::Stop { process, how: pick(extra, [Exit::Closed, Exit::Killed]), error: None },
        3 => {
            let (partition, key) = (present.then_some(partition), flag.then_some(0));
            Event::Send { process, record: id, topic, partition, key, txn: inside }
        }
        4 => {
            let offset = present.then_some(offset);
            Event::Ack { process, record: id, topic, partition, offset, broker: flag.then_some(1) }
        }
        5 => Event::Fail { process, record: id, topic, error: text, never_left: flag },
        6 => Event::Assign { process, topic, partition },
        7 => Event::Revoke { process, topic, partition },
        8 => Event::Seek { process, topic, partition, offset },
        9 => Event::Poll { process, topic, partition, offset, record, corrupt: flag, txn: inside },
        10 => Event::Effect { process, record: id, topic, partition, offset, absorbed: flag },
        11 => {
            let (group, txn) = ((!present).then_some(text), inside);
            Event::Commit {
                process,
                topic,
                partition,
                offset,
                group,
                txn,
                automatic: flag,
                outcome,
            }
        }
        12 => Event::End { process, txn, decision },
        13 => Event::Ended { process, txn, decision, outcome, error: None },
        14 => Event::Fault { action, nodes: vec![1], process: Some(process), detail: text },
        15 if who == 0 => Event::Finished {},
        15 => Event::Proved { stage },
        16 => {
            let producer = inside.map(|txn| (txn.cast_signed(), process as i16));
            Event::Stored { topic, partition, offset, record, corrupt: flag, state, producer }
        }
        17 => {
            Event::PartitionEnd { topic, partition, read_to: offset, stable, log_end: txn as i64 }
        }
        18 => Event::Row { record: id, process, partition, offset },
        _ => Event::GroupOffset { topic, partition, offset },
    }
}
