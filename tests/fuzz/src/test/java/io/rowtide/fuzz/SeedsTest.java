package io.rowtide.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays each target's seeds, with no fuzzer. */
class SeedsTest {
  static Set<String> targets() {
    return Targets.ALL.keySet();
  }

  @ParameterizedTest
  @MethodSource("targets")
  void everySeedGivesARightValueOrAClearError(String name) throws Exception {
    Target target = Targets.ALL.get(name).get();
    assertThat(target.seeds()).isNotEmpty();
    for (byte[] seed : target.seeds()) {
      Targets.run(target, seed);
    }
  }
}
