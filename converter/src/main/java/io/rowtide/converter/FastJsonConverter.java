package io.rowtide.converter;

import io.rowtide.core.Version;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.json.JsonConverterConfig;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.ConverterConfig;
import org.apache.kafka.connect.storage.ConverterType;
import org.apache.kafka.connect.storage.HeaderConverter;
import org.jspecify.annotations.Nullable;

/**
 * A replacement for Kafka's {@link JsonConverter} that takes the same settings and reads and writes
 * the same bytes, but handles each schema once instead of once per record. Unlike the stock
 * converter's errors, its errors never quote a record.
 */
public final class FastJsonConverter implements Converter, HeaderConverter, Versioned {
  private final JsonConverter stock = new JsonConverter();
  private @Nullable JsonRecordWriter writer;
  private @Nullable JsonRecordReader reader;

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public ConfigDef config() {
    return stock.config();
  }

  @Override
  public void configure(Map<String, ?> settings, boolean isKey) {
    Map<String, Object> typed = new HashMap<>(settings);
    typed.put(
        ConverterConfig.TYPE_CONFIG, (isKey ? ConverterType.KEY : ConverterType.VALUE).getName());
    configure(typed);
  }

  @Override
  public synchronized void configure(Map<String, ?> settings) {
    stock.configure(settings);
    JsonConverterConfig config = new JsonConverterConfig(settings);
    writer = new JsonRecordWriter(stock, config);
    reader = new JsonRecordReader(stock, config);
  }

  @Override
  public synchronized byte @Nullable [] fromConnectData(
      String topic, @Nullable Schema schema, @Nullable Object value) {
    return configured(writer).write(topic, schema, value);
  }

  @Override
  public synchronized SchemaAndValue toConnectData(String topic, byte @Nullable [] value) {
    return value == null ? SchemaAndValue.NULL : configured(reader).read(topic, value);
  }

  @Override
  public byte @Nullable [] fromConnectHeader(
      String topic, String headerKey, @Nullable Schema schema, @Nullable Object value) {
    return fromConnectData(topic, schema, value);
  }

  @Override
  public SchemaAndValue toConnectHeader(String topic, String headerKey, byte @Nullable [] value) {
    return toConnectData(topic, value);
  }

  @Override
  public void close() {
    stock.close();
  }

  private static <T> T configured(@Nullable T part) {
    return Objects.requireNonNull(part, "The converter was used before configure().");
  }
}
