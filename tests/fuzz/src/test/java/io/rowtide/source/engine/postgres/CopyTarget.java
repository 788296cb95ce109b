package io.rowtide.source.engine.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Row;
import io.rowtide.fuzz.Choices;
import io.rowtide.fuzz.Refusal;
import io.rowtide.fuzz.Target;
import io.rowtide.source.engine.postgres.types.PostgresCodec;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.connect.errors.ConnectException;

/** A line of COPY is accepted only if it has the table's columns, and gives their text. */
public final class CopyTarget implements Target {
  private static final Pattern FIELD =
      Pattern.compile("\\G(?:\\\\N|((?:[^\\\\\t\n]++|\\\\[\\\\bfnrtv])*+))(?:\t(?!\\z)|\n\\z)");
  private static final PostgresCodec.Decoder TEXT =
      (text, from, to) -> new String(text, from, to - from, ISO_8859_1);

  @Override
  public List<byte[]> seeds() {
    return List.of(
        Choices.seed("1\n", 0),
        Choices.seed("\\N\t\t\\\\N\n", 2),
        Choices.seed("a\\tb\\nc\\\\\t\\b\\f\\r\\vé\n", 1));
  }

  @Override
  public void accept(byte[] input) throws Exception {
    Choices choices = new Choices(input);
    int columns = 1 + choices.below(4);
    byte[] line = choices.rest();
    String text = new String(line, ISO_8859_1);
    List<MatchResult> fields = FIELD.matcher(text).results().toList();
    boolean wellFormed = fields.size() == columns && fields.get(columns - 1).group().endsWith("\n");

    Optional<PostgresTuple> tuple =
        Refusal.or(() -> PostgresTuple.ofCopy(line, columns), ConnectException.class);

    assertThat(tuple.isPresent()).isEqualTo(wellFormed);
    if (wellFormed) {
      Object[] expected = fields.stream().map(field -> unescaped(field.group(1))).toArray();
      assertThat(tuple.get().decode(Collections.nCopies(columns, TEXT), null))
          .isEqualTo(new Row(expected));
    }
  }

  private static String unescaped(String field) {
    return field == null
        ? null
        : Pattern.compile("\\\\.")
            .matcher(field)
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(
                        escape.group().equals("\\v") ? "\013" : escape.group().translateEscapes()));
  }
}
