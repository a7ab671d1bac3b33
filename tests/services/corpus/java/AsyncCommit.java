import java.util.Map;

/** Defect: commitAsync follows send, which has only queued the outputs. */
public final class AsyncCommit {
    public static void main(String[] arguments) {
        var consumer = Clients.createConsumer(Map.of());
        var producer = Clients.createProducer(Map.of());
        consumer.subscribe(Clients.INPUT);
        Clients.runUntilSigterm(() -> {
            var batch = consumer.poll(Clients.POLL_TIMEOUT);
            for (var input : batch) {
                producer.send(Clients.createOutput(input), (metadata, error) -> {
                    if (error != null) {
                        error.printStackTrace();
                        Runtime.getRuntime().halt(1);
                    }
                });
            }
            if (!batch.isEmpty()) {
                consumer.commitAsync();
            }
        }, () -> {
            producer.close();
            consumer.close();
        });
    }
}
