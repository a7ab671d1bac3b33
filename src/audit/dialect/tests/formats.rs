//! Each supported format, also as editors and other operating systems save it.

use super::*;
use crate::audit::BrokerConfig;

const CONFIG_MAP: &str = "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: billing
data:
  logback.xml: |
    <configuration level=\"info\"/>
  application.yaml: |
    spring.kafka.producer:
      acks: 1
";

const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
spec:
  template:
    spec:
      containers:
        - name: billing
          env:
            - name: SPRING_KAFKA_PRODUCER_ACKS
              value: '1'
";

/// Each file sets `acks=1`, on the line given.
const LOSSY_FILES: [(&str, &str, usize); 15] = [
    ("client.properties", "key.serializer=a\nacks=1\n", 2),
    ("kcat.conf", "# Producer\nrequest.required.acks=1\n", 2),
    ("application.yml", "info.version: @project.version@\nspring.kafka.producer.acks: 1\n", 2),
    ("application.properties", "spring.profiles.active=@env@\nspring.kafka.producer.acks=1\n", 2),
    ("application.yml", "spring.cloud.stream.kafka.binder:\n  requiredAcks: 1\n", 2),
    ("application.properties", "mp.messaging.outgoing.bills.acks=1\n", 1),
    ("application.yml", "micronaut.server.port: 80\nkafka.producers.bills.acks: 1\n", 2),
    ("appsettings.json", "{\"Kafka\": {\n\"Acks\": \"Leader\"}}\n", 2),
    (
        "client.ini",
        "[DEFAULT]\nsasl.username = a\nacks = all\n; Faster\n[Producer]\nacks = 1 ; why\n",
        6,
    ),
    ("client.toml", "[kafka.producer]\n\"acks\" = \"1\"\n", 2),
    ("billing.env", "export KAFKA_BOOTSTRAP_SERVERS='a:1'\nKAFKA_PRODUCER_ACKS=\"1\" # why\n", 2),
    (".env", "SPRING_KAFKA_PRODUCER_ACKS=1\n", 1),
    ("tool.properties", "db.retries=3\nbilling.kafka.acks=1\n", 2),
    ("configmap.yaml", CONFIG_MAP, 10),
    ("deployment.yaml", DEPLOYMENT, 9),
];

#[test]
fn every_format_is_read_however_it_was_saved() {
    for (name, text, line) in LOSSY_FILES {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let variants: [(String, Vec<u8>); 7] = [
            (name.to_owned(), text.into()),
            (name.to_owned(), format!("\u{feff}{text}").into()),
            (name.to_owned(), utf16),
            (name.to_owned(), text.replace('\n', "\r\n").into()),
            (name.to_owned(), text.replace('\n', "  \n").into()),
            (name.to_owned(), text.trim_end().into()),
            (name.to_uppercase(), text.into()),
        ];
        for (index, (name, bytes)) in variants.into_iter().enumerate() {
            let deployment = Deployment::new(&[(&name, "")]);
            fs::write(deployment.directory.path().join(&name), bytes).unwrap();
            let config = deployment.try_load().unwrap_or_else(|it| panic!("{name} {index}: {it}"));
            assert_eq!(get_value(&config, "producer.acks"), Some("1"), "{name} {index}");
            let location = &config.stated[&(Side::Producer, "acks".to_owned())].location;
            assert!(location.ends_with(&format!("{name}:{line}")), "{index}: {location}");
        }
    }
}

#[test]
fn several_prefixes_need_a_choice() {
    let create = || {
        Deployment::new(&[("a.yml", "bills.kafka.acks: all\nmetrics.kafka.acks: 0\nretries: 2")])
    };
    let error = create().try_load().unwrap_err().cause;
    assert!(
        error.contains(r#""bills.kafka" and "metrics.kafka""#) && error.contains("--prefix"),
        "{error}"
    );
    for prefix in ["metrics.kafka", "metrics.kafka.", "METRICS_KAFKA_"] {
        let config = create().with_prefix(prefix).load();
        assert_eq!(get_value(&config, "producer.acks"), Some("0"));
        assert_eq!(config.spell(Side::Producer, "retries", "1"), "metrics.kafka.retries: 1");
    }
    assert!(create().with_prefix("bils").try_load().unwrap_err().cause.contains("bills.kafka"));
}

#[test]
fn a_prefixed_file_assumes_its_client_and_its_framework() {
    assert_eq!(list_open_options(&read("a.env", "KAFKA_ACKS=all")), ["--client librdkafka"]);
    let mut deployment =
        Deployment::new(&[("application.properties", "kafka.bootstrap.servers=a:1")]);
    deployment.hints.client = Some(ClientName::Java);
    assert_eq!(list_open_options(&deployment.load()), ["--prefix kafka"]);
    assert_eq!(list_open_options(&deployment.with_prefix("kafka").load()), [""; 0]);
}

#[test]
fn the_process_overrides_an_env_file_and_an_env_overlay_overrides_a_file() {
    let deployment =
        Deployment::new(&[(".env", "KAFKA_ACKS=all")]).with_variable("KAFKA_ACKS", "0");
    assert_eq!(get_value(&deployment.load(), "producer.acks"), Some("0"));
    let files = [("a.yml", "spring.kafka.producer.acks: ${LEVEL:all}"), ("live.env", "LEVEL=1")];
    assert_eq!(
        get_value(&read_with(&files, &Hints::default()).unwrap(), "producer.acks"),
        Some("1")
    );
}

#[test]
fn a_config_map_holds_siblings_and_alternatives() {
    let text = format!("{CONFIG_MAP}  application.properties: spring.kafka.producer.acks=0\n");
    assert_eq!(get_value(&read("a.yaml", &text), "producer.acks"), Some("0"));
    let text = format!("{CONFIG_MAP}  kcat.conf: acks=all\n");
    assert!(refusal("a.yaml", &text).contains("billing/application.yaml and billing/kcat.conf"));
    let config = Deployment::new(&[("a.yaml", &text)]).with_prefix("kcat.conf").load();
    assert_eq!(get_value(&config, "producer.acks"), Some("all"));
    let text = format!("{}---\n{DEPLOYMENT}", CONFIG_MAP.replace("acks: 1", "acks: all"));
    assert_eq!(get_value(&read("a.yaml", &text), "producer.acks"), Some("1"));
}

#[test]
fn only_springs_own_separator_divides_a_properties_file() {
    for (separator, count) in
        [("#---", 2), ("!---", 2), ("# ---", 1), (" #---", 1), ("# a\n#---", 1)]
    {
        let source =
            Source::parse(Path::new("a.properties"), &format!("a=1\n{separator}\nb=2")).unwrap();
        assert_eq!(source.documents.len(), count, "{separator}");
    }
}

/// The replicas, the minimum ISR and the unclean election that `files` determine.
fn read_topic(files: &[(&str, &str)]) -> Result<[String; 3]> {
    let sources = files.iter().map(|(name, text)| Source::parse(Path::new(name), text));
    let topic = BrokerConfig::load(&sources.collect::<Result<Vec<_>>>()?)?.topic;
    let names = ["replicas", "min.insync.replicas", "unclean.leader.election.enable"];
    Ok(names.map(|name| topic.get(name).map_or("?".to_owned(), |it| it.value.clone())))
}

#[test]
fn broker_configurations_determine_the_topic() {
    let kafka = "apiVersion: kafka.strimzi.io/v1\nkind: Kafka\nspec:\n  kafka:\n    replicas: 5\n    config:\n      default.replication.factor: 3\n      min.insync.replicas: 2\n";
    let create_topic =
        |spec: &str| format!("apiVersion: kafka.strimzi.io/v1\nkind: KafkaTopic\nspec: {spec}\n");
    let (weak, bare) =
        (create_topic("{config: {min.insync.replicas: '1'}}"), create_topic("{replicas: 3}"));
    let mixed =
        format!("{bare}---\n{}", create_topic("{replicas: 3, config: {min.insync.replicas: 2}}"));
    let server = "default.replication.factor=5\r\nmin.insync.replicas=3 \r\nunclean.leader.election.enable=TRUE";
    for (files, expected) in [
        (&[("server.properties", "node.id=1")][..], ["1", "1", "false"]),
        (&[("server.properties", server)], ["3", "2", "true"]),
        (&[("kafka.yaml", kafka)], ["3", "2", "false"]),
        (&[("topic.yaml", &weak), ("kafka.yaml", kafka)], ["3", "1", "false"]),
        (&[("topic.yaml", &bare)], ["3", "?", "?"]),
        (&[("topics.yaml", &mixed)], ["3", "?", "?"]),
    ] {
        assert_eq!(read_topic(files).unwrap(), expected, "{files:?}");
    }
    let error =
        read_topic(&[("a.properties", "node.id=1\nmin.insync.replicas=${ISR}")]).unwrap_err();
    assert!(
        error.to_string().starts_with("a.properties:2: min.insync.replicas must be"),
        "{error}"
    );
    assert!(
        read_topic(&[("a.properties", "acks=all")]).unwrap_err().cause.contains("none of them")
    );
}

#[test]
fn a_secret_that_may_override_a_config_map_stays_open() {
    let secret =
        "apiVersion: v1\nkind: Secret\nmetadata.name: live\ndata:\n  application-live.yml: YQ==";
    assert!(refusal("a.yaml", secret).contains("Kubernetes Secret"));
    assert_eq!(
        list_open_options(&read("a.yaml", &format!("{CONFIG_MAP}---\n{secret}"))),
        ["--ignore-key live"]
    );
}

#[test]
fn mutated_files_give_an_error_or_a_configuration() {
    const FRAGMENTS: [&str; 16] =
        ["\"", "'", "[", "]", ".", "${", "}", "\n", "é", "%", "_", "=", ":", "\\", "@", "#---"];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut loaded_count = 0;
    for (name, text, _) in LOSSY_FILES.iter().cycle().take(600) {
        let mut text = text.to_string();
        for _ in 0..rng.usize(1..4) {
            let start = text.floor_char_boundary(rng.usize(..=text.len()));
            let end = text.floor_char_boundary(start + rng.usize(0..6));
            text.replace_range(start..end, rng.choice(FRAGMENTS).unwrap());
        }
        match read_with(&[(name, &text)], &Hints::default()) {
            Ok(_) => loaded_count += 1,
            Err(error) => assert!(error.place.contains(name), "{error}"),
        }
    }
    assert!(loaded_count > 100, "only {loaded_count} mutations reached a framework's rules");
}
