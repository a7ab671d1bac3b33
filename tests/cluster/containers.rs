//! What the Docker and compose targets refuse, expose and leave behind.

use std::net::TcpListener;
use std::process::Command;
use std::time::{Duration, Instant};

use ackaudit::cluster::{self, BROKERS, Cluster, RejectedSetting, Spec, Target};
use rdkafka::producer::Producer;

use crate::commands::{assert_exit, build_command};
use crate::{
    DOCKER_LOCK, IDEMPOTENT, TIMEOUT, build_settings, build_spec, create_producer, create_topic,
    read_values, send_values, wait_until,
};

/// The lines that a `docker` command prints. No argument may contain a space.
pub fn run_docker(arguments: &str) -> Vec<String> {
    let output = Command::new("docker").args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect()
}

/// The containers and networks of all runs, and every volume, since an image's own bear no label.
pub fn list_resources() -> [Vec<String>; 3] {
    let lists = [
        "ps --all --quiet --filter label=ackaudit.owner",
        "network ls --quiet --filter label=ackaudit.owner",
        "volume ls --quiet",
    ];
    lists.map(run_docker)
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Docker"]
async fn a_missing_image_is_named_with_what_to_do() {
    // A registry on loopback that closes every connection.
    let registry = TcpListener::bind("127.0.0.1:0").unwrap();
    let image = format!("{}/kafka:absent", registry.local_addr().unwrap());
    std::thread::spawn(move || registry.incoming().for_each(drop));
    let absent = Spec { image: image.clone(), ..build_spec(Target::Docker) };
    let error = cluster::preflight(&absent).await.unwrap_err().to_string();
    assert!(error.contains(&image) && error.contains("--image"), "{error}");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Docker"]
async fn nightly_settings_that_kafka_refuses_or_ignores_are_bad_input() {
    let _guard = DOCKER_LOCK.lock().await;
    let before = list_resources();
    for (broker, features, cause) in [
        (&[("num.io.threads", "$(echo 2)")][..], &[][..], "$(echo 2)"),
        (&[("min.insync.replica", "2")], &[], "the nearest is min.insync.replicas"),
        (&[], &[("no.such.version", "1")], "no.such.version"),
    ] {
        let (broker, features) = (build_settings(broker), build_settings(features));
        let started =
            Cluster::start(&Spec { broker, features, ..build_spec(Target::Docker) }).await;
        let error = started.err().expect("the cluster should not start");
        assert!(error.is::<RejectedSetting>() && format!("{error:#}").contains(cause), "{error:#}");
    }
    assert_eq!(list_resources(), before);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Docker"]
async fn a_start_that_is_interrupted_leaves_nothing() {
    let _guard = DOCKER_LOCK.lock().await;
    let (before, spec) = (list_resources(), build_spec(Target::Docker));
    let start = tokio::spawn(async move { Cluster::start(&spec).await.map(drop) });
    wait_until("a container", async || list_resources()[0].len() > before[0].len()).await;
    start.abort();
    cluster::clean_own().await.unwrap();
    assert_eq!(list_resources(), before);
}

pub fn check_ports_are_on_loopback() {
    let ports = run_docker("ps --filter label=ackaudit.owner --format {{.Ports}}").join(", ");
    let published: Vec<&str> = ports.split(", ").filter(|port| port.contains("->")).collect();
    assert!(published.len() >= 6 && published.iter().all(|port| port.starts_with("127.0.0.1:")));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Docker"]
async fn nightly_clean_leaves_a_live_cluster_running() {
    let _guard = DOCKER_LOCK.lock().await;
    let cluster = Cluster::start(&build_spec(Target::Docker)).await.unwrap();
    assert!(cluster::clean().await.unwrap().live_runs >= 1);
    cluster.settle().await.unwrap();
    cluster.stop().await.unwrap();
}

/// Removes the compose cluster that a test brought up, however the test ends.
struct ComposeProject;

impl ComposeProject {
    const FILTER: &str = "--quiet --filter label=com.docker.compose.project=ackaudit";

    fn containers() -> Vec<String> {
        run_docker(&format!("ps --all {}", Self::FILTER))
    }
}

impl Drop for ComposeProject {
    fn drop(&mut self) {
        // Newest first, so that each host goes after the Kafka that shares its volumes.
        for container in Self::containers() {
            run_docker(&format!("rm --force --volumes {container}"));
        }
        for network in run_docker(&format!("network ls {}", Self::FILTER)) {
            run_docker(&format!("network rm {network}"));
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Docker"]
async fn nightly_the_compose_cluster_outlives_runs_and_guards_what_is_not_theirs() {
    let _guard = DOCKER_LOCK.lock().await;
    assert_eq!(ComposeProject::containers(), [""; 0], "take your compose cluster down first");
    let (_project, spec) = (ComposeProject, build_spec(Target::Compose));
    let first = Cluster::start(&spec).await.unwrap();
    assert_eq!(first.direct_bootstrap(), "127.0.0.1:19092,127.0.0.1:19093,127.0.0.1:19094");
    let error = Cluster::start(&spec).await.err().unwrap().to_string();
    assert!(error.contains("another run"), "{error}");

    create_topic(&first, "orders", 3, &[]).await;
    send_values(&create_producer(&first.bootstrap(), IDEMPOTENT), "orders", &["kept"]);
    assert_eq!(first.foreign_topics().await.unwrap(), ["orders"]);
    let mark = first.mark_disks(&["orders"]).await.unwrap();
    first.cut(&[(1, 0)]).await.unwrap();
    first.pause(&[0]).await.unwrap();
    first.kill(&BROKERS).await.unwrap();
    for error in [first.wipe(&[1]).await, first.drop_unflushed(&mark).await] {
        assert!(error.unwrap_err().to_string().contains("the topic orders"));
    }
    assert!(!first.damaged());

    // The first run ends as if it were killed, with its faults in force.
    drop(first);
    cluster::clean().await.unwrap();
    let other_image = Spec { image: "other/kafka:1".to_owned(), ..spec.clone() };
    let error = Cluster::start(&other_image).await.err().unwrap().to_string();
    assert!(error.contains(&format!("runs {}", spec.image)), "{error}");
    let second = Cluster::start(&spec).await.unwrap();
    assert_eq!(read_values(&second, "orders").await, ["kept"]);
    second.stop().await.unwrap();
    assert_eq!(ComposeProject::containers().len(), 8);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Docker"]
async fn nightly_only_a_small_run_leaves_its_topics_on_the_compose_cluster() {
    let _guard = DOCKER_LOCK.lock().await;
    assert_eq!(ComposeProject::containers(), [""; 0], "take your compose cluster down first");
    let (_project, directory) = (ComposeProject, tempfile::tempdir().unwrap());
    let image = build_spec(Target::Compose).image;
    for (workload, trials) in [("acks-all", 2), ("idempotent", 51)] {
        let options = format!("--workload {workload} --nemesis none --repeat {trials}");
        let arguments = format!("run --target compose --image {image} {options}");
        assert_exit(&build_command(&directory, &arguments).output().await.unwrap(), 0, workload);
    }

    let (client, deadline) =
        (create_producer("127.0.0.1:19092", IDEMPOTENT), Instant::now() + TIMEOUT);
    loop {
        let metadata = client.client().fetch_metadata(None, TIMEOUT).unwrap();
        let names = metadata.topics().iter().map(|topic| topic.name());
        let left: Vec<_> = names.filter(|name| name.starts_with("ackaudit-")).collect();
        if left.len() == 2 && left.iter().all(|name| name.starts_with("ackaudit-acks-all-")) {
            break;
        }
        assert!(Instant::now() < deadline, "the cluster has {left:?}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}
