import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Settings that both services share. Every timer keeps its default. */
final class Settings {
    static final String INPUT = System.getenv("ACKAUDIT_INPUT");
    static final String OUTPUT = System.getenv("ACKAUDIT_OUTPUT");
    static final String GROUP = System.getenv("ACKAUDIT_GROUP");

    static Map<String, Object> producer() {
        Map<String, Object> settings = common();
        settings.put("key.serializer", StringSerializer.class);
        settings.put("value.serializer", StringSerializer.class);
        return settings;
    }

    static Map<String, Object> consumer() {
        Map<String, Object> settings = common();
        settings.put("key.deserializer", StringDeserializer.class);
        settings.put("value.deserializer", StringDeserializer.class);
        settings.put("group.id", GROUP);
        settings.put("auto.offset.reset", "earliest");
        return settings;
    }

    private static Map<String, Object> common() {
        Map<String, Object> settings = new HashMap<>();
        settings.put("bootstrap.servers", System.getenv("ACKAUDIT_BOOTSTRAP"));
        return settings;
    }
}
