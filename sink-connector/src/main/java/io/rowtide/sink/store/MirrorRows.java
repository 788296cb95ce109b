package io.rowtide.sink.store;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import java.math.BigInteger;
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

  /** A number of rows, and the sum of their {@code _seq}. */
  record Tally(long rows, BigInteger seqs) {
    public static final Tally NONE = new Tally(0, BigInteger.ZERO);

    public Tally plus(Tally other) {
      return new Tally(rows + other.rows, seqs.add(other.seqs));
    }
  }

  TableId mirror();

  /** The columns that are only in {@code _rescued}, and are not compared. */
  Set<String> rescued();

  /** For each row, the mirror's row of its key, or null. */
  @Nullable Found[] find(List<Row> rows, Set<Integer> skipped);

  /** How many of these rows the mirror has alike, with the sum over its rows of their keys. */
  Tally tallyEqual(List<Row> rows, Set<Integer> skipped);

  /** All of the mirror's rows. */
  Tally tally();

  /** The same rows in words. With no key, nothing is said of columns. */
  List<Described> describe(List<Row> rows, Set<Integer> skipped);

  /** Gives the name and {@code _seq} of each of the mirror's rows. */
  void scan(Set<Integer> skipped, ObjLongConsumer<List<String>> consumer);
}
