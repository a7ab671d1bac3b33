//! What a broker is waiting for: a time, another node's answer, or a change to a partition.
//! Each comes with the code that carries on from there.

use std::any::Any;
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::Broker;
use crate::group::Group;
use crate::latency::Delay;
use crate::message::{BrokerCall, CallId, ControllerCall, Envelope, Message, Responder};
use crate::metadata::PartitionId;
use crate::{CONTROLLER, Error, NodeId, Result, Time};

/// The pause before a failed call to another node is repeated.
pub const RETRY_BACKOFF: Duration = Duration::from_millis(50);

type Answer = Result<Box<dyn Any + Send>>;
type OnTime = Box<dyn FnOnce(&mut Broker) + Send>;
type OnAnswer = Box<dyn FnOnce(&mut Broker, Answer) + Send>;
/// Is told whether time is up, and says whether it has finished.
type Attempt = Box<dyn FnMut(&mut Broker, bool) -> bool + Send>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timer(Time, u64);

#[derive(Default)]
pub struct Scheduler {
    serial: u64,
    timers: BTreeMap<Timer, OnTime>,
    calls: FxHashMap<u64, Call>,
    waits: FxHashMap<u64, Wait>,
    watchers: FxHashMap<PartitionId, Vec<u64>>,
    changed: VecDeque<PartitionId>,
}

struct Call {
    to: NodeId,
    timeout: Timer,
    then: OnAnswer,
}

struct Wait {
    partitions: Vec<PartitionId>,
    timeout: Timer,
    attempt: Attempt,
}

impl Scheduler {
    fn get_next_deadline(&self) -> Time {
        self.timers.first_key_value().map_or(Time::MAX, |(timer, _)| timer.0)
    }

    fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }
}

impl Broker {
    pub fn deadline(&self) -> Time {
        let group_deadline = self.groups.get_next_deadline().map_or(Time::MAX, |(time, _)| *time);
        self.scheduler.get_next_deadline().min(group_deadline)
    }

    /// Runs the earliest timer, or the earliest timeout of a group.
    pub fn tick(&mut self, now: Time) {
        self.now = now;
        let timer_deadline = self.scheduler.get_next_deadline();
        let group = self.groups.get_next_deadline().filter(|(time, _)| *time < timer_deadline);
        if let Some((_, key)) = group.cloned() {
            self.update_group(&key, false, Group::handle_timeouts);
        } else if let Some((_, task)) = self.scheduler.timers.pop_first() {
            task(self);
        }
        self.settle();
    }

    pub fn after(
        &mut self,
        delay: Duration,
        task: impl FnOnce(&mut Self) + Send + 'static,
    ) -> Timer {
        let timer = Timer(self.now.saturating_add(delay), self.scheduler.next_serial());
        self.scheduler.timers.insert(timer, Box::new(task));
        timer
    }

    /// Runs `task` after a random `delay`, or synchronously if the broker has no latency.
    pub fn run_with_delay(&mut self, delay: Delay, task: impl FnOnce(&mut Self) + Send + 'static) {
        match self.latency.draw_delay(delay) {
            Duration::ZERO => task(self),
            duration => drop(self.after(duration, task)),
        }
    }

    pub fn after_backoff(&mut self, task: impl FnOnce(&mut Self) + Send + 'static) {
        self.after(RETRY_BACKOFF, task);
    }

    pub fn every(&mut self, period: Duration, task: fn(&mut Self)) {
        self.after(period, move |broker| {
            task(broker);
            broker.every(period, task);
        });
    }

    pub fn cancel(&mut self, timer: Timer) {
        self.scheduler.timers.remove(&timer);
    }

    /// A call that times out or loses its connection ends in `NetworkException`.
    pub fn call_broker<T: Send + 'static>(
        &mut self,
        to: NodeId,
        timeout: Duration,
        call: impl FnOnce(Responder<T>) -> BrokerCall,
        then: impl FnOnce(&mut Self, Result<T>) + Send + 'static,
    ) {
        self.call(to, timeout, |id, responder| Message::ToBroker(id, call(responder)), then);
    }

    pub fn call_controller<T: Send + 'static>(
        &mut self,
        timeout: Duration,
        call: impl FnOnce(Responder<T>) -> ControllerCall,
        then: impl FnOnce(&mut Self, Result<T>) + Send + 'static,
    ) {
        let message = |id, responder| Message::ToController(id, call(responder));
        self.call(CONTROLLER, timeout, message, then);
    }

    fn call<T: Send + 'static>(
        &mut self,
        to: NodeId,
        timeout: Duration,
        message: impl FnOnce(CallId, Responder<T>) -> Message,
        then: impl FnOnce(&mut Self, Result<T>) + Send + 'static,
    ) {
        let id = CallId { incarnation: self.incarnation, serial: self.scheduler.next_serial() };
        let timeout = self.after(timeout, move |broker| broker.fail_call(id.serial));
        let then = Box::new(move |broker: &mut Self, answer: Answer| {
            then(broker, answer.map(|any| *any.downcast().expect("responders are typed")));
        });
        self.scheduler.calls.insert(id.serial, Call { to, timeout, then });
        let (from, expires) = (self.id, timeout.0);
        let message = message(id, Responder::new(from, to, id, expires));
        self.outbox.push(Envelope { from, to, expires, message });
    }

    pub fn answer<T: Send + 'static>(&mut self, to: Responder<T>, answer: Result<T>) {
        self.outbox.push(to.answer(answer));
    }

    pub(super) fn finish_call(&mut self, serial: u64, incarnation: u32, answer: Answer) {
        if incarnation == self.incarnation
            && let Some(call) = self.scheduler.calls.remove(&serial)
        {
            self.cancel(call.timeout);
            (call.then)(self, answer);
        }
    }

    fn fail_call(&mut self, serial: u64) {
        self.finish_call(serial, self.incarnation, Err(Error::NetworkException));
    }

    pub(super) fn fail_calls_to(&mut self, node: NodeId) {
        let calls = self.scheduler.calls.iter().filter(|(_, call)| call.to == node);
        for serial in calls.map(|(serial, _)| *serial).collect::<Vec<_>>() {
            self.fail_call(serial);
        }
    }

    /// Calls `finish` once `ready` holds or the time is up. `ready` is tried now, and after every
    /// change to one of the partitions.
    pub fn wait<S: Send + 'static>(
        &mut self,
        partitions: Vec<PartitionId>,
        timeout: Duration,
        mut state: S,
        ready: fn(&Self, &mut S) -> bool,
        finish: impl FnOnce(&mut Self, S) + Send + 'static,
    ) {
        if ready(self, &mut state) {
            return finish(self, state);
        }
        let mut held = Some((state, finish));
        let attempt = Box::new(move |broker: &mut Self, expired: bool| {
            let done = held.take_if(|(state, _)| ready(broker, state) || expired);
            done.map(|(state, finish)| finish(broker, state)).is_some()
        });
        let serial = self.scheduler.next_serial();
        let timeout = self.after(timeout, move |broker| broker.attempt(serial, true));
        for partition in &partitions {
            self.scheduler.watchers.entry(*partition).or_default().push(serial);
        }
        self.scheduler.waits.insert(serial, Wait { partitions, timeout, attempt });
    }

    fn attempt(&mut self, serial: u64, expired: bool) {
        let Some(mut wait) = self.scheduler.waits.remove(&serial) else { return };
        if !(wait.attempt)(self, expired) {
            self.scheduler.waits.insert(serial, wait);
            return;
        }
        self.cancel(wait.timeout);
        for partition in wait.partitions {
            let watchers = self.scheduler.watchers.entry(partition).or_default();
            watchers.retain(|&other| other != serial);
        }
    }

    /// Notes that a partition's log, high watermark or leader changed.
    pub fn touch(&mut self, partition: PartitionId) {
        self.scheduler.changed.push_back(partition);
    }

    /// Tries whatever waits on the partitions that changed. Every event ends with this.
    pub fn settle(&mut self) {
        while let Some(partition) = self.scheduler.changed.pop_front() {
            for serial in self.scheduler.watchers.get(&partition).cloned().unwrap_or_default() {
                self.attempt(serial, false);
            }
        }
    }
}
