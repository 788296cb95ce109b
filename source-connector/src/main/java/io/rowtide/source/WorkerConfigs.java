package io.rowtide.source;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the worker's own config, which Connect gives to no task. */
final class WorkerConfigs {
  private static final Logger log = LoggerFactory.getLogger(WorkerConfigs.class);

  /** The private fields that lead from a task's context to it, in Kafka 3.9 to 4.4. */
  private static final List<String> PATH =
      List.of("configState", "configTransformer", "worker", "config");

  private WorkerConfigs() {}

  /** Empty if something other than such a worker runs the task. */
  static Map<String, String> of(SourceTaskContext context) {
    try {
      Object reached = context;
      for (String name : PATH) {
        Field field = reached.getClass().getDeclaredField(name);
        field.setAccessible(true);
        reached = field.get(reached);
      }
      Map<String, String> config = new HashMap<>();
      ((AbstractConfig) reached)
          .originals()
          .forEach((key, value) -> config.put(key, String.valueOf(value)));
      return config;
    } catch (ReflectiveOperationException | RuntimeException unreachable) {
      log.debug("The worker's config is not known: {}", unreachable.toString());
      return Map.of();
    }
  }
}
