//! Starts Spring Boot, Spring Cloud Stream and Quarkus on generated files and environments, and
//! compares the configuration that reaches their Kafka clients with ours.

use std::collections::BTreeMap;
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use fastrand::Rng;

use super::*;
use crate::audit::dialect::properties::format_variable;
use crate::audit::keys::{self, Use};

const CASE_COUNT: u64 = 12;
const JVM_TIMEOUT: Duration = Duration::from_secs(90);

/// Settings with the values that a case draws from. With none, it draws a number.
const SETTINGS: [(Side, &str, &[&str]); 8] = [
    (Side::Producer, "acks", &["0", "1", "all"]),
    (Side::Producer, "retries", &[]),
    (Side::Producer, "linger.ms", &[]),
    (Side::Producer, "batch.size", &[]),
    (Side::Consumer, "enable.auto.commit", &["true", "false"]),
    (Side::Consumer, "auto.offset.reset", &["earliest", "latest"]),
    (Side::Consumer, "isolation.level", &["read_committed", "read_uncommitted"]),
    (Side::Consumer, "max.poll.records", &[]),
];

/// A file name, optionally followed by `%` and a profile; or a variable.
const SPRING_SOURCES: [&str; 15] = [
    "application.yml",
    "application.yaml",
    "application.properties",
    "application.yml%live",
    "application.properties%eu",
    "application-live.yml",
    "application-eu.properties",
    "application-default.yml",
    "config/application.yml",
    "config/application-live.properties",
    "imported.yml",
    "imported-live.yml",
    "variable",
    "SPRING_APPLICATION_JSON",
    "JAVA_TOOL_OPTIONS",
];
const QUARKUS_SOURCES: [&str; 12] = [
    "application.properties",
    "application.properties%prod",
    "application.properties%live",
    "application.yaml",
    "application.yaml%prod",
    "application-live.properties",
    "config/application.properties",
    "config/application.properties%prod",
    "META-INF/microprofile-config.properties",
    ".env",
    "variable",
    "JAVA_TOOL_OPTIONS",
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Probe {
    Boot,
    Stream,
    Quarkus,
}

/// The properties of each source.
#[derive(Debug, Default)]
struct Case(BTreeMap<&'static str, BTreeMap<String, String>>);

impl Case {
    fn set(&mut self, source: &'static str, key: &str, value: &str) {
        self.0.entry(source).or_default().insert(key.to_owned(), value.to_owned());
    }

    fn generate(probe: Probe, seed: u64) -> Case {
        let (mut case, mut rng) = (Case::default(), Rng::with_seed(seed));
        let sources = if probe == Probe::Quarkus { &QUARKUS_SOURCES[..] } else { &SPRING_SOURCES };
        let is_transactional = probe != Probe::Quarkus && seed % 4 == 3;
        for (side, name, values) in SETTINGS {
            let keys = list_keys(probe, side, name);
            // Two keys at most, so that sources compete for a key as often as keys do.
            let keys = [(); 2].map(|()| rng.choice(&keys).unwrap());
            for _ in 0..rng.usize(0..5) {
                let value = rng
                    .choice(values)
                    .map_or_else(|| rng.u32(1..999).to_string(), |it| it.to_string());
                let value =
                    if is_transactional && name == "acks" { "all".to_owned() } else { value };
                let (source, key) = (*rng.choice(sources).unwrap(), *rng.choice(&keys).unwrap());
                if source != "variable"
                    || !(key.contains(".bindings.") || key.contains(".binders."))
                {
                    case.set(source, key, &value);
                }
            }
        }
        let fixed: &[&str] = match (probe, is_transactional, seed % 8 < 4) {
            (Probe::Boot, true, true) => &["spring.kafka.producer.transaction-id-prefix=tx-"],
            (Probe::Boot, true, false) => {
                &["spring.kafka.producer.properties.transactional.id=tx-"]
            }
            (Probe::Stream, true, _) => &[
                "spring.cloud.stream.kafka.binder.transaction.transaction-id-prefix=tx-",
                "spring.cloud.stream.kafka.binder.required-acks=all",
            ],
            (Probe::Stream, false, true) => {
                &["spring.cloud.stream.bindings.bills-in-0.group=billing"]
            }
            _ => &[],
        };
        for line in fixed.iter().chain(probe.list_base_lines()) {
            let (key, value) = line.split_once('=').unwrap();
            case.set("application.properties", key, value);
        }
        let (key, profiles) = match probe {
            Probe::Quarkus => ("quarkus.profile", &["live", "prod,live", "prod"][..]),
            _ => ("spring.profiles.active", &["live", "live,eu", "eu,live", "everywhere"][..]),
        };
        for source in ["application.properties", "variable"] {
            if rng.bool() {
                case.set(source, key, rng.choice(profiles).unwrap());
            }
        }
        case
    }

    fn deploy(&self, probe: Probe) -> Deployment {
        let (mut files, mut variables) = (BTreeMap::<&str, String>::new(), BTreeMap::new());
        for (source, properties) in &self.0 {
            let join = |format: &dyn Fn(&str, &str) -> String, separator: &str| {
                properties
                    .iter()
                    .map(|(key, value)| format(key, value))
                    .collect::<Vec<_>>()
                    .join(separator)
            };
            let format_name = |key: &str| match probe {
                Probe::Quarkus => format_variable(key),
                _ => format_variable(&key.replace('-', "")),
            };
            let (name, profile) = source.split_once('%').unwrap_or((source, ""));
            let is_yaml = name.ends_with("ml");
            let separator = if is_yaml { ": " } else { "=" };
            let text = match (name, profile, probe) {
                ("variable", ..) => {
                    variables.extend(
                        properties.iter().map(|(key, value)| (format_name(key), value.clone())),
                    );
                    continue;
                }
                ("SPRING_APPLICATION_JSON", ..) => serde_json::to_string(properties).unwrap(),
                ("JAVA_TOOL_OPTIONS", ..) => join(&|key, value| format!("-D{key}={value}"), " "),
                (".env", ..) => join(&|key, value| format!("{}={value}", format_name(key)), "\n"),
                (_, _, Probe::Quarkus) if is_yaml => {
                    let prefix =
                        if profile.is_empty() { String::new() } else { format!("%{profile}.") };
                    format_nested_yaml(&prefix, properties)
                }
                (_, "", _) => join(&|key, value| format!("{key}{separator}{value}"), "\n"),
                (.., Probe::Quarkus) => {
                    join(&|key, value| format!("%{profile}.{key}={value}"), "\n")
                }
                _ => format!(
                    "{}---\nspring.config.activate.on-profile{separator}{profile}\n{}",
                    if is_yaml { "" } else { "#" },
                    join(&|key, value| format!("{key}{separator}{value}"), "\n")
                ),
            };
            match name.contains('.') {
                true => files.entry(name).or_default().extend([&*text, "\n"]),
                false => drop(variables.insert(name.to_owned(), text)),
            }
        }
        let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_str())).collect();
        let mut deployment = Deployment::new(&files);
        deployment.audited_name = "application.properties".to_owned();
        deployment.hints.environment = variables;
        deployment
    }
}

/// Quarkus takes a YAML key with dots as one quoted segment, so each segment is nested.
fn format_nested_yaml(prefix: &str, properties: &BTreeMap<String, String>) -> String {
    let mut root = serde_json::json!({});
    for (key, value) in properties {
        let path = format!("{prefix}{key}");
        *path.split('.').fold(&mut root, |node, segment| &mut node[segment]) = value.clone().into();
    }
    let members = root.as_object().unwrap().iter().map(|(key, value)| format!("{key:?}: {value}"));
    members.collect::<Vec<_>>().join("\n")
}

/// Every key through which `probe`'s framework can set `name`.
fn list_keys(probe: Probe, side: Side, name: &str) -> Vec<String> {
    let (direction, binding) = match side {
        Side::Producer => ("outgoing", "bills-out-0"),
        Side::Consumer => ("incoming", "bills-in-0"),
    };
    let (kind, stream) = (side.name(), "spring.cloud.stream");
    if probe == Probe::Quarkus {
        let channel = format!("mp.messaging.{direction}.{kind}");
        return ["kafka", "mp.messaging.connector.smallrye-kafka", &channel]
            .map(|it| format!("{it}.{name}"))
            .into();
    }
    let mut keys = vec![
        format!("spring.kafka.properties.{name}"),
        format!("spring.kafka.{kind}.properties.{name}"),
        spring::format_key(side, name),
    ];
    if probe == Probe::Stream {
        let own = format!("{stream}.kafka.bindings.{binding}.{kind}");
        keys.extend([
            format!("{stream}.kafka.binder.configuration.{name}"),
            format!("{stream}.kafka.binder.{kind}-properties.{name}"),
            format!("{stream}.kafka.default.{kind}.configuration.{name}"),
            format!("{stream}.binders.main.environment.{stream}.kafka.binder.configuration.{name}"),
            format!("{own}.configuration.{name}"),
        ]);
        keys.extend(match name {
            "acks" => Some(format!("{stream}.kafka.binder.required-acks")),
            "linger.ms" => Some(format!("{own}.batch-timeout")),
            "auto.offset.reset" => Some(format!("{own}.start-offset")),
            _ => None,
        });
    }
    keys
}

impl Probe {
    fn list_base_lines(self) -> &'static [&'static str] {
        match self {
            Probe::Boot => &[
                "spring.kafka.producer.client-id=billing",
                "spring.kafka.consumer.group-id=billing",
                "spring.config.import=optional:imported.yml",
                "spring.profiles.group.everywhere=eu,live",
            ],
            Probe::Stream => &[
                "spring.cloud.function.definition=bills",
                "spring.cloud.stream.bindings.bills-in-0.destination=in",
                "spring.cloud.stream.bindings.bills-out-0.destination=out",
                "spring.cloud.stream.binders.main.type=kafka",
                "spring.cloud.stream.kafka.binder.auto-create-topics=false",
                // No broker answers, so the binder's admin client must give up quickly.
                "spring.kafka.admin.properties.request.timeout.ms=100",
                "spring.kafka.admin.properties.default.api.timeout.ms=100",
            ],
            Probe::Quarkus => &[
                "mp.messaging.outgoing.producer.connector=smallrye-kafka",
                "mp.messaging.incoming.consumer.connector=smallrye-kafka",
            ],
        }
    }

    /// Builds the probe in `directory`, and returns its class path.
    fn build(self, directory: &Path) -> String {
        let project = if self == Probe::Quarkus { "quarkus" } else { "spring" };
        let sources = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/audit/frameworks");
        let package = directory.join("src/main/java/probe");
        fs::create_dir_all(&package).unwrap();
        for path in fs::read_dir(sources.join(project))
            .unwrap()
            .map(|it| it.unwrap().path())
            .chain([sources.join("Reporter.java")])
        {
            let parent = if path.ends_with("pom.xml") { directory } else { &package };
            fs::copy(&path, parent.join(path.file_name().unwrap())).unwrap();
        }
        let mut maven = Command::new("mvn");
        maven.current_dir(directory).args(["--batch-mode", "--quiet", "package"]);
        maven.args((self != Probe::Quarkus).then_some("dependency:copy-dependencies"));
        assert_cmd::Command::from_std(maven).assert().success();
        match self {
            Probe::Quarkus => format!("{}/target/quarkus-probe-0-runner.jar", directory.display()),
            _ => format!("{0}/target/classes:{0}/target/dependency/*", directory.display()),
        }
    }

    /// Returns each setting that the framework gave its clients, as `side.name`.
    fn run(self, classpath: &str, deployment: &Deployment) -> BTreeMap<String, String> {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let (main_class, servers_key, map) = match self {
            Probe::Boot => {
                ("probe.BootProbe", "spring.kafka.bootstrap-servers", "spring.kafka.properties")
            }
            Probe::Stream => {
                ("probe.StreamProbe", "spring.kafka.bootstrap-servers", "spring.kafka.properties")
            }
            Probe::Quarkus => {
                ("io.quarkus.runner.GeneratedMain", "kafka.bootstrap.servers", "kafka")
            }
        };
        let directory = deployment.directory.path();
        let resources = if self == Probe::Quarkus {
            format!("{}:", directory.display())
        } else {
            String::new()
        };
        let mut java = assert_cmd::Command::new("java");
        java.current_dir(directory).envs(&deployment.hints.environment).timeout(JVM_TIMEOUT);
        java.args([
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            &format!("{resources}{classpath}"),
        ]);
        java.arg(format!("-D{servers_key}={}", server.local_addr().unwrap()));
        java.arg(format!("-D{map}.metric.reporters=probe.Reporter")).arg(main_class);
        let output = java.assert().success().get_output().stdout.clone();
        let output = String::from_utf8(output).unwrap();
        let settings =
            output.lines().filter_map(|line| line.strip_prefix("SETTING ")?.split_once('='));
        settings.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
    }

    fn compare(self) {
        let project = tempfile::tempdir().unwrap();
        let classpath = self.build(project.path());
        let mut differences = Vec::new();
        for seed in 0..CASE_COUNT {
            let case = Case::generate(self, seed);
            let mut deployment = case.deploy(self);
            deployment.hints.jars = crate::client::list_classpath(&classpath).unwrap();
            let (actual, config) = (self.run(&classpath, &deployment), deployment.load());
            let count = differences.len();
            for (side, key) in
                Side::BOTH.into_iter().flat_map(|side| keys::all().map(move |key| (side, key)))
            {
                let name = format!("{}.{}", side.name(), key.name);
                let (theirs, ours) =
                    (actual.get(&name).map(String::as_str), get_value(&config, &name));
                let is_equal = match key.name {
                    "transactional.id" => theirs.is_some() == ours.is_some(),
                    _ => {
                        theirs == ours
                            || (ours.is_none() && is_client_default(key.name, theirs, &actual))
                    }
                };
                let variable = format_variable(&format!("kafka.{}", key.name));
                let is_open = config.unapplied.iter().any(|it| it.key == variable);
                if key.used == Use::Trial
                    && !is_open
                    && key.side.is_none_or(|own| own == side)
                    && !is_equal
                {
                    differences
                        .push(format!("seed {seed}: {name} is {theirs:?}, and ours is {ours:?}"));
                }
            }
            let is_transactional = config.commit.is_some_and(|it| it.0 == Commit::Transaction);
            if actual
                .get("container.transactional")
                .is_some_and(|it| *it != is_transactional.to_string())
            {
                differences.push(format!("seed {seed}: the container's transactions differ"));
            }
            if differences.len() > count {
                differences.push(format!("{case:?}"));
            }
        }
        assert!(differences.is_empty(), "{}", differences.join("\n"));
    }
}

/// Whether the framework only restates what the client would choose by itself.
fn is_client_default(name: &str, value: Option<&str>, all: &BTreeMap<String, String>) -> bool {
    match (name, value) {
        ("batch.size", Some("16384")) | ("compression.type", Some("none")) => true,
        ("enable.idempotence", Some("true")) => all.contains_key("producer.transactional.id"),
        _ => false,
    }
}

#[test]
#[ignore = "needs Maven and Maven Central"]
fn spring_boot_builds_the_same_configuration() {
    Probe::Boot.compare();
}

#[test]
#[ignore = "needs Maven and Maven Central"]
fn spring_cloud_stream_builds_the_same_configuration() {
    Probe::Stream.compare();
}

#[test]
#[ignore = "needs Maven and Maven Central"]
fn quarkus_builds_the_same_configuration() {
    Probe::Quarkus.compare();
}
