package io.rowtide.source.engine.mysql.log;

import static io.rowtide.source.engine.mysql.binlog.Binlog.event;
import static io.rowtide.source.engine.mysql.binlog.Binlog.join;
import static io.rowtide.source.engine.mysql.binlog.Binlog.tableMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.rowtide.source.engine.mysql.binlog.Binlog;
import io.rowtide.source.engine.mysql.binlog.BinlogBuffer;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DamagedEventsTest {
  private static final String INSERT = "010000000000 0000 0200 02 ff 00 07000000";

  private final EventsTarget.Reading reading = new EventsTarget.Reading(new MySqlFlavor());

  @ParameterizedTest
  @CsvSource({
    "a blob with no length, 252, 00, 03013f, ''",
    "a bit field of 72, 16, 0009, '', ffffffffffffffffff",
    "a decimal group past its digits, 246, 0200, '', ff",
    "the 63rd minute, 19, 00, '', 800fc0",
    "a datetime before zero, 18, 00, '', 0000000000",
    "a binary longer than its column, 254, fe01, 03013f, 020102",
    "JSON with a negative count, 245, 01, '', 0903ffffffff08000000"
  })
  void bytesThatNoValueHasAreRefusedByColumn(
      String what, int type, String metadata, String fields, String value) throws Exception {
    reading.read(join(tableMap(type, metadata, "010100" + fields), event(30, INSERT + value)));

    assertThat(reading.changes).as(what).isEmpty();
    assertThat(reading.refusals).singleElement().asString().contains("column c");
  }

  @Test
  void setBitsThatPadAPartialImageAreNoColumns() throws Exception {
    byte[] map =
        event(
            19,
            "010000000000 0000 017300 017400 09 030101010101010101 00 fe01 01020000"
                + "0412 016b 0161 0162 0163 0164 0165 0166 0167 0168");

    reading.read(join(map, event(32, "010000000000 0000 0200 09 fdff 00 07000000 02030405060708")));

    assertThat(reading.changes).hasSize(1);
    assertThat(reading.changes.get(0).row().cell(0)).isEqualTo(7);
  }

  @Test
  void rowsWithNoTableMapAreDamage() {
    assertThatThrownBy(() -> reading.read(event(30, INSERT)))
        .isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void aTableMapWithTooFewSignsIsDamage() {
    assertThatThrownBy(() -> reading.read(join(tableMap(3, "", ""), event(30, INSERT))))
        .isInstanceOf(BinlogBuffer.Overrun.class);
  }

  @Test
  void aCompressedTransactionInsideAnotherIsDamage() {
    assertThatThrownBy(() -> reading.read(Binlog.compressed(Binlog.compressed())))
        .hasMessageContaining("holds another");
  }

  @Test
  void aHeaderAloneDoesNotAllocateWhatItClaims() {
    byte[] header = event(30, "");
    header[12] = 0x3f;
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();

    assertThatThrownBy(() -> Binlog.read(header)).isInstanceOf(EOFException.class);

    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(50_000_000);
  }

  @Test
  void aLongEventIsReadWhole() throws IOException {
    byte[] body = new byte[9_000_001];
    new Random(1).nextBytes(body);

    assertThat(Arrays.equals(Binlog.read(event(30, body)).body().take(body.length), body)).isTrue();
  }
}
