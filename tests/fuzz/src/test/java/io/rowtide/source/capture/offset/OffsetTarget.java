package io.rowtide.source.capture.offset;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.fuzz.Choices;
import io.rowtide.fuzz.Refusal;
import io.rowtide.fuzz.Target;
import io.rowtide.source.partition.StoredPartitions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * An offset reads back as it was written. One that was edited is refused, or reads as a checkpoint
 * that does so too. The same holds for a position and a scope.
 */
public final class OffsetTarget implements Target {
  private final OffsetCipher sealed =
      OffsetCipher.of(
          new Settings(
              List.of(),
              Map.of("transforms", "m", "transforms.m.type", "Mask", "transforms.m.secret", "s")));

  @Override
  public void accept(byte[] input) throws Exception {
    Choices choices = new Choices(input);
    OffsetCipher seal = choices.among(OffsetCipher.NONE, sealed);
    AtomicInteger number = new AtomicInteger();
    Checkpoint checkpoint =
        new Checkpoint(
            choices.number(),
            new LogOffset(choices.text(8), choices.number(), choices.number()),
            choices.text(4),
            choices.list(2, () -> table(number.incrementAndGet(), choices)));
    Map<String, Object> fields = new LinkedHashMap<>(OffsetFormat.write(checkpoint, seal));
    assertThat(OffsetFormat.read(fields, seal)).isEqualTo(checkpoint);

    String key = choices.among(fields.keySet().toArray(String[]::new));
    Object value = fields.remove(key);
    fields.put(
        choices.below(8) == 0 ? edited(key, choices) : key,
        choices.among(edited(value.toString(), choices), choices.number(), 1.5, true, null));
    Optional<Checkpoint> read =
        Refusal.or(() -> OffsetFormat.read(fields, seal), ConnectException.class);
    if (read.isPresent()) {
      Map<String, Object> again = OffsetFormat.write(read.get(), seal);
      assertThat(Set.copyOf(OffsetFormat.read(again, seal).tables()))
          .isSubsetOf(read.get().tables());
      Stream.of("lineage", "log", "ordinal")
          .forEach(name -> assertThat(again.get(name)).isEqualTo(fields.get(name)));
    }

    String position = edited(position(choices).toString(), choices);
    String scope = edited("swap 1 2 a b", choices);
    try {
      assertThat(Scope.parse(scope).text()).isEqualTo(scope);
      assertThat(Position.parse(position).toString()).isEqualToIgnoringCase(position);
    } catch (IllegalArgumentException refused) {
      // Their readers say what to do.
    }
  }

  private static String edited(String text, Choices choices) {
    int at = choices.below(text.length() + 1);
    return new StringBuilder(text)
        .replace(
            at,
            at + choices.among(0, 1, 5, 30),
            choices.flag()
                ? choices.text(3)
                : choices.spelled(2, " ", "%", "+", "-", "0", "sealed"))
        .toString()
        .replaceAll("\\p{Cs}", "?");
  }

  private static TableState table(int number, Choices choices) {
    TableId table = new TableId(choices.text(4), choices.text(4) + number);
    Position last = position(choices);
    return new TableState(
        table,
        last,
        choices.number(),
        choices.number(),
        choices.text(3),
        choices.text(3),
        choices.flag() ? null : choices.list(2, () -> choices.text(4)),
        last,
        choices.number(),
        TableState.Digests.NONE,
        TableState.Compared.NEVER,
        choices.flag()
            ? null
            : new PollingState(
                choices.number(),
                1,
                2,
                choices.flag(),
                choices.text(3),
                "",
                3,
                choices.list(2, () -> choices.text(3)),
                choices.list(2, () -> choices.text(3))),
        StoredPartitions.NONE,
        SnapshotProgress.NONE);
  }

  private static Position position(Choices choices) {
    return new Position(
        choices.number() >>> 8, choices.number(), choices.number() >>> 24, choices.number() >>> 8);
  }
}
