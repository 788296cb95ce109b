package io.rowtide.source.capture.offset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.chain.Position;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EditedOffsetTest {
  private final Map<String, Object> fields =
      new HashMap<>(
          OffsetFormat.write(
              new Checkpoint(1, new LogOffset("o", 2, 3), "1", List.of()), OffsetCipher.NONE));

  @ParameterizedTest
  @ValueSource(doubles = {1.5, 1e30})
  void aPlaceThatIsNoWholeNumberIsNotRoundedToOne(double log) {
    fields.put("log", log);

    assertThatThrownBy(() -> OffsetFormat.read(fields, OffsetCipher.NONE))
        .hasMessageContaining("not one that Rowtide wrote");
  }

  @Test
  void aSealedKeyThatWasCutShortCostsOnlyANewReading() {
    fields.put("table s t", Position.START + " 1 1 1 f 0 c t 0     sealed " + "A".repeat(20));

    assertThat(OffsetFormat.read(fields, OffsetCipher.NONE).tables().get(0).cursor()).isEmpty();
  }
}
