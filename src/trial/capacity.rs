//! Limits concurrent trials to the machine's cores, open files and threads, and to `--jobs`.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;
use std::thread::available_parallelism;

use rustix::process::{Resource, getrlimit, getuid};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::plan::{Planned, Round};
use crate::catalogue::{Error, Result};
use crate::context::{Options, ResourceUsage};

/// The CPU weight that one core runs without missing timers, beside the embedded broker or Kafka.
const EMBEDDED_WEIGHT_PER_CORE: u32 = if cfg!(debug_assertions) { 65 } else { 160 };
const KAFKA_WEIGHT_PER_CORE: u32 = 40;
/// Limits the load on a shared cluster, however many cores the machine has.
const MAX_SHARED_CLUSTER_WEIGHT: u32 = 60;
/// Even the smallest round has a cluster to observe, and on the embedded target one to run.
const MIN_ROUND_WEIGHT: u32 = 10;
/// A round's listeners and admin connections.
const ROUND_FILE_COUNT: u32 = 40;
/// Standard streams, the runtime, the Docker client, and histories that are being checked.
const RESERVED_FILE_COUNT: u32 = 48;
/// The progress display, and clients that are closing in the background.
const RESERVED_THREAD_COUNT: u32 = 16;
/// The runtime's workers, and the checker's threads for one history at a time.
const THREADS_PER_CORE: u32 = 5;
/// Stands for no limit, and leaves room for sums.
const UNLIMITED: u32 = 1 << 24;

/// Amounts of CPU weight, open files, threads and trials, indexed by the constants below.
type Amounts = [u32; 4];
const CPU: usize = 0;
const FILES: usize = 1;
const THREADS: usize = 2;
const TRIALS: usize = 3;

/// Rounds queue for it in order.
pub(super) struct Capacity {
    limits: Amounts,
    /// The part of each limit that is not available to rounds.
    reserved: Amounts,
    semaphores: [Arc<Semaphore>; 4],
    /// With `--records`, each round saturates the cores.
    is_unthrottled: bool,
}

impl Capacity {
    pub fn detect(options: &Options) -> Self {
        let core_count = available_parallelism().map_or(1, usize::from) as u32;
        let weight_per_core = match options.cluster.target.capabilities().is_in_process {
            true => EMBEDDED_WEIGHT_PER_CORE,
            false => KAFKA_WEIGHT_PER_CORE,
        };
        let is_shared = options.cluster.target.capabilities().is_shared;
        let max_weight = if is_shared { MAX_SHARED_CLUSTER_WEIGHT } else { UNLIMITED };
        let clamp = |limit: Option<u64>| limit.unwrap_or(u64::MAX).min(UNLIMITED.into()) as u32;
        let limits = [
            (weight_per_core * core_count).min(max_weight),
            clamp(getrlimit(Resource::Nofile).current),
            clamp(get_user_thread_limit()).min(clamp(read_cgroup_free_pids())),
            clamp(options.jobs.map(|jobs| jobs as u64)),
        ];
        let reserved =
            [0, RESERVED_FILE_COUNT, RESERVED_THREAD_COUNT + THREADS_PER_CORE * core_count, 0];
        Self::new(limits, reserved, options.records.is_some())
    }

    fn new(limits: Amounts, reserved: Amounts, is_unthrottled: bool) -> Self {
        let semaphores = std::array::from_fn(|index| {
            Arc::new(Semaphore::new(limits[index].saturating_sub(reserved[index]) as usize))
        });
        Self { limits, reserved, semaphores, is_unthrottled }
    }

    fn get_available(&self, index: usize) -> u32 {
        self.limits[index].saturating_sub(self.reserved[index])
    }

    /// Fails if a limit of the operating system is too low for the largest single trial.
    pub fn check_limits(&self, rounds: &[Round]) -> Result<()> {
        for (index, noun, command) in
            [(FILES, "open files", "ulimit -n"), (THREADS, "additional threads", "ulimit -u")]
        {
            let get_amount = |trial: &Planned| get_demand(std::slice::from_ref(trial))[index];
            let largest = rounds.iter().flat_map(|it| &it.trials).max_by_key(|it| get_amount(it));
            if let Some(trial) = largest.filter(|it| get_amount(it) > self.get_available(index)) {
                let cause = format!(
                    "the limit on {noun} is {}, and one trial of {} needs {}; raise the limit",
                    self.limits[index],
                    trial.header.workload,
                    get_amount(trial) + self.reserved[index]
                );
                return Err(Error::at(command, cause));
            }
        }
        Ok(())
    }

    /// Splits `round` into rounds that fit. A fault on the cluster is slow to repeat, so such a
    /// round may exceed the CPU limit, though no other.
    pub fn split(&self, round: Round) -> Vec<Round> {
        let Round { nemesis, seed, trials } = round;
        let first_limit = if nemesis.is_simultaneous() { FILES } else { CPU };
        let fits = |trials: &[Planned]| {
            let demand = get_demand(trials);
            !trials.iter().any(|trial| trial.factory.get_spec().is_exclusive)
                && (first_limit..=TRIALS).all(|index| demand[index] <= self.get_available(index))
        };
        let (mut rounds, mut remaining) = (Vec::new(), trials.as_slice());
        while !remaining.is_empty() {
            let counts = (2..=remaining.len()).take_while(|count| fits(&remaining[..*count]));
            let (taken, rest) = remaining.split_at(counts.last().unwrap_or(1));
            rounds.push(Round { nemesis: nemesis.clone(), seed, trials: taken.to_vec() });
            remaining = rest;
        }
        rounds
    }

    /// Waits until `round` fits beside the running rounds. Dropping the result frees its share.
    pub async fn acquire(&self, round: &Round) -> Vec<OwnedSemaphorePermit> {
        let mut demand = get_demand(&round.trials);
        if self.is_unthrottled {
            demand[CPU] = UNLIMITED;
        }
        let mut permits = Vec::new();
        for (index, semaphore) in self.semaphores.iter().enumerate() {
            let amount = demand[index].min(self.get_available(index));
            let permit = semaphore.clone().acquire_many_owned(amount).await;
            permits.push(permit.expect("the semaphore is never closed"));
        }
        permits
    }
}

/// Returns the resources that a round of `trials` needs.
fn get_demand(trials: &[Planned]) -> Amounts {
    let usage: ResourceUsage = trials.iter().map(|trial| trial.factory.get_spec().usage).sum();
    [
        usage.cpu_weight.max(MIN_ROUND_WEIGHT),
        usage.file_count + ROUND_FILE_COUNT,
        usage.thread_count,
        trials.len() as u32,
    ]
}

/// Returns how many more threads the user may create. The limit covers all the user's processes.
fn get_user_thread_limit() -> Option<u64> {
    let limit = getrlimit(Resource::Nproc).current?;
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let task_directories = processes.filter_map(|it| fs::metadata(it.path().join("task")).ok());
    // A `task` directory has a link from each thread, and two more.
    let own = task_directories.filter(|it| it.uid() == getuid().as_raw());
    Some(limit.saturating_sub(own.map(|it| it.nlink().saturating_sub(2)).sum()))
}

/// Returns how many more threads a container's control group allows, if it has a limit.
fn read_cgroup_free_pids() -> Option<u64> {
    let read_number = |name: &str| -> Option<u64> {
        fs::read_to_string(format!("/sys/fs/cgroup/{name}")).ok()?.trim().parse().ok()
    };
    Some(read_number("pids.max")?.saturating_sub(read_number("pids.current")?))
}
