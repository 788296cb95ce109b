package io.rowtide.converter;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** The most recently used plans for writing. */
final class PlansBySchema {
  private final int capacity;

  /** ConnectSchema caches its hash, so finding the very instance of a key compares nothing else. */
  private final Map<Schema, Plan> plans = new LinkedHashMap<>(16, 0.75f, true);

  private @Nullable Plan last;

  PlansBySchema(int capacity) {
    this.capacity = capacity;
  }

  @Nullable Plan find(Schema schema) {
    if (last != null && last.schema() == schema) {
      return last;
    }
    Plan plan = plans.get(schema);
    if (plan != null && plan.schema() != schema) {
      // An equal schema takes over as the key, so that it is compared in full only once.
      plans.remove(plan.schema());
      plan = plan.withEqualSchema(schema);
      plans.put(schema, plan);
    }
    last = plan;
    return plan;
  }

  void add(Plan plan) {
    plans.put(plan.schema(), plan);
    if (plans.size() > capacity) {
      plans.remove(plans.keySet().iterator().next());
    }
  }
}
