import java.io.*;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import org.apache.kafka.clients.consumer.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.*;
import org.apache.kafka.common.errors.*;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.*;

/**
 * The adapter for Kafka's Java client (see docs/adapters.md), with one thread for each client.
 * It holds no workload logic, and needs only Java 11, kafka-clients and slf4j-api.
 */
public final class Bridge {
    private static final OutputStream REPLIES = new FileOutputStream(FileDescriptor.out);
    private static final Duration COMMIT_TIMEOUT = Duration.ofSeconds(5);
    private static final List<String> CAPABILITIES = List.of(
            "send", "transactions", "send_offsets", "subscribe", "assign", "seek", "set_paused", "commit",
            "commit_result", "end_txn_retry", "committed", "stall_detection", "multiple_clients");

    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final List<Object> rebalances = new ArrayList<>();
    private KafkaProducer<String, String> producer;
    private KafkaConsumer<String, String> consumer;
    private boolean transactional;

    public static void main(String[] arguments) throws IOException {
        System.setOut(System.err);
        // A client whose background thread has died would otherwise look merely slow.
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        Map<Long, Bridge> clients = new HashMap<>();
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String text; (text = input.readLine()) != null; ) {
            Fields call = (Fields) new Json(text).value();
            Bridge client = clients.computeIfAbsent(call.number("client"), id -> new Bridge());
            client.thread.execute(() -> client.reply(call));
            if (call.text("call").equals("close")) clients.remove(call.number("client")).thread.shutdown();
        }
        Runtime.getRuntime().halt(0);
    }

    private void reply(Fields call) {
        try {
            writeMessage(call, "result", answer(call));
        } catch (Exception | LinkageError error) {
            String remedy = remedy(call.text("call"), error);
            writeMessage(call, "error", Fields.of("remedy", remedy, "message", describe(error)));
        }
    }

    private static void writeMessage(Fields call, String kind, Object body) {
        StringBuilder line = Json.write(new StringBuilder(), Fields.of("id", call.number("id"), kind, body));
        byte[] bytes = line.append('\n').toString().getBytes(StandardCharsets.UTF_8);
        synchronized (REPLIES) {
            try {
                REPLIES.write(bytes);
            } catch (IOException parentIsGone) {
                Runtime.getRuntime().halt(0);
            }
        }
    }

    private Object answer(Fields call) throws Exception {
        switch (call.text("call")) {
            case "hello": return Settings.buildHandshake();
            case "check": return Settings.check(call);
            case "poll": return poll(call.timeout());
            case "committed": return committed(call);
            case "start": start(call); break;
            case "send": send(call); break;
            case "flush": flush(call.timeout()); break;
            case "init_transactions": persist(call, producer::initTransactions); break;
            case "begin": producer.beginTransaction(); break;
            case "send_offsets": sendOffsets(call); break;
            case "commit_transaction": persist(call, producer::commitTransaction); break;
            case "abort_transaction": persist(call, producer::abortTransaction); break;
            case "subscribe": subscribe(call.text("topic")); break;
            case "assign": assign(call.offsets()); break;
            case "seek": consumer.seek(call.fields("to").partition(), call.fields("to").number("offset")); break;
            case "set_paused": setPaused(call); break;
            case "commit": consumer.commitSync(call.offsets(), COMMIT_TIMEOUT); break;
            case "close": close(); break;
            default: throw new UnsupportedOperationException("the Java client cannot " + call.text("call"));
        }
        return null;
    }

    /** What the documentation of KafkaProducer and KafkaConsumer prescribes. */
    private String remedy(String call, Throwable error) {
        if (call.equals("start") || !(error instanceof KafkaException)) {
            // Seeking or pausing in a partition that was just revoked.
            boolean unassigned = call.equals("seek") || call.equals("set_paused");
            return unassigned && error instanceof IllegalStateException ? "retry" : "restart";
        }
        if (error instanceof TimeoutException) return "retry";
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof ProducerFencedException || cause instanceof FencedInstanceIdException
                    || cause instanceof org.apache.kafka.clients.consumer.InvalidOffsetException
                    || cause instanceof AuthorizationException || cause instanceof UnsupportedVersionException) {
                return "restart";
            }
        }
        switch (call) {
            case "send": return transactional ? "abort" : error instanceof ApiException ? "retry" : "restart";
            // If the error is in fact fatal, the abort fails too.
            case "send_offsets": case "commit_transaction": return "abort";
            case "init_transactions": case "begin": case "abort_transaction": return "restart";
            default: return "retry";
        }
    }

    private static String describe(Throwable error) {
        if (error instanceof ConfigException) return error.getMessage();
        String text = error.getClass().getSimpleName() + ": " + error.getMessage();
        return error.getCause() == null ? text : text + " (" + describe(error.getCause()) + ")";
    }

    private void start(Fields spec) {
        if (spec.fields("producer") != null) {
            transactional = spec.fields("producer").containsKey("transactional.id");
            producer = new KafkaProducer<>(Settings.complete("producer", spec.fields("producer")));
        }
        if (spec.fields("consumer") != null) {
            Fields settings = spec.fields("consumer");
            if (!settings.containsKey("group.id")) settings.put("enable.auto.commit", "false");
            consumer = new KafkaConsumer<>(Settings.complete("consumer", settings));
        }
    }

    @SuppressWarnings("deprecation")
    private void close() {
        try {
            if (producer != null) producer.close(Duration.ofMillis(500));
        } finally {
            if (consumer != null) consumer.close(Duration.ofSeconds(2));
        }
    }

    private void send(Fields call) throws Exception {
        Integer partition = call.get("partition") == null ? null : (int) call.number("partition");
        var record = new ProducerRecord<>(call.text("topic"), partition, call.text("key"), call.text("value"));
        Thread caller = Thread.currentThread();
        var refusal = new AtomicReference<Exception>();
        var reported = new AtomicBoolean();
        try {
            producer.send(record, (metadata, error) -> {
                if (reported.getAndSet(true)) return;
                // The producer reports most of its refusals through the callback, before it returns.
                if (Thread.currentThread() == caller && error != null) refusal.set(error);
                else deliver(call, metadata, error);
            });
        } catch (RuntimeException error) {
            if (!reported.getAndSet(true)) throw error;
        }
        if (refusal.get() != null) throw refusal.get();
    }

    private void deliver(Fields call, RecordMetadata metadata, Exception error) {
        Fields result = error != null
                ? Fields.of("error", describe(error))
                : Fields.of("partition", metadata.partition(), "offset", metadata.hasOffset() ? metadata.offset() : null);
        writeMessage(call, "delivery", result);
    }

    /** The producer's own flush has no timeout. */
    private void flush(Duration timeout) throws Exception {
        var flushing = new FutureTask<Void>(producer::flush, null);
        new Thread(flushing).start();
        try {
            flushing.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (java.util.concurrent.TimeoutException late) {
            flushing.cancel(true);
            throw new TimeoutException("some sends have no outcome yet");
        }
    }

    /** Transaction calls give up after max.block.ms, and go on where they were when repeated. */
    private static void persist(Fields call, Runnable attempt) {
        long deadline = System.nanoTime() + call.timeout().toNanos();
        while (true) {
            try {
                attempt.run();
                return;
            } catch (TimeoutException late) {
                if (System.nanoTime() - deadline >= 0) throw late;
            }
        }
    }

    @SuppressWarnings("removal")
    private void sendOffsets(Fields call) {
        String group = call.text("group");
        var member = group == null ? consumer.groupMetadata() : new ConsumerGroupMetadata(group);
        persist(call, () -> producer.sendOffsetsToTransaction(call.offsets(), member));
    }

    private void subscribe(String topic) {
        consumer.subscribe(List.of(topic), new ConsumerRebalanceListener() {
            @Override public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                served("assigned", partitions);
            }

            @Override public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
                served("revoked", partitions);
            }
        });
    }

    private void served(String change, Collection<TopicPartition> partitions) {
        List<Object> list = new ArrayList<>();
        for (TopicPartition at : partitions) list.add(Fields.of("topic", at.topic(), "partition", at.partition()));
        rebalances.add(Fields.of(change, list));
    }

    private void assign(Map<TopicPartition, OffsetAndMetadata> from) {
        Set<TopicPartition> all = new HashSet<>(consumer.assignment());
        all.addAll(from.keySet());
        consumer.assign(all);
        for (var start : from.entrySet()) consumer.seek(start.getKey(), start.getValue().offset());
    }

    private void setPaused(Fields call) {
        if ((Boolean) call.get("paused")) consumer.pause(call.partitions());
        else consumer.resume(call.partitions());
    }

    private List<Object> poll(Duration timeout) throws InterruptedException {
        if (consumer.subscription().isEmpty() && consumer.assignment().isEmpty()) {
            Thread.sleep(timeout.toMillis());
            return List.of();
        }
        ConsumerRecords<String, String> records = consumer.poll(timeout);
        List<Object> polled = new ArrayList<>(rebalances);
        rebalances.clear();
        for (ConsumerRecord<String, String> record : records) {
            polled.add(Fields.of("record", Fields.of(
                    "topic", record.topic(), "partition", record.partition(), "offset", record.offset(),
                    "value", Objects.requireNonNullElse(record.value(), ""))));
        }
        return polled;
    }

    private List<Object> committed(Fields call) {
        List<Object> positions = new ArrayList<>();
        for (var entry : consumer.committed(call.partitions(), call.timeout()).entrySet()) {
            if (entry.getValue() == null) continue;
            TopicPartition at = entry.getKey();
            positions.add(Fields.of("topic", at.topic(), "partition", at.partition(), "offset", entry.getValue().offset()));
        }
        return positions;
    }

    /** Checks settings without making a client, since a client would connect. */
    private static final class Settings {
        /** Settings that name classes although their type does not say so. */
        static final Set<String> NAMING_CLASSES = Set.of(
                "config.providers", "interceptor.classes", "metric.reporters", "partition.assignment.strategy",
                "sasl.jaas.config", "security.providers");
        static final String KAFKAS_OWN = "org\\.apache\\.kafka\\.clients\\."
                + "(consumer\\.(Range|RoundRobin|Sticky|CooperativeSticky)Assignor|producer\\.RoundRobinPartitioner)";

        static ConfigDef definition(String side) {
            return side.equals("producer") ? ProducerConfig.configDef() : ConsumerConfig.configDef();
        }

        static Fields buildHandshake() throws IOException {
            Properties build = new Properties();
            build.load(KafkaProducer.class.getResourceAsStream("/kafka/kafka-version.properties"));
            return Fields.of(
                    "protocol", 1, "library", "java", "version", build.getProperty("version"),
                    "capabilities", CAPABILITIES, "settings", Fields.of(
                            "producer", definition("producer").names(), "consumer", definition("consumer").names()));
        }

        static Map<String, Object> complete(String side, Fields given) {
            Map<String, ConfigDef.ConfigKey> known = definition(side).configKeys();
            for (String key : given.keySet()) {
                // The library only logs a name that it does not know.
                if (!known.containsKey(key)) throw new ConfigException("unknown setting " + key);
                boolean ofClassType = known.containsKey(key) && known.get(key).type == ConfigDef.Type.CLASS;
                if (!ofClassType && !NAMING_CLASSES.contains(key)) continue;
                for (String name : given.text(key).split(",")) {
                    if (name.trim().matches(KAFKAS_OWN)) continue;
                    throw new ConfigException(key + " names a class, and ackaudit never loads classes named in settings");
                }
            }
            Map<String, Object> all = new HashMap<>(given);
            for (String part : List.of("key", "value")) {
                if (side.equals("producer")) all.put(part + ".serializer", StringSerializer.class);
                else all.put(part + ".deserializer", StringDeserializer.class);
            }
            // Metrics bear on nothing here, and are a good part of a client's start-up.
            all.put("metric.reporters", "");
            all.put("auto.include.jmx.reporter", "false");
            all.putIfAbsent("enable.metrics.push", "false");
            return all;
        }

        static Fields check(Fields call) {
            Map<String, Object> given = complete(call.text("side"), call.fields("settings"));
            // Parsing wants a server; nothing resolves or contacts it.
            given.put("bootstrap.servers", "unused.invalid:9092");
            Map<String, Object> values = call.text("side").equals("producer") ? producer(given) : consumer(given);
            Fields used = new Fields();
            for (Object key : (List<?>) call.get("keys")) {
                if (values.get(key) != null) used.put((String) key, values.get(key).toString());
            }
            return Fields.of("effective", used);
        }

        /** Adds the rule that KafkaProducer's constructor applies after parsing. */
        static Map<String, Object> producer(Map<String, Object> given) {
            var config = new ProducerConfig(given);
            Map<String, Object> values = new HashMap<>(config.values());
            long least = config.getLong("linger.ms") + config.getInt("request.timeout.ms");
            if (config.getInt("delivery.timeout.ms") < least) {
                if (given.containsKey("delivery.timeout.ms")) {
                    throw new ConfigException("delivery.timeout.ms must be at least linger.ms + request.timeout.ms, " + least);
                }
                values.put("delivery.timeout.ms", Math.min(least, Integer.MAX_VALUE));
            }
            if (!config.getString("acks").matches("all|-1|0|1")) throw new ConfigException("acks must be 0, 1 or all");
            // Before 3.0, a transactional id turned idempotence on without changing its value.
            if (given.containsKey("transactional.id")) values.put("enable.idempotence", true);
            return values;
        }

        /** Adds the rule that KafkaConsumer's constructor applies after parsing. */
        static Map<String, Object> consumer(Map<String, Object> given) {
            given.put("group.id", "unused");
            var config = new ConsumerConfig(given);
            if (config.getInt("heartbeat.interval.ms") >= config.getInt("session.timeout.ms")) {
                throw new ConfigException("heartbeat.interval.ms must be lower than session.timeout.ms");
            }
            return new HashMap<>(config.values());
        }
    }

    /** A JSON object. */
    @SuppressWarnings("serial")
    private static final class Fields extends HashMap<String, Object> {
        static Fields of(Object... namesAndValues) {
            Fields fields = new Fields();
            for (int i = 0; i < namesAndValues.length; i += 2) fields.put((String) namesAndValues[i], namesAndValues[i + 1]);
            return fields;
        }

        String text(String name) { return (String) get(name); }
        long number(String name) { return (Long) get(name); }
        Fields fields(String name) { return (Fields) get(name); }
        Duration timeout() { return Duration.ofMillis(number("timeout_ms")); }
        TopicPartition partition() { return new TopicPartition(text("topic"), (int) number("partition")); }

        Set<TopicPartition> partitions() {
            Set<TopicPartition> partitions = new HashSet<>();
            for (Object each : (List<?>) get("partitions")) partitions.add(((Fields) each).partition());
            return partitions;
        }

        Map<TopicPartition, OffsetAndMetadata> offsets() {
            Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
            for (Object each : (List<?>) get("offsets")) {
                offsets.put(((Fields) each).partition(), new OffsetAndMetadata(((Fields) each).number("offset")));
            }
            return offsets;
        }
    }

    /** Just the JSON that the parent writes: no white space, and only whole numbers. */
    private static final class Json {
        private final String text;
        private int at;

        Json(String text) {
            this.text = text;
        }

        Object value() {
            if (take("null")) return null;
            if (take("true")) return true;
            if (take("false")) return false;
            if (take("\"")) return string();
            if (take("[")) {
                List<Object> list = new ArrayList<>();
                for (; !take("]"); take(",")) list.add(value());
                return list;
            }
            if (take("{")) {
                Fields fields = new Fields();
                for (; !take("}"); take(",")) {
                    String name = (String) value();
                    take(":");
                    fields.put(name, value());
                }
                return fields;
            }
            boolean negative = take("-");
            int start = at;
            while (Character.isDigit(text.charAt(at))) at++;
            long magnitude = Long.parseUnsignedLong(text.substring(start, at));
            return negative ? -magnitude : magnitude;
        }

        private boolean take(String expected) {
            boolean found = text.startsWith(expected, at);
            if (found) at += expected.length();
            return found;
        }

        private String string() {
            StringBuilder string = new StringBuilder();
            for (char c; (c = text.charAt(at++)) != '"'; ) {
                if (c != '\\') string.append(c);
                else if (take("u")) string.append((char) Integer.parseInt(text.substring(at, at += 4), 16));
                else string.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(at++))));
            }
            return string.toString();
        }

        static StringBuilder write(StringBuilder out, Object value) {
            String comma = "";
            if (value instanceof String) {
                out.append('"');
                for (char c : ((String) value).toCharArray()) {
                    if (c < ' ' || c == '"' || c == '\\') out.append(String.format("\\u%04x", (int) c));
                    else out.append(c);
                }
                return out.append('"');
            } else if (value instanceof Fields) {
                out.append('{');
                for (var field : ((Fields) value).entrySet()) {
                    write(write(out.append(comma), field.getKey()).append(':'), field.getValue());
                    comma = ",";
                }
                return out.append('}');
            } else if (value instanceof Collection) {
                out.append('[');
                for (Object item : (Collection<?>) value) {
                    write(out.append(comma), item);
                    comma = ",";
                }
                return out.append(']');
            }
            return out.append(value);
        }
    }
}
