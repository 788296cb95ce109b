package io.rowtide.source.engine.postgres;

import io.rowtide.core.Digest;
import io.rowtide.core.change.Shape;
import io.rowtide.source.catalog.SourceTable.Carried;
import io.rowtide.source.engine.postgres.PostgresCatalogTable.Attribute;
import io.rowtide.source.partition.PartitionChanges;
import io.rowtide.source.partition.PartitionMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells whether a table's values may have changed without a row in the log. Its text is {@code
 * identity.file.attributes.horizon.partitions.columns}: hashes, but for the horizon, which is the
 * highest OID among its partitions and enum labels. What is newer than a stored horizon is left out
 * when comparing with it, so that a new label or a new empty partition costs no snapshot.
 *
 * @param identity covers what makes this the same table, under the same key, published throughout
 * @param filled the partitions that came with rows
 * @param children the partitions directly below each partitioned table
 */
record PostgresFingerprint(
    String identity,
    PostgresCatalogTable table,
    Map<Long, List<Part>> typeParts,
    Set<Long> filled,
    Map<Long, List<PostgresPartitions.Child>> children) {

  /** An enum's label, or with an OID of zero, a composite's field. */
  record Part(long oid, String text) {}

  private static final int HASH = 6;
  private static final int NAME = 4;
  private static final int COLUMN = 8;
  private static final String DROPPED = "----";
  private static final long TEXT = 25;
  private static final long VARCHAR = 1043;

  String text() {
    return text("");
  }

  /** A dropped column keeps its name from {@code earlier}, which the catalog has forgotten. */
  private String text(String earlier) {
    long horizon = horizon();
    StringBuilder columns = new StringBuilder();
    for (Attribute attribute : table.attributes()) {
      int at = columns.length();
      columns.append(
          attribute.dropped() && at < earlier.length()
              ? earlier.substring(at, at + NAME) + DROPPED
              : column(attribute, horizon));
    }
    return String.join(
        ".",
        identity,
        file(),
        attributes(table.attributes().size()),
        Long.toString(horizon),
        partitions(horizon),
        columns);
  }

  Optional<String> carryForward(String earlier) {
    return carryDefinition(earlier).filter(text -> hasSamePartitions(earlier));
  }

  /** With no map of the same column, the hash can only say that some partition has changed. */
  Optional<Carried> carryForward(String earlier, Optional<PartitionMap> map, Shape shape) {
    Optional<PartitionChanges> mapped =
        map.flatMap(
            old ->
                partitionsOf(shape)
                    .filter(now -> now.column().equals(old.column()))
                    .map(now -> now.since(old, filled)));
    return carryDefinition(earlier)
        .map(
            text ->
                new Carried(
                    text,
                    mapped.orElseGet(
                        () ->
                            hasSamePartitions(earlier)
                                ? PartitionChanges.NONE
                                : PartitionChanges.WHOLE)));
  }

  Optional<PostgresPartitions> partitionsOf(Shape shape) {
    return PostgresPartitions.of(table.relation().oid(), shape, children);
  }

  /** Takes a fingerprint that is known to be well formed. */
  private boolean hasSamePartitions(String earlier) {
    String[] parts = earlier.split("\\.", -1);
    long horizon = Long.parseLong(parts[3]);
    return parts[4].equals(partitions(horizon)) && newPartitionsCameEmpty(horizon);
  }

  /** Goes by all but the partitions. */
  private Optional<String> carryDefinition(String earlier) {
    String[] parts = earlier.split("\\.", -1);
    if (parts.length != 6 || !parts[0].equals(identity) || !parts[3].matches("\\d{1,10}")) {
      return Optional.empty();
    }
    long horizon = Long.parseLong(parts[3]);
    String columns = parts[5];
    int count = columns.length() / COLUMN;
    // VACUUM FULL and TRUNCATE change the file alone; ALTER TABLE touches a column too.
    boolean rewritten =
        !parts[1].equals(file())
            && (count != table.attributes().size() || !parts[2].equals(attributes(count)));
    boolean same =
        count <= table.attributes().size()
            && !rewritten
            && !mayBeRecomputed(parts[2], count)
            && columnsAgree(columns, horizon);
    return same ? Optional.of(text(columns)) : Optional.empty();
  }

  /**
   * A virtual column's expression can change with no rewrite, and only its catalog row shows it.
   */
  private boolean mayBeRecomputed(String earlierAttributes, int count) {
    return table.columns().stream().anyMatch(column -> column.generated().equals("v"))
        && !earlierAttributes.equals(attributes(count));
  }

  private boolean columnsAgree(String earlier, long horizon) {
    List<String> names = new ArrayList<>();
    for (int i = 0; i < table.attributes().size(); i++) {
      Attribute attribute = table.attributes().get(i);
      String column = column(attribute, horizon);
      boolean agrees;
      if ((i + 1) * COLUMN <= earlier.length()) {
        names.add(earlier.substring(i * COLUMN, i * COLUMN + NAME));
        agrees = attribute.dropped() || earlier.startsWith(column, i * COLUMN);
      } else {
        // A mirror may still hold an earlier column of this name, or of one that we never saw.
        agrees =
            !attribute.dropped()
                && isBornNull(attribute)
                && !names.contains(column.substring(0, NAME));
      }
      if (!agrees) {
        return false;
      }
    }
    return true;
  }

  private boolean isBornNull(Attribute added) {
    return added.generated().isEmpty()
        && Stream.concat(Stream.of(table), table.leaves().stream())
            .flatMap(entry -> entry.attributes().stream())
            .noneMatch(
                attribute -> attribute.backfilled() && attribute.name().equals(added.name()));
  }

  /** A partition's file has its OID until it is first truncated or rewritten. */
  private boolean newPartitionsCameEmpty(long horizon) {
    return table.leaves().stream()
        .map(PostgresCatalogTable::relation)
        .filter(leaf -> leaf.oid() > horizon)
        .allMatch(leaf -> leaf.file() == leaf.oid() && !filled.contains(leaf.oid()));
  }

  private String column(Attribute attribute, long horizon) {
    Stream<String> parts =
        parts(attribute).filter(part -> part.oid() <= horizon).map(p -> p.oid() + " " + p.text());
    long type = attribute.type() == VARCHAR ? TEXT : attribute.type();
    return Digest.base64(NAME, attribute.name())
        + Digest.base64(
            COLUMN - NAME, attribute.name(), type, attribute.generated(), parts.toList());
  }

  private Stream<Part> parts(Attribute attribute) {
    return typeParts.getOrDefault(attribute.type(), List.of()).stream();
  }

  private String file() {
    return Digest.base64(HASH, table.relation().file());
  }

  private String attributes(int count) {
    return Digest.base64(
        HASH, table.attributes().stream().limit(count).map(Attribute::writtenBy).toList());
  }

  private String partitions(long horizon) {
    return Digest.base64(
        HASH,
        table.partitions().stream()
            .map(PostgresCatalogTable::relation)
            .filter(partition -> partition.oid() <= horizon)
            .map(
                partition ->
                    partition.oid() + " " + partition.file() + " " + partition.attachedBy())
            .sorted()
            .toList());
  }

  private long horizon() {
    return Stream.concat(
            table.partitions().stream().map(partition -> partition.relation().oid()),
            table.attributes().stream().flatMap(this::parts).map(Part::oid))
        .reduce(0L, Math::max);
  }
}
