//! Kafka's own Java tools against `ackaudit broker`. `ACKAUDIT_CLASSPATH` is the directory that
//! holds the jars of Kafka's `libs`.

use std::time::Duration;

use assert_cmd::Command;

use crate::command::BrokerProcess;

/// Runs a tool to its successful end, and returns what it printed.
fn tool(class: &str, arguments: &str, input: &str) -> String {
    let jars = std::env::var("ACKAUDIT_CLASSPATH").expect("ACKAUDIT_CLASSPATH is not set");
    let run = Command::new("java")
        .args(["-XX:TieredStopAtLevel=1", "-cp", &format!("{jars}/*")])
        .arg(format!("org.apache.kafka.tools.{class}"))
        .args(arguments.split(' '))
        .write_stdin(input)
        .timeout(Duration::from_secs(120))
        .assert()
        .success();
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

impl BrokerProcess {
    fn tool(&self, class: &str, arguments: &str) -> String {
        self.feed(class, arguments, "")
    }

    fn feed(&self, class: &str, arguments: &str, input: &str) -> String {
        tool(class, &format!("--bootstrap-server {} {arguments}", self.bootstrap), input)
    }

    fn consume(&self, arguments: &str) -> String {
        self.tool("consumer.ConsoleConsumer", &format!("--from-beginning {arguments}"))
    }
}

/// The columns of the line that starts with `first`.
fn row<'a>(table: &'a str, first: &str) -> Vec<&'a str> {
    let line = table.lines().find(|line| line.starts_with(first));
    line.unwrap_or_else(|| panic!("no {first} in {table}")).split_whitespace().collect()
}

#[test]
#[ignore = "needs Java"]
fn nightly_the_topic_tool_creates_alters_describes_and_deletes() {
    let kafka = BrokerProcess::start();
    kafka.tool(
        "TopicCommand",
        "--create --topic t --replica-assignment 2:3:1 --config flush.messages=1",
    );
    kafka.tool("TopicCommand", "--alter --topic t --partitions 2");
    let described = kafka.tool("TopicCommand", "--describe");
    for expected in
        ["PartitionCount: 2", "flush.messages=1", "Leader: 2\tReplicas: 2,3,1\tIsr: 2,3,1"]
    {
        assert!(described.contains(expected), "{described}");
    }
    kafka.tool("TopicCommand", "--delete --topic t");
    assert_eq!(kafka.tool("TopicCommand", "--list").trim(), "");
}

#[test]
#[ignore = "needs Java"]
fn the_console_clients_and_the_group_tool_agree() {
    let (kafka, groups) = (BrokerProcess::start(), "consumer.group.ConsumerGroupCommand");
    kafka.feed("ConsoleProducer", "--topic t --compression-codec snappy", "a\nb\nc\n");
    assert_eq!(kafka.consume("--topic t --group readers --max-messages 2"), "a\nb\n");
    let described = kafka.tool(groups, "--describe --group readers");
    assert_eq!(row(&described, "readers")[1..6], ["t", "0", "2", "3", "1"]);
    kafka.tool(groups, "--reset-offsets --group readers --topic t --to-offset 1 --execute");
    assert_eq!(kafka.consume("--topic t --group readers --max-messages 2"), "b\nc\n");
    assert_eq!(kafka.tool(groups, "--list").trim(), "readers");
    kafka.tool(groups, "--delete --group readers");
    assert_eq!(kafka.tool(groups, "--list").trim(), "");
}

#[test]
#[ignore = "needs Java"]
fn nightly_the_group_tool_manages_a_group_of_the_consumer_protocol() {
    let (kafka, groups) = (BrokerProcess::start(), "consumer.group.ConsumerGroupCommand");
    kafka.feed("ConsoleProducer", "--topic t", "a\nb\nc\n");
    let consumer = "--topic t --group readers --command-property group.protocol=consumer";
    assert_eq!(kafka.consume(&format!("{consumer} --max-messages 2")), "a\nb\n");
    assert_eq!(row(&kafka.tool(groups, "--list --type"), "readers"), ["readers", "Consumer"]);
    let described = kafka.tool(groups, "--describe --group readers");
    assert_eq!(row(&described, "readers")[1..6], ["t", "0", "2", "3", "1"]);
    kafka.tool(groups, "--delete-offsets --group readers --topic t");
    assert_eq!(kafka.consume(&format!("{consumer} --max-messages 1")), "a\n");
}

#[test]
#[ignore = "needs Java"]
fn nightly_the_transactional_copier_copies_exactly_once_despite_its_aborts() {
    let kafka = BrokerProcess::start();
    let produced = kafka.tool("VerifiableProducer", "--topic in --max-messages 500");
    assert_eq!(produced.matches("producer_send_success").count(), 500);
    let arguments = format!(
        "--broker-list {} --input-topic in --input-partition 0 --output-topic out --consumer-group copier \
         --transactional-id copier --transaction-size 10 --max-messages 500 --enable-random-aborts",
        kafka.bootstrap
    );
    tool("TransactionalMessageCopier", &arguments, "");
    let copied = kafka.consume("--topic out --isolation-level read_committed --max-messages 500");
    assert!(copied.lines().eq((0..500).map(|number| number.to_string())), "{copied}");
    assert_eq!(row(&kafka.tool("TransactionsCommand", "list"), "copier")[3], "CompleteCommit");
    let producers =
        kafka.tool("TransactionsCommand", "describe-producers --topic out --partition 0");
    assert_eq!(producers.lines().count(), 2, "{producers}");
}

#[test]
#[ignore = "needs Java"]
fn nightly_the_performance_tool_stores_every_record() {
    let kafka = BrokerProcess::start();
    kafka.tool(
        "ProducerPerformance",
        "--topic t --num-records 20000 --record-size 100 --throughput -1",
    );
    assert_eq!(kafka.tool("GetOffsetShell", "--topic t").trim(), "t:0:20000");
}
