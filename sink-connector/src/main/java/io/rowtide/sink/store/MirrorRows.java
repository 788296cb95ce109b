package io.rowtide.sink.store;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import java.util.List;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Compares rows with a mirror's live ones, as the target itself judges two values of one type. A
 * row's name is its key as the target prints it; with no key, all its cells. Skipped cells are not
 * compared.
 */
public interface MirrorRows {
  /** The mirror's row of some key. A row that someone else wrote may have a {@code _seq} of 0. */
  record Found(List<String> name, long seq, boolean same) {}

  /** A row's name, and the columns in which the mirror differs. */
  record Described(List<String> name, List<String> columns) {}

  TableId mirror();

  /** The columns that are only in {@code _rescued}, and are not compared. */
  Set<String> rescued();

  /** For each row, the mirror's row of its key, or null. */
  @Nullable Found[] find(List<Row> rows, Set<Integer> skipped);

  /** The same rows in words. With no key, nothing is said of columns. */
  List<Described> describe(List<Row> rows, Set<Integer> skipped);

  /** Gives the name and {@code _seq} of each of the mirror's rows. */
  void scan(Set<Integer> skipped, ObjLongConsumer<List<String>> consumer);
}
