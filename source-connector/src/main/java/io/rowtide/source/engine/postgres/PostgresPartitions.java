package io.rowtide.source.engine.postgres;

import io.rowtide.core.change.Shape;
import io.rowtide.source.partition.PartitionChanges;
import io.rowtide.source.partition.PartitionColumn;
import io.rowtide.source.partition.PartitionLayout;
import io.rowtide.source.partition.PartitionMap;
import io.rowtide.source.partition.TickRanges;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A table's tree of partitions, by the values of one column. A level that is split by anything else
 * passes its values on to all of its partitions.
 *
 * @param children by their parent's OID
 */
record PostgresPartitions(long root, PartitionColumn column, Map<Long, List<Child>> children) {
  /**
   * An operator class of the user's could order values in any way. With no table's OID, {@code
   * pg_get_expr} takes no lock.
   */
  static final String CHILDREN =
      """
      SELECT i.inhparent, c.oid, c.relfilenode, i.xmin::text, i.inhdetachpending,
             CASE WHEN o.opcdefault AND p.partstrat <> 'h' THEN coalesce(a.attname, '') ELSE '' END,
             coalesce(pg_get_expr(c.relpartbound, 0), '')
      FROM pg_inherits i JOIN pg_class c ON c.oid = i.inhrelid
      JOIN pg_partitioned_table p ON p.partrelid = i.inhparent JOIN pg_opclass o ON o.oid = p.partclass[0]
      LEFT JOIN pg_attribute a ON a.attrelid = p.partrelid AND a.attnum = p.partattrs[0]
      WHERE i.inhparent = ANY (?::oid[]) ORDER BY 1, 2""";

  /**
   * A partition.
   *
   * @param file zero if it has partitions of its own in place of rows
   * @param detaching whether it is in the midst of DETACH CONCURRENTLY. Queries no longer see it,
   *     but older transactions can still write to it, so its range is read both then and
   *     afterwards.
   * @param column the first of its parent's partition key; empty if that is not ordered by a column
   */
  record Child(
      long oid, long file, String attachedBy, boolean detaching, String column, String bound) {}

  private record Leaf(Child child, PartitionLayout.Partition partition) {}

  /** Goes by the highest level whose column will do. Empty if none will. */
  static Optional<PostgresPartitions> of(long root, Shape shape, Map<Long, List<Child>> children) {
    return below(root, children)
        .flatMap(child -> PartitionColumn.of(shape, child.column()).stream())
        .findFirst()
        .map(column -> new PostgresPartitions(root, column, children));
  }

  private static Stream<Child> below(long parent, Map<Long, List<Child>> children) {
    return children.getOrDefault(parent, List.of()).stream()
        .flatMap(child -> Stream.concat(Stream.of(child), below(child.oid(), children)));
  }

  PartitionLayout layout() {
    return new PartitionLayout(
        column,
        leaves(Long.MAX_VALUE).stream().map(Leaf::partition).toList(),
        below(root, children).mapToLong(Child::oid).max().orElse(0),
        attached());
  }

  /**
   * What has changed since a map of the same column. A partition that is newer than the map's
   * horizon has changed nothing, unless it came with rows or has been truncated, which gives it a
   * file other than its OID.
   */
  PartitionChanges since(PartitionMap earlier, Set<Long> filled) {
    List<Leaf> leaves = leaves(earlier.horizon());
    List<PartitionLayout.Partition> old = new ArrayList<>();
    List<TickRanges> changed = new ArrayList<>();
    for (Leaf leaf : leaves) {
      Child child = leaf.child();
      if (child.oid() <= earlier.horizon()) {
        old.add(leaf.partition());
      } else if (child.file() != child.oid() || child.detaching() || filled.contains(child.oid())) {
        changed.add(leaf.partition().values());
      }
    }
    changed.add(earlier.differences(old));
    TickRanges values = TickRanges.union(changed);
    if (values.isEmpty()) {
      return PartitionChanges.NONE;
    }
    TickRanges held = TickRanges.union(leaves.stream().map(it -> it.partition().values()).toList());
    Set<Long> attached = new HashSet<>(attached());
    return new PartitionChanges(
        held.intersect(values.complement()).isEmpty(),
        values,
        earlier.ids().stream().filter(oid -> !attached.contains(oid)).toList());
  }

  private List<Long> attached() {
    return below(root, children)
        .filter(child -> child.file() != 0 && !child.detaching())
        .map(Child::oid)
        .toList();
  }

  /** A default partition has the values that its siblings up to the horizon leave. */
  private List<Leaf> leaves(long horizon) {
    List<Leaf> leaves = new ArrayList<>();
    addLeaves(root, TickRanges.ALL, "", horizon, leaves);
    return leaves;
  }

  private void addLeaves(
      long parent, TickRanges within, String path, long horizon, List<Leaf> leaves) {
    List<Child> siblings = children.getOrDefault(parent, List.of());
    for (Child child : siblings) {
      TickRanges values = within;
      if (child.column().equals(column.name())) {
        boolean isDefault = child.bound().equals("DEFAULT");
        values = within.intersect(isDefault ? leftBy(siblings, horizon) : bound(child).values());
      }
      String stamp =
          "%s/%s %s %s %s"
              .formatted(path, child.oid(), child.file(), child.attachedBy(), child.detaching());
      if (child.file() != 0 || child.detaching()) {
        leaves.add(new Leaf(child, new PartitionLayout.Partition(stamp, values)));
      } else {
        addLeaves(child.oid(), values, stamp, horizon, leaves);
      }
    }
  }

  private TickRanges leftBy(List<Child> siblings, long horizon) {
    return TickRanges.union(
            siblings.stream()
                .filter(sibling -> sibling.oid() <= horizon)
                .map(this::bound)
                .filter(PostgresPartitionBound::exact)
                .map(PostgresPartitionBound::values)
                .toList())
        .complement();
  }

  private PostgresPartitionBound bound(Child child) {
    return PostgresPartitionBound.parse(child.bound(), column.type());
  }
}
