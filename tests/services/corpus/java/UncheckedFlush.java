import java.util.Map;

/** Defect: commits after flush, which returns normally when a send has failed. */
public final class UncheckedFlush {
    public static void main(String[] arguments) {
        var consumer = Clients.createConsumer(Map.of());
        var producer = Clients.createProducer(Map.of());
        consumer.subscribe(Clients.INPUT);
        Clients.runUntilSigterm(() -> {
            var batch = consumer.poll(Clients.POLL_TIMEOUT);
            if (!batch.isEmpty()) {
                batch.forEach(input -> producer.send(Clients.createOutput(input)));
                producer.flush();
                Clients.tryCommit(consumer::commitSync);
            }
        }, consumer::close);
    }
}
