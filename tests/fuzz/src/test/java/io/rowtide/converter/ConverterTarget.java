package io.rowtide.converter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rowtide.fuzz.Choices;
import io.rowtide.fuzz.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Schema;

/** Ours against the stock converter, on records of any schema whose bytes are then edited. */
public final class ConverterTarget implements Target {
  private static final String[] PIECES = {
    "\"",
    "\\",
    "\\u",
    "\\ud83d",
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    " ",
    "-",
    ".",
    "0",
    "9",
    "e",
    "E+",
    "null",
    "true",
    "=",
    "9223372036854775808",
    "\"schema\":null,",
    ",\"payload\":1"
  };

  /** The stock converter works such numbers out in full, and ours hands them to it. */
  private static final Pattern VAST_EXPONENT = Pattern.compile("[eE][-+]?\\d{6}");

  private final List<Twins> all = new ArrayList<>();

  public ConverterTarget() {
    for (int options = 0; options < 8; options++) {
      all.add(
          new Twins(
              Map.of(
                  "schemas.enable",
                  options < 6,
                  "schemas.cache.size",
                  4,
                  "replace.null.with.default",
                  options % 2 == 0,
                  "decimal.format",
                  options % 3 == 0 ? "NUMERIC" : "BASE64")));
    }
  }

  @Override
  public void accept(byte[] input) {
    Choices choices = new Choices(input);
    Twins twins = all.get(choices.below(all.size()));
    RandomData data = new RandomData(new Random(choices.number()));
    Schema schema = data.schema(choices.below(3));
    byte[] record = twins.write(schema, data.value(schema));
    if (record == null) {
      return;
    }
    twins.read(record);
    StringBuilder edited = new StringBuilder(Twins.text(record));
    for (int edits = 1 + choices.below(3); edits > 0; edits--) {
      // The payload is last, and it is what ours reads by itself.
      int at =
          edited.length()
              - choices.below(Math.min(edited.length() + 1, choices.among(20, 200, 5000)));
      String piece =
          choices.flag() ? choices.spelled(3, PIECES) : new String(choices.bytes(8), ISO_8859_1);
      edited.replace(at, at + choices.below(4), piece);
    }
    if (!VAST_EXPONENT.matcher(edited).find()) {
      twins.read(edited.toString().getBytes(ISO_8859_1));
    }
  }
}
