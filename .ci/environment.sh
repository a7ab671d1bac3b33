# shellcheck shell=bash
# The toolchains, images and variables that .ci/run and .ci/nightly share. Source it from the
# repository's root.
# shellcheck source=.ci/lib.sh
source .ci/lib.sh

kafka_version=4.4.0
tools=$PWD/target/ci
PATH=$tools/python/bin:$PATH:$HOME/.cargo/bin
export ACKAUDIT_CLASSPATH=$tools/libs ACKAUDIT_STREAMS_CLASSPATH=$tools/streams
export ACKAUDIT_CACHE=$tools/cache

print_step() {
  printf '\n== %s (at %d s)\n' "$1" "$SECONDS"
}

install_compilers() {
  need git git
  need g++ build-essential
  need make build-essential
  if ! has cargo; then
    need curl curl ca-certificates
    curl --proto '=https' --silent --show-error --fail https://sh.rustup.rs | sh -s -- -y --no-modify-path
  fi
  cargo fmt --version || rustup component add rustfmt
  cargo clippy --version || rustup component add clippy
}

# Starts the Docker engine, and provides the Kafka image and the jars that the Java tests use.
prepare_kafka() {
  need javac default-jdk-headless
  need mvn maven
  need openssl openssl
  .ci/engine
  ACKAUDIT_IMAGE=${ACKAUDIT_IMAGE:-$(.ci/kafka-image "$kafka_version")}
  export ACKAUDIT_IMAGE

  rm -rf "$ACKAUDIT_CLASSPATH" "$ACKAUDIT_STREAMS_CLASSPATH"
  mkdir -p "$ACKAUDIT_CLASSPATH"
  docker run --rm --network none --entrypoint tar "$ACKAUDIT_IMAGE" -cf - -C /opt/kafka/libs . |
    tar -xf - -C "$ACKAUDIT_CLASSPATH"
  copy_jars "$ACKAUDIT_STREAMS_CLASSPATH" "org.apache.kafka:kafka-streams:$kafka_version"
}

prepare_browser() {
  has google-chrome || need chromium chromium
  ACKAUDIT_CHROMIUM=${ACKAUDIT_CHROMIUM:-$(command -v google-chrome || command -v chromium)}
  export ACKAUDIT_CHROMIUM
}

# list_service_tests ARGUMENT...: prints the names of the ignored service tests that match.
list_service_tests() {
  cargo test --locked --quiet --workspace --test services -- --ignored --list --format terse "$@" |
    sed -n 's/: test$//p'
}

# run_ignored_tests ARGUMENT...: the arguments filter tests by name. Trials run on real clocks, so
# only one test runs at a time.
run_ignored_tests() {
  .ci/services run cargo test --locked --workspace --no-fail-fast --lib --tests -- \
    --ignored --test-threads 1 "$@"
}
