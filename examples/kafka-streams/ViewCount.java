import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Produced;

/**
 * Counts the views of each page. The argument is the {@code processing.guarantee}.
 *
 * <p>Under {@code at_least_once}, the changelog has counts for views whose offsets are not yet
 * committed. After a crash those counts are restored, and the views are counted again.
 */
public final class ViewCount {
    public static void main(String[] arguments) {
        var config = new Properties();
        config.put(StreamsConfig.APPLICATION_ID_CONFIG, System.getenv("APPLICATION_ID"));
        config.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, System.getenv("KAFKA_BROKERS"));
        config.put(StreamsConfig.STATE_DIR_CONFIG, System.getenv("STATE_DIR"));
        config.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, arguments[0]);
        // Publishes each new count at once, rather than at the next commit.
        config.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 0);

        var builder = new StreamsBuilder();
        builder.stream(System.getenv("VIEWS_TOPIC"), Consumed.with(Serdes.String(), Serdes.String()))
                .groupBy((page, view) -> page.strip(), Grouped.with(Serdes.String(), Serdes.String()))
                .count()
                .toStream()
                .to(System.getenv("COUNTS_TOPIC"), Produced.with(Serdes.String(), Serdes.Long()));

        var streams = new KafkaStreams(builder.build(), config);
        // A client in the ERROR state never recovers, so the supervisor must start a new process.
        streams.setStateListener((state, previousState) -> {
            if (state == KafkaStreams.State.ERROR) {
                Runtime.getRuntime().halt(1);
            }
        });
        Runtime.getRuntime().addShutdownHook(new Thread(streams::close));
        streams.start();
    }
}
