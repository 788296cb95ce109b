package io.rowtide.sink.task;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PartitionCursorTest {
  @Test
  void nothingPastARewindIsCommittedUntilConnectHasSought() {
    PartitionCursor cursor = new PartitionCursor("t");
    cursor.open(0, null);
    cursor.read(99);
    cursor.rewind(10);
    assertThat(cursor.commit(100, true).offset()).isEqualTo(10);
    assertThat(cursor.endPoll()).hasValue(10);
    assertThat(cursor.commit(100, true).offset()).isEqualTo(10);

    cursor.beginPoll();
    cursor.read(10);
    assertThat(cursor.endPoll()).isEmpty();
    assertThat(cursor.commit(11, true).offset()).isEqualTo(11);
  }
}
