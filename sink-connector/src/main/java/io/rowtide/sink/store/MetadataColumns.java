package io.rowtide.sink.store;

import io.rowtide.core.change.Column;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.sink.settings.WriteMode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The columns that the sink adds to the source's. */
public final class MetadataColumns {
  public static final String OP = "_op";
  public static final String SEQ = "_seq";
  public static final String SYNCED_AT = "_synced_at";
  public static final String DELETED = "_deleted";
  public static final String VALID_FROM = "_valid_from";
  public static final String VALID_TO = "_valid_to";
  public static final String CURRENT = "_current";
  public static final String SEEN_SEQ = "_seen_seq";
  public static final String PARTIAL = "_partial";
  public static final String RESCUED = "_rescued";

  /** The key of a mirror that has none, on a server that demands one. */
  public static final String STAND_IN_KEY = "_rowtide_row";

  private MetadataColumns() {}

  /** Whether some write mode has a column of this name, in any letter case. */
  public static boolean isAny(String name) {
    return Stream.of(WriteMode.values())
        .flatMap(mode -> names(mode).stream())
        .anyMatch(name::equalsIgnoreCase);
  }

  /** In the order of their cells, which follow the source's. */
  static List<Column> of(WriteMode mode) {
    List<Column> columns = new ArrayList<>();
    columns.add(
        new Column(OP, ColumnType.of(Kind.STRING).declaredAs(new SourceType("", "char(1)"))));
    columns.add(column(SEQ, Kind.INT64));
    columns.add(column(SYNCED_AT, Kind.ZONED_TIMESTAMP));
    columns.addAll(
        switch (mode) {
          case MIRROR -> List.of();
          case SOFT_DELETE -> List.of(column(DELETED, Kind.BOOLEAN));
          case HISTORY ->
              List.of(
                  column(VALID_FROM, Kind.ZONED_TIMESTAMP),
                  column(VALID_TO, Kind.ZONED_TIMESTAMP),
                  column(CURRENT, Kind.BOOLEAN),
                  column(SEEN_SEQ, Kind.INT64));
          case APPEND -> List.of(column(PARTIAL, Kind.BOOLEAN));
        });
    return columns;
  }

  /** The names that no column of the source's may take. */
  static Set<String> names(WriteMode mode) {
    Set<String> names = new HashSet<>(List.of(RESCUED, STAND_IN_KEY));
    of(mode).forEach(column -> names.add(column.name()));
    return names;
  }

  private static Column column(String name, Kind kind) {
    return new Column(name, ColumnType.of(kind));
  }
}
