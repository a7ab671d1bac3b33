import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;

/** Defect: sends offsets with the group id alone, so an evicted instance can still commit. */
public final class UnfencedZombie {
    @SuppressWarnings("removal")
    public static void main(String[] arguments) {
        var metadata = new ConsumerGroupMetadata(Clients.GROUP);
        Transactions.runLoop(Clients.createConsumer(Map.of()), () -> metadata);
    }
}
