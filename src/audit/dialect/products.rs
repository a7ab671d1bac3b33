//! Recognises products that configure their own Kafka clients, whose files are not client files.

use super::Config;
use super::properties::Properties;
use crate::audit::keys::{letters, split_words};
use crate::audit::source::{Entry, Input, Source, get_kind};
use crate::catalogue::{Error, Result};

struct Product {
    /// Completes "this is".
    name: &'static str,
    remedy: &'static str,
    /// The letters of keys that identify it, after any prefix.
    suffixes: &'static str,
    /// The letters that begin keys that identify it.
    prefixes: &'static str,
    /// Kinds of Kubernetes resources.
    kinds: &'static str,
}

const RUN_SERVICE: &str = "run the service with `ackaudit test`";
const COPY_SETTINGS: &str = "copy the ProducerConfig or ConsumerConfig values that it logs at \
    startup into a .properties file and audit that, or run it with `ackaudit test`";

const STREAMS: Product = Product {
    name: "Kafka Streams, which overrides its clients' settings and commits by processing.guarantee",
    remedy: RUN_SERVICE,
    suffixes: "processingguarantee numstreamthreads defaultkeyserde defaultvalueserde \
        kafkaapplicationid streamsapplicationid streamapplicationid",
    prefixes: "ksql kafkastreams quarkuskafkastreams springkafkastreams springcloudstreamkafkastreams",
    kinds: "",
};

/// The first match wins, so a product precedes the one that it is built on.
const PRODUCTS: [Product; 7] = [
    Product {
        name: "MirrorMaker, which configures its own clients for each replication flow",
        remedy: COPY_SETTINGS,
        suffixes: "sourceclusteralias replicationpolicyclass checkpointstopicreplicationfactor",
        prefixes: "",
        kinds: "KafkaMirrorMaker KafkaMirrorMaker2",
    },
    Product {
        name: "Kafka Connect, which gives its clients its own defaults and commits for them",
        remedy: COPY_SETTINGS,
        suffixes: "keyconverter valueconverter connectorclass offsetstoragetopic \
            offsetstoragefilefilename configstoragetopic",
        prefixes: "debezium connectbootstrapservers",
        kinds: "KafkaConnect KafkaConnector",
    },
    STREAMS,
    Product {
        name: "a broker or topic configuration",
        remedy: "give it with --broker-config, beside a client's file",
        suffixes: "processroles logdirs advertisedlisteners controllerquorumvoters \
            offsetstopicreplicationfactor numnetworkthreads",
        prefixes: "brokerid",
        kinds: "Kafka KafkaTopic KafkaNodePool",
    },
    Product {
        name: "Apache Camel, whose Kafka component has its own option names and defaults",
        remedy: COPY_SETTINGS,
        suffixes: "",
        prefixes: "camelcomponentkafka",
        kinds: "",
    },
    Product {
        name: "Spark or Flink, which tracks offsets in its own checkpoints",
        remedy: RUN_SERVICE,
        suffixes: "",
        prefixes: "sparkmaster sparkstreaming sparksql sparkkafka flink executioncheckpointing",
        kinds: "FlinkDeployment SparkApplication",
    },
    Product {
        name: "Schema Registry, which configures its own clients",
        remedy: COPY_SETTINGS,
        suffixes: "kafkastorebootstrapservers kafkastoretopic",
        prefixes: "",
        kinds: "",
    },
];

const HELM_VALUES: &str = "it is a Helm chart's values file, and the chart's templates decide what \
    reaches the client; render it with `helm template`, and audit the output";
const SECRET: &str = "it is a Kubernetes Secret, which the audit never reads; audit the file in it";
const COMPOSE: &str = "it is a Docker Compose file; audit the service's own configuration file, \
    with its variables in a .env file given as --overlay, or run the service with `ackaudit test`";

impl Product {
    fn has_key(&self, key: &str) -> bool {
        let key = letters(key);
        self.suffixes.split_whitespace().any(|suffix| key.ends_with(suffix))
            || self.prefixes.split_whitespace().any(|prefix| key.starts_with(prefix))
    }

    fn create_error(&self, location: &str) -> Error {
        Error::at(location, format!("this is {}; {}", self.name, self.remedy))
    }
}

fn find_product<'a>(entries: &[&'a Entry]) -> Option<(&'static Product, &'a Entry)> {
    let find = |is_match: &dyn Fn(&Entry) -> bool| entries.iter().copied().find(|it| is_match(it));
    let is_mirror = |entry: &Entry| {
        entry.key.contains("->")
            || entry.key == "clusters"
            || entry.value.contains("connect.mirror.")
    };
    let is_streams = |entry: &Entry| {
        let words = split_words(&entry.key);
        words.windows(2).any(|pair| pair == ["kafka", "streams"])
            || (words == ["application", "id"]
                && entries.iter().any(|it| letters(&it.key) == "bootstrapservers"))
    };
    let mirror = find(&is_mirror).filter(|it| !it.value.is_empty()).map(|it| (&PRODUCTS[0], it));
    let mut listed =
        PRODUCTS.iter().filter_map(|it| Some((it, find(&|entry| it.has_key(&entry.key))?)));
    mirror.or(listed.next()).or_else(|| Some((&STREAMS, find(&is_streams)?)))
}

/// Rejects a file whose keys identify a product.
pub fn check_keys(input: &Input) -> Result<()> {
    let entries: Vec<_> = input.list_sources().flat_map(Source::entries).collect();
    find_product(&entries)
        .map_or(Ok(()), |(product, entry)| Err(product.create_error(&entry.location)))
}

/// Handles a product inside a framework: an error if `has_own_clients` is false, and otherwise
/// an unapplied key, since the verdict then covers only part of the application.
pub fn check_embedded(
    config: &mut Config,
    properties: &Properties,
    has_own_clients: bool,
) -> Result<()> {
    // An ordinary client ignores a product's setting in its own map.
    let is_in_client_map = |entry: &Entry| {
        let key = letters(&entry.key);
        let maps = ["springkafkapro", "springkafkaconsumer", "springcloudstreamkafkabind"];
        has_own_clients && maps.iter().any(|map| key.starts_with(map))
    };
    let entries = properties.list_entries().filter(|it| it.line > 0 && !is_in_client_map(it));
    let entries: Vec<_> = entries.collect();
    let Some((product, entry)) = find_product(&entries) else { return Ok(()) };
    if !has_own_clients {
        return Err(product.create_error(&entry.location));
    }
    let cause = format!("configures {}, and is not audited: {}", product.name, product.remedy);
    config.add_unapplied(entry, None, &cause);
    Ok(())
}

/// Rejects Helm values, Compose files and the Kubernetes resources of products.
pub fn check_resource_kinds(source: &Source) -> Result<()> {
    let kinds: Vec<_> = source.documents.iter().filter_map(|it| get_kind(it)).collect();
    let file = source.path.display().to_string();
    if !kinds.is_empty() {
        let has_kind = |it: &&Product| it.kinds.split(' ').any(|kind| kinds.contains(&kind));
        let has_application = ["ConfigMap", "Deployment"].iter().any(|kind| kinds.contains(kind));
        return match PRODUCTS.iter().find(has_kind) {
            Some(product) if !has_application => Err(product.create_error(&file)),
            _ if kinds.contains(&"HelmRelease") => Err(Error::at(file, HELM_VALUES)),
            _ if kinds.contains(&"Secret") && !has_application => Err(Error::at(file, SECRET)),
            _ => Ok(()),
        };
    }
    let name = source.get_name();
    let is_yaml = source.syntax == crate::audit::source::Syntax::Yaml;
    let has_key = |is_match: &dyn Fn(&str) -> bool| source.entries().any(|it| is_match(&it.key));
    let is_values_key =
        |key: &str| ["replicaCount", "image.repository", "image.pullPolicy"].contains(&key);
    if is_yaml && (name.starts_with("values") || name == "chart.yaml" || has_key(&is_values_key)) {
        return Err(Error::at(file, HELM_VALUES));
    }
    let is_compose_key = |key: &str| {
        let segments: Vec<_> = key.split('.').collect();
        matches!(segments[..], ["services", _, "image" | "build" | "environment", ..])
    };
    if is_yaml && has_key(&is_compose_key) { Err(Error::at(file, COMPOSE)) } else { Ok(()) }
}
