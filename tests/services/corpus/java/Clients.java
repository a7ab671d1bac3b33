import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.StreamSupport;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Clients and loops that the Java services share. Every Kafka timer keeps its default. */
final class Clients {
    static final String GROUP = System.getenv("ACKAUDIT_GROUP");
    static final List<String> INPUT = List.of(System.getenv("ACKAUDIT_INPUT"));
    static final Duration POLL_TIMEOUT = Duration.ofMillis(200);

    private static final String BOOTSTRAP = System.getenv("ACKAUDIT_BOOTSTRAP");
    private static final String OUTPUT = System.getenv("ACKAUDIT_OUTPUT");
    private static volatile boolean stopping;

    static KafkaConsumer<String, String> createConsumer(Map<String, Object> overrides) {
        Map<String, Object> config = new HashMap<>();
        config.put("bootstrap.servers", BOOTSTRAP);
        config.put("group.id", GROUP);
        config.put("auto.offset.reset", "earliest");
        config.put("enable.auto.commit", false);
        config.put("isolation.level", "read_committed");
        config.putAll(overrides);
        return new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
    }

    static KafkaProducer<String, String> createProducer(Map<String, Object> overrides) {
        Map<String, Object> config = new HashMap<>(overrides);
        config.put("bootstrap.servers", BOOTSTRAP);
        return new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
    }

    static ProducerRecord<String, String> createOutput(ConsumerRecord<String, String> input) {
        return new ProducerRecord<>(OUTPUT, input.key(), input.value().toUpperCase(Locale.ROOT));
    }

    /** Returns once every output is acknowledged, and throws if one is not. */
    static void writeOutputs(
            KafkaProducer<String, String> producer, Iterable<ConsumerRecord<String, String>> inputs) {
        StreamSupport.stream(inputs.spliterator(), false)
                .map(input -> producer.send(createOutput(input)))
                .toList()
                .forEach(Clients::waitForResult);
    }

    static void waitForResult(Future<?> future) {
        try {
            future.get();
        } catch (ExecutionException | InterruptedException error) {
            throw new IllegalStateException(error);
        }
    }

    /** Runs {@code commit}, and returns false if a rebalance made it fail. */
    static boolean tryCommit(Runnable commit) {
        try {
            commit.run();
            return true;
        } catch (CommitFailedException | RebalanceInProgressException error) {
            System.err.println("commit failed: " + error);
            return false;
        }
    }

    /**
     * Repeats {@code iteration} until SIGTERM, and then runs {@code shutdown}. An exception on any
     * thread ends the process without {@code shutdown}.
     */
    static void runUntilSigterm(Runnable iteration, Runnable shutdown) {
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        var finished = new CompletableFuture<Void>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            stopping = true;
            finished.join();
        }));
        while (!stopping) {
            iteration.run();
        }
        shutdown.run();
        finished.complete(null);
    }

    /** Polls, writes the outputs and commits, until SIGTERM. */
    static void runAtLeastOnce(
            KafkaConsumer<String, String> consumer, KafkaProducer<String, String> producer) {
        runUntilSigterm(() -> {
            var batch = consumer.poll(POLL_TIMEOUT);
            if (!batch.isEmpty()) {
                writeOutputs(producer, batch);
                tryCommit(consumer::commitSync);
            }
        }, consumer::close);
    }
}
