import java.util.Map;

/** Correct for at-most-once: writes a batch only after its commit has succeeded. */
public final class CommitFirst {
    public static void main(String[] arguments) {
        var consumer = Clients.createConsumer(Map.of());
        var producer = Clients.createProducer(Map.of());
        consumer.subscribe(Clients.INPUT);
        Clients.runUntilSigterm(() -> {
            var batch = consumer.poll(Clients.POLL_TIMEOUT);
            if (!batch.isEmpty() && Clients.tryCommit(consumer::commitSync)) {
                Clients.writeOutputs(producer, batch);
            }
        }, consumer::close);
    }
}
