package probe;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.MetricsReporter;

/** Prints the configuration of the first producer and the first consumer, then halts the JVM. */
public final class Reporter implements MetricsReporter {
    private static final Set<String> REPORTED_SIDES = ConcurrentHashMap.newKeySet();

    /** Makes a client's constructor fail once it has reported, so that nothing waits for a broker. */
    static volatile boolean failsClients;

    @Override
    public void configure(Map<String, ?> settings) {
        boolean isConsumer = settings.containsKey("key.deserializer");
        if (!isConsumer && !settings.containsKey("key.serializer")) return;
        String side = isConsumer ? "consumer" : "producer";
        synchronized (Reporter.class) {
            if (REPORTED_SIDES.add(side)) settings.forEach((name, value) -> print(side + "." + name, value));
            if (REPORTED_SIDES.size() == 2) Runtime.getRuntime().halt(0);
        }
        if (failsClients) throw new IllegalStateException("the " + side + " has reported its configuration");
    }

    static void print(String name, Object value) {
        System.out.println("SETTING " + name + "=" + value);
    }

    @Override public void init(List<KafkaMetric> metrics) {}
    @Override public void metricChange(KafkaMetric metric) {}
    @Override public void metricRemoval(KafkaMetric metric) {}
    @Override public void close() {}
}
