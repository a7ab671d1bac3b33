import java.util.Map;

/** Defect: transactional, but with Java's default isolation level, which reads aborted inputs. */
public final class ReadUncommitted {
    public static void main(String[] arguments) {
        var consumer = Clients.createConsumer(Map.of("isolation.level", "read_uncommitted"));
        Transactions.runLoop(consumer, consumer::groupMetadata);
    }
}
