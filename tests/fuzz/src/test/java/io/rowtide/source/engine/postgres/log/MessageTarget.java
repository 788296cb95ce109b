package io.rowtide.source.engine.postgres.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.fuzz.Refusal;
import io.rowtide.fuzz.Target;
import io.rowtide.source.engine.postgres.PostgresTuple;
import io.rowtide.source.engine.postgres.types.PostgresCodec;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * A message of pgoutput that is accepted must be one whose parts, written again, give its bytes.
 */
public final class MessageTarget implements Target {
  private static final PostgresCodec.Decoder BYTES = Arrays::copyOfRange;

  @Override
  public List<byte[]> seeds() {
    String tuple = "0003" + "6e" + "75" + "74000000026869";
    return Stream.of(
            "42" + "0000000001000000" + "0002000000000000" + "00000309",
            "43" + "00" + "0000000001000000" + "0000000001000030" + "0002000000000000",
            "52"
                + "00004001"
                + "7300"
                + "7400"
                + "64"
                + "0001"
                + "01"
                + "696400"
                + "00000017"
                + "ffffffff",
            "49" + "00004001" + "4e" + tuple,
            "55" + "00004001" + "4e" + tuple,
            "55" + "00004001" + "4f" + tuple + "4e" + tuple,
            "44" + "00004001" + "4b" + tuple,
            "54" + "00000002" + "00" + "00004001" + "00004002",
            "59" + "00004003" + "7300" + "6500")
        .map(HexFormat.of()::parseHex)
        .toList();
  }

  @Override
  public void accept(byte[] input) throws Exception {
    // The driver hands over a slice of a longer array.
    ByteBuffer slice =
        ByteBuffer.allocate(input.length + 50).slice(25, input.length).put(input).flip();
    PostgresLogMessage message =
        Refusal.or(() -> PostgresLogMessage.parse(slice), ConnectException.class).orElse(null);
    ByteBuffer again = ByteBuffer.allocate(input.length + 1);
    if (message instanceof PostgresLogMessage.Write write) {
      assertThat(write.now() == null).isEqualTo(write.op() == Op.DELETE);
      assertThat(write.old() == null || write.op() != Op.INSERT).isTrue();
      again.put(input[0]).putInt((int) write.oid());
      put(again, write.oldIsWhole() ? 'O' : 'K', write.old());
      put(again, 'N', write.now());
    } else if (message instanceof PostgresLogMessage.Truncate truncate) {
      again.put(input[0]).putInt(truncate.oids().size()).put(input[5]);
      truncate.oids().forEach(oid -> again.putInt(oid.intValue()));
    } else {
      if (message instanceof PostgresLogMessage.Relation relation) {
        String text = new String(input, ISO_8859_1);
        int count = text.indexOf(0, text.indexOf(0, 5) + 1) + 2;
        assertThat(relation.columns()).hasSize(ByteBuffer.wrap(input).getChar(count));
      }
      return;
    }
    assertThat(Arrays.copyOf(again.array(), again.position())).isEqualTo(input);
  }

  private static void put(ByteBuffer out, char tag, PostgresTuple tuple) {
    if (tuple == null) {
      return;
    }
    Row row = tuple.decode(Collections.nCopies(tuple.size(), BYTES), null);
    out.put((byte) tag).putShort((short) row.size());
    for (int i = 0; i < row.size(); i++) {
      if (row.cell(i) instanceof byte[] text) {
        out.put((byte) 't').putInt(text.length).put(text);
      } else {
        out.put((byte) (row.cell(i) == null ? 'n' : 'u'));
      }
    }
  }
}
