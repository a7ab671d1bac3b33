import java.util.Map;

/** Correct: a transactional id for each instance, group metadata, and a rewind after an abort. */
public final class StableTransactionalId {
    public static void main(String[] arguments) {
        var consumer = Clients.createConsumer(Map.of());
        Transactions.runLoop(consumer, consumer::groupMetadata);
    }
}
