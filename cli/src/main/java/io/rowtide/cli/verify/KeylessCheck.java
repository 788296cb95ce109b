package io.rowtide.cli.verify;

import io.rowtide.sink.compare.MirrorRows;
import java.util.List;
import java.util.Set;

/** A table with no key, whose rows are counted by their values. None can be named. */
final class KeylessCheck implements Check {
  private final Expected expected;
  private final MirrorRows mirror;
  private long rows;
  private long missing;
  private long extra;

  KeylessCheck(Expected expected, MirrorRows mirror) {
    this.expected = expected;
    this.mirror = mirror;
  }

  @Override
  public void pass() {
    rows = 0;
    try (Tally tally = new Tally()) {
      expected.read(
          page -> {
            rows += page.rows().size();
            mirror.describe(page.rows(), Set.of()).forEach(row -> tally.add(row.name(), 1));
          });
      mirror.scan(Set.of(), (name, seq) -> tally.add(name, -1));
      missing = tally.total(1);
      extra = tally.total(-1);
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
  public boolean isRestless() {
    return false;
  }

  @Override
  public void lookAgain(boolean atSource) {}

  @Override
  public Finding finding() {
    return new Finding(
        expected.table().id(),
        mirror.mirror(),
        rows,
        0,
        new Finding.Keys(missing, List.of()),
        new Finding.Keys(extra, List.of()),
        Finding.Keys.NONE,
        expected.table().mirrorKeepsMore(),
        List.copyOf(mirror.rescued()),
        null,
        null);
  }
}
