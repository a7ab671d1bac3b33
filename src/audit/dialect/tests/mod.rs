mod cases;
mod formats;
mod frameworks;
mod nightly;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::*;
use crate::audit::assumption::Commit;
use crate::audit::subject::Statements;

/// Files on disk, of which the first is audited.
struct Deployment {
    directory: tempfile::TempDir,
    audited_name: String,
    hints: Hints,
}

impl Deployment {
    fn new(files: &[(&str, &str)]) -> Deployment {
        let directory = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = directory.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Deployment { directory, audited_name: files[0].0.to_owned(), hints: Hints::default() }
    }

    fn with_variable(mut self, name: &str, value: &str) -> Deployment {
        self.hints.environment.insert(name.to_owned(), value.to_owned());
        self
    }

    fn with_prefix(mut self, prefix: &str) -> Deployment {
        self.hints.prefixes.push(prefix.to_owned());
        self
    }

    fn try_load(&self) -> Result<Config> {
        Config::load(&[Source::read(&self.directory.path().join(&self.audited_name))?], &self.hints)
    }

    #[track_caller]
    fn load(&self) -> Config {
        self.try_load().unwrap()
    }
}

/// The value of `setting`, such as `producer.acks`, if its side is audited and the file states it.
fn get_value<'a>(config: &'a Config, setting: &str) -> Option<&'a str> {
    let mut stated = config.stated.iter().filter(|((side, _), _)| config.sides.contains(side));
    let (_, stated) =
        stated.find(|((side, name), _)| format!("{}.{name}", side.name()) == setting)?;
    stated.value.as_deref().ok()
}

/// The options of the assumptions that keep `--require` from exiting 0.
fn list_open_options(config: &Config) -> Vec<String> {
    let assumptions = Statements::default().list_assumptions(config, &[]).into_iter();
    assumptions.filter(|it| it.is_open(&[])).map(|it| it.option).collect()
}

fn read_with(files: &[(&str, &str)], hints: &Hints) -> Result<Config> {
    let parse =
        |(name, text): &(&str, &str)| Source::parse(&Path::new("nonexistent").join(name), text);
    Config::load(&files.iter().map(parse).collect::<Result<Vec<_>>>()?, hints)
}

fn read(name: &str, text: &str) -> Config {
    read_with(&[(name, text)], &Hints::default()).unwrap()
}

fn refusal(name: &str, text: &str) -> String {
    read_with(&[(name, text)], &Hints::default()).unwrap_err().to_string()
}

/// Every setting of the configured sides, as `side.key=value@line`.
fn stated(config: &Config) -> Vec<String> {
    let used = config.stated.iter().filter(|((side, _), _)| config.sides.contains(side));
    used.map(|((side, key), stated)| {
        let value = stated.value.clone().unwrap_or_else(|cause| format!("<{cause}>"));
        let place = stated.location.split_once(':').map_or(&*stated.location, |(_, line)| line);
        format!("{}.{key}={value}@{place}", side.name())
    })
    .collect()
}

fn profiles(names: &[&str]) -> Hints {
    Hints { profiles: names.iter().map(|name| name.to_string()).collect(), ..Hints::default() }
}

#[test]
fn the_keys_or_the_format_choose_the_client() {
    for (name, text, client) in [
        ("a.properties", "acks=1\nkey.serializer=x", ClientName::Java),
        ("a.properties", "acks=1\nsasl.username=x", ClientName::Librdkafka),
        ("a.config", "request.required.acks=1", ClientName::Librdkafka),
        ("a.conf", "acks=1\nssl.key.password=C:\\users\\", ClientName::Librdkafka),
        ("a.conf", "acks=1\nssl.protocol=TLS", ClientName::Java),
        ("a.properties", "spring.kafka.producer.acks=1", ClientName::Java),
        ("a.json", r#"{"Acks": "Leader"}"#, ClientName::Librdkafka),
    ] {
        let config = read(name, text);
        assert_eq!(
            (config.client, stated(&config)),
            (client, vec!["producer.acks=1@1".to_owned()])
        );
    }
}

#[test]
fn the_client_is_never_guessed_or_replaced() {
    assert!(refusal("a.properties", "acks=1").contains("--client"));
    assert!(refusal("a.conf", "buffer.memory=1\nsasl.username=x").contains("--client"));
    let hints = Hints { client: Some(ClientName::Librdkafka), ..Hints::default() };
    assert_eq!(
        read_with(&[("a.properties", "acks=1")], &hints).unwrap().client,
        ClientName::Librdkafka
    );
    let error = read_with(&[("a.yml", "spring.kafka.producer.acks: 1")], &hints).unwrap_err();
    assert!(error.cause.contains("the Java client"), "{error}");
}

#[test]
fn a_file_without_kafka_settings_is_refused() {
    for (name, text) in [
        ("a.yml", "server:\n  port: 80"),
        ("a.yml", ""),
        ("a.properties", "spring.application.name=a"),
        ("a.conf", "debug=true"),
        ("a.toml", "[json]\nlibrary = 'Jackson'"),
        ("a.json", r#"{"Serilog": {"BatchSize": 5}, "Graph": {"GroupId": "g"}}"#),
    ] {
        assert!(refusal(name, text).contains("no Kafka settings"), "{text}");
    }
}

#[test]
fn a_file_that_only_connects_configures_both_sides() {
    assert_eq!(read("a.conf", "metadata.broker.list=a:1").sides, BTreeSet::from(Side::BOTH));
    assert_eq!(read("a.conf", "session.timeout.ms=45000").sides, BTreeSet::from(Side::BOTH));
    assert_eq!(read("a.conf", "group.id=g").sides, BTreeSet::from([Side::Consumer]));
}

#[test]
fn misspellings_are_fatal_to_librdkafka_and_silent_in_java() {
    let error = refusal("a.conf", "acks=1\nenable.idempotance=true");
    assert!(error.contains("a.conf:2") && error.contains("enable.idempotence"), "{error}");
    let config = read("a.properties", "buffer.memory=1\nenable.idempotance=true");
    assert!(config.warnings[0].ends_with("did you mean enable.idempotence?"), "{config:?}");
}

#[test]
fn no_secret_is_kept_or_quoted() {
    let secret = "hunter2";
    for (name, text) in [
        ("a.conf", "acks=1\nsasl.password=hunter2"),
        ("a.conf", "acks=1\nssl.key.pem=---\nhunter2.AAAA\n"),
        ("a.properties", "sasl.jaas.config=x required \\\n password=\"hunter2\";\nhunter2"),
        ("a.yml", "spring.kafka.ssl.key-password: hunter2"),
        ("a.yml", "password: *hunter2"),
        ("a.yml", "password: hunter2\n  broken: ["),
        ("a.yml", "db.password: hunter2\nspring.kafka.producer.acks: ${db.password}"),
        ("a.json", r#"{"Acks": 1, "SaslPassword": "hunter2"}"#),
        ("a.json", r#"{"SaslPassword": hunter2}"#),
    ] {
        let outcome = format!("{:?}", read_with(&[(name, text)], &Hints::default()));
        assert!(!outcome.contains(secret), "{outcome}");
    }
}

#[test]
fn spring_binds_relaxed_names_and_units() {
    let text = "\
spring:
  kafka:
    consumer:
      enableAutoCommit: on
      AUTO_COMMIT_INTERVAL: 1S
      heartbeat-interval: PT2S
      fetch-min-size: 2KB
      isolation-level: READ-COMMITTED
      auto-offset-reset: ~
      properties:
        '[max.poll.interval.ms]': 9000
        session:
          timeout.ms: 8000
";
    assert_eq!(
        stated(&read("a.yml", text)),
        [
            "consumer.auto.commit.interval.ms=1000@5",
            "consumer.enable.auto.commit=true@4",
            "consumer.fetch.min.bytes=2048@7",
            "consumer.heartbeat.interval.ms=2000@6",
            "consumer.isolation.level=read_committed@8",
            "consumer.max.poll.interval.ms=9000@11",
            "consumer.session.timeout.ms=8000@13",
        ]
    );
}

#[test]
fn springs_maps_outrank_the_order_of_files() {
    let base = "spring.kafka.producer.properties[acks]=0\nspring.kafka.producer.retries=1";
    let overlay = "spring.kafka:\n  producer.acks: all\n  properties: {retries: 2, linger.ms: 3}";
    let config = read_with(&[("a.properties", base), ("b.yml", overlay)], &Hints::default());
    let expected = ["producer.acks=0@1", "producer.linger.ms=3@3", "producer.retries=1@2"];
    assert_eq!(stated(&config.unwrap()), expected);
}

#[test]
fn spring_ignores_what_it_has_no_property_for() {
    let config = read("a.yml", "spring.kafka.producer.enable-idempotence: true");
    assert_eq!(stated(&config), [""; 0]);
    let hint = "did you mean spring.kafka.producer.properties.enable.idempotence?";
    assert!(config.warnings[0].ends_with(hint), "{config:?}");
}

#[test]
fn the_listener_container_commits_unless_the_code_does() {
    let config = read("a.yml", "spring.kafka.consumer.group-id: g");
    assert_eq!(
        stated(&config),
        [
            "consumer.enable.auto.commit=false@Spring's listener container",
            "consumer.isolation.level=read_uncommitted@Spring Boot's default"
        ]
    );
    assert_eq!(config.commit.unwrap().0, Commit::AfterBatch);
    let manual = "spring.kafka.listener.ackMode: MANUAL_IMMEDIATE";
    assert_eq!(read("a.yml", manual).commit, None);
    let both = format!("{manual}\nspring.kafka.consumer.enable-auto-commit: true");
    assert!(refusal("a.yml", &both).contains("a.yml:1"));
}

#[test]
fn placeholders_come_from_the_environment_the_file_or_their_default() {
    let text = "\
app.retries: 7
loop: ${loop}
spring.kafka.producer:
  acks: ${KAFKA_ACKS:0}
  retries: ${RETRIES:${app.retries}}
  batch-size: ${BATCH}
  compression-type: ${loop}
  client-id: ${NOT_NEEDED}
";
    let environment = BTreeMap::from([("KAFKA_ACKS".to_owned(), "all".to_owned())]);
    let config = read_with(&[("a.yml", text)], &Hints { environment, ..Hints::default() }).unwrap();
    let stated = stated(&config);
    assert_eq!(stated[0], "producer.acks=all@4, ${KAFKA_ACKS} from the environment");
    assert!(stated[1].contains("${BATCH} is not in the file or the environment"));
    assert!(stated[2].contains("without end"));
    assert!(
        stated[3].starts_with("producer.retries=7@5, default of ${RETRIES}, ${app.retries} from")
    );
    assert!(self::stated(&read("a.conf", "acks=${env:ACKS}"))[0].contains("placeholder"));
}

const WITH_PROFILES: &str = "\
spring.kafka.producer.acks: 0
spring.profiles.group.live: [prod, eu]
---
spring.config.activate.on-profile: prod | staging
spring.kafka.producer.acks: 1
---
spring.profiles: prod & !(us | asia)
spring.kafka.producer.acks: all
";

#[test]
fn profiles_choose_documents() {
    for (active, acks) in [
        (&["default"][..], "producer.acks=0@1"),
        (&["staging"], "producer.acks=1@5"),
        (&["prod", "us"], "producer.acks=1@5"),
        (&["live"], "producer.acks=all@8"),
    ] {
        let config = read_with(&[("a.yml", WITH_PROFILES)], &profiles(active)).unwrap();
        assert_eq!(stated(&config), [acks]);
        assert!(config.assumptions[0].confirmed_by.is_some());
    }
    let text = "spring.profiles.active=b\n#---\nspring.config.activate.on-profile=b\nspring.kafka.producer.acks=1";
    assert_eq!(stated(&read("a.properties", text)), ["producer.acks=1@4"]);
}

#[test]
fn a_profile_is_never_taken_for_granted() {
    let assumption = &read("a.yml", WITH_PROFILES).assumptions[0];
    assert_eq!((&*assumption.option, &assumption.confirmed_by), ("--profile default", &None));
    let error = read_with(&[("a.yml", WITH_PROFILES)], &profiles(&["prodd"])).unwrap_err();
    assert!(error.cause.contains("did you mean prod"), "{error}");
}

#[test]
fn the_file_of_an_active_profile_is_read_too() {
    let directory = tempfile::tempdir().unwrap();
    let prod = "\u{feff}spring.kafka.producer.acks=all\r\n";
    std::fs::write(directory.path().join("application-prod.properties"), prod).unwrap();
    let base =
        [Source::parse(&directory.path().join("application.yml"), "spring.application.name: a")
            .unwrap()];
    assert_eq!(
        stated(&Config::load(&base, &profiles(&["prod"])).unwrap()),
        ["producer.acks=all@1"]
    );
    assert!(Config::load(&base, &Hints::default()).unwrap_err().cause.contains("profile prod"));
}

const APPSETTINGS: &str = r#"{
  "Kafka": {
    "BootstrapServers": "a:9092",
    "SocketTimeoutMs": 9000, // bound to neither side
    "Producer": { "acks": "leader", "MessageSendMaxRetries": "3", "Topic": "orders", },
    "Consumer": { "IsolationLevel": 0, "EnableAutoCommit": "False" }
  }
}"#;

#[test]
fn dotnet_overlays_override_by_path() {
    let overlay = r#"{"kafka:producer": {"Acks": "All", "MessageSendMaxRetries": null}}"#;
    let files = [("a.json", APPSETTINGS), ("b.json", overlay)];
    assert_eq!(
        stated(&read_with(&files, &Hints::default()).unwrap()),
        [
            "producer.acks=all@1",
            "consumer.enable.auto.commit=False@6",
            "consumer.isolation.level=read_uncommitted@6",
        ]
    );
}

#[test]
fn two_candidate_sections_need_a_choice() {
    let text = r#"{"Orders": {"Acks": "All"}, "Metrics": {"Acks": "None"}}"#;
    let error = refusal("a.json", text);
    assert!(error.contains(r#""Metrics" and "Orders""#) && error.contains("--section"), "{error}");
    let hints = Hints { prefixes: vec!["metrics".to_owned()], ..Hints::default() };
    assert_eq!(stated(&read_with(&[("a.json", text)], &hints).unwrap()), ["producer.acks=0@1"]);
}

#[test]
fn advice_is_spelled_as_the_file_is() {
    let spelled = |name, text| {
        let config = read(name, text);
        [("acks", "all"), ("max.in.flight.requests.per.connection", "1")]
            .map(|(key, value)| config.spell(Side::Producer, key, value))
    };
    assert_eq!(
        spelled("a.conf", "topic.request.required.acks=1\nmax.in.flight=5"),
        ["topic.request.required.acks=all", "max.in.flight=1"]
    );
    assert_eq!(
        spelled("a.yml", "spring.kafka.producer.retries: 1"),
        [
            "spring.kafka.producer.acks: all",
            "spring.kafka.producer.properties.max.in.flight.requests.per.connection: 1"
        ]
    );
    assert_eq!(
        spelled("a.json", APPSETTINGS),
        [r#""acks": "All" in Kafka:Producer"#, r#""MaxInFlight": 1 in Kafka:Producer"#]
    );
}
