package io.rowtide.sink.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.Digest;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Set;

/**
 * The names that an engine allows.
 *
 * @param systemColumns names that no table's own column can have
 */
public record Names(int longestBytes, Set<String> systemColumns) {
  private static final int HASH_LENGTH = 8;

  /** The name if it fits. If not, its start and a hash of the whole, so that it stays distinct. */
  public String fit(String name) {
    if (name.getBytes(UTF_8).length <= longestBytes) {
      return name;
    }
    CharBuffer characters = CharBuffer.wrap(name);
    UTF_8
        .newEncoder()
        .encode(characters, ByteBuffer.allocate(longestBytes - HASH_LENGTH - 1), true);
    return name.substring(0, characters.position()) + "_" + Digest.hex(HASH_LENGTH, name);
  }
}
