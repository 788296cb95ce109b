package io.rowtide.core.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.memory.MemoryBudget.Allocation;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private static final long MB = 1 << 20;

  private final MemoryBudget budget = new MemoryBudget(100 * MB);

  @Test
  void aShareShrinksAsTasksStartAndGrowsAsTheyStop() {
    Allocation first = budget.allocate(64 * MB);
    assertThat(first.limit()).isEqualTo(64 * MB);
    List<Allocation> others = Stream.generate(() -> budget.allocate(64 * MB)).limit(9).toList();
    assertThat(first.limit()).isEqualTo(10 * MB);
    others.forEach(other -> other.hold(10 * MB));
    others.forEach(Allocation::close);
    others.forEach(Allocation::close);
    others.forEach(late -> late.hold(10 * MB));
    assertThat(first.limit()).isEqualTo(64 * MB);
    assertThat(budget.share()).isEqualTo(100 * MB);
  }

  @Test
  void tasksThatStartInTurnAndCannotWriteStayWithinTheBudget() {
    long held = 0;
    for (int task = 0; task < 40; task++) {
      Allocation stuck = budget.allocate(32 * MB);
      long limit = stuck.limit();
      assertThat(limit).isGreaterThanOrEqualTo(MemoryBudget.LEAST_SHARE);
      stuck.hold(limit);
      held += limit;
    }
    assertThat(held).isLessThanOrEqualTo(100 * MB + 40 * MemoryBudget.LEAST_SHARE);
  }
}
