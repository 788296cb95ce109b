package io.rowtide.sink.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.envelope.MaskHeader;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A column that a mask or an exclusion hides, or once hid.
 *
 * @param name as events have it
 * @param mirrorName its column in the mirror, or {@code _rescued}
 * @param label see {@link MaskHeader}; empty if it is in the clear again
 * @param earlier the label that it had before this one, if any
 * @param since every row from this {@code _seq} on was written under the label. Such a row can
 *     still have an older cell, which a delete or an update left as it was.
 * @param exact whether no row below {@code since} was written under it
 * @param until the {@code _seq} at which a snapshot had renewed every row of the source's, or zero
 */
public record HiddenColumn(
    String name,
    String mirrorName,
    String label,
    String earlier,
    Stage stage,
    long since,
    boolean exact,
    long until) {

  /** What stands between the mirror and its having no older value of the column. */
  public enum Stage {
    /** The mirror's column must be retyped or dropped, and nobody has agreed to that. */
    UNFIT,
    /** The sink may retype or drop it. */
    APPROVED,
    /** Rows may have older values. */
    DUE,
    DONE
  }

  public boolean isPending() {
    return stage != Stage.DONE;
  }

  public boolean isExcluded() {
    return label.equals(MaskHeader.EXCLUDED);
  }

  public HiddenColumn at(Stage next) {
    return new HiddenColumn(name, mirrorName, label, earlier, next, since, exact, until);
  }

  public HiddenColumn in(String column) {
    return new HiddenColumn(name, column, label, earlier, stage, since, exact, until);
  }

  HiddenColumn renewedAt(long seq) {
    return new HiddenColumn(name, mirrorName, label, earlier, stage, since, exact, seq);
  }

  String format() {
    return Stream.of(name, mirrorName, label, earlier, stage, since, exact, until)
        .map(part -> URLEncoder.encode(part.toString(), UTF_8))
        .collect(Collectors.joining(","));
  }

  static HiddenColumn parse(String text) {
    List<String> parts =
        Stream.of(text.split(",", -1)).map(part -> URLDecoder.decode(part, UTF_8)).toList();
    return new HiddenColumn(
        parts.get(0),
        parts.get(1),
        parts.get(2),
        parts.get(3),
        Stage.valueOf(parts.get(4)),
        Long.parseLong(parts.get(5)),
        Boolean.parseBoolean(parts.get(6)),
        Long.parseLong(parts.get(7)));
  }
}
