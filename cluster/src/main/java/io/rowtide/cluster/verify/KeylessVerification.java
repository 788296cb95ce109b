package io.rowtide.cluster.verify;

import io.rowtide.sink.store.MirrorRows;
import java.util.List;
import java.util.Set;

/** A table with no key, whose rows are counted by their values. None can be named. */
final class KeylessVerification implements TableVerification {
  private final ExpectedRows expected;
  private final MirrorRows mirror;
  private long rows;
  private long missing;
  private long extra;

  KeylessVerification(ExpectedRows expected, MirrorRows mirror) {
    this.expected = expected;
    this.mirror = mirror;
  }

  @Override
  public void pass() {
    rows = 0;
    try (RowCounter counter = new RowCounter()) {
      expected.read(
          page -> {
            rows += page.rows().size();
            mirror.describe(page.rows(), Set.of()).forEach(row -> counter.add(row.name(), 1));
          });
      mirror.scan(Set.of(), (name, seq) -> counter.add(name, -1));
      missing = counter.total(1);
      extra = counter.total(-1);
    }
  }

  @Override
  public boolean hasSuspects() {
    return missing > 0 || (extra > 0 && !expected.table().mirrorKeepsMore());
  }

  @Override
  public boolean hasOverflowed() {
    return hasSuspects();
  }

  @Override
  public boolean isStillChanging() {
    return false;
  }

  @Override
  public void lookAgain(boolean atSource) {}

  @Override
  public VerificationResult result() {
    return new VerificationResult(
        expected.table().id(),
        mirror.mirror(),
        rows,
        0,
        new VerificationResult.Keys(missing, List.of()),
        new VerificationResult.Keys(extra, List.of()),
        VerificationResult.Keys.NONE,
        expected.table().mirrorKeepsMore(),
        List.copyOf(mirror.rescued()),
        null,
        false,
        null);
  }
}
