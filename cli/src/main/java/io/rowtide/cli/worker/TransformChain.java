package io.rowtide.cli.worker;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.rule.TransformType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.transforms.Transformation;
import org.apache.kafka.connect.transforms.predicates.Predicate;
import org.jspecify.annotations.Nullable;

/** A connector's transforms with their predicates, as Connect would apply them. */
final class TransformChain<R extends ConnectRecord<R>> implements AutoCloseable {
  private static final String KAFKAS = "org.apache.kafka.connect.transforms.";

  private record Stage<R extends ConnectRecord<R>>(
      Transformation<R> transform, @Nullable Predicate<R> predicate, boolean negated) {}

  private final ConnectorConfig config;
  private final List<Stage<R>> stages = new ArrayList<>();

  TransformChain(ConnectorConfig config) {
    this.config = config;
    for (TransformConfig each : config.transforms()) {
      Transformation<R> transform;
      if (each.type() == TransformType.UNKNOWN) {
        transform = create(each.key(""), KAFKAS);
      } else {
        transform = each.create();
      }
      String alias = each.get("predicate");
      Predicate<R> predicate =
          alias.isEmpty() ? null : create("predicates." + alias + ".", KAFKAS + "predicates.");
      stages.add(new Stage<>(transform, predicate, Boolean.parseBoolean(each.get("negate"))));
    }
  }

  /** Null if a transform drops the record. */
  @Nullable R apply(R record) {
    R result = record;
    for (Stage<R> stage : stages) {
      if (result != null
          && (stage.predicate() == null || stage.predicate().test(result) != stage.negated())) {
        result = stage.transform().apply(result);
      }
    }
    return result;
  }

  /** Connect finds one of Kafka's own plugins by its simple name too. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private <T extends Configurable> T create(String prefix, String kafkasPackage) {
    String type = config.get(prefix + "type");
    Map<String, String> own = new HashMap<>();
    config.settings().keySet().stream()
        .filter(key -> key.startsWith(prefix))
        .forEach(key -> own.put(key.substring(prefix.length()), config.settings().get(key)));
    try {
      Configurable plugin =
          Utils.newInstance(type.contains(".") ? type : kafkasPackage + type, Configurable.class);
      plugin.configure(own);
      return (T) plugin;
    } catch (ClassNotFoundException | ClassCastException missing) {
      throw new ConnectException(
          "%stype of %s names %s, which is neither Rowtide's nor Kafka's. Correct it, or put its jar in the command's lib folder."
              .formatted(prefix, config.name(), type));
    }
  }

  @Override
  public void close() {
    for (Stage<R> stage : stages) {
      stage.transform().close();
      Optional.ofNullable(stage.predicate()).ifPresent(Predicate::close);
    }
  }
}
