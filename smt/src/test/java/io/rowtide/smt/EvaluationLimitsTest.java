package io.rowtide.smt;

import static io.rowtide.smt.Events.INT;
import static io.rowtide.smt.Events.TEXT;
import static io.rowtide.smt.Events.assertStops;
import static io.rowtide.smt.Events.cells;
import static io.rowtide.smt.Events.configured;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class EvaluationLimitsTest {
  private final SourceRecord row = new Events("t", 1, "id", INT, "a", TEXT).insert(1, "a😀a");

  static Stream<String> runaways() {
    return Stream.of(
        "[a]" + ".map(x, x + x)".repeat(40) + "[0]",
        "[bytes(a)]" + ".map(x, x + x)".repeat(40) + "[0]",
        "[[1]]" + ".map(x, x + x)".repeat(40) + "[0][0]",
        "a" + ".replace('', 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa')".repeat(9),
        "%1$s.split('').join(%1$s)".formatted("a" + ".replace('', 'aaaaaaaaaaaaaaaa')".repeat(3)));
  }

  @ParameterizedTest
  @MethodSource("runaways")
  void anExpressionThatWouldFillTheHeapStopsAtItsLimit(String expression) {
    assertStops(() -> result(expression), "20000000 characters");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      value = {
        "a.replace('a', 'bb') # bb😀bb",
        "a.replace('a', '', 1) # 😀a",
        "a.replace('a', 'b', 0) # a😀a",
        "a.replace('a', 'b', -1) # b😀b",
        "a.replace('', '-') # -a-😀-a-",
        "a.replace('', '-', 2) # -a-😀a",
        "[a, 'b'].map(x, x + x).join('/') # a😀aa😀a/bb"
      })
  void boundedFunctionsGiveWhatCelsOwnDo(String expression, String expected) {
    assertThat(result(expression)).isEqualTo(expected);
  }

  private Object result(String expression) {
    ComputeColumns<SourceRecord> compute =
        configured(new ComputeColumns<>(), "rules", "t.x: " + expression);
    return cells(compute.apply(row)).get(2);
  }
}
