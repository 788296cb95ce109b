package io.rowtide.core.settings;

import io.rowtide.core.fault.Fault;
import java.util.List;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigValue;

/** The answer to {@code validate()}, which keeps its faults for a caller in the same process. */
public final class ValidatedConfig extends Config {
  private final List<Fault> faults;

  ValidatedConfig(List<ConfigValue> values, List<Fault> faults) {
    super(values);
    this.faults = faults;
  }

  /** Those whose messages are among the errors, or among the advice. */
  public List<Fault> faults() {
    return faults;
  }
}
