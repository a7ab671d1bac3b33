import java.util.Map;

/** Defect: with acks=1, a leader acknowledges outputs that its successor does not have. */
public final class LeaderAck {
    public static void main(String[] arguments) {
        var consumer = Clients.createConsumer(Map.of());
        consumer.subscribe(Clients.INPUT);
        Clients.runAtLeastOnce(consumer, Clients.createProducer(Map.of("acks", "1")));
    }
}
