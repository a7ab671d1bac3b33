use super::*;

fn settings(text: &str) -> Settings {
    let pairs = text.split_whitespace().map(|pair| pair.split_once('=').unwrap());
    pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}

#[track_caller]
fn assert_effective(library: &Library, side: Side, given: &str, expected: &str) {
    let effective = library.effective(side, &settings(given)).unwrap();
    for (key, value) in settings(expected) {
        assert_eq!(effective.get(&key), Some(&value), "{key} in {effective:?}");
    }
    assert_eq!(library.effective(side, &effective), Ok(effective), "they are settings in turn");
}

#[track_caller]
fn assert_rejected(library: &Library, side: Side, given: &str, key: &str, cause: &str) {
    let rejected = library.effective(side, &settings(given)).unwrap_err();
    assert_eq!(rejected.key.as_deref(), Some(key), "{rejected}");
    assert!(rejected.cause.contains(cause), "{rejected}");
}

fn assert_short_timers_fit(library: &Library) {
    for (side, chosen) in [
        (Side::Producer, ""),
        (Side::Producer, "transactional.id=t"),
        (Side::Producer, "transactional.id=t transaction.timeout.ms=1000"),
        (Side::Producer, "transactional.id=t delivery.timeout.ms=30000"),
        (Side::Producer, "delivery.timeout.ms=300 reconnect.backoff.ms=900"),
        (Side::Consumer, ""),
        (Side::Consumer, "group.protocol=Consumer"),
        (Side::Consumer, "session.timeout.ms=6000"),
        (Side::Consumer, "heartbeat.interval.ms=3000"),
        (Side::Consumer, "max.poll.interval.ms=1200"),
    ] {
        let mut all = settings(chosen);
        for (key, value) in library.short_timers(side, &all) {
            assert_eq!(all.insert(key, value), None, "{chosen}");
        }
        assert_eq!(library.effective(side, &all).err(), None, "{chosen}");
    }
}

#[test]
fn librdkafka_reports_its_defaults_and_silent_changes() {
    let library = &Library::Librdkafka;
    let in_flight = "max.in.flight.requests.per.connection";
    let defaults = format!("acks=all enable.idempotence=false {in_flight}=1000000");
    assert_effective(library, Side::Producer, "", &defaults);
    assert_effective(
        library,
        Side::Producer,
        "transactional.id=t transaction.timeout.ms=9000",
        &format!(
            "enable.idempotence=true {in_flight}=5 delivery.timeout.ms=9000 transactional.id=t"
        ),
    );
    assert_effective(
        library,
        Side::Consumer,
        "group.id=g enable.auto.commit=FALSE",
        "isolation.level=read_committed enable.auto.commit=false auto.offset.reset=latest",
    );
    assert_effective(library, Side::Consumer, "group.protocol=consumer", "group.protocol=consumer");
}

#[test]
fn aliases_have_one_name() {
    let given = "topic.request.required.acks=All message.send.max.retries=3 max.in.flight=2";
    let effective = Library::Librdkafka.effective(Side::Producer, &settings(given)).unwrap();
    assert_eq!((&*effective["acks"], &*effective["retries"]), ("all", "3"));
    assert!(settings(given).keys().all(|alias| !effective.contains_key(alias)));
    let refresh = "topic.metadata.refresh.interval.ms";
    assert_eq!(Library::Librdkafka.canonical(Side::Producer, refresh), refresh);
}

#[test]
fn librdkafka_rejections_name_the_setting_as_spelled() {
    for (given, key, cause) in [
        ("enable.idempotence=true request.required.acks=1", "request.required.acks", "`all`"),
        ("enable.idempotance=true", "enable.idempotance", "did you mean `enable.idempotence`"),
        ("message.send.max.retries=often", "message.send.max.retries", "Invalid value"),
        ("acks=2", "acks", "0, 1 or all"),
        ("acks=1 request.required.acks=0", "request.required.acks", "two values"),
        ("plugin.library.paths=monitor", "plugin.library.paths", "never loads"),
    ] {
        assert_rejected(&Library::Librdkafka, Side::Producer, given, key, cause);
    }
}

#[test]
fn librdkafka_short_timers_fit_what_was_chosen() {
    assert_short_timers_fit(&Library::Librdkafka);
    let short = Library::Librdkafka.short_timers(Side::Producer, &settings("transactional.id=t"));
    assert_eq!(short["transaction.timeout.ms"], "4000");
    assert!(!short.contains_key("delivery.timeout.ms"));
}

#[test]
#[ignore = "needs Java"]
fn java_checks_its_own_settings() {
    let classpath = std::env::var("ACKAUDIT_CLASSPATH").expect("ACKAUDIT_CLASSPATH names the jars");
    let library = &Library::java(&classpath).unwrap();
    let defaults = "acks=all enable.idempotence=true delivery.timeout.ms=120000";
    assert_effective(library, Side::Producer, "", defaults);
    assert_effective(library, Side::Producer, "acks=All", defaults);
    assert_effective(library, Side::Producer, "retries=0", "enable.idempotence=false");
    assert_effective(
        library,
        Side::Producer,
        "request.timeout.ms=200000 linger.ms=1",
        "delivery.timeout.ms=200001",
    );
    let defaults = "isolation.level=read_uncommitted enable.auto.commit=true";
    assert_effective(library, Side::Consumer, "", defaults);
    let cooperative = "org.apache.kafka.clients.consumer.CooperativeStickyAssignor";
    let assignor = format!("partition.assignment.strategy={cooperative}");
    assert_effective(library, Side::Consumer, &assignor, &assignor);
    for (given, key, cause) in [
        ("enable.idempotence=true acks=1", "acks", "idempotent"),
        ("retrys=1", "retrys", "did you mean `retries`"),
        ("retries=often", "retries", "often"),
        ("delivery.timeout.ms=5", "delivery.timeout.ms", "at least"),
        ("interceptor.classes=com.example.Spy", "interceptor.classes", "never loads"),
        ("partitioner.class=com.example.ByRegion", "partitioner.class", "never loads"),
    ] {
        assert_rejected(library, Side::Producer, given, key, cause);
    }
    assert_short_timers_fit(library);
}
