package io.rowtide.source.capture.offset;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.source.partition.StoredPartitions;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** A checkpoint as the flat map that Connect stores. */
public final class OffsetFormat {
  private static final long FORMAT = 2;
  private static final String TABLE = "table ";
  private static final String POLL = "poll ";
  private static final String PARTITIONS = "partitions ";
  private static final String COLUMNS = "columns ";
  private static final String ROWS = "rows ";
  private static final String HIDDEN = "hidden ";
  private static final String DUE = "due";
  private static final String COMPARED = "compared";
  private static final String WHOLE = "whole";
  private static final String READING = "reading";
  private static final String SEALED = OffsetCipher.SEALED;

  private OffsetFormat() {}

  public static Map<String, String> partition(String prefix) {
    return Map.of("prefix", prefix);
  }

  /** Connect looks at few of the offsets that it is given, so the map is filled on first use. */
  public static Map<String, Object> write(Checkpoint checkpoint, OffsetCipher cipher) {
    return new AbstractMap<>() {
      private @Nullable Set<Map.Entry<String, Object>> entries;

      @Override
      public synchronized Set<Map.Entry<String, Object>> entrySet() {
        if (entries == null) {
          entries = fields(checkpoint, cipher).entrySet();
        }
        return entries;
      }
    };
  }

  static Map<String, Object> fields(Checkpoint checkpoint, OffsetCipher cipher) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("format", FORMAT);
    fields.put("lineage", checkpoint.lineage());
    fields.put("origin", checkpoint.offset().origin());
    fields.put("log", checkpoint.offset().log());
    fields.put("ordinal", checkpoint.offset().ordinal());
    fields.put("snapshot.version", checkpoint.version());
    fields.put("transforms", checkpoint.rules().digest());
    fields.put("index", checkpoint.index());
    for (HiddenColumns table : checkpoint.rules().hidden()) {
      List<Object> words = new ArrayList<>(List.of(table.identity(), table.everDisplaced()));
      table.columns().forEach(column -> words.add(column.text()));
      fields.put(HIDDEN + join(List.of(table.table().schema(), table.table().name())), join(words));
    }
    for (TableState table : checkpoint.tables()) {
      List<Object> words =
          new ArrayList<>(
              List.of(
                  table.last(),
                  table.seq(),
                  table.generation(),
                  table.version(),
                  table.fingerprint(),
                  table.asOf(),
                  table.digests().columns(),
                  table.digests().transforms(),
                  table.compared().at(),
                  table.compared().due() ? DUE : table.compared().applies() ? COMPARED : "",
                  table.compared().request(),
                  table.cursor() == null || table.cursorAt().equals(table.last())
                      ? ""
                      : table.cursorAt(),
                  table.progress().text()));
      if (table.cursor() == null) {
        words.add(WHOLE);
      } else if (cipher.isNeeded() && !table.cursor().isEmpty()) {
        words.addAll(List.of(SEALED, cipher.encrypt(join(table.cursor()))));
      } else {
        words.add(READING);
        words.addAll(table.cursor());
      }
      String name = join(List.of(table.table().schema(), table.table().name()));
      fields.put(TABLE + name, join(words));
      if (table.isKeyless()) {
        // The checksum of a few rows would give a masked value away to anyone who guessed it.
        String rows = join(List.of(table.digests().rows(), table.digests().writeCounter()));
        fields.put(ROWS + name, cipher.seal(rows));
      }
      if (!table.partitions().equals(StoredPartitions.NONE)) {
        fields.put(PARTITIONS + name, join(table.partitions().words()));
      }
      if (table.polling() != null) {
        fields.put(POLL + name, join(words(table.polling(), cipher)));
        if (!table.polling().columns().isEmpty()) {
          fields.put(COLUMNS + name, join(table.polling().columns()));
        }
      }
    }
    return fields;
  }

  public static Checkpoint read(Map<String, ?> fields, OffsetCipher cipher) {
    try {
      long format = number(fields, "format");
      if (format > FORMAT) {
        throw new ConnectException(
            "The stored offset has format %s, from a newer Rowtide; this one reads up to %s. Upgrade the plugin."
                .formatted(format, FORMAT));
      } else if (format < 1) {
        throw new IllegalArgumentException();
      }
      List<TableState> tables = new ArrayList<>();
      List<HiddenColumns> hidden = new ArrayList<>();
      for (String key : fields.keySet()) {
        if (key.startsWith(TABLE)) {
          String name = key.substring(TABLE.length());
          List<String> words = split(text(fields, key));
          List<String> rows =
              fields.containsKey(ROWS + name)
                  ? cipher
                      .unseal(text(fields, ROWS + name))
                      .map(OffsetFormat::split)
                      .orElse(List.of(TableState.Digests.UNKNOWN_ROWS, ""))
                  : List.of("", "");
          StoredPartitions partitions =
              fields.containsKey(PARTITIONS + name)
                  ? StoredPartitions.parse(split(text(fields, PARTITIONS + name)))
                  : StoredPartitions.NONE;
          TableState table =
              table(
                  split(name), format == 1 ? fromFormat1(words) : words, rows, partitions, cipher);
          List<String> columns =
              fields.containsKey(COLUMNS + name) ? split(text(fields, COLUMNS + name)) : List.of();
          tables.add(
              fields.containsKey(POLL + name)
                  ? table.with(polling(split(text(fields, POLL + name)), columns, cipher))
                  : table);
        } else if (key.startsWith(HIDDEN)) {
          hidden.add(hidden(split(key.substring(HIDDEN.length())), split(text(fields, key))));
        }
      }
      return new Checkpoint(
          number(fields, "lineage"),
          new LogOffset(text(fields, "origin"), number(fields, "log"), number(fields, "ordinal")),
          text(fields, "snapshot.version"),
          tables,
          format == 1 ? RuleState.NONE : new RuleState(text(fields, "transforms"), hidden),
          format == 1 ? "" : text(fields, "index"));
    } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
      // The cause is left out: its message can quote a key's value.
      throw new ConnectException(
          "The offset is not one that Rowtide wrote. Stop the connector and reset its offsets (DELETE /connectors/<name>/offsets), which snapshots every table again.");
    }
  }

  /** Format 1 has nothing between a table's time and its cursor. */
  private static List<String> fromFormat1(List<String> words) {
    List<String> full = new ArrayList<>(words);
    full.addAll(6, List.of("", "", "0", "", "", "", ""));
    return full;
  }

  private static TableState table(
      List<String> name,
      List<String> words,
      List<String> rows,
      StoredPartitions partitions,
      OffsetCipher cipher) {
    Position last = Position.parse(words.get(0));
    return new TableState(
        new TableId(name.get(0), name.get(1)),
        last,
        Long.parseLong(words.get(1)),
        Long.parseLong(words.get(2)),
        words.get(3),
        words.get(4),
        switch (words.get(13)) {
          case WHOLE -> null;
          case READING -> words.subList(14, words.size());
          case SEALED -> cipher.decrypt(words.get(14)).map(OffsetFormat::split).orElse(List.of());
          default -> throw new IllegalArgumentException();
        },
        words.get(11).isEmpty() ? last : Position.parse(words.get(11)),
        Long.parseLong(words.get(5)),
        new TableState.Digests(words.get(6), words.get(7), rows.get(0), rows.get(1)),
        new TableState.Compared(
            !words.get(9).isEmpty(),
            Long.parseLong(words.get(8)),
            words.get(9).equals(DUE),
            words.get(10)),
        null,
        partitions,
        SnapshotProgress.parse(words.get(12)));
  }

  private static HiddenColumns hidden(List<String> name, List<String> words) {
    return new HiddenColumns(
        new TableId(name.get(0), name.get(1)),
        words.get(0),
        Boolean.parseBoolean(words.get(1)),
        words.subList(2, words.size()).stream().map(HiddenColumns.Known::parse).toList());
  }

  private static List<Object> words(PollingState state, OffsetCipher cipher) {
    String watermark = Long.toString(state.watermark());
    List<Object> words =
        new ArrayList<>(
            List.of(
                cipher.seal(watermark),
                state.ranAt(),
                state.comparedAt(),
                state.due(),
                state.request(),
                state.backfill(),
                state.backfilledTo()));
    words.addAll(state.identity());
    return words;
  }

  private static PollingState polling(
      List<String> words, List<String> columns, OffsetCipher cipher) {
    return new PollingState(
        cipher.unseal(words.get(0)).map(Long::valueOf).orElse(Long.MIN_VALUE),
        Long.parseLong(words.get(1)),
        Long.parseLong(words.get(2)),
        Boolean.parseBoolean(words.get(3)),
        words.get(4),
        words.get(5),
        Long.parseLong(words.get(6)),
        words.subList(7, words.size()),
        columns);
  }

  private static long number(Map<String, ?> fields, String key) {
    if (fields.get(key) instanceof Number number) {
      return Long.parseLong(number.toString());
    }
    throw new IllegalArgumentException(key);
  }

  private static String text(Map<String, ?> fields, String key) {
    if (fields.get(key) instanceof String text) {
      return text;
    }
    throw new IllegalArgumentException(key);
  }

  private static String join(List<?> words) {
    return words.stream()
        .map(word -> URLEncoder.encode(word.toString(), UTF_8))
        .collect(Collectors.joining(" "));
  }

  private static List<String> split(String text) {
    return Stream.of(text.split(" ", -1)).map(word -> URLDecoder.decode(word, UTF_8)).toList();
  }
}
