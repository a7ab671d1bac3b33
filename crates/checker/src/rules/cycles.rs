//! `g0` and `g1c`: transactions that each come before the other. Kafka permits both, unless
//! every step is a read.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::isolation;
use crate::Anomaly;
use crate::facts::*;
use crate::findings::{Draft, Findings};
use crate::table::{Groups, Id, Table};
use crate::view::View;

/// A sentence spells out this many steps of a cycle.
const STEPS_SHOWN: usize = 4;

/// A later transaction's dependence on an earlier one.
#[derive(Clone, Copy)]
struct Edge {
    to: Id<Txn>,
    why: Why,
}

#[derive(Clone, Copy)]
enum Why {
    /// It wrote this, next in the partition.
    Wrote(Id<Spot>),
    Read(Id<Poll>),
}

impl Edge {
    fn is_read(&self) -> bool {
        matches!(self.why, Why::Read(_))
    }
}

/// Counts each knot of transactions once: `g0` if writes alone tie it, `g1c` if a read takes part.
pub fn cycles(view: &View, findings: &mut Findings) {
    let facts = view.facts;
    if facts.txns.rows().is_empty() {
        return;
    }
    let graph = dependencies(view, false);
    for kind in [Anomaly::G0, Anomaly::G1c] {
        let reads = kind == Anomaly::G1c;
        let follows = |edge: &Edge| reads || !edge.is_read();
        let knot = components(&facts.txns, &graph, follows);
        let mut reported = facts.txns.column(false);
        for (from, _) in facts.txns.iter() {
            let closes = |edge: &&Edge| edge.is_read() == reads && knot[edge.to] == knot[from];
            let Some(&edge) = graph[from].iter().find(closes) else { continue };
            if !std::mem::replace(&mut reported[knot[from]], true) {
                let inside = |edge: &Edge| follows(edge) && knot[edge.to] == knot[from];
                findings.add(kind, &[], || describe(view, &cycle(&graph, from, edge, inside)));
            }
        }
    }
}

/// Reports a `precommitted-read` for each group of transactions that reads alone tie together: one
/// of them committed first, and so it read another's write before that was committed.
pub fn find_read_cycles(view: &View, findings: &mut Findings) {
    let facts = view.facts;
    let graph = dependencies(view, true);
    // A read that is dirty by itself is already reported.
    let is_unreported_read = |edge: &Edge| match edge.why {
        Why::Read(poll) => {
            let poll = &facts.polls[poll];
            facts.is_application(poll.process) && isolation::classify(view, poll).is_none()
        }
        Why::Wrote(_) => false,
    };
    let component = components(&facts.txns, &graph, is_unreported_read);
    let mut is_reported = facts.txns.column(false);
    for (from, _) in facts.txns.iter() {
        let is_inside =
            |edge: &Edge| component[edge.to] == component[from] && is_unreported_read(edge);
        let Some(&edge) = graph[from].iter().find(|edge| is_inside(edge)) else { continue };
        if !std::mem::replace(&mut is_reported[component[from]], true) {
            findings.add(Anomaly::PrecommittedRead, &[], || {
                let conclusion = Draft::new("so one of them read a write before its commit");
                describe(view, &cycle(&graph, from, edge, is_inside)).then("; ", conclusion)
            });
        }
    }
}

/// Without `has_every_read`, the graph omits reads that a later read and the writes imply.
fn dependencies(view: &View, has_every_read: bool) -> Groups<Txn, Edge> {
    let facts = view.facts;
    let mut writer = facts.spots.column(None);
    let mut writes = facts.txns.column(false);
    let mut edges = Vec::new();
    for (log, _) in facts.logs.iter() {
        let mut previous = None;
        for &spot in view.order[log].iter().filter(|spot| view.in_log(**spot)) {
            let send = view.sender[spot].filter(|send| !view.doomed(*send));
            let Some(to) = send.and_then(|send| facts.sends[send].txn) else { continue };
            (writer[spot], writes[to]) = (Some(to), true);
            let from = previous.replace(to).filter(|from| *from != to);
            edges.extend(from.map(|from| (from, Edge { to, why: Why::Wrote(spot) })));
        }
    }
    // A run of reads needs only its last edge: the writes before it are already chained to that.
    let mut polls = facts.polls.iter().peekable();
    while let Some((id, poll)) = polls.next() {
        let (Some(to), Some(from)) = (poll.txn.filter(|txn| writes[*txn]), writer[poll.spot])
        else {
            continue;
        };
        let implied = polls.peek().is_some_and(|(_, next)| {
            let (here, there) = (&facts.spots[poll.spot], &facts.spots[next.spot]);
            next.txn == poll.txn
                && (there.log, there.offset > here.offset) == (here.log, true)
                && writer[next.spot].is_some_and(|writer| writer != to)
        });
        if from != to && (has_every_read || !implied) {
            edges.push((from, Edge { to, why: Why::Read(id) }));
        }
    }
    Groups::new(&facts.txns, edges.iter().copied())
}

/// Names each transaction's strongly connected component by one of its members. This is Tarjan's
/// algorithm with a stack of its own, since a chain can be millions of transactions long.
fn components(
    txns: &Table<Txn>,
    graph: &Groups<Txn, Edge>,
    follows: impl Fn(&Edge) -> bool,
) -> Table<Txn, Id<Txn>> {
    const UNVISITED: u32 = 0;
    const ASSIGNED: u32 = u32::MAX;
    let mut component = txns.column(Id::new(0));
    let mut low = txns.column(UNVISITED);
    let (mut visited, mut open, mut path) = (0, Vec::new(), Vec::new());
    // Edges mostly point to later transactions, so starting from the last keeps the path short.
    for (root, _) in txns.iter().rev() {
        let mut entering = Some(root).filter(|root| low[*root] == UNVISITED);
        loop {
            if let Some(node) = entering.take() {
                visited += 1;
                low[node] = visited;
                open.push(node);
                path.push((node, visited, 0));
            }
            let Some((node, number, next)) = path.last_mut() else { break };
            let node = *node;
            match graph[node].get(*next) {
                Some(edge) if !follows(edge) => *next += 1,
                Some(edge) if low[edge.to] == UNVISITED => entering = Some(edge.to),
                Some(edge) => {
                    low[node] = low[node].min(low[edge.to]);
                    *next += 1;
                }
                None => {
                    while low[node] == *number
                        && let Some(member) = open.pop()
                    {
                        (component[member], low[member]) = (node, ASSIGNED);
                    }
                    path.pop();
                }
            }
        }
    }
    component
}

/// The shortest cycle that starts with `first`, as each transaction and the edge that leaves it.
fn cycle(
    graph: &Groups<Txn, Edge>,
    start: Id<Txn>,
    first: Edge,
    inside: impl Fn(&Edge) -> bool,
) -> Vec<(Id<Txn>, Edge)> {
    let mut reached_by = FxHashMap::from_iter([(first.to, (start, first))]);
    let mut queue = VecDeque::from([first.to]);
    while let Some(node) = queue.pop_front().filter(|node| *node != start) {
        for edge in graph[node].iter().filter(|edge| inside(edge)) {
            reached_by.entry(edge.to).or_insert_with(|| {
                queue.push_back(edge.to);
                (node, *edge)
            });
        }
    }
    let back = |(from, _): &(Id<Txn>, Edge)| (*from != start).then(|| reached_by[from]);
    let mut steps: Vec<_> = std::iter::successors(Some(reached_by[&start]), back).collect();
    steps.reverse();
    steps
}

fn describe(view: &View, steps: &[(Id<Txn>, Edge)]) -> Draft {
    let facts = view.facts;
    let mut draft = Draft::new(format!("{} transactions each come before the next", steps.len()));
    for (index, (from, edge)) in steps.iter().take(STEPS_SHOWN).enumerate() {
        let (from, to) = (view.txn(*from), view.txn(edge.to));
        let step = match edge.why {
            Why::Wrote(spot) => {
                Draft::new(format!("{to} wrote at {}, after {from}", view.place(spot)))
                    .citing([view.final_witness(spot)])
            }
            Why::Read(poll) => {
                let Poll { seq, spot, .. } = facts.polls[poll];
                let (name, place) = (view.content(spot), view.place(spot));
                Draft::new(format!("{to} read {name}, which {from} wrote at {place}")).citing([seq])
            }
        };
        draft = draft.then(if index == 0 { ": " } else { "; " }, step);
    }
    draft.then("; ", (steps.len() > STEPS_SHOWN).then(|| Draft::new("and so on")))
}
