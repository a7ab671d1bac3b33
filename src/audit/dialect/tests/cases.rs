//! Configurations that look safe and are not: each binds the lossy value, stays an open
//! assumption, or is rejected by name.

use super::*;

fn get_commit(config: &Config) -> Option<Commit> {
    config.commit.as_ref().map(|(commit, _)| *commit)
}

#[test]
fn boots_typed_isolation_level_overwrites_the_common_map() {
    let common = "spring.kafka.consumer.group-id=billing\nspring.kafka.properties[isolation.level]=read_committed";
    let config = read("a.properties", common);
    assert_eq!(get_value(&config, "consumer.isolation.level"), Some("read_uncommitted"));
    assert!(config.warnings[0].contains("overwrites isolation.level"), "{config:?}");
    let own =
        read("a.properties", "spring.kafka.consumer.properties.isolation.level=read_committed");
    assert_eq!(get_value(&own, "consumer.isolation.level"), Some("read_committed"));
}

#[test]
fn only_the_transaction_id_prefix_makes_the_container_transactional() {
    for (key, commit) in [
        ("properties.transactional.id", Commit::AfterBatch),
        ("transaction-id-prefix", Commit::Transaction),
    ] {
        let config = read(
            "a.yml",
            &format!("spring.kafka:\n  consumer.group-id: billing\n  producer.{key}: billing-"),
        );
        assert!(get_value(&config, "producer.transactional.id").is_some());
        assert_eq!(get_commit(&config), Some(commit));
    }
}

#[test]
fn spring_loads_the_files_around_the_audited_one() {
    let safe = (
        "application.yml",
        "spring.kafka.producer.acks: all\nspring.config.import: optional:classpath:kafka.yml",
    );
    for (name, text, acks) in [
        ("application.properties", "spring.kafka.producer.acks=0", "0"),
        ("application.yaml", "spring.kafka.producer.acks: 0", "all"),
        ("application.yaml", "spring.kafka.producer.properties.acks: 0", "0"),
        ("application-default.yml", "spring.kafka.producer.acks: 0", "0"),
        ("config/application.yml", "spring.kafka.producer.acks: 0", "0"),
        ("config/kafka/application.yml", "spring.kafka.producer.acks: 0", "0"),
        ("kafka.yml", "spring.kafka.producer.acks: 0", "0"),
    ] {
        let config = Deployment::new(&[safe, (name, text)]).load();
        assert_eq!(get_value(&config, "producer.acks"), Some(acks), "{name}");
        assert_eq!(list_open_options(&config).is_empty(), name == "kafka.yml", "{name}");
    }
    let variants = [
        ("application-default.yml", "spring.kafka.producer.acks: all"),
        ("kafka-default.yml", "spring.kafka.producer.acks: 0"),
    ];
    let config = Deployment::new(&[safe, variants[0], variants[1]]).load();
    assert_eq!(get_value(&config, "producer.acks"), Some("0"));
    let profile_file = ("application-live.yml", "spring.kafka.producer.retries: 9");
    let config =
        Deployment::new(&[profile_file, ("application.yml", "spring.kafka.producer.acks: 1")])
            .load();
    assert_eq!(
        (get_value(&config, "producer.acks"), get_value(&config, "producer.retries")),
        (Some("1"), Some("9"))
    );
}

const TWO_PROFILES: (&str, &str) = (
    "application.yml",
    "spring:\n  profiles.active: local\n  kafka.producer.acks: all\n---\nspring:\n  config.activate.on-profile: live\n  kafka.producer.acks: 0",
);

#[test]
fn the_environment_outranks_springs_files() {
    for (name, value) in [
        ("SPRING_PROFILES_ACTIVE", "live"),
        ("SPRING_PROFILES_INCLUDE", "live"),
        ("SPRING_KAFKA_PRODUCER_ACKS", "0"),
        ("SPRING_KAFKA_PRODUCER_PROPERTIES_ACKS", "0"),
        ("SPRING_APPLICATION_JSON", r#"{"spring": {"kafka.producer": {"acks": 0}}}"#),
        ("JAVA_TOOL_OPTIONS", "-Xmx1g -Dspring.kafka.producer.acks=0"),
        ("JAVA_OPTS", "-Dspring.profiles.active=live"),
    ] {
        let config = Deployment::new(&[TWO_PROFILES]).with_variable(name, value).load();
        assert_eq!(get_value(&config, "producer.acks"), Some("0"), "{name}");
    }
}

#[test]
fn a_profile_is_open_only_if_another_changes_the_settings() {
    assert_eq!(list_open_options(&Deployment::new(&[TWO_PROFILES]).load()), ["--profile local"]);
    let confirmed =
        Deployment::new(&[TWO_PROFILES]).with_variable("SPRING_PROFILES_ACTIVE", "local");
    assert_eq!(list_open_options(&confirmed.load()), [""; 0]);
    let base = ("application.yml", "app.level: all\nspring.kafka.producer.acks: ${app.level}");
    for (text, is_open) in [("spring.kafka.bootstrap-servers: b:1", false), ("app.level: 1", true)]
    {
        let config = Deployment::new(&[base, ("application-live.yml", text)]).load();
        assert_eq!(!list_open_options(&config).is_empty(), is_open, "{text}");
    }
    let both = "spring.kafka.producer.acks: all\n---\nspring.config.activate.on-profile: live & eu\nspring.kafka.producer.acks: 0";
    assert_eq!(list_open_options(&read("a.yml", both)), ["--profile default"]);
}

#[test]
fn a_dotnet_section_takes_neither_parent_values_nor_dotted_keys() {
    for (text, key) in [
        (
            r#"{"Bus": {"EnableIdempotence": true, "Producer": {"Acks": "All"}}}"#,
            "Bus:EnableIdempotence",
        ),
        (
            r#"{"Producer": {"Acks": "All", "enable.idempotence": true}}"#,
            "Producer:enable.idempotence",
        ),
    ] {
        let config = read("appsettings.json", text);
        assert_eq!(get_value(&config, "producer.enable.idempotence"), None);
        assert_eq!(list_open_options(&config), [format!("--ignore-key {key}")]);
    }
    let dictionary =
        read("appsettings.json", r#"{"Producer": {"acks": "all", "enable.idempotence": true}}"#);
    assert_eq!(get_value(&dictionary, "producer.enable.idempotence"), Some("true"));
}

#[test]
fn disabled_delivery_reports_stay_open() {
    let read_with_reports = |value| {
        read(
            "a.json",
            &format!(r#"{{"Out": {{"Acks": "All", "EnableDeliveryReports": {value}}}}}"#),
        )
    };
    assert_eq!(
        list_open_options(&read_with_reports(false)),
        ["--ignore-key EnableDeliveryReports"]
    );
    assert_eq!(list_open_options(&read_with_reports(true)), [""; 0]);
}

#[test]
fn dotnet_applies_the_environments_file_and_variables() {
    let base = ("appsettings.json", r#"{"Out": {"Acks": "All"}}"#);
    let lossy = r#"{"out": {"acks": "Leader"}}"#;
    let staging = || Deployment::new(&[base, ("appsettings.Staging.json", lossy)]);
    for deployment in [
        Deployment::new(&[base, ("appsettings.Production.json", lossy)]),
        Deployment::new(&[base]).with_variable("OUT__ACKS", "Leader"),
        Deployment::new(&[("appsettings.Staging.json", "{}"), ("appsettings.json", lossy)]),
        staging().with_variable("ASPNETCORE_ENVIRONMENT", "Staging"),
    ] {
        assert_eq!(get_value(&deployment.load(), "producer.acks"), Some("1"));
    }
    assert_eq!(list_open_options(&staging().load()), ["--profile Production"]);
}

#[test]
fn a_setting_of_one_side_is_not_left_out_because_of_the_other() {
    let config = read("a.json", r#"{"Kafka": {"Acks": "All", "EnableAutoCommit": false}}"#);
    assert_eq!(get_value(&config, "producer.acks"), Some("all"));
    assert!(config.left_out.is_empty() && list_open_options(&config).is_empty(), "{config:?}");
}

#[test]
fn keys_that_the_trials_do_not_apply_stay_open() {
    for (name, text, key) in [
        ("a.properties", "partitioner.class=com.example.ByRegion", "partitioner.class"),
        ("a.properties", "interceptor.classes=com.example.Filter", "interceptor.classes"),
        ("a.properties", "buffer.memory=1\nACKS=0", "ACKS"),
        ("a.properties", "buffer.memory=1\nkafka.acks=0", "kafka.acks"),
        ("a.properties", "buffer.memory=1\nproducer.acks=all", "producer.acks"),
        ("a.conf", "acks=all\ngo.delivery.reports=false", "go.delivery.reports"),
        ("a.yml", "spring.kafka.producer.ack: 0", "spring.kafka.producer.ack"),
        ("a.yml", "spring.kafka.acks: 0", "spring.kafka.acks"),
        (
            "a.yml",
            "spring.kafka.consumer.enable.auto.commit: true",
            "spring.kafka.consumer.enable.auto.commit",
        ),
        ("a.yml", "spring.kafka.client-id: a\nbilling.producer.acks: 0", "billing.producer.acks"),
        ("a.yml", "spring.kafka.client-id: a\nroute: kafka:billing?requestRequiredAcks=0", "route"),
        ("a.json", r#"{"Kafka": {"GroupId": "g", "AutoCommit": true}}"#, "Kafka:AutoCommit"),
    ] {
        assert_eq!(list_open_options(&read(name, text)), [format!("--ignore-key {key}")], "{text}");
    }
}

#[test]
fn an_open_key_is_closed_by_ignore_key_or_by_an_equal_setting() {
    let config = read("a.properties", "partitioner.class=com.example.ByRegion");
    let statements =
        Statements { ignored_keys: vec!["partitioner.class".to_owned()], ..Statements::default() };
    assert!(!statements.list_assumptions(&config, &[])[0].is_open(&[]));
    let redundant = read("a.yml", "spring.kafka:\n  acks: -1\n  producer.acks: all");
    assert_eq!(list_open_options(&redundant), [""; 0]);
}

#[test]
fn a_placeholders_default_is_open_until_its_variable_is_set() {
    let create = || {
        Deployment::new(&[(
            "application.yml",
            "spring.kafka.producer:\n  acks: ${ACKS:all}\n  batch-size: ${SIZE:1}",
        )])
    };
    assert_eq!(list_open_options(&create().load()), ["--set producer.acks=all"]);
    assert_eq!(list_open_options(&create().with_variable("ACKS", "all").load()), [""; 0]);
}

#[test]
fn other_products_are_rejected_by_name() {
    let template = "kind: ConfigMap\ndata:\n  acks: {{ .Values.acks | quote }}";
    for (name, text, product) in [
        ("a.properties", "bootstrap.servers=a:1\napplication.id=totals", "Kafka Streams"),
        ("a.properties", "acks=all\nprocessing.guarantee=exactly_once_v2", "`ackaudit test`"),
        (
            "a.yml",
            "spring.kafka:\n  bootstrap-servers: a:1\n  streams.application-id: totals",
            "Kafka Streams",
        ),
        (
            "a.yml",
            "spring.cloud.stream.kafka.streams.binder.application-id: totals",
            "Kafka Streams",
        ),
        (
            "a.properties",
            "quarkus.kafka-streams.topics=a\nkafka.bootstrap.servers=a:1",
            "Kafka Streams",
        ),
        ("a.properties", "group.id=a\nconfig.storage.topic=b\nproducer.acks=1", "Kafka Connect"),
        ("a.json", r#"{"config": {"connector.class": "FileSink"}}"#, "Kafka Connect"),
        ("a.env", "CONNECT_BOOTSTRAP_SERVERS=a:1", "Kafka Connect"),
        ("a.properties", "a.bootstrap.servers=a:1\na->b.enabled=true", "MirrorMaker"),
        ("a.conf", "billing {\n  acks = 1\n}\nmetrics {\n  acks = all\n}", "HOCON"),
        ("a.conf", "pekko.kafka.producer.kafka-clients.acks = 1", "HOCON"),
        ("a.yaml", template, "Helm"),
        ("values-live.yaml", "kafka:\n  acks: all", "Helm"),
        ("a.yml", "services:\n  billing:\n    environment: [KAFKA_ACKS=1]", "Docker Compose"),
        ("a.properties", "node.id=1\nlog.dirs=/data\ncompression.type=lz4", "--broker-config"),
        ("a.yaml", "apiVersion: kafka.strimzi.io/v1\nkind: KafkaTopic", "--broker-config"),
        ("a.properties.j2", "{% if fast %}\nacks=0\n{% else %}\nacks=all\n{% endif %}", "template"),
        ("a.xml", "<beans/>", "XML"),
        ("a.py", "acks=1", "source code"),
    ] {
        let error = refusal(name, text);
        assert!(error.contains(product), "{text}: {error}");
    }
}

#[test]
fn a_file_that_mentions_kafka_is_never_said_to_have_no_settings() {
    for (name, text) in [
        ("a.env", "KAFKA_BROKERS=a:1"),
        ("a.yml", "spring.main.banner-mode: off\nbus.url: a:9092"),
        ("appsettings.json", r#"{"Kafka": {"Hosts": "a"}}"#),
    ] {
        let error = refusal(name, text);
        assert!(error.contains("may concern Kafka") && error.contains("ackaudit test"), "{error}");
    }
}

#[test]
fn variables_alone_do_not_establish_a_frameworks_defaults() {
    assert_eq!(list_open_options(&read("a.env", "Kafka__BootstrapServers=a:1")), [""]);
    assert_eq!(list_open_options(&read("a.env", "Kafka__Acks=All")), [""; 0]);
}

#[test]
fn a_client_that_only_connects_is_not_dropped() {
    let text = "bills-consumer.auto.offset.reset: earliest\nmail-producer.bootstrap.servers: a:1";
    assert!(refusal("a.yml", text).contains("--prefix"));
    assert!(
        refusal("a.ini", "[local]\nacks=all\n[live]\nbootstrap.servers=a:1").contains("--prefix")
    );
}
