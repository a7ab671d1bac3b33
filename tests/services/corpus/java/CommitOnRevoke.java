import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;

/** Defect: its rebalance listener commits the position, and discards the unwritten buffer. */
public final class CommitOnRevoke implements ConsumerRebalanceListener {
    private static final Duration FLUSH_INTERVAL = Duration.ofSeconds(1);

    private final KafkaConsumer<String, String> consumer = Clients.createConsumer(Map.of());
    private final KafkaProducer<String, String> producer = Clients.createProducer(Map.of());
    private final List<ConsumerRecord<String, String>> buffer = new ArrayList<>();
    private Instant flushDeadline = Instant.now();

    public static void main(String[] arguments) {
        var service = new CommitOnRevoke();
        service.consumer.subscribe(Clients.INPUT, service);
        Clients.runUntilSigterm(service::pollOnce, () -> {
            service.flushBuffer();
            service.consumer.close();
        });
    }

    private void pollOnce() {
        consumer.poll(Clients.POLL_TIMEOUT).forEach(buffer::add);
        if (!buffer.isEmpty() && Instant.now().isAfter(flushDeadline)) {
            flushBuffer();
        }
    }

    private void flushBuffer() {
        Clients.writeOutputs(producer, buffer);
        buffer.clear();
        Clients.tryCommit(consumer::commitSync);
        flushDeadline = Instant.now().plus(FLUSH_INTERVAL);
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        Clients.tryCommit(consumer::commitSync);
        buffer.clear();
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}
}
