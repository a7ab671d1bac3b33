//! A run touches only its own resources, and leaves none however it ends.

use std::sync::Arc;

use ackaudit::cluster::{Cluster, ExternalSpec, Spec, Target, describe_cluster};
use ackaudit::protocol::text;
use ackaudit_gateway::ConnectionConfig;
use kafka_protocol::messages::{DeleteTopicsRequest, ListGroupsRequest};
use rustix::process::Signal;

use crate::harness::{CONNECT, Inspector, RUNTIME, RunProcess, TestDirectory, lock_cores};
use crate::mock::{MockCluster, MockOptions};

fn start_shared_cluster() -> MockCluster {
    let cluster = MockCluster::start(MockOptions::default());
    cluster.inspector.create_foreign_resources();
    cluster
}

fn start_long_run(cluster: &MockCluster) -> RunProcess {
    let options = "--workload commit-after --workload transform --nemesis observe --duration 5m";
    let mut run = cluster.directory.spawn_trials(options);
    run.wait_for_message("Observing");
    run
}

#[test]
fn an_interrupted_run_deletes_its_topics_and_groups() {
    let (_cores, cluster) = (lock_cores(), start_shared_cluster());
    let snapshot = cluster.inspector.take_snapshot();
    let run = start_long_run(&cluster);
    let created = &cluster.inspector.take_snapshot() - &snapshot;
    run.send_signal(Signal::INT);
    let stderr = run.wait().assert_exit_code(3).stderr;
    cluster.inspector.assert_snapshot(&snapshot);

    let groups: Vec<_> = created.iter().filter(|line| line.starts_with("group ")).collect();
    assert!(groups.len() == 2 && groups.iter().all(|it| stderr.contains(*it)), "{stderr}");
}

#[test]
fn clean_deletes_a_killed_run_and_keeps_one_that_may_be_alive() {
    let (_cores, cluster) = (lock_cores(), start_shared_cluster());
    let snapshot = cluster.inspector.take_snapshot();
    let clean = |directory: &TestDirectory, options: &str| {
        directory.invoke(&format!("clean {CONNECT} {options}")).assert_exit_code(0).stdout
    };
    let run = start_long_run(&cluster);
    let output = clean(&cluster.directory, "");
    assert!(
        output.contains("(topics: 3, groups: 2): kept, because it is still running"),
        "{output}"
    );
    let run_id = output.split(' ').nth(1).unwrap();
    assert!(clean(&cluster.directory, &format!("--run {run_id}")).contains("kept"));
    run.send_signal(Signal::KILL);
    run.wait();

    // Without the lock file, as on another machine, the run is not known to have ended.
    let lock_path = cluster.directory.path().join(format!("ackaudit-run-{run_id}.lock"));
    std::fs::remove_file(&lock_path).unwrap();
    assert!(clean(&cluster.directory, "").contains("may be running elsewhere"));
    std::fs::write(&lock_path, "").unwrap();
    assert!(clean(&cluster.directory, "").ends_with("deleted.\n"));
    cluster.inspector.assert_snapshot(&snapshot);
}

#[test]
fn a_service_with_a_fixed_topic_name_is_refused() {
    let cluster = start_shared_cluster();
    let snapshot = cluster.inspector.take_snapshot();
    cluster.directory.write_file("ackaudit.toml", "command = 'true'\n[input]\ntopic = 'orders'");
    let output = cluster.directory.invoke(&format!("test --target external {CONNECT}"));
    output.assert_bad_input("only topics with the run's prefix, and not \"orders\"");
    cluster.inspector.assert_snapshot(&snapshot);
}

#[test]
fn the_wire_hides_and_refuses_other_resources() {
    let config = ackaudit::broker::Config::for_tests();
    let brokers = RUNTIME.block_on(ackaudit::broker::Cluster::start(config)).unwrap();
    let direct = Inspector(brokers.addresses().into());
    direct.create_foreign_resources();
    let snapshot = direct.take_snapshot();
    let start = async {
        let config = Arc::new(ConnectionConfig::load(Some(&brokers.bootstrap()), &[])?);
        let description = describe_cluster(&config, &[]).await?.0;
        let external = Some(ExternalSpec::prepare(config, description, 1_000_000).await?.into());
        Cluster::start(&Spec { target: Target::External, external, ..Spec::default() }).await
    };
    let cluster = RUNTIME.block_on(start).unwrap();
    let wire = Inspector(cluster.bootstrap().split(',').map(|it| it.parse().unwrap()).collect());

    let metadata = wire.fetch_metadata(0).unwrap();
    assert!(metadata.topics.is_empty());
    let ports: Vec<_> = metadata.brokers.iter().map(|broker| broker.port as u16).collect();
    assert!(ports.len() == 3 && wire.0.iter().all(|address| ports.contains(&address.port())));
    assert!((0..3).all(|index| {
        wire.call(index, &ListGroupsRequest::default(), 2).unwrap().groups.is_empty()
    }));

    let deletion = DeleteTopicsRequest::default().with_topic_names(vec![text("orders").into()]);
    assert!(wire.call(0, &deletion, 1).is_none());
    assert!(cluster.get_denial().unwrap().0.contains("topic \"orders\" is not this run's"));
    RUNTIME.block_on(cluster.stop()).unwrap();
    direct.assert_snapshot(&snapshot);
}
