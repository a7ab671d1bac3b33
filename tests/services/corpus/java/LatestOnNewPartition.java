import java.util.Collection;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.TopicPartition;

/**
 * Defect: starts from the end of the log. Committing the position on assignment makes a restart
 * safe, but a new partition's first records are still skipped.
 */
public final class LatestOnNewPartition {
    public static void main(String[] arguments) {
        var consumer = Clients.createConsumer(Map.of("auto.offset.reset", "latest"));
        consumer.subscribe(Clients.INPUT, new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                partitions.forEach(consumer::position);
                Clients.tryCommit(consumer::commitSync);
            }

            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
        });
        Clients.runAtLeastOnce(consumer, Clients.createProducer(Map.of()));
    }
}
