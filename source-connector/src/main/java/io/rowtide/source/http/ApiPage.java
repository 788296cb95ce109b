package io.rowtide.source.http;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.method.extract.spool.ExtractException;
import io.rowtide.source.method.extract.spool.JsonRecords;
import io.rowtide.source.method.extract.spool.RecordCollector;
import io.rowtide.source.settings.SourceSettings;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one page says besides its records, and what paging must know of those. */
final class ApiPage implements JsonRecords.Listener {
  /** Names by which APIs usually say that more pages follow. */
  private static final Pattern SAYS_MORE =
      Pattern.compile(
          "(?i)(.*\\.)?(has_?more|more|has_?next(_?page)?|next(_?(page|cursor|link|url|token|offset|page_?(token|url)|records_?url))?(\\.(href|after|link))?)");

  private final RecordCollector collector;
  private final List<String> key;
  private final String cursorColumn;
  private final Set<String> wanted;
  private final Map<String, String> values = new HashMap<>();
  private final Map<List<String>, Long> hashByKey = new HashMap<>();
  private final HashStream64 record = Hashing.xxh3_64().hashStream();
  private final String[] present;
  private final HashStream64 content = Hashing.xxh3_64().hashStream();

  private @Nullable String signOfMore;
  private List<String> lastKey = List.of();
  private String highest = "";
  private int records;

  ApiPage(Settings settings, TableId table, RecordCollector collector) {
    this.collector = collector;
    key = settings.get(SourceSettings.KEY_COLUMNS, table);
    cursorColumn = settings.get(HttpSettings.CURSOR_COLUMN, table);
    wanted =
        Set.copyOf(
            List.of(
                settings.get(HttpSettings.NEXT, table), settings.get(HttpSettings.MORE, table)));
    present = new String[key.size()];
    Arrays.fill(present, "");
  }

  @Override
  public boolean needsArray() {
    return true;
  }

  @Override
  public void otherValue(String path, String text) {
    if (wanted.contains(path)) {
      values.put(path, text);
    } else if (!text.matches("|false|0|-1") && SAYS_MORE.matcher(path).matches()) {
      signOfMore = path;
    }
  }

  @Override
  public void field(String name, String text) {
    for (int part = 0; part < present.length; part++) {
      present[part] = key.get(part).equalsIgnoreCase(name) ? text : present[part];
    }
    (key.isEmpty() ? content : record).putString(text);
    if (name.equalsIgnoreCase(cursorColumn)) {
      highest = later(highest, text);
    }
  }

  /** Only a change between two requests can excuse a key that comes twice. */
  @Override
  public void endRecord() throws ExtractException {
    records++;
    lastKey = List.of(present);
    lastKey.forEach(content::putString);
    Arrays.fill(present, "");
    long hash = record.getAsLong();
    record.reset();
    if (!key.isEmpty() && hashByKey.put(lastKey, hash) != null && !lastKey.contains("")) {
      throw collector.refusal(
          "two records have the same key %s.".formatted(key),
          ExtractException.set(SourceSettings.KEY_COLUMNS, "<columns that identify a record>"));
    }
  }

  /** The higher of two cursors: numbers, times with any offsets, or else texts in ISO order. */
  static String later(String one, String other) {
    return compare(one, other) >= 0 ? one : other;
  }

  private static int compare(String one, String other) {
    String number = "-?\\d{1,30}(\\.\\d{1,30})?";
    if (one.matches(number) && other.matches(number)) {
      return new BigDecimal(one).compareTo(new BigDecimal(other));
    }
    try {
      return OffsetDateTime.parse(one)
          .toInstant()
          .compareTo(OffsetDateTime.parse(other).toInstant());
    } catch (DateTimeException plain) {
      return one.compareTo(other);
    }
  }

  /** A value that a setting names, outside the records. It is empty text for JSON's null. */
  Optional<String> value(String path) {
    return Optional.ofNullable(values.get(path));
  }

  /** The path of a value that no setting names, and that seems to announce another page. */
  Optional<String> signOfMore() {
    return Optional.ofNullable(signOfMore);
  }

  int records() {
    return records;
  }

  List<String> lastKey() {
    return lastKey;
  }

  boolean has(List<String> recordKey) {
    return hashByKey.containsKey(recordKey);
  }

  /** Whether its last record is on another page too, unchanged. */
  boolean endsWithin(ApiPage other) {
    return records > 0 && Objects.equals(hashByKey.get(lastKey), other.hashByKey.get(lastKey));
  }

  /** Empty text if no record has a cursor. */
  String highest() {
    return highest;
  }

  /** Equal for two pages of the same records. */
  long digest() {
    return content.getAsLong();
  }
}
