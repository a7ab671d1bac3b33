package probe;

import java.util.function.Function;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;

/** A function with the bindings bills-in-0 and bills-out-0. */
@EnableAutoConfiguration
public class StreamProbe {
    public static void main(String[] arguments) {
        Reporter.failsClients = true;
        SpringApplication.run(StreamProbe.class);
    }

    @Bean
    public Function<String, String> bills() {
        return bill -> bill;
    }
}
