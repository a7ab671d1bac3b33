//! The defaults and precedence rules of Spring Cloud Stream, Quarkus and Micronaut.

use super::*;

const OUTPUT: &str = "spring.cloud.stream.bindings.bills-out-0.destination=bills\n";
const INPUT: &str = "spring.cloud.stream.bindings.bills-in-0.group=billing\n";

fn read_stream(bindings: &str, lines: &str) -> Config {
    read(
        "a.properties",
        &format!(
            "{bindings}spring.kafka.client-id=a\n{}",
            lines.replace('~', "spring.cloud.stream")
        ),
    )
}

#[test]
fn each_scope_of_the_binder_overrides_the_previous_one() {
    assert_eq!(get_value(&read_stream(OUTPUT, ""), "producer.acks"), Some("1"));
    let keys = [
        "~.kafka.binder.requiredAcks",
        "spring.kafka.producer.acks",
        "~.kafka.binder.configuration.acks",
        "~.kafka.binder.producer-properties.acks",
        "~.kafka.default.producer.configuration.acks",
        "~.kafka.bindings.bills-out-0.producer.configuration.acks",
    ];
    for pair in keys.windows(2) {
        let config = read_stream(OUTPUT, &format!("{}=0\n{}=all", pair[1], pair[0]));
        assert_eq!(get_value(&config, "producer.acks"), Some("0"), "{}", pair[1]);
        assert_eq!(list_open_options(&config), [""; 0]);
    }
    let named = "~.kafka.binder.required-acks=all\n~.binders.main.type=kafka\n~.binders.main.environment.spring.kafka.producer.acks=0";
    assert_eq!(get_value(&read_stream(OUTPUT, named), "producer.acks"), Some("0"));
}

#[test]
fn a_bindings_group_decides_its_offset_reset() {
    let config = read_stream(INPUT, "spring.kafka.consumer.enable-auto-commit=true");
    assert_eq!(get_value(&config, "consumer.auto.offset.reset"), Some("earliest"));
    assert_eq!(get_value(&config, "consumer.enable.auto.commit"), Some("false"));
    let anonymous = read_stream("", "~.bindings.bills-in-0.destination=bills");
    assert_eq!(get_value(&anonymous, "consumer.auto.offset.reset"), Some("latest"));
}

#[test]
fn a_function_must_wait_for_its_output() {
    let bindings = format!("{INPUT}{OUTPUT}");
    assert!(
        list_open_options(&read_stream(&bindings, ""))[0].ends_with("bills-out-0.producer.sync")
    );
    assert_eq!(
        list_open_options(&read_stream(&bindings, "~.kafka.default.producer.sync=true")),
        [""; 0]
    );
}

#[test]
fn channels_with_different_settings_need_a_choice() {
    let text = "mp.messaging.outgoing.bills.acks=all\nmp.messaging.outgoing.metrics.topic=m\nmp.messaging.outgoing.mail.connector=smallrye-amqp";
    let error = refusal("a.properties", text);
    assert!(error.contains("outgoing.bills and mp.messaging.outgoing.metrics have"), "{error}");
    for (prefix, acks) in [("bills", "all"), ("mp.messaging.outgoing.metrics.", "1")] {
        let config = Deployment::new(&[("a.properties", text)]).with_prefix(prefix).load();
        assert_eq!(get_value(&config, "producer.acks"), Some(acks));
    }
}

#[test]
fn quarkus_applies_its_prod_profile_and_its_environment() {
    let create = |lines: &str| {
        let text = format!(
            "mp.messaging.outgoing.paid-bills.connector=smallrye-kafka\nkafka.acks=all\n{lines}"
        );
        Deployment::new(&[("application.properties", &text)])
    };
    for (deployment, acks) in [
        (create("%dev.kafka.acks=0"), "all"),
        (create("%prod.kafka.acks=0\nkafka.acks=all"), "0"),
        (create("mp.messaging.connector.smallrye-kafka.acks=0"), "0"),
        (create("%live.kafka.acks=0").with_variable("QUARKUS_PROFILE", "live"), "0"),
        (create("%prod.kafka.acks=all").with_variable("KAFKA_ACKS", "0"), "0"),
        (create("").with_variable("MP_MESSAGING_OUTGOING_PAID_BILLS_ACKS", "0"), "0"),
    ] {
        let config = deployment.load();
        assert_eq!(get_value(&config, "producer.acks"), Some(acks));
        assert_eq!(list_open_options(&config), [""; 0]);
    }
    assert_eq!(list_open_options(&create("%live.kafka.acks=0").load()), ["--profile prod"]);
    let conflict =
        create("").with_variable("KAFKA_ACKS", "0").with_variable("JAVA_OPTS", "-Dkafka.acks=all");
    assert_eq!(list_open_options(&conflict.load()), ["--ignore-key KAFKA_ACKS"]);
}

#[test]
fn connector_attributes_that_lose_records_stay_open() {
    for line in [
        "outgoing.bills.waitForWriteCompletion=false",
        "incoming.bills.failure-strategy=ignore",
        "incoming.bills.enable.auto.commit=true",
        "incoming.bills.commit-strategy=latest",
    ] {
        let key = line.split('=').next().unwrap();
        let config = read("a.properties", &format!("mp.messaging.{line}"));
        assert_eq!(list_open_options(&config), [format!("--ignore-key mp.messaging.{key}")]);
    }
}

#[test]
fn micronaut_is_named_and_never_confirmed() {
    let config = read("a.yml", "micronaut.application.name: a\nkafka.producers.default.acks: all");
    assert_eq!(config.chosen_by, "the Micronaut format");
    assert!(
        config.assumptions[0].is_open(&[]) && config.assumptions[0].what.contains("ackaudit test")
    );
}

#[test]
fn the_binders_jar_decides_its_default_for_acks() {
    for (version, acks) in [("4.3.0", "1"), ("5.0.1", "1"), ("5.0.2", "all"), ("5.10.0", "all")] {
        let mut deployment = Deployment::new(&[("a.properties", OUTPUT)]);
        deployment.hints.jars =
            vec![format!("spring-cloud-stream-binder-kafka-core-{version}.jar").into()];
        assert_eq!(get_value(&deployment.load(), "producer.acks"), Some(acks), "{version}");
    }
}
