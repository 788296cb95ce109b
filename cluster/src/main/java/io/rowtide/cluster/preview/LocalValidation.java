package io.rowtide.cluster.preview;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultWording;
import io.rowtide.core.settings.ValidatedConfig;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigValue;

/** What a worker's validation would answer, found out here, so that its faults can be reworded. */
public record LocalValidation(List<ConfigValue> values, List<Fault> faults) {
  /** The config's secrets must be resolved. */
  public static LocalValidation of(ConnectorConfig config) {
    Config answer = config.connector().validate(config.settings());
    return new LocalValidation(
        answer.configValues(), answer instanceof ValidatedConfig own ? own.faults() : List.of());
  }

  public List<String> problems(FaultWording wording) {
    return values.stream()
        .flatMap(value -> value.errorMessages().stream())
        .map(text -> wording.reword(text, faults))
        .toList();
  }

  public List<String> advice(FaultWording wording) {
    return values.stream()
        .flatMap(value -> value.recommendedValues().stream())
        .map(text -> wording.reword(String.valueOf(text), faults))
        .toList();
  }

  /** In Connect's words. */
  public Map<String, List<String>> problemsByKey() {
    return values.stream()
        .filter(value -> !value.errorMessages().isEmpty())
        .collect(Collectors.toMap(ConfigValue::name, ConfigValue::errorMessages));
  }
}
