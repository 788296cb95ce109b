package io.rowtide.smt;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.RecordFormat;
import io.rowtide.core.envelope.RecordReader;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.fuzz.Cells;
import io.rowtide.fuzz.Choices;
import io.rowtide.fuzz.Target;
import io.rowtide.smt.event.FatalTransformError;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.transforms.Transformation;

/**
 * Any text as a transform's rules is refused when it is configured, or stops the task for a reason
 * that it names, or gives an event that a sink reads.
 */
public final class RulesTarget implements Target {
  private static final List<Supplier<Transformation<SourceRecord>>> TRANSFORMS =
      List.of(
          Mask::new,
          CastColumns::new,
          RenameColumns::new,
          SelectColumns::new,
          ComputeColumns::new,
          FilterRows::new);
  private static final Shape SHAPE =
      new Shape(
          new TableId("s", "t"),
          List.of(
              new Column("k", ColumnType.of(Kind.INT64)),
              new Column("a", ColumnType.of(Kind.STRING)),
              new Column("b c", ColumnType.decimal(9, 2)),
              new Column("d", ColumnType.of(Kind.DATE)),
              new Column("l", ColumnType.arrayOf(ColumnType.of(Kind.STRING)))),
          List.of(0));

  @Override
  public List<byte[]> seeds() {
    return List.of(
        Choices.seed("*.a:last(2),\r\n s.t.k:hash, t.\"b c\":null, t.l:keep", 0, 0),
        Choices.seed("t.a:fixed(x, y), *.*:keep", 0, 1),
        Choices.seed("t.a:decimal(9,2), t.d:timestamp, t.k:text, t.l:text", 1, 0),
        Choices.seed("t.a:double, t.\"b c\":bigint", 1, 2),
        Choices.seed("t.a:\"x \"\"y\"", 2, 0),
        Choices.seed("t.a, s.t.?", 3, 0),
        Choices.seed("t.x: a.upper() + ';' + l.join(\",\"); t.y: `b c` * 2.0", 4, 0),
        Choices.seed("t.x: l.map(e, e + a).filter(e, e.matches('^1')).size() / k", 4, 0),
        Choices.seed("t.d: d + duration('24h'); t.x: a.replace('1', r'\\').split('.')[0]", 4, 0),
        Choices.seed(
            "t.x: '%s %.2f'.format([a, math.abs(-1.0)]).substring(1); t.y: bytes(a)", 4, 0),
        Choices.seed("t: k in [1, 2] && (a == null ? true : d.getFullYear() > 2000)", 5, 1));
  }

  @Override
  public void accept(byte[] input) throws Exception {
    Choices choices = new Choices(input);
    Transformation<SourceRecord> transform = TRANSFORMS.get(choices.below(TRANSFORMS.size())).get();
    String cell = choices.among("12.5", null, "1e999", "", "😀'");
    String rules = choices.restAsText();
    try {
      configure(transform, rules);
    } catch (ConfigException refused) {
      assertThat(refused).hasMessageNotContaining("Exception");
      return;
    }
    try {
      SourceRecord result = transform.apply(insert(cell));
      if (result != null) {
        // Asking for the value builds it, so that it is the struct which is read.
        assertThat(result.value()).isNotNull();
        Cells.check(new RecordReader().read(result));
      } else {
        assertThat(transform).isInstanceOf(FilterRows.class);
      }
    } catch (FatalTransformError stop) {
      assertThat(stop).hasMessageNotContaining("Reading it raised");
    }
  }

  static void configure(Transformation<SourceRecord> transform, String rules) {
    transform.configure(
        transform instanceof Mask
            ? Map.of("rules", rules, "secret", "a secret that is long enough")
            : Map.of(transform instanceof SelectColumns ? "columns" : "rules", rules));
  }

  static SourceRecord insert(String a) {
    Row row = new Row(1L, a, new BigDecimal("2.50"), 20_000, Arrays.asList("x", "y"));
    return new RecordFormat.Envelope(new SourceInfo("postgresql", "shop", "shop"))
        .writer(SHAPE, "shop.s.t")
        .write(
            new SourceRecord(Map.of(), Map.of(), "shop.s.t", null, null),
            Change.of(SHAPE, Op.INSERT, null, row, 1));
  }
}
