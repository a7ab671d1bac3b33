package ackaudit.junit;

import java.util.List;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/** Starts a cluster when a parameter needs one. JUnit closes it with the context that stores it. */
public final class KafkaClusterExtension implements ParameterResolver {
  private static final Namespace NAMESPACE = Namespace.create(KafkaClusterExtension.class);

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == KafkaCluster.class;
  }

  @Override
  @SuppressWarnings("deprecation") // The replacement of getOrComputeIfAbsent needs JUnit 6.
  public KafkaCluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
    List<String> options = findOptions(context);
    return context
        .getStore(NAMESPACE)
        .getOrComputeIfAbsent(options, key -> new Resource(KafkaCluster.start(key)), Resource.class)
        .cluster();
  }

  /** Returns the options of the nearest annotation on the method or its enclosing classes. */
  private static List<String> findOptions(ExtensionContext context) {
    return AnnotationSupport.findAnnotation(context.getElement(), WithKafkaCluster.class)
        .map(annotation -> List.of(annotation.value()))
        .or(() -> context.getParent().map(KafkaClusterExtension::findOptions))
        .orElse(List.of());
  }

  /** JUnit before 5.13 closes only a CloseableResource, and later ones prefer AutoCloseable. */
  @SuppressWarnings("deprecation")
  private record Resource(KafkaCluster cluster)
      implements AutoCloseable, ExtensionContext.Store.CloseableResource {
    @Override
    public void close() {
      cluster.close();
    }
  }
}
