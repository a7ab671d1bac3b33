package probe;

import jakarta.enterprise.context.ApplicationScoped;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Outgoing;

/** A processor with one incoming and one outgoing channel. */
@ApplicationScoped
public class QuarkusProbe {
    @Incoming("consumer")
    @Outgoing("producer")
    public String process(String bill) {
        return bill;
    }
}
