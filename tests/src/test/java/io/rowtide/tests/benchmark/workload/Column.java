package io.rowtide.tests.benchmark.workload;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rowtide.tests.benchmark.stack.Source;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/**
 * A column of a source table.
 *
 * @param value SQL for its value in the row numbered {@code n}
 * @param update SQL for its value after an update; empty if updates leave it alone
 */
record Column(String name, String type, String value, Optional<String> update) {
  private static final int WIDE_COLUMNS = 100;
  private static final int LARGE_BYTES = 100_000;

  Column(String name, String type, String value) {
    this(name, type, value, Optional.empty());
  }

  static List<Column> of(Workload workload, Source source) {
    List<Column> columns = new ArrayList<>();
    columns.add(new Column("order_id", "bigint PRIMARY KEY", "n"));
    columns.add(new Column("customer_id", "bigint", "n * 7919 % 100000"));
    columns.add(new Column("status", "varchar(20)", "'new'").updatedTo("'shipped'"));
    columns.add(
        new Column("amount", "decimal(12,2)", "n * 104729 % 1000000 / 100.0")
            .updatedTo("amount + 1"));
    columns.add(
        new Column(
            "note", "varchar(100)", "CASE WHEN n % 4 > 0 THEN " + source.digest("n") + " END"));
    columns.add(
        new Column("updated_at", source.momentType(), source.now()).updatedTo(source.now()));
    while (workload == Workload.WIDE && columns.size() < WIDE_COLUMNS) {
      columns.add(filler(columns.size(), source));
    }
    if (workload == Workload.LARGE) {
      columns.add(body(source));
    }
    return columns;
  }

  /** Of ten, four are integers, three texts, two decimals and one a moment. */
  private static Column filler(int place, Source source) {
    String name = "c" + place;
    String number = "n * " + (7907 + place) + " % 1000003";
    return switch (place % 10) {
      case 0, 1 -> new Column(name, "bigint", number);
      case 2, 3 -> new Column(name, "integer", number);
      case 4, 5, 6 -> new Column(name, "varchar(40)", "left(" + source.digest(number) + ", 16)");
      case 7, 8 -> new Column(name, "decimal(12,2)", number + " / 100.0");
      default -> new Column(name, source.momentType(), source.now());
    };
  }

  /**
   * A slice of random text, which no step can compress away. Updates rewrite it: PostgreSQL does
   * not log one that is unchanged, which would make them small.
   */
  private static Column body(Source source) {
    byte[] noise = new byte[LARGE_BYTES * 3 / 2];
    new Random(1).nextBytes(noise);
    String text = new String(Base64.getEncoder().encode(noise), US_ASCII);
    String slice =
        "substr('%s', %s, %s)"
            .formatted(text, source.integer("1 + n * 7919 % " + LARGE_BYTES), LARGE_BYTES);
    return new Column("body", source.longTextType(), slice).updatedTo("reverse(body)");
  }

  private Column updatedTo(String sql) {
    return new Column(name, type, value, Optional.of(sql));
  }
}
