import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;

/** Correct: workers finish in any order, and a commit stops at the oldest unfinished record. */
public final class LowWatermarkPool implements ConsumerRebalanceListener {
    private static final int MAX_PENDING_TASKS = 50;

    private record Task(long offset, Future<?> result) {}

    private final KafkaConsumer<String, String> consumer = Clients.createConsumer(Map.of());
    private final KafkaProducer<String, String> producer = Clients.createProducer(Map.of());
    private final ExecutorService workers = Executors.newFixedThreadPool(8);
    private final Map<TopicPartition, Queue<Task>> pendingTasks = new HashMap<>();

    public static void main(String[] arguments) {
        var service = new LowWatermarkPool();
        service.consumer.subscribe(Clients.INPUT, service);
        Clients.runUntilSigterm(service::pollOnce, service.consumer::close);
    }

    private void pollOnce() {
        for (var input : consumer.poll(Clients.POLL_TIMEOUT)) {
            Future<?> result = workers.submit(() -> {
                Thread.sleep(ThreadLocalRandom.current().nextInt(100));
                return producer.send(Clients.createOutput(input)).get();
            });
            var partition = new TopicPartition(input.topic(), input.partition());
            pendingTasks
                    .computeIfAbsent(partition, key -> new ArrayDeque<>())
                    .add(new Task(input.offset(), result));
        }
        commitLowWatermarks();
        consumer.resume(consumer.paused());
        consumer.pause(pendingTasks.keySet().stream()
                .filter(partition -> pendingTasks.get(partition).size() > MAX_PENDING_TASKS)
                .toList());
    }

    private void commitLowWatermarks() {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        pendingTasks.forEach((partition, tasks) -> {
            while (!tasks.isEmpty() && tasks.element().result().isDone()) {
                Task task = tasks.remove();
                Clients.waitForResult(task.result());
                offsets.put(partition, new OffsetAndMetadata(task.offset() + 1));
            }
        });
        if (!offsets.isEmpty()) {
            Clients.tryCommit(() -> consumer.commitSync(offsets));
        }
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        pendingTasks.keySet().removeAll(partitions);
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}
}
