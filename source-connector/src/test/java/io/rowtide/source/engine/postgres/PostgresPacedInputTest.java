package io.rowtide.source.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PostgresPacedInputTest {
  private final byte[] sent = new byte[1 << 20];
  private long nanos;
  private int pauses;
  private boolean timesOut;

  PostgresPacedInputTest() {
    new Random(1).nextBytes(sent);
  }

  @Test
  void pausesWhileItKeepsUpWithABacklog() throws IOException {
    assertThat(arriving(100, 3_000).readAllBytes()).isEqualTo(sent);
    assertThat(pauses).isBetween(4, 8);
  }

  @Test
  void neverPausesForTenThousandRowsASecond() throws IOException {
    assertThat(arriving(100, 100_000).readAllBytes()).isEqualTo(sent);
    assertThat(pauses).isZero();
  }

  @Test
  void neverPausesWhileTheServerHasMoreWaiting() throws IOException {
    assertThat(arriving(16_000, 3_000).readAllBytes()).isEqualTo(sent);
    assertThat(pauses).isZero();
  }

  @Test
  void losesNothingToATimeout() throws IOException {
    InputStream in = arriving(100, 3_000);
    assertThat(in.readNBytes(100)).hasSize(100);
    timesOut = true;
    assertThatThrownBy(in::read).isInstanceOf(SocketTimeoutException.class);
    timesOut = false;
    assertThat(in.read()).isEqualTo(sent[100] & 0xff);
    assertThat(in.available()).isEqualTo(99);
  }

  /** A socket of which each read gives so many bytes, and takes so long. */
  private InputStream arriving(int bytes, long eachNanos) {
    InputStream socket =
        new FilterInputStream(new ByteArrayInputStream(sent)) {
          @Override
          public int read(byte[] into, int from, int most) throws IOException {
            if (timesOut) {
              throw new SocketTimeoutException();
            }
            nanos += eachNanos;
            return super.read(into, from, Math.min(most, bytes));
          }
        };
    return new PostgresPacedInput(socket, () -> nanos, () -> pauses++);
  }
}
