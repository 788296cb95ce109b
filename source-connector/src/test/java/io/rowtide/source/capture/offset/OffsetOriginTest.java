package io.rowtide.source.capture.offset;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.Digest;
import java.util.List;
import org.junit.jupiter.api.Test;

class OffsetOriginTest {
  private static final OffsetOrigin PRIMARY = at("url", "a");
  private static final OffsetOrigin REPLICA = at("url", "b", "a");

  @Test
  void anyMemberOfAClusterMayTakeAnothersPlace() {
    assertThat(outcome(PRIMARY, at("moved", "a"))).isEqualTo("goes on");
    assertThat(outcome(PRIMARY, REPLICA)).isEqualTo("snapshots");
    assertThat(outcome(REPLICA, PRIMARY)).isEqualTo("snapshots");
    assertThat(outcome(REPLICA, at("url", "c", "a"))).isEqualTo("snapshots");
  }

  @Test
  void strangerOrCopyElsewhereStops() {
    assertThat(outcome(PRIMARY, at("url", "x"))).isEqualTo("stops");
    assertThat(outcome(REPLICA, at("url", "x", "y"))).isEqualTo("stops");
    assertThat(outcome(PRIMARY, at("staging", "b", "a"))).isEqualTo("stops");
  }

  @Test
  void sharedAliasOrUnknownNameProvesNothing() {
    assertThat(
            outcome(
                of(DatabaseIdentity.of("1 here", "1", List.of())),
                of(DatabaseIdentity.of("1 there", "1", List.of()))))
        .isEqualTo("stops");
    DatabaseIdentity unknown = DatabaseIdentity.of("", "", List.of());
    assertThat(outcome(of(unknown.holding("one shadow")), of(unknown.holding("another"))))
        .isEqualTo("stops");
  }

  @Test
  void offsetThatHasOnlyTheNameStillOpens() {
    OffsetOrigin stored = OffsetOrigin.parse("query url " + Digest.hex(12, "a") + " index");

    assertThat(PRIMARY.checkResume(stored)).isEmpty();
    assertThat(REPLICA.checkResume(stored).orElseThrow().heals()).isTrue();
  }

  private static OffsetOrigin at(String url, String name, String... ancestors) {
    return new OffsetOrigin("query", url, DatabaseIdentity.of(name, name, List.of(ancestors)), "");
  }

  private static OffsetOrigin of(DatabaseIdentity identity) {
    return new OffsetOrigin("query", "url", identity, "");
  }

  private static String outcome(OffsetOrigin stored, OffsetOrigin here) {
    return here.checkResume(OffsetOrigin.parse(stored.origin()))
        .map(broken -> broken.heals() ? "snapshots" : "stops")
        .orElse("goes on");
  }
}
