package io.rowtide.smt.event;

import io.rowtide.core.Version;
import io.rowtide.core.batch.BatchEnvelope;
import io.rowtide.core.batch.BatchRecord;
import io.rowtide.core.batch.BatchTransform;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.TransformRules;
import io.rowtide.core.rule.TransformType;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.cache.Cache;
import org.apache.kafka.common.cache.LRUCache;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.transforms.Transformation;
import org.jspecify.annotations.Nullable;

/** Connect's handle on a {@link TransformPlanner}. */
public abstract class EventTransform<R extends ConnectRecord<R>>
    implements Transformation<R>, BatchTransform, Versioned {
  private static final int MOST_TOPICS = 1024;

  private final TransformType type;
  private final List<Setting<?>> declared;
  private final Cache<String, TopicTransformer> topics = new LRUCache<>(MOST_TOPICS);
  private @Nullable Function<String, TopicTransformer> newTransformer;

  protected EventTransform(TransformType type, List<Setting<?>> declared) {
    this.type = type;
    this.declared = declared;
  }

  /**
   * The setting {@code rules}, whose check throws {@link IllegalArgumentException} for an action.
   */
  protected static Setting<List<Rule>> rulesSetting(
      TransformType type, Consumer<String> checkAction) {
    return Setting.parsed(
        TransformType.RULES,
        text -> {
          List<Rule> rules = type.syntax().parse(text);
          rules.stream().map(Rule::action).forEach(checkAction);
          return rules;
        });
  }

  /** Called once the settings have passed their checks. */
  protected abstract TransformPlanner planner(TransformRules rules, Settings settings);

  @Override
  public final String version() {
    return Version.CURRENT;
  }

  /** A transform has no {@code validate()}, so each setting brings its own check. */
  @Override
  public final ConfigDef config() {
    Map<String, ConfigDef.ConfigKey> keys = Settings.definition(declared).configKeys();
    ConfigDef checked = new ConfigDef();
    for (Setting<?> setting : declared) {
      ConfigDef.ConfigKey key = keys.get(setting.key());
      checked.define(
          setting.key(),
          setting.type(),
          Objects.requireNonNull(key).defaultValue,
          (name, value) -> check(setting, value),
          key.importance,
          key.documentation);
    }
    return checked;
  }

  @Override
  public final void configure(Map<String, ?> config) {
    Settings settings = TransformSettings.read(this, declared, config);
    TransformRules rules = TransformRules.parse(type, settings::connectSetting);
    TransformPlanner planner = planner(rules, settings);
    newTransformer = topic -> new TopicTransformer(topic, rules, planner);
  }

  @Override
  public final @Nullable R apply(R record) {
    try {
      return BatchRecord.isBatch(record)
          ? DeferredBatches.defer(record, this)
          : transformerOf(record.topic()).apply(record);
    } catch (FatalTransformError refusal) {
      refusal.reportOrThrow(record);
    } catch (RuntimeException fault) {
      FatalTransformError.of(record.topic(), fault).reportOrThrow(record);
    }
    return null;
  }

  @Override
  public final BatchEnvelope transform(BatchEnvelope batch, String topic, boolean checked) {
    try {
      return transformerOf(topic).transform(batch, checked);
    } catch (FatalTransformError refusal) {
      throw new DataException(refusal.getMessage());
    } catch (RuntimeException fault) {
      throw new DataException(FatalTransformError.of(topic, fault).getMessage());
    }
  }

  @Override
  public final void close() {}

  private TopicTransformer transformerOf(String topic) {
    TopicTransformer transformer = topics.get(topic);
    if (transformer == null) {
      transformer = Objects.requireNonNull(newTransformer, "not configured").apply(topic);
      topics.put(topic, transformer);
    }
    return transformer;
  }

  private static void check(Setting<?> setting, @Nullable Object value) {
    if (value != null) {
      new Settings(List.of(setting), Map.of(setting.key(), TransformSettings.text(value)))
          .get(setting);
    }
  }
}
